//! Today's call, as a revision that declares the function or its structs differently takes it.

mod elements;
mod structs;

use urcts_spec::{
    Api, Field, Function, Shape,
    renames::{self, FormerParameter},
};

use self::elements::Elements;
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
    /// The member that [`Elements`] takes out.
    Member,
    Platform,
    Number(u64),
}

impl Source {
    fn index(self) -> Option<usize> {
        match self {
            Self::Same(at) | Self::ListOf(at) | Self::OnlyElementOf(at) => Some(at),
            Self::Member | Self::Platform | Self::Number(_) => None,
        }
    }
}

/// The way from today's parameters of a function to the revision's.
pub(super) struct Bridge {
    sources: Vec<Source>,
    /// The list that the revision takes one element at a time.
    elements: Option<Elements>,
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
        let mut elements = None;
        let source = |param: &Field| {
            let same = ours.position(&param.name).filter(|&at| ours.params[at].ty == param.ty);
            let former = || match renames::former_parameter(&ours.name, &param.name)? {
                FormerParameter::ListOf(name) => ours.position(name).map(Source::ListOf),
                FormerParameter::OnlyElementOf(name) => {
                    ours.position(name).map(Source::OnlyElementOf)
                }
                FormerParameter::MemberOfEach { list, member } => {
                    elements = Some(Elements::new(ours, list, member)?);
                    Some(Source::Member)
                }
                FormerParameter::Platform => Some(Source::Platform),
                FormerParameter::Number(number) => Some(Source::Number(number)),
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
        let choices = ours.params.iter().filter(is_choice);
        let mut choices = choices.filter(|it| !renames::is_implied(&ours.name, &it.name));
        if let Some(lacked) = choices.find(|it| theirs.position(&it.name).is_none()) {
            return Err(format!("without `{}`", lacked.name));
        }
        let sources = theirs.params.iter().map(source).collect::<Result<_, _>>()?;
        Ok(Some(Self { sources, elements }))
    }

    /// The arguments of each call that the revision needs for one of `ours`. There is at least one, and
    /// structs keep today's layout. An error ends "the revision's function takes".
    pub fn calls<'a>(
        &self,
        ours: &Function,
        args: &[Arg<'a>],
        platform: Option<u64>,
        blocks: &mut Blocks,
    ) -> Result<Vec<Vec<Arg<'a>>>, String> {
        let Some(elements) = &self.elements else {
            return Ok(vec![self.arguments(ours, args, 0, platform, blocks)?]);
        };
        let each = elements.split(args, blocks);
        let each = each.ok_or_else(|| format!("no empty `{}`", ours.params[elements.list].name))?;
        each.iter()
            .map(|(args, member)| self.arguments(ours, args, *member, platform, blocks))
            .collect()
    }

    fn arguments<'a>(
        &self,
        ours: &Function,
        args: &[Arg<'a>],
        member: u64,
        platform: Option<u64>,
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
            Source::Member => Ok(Arg::Word(member)),
            Source::Platform => platform.map(Arg::Word).ok_or_else(|| "a platform".to_owned()),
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
