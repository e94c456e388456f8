//! `libur_adapter_level_zero.so`.

urcts_api::export_adapter!(urcts_adapter_core::Adapter<urcts_level_zero::LevelZero>);
