//! Level Zero: the loader's functions for the adapter, and types alone for the simulated driver.

use bindgen::Builder;

use super::Bindings;

pub(super) const ALL: &[Bindings] = &[
    Bindings { path: "adapters/level_zero/src/sys/generated.rs", configure: adapter },
    Bindings { path: "tests/sim/level_zero/src/sys/generated.rs", configure: simulation },
];

fn shared(builder: Builder) -> Builder {
    builder
        .header_contents("level_zero.h", include_str!("level_zero.h"))
        .prepend_enum_name(false)
        .derive_default(true)
        .generate_cstr(true)
        .allowlist_type("ze_device_(property|module|fp)_flag_t|ze_memory_access_cap_flag_t")
        .allowlist_type("ze_(init|command_queue_group_property)_flag_t|ze_eu_count_ext_t")
        .allowlist_type("ze_device_(memory_ext_properties|ip_version_ext|cache_line_size_ext)_t")
        .allowlist_type("ze_intel_xe_device_exp_properties_t|zes_freq_throttle_reason_flag_t")
        .allowlist_var("ZE_STRUCTURE_TYPE_(DEVICE|INTEL)_.*")
        .allowlist_var("ZE_(EU_COUNT|PCI_PROPERTIES|BFLOAT16_CONVERSIONS)_EXT_NAME")
        .allowlist_var("ZE_DEVICE_(LUID|MEMORY_PROPERTIES|IP_VERSION|VECTOR_SIZES)_EXT_NAME")
        .allowlist_var("ZE_CACHELINE_SIZE_EXT_NAME|ZE_INTEL_XE_DEVICE_PROPERTIES_EXP_NAME")
        .allowlist_type("ze_(event_pool|module_property)_flag_t|ze_module_program_exp_desc_t")
        .allowlist_var("ZE_(GLOBAL_OFFSET|MODULE_PROGRAM)_EXP_NAME")
}

fn adapter(builder: Builder) -> Builder {
    shared(builder)
        .dynamic_library_name("Loader")
        .wrap_unsafe_ops(true)
        .allowlist_type("ze_device_luid_ext_properties_t")
        .allowlist_function("zeInit|zeDriverGet(ApiVersion|Properties|ExtensionProperties)?")
        .allowlist_function("zeDeviceGet(SubDevices|Status|GlobalTimestamps)?")
        .allowlist_function("zeDeviceGet(Compute|Module|Memory|MemoryAccess|Cache)?Properties")
        .allowlist_function("zeDeviceGet(Image|CommandQueueGroup)Properties")
        .allowlist_function("zeDevice(PciGet|GetVectorWidth)PropertiesExt")
        .allowlist_function("zesInit|zesDriverGet(DeviceByUuidExp)?|zesDeviceGetCardPowerDomain")
        .allowlist_function("zesDeviceEnum(MemoryModules|FrequencyDomains|Fans)")
        .allowlist_function("zes(Memory|Frequency|Power)GetProperties")
        .allowlist_function("zes(Memory|Frequency|Fan)GetState")
        .allowlist_type("ze_(event_scope|image|kernel_indirect_access|cache_config)_flag_t")
        .allowlist_function("ze(Context|Event|EventPool|Image|Sampler)(Create|Destroy)")
        .allowlist_function("ze(Module|Kernel|PhysicalMem)(Create|Destroy)")
        .allowlist_function("zeCommandList(CreateImmediate|Destroy)")
        .allowlist_function("zeCommandListAppend(Barrier|LaunchKernel|MemAdvise)")
        .allowlist_function("zeCommandListAppendMemory(Copy|CopyRegion|Fill|Prefetch)")
        .allowlist_function("zeCommandListAppendImageCopy(Region|ToMemory|FromMemory)")
        .allowlist_function("zeEvent(HostSynchronize|QueryStatus|QueryKernelTimestamp)")
        .allowlist_function("zeMem(Alloc(Host|Device|Shared)|Free|GetAddressRange)")
        .allowlist_function("zeModule(DynamicLink|BuildLog(Destroy|GetString))")
        .allowlist_function("zeModuleGet(NativeBinary|KernelNames|Properties|FunctionPointer)")
        .allowlist_function("zeKernelSet(GroupSize|ArgumentValue|GlobalOffsetExp)")
        .allowlist_function("zeKernelSet(IndirectAccess|CacheConfig)")
        .allowlist_function("zeKernelGet(Properties|Name|SourceAttributes)")
        .allowlist_function("zeVirtualMem(Reserve|Free|QueryPageSize|Map|Unmap|SetAccessAttribute)")
}

fn simulation(builder: Builder) -> Builder {
    shared(builder)
        .allowlist_type("ze_(result|base_properties|init_driver_type_desc|pci_ext_properties)_t")
        .allowlist_type("ze_(driver|driver_extension|command_queue_group)_properties_t")
        .allowlist_type("ze_device_((compute|module|memory|memory_access|cache)_)?properties_t")
        .allowlist_type("ze_device_(image_properties|p2p_properties|p2p_property_flag)_t")
        .allowlist_type("ze_device_vector_width_properties_ext_t|ze_.*pitched_alloc.*")
        .allowlist_type("ze_(mutable_command_list|intel_device_block_array)_exp_properties_t")
        .allowlist_type("zes_((mem|freq)_(properties|state)|power_properties|fan_speed_units)_t")
        .allowlist_var("ZE_STRUCTURE_TYPE_(MUTABLE|PITCHED)_.*|ZE_INIT_DRIVER_TYPE_FLAG_GPU")
        .allowlist_var("ZE_INTEL_DEVICE_BLOCK_ARRAY_EXP_PROPERTIES")
        .allowlist_type("ze_(command_queue|event_pool|event|image|sampler|module|kernel)_desc_t")
        .allowlist_type("ze_(physical_mem_desc|memory_access_attribute|(copy|image)_region)_t")
        .allowlist_type("ze_((module|kernel)_properties|kernel_timestamp_result|group_count)_t")
        .allowlist_type("ze_(command_list_desc|fence_(desc|flag)|memory_allocation_properties)_t")
        .allowlist_type("zex_counter_based_event_desc_t")
        .allowlist_var("ZE_COMMAND_(QUEUE|LIST)_FLAG_IN_ORDER|ZEX?_.*COUNTER_BASED_EVENT_.*")
}
