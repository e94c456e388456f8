//! Test plans: the rows of a Khronos conformance plan or of a user's own, and how each has fared.

mod lines;
pub mod mapping;
mod outcome;

use std::{collections::HashSet, sync::OnceLock};

pub use outcome::{RowResult, Standing};
use serde::{Deserialize, Serialize};
use urcts_text::MIB;

use crate::{
    Error, Target,
    filter::{self, Filter, Index},
    text,
};

/// A plan, as the result file holds it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The file that it was read from.
    pub file: String,
    /// In the file's order.
    pub rows: Vec<Row>,
    /// The rows' filters, from the first search on.
    #[serde(skip)]
    index: OnceLock<Index<usize>>,
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.rows) == (&other.file, &other.rows)
    }
}

/// One row of a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// What the plan calls it.
    pub name: String,
    /// A Khronos test or some filters. It is never executed.
    pub command: String,
    /// The only type of device that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device_type: Option<DeviceType>,
    /// What it comes to in urcts.
    #[serde(flatten)]
    pub counterpart: Counterpart,
    /// The command's arguments that have no effect here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<String>,
    /// How many cases it has, whether or not this run had them all.
    pub size: usize,
    /// One per target.
    #[serde(default)]
    pub outcomes: Vec<RowResult>,
}

/// What stands for a row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Counterpart {
    /// Some cases.
    Cases {
        /// They choose the cases.
        cases: Vec<Filter>,
        /// The row passes only if each of these chooses one of its cases that passes. The others
        /// may pass on a device that lacks the feature.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        evidence: Vec<Filter>,
        /// Absent from a row of the user's own filters.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        depth: Option<Depth>,
        /// The same for a run at `--depth full`, where that differs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        full_depth: Option<Depth>,
    },
    /// Nothing, since UR cannot express the test.
    NotApplicable {
        /// Why not.
        not_applicable: String,
    },
    /// Nothing, although UR can express the test.
    NoCases {
        /// What is missing.
        no_cases: String,
    },
}

impl Counterpart {
    /// How much its cases check in a full run, or else in a quick one.
    pub fn depth(&self, is_full: bool) -> Option<Depth> {
        let Self::Cases { depth, full_depth, .. } = *self else { return None };
        full_depth.filter(|_| is_full).or(depth)
    }
}

/// How much a row's cases check, beside the Khronos test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Depth {
    Shallower,
    Similar,
    Deeper,
}

/// The types of OpenCL that set some devices apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names are OpenCL's")]
pub enum DeviceType {
    Cpu,
    Gpu,
    Accelerator,
    Custom,
}

impl DeviceType {
    /// `None` stands for every device.
    fn parse(cell: &str) -> Result<Option<Self>, String> {
        let name = cell.to_ascii_uppercase();
        Ok(match name.strip_prefix("CL_DEVICE_TYPE_").unwrap_or(&name) {
            "CPU" => Some(Self::Cpu),
            "GPU" => Some(Self::Gpu),
            "ACCELERATOR" => Some(Self::Accelerator),
            "CUSTOM" => Some(Self::Custom),
            "ALL" | "DEFAULT" => None,
            _ => {
                return Err(format!(
                    "the first of three columns is a device type, such as CL_DEVICE_TYPE_CPU, and \
                     `{cell}` is none; put quotes round a cell that holds the separator"
                ));
            }
        })
    }

    /// `None` if the device has not said.
    fn of(target: &Target) -> Option<Self> {
        match target.device_type.as_deref()? {
            "cpu" => Some(Self::Cpu),
            "gpu" => Some(Self::Gpu),
            "fpga" | "mca" | "vpu" => Some(Self::Accelerator),
            "custom" => Some(Self::Custom),
            _ => None,
        }
    }
}

/// What a plan's text comes to with one of the separators.
#[derive(Default)]
struct Reading {
    rows: Vec<Row>,
    /// By line number.
    faults: Vec<(usize, String)>,
    /// How many rows have no separator.
    undivided: usize,
}

impl Reading {
    fn new(text: &str, separator: u8, ids: &[&str]) -> Self {
        let (mut reading, mut numbers) = (Self::default(), Vec::new());
        for (line, cells) in lines::split(text, separator) {
            reading.undivided += usize::from(cells.len() == 1);
            match Row::read(&cells) {
                Ok(row) => {
                    reading.rows.push(row);
                    numbers.push(line);
                }
                Err(fault) => reading.faults.push((line, fault)),
            }
        }
        let idle = filter::idle(reading.rows.iter().flat_map(Row::own_filters), ids);
        let idle: HashSet<_> = idle.into_iter().map(Filter::text).collect();
        for (row, line) in reading.rows.iter().zip(numbers) {
            if let Some(word) =
                row.own_filters().iter().map(Filter::text).find(|it| idle.contains(it))
            {
                let fault =
                    "is neither a test of the Khronos plan nor a filter that matches a case";
                reading.faults.push((line, format!("`{word}` {fault}")));
            }
        }
        reading.faults.sort();
        reading
    }
}

