//! `libur_adapter_opencl.so`.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_opencl::OpenCl>);
