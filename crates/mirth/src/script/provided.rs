//! All that an imported script can use. A test writes `provided.json` from the library itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

/// The static members of a class or an object, if all of them are known.
pub type Members = Option<BTreeSet<String>>;

#[derive(Deserialize)]
pub struct Provided {
    pub globals: BTreeMap<String, Members>,
    /// Each Java class by its full name.
    pub classes: BTreeMap<String, Members>,
    /// The methods of all objects that a script can get hold of.
    pub methods: BTreeSet<String>,
}

pub static PROVIDED: LazyLock<Provided> =
    LazyLock::new(|| serde_json::from_str(include_str!("provided.json")).expect("a test wrote it"));

/// Whether JavaScript or `pathways:mirth` has a global of this name.
pub fn is_provided(name: &str) -> bool {
    PROVIDED.globals.contains_key(name)
}

impl Provided {
    /// The simple names of the classes in a package.
    pub fn classes_in(&self, package: &str) -> impl Iterator<Item = &str> {
        let names = self
            .classes
            .keys()
            .filter_map(|class| class.rsplit_once('.'));
        names
            .filter(move |(its, _)| *its == package)
            .map(|(_, name)| name)
    }
}
