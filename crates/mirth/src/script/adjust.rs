//! The pass over a script's tree, which mends what means something else in Rhino.

use std::collections::HashSet;
use std::ops::Range;

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    ArrowExpr, AssignExpr, CallExpr, Expr, ForStmt, Function, Ident, Stmt, ThisExpr, UpdateExpr,
    VarDecl, VarDeclKind,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::names::{self, bound_by};
use super::provided::is_provided;
use super::tree::{Tree, expression_of, property_of};
use crate::finding::Finding;

const DEFAULT_NAMESPACE: &str = "rhino.defaultNamespace";

/// The mended code, if anything needed mending. `item` is the parameter of XML filters.
pub fn adjusted(tree: &Tree, item: &str, findings: &mut Vec<Finding>) -> Option<String> {
    let mut pass = Pass {
        tree,
        item,
        free: HashSet::from_iter(names::free(tree).uses.into_iter().map(|(span, _)| span)),
        function: Body::default(),
        is_in_function: false,
        is_in_filter: false,
        loop_variables: Vec::new(),
        edits: Vec::new(),
        findings,
    };
    tree.script.visit_with(&mut pass);
    let mut edits = pass.edits;
    edits.sort_by_key(|(range, _)| (range.start, range.end));

    let (mut code, mut copied) = (String::new(), 0);
    for (range, text) in &edits {
        code.push_str(tree.code.get(copied..range.start)?);
        code.push_str(text);
        copied = range.end;
    }
    (!edits.is_empty()).then(|| code + &tree.code[copied..])
}

/// What is known of the function, or the top level, that the pass is in.
#[derive(Default)]
struct Body {
    statements: usize,
    loops: usize,
    constants: HashSet<String>,
    sets_namespace: bool,
}

struct Pass<'a> {
    tree: &'a Tree,
    item: &'a str,
    free: HashSet<Span>,
    function: Body,
    is_in_function: bool,
    is_in_filter: bool,
    /// The `let` variables of the loops around, and whether the pass is in a function inside the loop
    /// that may be called later.
    loop_variables: Vec<(String, bool)>,
    edits: Vec<(Range<usize>, String)>,
    findings: &'a mut Vec<Finding>,
}

impl Pass<'_> {
    fn report(&mut self, span: Span, problem: String, remedy: &str) {
        self.findings
            .push(Finding::needs_work(self.tree.line(span), problem, remedy));
    }

    fn check_assigned(&mut self, name: Option<&Ident>) {
        if let Some(name) = name
            && self.function.constants.contains(name.sym.as_str())
        {
            let problem = format!(
                "Mirth ignores this assignment, since `{}` is a `const`.",
                name.sym
            );
            self.report(
                name.span,
                problem,
                "Remove the assignment, or declare the variable with `var`.",
            );
        }
    }

    /// Inside a filter, a name is first that of the item's children.
    fn name_in_filter(&mut self, name: &Ident) {
        let (item, word) = (self.item, name.sym.as_str());
        let text = match self.free.contains(&name.span) {
            _ if word == item => return,
            true if is_provided(word) && !word.starts_with(char::is_lowercase) => return,
            true if matches!(word, "rhino" | "undefined") => return,
            true => format!("rhino.within({item}, '{word}')"),
            false => format!("rhino.within({item}, '{word}', {word})"),
        };
        self.edits.push((self.tree.range(name.span), text));
    }

    /// `default xml namespace` lasts until its function returns.
    fn restore_namespace_after(&mut self, body: Span) {
        let Range { start, end } = self.tree.range(body);
        let before = format!(" var outerNamespace = {DEFAULT_NAMESPACE}; try {{");
        let after = format!("}} finally {{ {DEFAULT_NAMESPACE} = outerNamespace; }} ");
        self.edits
            .extend([(start + 1..start + 1, before), (end - 1..end - 1, after)]);
    }

    fn inside_function(&mut self, is_called_at_once: bool, visit: impl FnOnce(&mut Self)) -> Body {
        let outer = std::mem::take(&mut self.function);
        let variables = self.loop_variables.clone();
        for (_, is_captured) in &mut self.loop_variables {
            *is_captured |= !is_called_at_once;
        }
        visit(self);
        self.loop_variables = variables;
        std::mem::replace(&mut self.function, outer)
    }

    fn function(&mut self, function: &Function, is_called_at_once: bool) {
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        let body =
            self.inside_function(is_called_at_once, |pass| function.visit_children_with(pass));
        self.is_in_function = was_in_function;
        if body.sets_namespace {
            self.restore_namespace_after(function.body.span());
        }
    }

    fn arrow(&mut self, arrow: &ArrowExpr, is_called_at_once: bool) {
        let is_filter = bound_by(&arrow.params) == [self.item];
        let was_in_filter = self.is_in_filter;
        self.is_in_filter |= is_filter;
        self.inside_function(is_called_at_once, |pass| arrow.visit_children_with(pass));
        self.is_in_filter = was_in_filter;
    }
}

