//! A script's calls, with the arguments that are known before it runs, and its strings.

use std::collections::HashMap;
use std::ops::Range;

use swc_common::Span;
use swc_ecma_ast::{
    AssignExpr, AssignOp, BinaryOp, BindingIdent, CallExpr, Expr, ExprOrSpread, KeyValueProp, Lit,
    NewExpr, Pat, PropName, Str, UpdateExpr, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::tree::{Tree, expression_of, path_of, property_of, text_of};

/// A sum of constants can double with each line.
const MAX_CONSTANT: usize = 16 * 1024;

pub const GAP: char = '\0';

/// A call or a `new`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// Such as `$g` or `router.routeMessage`. A `?` stands for an object that has no name.
    pub callee: String,
    /// The text of each that is a string, a number, a boolean, a sum of them, or a variable that is set once to one.
    pub arguments: Vec<Option<String>>,
    /// The first argument, with [`GAP`] for each part of its sum that is not constant.
    pub shape: String,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub value: String,
    /// Its bytes in the rewritten code, with the quotes.
    pub range: Range<usize>,
    pub line: usize,
    /// The variable or key that it is assigned to. For an argument, the string before it, or else
    /// `callee#INDEX`.
    pub given_to: Option<String>,
}

pub fn find(tree: &Tree) -> (Vec<Call>, Vec<Literal>) {
    let mut writes = Writes::default();
    tree.script.visit_with(&mut writes);
    let mut facts = Facts {
        tree,
        writes: writes.0,
        constants: HashMap::new(),
        shapes: HashMap::new(),
        calls: Vec::new(),
        strings: Vec::new(),
    };
    tree.script.visit_with(&mut facts);
    (facts.calls, facts.strings)
}

/// How often each name is given a value, whatever its scope.
#[derive(Default)]
struct Writes(HashMap<String, usize>);

impl Visit for Writes {
    fn visit_binding_ident(&mut self, binding: &BindingIdent) {
        *self.0.entry(binding.sym.to_string()).or_default() += 1;
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        match update.arg.as_ident() {
            Some(name) => *self.0.entry(name.sym.to_string()).or_default() += 1,
            None => update.visit_children_with(self),
        }
    }
}

#[derive(Clone)]
struct Constant {
    text: String,
    is_numeric: bool,
}

struct Facts<'a> {
    tree: &'a Tree,
    writes: HashMap<String, usize>,
    constants: HashMap<String, Constant>,
    shapes: HashMap<String, String>,
    calls: Vec<Call>,
    strings: Vec<Literal>,
}

impl Facts<'_> {
    fn constant(&self, expression: &Expr) -> Option<Constant> {
        let (text, is_numeric) = match expression.unwrap_parens() {
            Expr::Lit(Lit::Num(number)) => (number.value.to_string(), true),
            Expr::Lit(Lit::Bool(truth)) => (truth.value.to_string(), true),
            Expr::Ident(name) => return self.constants.get(name.sym.as_str()).cloned(),
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                let (left, right) = (self.constant(&sum.left)?, self.constant(&sum.right)?);
                let is_text = !left.is_numeric || !right.is_numeric;
                (is_text.then(|| left.text + &right.text)?, false)
            }
            other => (text_of(other)?.to_owned(), false),
        };
        (text.len() <= MAX_CONSTANT).then_some(Constant { text, is_numeric })
    }

    fn shape(&self, expression: &Expr) -> String {
        let shape = match expression.unwrap_parens() {
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                Some(self.shape(&sum.left) + &self.shape(&sum.right))
            }
            Expr::Ident(name) => self.shapes.get(name.sym.as_str()).cloned(),
            other => text_of(other).map(str::to_owned),
        };
        let shape = shape.filter(|it| it.len() <= MAX_CONSTANT);
        shape.unwrap_or_else(|| GAP.to_string())
    }

    fn assigned(&mut self, name: &str, value: &Expr) {
        if self.writes.get(name) == Some(&1) {
            self.shapes.insert(name.to_owned(), self.shape(value));
        }
        if self.writes.get(name) == Some(&1)
            && let Some(constant) = self.constant(value)
        {
            self.constants.insert(name.to_owned(), constant);
        }
    }

    fn string(&mut self, text: &Str, given_to: Option<&str>) {
        self.strings.push(Literal {
            value: text.value.to_atom_lossy().to_string(),
            range: self.tree.range(text.span),
            line: self.tree.line(text.span),
            given_to: given_to.map(str::to_owned),
        });
    }

    fn given(&mut self, value: &Expr, to: Option<&str>) {
        match value.unwrap_parens() {
            Expr::Lit(Lit::Str(text)) => self.string(text, to),
            _ => value.visit_with(self),
        }
    }

    fn call(&mut self, span: Span, callee: &Expr, arguments: &[ExprOrSpread]) {
        callee.visit_with(self);
        let (start, names) = path_of(callee);
        let start = start.as_ident().map_or("?", |name| name.sym.as_str());
        let callee = [&[start], &names[..]].concat().join(".");
        let mut before = None;
        for (index, argument) in arguments.iter().enumerate() {
            self.given(
                &argument.expr,
                Some(before.unwrap_or(&format!("{callee}#{index}"))),
            );
            before = text_of(&argument.expr);
        }
        let known = arguments
            .iter()
            .map(|argument| self.constant(&argument.expr));
        let shape = arguments.first().map(|it| self.shape(&it.expr));
        self.calls.push(Call {
            shape: shape.unwrap_or_default(),
            callee,
            arguments: Vec::from_iter(known.map(|constant| Some(constant?.text))),
            line: self.tree.line(span),
        });
    }
}

impl Visit for Facts<'_> {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        match expression_of(&call.callee) {
            Some(callee) => self.call(call.span, callee, &call.args),
            None => call.visit_children_with(self),
        }
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.call(
            new.span,
            new.callee.unwrap_parens(),
            new.args.as_deref().unwrap_or_default(),
        );
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        let (Pat::Ident(name), Some(value)) = (&declarator.name, &declarator.init) else {
            return declarator.visit_children_with(self);
        };
        self.assigned(&name.sym, value);
        self.given(value, Some(name.sym.as_str()));
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let variable = assignment.left.as_ident().map(|name| name.sym.as_str());
        let member = assignment
            .left
            .as_simple()
            .and_then(|target| target.as_member());
        if let (Some(name), AssignOp::Assign) = (variable, assignment.op) {
            self.assigned(name, &assignment.right);
        }
        assignment.left.visit_with(self);
        self.given(&assignment.right, variable.or(member.and_then(property_of)));
    }

    fn visit_key_value_prop(&mut self, property: &KeyValueProp) {
        self.given(&property.value, key_of(&property.key));
    }

    fn visit_lit(&mut self, literal: &Lit) {
        if let Lit::Str(text) = literal {
            self.string(text, None);
        }
    }
}

pub fn key_of(key: &PropName) -> Option<&str> {
    match key {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(text) => text.value.as_str(),
        _ => None,
    }
}
