//! Reading a list of handles as an application would: a count, then the handles.

use urcts_api::Handle;

use crate::{
    Out, Reply, Word,
    outcome::{Step, ensure, fail},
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
pub fn first<H: Handle + Word>(handles: &Out<H>, count: u32) -> Step<Vec<H>> {
    let given = |entry: Option<H>| entry.filter(|handle| !handle.as_ptr().is_null());
    let entries = handles.elements().into_iter().take(count as usize).map(given);
    entries
        .collect::<Option<_>>()
        .ok_or_else(|| fail("the call leaves a counted entry null or unwritten"))
}
