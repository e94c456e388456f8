//! Today's call, as a revision that declares the function or its structs differently takes it.

mod structs;

use urcts_spec::{Api, Field, Function, Shape, renames};

pub(super) use self::structs::{Blocks, Changed};
use crate::{Arg, built};

/// The most parameters of a function that the built spec has no thunk for.
pub(super) const MOST_WORDS: usize = 16;

/// Where one of the revision's arguments comes from. An index is that of one of today's.
#[derive(Clone, Copy)]
enum Source {
    Same(usize),
    ListOf(usize),
    OnlyElementOf(usize),
    Number(u64),
}

impl Source {
    fn index(self) -> Option<usize> {
        match self {
            Self::Same(at) | Self::ListOf(at) | Self::OnlyElementOf(at) => Some(at),
            Self::Number(_) => None,
        }
    }
}

/// The way from today's parameters of a function to the revision's.
pub(super) struct Bridge {
    sources: Vec<Source>,
}

/// Whether a function can be called without a thunk.
pub(super) fn takes_words(api: &Api, function: &Function) -> bool {
    let is_word =
        |param: &Field| !matches!(api.shape(&param.ty), Some(Shape::Record(_) | Shape::Float(_)));
    function.params.len() <= MOST_WORDS && function.params.iter().all(is_word)
}

impl Bridge {
    /// `None` if today's arguments will do as they are. An error ends "the revision declares it".
    pub fn new(api: &Api, ours: &Function, theirs: &Function) -> Result<Option<Self>, String> {
        if ours.params.iter().map(|it| &it.ty).eq(theirs.params.iter().map(|it| &it.ty)) {
            return Ok(None);
        }
        if !takes_words(api, theirs) {
            return Err("with other parameters, not all of which fit a register".to_owned());
        }
        let source = |param: &Field| {
            let same = ours.position(&param.name).filter(|&at| ours.params[at].ty == param.ty);
            let former = || {
                let text = renames::former_parameter(&ours.name, &param.name)?;
                match text.split_at(1) {
                    ("&", name) => ours.position(name).map(Source::ListOf),
                    ("*", name) => ours.position(name).map(Source::OnlyElementOf),
                    _ => text.parse().ok().map(Source::Number),
                }
            };
            let is_flags =
                matches!(api.shape(&param.ty), Some(Shape::Enum(it)) if it.mask.is_some());
            let is_new = ours.position(&param.name).is_none();
            let hint =
                param.notes.valid.as_ref().filter(|_| theirs.callable && param.ty.is_plain());
            let hinted = hint.and_then(|it| api.number(it));
            let default = hinted.or((param.notes.optional || is_flags).then_some(0));
            let default = default.filter(|_| is_new).map(Source::Number);
            let found = same.map(Source::Same).or_else(former).or(default);
            found.ok_or_else(|| format!("with `{}`", param.ty.declare(&param.name)))
        };
        // No value of such a parameter stands for its absence.
        let is_choice = |it: &&Field| matches!(built().shape(&it.ty), Some(Shape::Enum(it)) if it.mask.is_none());
        let mut choices = ours.params.iter().filter(is_choice);
        if let Some(lacked) = choices.find(|it| theirs.position(&it.name).is_none()) {
            return Err(format!("without `{}`", lacked.name));
        }
        let sources = theirs.params.iter().map(source).collect::<Result<_, _>>()?;
        Ok(Some(Self { sources }))
    }

    /// The revision's arguments for those of `ours`. An error ends "the revision's function takes".
    pub fn arguments<'a>(
        &self,
        ours: &Function,
        args: &[Arg<'a>],
        blocks: &mut Blocks,
    ) -> Result<Vec<Arg<'a>>, String> {
        const WORD: usize = size_of::<u64>();
        // A handle or a count that the revision does without is only more context. Data is not.
        let is_lost = |&at: &usize| {
            matches!(args[at], Arg::Input(..) | Arg::Output(_))
                && !self.sources.iter().any(|source| source.index() == Some(at))
        };
        if let Some(at) = (0..args.len()).find(is_lost) {
            return Err(format!("no `{}`", ours.params[at].name));
        }
        let argument = |source: &Source| match *source {
            Source::Same(at) => Ok(args[at]),
            Source::Number(number) => Ok(Arg::Word(number)),
            Source::ListOf(at) => Ok(Arg::Input(blocks.word(args[at].word()), WORD)),
            Source::OnlyElementOf(at) => match args[at] {
                Arg::Input(start, WORD) => {
                    // SAFETY: this is the caller's list, and its element is a handle, a size or a pointer.
                    Ok(Arg::Word(unsafe { start.cast::<u64>().read_unaligned() }))
                }
                _ => Err(format!("only one of `{}`", ours.params[at].name)),
            },
        };
        self.sources.iter().map(argument).collect()
    }
}
