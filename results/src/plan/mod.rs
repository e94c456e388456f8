//! Test plans: the rows of a Khronos conformance plan or of a user's own, and how each has fared.

mod lines;
pub mod mapping;
mod outcome;

pub use outcome::{Outcome, Standing};
use serde::{Deserialize, Serialize};

use crate::{Error, Target, filter::Filter, text};

/// A plan, as the result file holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The file that it was read from.
    pub file: String,
    /// In the file's order.
    pub rows: Vec<Row>,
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
    pub outcomes: Vec<Outcome>,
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

impl Plan {
    /// Reads the contents of `file`. `ids` are all the cases that there are. The error names every
    /// faulty line.
    pub fn read(file: &str, bytes: &[u8], ids: &[&str]) -> Result<Self, Error> {
        const NAMED: usize = 20;
        let text = text::decode(bytes)?;
        let reading = |separator| {
            let (mut rows, mut faults, mut undivided) = (Vec::new(), Vec::new(), 0);
            for (line, cells) in lines::split(text, separator) {
                undivided += usize::from(cells.len() == 1);
                match Row::read(&cells, ids) {
                    Ok(row) => rows.push(row),
                    Err(fault) => faults.push(text::line(&format!("line {line}: {fault}"))),
                }
            }
            (rows, faults, undivided)
        };
        // A name may hold any of the separators, so only the commands show which one is in use.
        let readings = lines::SEPARATORS.into_iter().map(reading);
        let best = readings.min_by_key(|(_, faults, undivided)| (faults.len(), *undivided));
        let (rows, mut faults, _) = best.unwrap_or_default();
        if faults.len() > NAMED {
            let more = faults.split_off(NAMED).len();
            faults.push(format!("and {more} more"));
        }
        match () {
            () if !faults.is_empty() => Err(Error::Invalid(faults.join("\n  "))),
            () if rows.is_empty() => Err(Error::Invalid("it has no rows".to_owned())),
            () => Ok(Self { file: file.to_owned(), rows }),
        }
    }

    /// Whether some row asks for the case `id` on `target`.
    pub fn wants(&self, target: &Target, id: &str) -> bool {
        self.rows.iter().any(|row| row.is_for(target) && row.has(id))
    }

    /// The same wherever the file lies, however it was saved, and whatever came of it.
    pub(crate) fn digest(&self) -> String {
        let asked = self.rows.iter().map(|row| Row { outcomes: Vec::new(), ..row.clone() });
        crate::shard::digest(text::json(&asked.collect::<Vec<_>>()).as_bytes())
    }
}

impl Row {
    fn read(cells: &[String], ids: &[&str]) -> Result<Self, String> {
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
                let cases = words.iter().map(|word| filter(word, ids)).collect::<Result<_, _>>()?;
                (Counterpart::Cases { cases, evidence: Vec::new(), depth: None }, Vec::new())
            }
        };
        let (name, command, outcomes) = (name.clone(), words.join(" "), Vec::new());
        let row = Self { name, command, device_type, counterpart, ignored, size: 0, outcomes };
        Ok(Self { size: ids.iter().filter(|id| row.has(id)).count(), ..row })
    }

    /// Whether `id` is one of its cases.
    pub fn has(&self, id: &str) -> bool {
        matches!(&self.counterpart, Counterpart::Cases { cases, .. }
            if cases.iter().any(|filter| filter.matches(id)))
    }

    /// A device of unknown type is spared nothing.
    fn is_for(&self, target: &Target) -> bool {
        self.device_type.zip(DeviceType::of(target)).is_none_or(|(asked, found)| asked == found)
    }
}

fn filter(word: &str, ids: &[&str]) -> Result<Filter, String> {
    let filter: Filter = word.parse().map_err(|error| format!("{error}"))?;
    if !ids.iter().any(|id| filter.matches(id)) {
        return Err(format!(
            "`{word}` is neither a test of the Khronos plan nor a filter that matches a case"
        ));
    }
    Ok(filter)
}
