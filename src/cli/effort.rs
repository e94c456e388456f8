//! The options that say how much the `compute` cases try.

use urcts_target::{self as target, Effort};

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Args {
    /// How many inputs each compute case takes
    #[arg(long, value_enum, default_value_t)]
    depth: Depth,
    /// Only this vector width: 1, 2, 3, 4, 8 or 16 [default: all of them]
    #[arg(long, value_name = "N", value_parser = width)]
    width: Option<u8>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Depth {
    /// Special values and a seeded sample
    #[default]
    Quick,
    /// Every input where there are at most 2^32, and otherwise a large sample
    Full,
}

fn width(text: &str) -> Result<u8, &'static str> {
    let width = text.parse().ok().filter(|width| Effort::WIDTHS.contains(width));
    width.ok_or("a vector has 1, 2, 3, 4, 8 or 16 lanes")
}

impl From<Args> for Effort {
    fn from(Args { depth, width }: Args) -> Self {
        let depth = match depth {
            Depth::Quick => target::Depth::Quick,
            Depth::Full => target::Depth::Full,
        };
        Self { depth, width }
    }
}
