//! What the suite makes of the library with no defect.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::LazyLock,
};

use tempfile::NamedTempFile;
use urcts_planted::SERVED;

use crate::driver::{Planted, Row, Run};

pub struct Sound {
    pub runs: [Run; 3],
    /// The functions of which some call succeeded.
    pub served: BTreeSet<String>,
    /// Each function's IDs, and whether the case passes on the first device.
    pub cases: BTreeMap<String, BTreeMap<String, bool>>,
}

pub static SOUND: LazyLock<Sound> = LazyLock::new(|| {
    let log = NamedTempFile::new().unwrap();
    // The devices differ only in what the first groups see, and in specialization constants.
    let runs = [
        (false, &["--device=0", "api"][..]),
        (false, &["api/{adapter,platform,device}", "*/unadvertised"]),
        (true, &["api/{loader,adapter}", "*/urDeviceGetSelected"]),
    ]
    .map(|(as_loader, args)| {
        let mut planted = Planted::new("", as_loader);
        planted.command.arg("--strict").env(SERVED, log.path());
        planted.run(args)
    });
    let mut cases = BTreeMap::<_, BTreeMap<_, _>>::new();
    for row in runs.iter().flat_map(|run| &run.results.cases) {
        let own = cases.entry(row.id.split('/').nth(2).unwrap().to_owned()).or_default();
        *own.entry(row.id.clone()).or_default() |= row.target == 0 && row.status == "pass";
    }
    let served = fs::read_to_string(log).unwrap().lines().map(str::to_owned).collect();
    Sound { runs, served, cases }
});

impl Sound {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.runs.iter().flat_map(|run| &run.results.cases)
    }
}

/// `function/case`.
pub fn short(id: &str) -> &str {
    id.splitn(3, '/').last().unwrap()
}

pub fn is_written(id: &str) -> bool {
    !id.contains('.')
}
