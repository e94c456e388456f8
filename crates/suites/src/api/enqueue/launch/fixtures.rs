//! What the cases of launches share.

use crate::fixtures::{launches::attempt, prelude::*, rig::kernel::Launch};

/// Sees that the launch gives `code`, and runs nothing.
pub fn is_refused(rig: &Rig, launch: Launch, code: Code, message: &str) -> CaseResult {
    let (reply, records) = attempt(rig, launch)?;
    if ![code, Code::SUCCESS].contains(&reply.code) {
        let mut failure = reply.miscoded("a bad launch is refused with the wrong code", code);
        failure.cause.alias = Some(message.to_owned());
        return Err(failure);
    }
    reply.returns(code, message)?;
    ensure(records.iter().all(|&word| word == 0), "a refused launch runs", "no writes", "writes")
        .harming(Harm::WrongData)
}
