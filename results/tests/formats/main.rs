//! The file formats, by example and by seeded property.

mod comparing;
mod judging;
mod merging;
mod planning;
mod reading;
mod samples;
mod updating;
