//! Gathers what a sweep finds, format by format, into one checked.

use std::{fmt, ops::Range};

use urcts_numeric::image::PixelFormat;
use urcts_target::outcome::{CaseResult, Optional, Status, Step, StepExt, Stop, require};

use super::sweep::ImageSpec;

const NO_FORMAT: &str = "the device has none of these formats for this use";

/// What came of one image.
pub enum Finding {
    /// The device lacks its format, which leaves out this image and not the rest.
    NoFormat,
    Checked(Option<Fault>),
}

/// A wrong value, which does not keep the other formats from being tried.
pub struct Fault {
    /// Its extent counts the wrong values.
    pub stop: Stop,
    /// All that a read gave, and the part of it that is wrong.
    pub read: Vec<u8>,
    pub wrong: Range<usize>,
}

impl Fault {
    /// This fault, with the wrong values of a later one counted in.
    pub fn and(mut self, later: Self) -> Self {
        let extents = self.stop.cause.extent.zip(later.stop.cause.extent);
        self.stop.cause.extent = extents.map(|(own, more)| own + more);
        self
    }

    /// As [`StepExt::during`].
    pub fn during(self, context: impl fmt::Display) -> Self {
        Self { stop: Err::<(), _>(self.stop).during(context).unwrap_err(), ..self }
    }
}

#[derive(Default)]
pub struct Findings {
    first: Option<Fault>,
    wrong: Vec<PixelFormat>,
    tried: Vec<PixelFormat>,
}

impl Findings {
    /// Takes what came of one image. An error ends the sweep.
    pub fn add(&mut self, subject: ImageSpec, checked: Step<Finding>) -> CaseResult {
        let Finding::Checked(fault) = checked.during(format_args!("for {subject}"))? else {
            return Ok(());
        };
        note(&mut self.tried, subject.format);
        if let Some(fault) = fault {
            note(&mut self.wrong, subject.format);
            let fault = fault.during(format_args!("for {subject}"));
            self.first = self.first.take().into_iter().chain([fault]).reduce(Fault::and);
        }
        Ok(())
    }

    /// The outcome of a sweep that has `ended` so. A skip does not undo a fault that came before it.
    pub fn outcome(self, ended: CaseResult) -> CaseResult {
        let Some(Fault { mut stop, read, wrong }) = self.first else {
            return ended.and(require(!self.tried.is_empty(), Optional, NO_FORMAT));
        };
        if ended.as_ref().is_err_and(|it| it.status != Status::Skip) {
            return ended;
        }
        let formats = listed(&self.wrong, self.tried.len());
        stop.actual = stop.actual.map(|actual| format!("{actual}; wrong in {formats}"));
        stop.rests_on_part(&read, wrong);
        Err(stop)
    }
}

fn note(formats: &mut Vec<PixelFormat>, format: PixelFormat) {
    if !formats.contains(&format) {
        formats.push(format);
    }
}

/// The wrong formats, so that an expectation can hold a fault to them.
fn listed(wrong: &[PixelFormat], tried: usize) -> String {
    let names = Vec::from_iter(wrong.iter().take(12).map(PixelFormat::to_string));
    let more = if names.len() < wrong.len() { ", ..." } else { "" };
    format!("{} of {tried} formats: {}{more}.", wrong.len(), names.join(", "))
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Shape;

    use super::*;
    use urcts_target::outcome::{fail, mismatch, skip};

    /// The message, unless it passes, of a sweep whose formats fare so.
    fn sweep(each: Vec<Step<Finding>>) -> Option<String> {
        let mut findings = Findings::default();
        let ended = PixelFormat::all().zip(each).try_for_each(|(format, checked)| {
            findings.add(
                ImageSpec { format, shape: Shape::Line, extent: [1; 3], from_host: None },
                checked,
            )
        });
        findings.outcome(ended).err().map(|stop| stop.message)
    }

    #[test]
    fn a_sweep_passes_only_if_it_ends_with_something_compared_and_nothing_wrong() {
        let wrong = || {
            Ok(Finding::Checked(Some(Fault {
                stop: mismatch("wrong", 0, 1),
                read: vec![1],
                wrong: 0..1,
            })))
        };
        let outcomes = [
            (vec![Ok(Finding::NoFormat), Ok(Finding::Checked(None))], None),
            (vec![Ok(Finding::NoFormat)], Some(NO_FORMAT)),
            (vec![Ok(Finding::Checked(None)), Err(skip(Optional, "no kernel"))], Some("no kernel")),
            (vec![wrong(), Ok(Finding::Checked(None))], Some("wrong")),
            (vec![wrong(), Err(skip(Optional, "no kernel"))], Some("wrong")),
            (vec![wrong(), Err(fail("a call fails"))], Some("a call fails")),
        ];
        for (each, message) in outcomes {
            assert_eq!(sweep(each).as_deref(), message);
        }
    }
}
