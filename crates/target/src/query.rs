//! Typed answers, for the written cases. A query that the adapter refuses is a skip here:
//! an optional one if the spec allows the refusal, and otherwise a blocked one.

use std::{collections::BTreeSet, fmt, sync::LazyLock};

use urcts_api::*;
use urcts_spec::Enumerator;

use crate::{
    Arg, Fenced, Out, Reply, Target, Word, built,
    outcome::{CaseResult, Optional, Step, StepExt, Stop, Symptom, ensure, skip},
};

/// No answer is longer.
const LONGEST: usize = 16 << 20;

const REQUIRED: &str = "a query is refused that the spec does not mark [optional-query]";
const MISCODED: &str = "a query is refused with the wrong code";

/// The codes that say that an adapter answers a query for no object.
const ABOUT_THE_QUERY: [ur_result_t; 5] = [
    ur_result_t::ERROR_UNSUPPORTED_ENUMERATION,
    ur_result_t::ERROR_INVALID_ENUMERATION,
    ur_result_t::ERROR_UNSUPPORTED_FEATURE,
    ur_result_t::ERROR_INVALID_VALUE,
    ur_result_t::ERROR_INVALID_SIZE,
];

/// Fails unless the `size` of the latest answer `fits` its type. `expected` says what would.
pub fn has_its_size(fits: bool, expected: impl fmt::Display, size: usize) -> CaseResult {
    ensure(fits, "the size is not that of the declared type", expected, size)
        .showing(Symptom::BadOutput)
}

/// As [`has_its_size`], for a type of one size.
pub fn has_the_size(expected: usize, size: usize) -> CaseResult {
    has_its_size(expected == size, expected, size)
}

/// A handle that answers info queries.
pub trait Queryable: Handle {
    type Query: InfoQuery;
    const FUNCTION: &str;
}

macro_rules! queryable {
    ($($handle:ty, $query:ty, $function:literal;)*) => {$(
        impl Queryable for $handle {
            type Query = $query;
            const FUNCTION: &str = $function;
        }
    )*};
}

queryable! {
    ur_loader_config_handle_t, ur_loader_config_info_t, "urLoaderConfigGetInfo";
    ur_adapter_handle_t, ur_adapter_info_t, "urAdapterGetInfo";
    ur_platform_handle_t, ur_platform_info_t, "urPlatformGetInfo";
    ur_device_handle_t, ur_device_info_t, "urDeviceGetInfo";
    ur_context_handle_t, ur_context_info_t, "urContextGetInfo";
    ur_queue_handle_t, ur_queue_info_t, "urQueueGetInfo";
    ur_event_handle_t, ur_event_info_t, "urEventGetInfo";
    ur_mem_handle_t, ur_mem_info_t, "urMemGetInfo";
    ur_usm_pool_handle_t, ur_usm_pool_info_t, "urUSMPoolGetInfo";
    ur_sampler_handle_t, ur_sampler_info_t, "urSamplerGetInfo";
    ur_program_handle_t, ur_program_info_t, "urProgramGetInfo";
    ur_kernel_handle_t, ur_kernel_info_t, "urKernelGetInfo";
    ur_exp_command_buffer_handle_t, ur_exp_command_buffer_info_t, "urCommandBufferGetInfoExp";
    ur_physical_mem_handle_t, ur_physical_mem_info_t, "urPhysicalMemGetInfo";
}

/// One query of one object.
pub struct QueryCall<'a> {
    pub target: &'a Target,
    pub function: &'a str,
    /// The arguments before the query: a handle, and for some functions more.
    pub subject: Vec<u64>,
    /// As the target's revision numbers it.
    pub query: u32,
}

