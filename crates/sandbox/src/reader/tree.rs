//! The syntax tree of a script's JavaScript.

use swc_common::{BytePos, FileName, SourceMap};
use swc_ecma_ast::{EsVersion, Module};
use swc_ecma_parser::{EsSyntax, Syntax, parse_file_as_module};

pub struct Tree {
    /// Empty after a syntax error, which is for the interpreter to report.
    pub module: Module,
    /// The position of the code's first byte.
    pub start: BytePos,
}

impl Tree {
    /// It recurses without a bound, so only the child process of `reader` may call it.
    pub fn parse(code: &str) -> Self {
        let file = SourceMap::default().new_source_file(FileName::Anon.into(), code.to_owned());
        let syntax = Syntax::Es(EsSyntax {
            import_attributes: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        });
        let parsed =
            parse_file_as_module(&file, syntax, EsVersion::latest(), None, &mut Vec::new());
        Self {
            module: parsed.unwrap_or_default(),
            start: file.start_pos,
        }
    }
}
