//! `run --plan`.

mod mapping;
mod reading;

use rstest::rstest;
use serde_json::{Value, json};

use crate::{Desk, PROBE, assert_has};

const PLAN: &str = "\
# A comment
Device timer,device_timer/test_device_timer
OpenCL-GL Sharing,gl/test_gl
SPIR,spir/test_spir
CL_DEVICE_TYPE_GPU, Queues ,api/queue/urQueueRetain
CL_DEVICE_TYPE_CPU, Ours ,api/device/urDeviceGet/rule.* api/device/urDeviceRetain
Loader,api/loader/urLoaderConfigRetain
";

fn statuses(file: &Value, target: usize) -> Vec<&str> {
    let rows = file["plan"]["rows"].as_array().unwrap();
    rows.iter().map(|row| row["outcomes"][target]["status"].as_str().unwrap()).collect()
}

#[rstest]
#[case("quick", "; shallower than the Khronos test without --depth full\n")]
#[case("full", "\n")]
fn a_remark_follows_the_depth_and_the_cases_that_apply(#[case] depth: &str, #[case] remark: &str) {
    let desk = Desk::new();
    desk.write("plan.csv", "Vectors,vectors/test_vectors\n");
    let out = desk.urcts(&format!("run --plan plan.csv --depth {depth} --json r.json"), 0).out;
    assert_has(&out, &["11 pass, 11 skip; shallower than the Khronos test\n"]);

    // As on an OpenCL device that lacks their types.
    desk.write("r.json", desk.read("r.json").replace("\"not_applicable\"", "\"optional\""));
    let out = desk.urcts("merge r.json --json merged.json", 0).out;
    assert_has(&out, &[&format!("11 pass, 11 skip{remark}")]);
}

#[test]
fn only_a_row_that_was_tested_passes() {
    let desk = Desk::new();
    desk.write("plan.csv", PLAN);
    let out = desk.urcts("run --plan plan.csv --json r.json", 0).out;
    let file = desk.json("r.json");
    let expected = ["pass", "not_applicable", "not_applicable", "other_device", "pass", "skip"];
    assert_eq!(statuses(&file, 0), expected);
    assert_has(
        &out,
        &[
            "not applicable  OpenCL-GL Sharing",
            "UR cannot share OpenGL objects",
            "6 rows: 2 pass, 1 skip, 2 not applicable, 1 other device",
            "; 1 row of the plan went untested",
        ],
    );
    assert!(!file["cases"].to_string().contains("api/queue"));

    // Each Khronos row that UR can express has cases, but a stored file may have one without.
    desk.write("old.json", desk.read("r.json").replacen("\"not_applicable\":", "\"no_cases\":", 1));
    let out = desk.urcts("merge old.json --json r.json", 0).out;
    assert_eq!(statuses(&desk.json("r.json"), 0)[1], "no_cases");
    assert_has(&out, &["1 no cases, 1 not applicable", "; 2 rows of the plan went untested"]);

    desk.urcts(&format!("run {PROBE} --plan plan.csv --json r.json"), 0);
    let file = desk.json("r.json");
    assert_eq!(statuses(&file, 0)[4], "incomplete");
    assert_eq!(file["plan"]["rows"][4]["outcomes"][0]["counts"], json!({"pass": 1}));
}