impl QueryCall<'_> {
    pub fn ask(&self, value: Option<&Fenced>, size: Option<&Out<usize>>) -> Step<Reply> {
        let rest = [
            Arg::Word(self.query.into()),
            Arg::Word(value.map_or(0, Fenced::len) as u64),
            value.map_or(Arg::Word(0), Arg::Output),
            size.map_or(Arg::Word(0), |size| Arg::Output(size)),
        ];
        let args: Vec<_> = self.subject.iter().copied().map(Arg::Word).chain(rest).collect();
        self.target.call(self.function, &args)
    }

    /// The size of the answer, or the reply that refuses the query.
    pub fn size(&self) -> Step<Result<usize, Reply>> {
        let size = Out::new();
        let reply = self.ask(None, Some(&size))?;
        if reply.code != ur_result_t::SUCCESS {
            return Ok(Err(reply));
        }
        let size = size.get("pPropSizeRet")?;
        ensure(size <= LONGEST, "the size is absurd", format_args!("at most {LONGEST}"), size)
            .showing(Symptom::BadOutput)?;
        Ok(Ok(size))
    }

    /// The codes with which the spec lets an adapter refuse this query.
    fn refusals(&self) -> &'static [ur_result_t] {
        const CODES: &[ur_result_t] =
            &[ur_result_t::ERROR_UNSUPPORTED_ENUMERATION, ur_result_t::ERROR_INVALID_ENUMERATION];
        let enumerator = self.enumerator();
        match enumerator.and_then(why_optional) {
            _ if enumerator.is_some_and(|it| it.deprecated) => CODES,
            Some(_) => &CODES[..1],
            None => &[],
        }
    }

    pub fn enumerator(&self) -> Option<&Enumerator> {
        let api = self.target.revision.api;
        let queries = urcts_spec::cases::query_type(api.functions.get(self.function)?)?;
        api.enumeration(queries)?.with_value(self.query)
    }

    /// The failure that `refusal` is, unless the spec allows it.
    pub fn fault(&self, refusal: &Reply) -> Option<Stop> {
        match self.refusals() {
            [] => {
                let mut failure = refusal.unexpected(REQUIRED, ur_result_t::SUCCESS);
                let is_miscoded = refusal.code != ur_result_t::ERROR_UNSUPPORTED_ENUMERATION;
                failure.cause.alias = is_miscoded.then(|| MISCODED.to_owned());
                Some(failure)
            }
            lawful if lawful.contains(&refusal.code) => None,
            lawful => {
                let codes: String = lawful.iter().map(|code| format!(" or {code}")).collect();
                let expected = format!("{}{codes}", ur_result_t::SUCCESS);
                Some(refusal.miscoded(MISCODED, expected))
            }
        }
    }

    /// The answer, or a skip.
    pub fn bytes(&self) -> Step<Vec<u8>> {
        let size = self.size()?.map_err(|refusal| {
            let name = self.enumerator().map_or("the query", |it| &it.name);
            let lawful = || skip(Optional, format!("{name} is unsupported"));
            // Any other code may be about the object, whose state is this case's work.
            let is_about_query = ABOUT_THE_QUERY.contains(&refusal.code);
            self.fault(&refusal)
                .map_or_else(lawful, |it| if is_about_query { it.blocking() } else { it })
        })?;
        let value = Fenced::new(size, Fenced::FILL);
        if size > 0 {
            self.ask(Some(&value), None)?.ok()?;
        }
        Ok(value.bytes())
    }
}

