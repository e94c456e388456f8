//! What a person reads: the summary, a comparison and `explain`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Desk, PROBE, assert_has};

/// A failure of a function of its own.
fn failure(number: usize, harm: &str) -> Value {
    let (function, status) =
        (format!("ur{number}"), if harm == "crash" { "crash" } else { "fail" });
    json!({
        "id": format!("api/a/{function}/case"), "target": 0, "status": status, "harm": harm,
        "function": function, "failed_in": function, "message": format!("fault {number}\x1b[2J"),
        "call": format!("{function}({})", "argument, ".repeat(40)), "expected": "1", "actual": "2",
    })
}

fn skip(number: usize, reason: &str) -> Value {
    let id = format!("api/a/ur{number}/case");
    json!({ "id": id, "target": 0, "status": "skip", "skip": "optional", "message": reason })
}

fn results(cases: impl IntoIterator<Item = Value>) -> Value {
    let targets = [json!({ "library": "lib.so", "abi": "main" })];
    json!({ "format": 1, "targets": targets, "cases": Vec::from_iter(cases) })
}

/// 71 wrong codes and 80 reasons to skip, and last in the alphabet a crash and two cases of wrong data.
fn crowded() -> Value {
    let codes = (100..171).map(|number| failure(number, "wrong_code"));
    let skips = (200..280).map(|number| skip(number, &format!("no feature {number}")));
    let grave = [failure(900, "wrong_data"), failure(901, "wrong_data"), failure(902, "crash")];
    results(codes.chain(skips).chain(grave))
}

#[test]
fn the_summary_fits_a_screen_with_the_worst_first_and_verbose_has_the_rest() {
    let desk = Desk::new();
    desk.write("r.json", crowded().to_string());
    let out = desk.urcts("merge r.json", 1).out;
    let rows: usize = out.lines().map(|line| line.len().div_ceil(120).max(1)).sum();
    assert!(rows <= 50 && !out.contains('\x1b'), "{rows} rows:\n{out}");
    let parts = [
        " 1. crash        ur902: fault 902",
        "urcts repro api/a/ur902/case --adapter lib.so --out repro.c\n",
        " 2. wrong data   ur900",
        " 3. wrong data   ur901",
        "and 56 more: 56 wrong code\n",
        "skip        80  optional: no feature 200 (1); ",
        "FAILED: 74 cases, from 74 findings\n",
    ];
    assert_has(&out, &parts);
    let all = desk.urcts("merge r.json --verbose", 1).out;
    assert_eq!([all.matches("urcts repro ").count(), all.matches("no feature").count()], [74, 80]);
}

#[test]
fn only_its_own_colours_reach_a_terminal() {
    let desk = Desk::new();
    desk.write("r.json", results([failure(1, "crash")]).to_string());
    let mut merge = desk.command("merge r.json");
    let output = merge.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert_has(&out, &["\x1b[31mcrash", r"fault 1\u{1b}[2J"]);
    assert!(!out.contains("\x1b[2J"), "{out}");
}

#[test]
fn the_commands_of_a_finding_can_be_pasted() {
    let desk = Desk::with_adapter("main", 1);
    let path = |name: &str| desk.0.path().join(name);
    let library = "it's $(a) lib.so";
    std::fs::rename(path("lib.so"), path(library)).unwrap();
    let mut run = desk.command(&format!("run {PROBE} --strict --timeout 30 --adapter"));
    let out = String::from_utf8(run.arg(library).output().unwrap().stdout).unwrap();
    for (name, status) in [("rerun", 1), ("repro", 0)] {
        let command = out.lines().find_map(|line| line.trim().strip_prefix(name)).expect(&out);
        let script = format!("urcts() {{ \"$0\" \"$@\"; }}; {command}");
        let mut shell = Command::new("bash");
        shell.args(["-c", &script]).arg(run.get_program()).current_dir(&desk.0);
        assert_eq!(shell.output().unwrap().status.code(), Some(status), "{command}");
        assert_has(command, &["--timeout 30"]);
    }
    assert_has(&desk.read("repro.c"), &[PROBE]);
}

#[test]
fn a_filtered_rerun_of_a_fix_is_an_improvement_in_a_few_lines() {
    let desk = Desk::new();
    let mut rerun = results((100..171).map(|number| skip(number, "unsupported")));
    rerun["filters"] = json!(["api/a/ur1*"]);
    desk.write("a.json", crowded().to_string());
    desk.write("b.json", rerun.to_string());
    let out = desk.urcts("compare a.json b.json", 0).out;
    let verdict = "B is better in what it chose; it leaves out 83 results of A\n";
    assert_has(&out, &["FORMER FAILURE (71 cases)", "FINDINGS GONE (71)", verdict]);
    assert!(out.lines().count() < 60, "{out}");
    assert_has(&desk.urcts("compare b.json a.json", 1).out, &["NEW FINDINGS (74)", "B is worse\n"]);
    let all = desk.urcts("compare a.json b.json --verbose", 0).out;
    assert_eq!(all.matches("/case\n").count(), 71);
}

#[test]
fn explain_quotes_a_spec_folder_with_file_and_line() {
    let desk = Desk::new();
    for file in std::fs::read_dir(urcts_testkit::workspace().join("spec/api")).unwrap().flatten() {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let prose = "name: Flush\ndesc: \"Issues\\e all commands.\"\nanalogue: [clFlush]\n";
        desk.write(
            &format!("spec/{}", file.file_name().display()),
            text.replace("name: Flush\n", prose),
        );
    }
    let place = |file: &str, part: &str| {
        let line = desk.read(file).lines().position(|line| line.contains(part)).unwrap() + 1;
        format!("  {file}:{line}\n  | ")
    };
    let filter = "api/*/{urDeviceGet/rule.*,urQueueFlush,urDeviceGetInfo/info.MIPMAP_SUPPORT_EXP}";
    let out = desk.urcts(&format!("explain {filter} --abi spec"), 0).out;
    let quotations = [
        place("spec/device.yml", "`NumEntries == 0")
            + "UR_RESULT_ERROR_INVALID_SIZE: NumEntries == 0",
        place("spec/device.yml", "name: hPlatform") + "hPlatform: [in]",
        place("spec/exp-bindless-images.yml", " MIPMAP_SUPPORT_EXP")
            + "MIPMAP_SUPPORT_EXP: [ur_bool_t]",
        place("spec/queue.yml", "Issues") + r"Issues\u{1b} all commands.",
        place("spec/queue.yml", "clFlush") + "Analogue: clFlush",
    ];
    assert_has(&out, &quotations.each_ref().map(String::as_str));
    assert_has(
        &desk.urcts(&format!("explain {PROBE}"), 0).out,
        &["Ground: UR's text.", "With --abi"],
    );
}
