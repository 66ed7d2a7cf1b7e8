//! One settings file: read, with its `${…}` filled in, and the faults found in it, with their lines.

mod error;
mod overlay;
mod parser;
mod reader;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{Faults, Finding, suggestion};
use error::Problem;
pub use overlay::Overlay;
use pathways_connector::Findings;
pub use reader::boolean;
use tree::Node;

/// The way to a key: names, and places in lists from 0, as in `destinations.1.orderBy`.
pub type Keys<'a> = &'a str;

pub struct SettingsFile {
    pub path: PathBuf,
    /// The file whose keys are laid over it.
    overlay_path: Option<PathBuf>,
    /// Itself, and what it brings in with `${file:…}`.
    pub files: Vec<PathBuf>,
    /// Of the text and its overlay as they are written, so it tells nothing of what `${…}` brings in.
    pub text_hash: [u8; 32],
    pub warnings: Vec<Finding>,
    /// The values that could not be filled in.
    unfilled: Vec<Finding>,
    faults: Vec<Finding>,
    root: Node,
    /// The tree before `${…}` was filled in.
    written: Node,
}

impl SettingsFile {
    /// Reads a file as `T`, or finds its first fault of shape. The keys `left_out` are not read.
    pub fn load<T: DeserializeOwned>(
        path: &Path,
        overlay: Option<&Overlay>,
        left_out: &[&str],
    ) -> Result<(Self, T), Faults> {
        let fault = |position, message| Finding::new(path, position, message);
        let text = variables::read_text(path).map_err(|message| fault(None, message))?;
        let text = variables::shield(&text);
        let mut root = parser::parse(&text).map_err(|(at, message)| fault(at, message))?;
        let mut text_hash = Sha256::new_with_prefix(&text);
        if let Some(overlay) = overlay {
            overlay.lay_over(&mut root);
            overlay.add_to(&mut text_hash);
        }
        let overlay_path = overlay.map(|it| it.path.clone());
        root.children
            .retain(|it| !left_out.contains(&it.key.as_str()));
        let mut file = Self {
            path: path.to_owned(),
            files: [path.to_owned()]
                .into_iter()
                .chain(overlay_path.clone())
                .collect(),
            overlay_path,
            warnings: Vec::new(),
            unfilled: Vec::new(),
            faults: Vec::new(),
            text_hash: text_hash.finalize().into(),
            written: root.clone(),
            root,
        };
        let missing = variables::fill(&mut file.root, &mut file.files);
        for (keys, cause) in &missing {
            let finding = file.explain(keys, Problem::Value(cause.clone()));
            file.unfilled.push(finding);
        }
        loop {
            let (keys, problem) = match reader::read(&file.root) {
                Ok(settings) => return Ok((file, settings)),
                Err(fault) => fault,
            };
            let holds_sample = missing.iter().any(|(each, _)| *each == keys);
            if !(holds_sample && variables::try_next_sample(&mut file.root, &keys)) {
                file.faults.push(file.explain(&keys, problem));
                return Err(file.into_faults());
            }
        }
    }

    /// Makes another file part of this one.
    pub fn include(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.text_hash = Sha256::digest([self.text_hash, other.text_hash].concat()).into();
    }

    /// Of what is written under a key, so it tells nothing of what `${…}` brings in.
    pub fn hash_of(&self, key: &str) -> Option<[u8; 32]> {
        let mut hash = Sha256::new();
        self.written.get(key)?.add_to(&mut hash);
        Some(hash.finalize().into())
    }

    pub fn has(&self, keys: Keys<'_>) -> bool {
        keys.split('.').try_fold(&self.root, Node::get).is_some()
    }

    pub fn fault(&mut self, keys: Keys<'_>, text: impl Into<String>) {
        self.faults.push(self.finding(keys, text.into()));
    }

    pub fn warn(&mut self, keys: Keys<'_>, text: impl Into<String>) {
        self.warnings.push(self.finding(keys, text.into()));
    }

    /// Places what the connector at these keys has found.
    pub fn report(&mut self, findings: Findings, place: Keys<'_>) {
        for fault in findings.faults {
            self.fault(place, fault);
        }
        for (key, fault) in findings.faults_at_keys {
            self.fault(&format!("{place}.{key}"), fault);
        }
        for warning in findings.warnings {
            self.warn(place, warning);
        }
    }

