//! What a shell expects of any program: completions, `NO_COLOR`, and quiet on a closed pipe.

use std::{
    fs::File,
    io::{self, Read},
    os::fd::{FromRawFd, OwnedFd},
    process::{Command, Stdio},
    ptr,
};

use rstest::rstest;

use crate::{Desk, PROBE, assert_has};

fn with_probe(arguments: &str) -> String {
    arguments.replace("PROBE", PROBE)
}

impl Desk {
    /// What the command writes to a terminal.
    fn on_a_terminal(&self, arguments: &str, no_color: &str) -> String {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: the call stores two new descriptors, which nothing else owns.
        let (mut screen, terminal) = unsafe {
            let (name, settings, size) = (ptr::null_mut(), ptr::null(), ptr::null());
            assert_eq!(libc::openpty(&mut ours, &mut theirs, name, settings, size), 0);
            (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        // Copies are closed on exec, so the children of other tests do not keep the terminal open.
        let [out, err] = [(); 2].map(|()| terminal.try_clone().unwrap());
        drop(terminal);
        let mut command = self.command(&with_probe(arguments));
        command.env("TERM", "xterm").env("NO_COLOR", no_color).env_remove("CLICOLOR");
        let mut child = command.stdout(out).stderr(err).spawn().unwrap();
        drop(command);
        let mut bytes = Vec::new();
        // A terminal ends with an error.
        let _ = screen.read_to_end(&mut bytes);
        child.wait().unwrap();
        String::from_utf8(bytes).unwrap()
    }
}

fn has_colour(text: &str) -> bool {
    let ending = |sequence: &str| sequence.chars().find(char::is_ascii_alphabetic);
    text.split("\x1b[").skip(1).any(|sequence| ending(sequence) == Some('m'))
}

#[rstest]
#[case("--help", true)]
#[case("run --nonsense", true)]
#[case("run PROBE", false)]
#[case("spec gen bad", false)]
fn no_color_is_honoured(#[case] arguments: &str, #[case] has_colour_otherwise: bool) {
    let desk = Desk::new();
    desk.write("bad/a.yml", "type: [");
    let plain = desk.on_a_terminal(arguments, "1");
    assert!(!plain.is_empty() && !has_colour(&plain), "{plain:?}");
    assert!(!has_colour_otherwise || has_colour(&desk.on_a_terminal(arguments, "")));
}

fn closed_pipe() -> Stdio {
    io::pipe().unwrap().1.into()
}

#[rstest]
fn a_closed_pipe_is_no_error(
    #[values(
        "--help",
        "--version",
        "list",
        "explain PROBE",
        "devices --adapter host",
        "run PROBE --json r.json",
        "run PROBE --trace",
        "repro PROBE",
        "merge a.json",
        "compare a.json a.json",
        "coverage --adapter lib.so",
        "completions bash",
        "spec gen"
    )]
    arguments: &str,
) {
    let desk =
        if arguments.contains("lib.so") { Desk::with_adapter("main", 1) } else { Desk::new() };
    if arguments.contains("a.json") {
        desk.urcts(&format!("run {PROBE} --json a.json"), 0);
    }
    let output = desk.command(&with_probe(arguments)).stdout(closed_pipe()).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !errors.contains("pipe"), "{}\n{errors}", output.status);
    if arguments.contains("r.json") {
        assert_eq!(desk.json("r.json")["complete"], true);
    }
}

#[rstest]
#[case("repro PROBE", 0)]
#[case("run nothing", 2)]
#[case("run --nonsense", 2)]
fn nor_is_one_for_messages(#[case] arguments: &str, #[case] status: i32) {
    let output =
        Desk::new().command(&with_probe(arguments)).stderr(closed_pipe()).output().unwrap();
    assert_eq!(output.status.code(), Some(status));
}

#[test]
fn bash_completes_commands_and_options() {
    let desk = Desk::new();
    desk.write("urcts.bash", desk.urcts("completions bash", 0).out);
    let offers = |words: &str| {
        let script = format!(
            "source urcts.bash; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _urcts urcts \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[@]}}\""
        );
        let output = Command::new("bash").args(["-c", &script]).current_dir(&desk.0).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(offers("urcts repr"), "repro\n");
    assert_eq!(offers("urcts run --tra"), "--trace\n");
    assert_eq!(offers("urcts wor"), "\n");
}

#[rstest]
fn other_shells_have_completions(#[values("zsh", "fish", "elvish", "powershell")] shell: &str) {
    assert_has(&Desk::new().urcts(&format!("completions {shell}"), 0).out, &["repro", "adapter"]);
}
