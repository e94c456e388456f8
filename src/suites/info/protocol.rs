//! The size-then-value protocol, checked for one query.

use urcts_api::ur_result_t;
use urcts_spec::{CType, Enumerator, Extent};

use super::{Asker, value};
use crate::{
    outcome::{
        Optional, Step, Untested, Verdict, ensure, ensure_eq, fail, inferred, mismatch, skip,
    },
    target::{Fenced, Out, Reply, built},
};

/// Two fills with no bit in common, so that a byte which keeps both was never written.
const FILLS: [u8; 2] = [Fenced::FILL, !Fenced::FILL];
const SPARE: usize = 24;
/// The spec gives these no code for a short buffer. Their OpenCL analogues give `INVALID_VALUE`.
const BY_ANALOGUE: [&str; 2] = ["urEventGetProfilingInfo", "urKernelGetGroupInfo"];
/// These have neither a code nor an analogue, so we infer that they refuse one like the rest.
const BY_INFERENCE: [&str; 2] = ["urKernelGetSubGroupInfo", "urUSMGetMemAllocInfo"];

/// Why an adapter may refuse a query, if it may.
pub(super) fn excuse(enumerator: &Enumerator) -> Option<&'static str> {
    // A header does not say which file an enumerator came from, so the built spec is asked too.
    let mut namesakes = built().enumerations().filter_map(|(_, e)| e.named(&enumerator.name));
    match &enumerator.query {
        _ if enumerator.deprecated => Some("deprecated"),
        Some(query) if query.optional => Some("optional"),
        _ if enumerator.experimental || namesakes.any(|e| e.experimental) => Some("experimental"),
        _ => None,
    }
}

pub fn check(asker: &Asker<'_>, enumerator: &Enumerator) -> Verdict {
    let api = &*asker.target.revision.api;
    let query = enumerator
        .query
        .as_ref()
        .ok_or_else(|| skip(Untested, "the query has no declared type"))?;
    let size = match asker.size()? {
        Ok(size) => size,
        Err(refusal) => return refused(asker, enumerator, &refusal),
    };

    let wrong_size = "the size is not that of the declared type";
    let element =
        api.layout(&CType { array: None, ..query.ty.clone() }).map_or(1, |layout| layout.size);
    let (fits, expected) = match query.ty.array {
        Some(Extent::Open) => (size.is_multiple_of(element), format!("a multiple of {element}")),
        Some(Extent::Fixed(length)) => (size == element * length, (element * length).to_string()),
        None => (size == element, element.to_string()),
    };
    ensure(fits, wrong_size, format_args!("{expected} for {}", query.ty), size)?;

    let padding = value::padding(api, &query.ty, size);
    // With a size of 0, an exact buffer would break the rule against `propSize == 0`.
    let answer = if size == 0 { Vec::new() } else { exact(asker, &padding, query.volatile)? };
    value::check(api, &query.ty, &answer)?;

    let roomy =
        read(asker, Fenced::new(size + SPARE, FILLS[0]), size, "an oversized buffer is refused")?;
    if !query.volatile && !agree(&roomy, &answer, &padding) {
        return Err(fail("an oversized buffer gets another answer than an exact one"));
    }
    for short in [size.saturating_sub(1), 1].into_iter().filter(|short| (1..size).contains(short)) {
        refuses_short(&asker.ask(Some(&Fenced::new(short, FILLS[0])), None)?)?;
    }
    Ok(())
}

/// Judges the reply to a short buffer, which must be left alone.
fn refuses_short(reply: &Reply) -> Verdict {
    let message = "a short buffer is not refused as the spec says";
    let is_inferred = BY_INFERENCE.contains(&reply.function);
    let is_unstated = is_inferred || BY_ANALOGUE.contains(&reply.function);
    let verdict = match reply.code {
        // No text says that these leave the buffer alone.
        ur_result_t::ERROR_INVALID_VALUE | ur_result_t::ERROR_INVALID_SIZE if is_unstated => {
            inferred(reply.left_outputs_alone())
        }
        _ => reply.returns(ur_result_t::ERROR_INVALID_SIZE, message),
    };
    if is_inferred { inferred(verdict) } else { verdict }
}

fn refused(asker: &Asker<'_>, enumerator: &Enumerator, refusal: &Reply) -> Verdict {
    asker.fault(refusal).map_or(Ok(()), Err)?;
    let kind = excuse(enumerator).unwrap_or_default();
    let reply = asker.ask(Some(&Fenced::new(1024, FILLS[0])), Some(&Out::new()))?;
    reply.returns(
        refusal.code,
        "the size of a query is refused as unsupported, but not its value",
    )?;
    Err(skip(Optional, format!("the query is {kind} and unsupported")))
}

/// Reads into `buffer`, and sees that the size comes back unchanged.
fn read(asker: &Asker<'_>, buffer: Fenced, size: usize, refusal: &str) -> Step<Vec<u8>> {
    let reported = Out::new();
    asker.ask(Some(&buffer), Some(&reported))?.returns(ur_result_t::SUCCESS, refusal)?;
    ensure_eq(
        "the size differs when the value is asked for too",
        size,
        reported.get("pPropSizeRet")?,
    )?;
    Ok(buffer.bytes())
}

fn agree(first: &[u8], second: &[u8], padding: &[bool]) -> bool {
    (0..padding.len()).all(|at| padding[at] || first[at] == second[at])
}

/// Reads twice into a buffer of just the size, with and without `pPropSizeRet`.
fn exact(asker: &Asker<'_>, padding: &[bool], volatile: bool) -> Step<Vec<u8>> {
    let size = padding.len();
    let refusal = "a buffer of the reported size is refused";
    let first = read(asker, Fenced::new(size, FILLS[0]), size, refusal)?;
    let again = |fill| {
        let buffer = Fenced::new(size, fill);
        asker.ask(Some(&buffer), None)?.returns(ur_result_t::SUCCESS, refusal)?;
        Step::Ok(buffer.bytes())
    };
    let second = again(FILLS[1])?;
    let mut kept: Vec<_> =
        (0..size).filter(|&at| !padding[at] && [first[at], second[at]] == FILLS).collect();
    // A changing answer can match both fills in one byte by chance, but not two more.
    for fill in [0x3c, 0xc3].into_iter().filter(|_| volatile) {
        let later = again(fill)?;
        kept.retain(|&at| later[at] == fill);
    }
    if !kept.is_empty() {
        let actual = format!("{} unwritten", kept.len());
        return Err(mismatch("the answer is not wholly written", format!("{size} bytes"), actual));
    }
    if !volatile && !agree(&first, &second, padding) {
        return Err(fail("the answer changes between two calls"));
    }
    Ok(first)
}
