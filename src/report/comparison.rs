//! The differences between two runs, for a person.

use urcts_formats::{
    Case, Results,
    compare::{Change, Comparison},
    describe,
    text::{counted, line},
};

pub fn render(names: &[String; 2], runs: [&Results; 2], comparison: &Comparison<'_>) -> String {
    let mut text = String::new();
    for side in 0..2 {
        text += &format!("{}: {}\n", ["A", "B"][side], line(&settings(&names[side], runs[side])));
        for (number, pair) in comparison.targets.iter().enumerate() {
            let target = pair[side].map(|index| &runs[side].targets[index]);
            text.extend(target.map(|it| format!("  {}\n", describe::device(number, it))));
        }
    }
    let mut totals = Vec::new();
    for changes in comparison.changes.chunk_by(|a, b| a.kind == b.kind) {
        let kind = changes[0].kind.to_string();
        text += &format!("\n{} ({})\n", kind.to_uppercase(), counted(changes.len(), "case"));
        text.extend(changes.iter().map(|change| entry(change, comparison.targets.len() > 1)));
        totals.insert(0, counted(changes.len(), &kind));
    }
    let totals = if totals.is_empty() { "no difference".to_owned() } else { totals.join(", ") };
    format!("{text}\n{} in both: {totals}\n", counted(comparison.common, "result"))
}

fn settings(name: &str, run: &Results) -> String {
    let target = &run.targets[0];
    let mut parts = vec![name.to_owned(), target.library.clone(), format!("ABI {}", target.abi)];
    parts.extend(target.layers.iter().cloned());
    parts.push(format!("seed {}", run.seed));
    parts.extend(run.depth.as_ref().map(|depth| format!("depth {depth}")));
    parts.extend(run.width.map(|width| format!("width {width}")));
    parts.extend(run.strict.then(|| "strict".to_owned()));
    parts.extend(run.shard.as_ref().map(|part| format!("shard {}", part.number)));
    parts.extend((!run.complete).then(|| "INCOMPLETE".to_owned()));
    parts.join(", ")
}

fn entry(change: &Change<'_>, with_target: bool) -> String {
    let target = if with_target { format!(" [{}]", change.target) } else { String::new() };
    let sides = [("A", change.before), ("B", change.after)].into_iter();
    let sides = sides.filter_map(|(side, case)| Some(format!("      {side}  {}\n", brief(case?))));
    format!("  {}{target}\n{}", line(change.id), sides.collect::<String>())
}

fn brief(case: &Case) -> String {
    let mut text = format!("{}{}", if case.flaky { "flaky " } else { "" }, case.status);
    text.extend((!case.message.is_empty()).then(|| format!(": {}", case.message)));
    text.extend(case.actual.iter().chain(&describe::accuracy(case)).map(|it| format!(" ({it})")));
    line(&text)
}