impl Visit for Pass<'_> {
    fn visit_function(&mut self, function: &Function) {
        self.function(function, false);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.arrow(arrow, false);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let callee = expression_of(&call.callee);
        if !callee.is_some_and(Expr::is_ident) {
            call.callee.visit_with(self);
        }
        let method = callee.and_then(Expr::as_member).and_then(property_of);
        let may_keep = matches!(method, Some("push" | "unshift" | "put" | "add"));
        for argument in &call.args {
            match &*argument.expr {
                Expr::Fn(callback) => self.function(&callback.function, !may_keep),
                Expr::Arrow(callback) => self.arrow(callback, !may_keep),
                other => other.visit_with(self),
            }
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        use Stmt::{DoWhile, For, ForIn, ForOf, While};
        let is_loop = matches!(
            statement,
            For(_) | ForIn(_) | ForOf(_) | While(_) | DoWhile(_)
        );
        self.function.statements += 1;
        self.function.loops += usize::from(is_loop);
        statement.visit_children_with(self);
        self.function.loops -= usize::from(is_loop);
        self.function.statements -= 1;
    }

    fn visit_for_stmt(&mut self, statement: &ForStmt) {
        let outer = self.loop_variables.len();
        let declaration = statement.init.as_ref().and_then(|init| init.as_var_decl());
        if let Some(declaration) = declaration.filter(|it| it.kind == VarDeclKind::Let) {
            let names = bound_by(&declaration.decls).into_iter();
            self.loop_variables.extend(names.map(|name| (name, false)));
        }
        statement.visit_children_with(self);
        self.loop_variables.truncate(outer);
    }

    /// Rhino's `const` belongs to the whole function, and is set only once.
    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        if declaration.kind == VarDeclKind::Const {
            self.function.constants.extend(bound_by(&declaration.decls));
            let start = self.tree.range(declaration.span).start;
            if self.function.loops > 0 {
                let problem = "In Mirth, a `const` in a loop keeps its first value in every round.";
                let remedy =
                    "Move it before the loop to keep that, or use `let` to get each round's value.";
                self.report(declaration.span, problem.to_owned(), remedy);
            } else if self.function.statements > 1 {
                self.edits
                    .push((start..start + "const".len(), "var".to_owned()));
            }
        }
        declaration.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let target = &self.tree.code[self.tree.range(assignment.left.span())];
        self.function.sets_namespace |= target == DEFAULT_NAMESPACE;
        self.check_assigned(assignment.left.as_ident().map(|binding| &binding.id));
        assignment.visit_children_with(self);
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        match update.arg.as_ident() {
            Some(name) => self.check_assigned(Some(name)),
            None => update.visit_children_with(self),
        }
    }

    /// A module has no `this`.
    fn visit_this_expr(&mut self, this: &ThisExpr) {
        if !self.is_in_function {
            self.edits
                .push((self.tree.range(this.span), "globalThis".to_owned()));
        }
    }

    fn visit_ident(&mut self, name: &Ident) {
        if name.sym == "await" {
            let problem = "`await` is a reserved word in Pathways.".to_owned();
            self.report(name.span, problem, "Give the variable another name.");
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        let Expr::Ident(name) = expression else {
            return expression.visit_children_with(self);
        };
        if self
            .loop_variables
            .iter()
            .any(|(other, is_captured)| *is_captured && name.sym == **other)
        {
            let problem = format!(
                "In Mirth, the functions made in this loop share one `{}`.",
                name.sym
            );
            self.report(name.span, problem, "Declare it with `var` to keep that.");
        }
        if self.is_in_filter {
            self.name_in_filter(name);
        }
    }
}
