//! The tables that a channel's scripts read. They are part of its version, like the scripts.

mod files;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::config::{TableSettings, suggestion};
use files::{FOLDER, Table};
use pathways_model::record::Json;
use pathways_model::{Fault, Stage};
use pathways_sandbox::{Mention, Resource, Sources};

#[derive(Default)]
pub struct Tables {
    by_name: BTreeMap<String, Arc<Table>>,
    /// What was read or looked for.
    pub files: Vec<PathBuf>,
    /// Why some are missing.
    pub faults: Vec<String>,
}

impl Tables {
    /// Loads those that the scripts name, or all if they work out a name as they run.
    pub fn load(sources: &Sources, settings: TableSettings) -> Self {
        let mut mentions = sources.mentions();
        mentions.retain(|mention| mention.resource == Resource::Table);
        let (mut tables, wants_all) = (Self::default(), sources.may_read_any_table());
        if mentions.is_empty() && !wants_all {
            return tables;
        }
        let listed = files::list().unwrap_or_else(|fault| {
            tables.faults.push(fault);
            BTreeMap::new()
        });
        let missing = Vec::from_iter(mentions.iter().filter(|it| !listed.contains_key(&it.name)));
        (tables.faults).extend(missing.iter().filter_map(|it| unknown(it, &listed)));
        if wants_all || !missing.is_empty() {
            tables.files.push(FOLDER.into());
        }
        let is_wanted = |name: &String| wants_all || mentions.iter().any(|it| it.name == *name);
        for (name, file) in listed.into_iter().filter(|(name, _)| is_wanted(name)) {
            match files::read(&file, settings) {
                Ok(table) => drop(tables.by_name.insert(name, table)),
                Err(fault) => tables.faults.push(fault),
            }
            tables.files.push(file);
        }
        tables
    }

    /// The fingerprint of the scripts, with that of the tables mixed in.
    pub fn fingerprint(&self, scripts: [u8; 32]) -> [u8; 32] {
        self.by_name.iter().fold(scripts, |so_far, (name, table)| {
            Sha256::digest([&so_far[..], name.as_bytes(), &table.digest].concat()).into()
        })
    }

    /// A hash of each table, under the name of its file.
    pub fn digests(&self) -> impl Iterator<Item = (String, [u8; 32])> {
        (self.by_name.iter()).map(|(name, table)| (format!("{FOLDER}/{name}.csv"), table.digest))
    }

    pub fn row(&self, name: &str, key: &str) -> Result<Option<Json>, Fault> {
        let Some(table) = self.by_name.get(name) else {
            let known = suggestion("", self.by_name.keys().map(String::as_str));
            let hint = format!("table() was given a name that has no file in {FOLDER}/; {known}");
            // The script may have made the name out of the message.
            let fault = Fault::new(Stage::Transform, "unknown-table").with_hint(hint);
            return Err(fault.with_detail(format!("unknown table {name:?}")));
        };
        Ok(table.rows.get(key).and_then(Json::parse))
    }
}

/// What is wrong with each of the project's tables, whether or not a script reads it.
pub fn table_faults(settings: TableSettings) -> Vec<(PathBuf, String)> {
    let fault_of = |file: PathBuf| {
        files::read(&file, settings)
            .err()
            .map(|fault| (file, fault))
    };
    match files::list() {
        Ok(listed) => listed.into_values().filter_map(fault_of).collect(),
        Err(fault) => vec![(FOLDER.into(), fault)],
    }
}

fn unknown(mention: &Mention, listed: &BTreeMap<String, PathBuf>) -> Option<String> {
    let (place, name) = (mention.certain_at.as_ref()?, &mention.name);
    let saved_as = |end| Path::new(FOLDER).join(format!("{name}.{end}")).is_file();
    let advice = match ["xlsx", "xls", "txt"]
        .into_iter()
        .find(|end| saved_as(*end))
    {
        Some(end) => format!("save {name}.{end} as \"CSV UTF-8\""),
        None => suggestion(name, listed.keys().map(String::as_str)),
    };
    Some(format!(
        "{place}: there is no table {FOLDER}/{name}.csv; {advice}"
    ))
}
