//! `libur_adapter_cuda.so`.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_cuda_hip::Cuda>);
