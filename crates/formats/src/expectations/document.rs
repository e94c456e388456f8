//! Edits the text of an expectations file, and loses none of its comments.

use std::collections::{BTreeMap, HashMap};

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value};
use toml_parser::{Source, lexer::TokenKind};

use super::Expectations;
use crate::Inputs;
use crate::{Error, text};

/// The two lists of tables in a file.
pub const EXPECT: &str = "expect";
pub const PASSES: &str = "passes";
/// The key of a table of passes that counts the library's devices.
pub const DEVICES: &str = "devices";
/// The keys of an entry that bound its failures.
const EXTENT: &str = "extent";
const SEED: &str = "seed";
const FULL_DEPTH: &str = "full_depth";
const WIDTH: &str = "width";

pub struct Document(DocumentMut);

impl Document {
    /// `text` has been read as expectations, and has no CRLF.
    pub fn new(text: &str) -> Result<Self, Error> {
        let document: DocumentMut = text.parse().map_err(Error::invalid)?;
        for list in [EXPECT, PASSES] {
            if document.get(list).is_some_and(|item| !item.is_array_of_tables()) {
                let advice = format!("write each entry of `{list}` under its own [[{list}]]");
                return Err(Error::invalid(format!("it cannot be updated; {advice}")));
            }
        }
        Ok(Self(document))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// What it says now. The indices of its entries and filters are those that the edits take.
    pub fn read(&self) -> Result<Expectations, Error> {
        Expectations::parse(&self.text())
    }

    fn tables(&mut self, list: &str) -> &mut ArrayOfTables {
        let tables = self.0.entry(list).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        tables.as_array_of_tables_mut().expect("`new` has checked")
    }

    /// Adds a table with these filters, and after them these keys with their values as TOML.
    pub fn add(&mut self, list: &str, filters: Vec<String>, keys: Vec<(&str, String)>) {
        let mut table = Table::new();
        table["cases"] = Item::Value(Array::new().into());
        for (key, value) in keys {
            table[key] = Item::Value(value.parse().expect("the value is TOML"));
        }
        self.tables(list).push(table);
        let index = self.tables(list).len() - 1;
        self.replace(list, index, &[], filters);
    }

    /// Takes the filters at `old`, which is sorted, out of a table, and adds `new`.
    pub fn replace(&mut self, list: &str, index: usize, old: &[usize], new: Vec<String>) {
        let table = self.tables(list).get_mut(index).expect("the index is from `read`");
        let cases = table["cases"].as_array_mut().expect("`read` has checked");
        // A comment beside a filter is stored before the next one, and stays on the line it ends.
        let (mut filters, mut gap) = (Vec::new(), String::new());
        for (at, value) in cases.iter().enumerate() {
            gap += raw(value.decor().prefix());
            if old.binary_search(&at).is_ok() {
                gap.push('\n');
            } else {
                filters.push((std::mem::take(&mut gap), value.clone()));
            }
            gap += raw(value.decor().suffix());
        }
        gap += raw(Some(cases.trailing()));
        for filter in new {
            let value: Value = text::json(&filter).parse().expect("a JSON string is TOML");
            filters.push((std::mem::take(&mut gap), value));
        }
        let one_line =
            matches!(&filters[..], [(before, _)] if !(before.clone() + &gap).contains('#'));
        cases.clear();
        for (before, value) in filters {
            let before = if one_line { String::new() } else { spaced(&before) + "  " };
            cases.push_formatted(value.decorated(before, ""));
        }
        cases.set_trailing(if one_line { String::new() } else { spaced(&gap) });
        cases.set_trailing_comma(!one_line && !cases.is_empty());
    }

    /// Changes the count in a table of passes that has one.
    pub fn set_devices(&mut self, index: usize, count: usize) {
        let table = self.tables(PASSES).get_mut(index).expect("the index is from `read`");
        set(&mut table[DEVICES], count as i64);
    }

    /// Gives an entry the extents of some cases' failures, which hold for `inputs`, and takes away
    /// those that are `None`. The comments on lines that go move above the entry.
    pub fn set_extents(
        &mut self,
        index: usize,
        extents: &BTreeMap<&str, Option<u64>>,
        inputs: Inputs,
    ) {
        let Inputs { seed, full_depth, width } = inputs;
        let entry = self.tables(EXPECT).get_mut(index).expect("the index is from `read`");
        // TOML's integers are signed.
        let integers = |extent: u64| i64::try_from(extent).ok().zip(i64::try_from(seed).ok());
        let new = |id: &str| extents.get(id).map(|extent| extent.and_then(integers));
        for (id, (extent, seed)) in extents.keys().filter_map(|id| Some((id, new(id)??))) {
            if seed != 0 || entry.contains_key(SEED) {
                set(&mut entry[SEED], seed);
            }
            if full_depth || entry.contains_key(FULL_DEPTH) {
                set(&mut entry[FULL_DEPTH], full_depth);
            }
            match width {
                Some(width) => set(&mut entry[WIDTH], i64::from(width)),
                None => drop(entry.remove(WIDTH)),
            }
            set(&mut entry.entry(EXTENT).or_insert(toml_edit::table())[id], extent);
        }
        if !entry.contains_key(EXTENT) {
            return;
        }
        let before = comments(entry);
        let stays = |id: &str| new(id) != Some(None);
        match &mut entry[EXTENT] {
            Item::Table(table) => table.retain(|id, _| stays(id)),
            Item::Value(Value::InlineTable(table)) => table.retain(|id, _| stays(id)),
            _ => unreachable!("`read` has checked"),
        }
        if entry[EXTENT].as_table_like().is_some_and(|table| table.is_empty()) {
            entry.retain(|key, _| key != EXTENT && key != SEED);
        }
        let lost = without(before, comments(entry)).concat();
        if !lost.is_empty() {
            let above = format!("{}{lost}", raw(entry.decor().prefix()));
            entry.decor_mut().set_prefix(above);
        }
    }

    /// Removes the entries that have no filters left. Their comments stay where they stood, set apart
    /// from the next entry.
    pub fn remove_empty_entries(&mut self) {
        let Some(entries) = self.0.get_mut(EXPECT).and_then(Item::as_array_of_tables_mut) else {
            return;
        };
        let is_empty = |entry: &Table| entry["cases"].as_array().is_some_and(Array::is_empty);
        let mut orphans = String::new();
        for entry in entries.iter_mut() {
            if is_empty(entry) {
                let own = comments(entry).concat();
                orphans.extend((!own.is_empty()).then(|| own + "\n"));
            } else if !orphans.is_empty() {
                let above = format!("\n{orphans}{}", raw(entry.decor().prefix()).trim_start());
                entry.decor_mut().set_prefix(above);
                orphans.clear();
            }
        }
        entries.retain(|entry| !is_empty(entry));
        if !orphans.is_empty() {
            let trailing = format!("\n{orphans}{}", raw(Some(self.0.trailing())).trim_start());
            self.0.set_trailing(format!("{}\n", trailing.trim_end()));
        }
    }
}

/// Every comment above and in `entry` and its table of extents, each as a line.
fn comments(entry: &Table) -> Vec<String> {
    let mut alone = DocumentMut::new();
    alone[EXPECT] = Item::ArrayOfTables([entry.clone()].into_iter().collect());
    let text = alone.to_string();
    let comments = Source::new(&text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|it| format!("{}\n", &text[it.span().start()..it.span().end()])).collect()
}

/// `lines`, less one for each of `others`.
fn without(mut lines: Vec<String>, others: Vec<String>) -> Vec<String> {
    let mut counts = HashMap::<_, isize>::new();
    others.into_iter().for_each(|line| *counts.entry(line).or_default() += 1);
    lines.retain(|line| {
        let count = counts.entry(line.clone()).or_default();
        *count -= 1;
        *count < 0
    });
    lines
}

/// Keeps the comments beside the value.
fn set(item: &mut Item, value: impl Into<Value>) {
    let mut value = value.into();
    *value.decor_mut() = item.as_value().map(Value::decor).cloned().unwrap_or_default();
    *item = Item::Value(value);
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// The comments of the space between two filters, and a line break after them.
fn spaced(gap: &str) -> String {
    let comment = |(number, line): (usize, &str)| {
        let start = if number == 0 { " " } else { "\n  " };
        line.contains('#').then(|| format!("{start}{}", line.trim_start()))
    };
    gap.lines().enumerate().filter_map(comment).collect::<String>() + "\n"
}
