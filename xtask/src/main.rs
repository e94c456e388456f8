//! Development tasks, run as `cargo xtask TASK`.

mod bindings;
mod bundle;
mod dist;
mod fetch;
mod interop;
mod licences;

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Development tasks for urcts.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Fetch the pinned third-party runtimes into target/runtimes
    Fetch,
    /// Fetch the runtimes, then run the tests that need them
    Interop {
        /// A folder with upstream's YAML in main/, before-834/ and after-834/
        #[arg(long, value_name = "DIR")]
        upstream_spec: Option<PathBuf>,
        /// A folder with any of upstream's libur_adapter_{cuda,native_cpu,opencl}.so, of 578c2a84
        #[arg(long, value_name = "DIR")]
        upstream_adapters: Option<PathBuf>,
        /// Run only the tests whose names contain this
        filter: Option<String>,
    },
    /// Build target/bundle, which tests an NVIDIA GPU on a machine without Rust
    Bundle,
    /// Build the release archive in target/dist
    Dist,
    /// Regenerate the committed bindings to the vendors' drivers
    Bindings {
        /// Fail if they are out of date, and change nothing
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bundle => bundle::build(),
        Task::Dist => dist::build(),
        Task::Fetch => fetch::all(),
        Task::Interop { upstream_spec, upstream_adapters, filter } => {
            interop::run(upstream_spec, upstream_adapters, filter)
        }
        Task::Bindings { check } => bindings::update(check),
    }
}

/// Cargo, at the top of the checkout.
fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(urcts_testkit::workspace());
    command
}

/// What `command` prints, unless it fails.
fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs `command` to its end, and fails if it does.
fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_owned();
    let status =
        command.status().with_context(|| format!("cannot run {program:?}; is it installed?"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