impl Plan {
    /// The size limit of a file.
    pub const MOST_BYTES: usize = 8 * MIB;

    /// Reads the contents of `file`. `ids` are all the cases that there are. The error names the
    /// faulty lines.
    pub fn read(file: &str, bytes: &[u8], ids: &[&str]) -> Result<Self, Error> {
        const NAMED: usize = 20;
        let text = urcts_text::decode(bytes)?;
        // A name may hold any of the separators, so only the commands show which one is in use.
        let readings = lines::SEPARATORS.into_iter().map(|it| Reading::new(&text, it, ids));
        let best = readings.min_by_key(|reading| (reading.faults.len(), reading.undivided));
        let Reading { rows, faults, .. } = best.unwrap_or_default();
        if !faults.is_empty() {
            let named = faults.iter().take(NAMED);
            let named = named.map(|(line, fault)| text::line(&format!("line {line}: {fault}")));
            let more = (faults.len() > NAMED).then(|| format!("and {} more", faults.len() - NAMED));
            return Err(Error::invalid(Vec::from_iter(named.chain(more)).join("\n  ")));
        }
        if rows.is_empty() {
            return Err(Error::invalid("it has no rows"));
        }
        let mut plan = Self { file: file.to_owned(), rows, index: OnceLock::new() };
        for id in ids {
            plan.rows_with(id).into_iter().for_each(|row| plan.rows[row].size += 1);
        }
        Ok(plan)
    }

    /// Whether some row asks for the case `id` on `target`.
    pub fn wants(&self, target: &Target, id: &str) -> bool {
        self.rows_with(id).into_iter().any(|row| self.rows[row].is_for(target))
    }

    /// The indices of the rows that have the case `id`.
    fn rows_with(&self, id: &str) -> Vec<usize> {
        let rows = self.rows.iter().enumerate();
        let filters = rows.flat_map(|(at, row)| row.filters().iter().map(move |it| (it, at)));
        self.index.get_or_init(|| Index::new(filters)).matching(id)
    }

    /// The same wherever the file lies, however it was saved, and whatever came of it.
    pub(crate) fn digest(&self) -> String {
        let asked = self.rows.iter().map(|row| Row { outcomes: Vec::new(), ..row.clone() });
        crate::shard::digest(text::json(&asked.collect::<Vec<_>>()).as_bytes())
    }
}

impl Row {
    /// Its size is left at 0.
    fn read(cells: &[String]) -> Result<Self, String> {
        let (device_type, name, command) = match cells {
            [command] => (None, command, command),
            [device_type, command] if device_type.starts_with("CL_DEVICE_TYPE_") => {
                (DeviceType::parse(device_type)?, command, command)
            }
            [name, command] => (None, name, command),
            [device_type, name, command] => (DeviceType::parse(device_type)?, name, command),
            _ => return Err(format!("a row has three columns at most, not {}", cells.len())),
        };
        let words: Vec<_> = command.split_whitespace().collect();
        let (counterpart, ignored) = match mapping::find(&words)? {
            Some((entry, ignored)) => (entry.counterpart.clone(), ignored),
            None => {
                let cases = words.iter().map(|word| word.parse::<Filter>());
                let cases = cases.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
                (
                    Counterpart::Cases {
                        cases,
                        evidence: Vec::new(),
                        depth: None,
                        full_depth: None,
                    },
                    Vec::new(),
                )
            }
        };
        let (name, command, outcomes) = (name.clone(), words.join(" "), Vec::new());
        Ok(Self { name, command, device_type, counterpart, ignored, size: 0, outcomes })
    }

    /// Whether `id` is one of its cases.
    pub fn has(&self, id: &str) -> bool {
        self.filters().iter().any(|filter| filter.matches(id))
    }

    fn filters(&self) -> &[Filter] {
        match &self.counterpart {
            Counterpart::Cases { cases, .. } => cases,
            _ => &[],
        }
    }

    /// The filters that the plan's author wrote. A Khronos row has none.
    fn own_filters(&self) -> &[Filter] {
        match &self.counterpart {
            Counterpart::Cases { cases, depth: None, .. } => cases,
            _ => &[],
        }
    }

    /// A device of unknown type is spared nothing.
    fn is_for(&self, target: &Target) -> bool {
        self.device_type.zip(DeviceType::of(target)).is_none_or(|(asked, found)| asked == found)
    }
}
