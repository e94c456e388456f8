//! `libur_adapter_host.so`.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_host::Host>);
