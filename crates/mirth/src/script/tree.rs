//! The syntax tree of a script, with the way from its nodes to their bytes and lines.

use std::ops::Range;

use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{Callee, EsVersion, Expr, Lit, MemberExpr, MemberProp, Script};
use swc_ecma_parser::{EsSyntax, Parser, StringInput, Syntax};

/// The parser keeps position 0 for nodes that have none.
const FIRST: u32 = 1;

#[derive(Debug)]
pub struct Unreadable {
    pub line: usize,
    /// It quotes nothing of the script.
    pub cause: &'static str,
}

impl Unreadable {
    pub fn new(line: usize, cause: &'static str) -> Self {
        Self { line, cause }
    }
}

pub struct Tree {
    pub code: String,
    pub script: Script,
    line_ends: Vec<usize>,
}

impl Tree {
    /// It recurses, so the code must be within the bound of `nesting`.
    pub fn parse(code: String) -> Result<Self, Unreadable> {
        let syntax = Syntax::Es(EsSyntax {
            allow_return_outside_function: true,
            ..EsSyntax::default()
        });
        let end =
            u32::try_from(code.len() + 1).map_err(|_| Unreadable::new(1, "it is too long"))?;
        let input = StringInput::new(&code, BytePos(FIRST), BytePos(end));
        let lexer = swc_ecma_parser::Lexer::new(syntax, EsVersion::latest(), input, None);
        let mut parser = Parser::new_from(lexer);
        let parsed = parser.parse_script();
        let errors = parser.take_errors();
        drop(parser);

        let first_error = parsed.as_ref().err().or(errors.first()).map(Spanned::span);
        let tree = Self {
            line_ends: Vec::from_iter(code.match_indices('\n').map(|(at, _)| at)),
            script: parsed.unwrap_or_default(),
            code,
        };
        match first_error {
            Some(span) => Err(Unreadable::new(tree.line(span), "it has a syntax error")),
            None => Ok(tree),
        }
    }

    pub fn range(&self, span: Span) -> Range<usize> {
        let offset = |position: BytePos| position.0.saturating_sub(FIRST) as usize;
        offset(span.lo)..offset(span.hi)
    }

    pub fn line(&self, span: Span) -> usize {
        let start = self.range(span).start;
        1 + self.line_ends.partition_point(|end| *end < start)
    }

    pub fn last_line(&self, span: Span) -> usize {
        self.line(span.shrink_to_hi())
    }
}

/// The `b` of `a.b` or `a["b"]`.
pub fn property_of(member: &MemberExpr) -> Option<&str> {
    match &member.prop {
        MemberProp::Ident(name) => Some(&name.sym),
        MemberProp::Computed(key) => text_of(&key.expr),
        MemberProp::PrivateName(_) => None,
    }
}

pub fn text_of(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Lit(Lit::Str(text)) => text.value.as_str(),
        _ => None,
    }
}

pub fn expression_of(callee: &Callee) -> Option<&Expr> {
    callee
        .as_expr()
        .map(|expression| expression.unwrap_parens())
}

/// `a.b.c` as what it starts with, `a`, and the names that follow.
pub fn path_of(mut expression: &Expr) -> (&Expr, Vec<&str>) {
    let mut names = Vec::new();
    while let Expr::Member(member) = expression
        && let Some(name) = property_of(member)
    {
        names.push(name);
        expression = member.obj.unwrap_parens();
    }
    names.reverse();
    (expression, names)
}
