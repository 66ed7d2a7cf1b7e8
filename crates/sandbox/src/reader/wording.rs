//! Finds the text in a script's source that may become the message of an error.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use swc_common::{BytePos, Span};
use swc_ecma_ast::{
    AssignExpr, BinaryOp, CallExpr, Callee, Expr, ExprOrSpread, Lit, MemberExpr, MemberProp,
    NewExpr, ObjectLit, PropName, ThrowStmt, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::tree::Tree;

/// The literal text of a string. Between each two pieces stands a value that is computed.
pub type Pieces = Vec<String>;

/// What one file has of such text.
#[derive(Default, Serialize, Deserialize)]
pub struct Wordings {
    pub uses: Vec<Wording>,
    /// The strings that are declared under each name, such as `NO_BED` or `ERRORS.ward`.
    pub constants: HashMap<String, Vec<Pieces>>,
}

/// A string that the script throws or passes to a function.
#[derive(Serialize, Deserialize)]
pub struct Wording {
    /// The bytes of the whole `throw` or call.
    pub span: Range<usize>,
    pub usage: Usage,
    pub text: Text,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Text {
    Written(Pieces),
    /// A name that is spelled out in full. One with a computed key could be chosen by the message.
    Constant(String),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    /// `throw "…"` or `reject("…")`, which leave no stack trace.
    Bare,
    /// `new Error("…")`, or any class whose name ends in `Error`.
    Error,
    /// `super("…")`, as in the constructor of the script's own kind of error.
    Super,
    /// Any other call, which may pass it on to an error.
    Argument,
}

impl Wordings {
    /// It recurses without a bound, so only the child process of `reader` may call it.
    pub fn find(tree: &Tree) -> Self {
        let mut finder = Finder {
            start: tree.start,
            found: Self::default(),
        };
        tree.module.visit_with(&mut finder);
        finder.found
    }
}

struct Finder {
    start: BytePos,
    found: Wordings,
}

impl Finder {
    fn note(&mut self, span: Span, usage: Usage, value: &Expr) {
        match value.unwrap_parens() {
            Expr::Cond(choice) => {
                self.note(span, usage, &choice.cons);
                self.note(span, usage, &choice.alt);
            }
            Expr::Object(object) if usage == Usage::Bare => {
                for (_, value) in properties(object) {
                    self.note(span, usage, value);
                }
            }
            value => {
                let constant = name_of(value).map(Text::Constant);
                let text = constant.or_else(|| pieces_of(value).map(Text::Written));
                let offset = |position: BytePos| (position - self.start).0 as usize;
                let span = offset(span.lo)..offset(span.hi);
                let wording = text.map(|text| Wording { span, usage, text });
                self.found.uses.extend(wording);
            }
        }
    }

    fn declare(&mut self, name: &str, value: &Expr) {
        match value.unwrap_parens() {
            Expr::Object(object) => {
                for (key, value) in properties(object) {
                    self.declare(&format!("{name}.{key}"), value);
                }
            }
            Expr::Call(call) if is_freeze(call) => self.declare(name, &call.args[0].expr),
            value => {
                if let Some(pieces) = pieces_of(value) {
                    let values = self.found.constants.entry(name.to_owned());
                    values.or_default().push(pieces);
                }
            }
        }
    }

    fn note_all(&mut self, span: Span, usage: Usage, arguments: &[ExprOrSpread]) {
        for argument in arguments {
            self.note(span, usage, &argument.expr);
        }
    }
}

impl Visit for Finder {
    fn visit_throw_stmt(&mut self, throw: &ThrowStmt) {
        self.note(throw.span, Usage::Bare, &throw.arg);
        throw.visit_children_with(self);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        if let Some(arguments) = &new.args {
            self.note_all(new.span, usage_by(&new.callee), arguments);
        }
        new.visit_children_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let usage = match &call.callee {
            Callee::Super(_) => Usage::Super,
            Callee::Expr(function) => usage_by(function),
            Callee::Import(_) => Usage::Argument,
        };
        self.note_all(call.span, usage, &call.args);
        call.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        if let (Some(name), Some(value)) = (declarator.name.as_ident(), &declarator.init) {
            self.declare(&name.id.sym, value);
        }
        declarator.visit_children_with(self);
    }

    /// A TypeScript `enum` arrives as assignments to its members.
    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let member = assignment.left.as_simple().and_then(|it| it.as_member());
        if let Some(name) = member.and_then(name_of_member) {
            self.declare(&name, &assignment.right);
        }
        assignment.visit_children_with(self);
    }
}

/// `ERRORS.ward` for that or `ERRORS["ward"]`, and nothing for `ERRORS[code]`.
fn name_of(value: &Expr) -> Option<String> {
    match value.unwrap_parens() {
        Expr::Ident(name) => Some(name.sym.to_string()),
        Expr::Member(member) => name_of_member(member),
        _ => None,
    }
}

fn name_of_member(member: &MemberExpr) -> Option<String> {
    let key = match &member.prop {
        MemberProp::Ident(key) => key.sym.to_string(),
        MemberProp::Computed(key) => key
            .expr
            .as_lit()?
            .as_str()?
            .value
            .to_atom_lossy()
            .to_string(),
        MemberProp::PrivateName(_) => return None,
    };
    Some(format!("{}.{key}", name_of(&member.obj)?))
}

fn is_freeze(call: &CallExpr) -> bool {
    let function = call.callee.as_expr().and_then(|it| name_of(it));
    call.args.len() == 1 && function.as_deref() == Some("Object.freeze")
}

/// Those that have a name and a value written out.
fn properties(object: &ObjectLit) -> impl Iterator<Item = (String, &Expr)> {
    object.props.iter().filter_map(|property| {
        let property = property.as_prop()?.as_key_value()?;
        let key = match &property.key {
            PropName::Ident(key) => key.sym.to_string(),
            PropName::Str(key) => key.value.to_atom_lossy().to_string(),
            _ => return None,
        };
        Some((key, &*property.value))
    })
}

fn usage_by(function: &Expr) -> Usage {
    let name = match function {
        Expr::Ident(name) => Some(&*name.sym),
        Expr::Member(member) => member.prop.as_ident().map(|name| &*name.sym),
        _ => None,
    };
    match name {
        Some("reject") => Usage::Bare,
        Some(name) if name.ends_with("Error") => Usage::Error,
        _ => Usage::Argument,
    }
}

/// `None` unless the value has words written in it.
fn pieces_of(value: &Expr) -> Option<Pieces> {
    let mut pieces = vec![String::new()];
    append(value, &mut pieces);
    let has_words = pieces.concat().contains(char::is_alphabetic);
    has_words.then_some(pieces)
}

fn append(value: &Expr, pieces: &mut Pieces) {
    match value.unwrap_parens() {
        Expr::Lit(Lit::Str(text)) => extend_last(pieces, &text.value.to_atom_lossy()),
        Expr::Bin(sum) if sum.op == BinaryOp::Add => {
            append(&sum.left, pieces);
            append(&sum.right, pieces);
        }
        Expr::Tpl(template) => {
            for (index, part) in template.quasis.iter().enumerate() {
                if let Some(text) = &part.cooked {
                    extend_last(pieces, &text.to_atom_lossy());
                }
                if let Some(inserted) = template.exprs.get(index) {
                    append(inserted, pieces);
                }
            }
        }
        _ => pieces.push(String::new()),
    }
}

fn extend_last(pieces: &mut [String], text: &str) {
    if let Some(last) = pieces.last_mut() {
        last.push_str(text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(code: &str) -> Vec<Text> {
        let uses = Wordings::find(&Tree::parse(code)).uses.into_iter();
        uses.map(|wording| wording.text).collect()
    }

    #[test]
    fn computed_values_split_a_string_into_pieces() {
        let pieces = ["no ", " for ", ""].map(str::to_owned).to_vec();
        let found = texts("throw `no ${what}` + ' for ' + who;");
        assert_eq!(found, [Text::Written(pieces)]);
    }

    #[test]
    fn name_with_a_computed_key_is_no_constant() {
        let found = texts("fail(ERRORS[code], ERRORS[code].text, ERRORS['ward'].text);");
        assert_eq!(found, [Text::Constant("ERRORS.ward.text".to_owned())]);
    }

    #[test]
    fn constants_are_named_by_their_whole_path() {
        let tree = Tree::parse("const E = Object.freeze({ bed: { none: 'no bed' }, n: 1 });");
        let found = Wordings::find(&tree);
        assert_eq!(Vec::from_iter(found.constants.keys()), ["E.bed.none"]);
    }
}
