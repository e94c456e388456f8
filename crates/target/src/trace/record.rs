//! What a trace holds.

use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf as Bytes;
use urcts_spec::CType;

/// One thing that a worker did or saw.
#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub process: u32,
    /// 0 for the main thread.
    pub thread: i32,
    pub record: Record,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Record {
    /// A case starts on the device at this position.
    Case(String, [usize; 3]),
    /// The worker starts to release what its cases have shared.
    Closing,
    /// The case has its outcome, and has cleaned up. Or the closing is over.
    End,
    /// See [`start_trial`](super::start_trial).
    StartTrial,
    /// Written before the call is made, so that it outlasts a crash.
    Call(Call),
    /// The thread's latest call has returned.
    Return(Return),
    /// A fenced buffer is made.
    Allocate { address: u64, length: usize, fill: u8 },
    /// The fenced buffer at this address is dropped.
    Free(u64),
    /// The case itself writes these bytes at this address.
    Write(u64, Bytes),
    /// The case itself reads these bytes at this address.
    Read(u64, Bytes),
    /// The thread has slept for so many milliseconds.
    Pause(u64),
    /// From here on `free` overwrites a block with this byte, unless it is 0.
    SpoilFreed(u8),
    /// The case has come to something that a reproducer cannot do. It completes "it ends early, at".
    Unrepeatable(String),
    /// The case has set an environment variable.
    Variable(Bytes, Bytes),
    /// The target has called one of the case's callbacks with these arguments.
    CalledBack(Vec<u64>),
    /// The case is about to call this function of OpenCL itself.
    Foreign(String),
    /// What that call was, and the status that it gave.
    OpenCl(OpenCl, i32),
    /// The case has found something wrong. It may yet think better of it, or find worse.
    FailureNote(FailureNote),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub function: String,
    pub arguments: Vec<Argument>,
    /// As an outcome shows the call.
    pub text: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    pub value: Value,
}

/// An argument or a part of one, with whatever it points to.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// A number or an enumerator, as C spells it.
    Constant(String),
    /// A handle of the named type, which may be a native one or a sync point.
    Handle(String, u64),
    /// A pointer that is not followed: to a fenced buffer, to the target's memory, or to nothing.
    Address(u64),
    /// A pointer that the target only hands back.
    UserData(u64),
    /// A function of the named type.
    Callback(String, u64),
    /// A fenced buffer for an answer with elements of this type.
    Output { address: u64, element: CType, volatile: bool },
    /// A pointer to a string, which is here without its terminator.
    Text(Bytes),
    /// A pointer to untyped data.
    Data(Bytes),
    /// A pointer to elements of this type.
    Elements(CType, Vec<Value>),
    /// The members of a struct of this type, or the one in use of a union.
    Members(String, Vec<Argument>),
    /// An array inside a struct.
    Array(Vec<Value>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Return {
    /// As C spells it.
    pub code: String,
    /// One for each [`Value::Output`] among the arguments.
    pub answers: Vec<Answer>,
}

/// What an output holds after the call.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub bytes: Bytes,
    /// The same decoded, up to the last element that is written. One that is not is `None`.
    pub elements: Vec<Option<Value>>,
}

/// The calls that cases make into OpenCL.
#[derive(Debug, Serialize, Deserialize)]
pub enum OpenCl {
    Program {
        context: usize,
        source: Bytes,
        made: usize,
    },
    UserEvent {
        context: usize,
        made: usize,
    },
    Status {
        event: usize,
        status: i32,
    },
    /// A retain or a release.
    Count {
        object: usize,
    },
    References {
        object: usize,
        query: u32,
        count: u32,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FailureNote {
    /// That of the failure which it is about.
    pub number: Option<u64>,
    pub call: Option<String>,
    pub actual: Option<String>,
    pub evidence: Evidence,
}

/// What a complaint rests on.
#[derive(Debug, Serialize, Deserialize)]
pub enum Evidence {
    /// Anything that the target has answered so far.
    Answers,
    /// The code of the call.
    Code,
    /// The call failed, and yet wrote the buffer at this address.
    Stray(u64),
    /// A guard of the buffer at this address is changed.
    Breach(u64),
    /// Bytes that were read, and the part of them that is wrong.
    Part { read: Bytes, wrong: Range<usize> },
    /// Bytes that were read, and what they should have been.
    Model { actual: Bytes, model: Bytes },
}
