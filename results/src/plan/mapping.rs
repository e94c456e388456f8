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
/// program, that is the one that accounts for the most. `None` if the program is unknown.
pub(super) fn find(words: &[&str]) -> Result<Option<(&'static Entry, Vec<String>)>, String> {
    let Some((program, given)) = words.split_first() else { return Ok(None) };
    let program = program.replace('\\', "/");
    let program = program.trim_start_matches("./").trim_end_matches(".exe");
    let all: Vec<_> = entries().iter().filter(|entry| entry.program() == program).collect();
    let fits = |entry: &&&Entry| entry.arguments().iter().all(|it| given.contains(it));
    let most = all.iter().filter(fits).map(|entry| entry.arguments().len()).max();
    let best = all.iter().filter(fits).filter(|entry| Some(entry.arguments().len()) == most);
    // An argument that chooses another row must not be ignored.
    let accounts = |entry: &Entry| {
        let mut known = all.iter().flat_map(|other| other.arguments());
        known.all(|it| !given.contains(&it) || entry.arguments().contains(&it))
    };
    let entry = match (&all[..], &best.copied().collect::<Vec<_>>()[..]) {
        ([], _) => return Ok(None),
        (&[only], _) | (_, &[only]) if accounts(only) => only,
        _ => {
            let known = all.iter().map(|entry| format!("`{}`", entry.arguments().join(" ")));
            let known = known.collect::<Vec<_>>().join(", ");
            return Err(format!("`{program}` needs just one of these sets of arguments: {known}"));
        }
    };
    let left = given.iter().filter(|it| !entry.arguments().contains(it));
    Ok(Some((entry, left.map(|it| (*it).to_owned()).collect())))
}
