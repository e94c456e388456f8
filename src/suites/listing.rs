//! The protocol of the functions that list handles: a count, then as many as fit.

use urcts_api::{Handle, ur_result_t};

use crate::{
    outcome::{NotApplicable, Step, Verdict, ensure, ensure_eq, fail, require},
    target::{Out, Reply, Word},
};

/// A listing function, given its number of entries, its array and its count.
pub type List<'a, H> = dyn Fn(u32, Option<&Out<H>>, Option<&Out<u32>>) -> Step<Reply> + 'a;

/// No machine has more of anything that is listed.
const MOST: u32 = 1 << 16;

pub fn count<H>(list: &List<'_, H>) -> Step<u32> {
    let count = Out::new();
    list(0, None, Some(&count))?.ok()?;
    let count = count.get("the count")?;
    ensure(count <= MOST, "the count is absurd", format_args!("at most {MOST}"), count)?;
    Ok(count)
}

/// Every handle, fetched as an application would.
pub fn all<H: Handle + Word>(list: &List<'_, H>) -> Step<Vec<H>> {
    let count = count(list)?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let handles = Out::array(count as usize);
    list(count, Some(&handles), None)?.ok()?;
    first(&handles, count)
}

/// The first `count` entries, each of which must be a handle.
fn first<H: Handle + Word>(handles: &Out<H>, count: u32) -> Step<Vec<H>> {
    let given = |entry: Option<H>| entry.filter(|handle| !handle.as_ptr().is_null());
    let entries = handles.elements().into_iter().take(count as usize).map(given);
    entries
        .collect::<Option<_>>()
        .ok_or_else(|| fail("the call leaves a counted entry null or unwritten"))
}

/// Offers `entries` places, and expects the count of all and as many handles as fit.
fn offer<H: Handle + Word>(list: &List<'_, H>, entries: u32, total: u32) -> Step<Vec<H>> {
    let (handles, count) = (Out::array(entries as usize), Out::new());
    let refusal = if entries > total {
        "spare entries are refused, which the OpenCL analogue allows"
    } else {
        "a valid call fails"
    };
    list(entries, Some(&handles), Some(&count))?.returns(ur_result_t::SUCCESS, refusal)?;
    ensure_eq("the count is not the total available", total, count.get("the count")?)?;
    let given = first(&handles, total.min(entries))?;
    let spare = handles.elements().split_off(given.len());
    let extra = spare.iter().flatten().filter(|handle| !handle.as_ptr().is_null()).count();
    ensure(
        extra == 0,
        "the call gives more handles than it counts, which a caller could take for real ones",
        total,
        format_args!("more"),
    )?;
    Ok(given)
}

pub fn exact_entries<H: Handle + Word>(list: &List<'_, H>) -> Step<Vec<H>> {
    let total = count(list)?;
    require(total > 0, NotApplicable, "there is nothing to list")?;
    let handles = offer(list, total, total)?;
    distinct("the list repeats a handle", &handles)?;
    Ok(handles)
}

pub fn fewer_entries<H: Handle + Word>(list: &List<'_, H>) -> Step<Vec<H>> {
    let total = count(list)?;
    require(total > 1, NotApplicable, "there is only one to list")?;
    offer(list, total - 1, total)
}

pub fn more_entries<H: Handle + Word>(list: &List<'_, H>) -> Step<Vec<H>> {
    let total = count(list)?;
    offer(list, total + 3, total)
}

/// The same handles in the same order, however many are asked for.
pub fn stable_order<H: Handle + Word>(list: &List<'_, H>) -> Verdict {
    let handles = all(list)?;
    require(!handles.is_empty(), NotApplicable, "there is nothing to list")?;
    for _ in 0..3 {
        same("a later call lists other handles, or in another order", &handles, &all(list)?)?;
    }
    let one = Out::new();
    list(1, Some(&one), None)?.ok()?;
    same("with one entry, the call does not give the first handle", &handles[..1], &first(&one, 1)?)
}

pub fn distinct<T: PartialEq>(message: &str, values: &[T]) -> Verdict {
    let different = (0..values.len()).filter(|&at| !values[..at].contains(&values[at])).count();
    ensure(
        different == values.len(),
        message,
        format_args!("{} different", values.len()),
        different,
    )
}

/// Compares handles, and reports them by position so that a report holds no addresses.
pub fn same<H: PartialEq>(message: &str, expected: &[H], actual: &[H]) -> Verdict {
    let number = |handle: &H| match expected.iter().position(|known| known == handle) {
        Some(index) => format!("#{index}"),
        None => "another".to_owned(),
    };
    let show =
        |handles: &[H]| format!("[{}]", handles.iter().map(number).collect::<Vec<_>>().join(", "));
    ensure(expected == actual, message, show(expected), format_args!("{}", show(actual)))
}
