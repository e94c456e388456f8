//! Runs that must not be green.

use urcts_planted::STUBS;

use crate::{Folder, assert_has, exits};

const READ: &str = "api/enqueue/urEnqueueMemBufferRead/reads_ranges";
const FLUSH: &str = "api/queue/urQueueFlush/call.valid";

#[test]
fn a_run_without_kernels_is_incomplete_until_a_baseline_accepts_that() {
    let (folder, cases) =
        (Folder::new(), "api/kernel/urKernelCreate compute/math/sin api/platform");
    let printed =
        folder.run("takes-no-kernels", &format!("{cases} --junit r.xml --html r.html"), 2);
    assert_has(&printed, &["incomplete: ", "no kernel could run", " untested ("]);
    assert!(!printed.contains("conformant"), "{printed}");
    assert_has(&folder.read("r.xml"), &[r#"<error message="incomplete: "#]);
    assert_has(&folder.read("r.html"), &[r#""good":false"#]);
    exits(&mut folder.command("merge r.json"), 2);
    folder.run("takes-no-kernels", "compute/math/sin api/platform", 2);

    folder.run("takes-no-kernels", &format!("{cases} --expect e.toml --update-expect"), 0);
    let printed = folder.run("takes-no-kernels", &format!("{cases} --expect e.toml"), 0);
    assert_has(&printed, &["as expected: ", " untested ("]);
    folder.write("e.toml", &folder.read("e.toml").replace("untested", "optional"));
    folder.run("takes-no-kernels", &format!("{cases} --expect e.toml"), 1);
}

#[test]
fn conformant_says_of_what() {
    let printed = Folder::new().run("", "api/queue/urQueueFlush/{call.valid,rule.*}", 0);
    assert_has(&printed, &["conformant: 2 of ", " cases ran, with 2 chosen\n"]);
}

#[test]
fn a_function_without_a_valid_call_is_named_as_untested() {
    let printed =
        Folder::new().run("advertises-everything", "api/*/*ImportExternalSemaphoreExp", 0);
    assert_has(&printed, &["untested (1: the suite has no valid call"]);
}

#[test]
fn probes_alone_exercise_no_function() {
    let printed = exits(&mut Folder::new().planted("takes-no-kernels", "coverage"), 0);
    let (gaps, _) = printed.split_once("Experimental functions not exercised").unwrap();
    let (_, kernels) = gaps.split_once("and no --kernel-compiler is given (").unwrap();
    let mut names = kernels.lines().skip(1).take_while(|line| line.starts_with("    "));
    assert!(names.any(|name| name.trim() == "urKernelCreate"), "{printed}");
}

#[test]
fn a_known_failure_cannot_spread() {
    let (folder, judged) = (Folder::new(), format!("{READ} --expect e.toml"));
    folder.run("flips-one", &format!("{judged} --update-expect"), 0);
    assert_has(&folder.read("e.toml"), &[&format!("[expect.extent]\n\"{READ}\" = 1\n")]);
    folder.run("flips-one", &judged, 0);
    folder.write("one.json", &folder.read("r.json"));
    assert_has(&folder.run("flips-all", &judged, 1), &["CHANGED FAILURE"]);
    assert_has(&exits(&mut folder.command("compare one.json r.json"), 1), &["1 changed failure"]);
    assert_has(&exits(&mut folder.command("compare r.json one.json"), 0), &["1 smaller failure"]);

    // A fault that shrinks stays green, and an update then holds it to the smaller extent.
    folder.run("flips-all", &format!("{judged} --update-expect"), 0);
    folder.run("flips-one", &format!("{judged} --update-expect"), 0);
    folder.run("flips-all", &judged, 1);
}

#[test]
fn an_expected_crash_is_tied_to_its_call() {
    let (folder, judged) = (Folder::new(), format!("{FLUSH} --expect e.toml"));
    folder.run("dies-in-flush", &format!("{judged} --update-expect"), 0);
    folder.run("dies-in-flush", &judged, 0);
    folder.write("flush.json", &folder.read("r.json"));
    assert_has(&folder.run("dies-in-create", &judged, 1), &["CHANGED FAILURE"]);
    exits(&mut folder.command("compare flush.json r.json"), 1);
}

#[test]
fn a_run_of_only_skips_leaves_the_baseline_alone() {
    let folder = Folder::new();
    let update = "run api/queue/urQueueGetNativeHandle/call.valid --expect e.toml --update-expect";
    exits(&mut folder.planted("", update), 0);
    let before = folder.read("e.toml");
    let printed = exits(folder.planted("", update).env(STUBS, "urQueueGetNativeHandle"), 2);
    assert_has(&printed, &["e.toml is left as it was"]);
    assert_eq!(folder.read("e.toml"), before);
}
