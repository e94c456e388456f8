//! Runs and files to test with.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use urcts_formats::{
    Case, Cause, Expectations, FORMAT, Gap, Ground, Harm, Results, Skip, Status, Target,
};

/// Sorted, with names that start alike and names that a glob would misread.
pub const CATALOGUE: [&str; 12] = [
    "api/a/urF/info.X",
    "api/a/urF/info.Y",
    "api/a/urF/rule.p+q-null",
    "api/a/urF/rule.p-null",
    "api/a/urF/written",
    "api/a/urFG/rule.p-null",
    "api/a/urFG/written",
    "api/b/urH/{odd,*}",
    "compute/math/cos/f32",
    "compute/math/cos/f64",
    "compute/math/sin/f32",
    "compute/math/sin/f64",
];

/// The same inputs every time. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` choose others.
pub fn seeded() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 40;
    }
    config
}

pub fn target(platform: &str, device: &str) -> Target {
    let (platform, device) = (platform.to_owned(), device.to_owned());
    Target { backend: "opencl".to_owned(), platform, device, ..Target::default() }
}

pub fn case(id: &str, status: Status, message: &str) -> Case {
    Case { id: id.to_owned(), status, message: message.to_owned(), ..Case::default() }
}

/// A whole run on one device.
pub fn run(cases: impl IntoIterator<Item = Case>) -> Results {
    let (targets, cases) = (vec![target("P", "D")], cases.into_iter().collect());
    Results { format: FORMAT, complete: true, targets, cases, ..Results::default() }
}

/// Text with everything that a writer must escape.
pub fn any_text() -> impl Strategy<Value = String> {
    let awkward =
        "\0\x1b\x7f\u{9b}\u{202e}\u{feff}\u{ffff}\r\n\t\"'\\#=".chars().collect::<Vec<_>>();
    vec(prop_oneof![select(awkward), any::<char>()], 0..8).prop_map(String::from_iter)
}

/// The cause of a failure, or of one that blocks a case.
fn any_fault() -> impl Strategy<Value = Cause> {
    let harm = select(&[Harm::WrongCode, Harm::WrongAnswer, Harm::WrongData, Harm::Crash][..]);
    let ground = select(&[Ground::Spec, Ground::Inference][..]);
    let extent = option::weighted(0.7, prop_oneof![9 => 1..4u64, 1 => any::<u64>()]);
    (harm, ground, option::of("urF|urG"), extent).prop_map(|(harm, ground, failed_in, extent)| {
        Cause { harm: Some(harm), ground: Some(ground), failed_in, extent, ..Cause::default() }
    })
}

fn any_attempt() -> impl Strategy<Value = Case> {
    let usual = select(&[Status::Pass, Status::Skip, Status::Fail, Status::Fail][..]);
    let status = prop_oneof![usual, select(&Status::ALL[..])];
    let message = prop_oneof![4 => "wrong|wrong size|dies", 1 => any_text()];
    let gap = option::of(select(&[Gap::Core, Gap::Kernels, Gap::Internal][..]));
    // A file of release 0.1.0 has no causes.
    let cause = option::weighted(0.9, (any_fault(), select(&Skip::ALL[..]), gap));
    (status, message, option::of("UR_RESULT_[AB]|17"), cause).prop_map(
        |(status, message, actual, cause)| {
            let cause = cause.map(|(fault, skip, gap)| match (status, skip) {
                (Status::Skip, Skip::Blocked) => Cause { skip: Some(skip), ..fault },
                (Status::Skip, _) => {
                    let gap = gap.filter(|_| skip == Skip::Untested);
                    Cause { skip: Some(skip), gap, ..Cause::default() }
                }
                (Status::Fail, _) => fault,
                _ => Cause { extent: None, ..fault },
            });
            match status {
                Status::Pass => Case::default(),
                _ => Case {
                    status,
                    message,
                    actual,
                    cause: cause.unwrap_or_default(),
                    ..Case::default()
                },
            }
        },
    )
}

pub fn any_case() -> impl Strategy<Value = Case> {
    let accuracy = option::weighted(0.2, (any::<u64>(), any::<u32>(), any_text()));
    (any_attempt(), option::weighted(0.2, any_attempt()), any_text(), accuracy).prop_map(
        |(mut case, rerun, output, accuracy)| {
            rerun.into_iter().for_each(|rerun| case.add_rerun(rerun));
            if let Some((inputs, ulp, worst)) = accuracy {
                (case.inputs, case.max_ulp) = (Some(inputs), Some(f64::from(ulp) / 1e3));
                case.worst_input = Some(worst);
            }
            Case { output, ..case }
        },
    )
}

/// Part of the catalogue on up to three devices, whose names may be alike or the same.
pub fn any_run() -> impl Strategy<Value = Results> {
    let name = |usual| prop_oneof![9 => usual, 1 => any_text()];
    let device = (name("P|P Graphics"), name("D|D2"), vec(option::weighted(0.8, any_case()), 12));
    // Extents count only where two runs share their seed.
    let seed = prop_oneof![3 => 0..2u64, 1 => any::<u64>()];
    (vec(device, 1..4), any::<bool>(), seed).prop_map(|(devices, strict, seed)| {
        let mut results =
            Results { strict, strict_inferences: strict, seed, targets: Vec::new(), ..run([]) };
        for (index, (platform, device, cases)) in devices.into_iter().enumerate() {
            results.targets.push(target(&platform, &device));
            let placed = |(id, case): (&str, Option<Case>)| {
                Some(Case { id: id.to_owned(), target: index, ..case? })
            };
            results.cases.extend(CATALOGUE.into_iter().zip(cases).filter_map(placed));
        }
        Expectations::default().judge_all(&mut results);
        results
    })
}

/// `results`, with the verdicts of the file `text`.
pub fn judged(results: &Results, text: impl AsRef<[u8]>) -> Results {
    let mut results = results.clone();
    Expectations::read(text.as_ref()).unwrap().judge_all(&mut results);
    results
}

/// `text` as other editors save it.
pub fn resaved(text: &str) -> [Vec<u8>; 5] {
    [
        text.replace('\n', "\r\n").into(),
        format!("\u{feff}{text}").into(),
        format!("\n{}", text.replace('\n', "\n \n")).into(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}

/// With a byte-order mark.
pub fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}