#[test]
fn the_reports_show_the_rows() {
    let desk = Desk::with_adapter("main", 1);
    let name = "</script><b>&\x1b";
    let listing = "api/platform/urPlatformGet/stable_order";
    desk.write("plan.csv", format!("{name},{PROBE}\nSame,{listing}\nSame,gl/test_gl"));
    desk.urcts("run --plan plan.csv --adapter lib.so --strict --json r.json --junit r.xml", 1);
    desk.urcts("merge r.json --junit merged.xml --html r.html", 1);
    let (xml, page) = (desk.read("r.xml"), desk.read("r.html"));
    assert_eq!(desk.read("merged.xml"), xml);
    assert_has(
        &xml,
        &[
            r#"tests="3" skipped="1" errors="0" failures="1""#,
            r#"name="&lt;/script&gt;&lt;b&gt;&amp;\u{1b}" classname="plan""#,
            r#"<failure message="fail: 1 unchecked" type="fail""#,
            &format!("failing  {PROBE}"),
            ">unchecked a call that breaks a rule",
            "<system-out>pass: 1 pass",
            r#"name="Same (again)""#,
            r#"<skipped message="not applicable: UR cannot share OpenGL objects""#,
        ],
    );
    assert_has(
        &page,
        &[
            r#"{"name":"\u003c/script>\u003cb>&\\u{1b}","status":"fail","note":"1 unchecked""#,
            &format!(r#""cases":[{{"id":"{PROBE}""#),
            r#""failing":[0]"#,
            r#""name":"Same","status":"not applicable""#,
        ],
    );
}

#[test]
fn a_row_follows_the_verdicts() {
    let desk = Desk::with_adapter("main", 1);
    desk.write("plan.csv", format!("Probe,{PROBE}"));
    let run = "run --plan plan.csv --adapter lib.so --json r.json";
    for (options, exit, status) in [
        ("", 0, "unchecked"),
        (" --strict", 1, "fail"),
        (" --strict --expect e.toml --update-expect", 0, "known_failure"),
    ] {
        desk.urcts(&format!("{run}{options}"), exit);
        assert_eq!(statuses(&desk.json("r.json"), 0), [status]);
    }
}

#[test]
fn a_row_is_spared_the_devices_of_other_types() {
    let desk = Desk::with_adapter("main", 2);
    let anchor = "  if (query != UR_DEVICE_INFO_NAME)";
    let types = "if (query == UR_DEVICE_INFO_TYPE) {
        if (value) *(int *)value = device == objects + 2 ? UR_DEVICE_TYPE_CPU : UR_DEVICE_TYPE_GPU;
        if (size) *size = 4;
        return 0;
    }";
    let numbers = "enum { UR_DEVICE_INFO_TYPE = 0, UR_DEVICE_TYPE_GPU = 3, UR_DEVICE_TYPE_CPU };";
    let source = desk.read("library.c").replace(anchor, &format!("{numbers}{types}{anchor}"));
    desk.compile("lib.so", &source, &[]);
    desk.write("plan.csv", format!("CL_DEVICE_TYPE_GPU,Probe,{PROBE}"));
    desk.urcts("run --plan plan.csv --adapter lib.so --strict --json r.json", 1);
    let file = desk.json("r.json");
    assert_eq!([statuses(&file, 0), statuses(&file, 1)], [["other_device"], ["fail"]]);
    assert_eq!([&file["cases"][0]["status"], &file["cases"][1]["status"]], ["skip", "unchecked"]);

    // That skip is no result of the device's, so it neither departs from a baseline nor enters one.
    let run = "--adapter lib.so --expect e.toml";
    desk.urcts(&format!("run {PROBE} {run} --update-expect"), 0);
    let baseline = desk.read("e.toml");
    assert!(!desk.urcts(&format!("run --plan plan.csv {run}"), 0).out.contains("flake"));
    desk.urcts(&format!("run --plan plan.csv {run} --update-expect"), 0);
    assert_eq!(desk.read("e.toml"), baseline);
}

#[test]
fn merged_shards_have_the_rows_of_the_whole_run() {
    let desk = Desk::new();
    desk.write("plan.csv", PLAN);
    desk.write("renamed.csv", PLAN.replace("Ours", "Mine"));
    desk.urcts("run --plan plan.csv --json whole.json", 0);
    desk.urcts("run --plan plan.csv --shard 1/2 --json 1.json", 0);
    desk.urcts("run --plan plan.csv --shard 2/2 --json 2.json", 0);
    assert_eq!(statuses(&desk.json("1.json"), 0)[4], "incomplete");
    assert_has(&desk.urcts("merge 2.json 1.json --json all.json", 0).out, &["6 rows: 2 pass"]);
    assert_eq!(desk.json("all.json")["plan"], desk.json("whole.json")["plan"]);

    desk.urcts("run --plan renamed.csv --shard 2/2 --json 2.json", 0);
    desk.refuses("merge 1.json 2.json", &["--plan"]);
}

#[rstest]
#[case(b"#\n\nMine,touch made", "plan.csv: line 3: `touch` is neither")]
#[case(b"A,nowhere\r\nB,api/device\r\nC,api/[", "line 3: error parsing glob")]
#[case(b"CL_DEVICE_TYPE_TPU,A,api/device", "line 1: the first of three columns")]
#[case(b"a,b,c,d", "line 1: a row has three columns at most")]
#[case(b"A,allocations/test_allocations", "`single 5 all`, `multiple 5 all`")]
#[case(
    b"A,images/kernel_read_write/test_image_streams test_mipmaps CL_FILTER_LINEAR",
    "needs just one of these sets"
)]
#[case(b"A,\x1b[2J", "\\u{1b}")]
#[case(b"# Nothing\n,,\n", "it has no rows")]
#[case(b"#\nCaf\xe9,api/device", "line 2 is not UTF-8")]
#[case(b"GL,gl/test_gl", "UR cannot share OpenGL objects")]
fn a_plan_that_cannot_run(#[case] plan: &[u8], #[case] cause: &str) {
    let desk = Desk::new();
    desk.write("plan.csv", plan);
    desk.refuses("run --plan plan.csv", &[cause]);
    assert!(!desk.0.path().join("made").exists());
}

#[test]
fn the_plan_must_exist_and_is_never_overwritten() {
    let desk = Desk::new();
    desk.refuses("run --plan plan.csv", &["cannot read plan.csv"]);
    desk.write("plan.csv", PLAN);
    desk.refuses("run --plan plan.csv --json plan.csv", &["two purposes"]);
}
