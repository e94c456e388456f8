//! What the page has for each device: its names, its coverage and its rows of the plan.

use std::collections::BTreeMap;

use serde::Serialize;
use urcts_formats::{Results, Target, text::line};
use urcts_suites as suites;
use urcts_target::Revision;

use super::{Facts, cases::Order, given};
use crate::report::{
    coverage::{self, Standing},
    rows,
};

#[derive(Serialize)]
pub struct Device {
    name: String,
    facts: Facts,
    coverage: Vec<Class>,
    plan: Vec<PlanRow>,
}

#[derive(Serialize)]
struct PlanRow {
    name: String,
    status: String,
    note: String,
    fields: Facts,
    failing: Vec<usize>,
}

#[derive(Serialize)]
struct Class {
    title: String,
    counts: [usize; 4],
    failed: Vec<Subject>,
    unchecked: Vec<Subject>,
    probed: Vec<Subject>,
    gaps: BTreeMap<String, Vec<String>>,
}

/// A function, a rule or a query, and a case that shows how it stands.
#[derive(Serialize)]
struct Subject {
    name: String,
    case: usize,
}

pub fn all(results: &Results, revision: Option<&Revision>, order: &Order<'_>) -> Vec<Device> {
    let catalogue = revision.map(|revision| (revision.api, suites::catalogue(revision.api)));
    let device = |(index, target): (usize, &Target)| {
        let classes =
            catalogue.iter().flat_map(|(api, all)| coverage::classes(api, all, results, index));
        let facts = [
            ("back end", target.backend.clone()),
            ("platform", target.platform.clone()),
            ("driver", target.driver.clone()),
        ];
        Device {
            name: line(&target.device),
            facts: given(facts),
            coverage: classes.map(|it| class(&it, order)).collect(),
            plan: plan_rows(results, index, order),
        }
    };
    results.targets.iter().enumerate().map(device).collect()
}

fn class(class: &coverage::Class<'_>, order: &Order<'_>) -> Class {
    let subjects = |standing| {
        let subject = |(name, case)| Subject { name: line(name), case: order.index(case) };
        class.with(standing).map(subject).collect()
    };
    let gaps =
        class.gaps().into_iter().map(|(why, names)| (why, names.into_iter().map(line).collect()));
    Class {
        title: class.title.clone(),
        counts: class.counts(),
        failed: subjects(Standing::Failed),
        unchecked: subjects(Standing::Unchecked),
        probed: subjects(Standing::OnlyProbed),
        gaps: gaps.collect(),
    }
}

fn plan_rows(results: &Results, target: usize, order: &Order<'_>) -> Vec<PlanRow> {
    let all = results.plan.iter().flat_map(|plan| rows::on(plan, target));
    all.map(|(row, outcome)| PlanRow {
        name: line(&row.name),
        status: outcome.status.to_string(),
        note: rows::remarks(results, row, outcome),
        fields: rows::definition(row),
        failing: order.indices(rows::failing(results, row, outcome)),
    })
    .collect()
}
