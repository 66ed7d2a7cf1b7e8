//! The files of a transform: finding what a script imports, and reading it as JavaScript.
//!
//! A module's name is its path from the project folder, which is the current directory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use crate::errors::Place;
use crate::library;
use crate::paths::without_dots;
use crate::prelude::PREFIX;
use crate::reader::{self, Module, Resource};

const IMPORTABLE: [&str; 5] = ["ts", "js", "json", "mts", "mjs"];
/// Where a project keeps its keys and its database.
const CLOSED_FOLDERS: [&str; 2] = ["secrets", "data"];

/// Every file that loading some transforms has looked for.
#[derive(Default)]
pub struct Sources {
    tried: BTreeSet<PathBuf>,
    digests: BTreeMap<PathBuf, [u8; 32]>,
    scripts: BTreeMap<String, Arc<Module>>,
    has_module_that_asks: bool,
}

/// A look-up or a table whose name a script spells out.
pub struct Mention {
    pub resource: Resource,
    pub name: String,
    /// `FILE:LINE:COLUMN`, if it is plainly asked of `context`, and so must exist.
    pub certain_at: Option<String>,
}

impl Sources {
    /// The files whose change, or whose appearance, could change the transforms.
    pub fn files(&self) -> Vec<PathBuf> {
        self.tried.iter().cloned().collect()
    }

    /// A hash of each file that was read.
    pub fn digests(&self) -> &BTreeMap<PathBuf, [u8; 32]> {
        &self.digests
    }

    /// A hash of everything that was read.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut fingerprint = Sha256::new();
        for (path, digest) in &self.digests {
            fingerprint.update(path.as_os_str().as_encoded_bytes());
            fingerprint.update(digest);
        }
        fingerprint.finalize().into()
    }

    pub fn mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (file, module) in &self.scripts {
            for named in &module.resources.named {
                let place = || Place::new(file, module, named.offset).as_written();
                mentions.push(Mention {
                    resource: named.resource,
                    name: named.name.clone(),
                    certain_at: named.is_certain.then(place),
                });
            }
        }
        mentions
    }

    /// Whether a transform may read a table whose name is known only when it runs.
    pub fn may_read_any_table(&self) -> bool {
        let mut scripts = self.scripts.values();
        self.has_module_that_asks || scripts.any(|module| module.resources.may_read_any_table)
    }

    pub(crate) fn expect_any_table(&mut self) {
        self.has_module_that_asks = true;
    }

    pub(crate) fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        self.tried.insert(path.to_owned());
        if let Some(target) = real_place(path) {
            self.tried.insert(target);
        }
        let bytes = fs::read(path)
            .map_err(|error| format!("{}: cannot read the file: {error}", path.display()))?;
        self.digests
            .insert(path.to_owned(), Sha256::digest(&bytes).into());
        Ok(bytes)
    }

    pub(crate) fn text(&mut self, path: &Path) -> Result<String, String> {
        let text = pathways_format::edited_text(&self.bytes(path)?);
        text.map_err(|cause| format!("{}: the file {cause}", path.display()))
    }

    /// Reads a module, once, and returns its name.
    pub(crate) fn read_script(&mut self, path: &Path) -> Result<String, String> {
        let name = path.to_string_lossy().into_owned();
        if !self.scripts.contains_key(&name) {
            let text = self.text(path)?;
            let module = match extension(path) {
                "json" => json_module(&name, &text)?,
                _ => reader::read(&name, &text)?,
            };
            self.scripts.insert(name.clone(), Arc::new(module));
        }
        Ok(name)
    }

    pub(crate) fn script(&self, name: &str) -> Option<&Arc<Module>> {
        self.scripts.get(name)
    }

    /// Reads the module that `from` imports as `specifier`, and returns its name.
    pub(crate) fn import(&mut self, from: &str, specifier: &str) -> Result<String, String> {
        let refuse = |reason: &str| format!("{from}: cannot import \"{specifier}\": {reason}");
        if let Some(name) = specifier.strip_prefix(PREFIX) {
            return library::entry(name).map_err(|reason| refuse(&reason));
        }
        if !specifier.starts_with("./") && !specifier.starts_with("../") {
            return Err(refuse(
                "a script imports only files of the project, by a path that starts with ./ or ../",
            ));
        }
        let wanted = without_dots(&Path::new(from).with_file_name(specifier));
        let path = self
            .first_that_exists(&wanted)
            .ok_or_else(|| refuse("there is no such file"))?;
        let place =
            real_place(&path).ok_or_else(|| refuse("it lies outside the project folder"))?;
        if CLOSED_FOLDERS
            .iter()
            .any(|closed| place.starts_with(closed))
        {
            return Err(refuse(
                "secrets/ and data/ are closed to scripts; move the file to another folder",
            ));
        }
        if !IMPORTABLE.contains(&extension(&place)) {
            return Err(refuse("only .js, .ts and .json files can be imported"));
        }
        self.read_script(&path)
    }

    /// As in TypeScript, the extension may be left out, and `.js` may stand for `.ts`.
    fn first_that_exists(&mut self, wanted: &Path) -> Option<PathBuf> {
        let mut candidates = vec![wanted.to_owned()];
        match extension(wanted) {
            "js" => candidates.push(wanted.with_extension("ts")),
            known if IMPORTABLE.contains(&known) => {}
            _ => candidates.extend(["ts", "js"].map(|end| wanted.with_added_extension(end))),
        }
        candidates.into_iter().find(|candidate| {
            self.tried.insert(candidate.clone());
            candidate.is_file()
        })
    }
}

pub(crate) fn extension(path: &Path) -> &str {
    path.extension().and_then(|end| end.to_str()).unwrap_or("")
}

/// Where in the project a file really is, with links followed.
fn real_place(path: &Path) -> Option<PathBuf> {
    let project = fs::canonicalize(".").ok()?;
    let real = fs::canonicalize(path).ok()?;
    Some(real.strip_prefix(project).ok()?.to_owned())
}

fn json_module(name: &str, text: &str) -> Result<Module, String> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        let (line, column) = (error.line(), error.column());
        let cause = pathways_format::explain_json(text, &error);
        return Err(format!("{name}:{line}:{column}: {cause}"));
    }
    if let Err(fault) = pathways_format::check_json_keys(text) {
        let cause = fault
            .detail
            .as_deref()
            .map_or(fault.reason(), String::as_str);
        return Err(format!("{name}: {cause}; keep one of its entries"));
    }
    let literal = serde_json::Value::from(text);
    Ok(Module {
        code: format!("export default JSON.parse({literal});"),
        ..Module::default()
    })
}
