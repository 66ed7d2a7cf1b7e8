//! The modules that come with Pathways, which a script imports by a name such as `pathways:fhir`.
//!
//! The interpreter knows `guest/library/fhir/index.js` as `pathways:fhir/index.js`.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use crate::paths::without_dots;
use crate::prelude::PREFIX;

static LIBRARIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/guest/library");

/// How a library's file reaches the prelude, once the dots in its path are resolved.
const PRELUDE_FOLDER: &str = "../prelude/";

/// The module that a script gets for `pathways:NAME`, or what to tell its author.
pub fn entry(name: &str) -> Result<String, String> {
    let names = Vec::from_iter(
        LIBRARIES
            .dirs()
            .map(|folder| folder.path().to_string_lossy()),
    );
    if names.iter().any(|known| known == name) {
        return Ok(format!("{PREFIX}{name}/index.js"));
    }
    let known = Vec::from_iter(names.iter().map(|name| format!("{PREFIX}{name}")));
    Err(format!(
        "a script imports only files of the project, and the libraries {}",
        known.join(" and ")
    ))
}

/// The module that the file `from`, of a library or the prelude, imports by a relative path.
pub fn resolve(from: &str, specifier: &str) -> String {
    let path = without_dots(&Path::new(from).with_file_name(specifier));
    let path = path.to_string_lossy();
    let name = path.strip_prefix(PRELUDE_FOLDER).unwrap_or(&path);
    format!("{PREFIX}{name}")
}

pub fn source(name: &str) -> Option<&'static str> {
    LIBRARIES.get_file(name)?.contents_utf8()
}

pub fn sources() -> impl Iterator<Item = &'static str> {
    let entries = LIBRARIES.find("**/*.js").expect("the pattern is valid");
    entries.filter_map(|entry| entry.as_file().and_then(File::contents_utf8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn library_files_import_each_other_and_the_prelude_by_relative_paths() {
        assert_eq!(resolve("a/index.js", "./b/c.js"), "pathways:a/b/c.js");
        assert_eq!(resolve("a/b/c.js", "../d.js"), "pathways:a/d.js");
        assert_eq!(resolve("a/d.js", "../../prelude/hl7.js"), "pathways:hl7.js");
        assert_eq!(resolve("main.js", "./hl7.js"), "pathways:hl7.js");
    }
}
