//! The OpenCL extensions that the suite knows.

/// OpenCL extensions that add to the kernel language, and so have a macro.
#[rustfmt::skip]
pub const KERNEL_EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes", "cl_khr_async_work_group_copy_fence", "cl_khr_byte_addressable_store",
    "cl_khr_depth_images", "cl_khr_device_enqueue_local_arg_types", "cl_khr_extended_async_copies",
    "cl_khr_extended_bit_ops", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_gl_depth_images",
    "cl_khr_gl_msaa_sharing", "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics", "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics", "cl_khr_integer_dot_product", "cl_khr_kernel_clock",
    "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_mipmap_image",
    "cl_khr_mipmap_image_writes", "cl_khr_select_fprounding_mode", "cl_khr_srgb_image_writes",
    "cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce", "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_named_barrier", "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroups", "cl_khr_work_group_uniform_arithmetic",
    "cl_ext_float_atomics", "cl_intel_subgroups", "cl_intel_subgroups_char",
    "cl_intel_subgroups_long", "cl_intel_subgroups_short", "cles_khr_int64",
];

/// OpenCL extensions to the API or to SPIR-V alone, which need no macro.
#[rustfmt::skip]
pub const HOST_EXTENSIONS: &[&str] = &[
    "cl_khr_command_buffer", "cl_khr_command_buffer_multi_device",
    "cl_khr_command_buffer_mutable_dispatch", "cl_khr_create_command_queue", "cl_khr_d3d10_sharing",
    "cl_khr_d3d11_sharing", "cl_khr_device_uuid", "cl_khr_dx9_media_sharing", "cl_khr_egl_event",
    "cl_khr_egl_image", "cl_khr_expect_assume", "cl_khr_extended_versioning",
    "cl_khr_external_memory", "cl_khr_external_memory_android_hardware_buffer",
    "cl_khr_external_memory_dma_buf", "cl_khr_external_memory_opaque_fd",
    "cl_khr_external_memory_win32", "cl_khr_external_semaphore",
    "cl_khr_external_semaphore_dx_fence", "cl_khr_external_semaphore_opaque_fd",
    "cl_khr_external_semaphore_sync_fd", "cl_khr_external_semaphore_win32", "cl_khr_gl_event",
    "cl_khr_gl_sharing", "cl_khr_icd", "cl_khr_icd_unloadable", "cl_khr_il_program",
    "cl_khr_image2d_from_buffer", "cl_khr_initialize_memory", "cl_khr_pci_bus_info",
    "cl_khr_priority_hints", "cl_khr_semaphore", "cl_khr_spir", "cl_khr_spirv_extended_debug_info",
    "cl_khr_spirv_linkonce_odr", "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_spirv_queries",
    "cl_khr_suggested_local_work_size", "cl_khr_terminate_context", "cl_khr_throttle_hints",
    "cl_khr_unified_svm", "cl_ext_buffer_device_address", "cl_ext_cxx_for_opencl",
    "cl_ext_device_fission", "cl_ext_migrate_memobject", "cl_intel_command_queue_families",
    "cl_intel_device_attribute_query", "cl_intel_device_partition_by_names",
    "cl_intel_exec_by_local_thread", "cl_intel_spirv_subgroups", "cl_intel_unified_shared_memory",
    "cl_nv_device_attribute_query", "cl_pocl_content_size",
];
