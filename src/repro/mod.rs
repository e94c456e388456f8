//! Writes a C program that makes a case's calls again, from their trace.

mod answers;
mod expression;
mod finding;
mod layout;
mod replay;
mod scope;
mod source;
mod text;
mod verdict;

use std::{env, os::unix::ffi::OsStrExt, path, time::Duration};

use urcts_formats::text::shell_word;
use urcts_spec::Api;
use urcts_target::{Description, Library, Selection, outcome::Outcome, trace::Entry};

use self::{
    finding::{Check, Recording},
    replay::Replay,
};

/// How the names start of the variables that steer loaders and drivers. No other is copied into a
/// program, which is meant to be published.
const VARIABLES: [&str; 15] = [
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "UR_",
    "URCTS_",
    "ONEAPI_DEVICE_SELECTOR",
    "SYCL_",
    "OCL_ICD_",
    "CL_CONFIG_",
    "POCL_",
    "RUSTICL_",
    "ZE_",
    "ZES_",
    "CUDA_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
];

/// A case that has been run with a trace.
pub struct Reproduced<'a> {
    pub id: &'a str,
    pub outcome: &'a Outcome,
    pub selection: &'a Selection,
    pub target: &'a Description,
    /// The target's revision.
    pub api: &'a Api,
    pub timeout: Duration,
}

pub struct Program {
    pub source: String,
    /// How it falls short of the case. Its source says so too.
    pub caveats: Vec<String>,
}

impl Reproduced<'_> {
    pub fn program(&self, entries: Vec<Entry>) -> Program {
        let recording = Recording::new(entries);
        let finding = recording.finding(self.outcome);
        let body = Replay::body(&recording, &finding, self.outcome);
        let caveats: Vec<_> = body.scope.caveats.iter().cloned().collect();
        let source =
            self.heading(finding.check, &caveats) + &source::assemble(self, &body, finding.check);
        Program { source, caveats }
    }

    /// The file that the program opens, unless it is given another.
    fn library(&self) -> Vec<u8> {
        match &self.selection.library {
            Library::BuiltIn(name) => format!("libur_adapter_{name}.so").into(),
            Library::Adapter(path) | Library::Loader { path, .. } => {
                path::absolute(path).unwrap_or_else(|_| path.into()).as_os_str().as_bytes().into()
            }
        }
    }

    fn heading(&self, check: Check, caveats: &[String]) -> String {
        let Description { abi, platform, device, driver, layers, .. } = self.target;
        let Outcome { status, message, call, .. } = self.outcome;
        let paragraph = text::paragraph;
        let mut lines = paragraph("", self.id);
        lines += &paragraph("", &format!("Written by urcts {}.", env!("CARGO_PKG_VERSION")));
        lines += "//\n";
        lines += &paragraph("result   ", format!("{status}: {message}").trim_end_matches(": "));
        lines.extend(call.iter().map(|call| paragraph("call     ", call)));
        lines.extend(verdict::facts(self.outcome).iter().map(|(label, it)| paragraph(label, it)));
        lines += &paragraph("library  ", &format!("{}, revision {abi}", self.selection.library));
        lines.extend(layers.iter().map(|layer| paragraph("layer    ", layer)));
        lines += &paragraph("device   ", &format!("{device} ({platform}, driver {driver})"));

        let headers = match abi.as_str() {
            "main" => "upstream's main, or those that `urcts spec gen --out HEADERS` writes",
            _ => &format!("revision {abi}; Intel's are in the PyPI package intel-sycl-rt"),
        };
        lines += "//\n";
        lines += &paragraph("", &format!("Build and run it with the headers of {headers}:"));
        lines += "//\n//   cc -I HEADERS repro.c -o repro -ldl\n";
        let is_steering = |name: &[u8]| VARIABLES.iter().any(|it| name.starts_with(it.as_bytes()));
        let mut variables: Vec<_> =
            env::vars_os().filter(|it| is_steering(it.0.as_bytes())).collect();
        variables.sort();
        for (name, value) in variables {
            let [name, value] = [name, value].map(|text| shell_word(text.as_bytes()));
            lines += &(text::comment(&format!("  export {name}={value}")) + "\n");
        }
        lines += &(text::comment(&format!("  ./repro {}", shell_word(&self.library()))) + "\n");
        lines += "//\n";
        if let Library::BuiltIn(name) = &self.selection.library {
            let build = format!("cargo build --release -p ur_adapter_{name}");
            let note = format!("In urcts's source, `{build}` builds that library.");
            lines += &paragraph("", &note);
        }
        let ending = match check {
            Check::Nothing => "The case passed, so the program only makes its calls again.",
            Check::Death => "If the result shows again, the program dies as urcts's worker did.",
            Check::Hang => "If the result shows again, the program hangs until SIGALRM ends it.",
            _ => "The program exits with 1 if the result shows again.",
        };
        let otherwise = "It exits with 0 if not, and with 2 if it cannot tell.";
        let otherwise = if check == Check::Nothing { "" } else { otherwise };
        lines +=
            &paragraph("", &format!("{ending} {otherwise} Sizes and counts are this device's."));
        if !caveats.is_empty() {
            lines += "//\n// The program is NOT all that the case does:\n";
            lines.extend(caveats.iter().map(|caveat| paragraph("- ", caveat)));
        }
        lines + "\n"
    }
}
