//! `api/adapter`.

mod get;
mod info;
mod last_error;
mod logger;
mod references;

use urcts_target::Reply;

use crate::fixtures::{partition::Split, prelude::*};

/// One valid call, to be made again at will.
type Call<'a> = Box<dyn Fn() -> Step<Reply> + Sync + 'a>;

/// A spread of valid calls, for an adapter to log or to fail on.
fn workload(cx: &Cx) -> Vec<Call<'_>> {
    let mut calls: Vec<Call<'_>> = vec![
        Box::new(|| cx.urPlatformGet(cx.adapter, 0, Null, &Out::new())),
        Box::new(|| cx.urPlatformGetBackendOption(cx.platform, c"-no-such-option", &Out::new())),
        Box::new(|| cx.urDeviceGet(cx.platform, ur_device_type_t::ALL, 0, Null, &Out::new())),
        Box::new(|| cx.urDeviceGetGlobalTimestamps(cx.device, &Out::new(), &Out::new())),
        Box::new(|| Split::Equally(1).call(cx, cx.device, 0, None, Some(&Out::new()))),
    ];
    for (call, _) in cx.queries(cx.platform).chain(cx.queries(cx.device)) {
        calls.push(Box::new(move || call.ask(None, Some(&Out::new()))));
    }
    calls
}
