//! `libur_adapter_hip.so`.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_cuda_hip::Hip>);
