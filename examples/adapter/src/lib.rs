//! Stands for your adapter: anything that exports the `urGet*ProcAddrTable` functions.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_host::Host>);