impl Target {
    fn query_call<H: Queryable>(&self, handle: H, query: u32) -> QueryCall<'_> {
        QueryCall {
            target: self,
            function: H::FUNCTION,
            subject: vec![handle.as_ptr() as u64],
            query,
        }
    }

    /// Every query that the target's revision has for `handle`.
    pub fn queries<H: Queryable>(
        &self,
        handle: H,
    ) -> impl Iterator<Item = (QueryCall<'_>, &Enumerator)> {
        let all =
            self.revision.api.enumeration(H::Query::NAME).into_iter().flat_map(|e| &e.enumerators);
        all.map(move |query| (self.query_call(handle, query.value), query))
    }

    /// The answers that should not change, for comparing two handles or two threads. A refusal is
    /// compared like an answer, unless there is nothing else.
    pub fn steady_answers<H: Queryable>(&self, handle: H) -> Step<Vec<Option<Vec<u8>>>> {
        let steady = |query: &Enumerator| query.query.as_ref().is_some_and(|q| !q.volatile);
        let queries = self.queries(handle).filter(|(_, query)| steady(query));
        let answers: Vec<_> = queries.map(|(query_call, _)| query_call.bytes()).collect();
        if answers.iter().all(Result::is_err) {
            return answers.into_iter().map(|answer| answer.map(Some)).collect();
        }
        Ok(answers.into_iter().map(Result::ok).collect())
    }

    pub fn bytes<H: Queryable>(&self, handle: H, query: H::Query) -> Step<Vec<u8>> {
        self.query_call(handle, self.translate(H::Query::NAME, query.raw())?).bytes()
    }

    pub fn array<H: Queryable, T: Word>(&self, handle: H, query: H::Query) -> Step<Vec<T>> {
        let bytes = self.bytes(handle, query)?;
        let whole = bytes.len().is_multiple_of(size_of::<T>());
        let expected = format_args!("a multiple of {}", size_of::<T>());
        has_its_size(whole, expected, bytes.len())?;
        Ok(bytes.chunks(size_of::<T>()).map(T::from_bytes).collect())
    }

    pub fn get<H: Queryable, T: Word>(&self, handle: H, query: H::Query) -> Step<T> {
        let bytes = self.bytes(handle, query)?;
        has_the_size(size_of::<T>(), bytes.len())?;
        Ok(T::from_bytes(&bytes))
    }

    /// A number or a boolean, of whatever width the query has.
    pub fn number<H: Queryable>(&self, handle: H, query: H::Query) -> Step<u64> {
        let bytes = self.bytes(handle, query)?;
        ensure(
            matches!(bytes.len(), 1 | 4 | 8),
            "the size is not that of a number",
            "1, 4 or 8",
            bytes.len(),
        )
        .showing(Symptom::BadOutput)?;
        Ok(u64::from_bytes(&bytes))
    }

    /// As [`Self::number`], with `None` for an unsupported query.
    pub fn optional<H: Queryable>(&self, handle: H, query: H::Query) -> Step<Option<u64>> {
        self.number(handle, query).unless_skipped()
    }

    /// An enumerator or flags, in the built spec's terms.
    pub fn named<H: Queryable, E: Enumeration + Word>(
        &self,
        handle: H,
        query: H::Query,
    ) -> Step<E> {
        Ok(self.understand(self.get(handle, query)?))
    }

    /// Sees that none of these strings is blank.
    pub fn names_something<H: Queryable>(&self, handle: H, queries: &[H::Query]) -> CaseResult {
        queries.iter().try_for_each(|&query| {
            let Some(text) = self.text(handle, query).unless_skipped()? else { return Ok(()) };
            ensure(!text.trim().is_empty(), "a name or a version is empty", "some text", &text)
        })
    }

    pub fn text<H: Queryable>(&self, handle: H, query: H::Query) -> Step<String> {
        let bytes = self.bytes(handle, query)?;
        Ok(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
            .into_owned())
    }
}

/// Why an adapter may refuse a query, if it may.
pub fn why_optional(enumerator: &Enumerator) -> Option<&'static str> {
    // A header does not say which file an enumerator came from, so the built spec is asked too.
    static EXPERIMENTAL: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let all = built().enumerations().flat_map(|(_, it)| &it.enumerators);
        all.filter(|it| it.experimental).map(|it| it.name.as_str()).collect()
    });
    match &enumerator.query {
        _ if enumerator.deprecated => Some("deprecated"),
        Some(query) if query.optional => Some("optional"),
        _ if enumerator.experimental || EXPERIMENTAL.contains(&*enumerator.name) => {
            Some("experimental")
        }
        _ => None,
    }
}
