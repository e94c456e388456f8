//! The CUDA adapter, and the HIP adapter over the HIP layer, on real NVIDIA GPUs.

mod common;

use std::process::Command;

use common::Ur;
use rstest::rstest;
use urcts_api::ur_device_info_t as Info;
use urcts_sim_cuda_hip_env::{HipVersion, hip_over_real_cuda};
use urcts_testkit::in_child;

fn nvidia_smi(address: &str, field: &str) -> String {
    let mut smi = Command::new("nvidia-smi");
    smi.args(["-i", address, "--format=csv,noheader,nounits", &format!("--query-gpu={field}")]);
    let output = smi.output().expect("nvidia-smi is installed");
    assert!(output.status.success(), "{smi:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[rstest]
#[case::cuda(None)]
#[case::hip_5(Some(HipVersion::Five))]
#[case::hip_6(Some(HipVersion::Six))]
#[ignore = "needs an NVIDIA GPU"]
fn answers_agree_with_nvidia_smi(#[case] hip: Option<HipVersion>) {
    in_child(hip.map(hip_over_real_cuda).unwrap_or_default(), &[], || {
        let ur = Ur::load(if hip.is_some() { "hip" } else { "cuda" });
        assert_eq!(ur.platforms().len(), 1, "there is no GPU");
        for device in ur.devices() {
            ur.assert_complete(device);
            ur.assert_clock_keeps_time(device);

            let ours = |query| ur.show(device, query);
            let number = |query| ours(query).parse::<u64>().unwrap();
            let theirs = |field| nvidia_smi(&ours(Info::PCI_ADDRESS), field);
            assert_eq!(ours(Info::NAME), theirs("name"));
            assert_eq!(ours(Info::MAX_CLOCK_FREQUENCY), theirs("clocks.max.sm"));
            assert_eq!(ours(Info::MEMORY_CLOCK_RATE), theirs("clocks.max.memory"));
            let ecc = number(Info::ERROR_CORRECTION_SUPPORT) == 1;
            assert_eq!(ecc, theirs("ecc.mode.current") == "Enabled");
            let uuid = ur.bytes(device, Info::UUID).unwrap();
            let uuid: String = uuid.iter().map(|byte| format!("{byte:02x}")).collect();
            assert!(theirs("uuid").replace('-', "").ends_with(&uuid), "the UUIDs differ");

            // CUDA leaves out what the driver reserves. Each figure is rounded to a mebibyte.
            let mebibytes = |field| theirs(field).parse::<u64>().unwrap();
            let usable = mebibytes("memory.total") - mebibytes("memory.reserved");
            assert!((number(Info::GLOBAL_MEM_SIZE) >> 20).abs_diff(usable) <= 2);
            assert!((1..number(Info::GLOBAL_MEM_SIZE)).contains(&number(Info::GLOBAL_MEM_FREE)));

            let capability = theirs("compute_cap");
            if hip.is_some() {
                assert_eq!(ours(Info::VERSION), format!("sm_{}", capability.replace('.', "")));
            } else {
                assert_eq!(ours(Info::VERSION), capability);
                let ids =
                    format!("0x{:04X}{:04X}", number(Info::DEVICE_ID), number(Info::VENDOR_ID));
                assert_eq!(ids, theirs("pci.device_id"));
            }
        }
    });
}
