//! The compute cases that come from tables.

const FLOATS: &str = "f16 f32 f64";
const INTEGERS: &str = "i8 u8 i16 u16 i32 u32 i64 u64";
const ALL: &str = "i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64";

/// OpenCL extensions that add to the kernel language, and so have a macro.
pub const KERNEL_EXTENSIONS: &str = "
    cl_khr_3d_image_writes cl_khr_async_work_group_copy_fence cl_khr_byte_addressable_store
    cl_khr_depth_images cl_khr_device_enqueue_local_arg_types cl_khr_extended_async_copies
    cl_khr_extended_bit_ops cl_khr_fp16 cl_khr_fp64 cl_khr_gl_depth_images cl_khr_gl_msaa_sharing
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_integer_dot_product cl_khr_kernel_clock
    cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_mipmap_image
    cl_khr_mipmap_image_writes cl_khr_select_fprounding_mode cl_khr_srgb_image_writes
    cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types
    cl_khr_subgroup_named_barrier cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate cl_khr_subgroup_shuffle
    cl_khr_subgroup_shuffle_relative cl_khr_subgroups cl_khr_work_group_uniform_arithmetic
    cl_ext_float_atomics cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_long
    cl_intel_subgroups_short cles_khr_int64";

/// OpenCL extensions to the API or to SPIR-V alone, which need no macro.
pub const HOST_EXTENSIONS: &str = "
    cl_khr_command_buffer cl_khr_command_buffer_multi_device cl_khr_command_buffer_mutable_dispatch
    cl_khr_create_command_queue cl_khr_d3d10_sharing cl_khr_d3d11_sharing cl_khr_device_uuid
    cl_khr_dx9_media_sharing cl_khr_egl_event cl_khr_egl_image cl_khr_expect_assume
    cl_khr_extended_versioning cl_khr_external_memory cl_khr_external_memory_android_hardware_buffer
    cl_khr_external_memory_dma_buf cl_khr_external_memory_opaque_fd cl_khr_external_memory_win32
    cl_khr_external_semaphore cl_khr_external_semaphore_dx_fence cl_khr_external_semaphore_opaque_fd
    cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32 cl_khr_gl_event
    cl_khr_gl_sharing cl_khr_icd cl_khr_icd_unloadable cl_khr_il_program cl_khr_image2d_from_buffer
    cl_khr_initialize_memory cl_khr_pci_bus_info cl_khr_priority_hints cl_khr_semaphore cl_khr_spir
    cl_khr_spirv_extended_debug_info cl_khr_spirv_linkonce_odr
    cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries cl_khr_suggested_local_work_size
    cl_khr_terminate_context cl_khr_throttle_hints cl_khr_unified_svm cl_ext_buffer_device_address
    cl_ext_cxx_for_opencl cl_ext_device_fission cl_ext_migrate_memobject
    cl_intel_command_queue_families cl_intel_device_attribute_query
    cl_intel_device_partition_by_names cl_intel_exec_by_local_thread cl_intel_spirv_subgroups
    cl_intel_unified_shared_memory cl_nv_device_attribute_query cl_pocl_content_size";

