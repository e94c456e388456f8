//! `urcts run --trace`.

use urcts_formats::text;
use urcts_runner::Event;
use urcts_target::{
    Description,
    trace::{Destination, listing::Listing},
};

use super::{Result, print};

/// Prints each case's calls once it has its result, so that those of two workers do not mix.
pub(super) struct Tracing<'a> {
    /// `None` where no trace was asked for.
    listing: Option<Listing>,
    targets: &'a [Description],
    printed: std::result::Result<(), String>,
}

impl<'a> Tracing<'a> {
    pub fn new(is_on: bool, targets: &'a [Description]) -> Result<Self> {
        Ok(Self { listing: is_on.then(Listing::new).transpose()?, targets, printed: Ok(()) })
    }

    pub fn destination(&self) -> Option<Destination> {
        self.listing.as_ref().map(Listing::destination)
    }

    /// Passes the event on.
    pub fn show<'b>(&mut self, event: Event<'b>) -> Event<'b> {
        if let (Some(listing), Ok(())) = (&mut self.listing, &self.printed)
            && !event.finished.is_provisional
        {
            let (id, status) = (&event.finished.case.id, event.finished.outcome.status);
            let heading = text::line(&format!("{id} on [{}]: {status}", event.target));
            self.printed = print(&listing.take(id, self.targets[event.target].position, &heading))
                .map_err(|it| it.to_string());
        }
        event
    }

    pub fn finish(self) -> Result<()> {
        self.printed?;
        self.listing.map_or(Ok(()), |listing| print(&(listing.rest()? + "\n")))
    }
}
