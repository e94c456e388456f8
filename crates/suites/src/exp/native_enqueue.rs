//! Enqueueing work through the back end's own API.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    adjust,
    ..Feature::new("exp_native_enqueue", &[(NATIVE_COMMANDS, All)])
};

fn adjust(_: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    if param.name == "numMemsInMemList" {
        valid.arguments.set(&param.name, Value::Scalar(0));
    }
    Ok(())
}
