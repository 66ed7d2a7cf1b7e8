//! Rewrites one of Mirth's scripts into JavaScript that our interpreter reads, and says what it uses.
//!
//! Only Rhino's own syntax is rewritten, and every line stays where it was. A pass over the tokens
//! makes the text readable for the parser, and a pass over its tree then mends what needs scopes.
//! The result runs in a module that is not strict, over the globals of `pathways:mirth`.

mod adjust;
mod facts;
mod judge;
mod names;
mod nesting;
mod provided;
mod remedies;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeSet;
use std::thread;

use crate::finding::Finding;

pub use facts::{Call, GAP, Literal};
use names::Free;
pub use names::{Declared, Name};
pub use provided::is_provided;
use tree::{Tree, Unreadable};

#[derive(Clone, Debug, Default)]
pub struct Rewritten {
    /// It has the lines of the source.
    pub code: String,
    /// If not, `code` is the source as it was, and there is a finding.
    pub parses: bool,
    /// All that it uses and we lack, except for `free` and `unknown_methods`, which a code template
    /// may supply.
    pub findings: Vec<Finding>,
    /// What its top level declares.
    pub declared: Vec<Declared>,
    /// Whether its top level has anything but declarations of functions.
    pub has_statements: bool,
    /// Each use of a name that it neither declares nor imports.
    pub free: Vec<Name>,
    /// Each call of a method that neither the library, JavaScript nor the script itself has.
    pub unknown_methods: Vec<Name>,
    /// The names of the properties that it defines.
    pub members: BTreeSet<String>,
    /// The classes that its `importPackage` and `importClass` calls bring into scope.
    pub imported: BTreeSet<String>,
    pub calls: Vec<Call>,
    pub strings: Vec<Literal>,
}

/// `source` is the body of a function, or a code template. Its lines end with `\n`.
pub fn rewrite(source: &str) -> Rewritten {
    let read = thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(nesting::STACK_SIZE);
        reader
            .spawn_scoped(scope, || read(source))
            .ok()?
            .join()
            .ok()
    });
    let read = read.unwrap_or_else(|| Err(Unreadable::new(1, "the reader of scripts failed")));
    read.unwrap_or_else(|Unreadable { line, cause }| Rewritten {
        code: source.to_owned(),
        findings: vec![Finding::needs_work(
            line,
            format!("The script cannot be read: {cause}."),
            "Rewrite this line in standard JavaScript.",
        )],
        ..Rewritten::default()
    })
}

fn read(source: &str) -> Result<Rewritten, Unreadable> {
    let standard = syntax::to_standard(source)?;
    let mut findings = standard.findings;
    let mut tree = Tree::parse(standard.code)?;
    if let Some(code) = adjust::adjusted(&tree, &standard.item, &mut findings) {
        tree = Tree::parse(code)?;
    }

    let (calls, strings) = facts::find(&tree);
    let Free {
        uses: mut free,
        is_portable_library,
    } = names::free(&tree);
    let mut judged = judge::judge(&tree, &free, &calls);
    if is_portable_library {
        // It knows nothing of Java, so the methods are those of its users' own objects.
        judged.unknown_methods.clear();
    }
    free.retain(|(_, name)| !judged.imported.contains(&name.name));
    findings.extend(judged.findings);
    findings.sort();
    findings.dedup();
    Ok(Rewritten {
        parses: true,
        findings,
        declared: names::declared(&tree),
        has_statements: names::has_statements(&tree),
        free: Vec::from_iter(free.into_iter().map(|(_, name)| name)),
        unknown_methods: judged.unknown_methods,
        members: judged.members,
        imported: judged.imported,
        calls,
        strings,
        code: tree.code,
    })
}