/// A family, some of its functions, and the last parts of each one's IDs.
const TABLE: &[(&str, &str, &str)] = &[
    (
        "relational",
        "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf
        isnan isnormal isordered isunordered signbit",
        FLOATS,
    ),
    ("relational", "any all", "i8 i16 i32 i64"),
    ("relational", "bitselect", ALL),
    (
        "common",
        "min min_scalar max max_scalar clamp clamp_scalar mix mix_scalar step step_scalar smoothstep
        smoothstep_scalar sign degrees radians",
        FLOATS,
    ),
    ("compiler", "extension_macro", KERNEL_EXTENSIONS),
    ("compiler", "extension_macro", HOST_EXTENSIONS),
    (
        "math",
        "acos acosh acospi add asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos
        cosh cospi divide erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmax_scalar fmin
        fmin_scalar fmod fract frexp hypot ilogb ldexp ldexp_scalar lgamma lgamma_r log log10 log1p log2
        logb mad maxmag minmag modf multiply nan nextafter pow pown powr remainder remquo rint rootn round
        rsqrt sin sincos sinh sinpi sqrt subtract tan tanh tanpi tgamma trunc",
        FLOATS,
    ),
    (
        "math",
        "half_cos half_divide half_exp half_exp10 half_exp2 half_log half_log10 half_log2 half_powr
        half_recip half_rsqrt half_sin half_sqrt half_tan native_cos native_divide native_exp
        native_exp10 native_exp2 native_log native_log10 native_log2 native_powr native_recip
        native_rsqrt native_sin native_sqrt native_tan",
        "f32",
    ),
    (
        "integer",
        "abs abs_diff add_sat clamp clamp_scalar clz ctz hadd mad_hi mad_sat max max_scalar min min_scalar
        mul_hi popcount rhadd rotate sub_sat arithmetic bitwise comparisons division shifts",
        INTEGERS,
    ),
    ("integer", "upsample", "i8 u8 i16 u16 i32 u32"),
    ("integer", "mad24 mul24", "i32 u32"),
    ("geometric", "cross distance dot length normalize", FLOATS),
    ("geometric", "fast_distance fast_length fast_normalize", "f32"),
    ("select", "select", ALL),
    ("conversions", "to_i8 to_u8 to_i16 to_u16 to_i32 to_u32 to_i64 to_u64 to_f16 to_f32 to_f64", ALL),
    ("contractions", "multiply_add multiply_subtract", FLOATS),
    ("half", "vload_half vloada_half", "f32"),
    ("half", "vstore_half vstorea_half", "f32 f64"),
    ("vectors", "vload vload_local vstore vstore_local shuffle shuffle2 lanes alignment", ALL),
    ("basic", "argument", ALL),
    ("basic", "async_copy async_strided_copy", "u8 u16 u32 u64 f32 f64"),
    (
        "atomics",
        "add sub increment decrement exchange compare_exchange min max and or xor c11_add c11_sub
        c11_exchange c11_compare_exchange c11_compare_exchange_weak c11_min c11_max c11_and c11_or c11_xor
        c11_load_store",
        "i32 u32 i64 u64",
    ),
    ("atomics", "exchange", "f32"),
    ("atomics", "c11_exchange c11_load_store", "f32 f64"),
    ("work_group", "add min max broadcast", "i32 u32 i64 u64 f32 f64"),
    ("sub_group", "add min max broadcast", "i32 u32 i64 u64 f32 f64"),
    ("spirv", "specialization", "bool u8 u16 u32 u64 f16 f32 f64"),
];

/// Some functions of the family `images`, and the formats or sizes that each takes in every shape.
const IMAGES: &[(&str, &str)] = &[
    ("nearest samplerless linear", "normalized packed srgb half float small pitched largest"),
    ("write", "normalized packed half float small pitched largest"),
    ("nearest samplerless write", "signed unsigned"),
    ("samplerless_f16 write_f16 read_write query_format", "formats"),
    ("constant_sampler", "float"),
    ("query_size", "small largest"),
    ("copy transfer", "formats small pitched largest"),
];
const SHAPES: [&str; 5] = ["image1d", "image2d", "image3d", "image1d_array", "image2d_array"];

/// The ID and the function of each case of the chosen functions.
pub fn cases(chosen: impl Fn(&str) -> bool) -> Vec<(String, &'static str)> {
    let mut cases = Vec::new();
    for (family, functions, endings) in TABLE {
        for function in functions.split_whitespace().filter(|function| chosen(function)) {
            // No type is converted to itself.
            let endings =
                endings.split_whitespace().filter(|&it| function.strip_prefix("to_") != Some(it));
            cases.extend(
                endings.map(|ending| (format!("compute/{family}/{function}/{ending}"), function)),
            );
        }
    }
    for (functions, sweeps) in IMAGES {
        for function in functions.split_whitespace().filter(|function| chosen(function)) {
            let ids = sweeps.split_whitespace().flat_map(|sweep| {
                SHAPES.map(|shape| format!("compute/images/{function}/{sweep}/{shape}"))
            });
            cases.extend(ids.map(|id| (id, function)));
        }
    }
    cases
}