    /// At these keys or inside them.
    pub fn first_fault_under(&self, keys: Keys<'_>) -> Option<&Finding> {
        let is_under = |finding: &&Finding| {
            let rest = finding.keys.strip_prefix(keys);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.unfilled.iter().chain(&self.faults).find(is_under)
    }

    pub fn require_within<T: PartialOrd + Display>(
        &mut self,
        keys: Keys<'_>,
        value: T,
        range: RangeInclusive<T>,
    ) {
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            self.fault(keys, format!("expected from {least} to {most}"));
        }
    }

    /// Forgets the faults that do not matter to the caller.
    pub fn overlook(&mut self, is_overlooked: fn(&Finding) -> bool) {
        self.unfilled.retain(|finding| !is_overlooked(finding));
        self.faults.retain(|finding| !is_overlooked(finding));
    }

    /// Ends the checks, with every fault that they found.
    pub fn verdict(self) -> Result<(), Faults> {
        let faults = self.into_faults();
        if faults.findings.is_empty() {
            Ok(())
        } else {
            Err(faults)
        }
    }

    fn into_faults(self) -> Faults {
        // While a value is missing, the other faults may only follow from that.
        let mut findings = match self.unfilled.is_empty() {
            true => self.faults,
            false => self.unfilled,
        };
        findings.sort_by_key(|finding| finding.line);
        let files = self.files;
        Faults { findings, files }
    }

    /// Places a text at a key, or at the nearest one above it that is written.
    pub fn finding(&self, keys: Keys<'_>, text: String) -> Finding {
        let keys = Vec::from_iter(keys.split('.').map(str::to_owned));
        self.explain(&keys, Problem::Value(text))
    }

    fn explain(&self, keys: &[String], problem: Problem) -> Finding {
        let (mut steps, mut node) = (Vec::new(), &self.root);
        for key in keys {
            let Some(child) = node.get(key) else { break };
            node = child;
            steps.push(child);
        }
        let above = &steps[..steps.len().saturating_sub(1)];
        let within = |steps| place(steps).map_or_else(String::new, |name| format!(" in {name}"));
        let message = match problem {
            Problem::UnknownKey(key, known) => {
                let (key, advice) = match key.split_once(':') {
                    Some((name, _)) => (name, "a space must follow its colon".to_owned()),
                    None => (key.as_str(), suggestion(&key, known)),
                };
                format!("unknown key {key:?}{}; {advice}", within(above))
            }
            Problem::MissingKey { key, advice } => {
                format!("missing key {key:?}{}{advice}", within(&steps))
            }
            Problem::Value(text) | Problem::Type(text) => {
                let text = variables::without_filled_values(text, node);
                match place(&steps) {
                    Some(name) => format!("{name}: {text}"),
                    None => text,
                }
            }
        };
        let position = steps.last().map(|step| step.position);
        let overlay = self.overlay_path.as_ref().filter(|_| node.is_from_overlay);
        Finding {
            keys: keys[..steps.len()].join("."),
            ..Finding::new(overlay.unwrap_or(&self.path), position, message)
        }
    }
}

/// Whether a file in a folder of settings is one, and not an editor's lock or backup.
pub fn is_settings_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "yaml" || extension == "yml") && !name.starts_with(['.', '#', '~'])
}

/// Names a place as an operator would: `source.tls`, `retry.delay of destination "lab"`.
fn place(steps: &[&Node]) -> Option<String> {
    let (owner, rest) = match steps {
        [list, item, rest @ ..] if list.key == "destinations" && item.is_item => {
            let name = match item.get("name").filter(|name| name.is_scalar()) {
                Some(name) => format!("{:?}", name.unfilled.as_ref().unwrap_or(&name.text)),
                None => (item.key.parse().unwrap_or(0_usize) + 1).to_string(),
            };
            (Some(format!("destination {name}")), rest)
        }
        _ => (None, steps),
    };
    let keys = rest.iter().filter(|step| !step.is_item);
    match (
        Vec::from_iter(keys.map(|step| step.key.as_str())).join("."),
        owner,
    ) {
        (keys, owner) if keys.is_empty() => owner,
        (keys, Some(owner)) => Some(format!("{keys} of {owner}")),
        (keys, None) => Some(keys),
    }
}
