//! Edits the text of an expectations file, and loses none of its comments.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value};
use toml_parser::{Source, lexer::TokenKind};

use super::Expectations;
use crate::{Error, text};

/// The two lists of tables in a file.
pub const EXPECT: &str = "expect";
pub const PASSES: &str = "passes";
/// The key of a table of passes that counts the library's devices.
pub const DEVICES: &str = "devices";
/// The keys of an entry that bound its failures.
const EXTENT: &str = "extent";
const SEED: &str = "seed";

pub struct Document(DocumentMut);

impl Document {
    /// `text` has been read as expectations, and has no CRLF.
    pub fn new(text: &str) -> Result<Self, Error> {
        let document: DocumentMut = text.parse().map_err(|e| Error::Invalid(format!("{e}")))?;
        for list in [EXPECT, PASSES] {
            if document.get(list).is_some_and(|item| !item.is_array_of_tables()) {
                let advice = format!("write each entry of `{list}` under its own [[{list}]]");
                return Err(Error::Invalid(format!("it cannot be updated; {advice}")));
            }
        }
        Ok(Self(document))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// What it says now. The indices of its entries and filters are those that the edits take.
    pub fn read(&self) -> Result<Expectations, Error> {
        Expectations::read(self.text().as_bytes())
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

    /// Takes the filters at `old` out of a table, and adds `new`. A table that is left with none goes.
    pub fn replace(&mut self, list: &str, index: usize, old: &[usize], new: Vec<String>) {
        let table = self.tables(list).get_mut(index).expect("the index is from `read`");
        let cases = table["cases"].as_array_mut().expect("`read` has checked");
        // A comment beside a filter is stored before the next one, and stays on the line it ends.
        let (mut filters, mut gap) = (Vec::new(), String::new());
        for (at, value) in cases.iter().enumerate() {
            gap += raw(value.decor().prefix());
            if old.contains(&at) {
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
        if cases.is_empty() {
            self.remove(list, index);
        }
    }

    /// Changes the count in a table of passes that has one.
    pub fn set_devices(&mut self, index: usize, count: usize) {
        let table = self.tables(PASSES).get_mut(index).expect("the index is from `read`");
        set(&mut table[DEVICES], count as i64);
    }

    /// Gives an entry the extent of a case's failure and the seed that it holds for, or takes it away.
    pub fn set_extent(&mut self, index: usize, id: &str, extent: Option<(u64, u64)>) {
        let entry = self.tables(EXPECT).get_mut(index).expect("the index is from `read`");
        // TOML's integers are signed.
        let integers = |(extent, seed)| i64::try_from(extent).ok().zip(i64::try_from(seed).ok());
        if let Some((extent, seed)) = extent.and_then(integers) {
            if seed != 0 || entry.contains_key(SEED) {
                set(&mut entry[SEED], seed);
            }
            set(&mut entry.entry(EXTENT).or_insert(toml_edit::table())[id], extent);
        } else if let Some(extents) = entry.get_mut(EXTENT).and_then(Item::as_table_like_mut) {
            extents.remove(id);
            if extents.is_empty() {
                entry.retain(|key, _| key != EXTENT && key != SEED);
            }
        }
    }

    /// Its comments stay where it stood, set apart from the next table.
    fn remove(&mut self, list: &str, index: usize) {
        let tables = self.tables(list);
        let table = tables.get(index).expect("the index is from `read`").clone();
        tables.remove(index);
        let (before, after) = (raw(table.decor().prefix()), raw(table.decor().suffix()));
        let text = format!("{before}\n{after}\n{table}");
        let comments = Source::new(&text).lex().filter(|token| token.kind() == TokenKind::Comment);
        let comments: String =
            comments.map(|it| format!("{}\n", &text[it.span().start()..it.span().end()])).collect();
        if comments.is_empty() {
            return;
        }
        let kept = |rest: &str| format!("\n{comments}\n{}", rest.trim_start());
        match tables.get_mut(index).map(Table::decor_mut) {
            Some(decor) => decor.set_prefix(kept(raw(decor.prefix()))),
            None => {
                let trailing = kept(raw(Some(self.0.trailing())));
                self.0.set_trailing(format!("{}\n", trailing.trim_end()));
            }
        }
    }
}

/// Keeps the comments beside the value.
fn set(item: &mut Item, number: i64) {
    let mut value = Value::from(number);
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
