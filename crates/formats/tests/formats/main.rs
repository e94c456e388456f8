//! The file formats, by example and by seeded property.

mod causes;
mod comparing;
mod filtering;
mod findings;
mod fixing;
mod judging;
mod merging;
mod planning;
mod reading;
mod repeating;
mod rerunning;
mod samples;
mod updating;
