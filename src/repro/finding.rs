//! Finds the place in a trace where a case got its result, and what a program can check there.

use std::collections::HashMap;

use urcts_target::{
    outcome::{Ending, Outcome, Status},
    trace::{Call, Entry, Evidence, FailureNote, Record, Return},
};

/// The entries of one worker. Places in it are indices.
pub struct Recording {
    pub entries: Vec<Entry>,
    /// The place of the return of each call that has one.
    returns: HashMap<usize, usize>,
}

pub struct Finding<'a> {
    /// How many entries a program replays.
    pub end: usize,
    /// The place of the call that the result is about.
    pub call: Option<usize>,
    pub check: Check<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Check<'a> {
    /// The case has passed.
    Nothing,
    Death,
    Hang,
    Code,
    /// The buffer at this address is written.
    Stray(u64),
    /// A guard of the buffer at this address is written.
    Breach(u64),
    /// The memory at this address does not hold these bytes.
    Model(u64, &'a [u8]),
    /// The memory at this address holds these bytes, which are wrong.
    Wrong(u64, &'a [u8]),
    /// Every answer is as recorded, from which the case's result follows.
    Answers,
}

impl Recording {
    /// The entries of the last worker that ran the case, or else of the last that made a call.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        let case = entries.iter().rfind(|entry| matches!(entry.record, Record::Case(..)));
        if let Some(&Entry { process, .. }) = case.or(entries.last()) {
            entries.retain(|it| it.process == process);
        }
        let (mut open, mut returns) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for (place, entry) in entries.iter().enumerate() {
            let open = open.entry(entry.thread).or_default();
            match entry.record {
                Record::Call(_) => open.push(place),
                Record::Return(_) => returns.extend(open.pop().map(|call| (call, place))),
                _ => {}
            }
        }
        Self { entries, returns }
    }

    pub fn call(&self, place: usize) -> Option<&Call> {
        let Record::Call(call) = &self.entries[place].record else { return None };
        Some(call)
    }

    /// What the call at `place` gave, and the place of that.
    pub fn returned(&self, place: usize) -> Option<(usize, &Return)> {
        let place = *self.returns.get(&place)?;
        let Record::Return(returned) = &self.entries[place].record else { return None };
        Some((place, returned))
    }

    /// Where the case and the closing after it end, unless the process ended first.
    pub fn case_end(&self) -> Option<usize> {
        let last =
            self.entries.iter().rposition(|it| matches!(it.record, Record::End | Record::Closing));
        last.filter(|&place| matches!(self.entries[place].record, Record::End))
    }

    pub fn finding(&self, outcome: &Outcome) -> Finding<'_> {
        let all = self.entries.len();
        let last_call = (0..all).rfind(|&place| self.call(place).is_some());
        let unreturned =
            (0..all).rfind(|&place| self.call(place).is_some() && self.returned(place).is_none());
        let was_cut_off = outcome.ending.is_some();
        // A case can report from an exit handler only by its exit status.
        let refused_at_exit = last_call.filter(|&place| {
            self.case_end().is_some_and(|end| end < place)
                && self.returned(place).is_some_and(|(_, it)| it.code != "UR_RESULT_SUCCESS")
        });
        let (end, call, check) = match () {
            _ if outcome.status == Status::Pass || outcome.is_plain_skip() => {
                (all, None, Check::Nothing)
            }
            _ if was_cut_off && refused_at_exit.is_some() => (all, refused_at_exit, Check::Code),
            _ if outcome.ending == Some(Ending::Hang) => (all, unreturned, Check::Hang),
            _ if was_cut_off => (all, unreturned, Check::Death),
            _ => match self.complaint(outcome) {
                Some((place, complaint)) => self.grounds(place, complaint),
                None => (all, None, Check::Answers),
            },
        };
        Finding { end, call, check }
    }

    /// The last word on the failure that became the outcome.
    fn complaint(&self, outcome: &Outcome) -> Option<(usize, &FailureNote)> {
        self.entries.iter().enumerate().rev().find_map(|(place, entry)| match &entry.record {
            Record::FailureNote(it) if it.number == outcome.complaint => Some((place, it)),
            _ => None,
        })
    }

    fn grounds<'a>(
        &'a self,
        place: usize,
        complaint: &'a FailureNote,
    ) -> (usize, Option<usize>, Check<'a>) {
        let is_named = |&call: &usize| {
            self.entries[call].thread == self.entries[place].thread
                && self.call(call).map(|call| &call.text) == complaint.call.as_ref()
        };
        let mut named = (0..place).rev().filter(|&call| self.call(call).is_some()).filter(is_named);
        let call = named.clone().next();
        let specific = match &complaint.evidence {
            Evidence::Answers => None,
            Evidence::Code => named.find_map(|call| {
                let (returned, gave) = self.returned(call)?;
                let is_it = Some(&gave.code) == complaint.actual.as_ref();
                is_it.then_some((returned + 1, Some(call), Check::Code))
            }),
            // The buffer may be gone by the time that the case looks at the reply.
            Evidence::Stray(address) => call
                .and_then(|call| self.returned(call))
                .map(|(returned, _)| (returned + 1, call, Check::Stray(*address))),
            Evidence::Breach(address) => Some((place, call, Check::Breach(*address))),
            Evidence::Part { read: whole, wrong } => (0..place).rev().find_map(|read| {
                let Record::Read(address, bytes) = &self.entries[read].record else { return None };
                let check = Check::Wrong(address + wrong.start as u64, whole.get(wrong.clone())?);
                (bytes == whole).then_some((read, None, check))
            }),
            Evidence::Model { actual, model } => (0..place).rev().find_map(|read| {
                let Record::Read(address, bytes) = &self.entries[read].record else { return None };
                // Bytes found by chance in the middle of other memory would prove nothing.
                bytes.starts_with(actual).then(|| (read, None, Check::Model(*address, model)))
            }),
        };
        specific.unwrap_or((place, call, Check::Answers))
    }
}
