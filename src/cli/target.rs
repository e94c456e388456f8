//! The options that choose a target.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use urcts_formats::{command, describe};
use urcts_runner::{self as runner, FirstWorker, Launcher};
use urcts_target::{Description, Discovery, KernelCompiler, Library, Selection};

use super::{Result, note};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A built-in adapter's name, or the path of an adapter library [default: host]
    #[arg(long, value_name = "NAME|PATH", conflicts_with = "loader")]
    adapter: Option<PathBuf>,
    /// The path of a libur_loader, to test whatever adapters it finds
    #[arg(long, value_name = "PATH")]
    loader: Option<PathBuf>,
    /// A layer for the loader to enable, such as UR_LAYER_PARAMETER_VALIDATION
    #[arg(long, value_name = "NAME", requires = "loader", conflicts_with = "adapter")]
    layer: Vec<String>,
    /// The library's revision: main, a release from 2025.2 to 2026.2, a profile file or a spec folder
    #[arg(long, value_name = "NAME|PATH")]
    abi: Option<String>,
    /// Only devices with this text in their name, platform or back end, or with this number
    #[arg(long, value_name = "TEXT")]
    pub device: Option<String>,
    /// How long loading, or one case, may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Start each worker under this command, such as 'valgrind -q --error-exitcode=1'
    #[arg(long, value_name = "CMD", value_parser = words)]
    wrapper: Option<Words>,
    /// Make the device's binaries with this command, which turns {spirv} or {opencl_c} into {binary}
    #[arg(long, value_name = "CMD", value_parser = |text: &str| KernelCompiler::new(words(text)?))]
    kernel_compiler: Option<KernelCompiler>,
}

/// The devices of the selected library, with a warning for what has hidden others.
pub fn discover(launcher: &Launcher, selection: &Selection) -> Result<(Discovery, FirstWorker)> {
    let (discovery, worker) = runner::discover(launcher, selection)?;
    discovery
        .obstacles
        .iter()
        .for_each(|why| note(&format!("warning: {}", describe::obstacle(why))));
    Ok((discovery, worker))
}

/// A name for it keeps clap from taking it for a repeated option.
type Words = Vec<String>;

fn words(text: &str) -> std::result::Result<Words, &'static str> {
    let words = shlex::split(text).ok_or("a quotation in it is not closed")?;
    Some(words).filter(|words| !words.is_empty()).ok_or("expected a command")
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

impl Args {
    /// The library that the options name, if they name one.
    pub fn library(&self) -> Option<Library> {
        let loader =
            |path: &PathBuf| Library::Loader { path: path.into(), layers: self.layer.clone() };
        self.adapter
            .as_deref()
            .map(|it| Library::adapter(it, crate::built_in::BUILT_IN))
            .or(self.loader.as_ref().map(loader))
    }

    /// The words of the given options that a result file has no other place for.
    pub fn other_options(&self) -> Vec<String> {
        let joined = |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).ok();
        let options = [
            ("--abi", self.abi.clone()),
            ("--timeout", self.timeout.map(|timeout| timeout.as_secs_f64().to_string())),
            ("--wrapper", self.wrapper.as_deref().and_then(joined)),
            (
                "--kernel-compiler",
                self.kernel_compiler.as_ref().and_then(|it| joined(it.command())),
            ),
        ];
        let given = |(name, value): (_, Option<String>)| Some(command::option(name, &value?));
        options.into_iter().filter_map(given).flatten().collect()
    }

    /// That library, or else `host`.
    pub fn selection(&self) -> Result<Selection> {
        self.selection_of(self.library().unwrap_or_else(|| Library::BuiltIn("host".to_owned())))
    }

    pub fn selection_of(&self, library: Library) -> Result<Selection> {
        let (abi, kernel_compiler) = (self.abi.clone(), self.kernel_compiler.clone());
        let mut selection = Selection { abi, kernel_compiler, ..Selection::new(library) };
        selection.compile_abi()?.iter().for_each(super::cases::mention_slips);
        Ok(selection)
    }

    /// From here on, a signal to stop ends the workers and lets the command finish in order.
    pub fn launcher(&self) -> Result<Launcher> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        let wrapper = self.wrapper.clone().unwrap_or_default();
        let timeout = self.timeout.unwrap_or(Launcher::DEFAULT_TIMEOUT);
        Ok(Launcher { timeout, interrupted, wrapper, ..Launcher::of_this_program()? })
    }

    /// Those of `targets` that `--device` chooses, each with its number.
    pub fn choose(&self, targets: Vec<Description>) -> Result<Vec<(usize, Description)>> {
        let all: Vec<_> = targets.into_iter().enumerate().collect();
        let Some(wanted) = &self.device else { return Ok(all) };
        // `3090` is part of a name. A lone digit is not, or a missing device 1 would be any H100.
        let number = wanted.parse().ok().filter(|&number: &usize| number < all.len().max(10));
        let chosen = |(index, target): &&(usize, Description)| match number {
            Some(number) => number == *index,
            None => [&target.device, &target.platform, &target.backend]
                .iter()
                .any(|text| text.to_lowercase().contains(&wanted.to_lowercase())),
        };
        let chosen: Vec<_> = all.iter().filter(chosen).cloned().collect();
        if chosen.is_empty() {
            let found: String = all
                .iter()
                .map(|(n, target)| format!("\n  {}", urcts_runner::record::describe(*n, target)))
                .collect();
            return Err(format!("no device matches `{wanted}`; there are:{found}").into());
        }
        Ok(chosen)
    }
}
