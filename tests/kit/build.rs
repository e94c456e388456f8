//! libtest decides what is ignored at compile time, so the build must see `URCTS_ADAPTER`.

fn main() {
    println!("cargo::rerun-if-env-changed=URCTS_ADAPTER");
    println!("cargo::rustc-check-cfg=cfg(external_adapter)");
    if std::env::var_os("URCTS_ADAPTER").is_some() {
        println!("cargo::rustc-cfg=external_adapter");
    }
}
