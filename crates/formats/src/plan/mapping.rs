//! What stands for each test of the Khronos plan. The table itself is `khronos.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Counterpart;

/// One row of the Khronos full plan.
#[derive(Debug, Deserialize)]
pub struct Entry {
    /// What that plan calls it.
    pub name: String,
    /// The program and its arguments, by which a row is recognised.
    pub command: String,
    /// What stands for it.
    #[serde(flatten)]
    pub counterpart: Counterpart,
    /// How its cases compare with the Khronos test.
    pub comparison: Option<String>,
}

/// In the order of the Khronos plan.
pub fn entries() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct Table {
        row: Vec<Entry>,
    }
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        toml_edit::de::from_str(include_str!("khronos.toml")).expect("a test reads the table")
    });
    &TABLE.row
}

impl Entry {
    fn program(&self) -> &str {
        self.command.split(' ').next().unwrap_or_default()
    }

    fn arguments(&self) -> Vec<&str> {
        self.command.split(' ').skip(1).collect()
    }
}

/// The entry for a command's words, and the arguments that it leaves over. Of several entries for one
/// program, that is the one that has just those of their arguments that are given. `None` if the program
/// is unknown.
pub(super) fn find(words: &[&str]) -> Result<Option<(&'static Entry, Vec<String>)>, String> {
    let Some((program, given)) = words.split_first() else { return Ok(None) };
    let program = program.replace('\\', "/");
    let program = program.trim_start_matches("./").trim_end_matches(".exe");
    let all: Vec<_> = entries().iter().filter(|entry| entry.program() == program).collect();
    if all.is_empty() {
        return Ok(None);
    }
    let fits = |entry: &&&Entry| {
        let mut choosing = all.iter().flat_map(|other| other.arguments());
        all.len() == 1 || choosing.all(|it| given.contains(&it) == entry.arguments().contains(&it))
    };
    let Some(&entry) = all.iter().find(fits) else {
        let known = all.iter().map(|entry| format!("`{}`", entry.arguments().join(" ")));
        let known = known.collect::<Vec<_>>().join(", ");
        return Err(format!("`{program}` needs just one of these sets of arguments: {known}"));
    };
    let left = given.iter().filter(|it| !entry.arguments().contains(it));
    Ok(Some((entry, left.map(|it| (*it).to_owned()).collect())))
}
