//! The paths by which modules import each other.

use std::path::{Component, Path, PathBuf};

pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved_but_never_out_of_the_project() {
        let plain = |path: &str| without_dots(Path::new(path));
        assert_eq!(plain("./a/b/../c.js"), Path::new("a/c.js"));
        assert_eq!(plain("a/../../../c.js"), Path::new("../../c.js"));
    }
}
