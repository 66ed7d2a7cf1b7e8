//! Gives the interpreter its modules: the prelude, and while a script is loaded, its files and libraries.

use std::sync::Arc;

use super::UNKNOWN;
use crate::abi::{Answer, Arguments, Reply};
use crate::budget::Budget;
use crate::errors::Files;
use crate::library;
use crate::prelude::{self, PREFIX};
use crate::sources::Sources;
use pathways_model::{Fault, Stage};

#[derive(Default)]
pub struct Modules {
    pub files: Arc<Files>,
    /// Present only while the script is loaded: a message never reaches the file system.
    pub sources: Option<Sources>,
}

impl Modules {
    pub fn answer(&mut self, name: &str, mut arguments: Arguments, budget: &mut Budget) -> Answer {
        let text = match name {
            "entry" => self.files.entry.clone(),
            "resolve" => self.resolve(arguments.text()?, arguments.text()?, budget)?,
            "source" => self.source(arguments.text()?)?,
            "lacksDefault" => Err(unloadable(format!(
                "{}: the script must export its transform: \
                 export default function (message, context) {{ … }}",
                self.files.entry
            )))?,
            _ => Err(UNKNOWN)?,
        };
        Ok(Reply::Text(text))
    }

    /// Besides its own modules, the prelude imports only the script.
    fn resolve(&mut self, from: &str, specifier: &str, budget: &mut Budget) -> Answer<String> {
        if let Some(from) = from.strip_prefix(PREFIX) {
            return Ok(match specifier.starts_with('.') {
                true => library::resolve(from, specifier),
                false => self.files.entry.clone(),
            });
        }
        let sources = self.sources.as_mut().ok_or(
            "import() cannot load a file while a message runs; use an import statement at the top",
        )?;
        let name = budget.untimed(|_| sources.import(from, specifier));
        Ok(name.map_err(unloadable)?)
    }

    fn source(&mut self, name: &str) -> Answer<String> {
        if let Some(name) = name.strip_prefix(PREFIX) {
            let source = prelude::source(name).or_else(|| library::source(name));
            return Ok(source.ok_or("there is no such module")?.to_owned());
        }
        let sources = self.sources.as_ref();
        let module = sources.and_then(|sources| sources.script(name));
        let module = module.ok_or("there is no such module")?;
        Arc::make_mut(&mut self.files).add(name, Arc::clone(module));
        Ok(module.code.clone())
    }
}

fn unloadable(reason: String) -> Fault {
    Fault::new(Stage::Transform, "unloadable").with_hint(reason)
}
