//! The command line.

mod baseline;
mod cases;
mod checkpoint;
mod choice;
mod coverage;
mod devices;
mod effort;
mod explain;
mod outputs;
mod plan;
mod repro;
mod results;
mod run;
mod spec;
mod target;
mod tracing;

use std::{
    error::Error,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
    process::ExitCode,
};

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use urcts_formats::text;
use urcts_runner as runner;

/// Conformance tests for oneAPI Unified Runtime adapters.
#[derive(Parser)]
#[command(name = "urcts", version, after_help = EXIT_STATUSES)]
enum Command {
    /// Run cases against an adapter or a loader
    #[command(after_help = EXIT_STATUSES)]
    Run(Box<run::Args>),
    /// List case IDs, one a line
    List(cases::List),
    /// List the devices of a target, or of every built-in adapter
    Devices(target::Args),
    /// Say what a case checks, and on what ground
    Explain(explain::Args),
    /// Print a C program that makes a case's calls, for a bug report
    Repro(repro::Args),
    /// Count the functions, rules and queries that cases exercise on a target
    Coverage(coverage::Args),
    /// Put the shards of a run together, or report on a result file anew
    #[command(after_help = EXIT_STATUSES)]
    Merge(results::Merge),
    /// Show how the results of run B differ from those of run A
    #[command(after_help = "Exit status: 0 B is no worse; 1 it is; 2 nothing could be compared.")]
    Compare(results::Compare),
    /// Check, compare or import specs, or generate code from one
    #[command(subcommand)]
    Spec(spec::Command),
    /// Print the script that makes a shell complete urcts's commands and options
    Completions { shell: Shell },
    #[command(hide = true)]
    Worker,
}

const EXIT_STATUSES: &str = "Exit status: 0 conformant or as expected; 1 not; 2 incomplete, or nothing could be judged; 130 interrupted.";

/// How a command ends.
#[derive(Debug, Clone, Copy)]
enum Exit {
    Success = 0,
    Failure = 1,
    /// The run is incomplete, or nothing could be judged.
    NoVerdict = 2,
    Interrupted = 130,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs `urcts` with the process's arguments.
pub fn main() -> ExitCode {
    let command = Command::parse();
    // The panic's own message has been printed by then.
    let result = panic::catch_unwind(AssertUnwindSafe(|| dispatch(command)))
        .unwrap_or_else(|_| Err("urcts itself has failed: it panicked".into()));
    let exit = result.unwrap_or_else(|error| {
        let message = error.to_string();
        // A spec's diagnostics come with their own heading.
        note(&format!("{}{message}", if message.starts_with("error: ") { "" } else { "error: " }));
        match error.downcast_ref() {
            Some(runner::Error::Interrupted) => Exit::Interrupted,
            _ => Exit::NoVerdict,
        }
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(*args),
        Command::List(args) => cases::list(args),
        Command::Devices(args) => devices::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Repro(args) => repro::run(args),
        Command::Coverage(args) => coverage::run(args),
        Command::Merge(args) => results::merge(args),
        Command::Compare(args) => results::compare(args),
        Command::Spec(command) => spec::run(command),
        Command::Completions { shell } => completions(shell),
        Command::Worker => runner::worker::serve(crate::built_in::BUILT_IN, &[])
            .map(|()| Exit::Success)
            .map_err(Into::into),
    }
}

fn completions(shell: Shell) -> Result<Exit> {
    // The generators offer hidden commands too.
    let all = Command::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut urcts =
        clap::Command::new("urcts").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    // They also panic where they cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut urcts, "urcts", &mut script);
    print(&String::from_utf8(script)?).map(|()| Exit::Success)
}

/// Writes to standard output. A reader that has had enough is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Writes a message to standard error.
fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{}", text::lines(message));
}
