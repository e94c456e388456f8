//! `urcts explain`.

use urcts_formats::{Ground, filter::Filter, text};
use urcts_spec::{Spec, outline::Declaration};
use urcts_suites::{Case, Needs};
use urcts_target::Revision;

use super::{Exit, Result, cases, print};
use crate::report::quotations::{self, Quotation};

#[derive(clap::Args)]
pub struct Args {
    /// A case's ID, or a filter for several
    id: Filter,
    /// Explain it as this revision has it; a spec folder is also quoted
    #[arg(long, value_name = "NAME|PATH", default_value = "main")]
    abi: String,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let revision = Revision::find(&args.abi)?;
    let spec = Revision::folder(&args.abi).map(Spec::read_leniently).transpose()?;
    let outline = spec.as_ref().map(Spec::outline);
    let chosen = cases::select(&revision, &[args.id])?;
    let mut parts: Vec<_> =
        chosen.iter().map(|case| explanation(case, outline.as_deref().unwrap_or(&[]))).collect();
    if spec.is_none() && chosen.iter().any(|case| case.entry_point.is_some()) {
        parts.push("With --abi and the folder of UR's YAML, the spec is quoted too.\n".to_owned());
    }
    print(&parts.join("\n"))?;
    Ok(Exit::Success)
}

fn explanation(case: &Case, outline: &[Declaration<'_>]) -> String {
    let prototype = case.entry_point.map(|it| format!("  {}\n", it.prototype()));
    let alone = if case.needs() == Needs::OwnProcess { " It has a process to itself." } else { "" };
    let weight = match case.ground {
        Ground::Inference => {
            " A failure fails a run only with --strict, unless it is a crash, memory damage or wrong data."
        }
        _ => "",
    };
    let mut text = format!("{}\n{}\n", case.id, prototype.unwrap_or_default());
    text += &wrap(&format!("{}{alone}", case.description), "  ");
    text += &format!("\n{}", wrap(&format!("Ground: {}.{weight}", case.ground), "  "));
    for Quotation { place, words } in quotations::of(case, outline) {
        text += &format!("\n  {}\n{}", text::line(&place), wrap(&words, "  | "));
    }
    text
}

fn wrap(paragraph: &str, indent: &str) -> String {
    let options = textwrap::Options::new(88).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(&text::line(paragraph), options.break_words(false)) + "\n"
}
