//! Data commands as plain values, run on a target and on a host model side by side.
//!
//! A script names its memory and its commands. Wait lists are worked out as it runs, so a script
//! stays valid whichever commands are taken out of it.

mod command;
mod enqueue;
mod model;
mod place;
pub mod random;
mod record;
mod run;
mod shrink;

use std::fmt;

pub use command::{At, Command, Window};
pub use place::{Place, create_buffer, part_alignment, partition, try_partition};
pub use run::backlog;

/// How the host learns that a command is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// The call blocks, if its function can. Otherwise as `Later`.
    Blocking,
    /// It waits for the command's event.
    Event,
    /// It finishes the queues at the end of the script.
    Later,
}

impl Wait {
    pub const ALL: [Self; 3] = [Self::Blocking, Self::Event, Self::Later];
}

#[derive(Debug, Clone, Copy)]
pub struct Action {
    pub command: Command,
    pub wait: Wait,
    /// Queues 0 and 1 are in order. Queue 2 is out of order, if the device has such queues.
    pub queue: usize,
    /// Whether slow work goes into its queue first, so that a command which should wait for it and
    /// does not gets ahead.
    pub is_delayed: bool,
    /// Chooses the bytes that a fill or the host writes.
    pub salt: u64,
}

#[derive(Debug, Clone)]
pub struct Script {
    /// Commands refer to these by index.
    pub places: Vec<Place>,
    pub actions: Vec<Action>,
}

impl Script {
    /// `commands` in order, on one queue.
    pub fn new(places: &[Place], commands: &[Command], wait: Wait) -> Self {
        let action = |(&command, salt)| Action { command, wait, queue: 0, is_delayed: false, salt };
        Self { places: places.to_vec(), actions: commands.iter().zip(100..).map(action).collect() }
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_used = |index: &usize| {
            let named = self.actions.iter().flat_map(|action| action.command.places());
            let mut named = named.flat_map(|place| [place, self.places[place].store(place).0]);
            self.actions.is_empty() || named.any(|place| place == *index)
        };
        let places = (0..self.places.len()).filter(is_used);
        let places = places.map(|index| format!("m{index} = {}", self.places[index]));
        let actions =
            self.actions.iter().map(|Action { command, wait, queue, is_delayed, .. }| {
                let wait = match wait {
                    Wait::Blocking if command.can_block(&self.places) => ", blocking",
                    Wait::Event => ", then urEventWait",
                    _ => "",
                };
                let delay = if *is_delayed { " behind slow work" } else { "" };
                format!(
                    "{}({command}) on queue {queue}{delay}{wait}",
                    command.function(&self.places)
                )
            });
        f.write_str(&places.chain(actions).collect::<Vec<_>>().join("; "))
    }
}
