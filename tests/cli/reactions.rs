//! An `unchecked` result says what the target did with the bad call.

use crate::{Desk, library::refusing_short_buffers};

#[test]
fn a_probe_that_kills_the_adapter_is_told_from_one_that_it_accepts() {
    let name = "  const char *name = device";
    let faults = "  if (!device) *(volatile char *)device = 0;\n";
    let source = refusing_short_buffers().replace(name, &format!("{faults}{name}"));
    let desk = Desk::new();
    desk.compile("lib.so", &source, &[]);
    let reactions = [
        ("urDeviceGet/rule.NumEntries-zero+phDevices-set", "accepts"),
        ("urDeviceGetInfo/rule.hDevice-null", "dies"),
    ];
    let ids = reactions.map(|(id, _)| format!("api/device/{id}")).join(" ");
    for workers in ["-j1", "--isolate"] {
        desk.urcts(&format!("run {ids} --adapter lib.so {workers} --json r.json"), 0);
        for (at, (id, reaction)) in reactions.into_iter().enumerate() {
            assert_eq!(desk.json("r.json")["cases"][at]["reaction"], reaction, "{id} {workers}");
        }
    }
}
