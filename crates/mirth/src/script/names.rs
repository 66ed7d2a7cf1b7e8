//! Which names a script declares, and which it takes from outside.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    ArrowExpr, AssignExpr, BindingIdent, CallExpr, CatchClause, Decl, Expr, FnDecl, FnExpr,
    Function, Ident, Prop, Stmt, UnaryExpr, UnaryOp, VarDeclarator, WithStmt,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::tree::{Tree, expression_of, property_of};

const GLOBAL_OBJECT: &str = "globalThis";

/// Globals of browsers and Node. A library that asks for one with `typeof` does without it.
const OF_OTHER_HOSTS: [&str; 12] = [
    "Buffer", "Intl", "console", "define", "document", "exports", "global", "module", "process",
    "require", "self", "window",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub name: String,
    pub line: usize,
    pub is_assigned: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    pub lines: RangeInclusive<usize>,
    pub is_function: bool,
    /// Rhino gives some functions a scope of their own. In a code template, such a one does not see
    /// the default XML namespace of the transformer that calls it.
    pub has_own_scope: bool,
}

pub fn declared(tree: &Tree) -> Vec<Declared> {
    let mut declared = Vec::new();
    for statement in &tree.script.body {
        let function = statement.as_decl().and_then(Decl::as_fn_decl);
        let span = statement.span();
        declared.extend(declarations_in(statement).into_iter().map(|name| Declared {
            name,
            lines: tree.line(span)..=tree.last_line(span),
            is_function: function.is_some(),
            has_own_scope: function.is_some_and(|declaration| needs_scope(&declaration.function)),
        }));
    }
    declared
}

pub fn has_statements(tree: &Tree) -> bool {
    let is_inert = |statement: &Stmt| matches!(statement, Stmt::Decl(Decl::Fn(_)) | Stmt::Empty(_));
    !tree.script.body.iter().all(is_inert)
}

pub struct Free {
    /// Each use of a name that is declared nowhere around it.
    pub uses: Vec<(Span, Name)>,
    /// Whether it asks for a loader of modules, as a library for browsers and Node does.
    pub is_portable_library: bool,
}

pub fn free(tree: &Tree) -> Free {
    let scopes = vec![HashSet::from_iter(declarations_in(&tree.script))];
    let mut uses = FreeUses {
        tree,
        scopes,
        found: Vec::new(),
        tested: HashSet::new(),
        global_objects: vec![GLOBAL_OBJECT.to_owned()],
    };
    tree.script.visit_with(&mut uses);
    uses.found
        .retain(|(_, it)| !uses.tested.contains(it.name.as_str()));
    Free {
        is_portable_library: ["define", "module"]
            .iter()
            .all(|it| uses.tested.contains(it)),
        uses: uses.found,
    }
}

/// What a node declares for the function that it is in. A block's `let` counts for all of that.
fn declarations_in(node: &impl VisitWith<Declarations>) -> Vec<String> {
    let mut declarations = Declarations(Vec::new());
    node.visit_with(&mut declarations);
    declarations.0
}

struct Declarations(Vec<String>);

impl Visit for Declarations {
    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        self.0.extend(bound_by(&declarator.name));
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        self.0.push(declaration.ident.sym.to_string());
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

pub fn bound_by(pattern: &impl VisitWith<Bindings>) -> Vec<String> {
    let mut bindings = Bindings(Vec::new());
    pattern.visit_with(&mut bindings);
    bindings.0
}

pub struct Bindings(Vec<String>);

impl Visit for Bindings {
    fn visit_binding_ident(&mut self, binding: &BindingIdent) {
        self.0.push(binding.sym.to_string());
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

struct FreeUses<'a> {
    tree: &'a Tree,
    scopes: Vec<HashSet<String>>,
    found: Vec<(Span, Name)>,
    tested: HashSet<&'static str>,
    /// The names under which the global object is known here.
    global_objects: Vec<String>,
}

impl FreeUses<'_> {
    fn note(&mut self, identifier: &Ident, is_assigned: bool) {
        let name = identifier.sym.as_str();
        if !self.scopes.iter().any(|scope| scope.contains(name)) {
            let (name, line) = (name.to_owned(), self.tree.line(identifier.span));
            self.found.push((
                identifier.span,
                Name {
                    name,
                    line,
                    is_assigned,
                },
            ));
        }
    }

    fn within(&mut self, names: Vec<String>, node: &impl VisitWith<Self>) {
        self.scopes.push(HashSet::from_iter(names));
        node.visit_children_with(self);
        self.scopes.pop();
    }
}

impl Visit for FreeUses<'_> {
    fn visit_function(&mut self, function: &Function) {
        let arguments = vec!["arguments".to_owned()];
        let names = [
            bound_by(&function.params),
            declarations_in(&function.body),
            arguments,
        ];
        self.within(names.concat(), function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        let names = [bound_by(&arrow.params), declarations_in(&*arrow.body)];
        self.within(names.concat(), arrow);
    }

    fn visit_fn_expr(&mut self, function: &FnExpr) {
        let name = function.ident.iter().map(|name| name.sym.to_string());
        self.within(name.collect(), function);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        self.within(bound_by(&clause.param), clause);
    }

    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        if let (UnaryOp::TypeOf, Some(name)) = (unary.op, unary.arg.unwrap_parens().as_ident()) {
            let foreign = OF_OTHER_HOSTS.iter().find(|other| name.sym == **other);
            self.tested.extend(foreign.copied());
        }
        unary.visit_children_with(self);
    }

    /// A library gets the global object as in `(function (root) { … })(this)`.
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let outer = self.global_objects.len();
        if let Some(Expr::Fn(callee)) = expression_of(&call.callee) {
            let pairs = callee.function.params.iter().zip(&call.args);
            let given = pairs.filter(|(_, argument)| argument.expr.is_ident_ref_to(GLOBAL_OBJECT));
            self.global_objects
                .extend(given.flat_map(|(parameter, _)| bound_by(parameter)));
        }
        call.visit_children_with(self);
        self.global_objects.truncate(outer);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if let Some(member) = assignment
            .left
            .as_simple()
            .and_then(|target| target.as_member())
            && self
                .global_objects
                .iter()
                .any(|name| member.obj.is_ident_ref_to(name.as_str()))
            && let Some(name) = property_of(member)
        {
            let (name, line) = (name.to_owned(), self.tree.line(member.span));
            self.found.push((
                member.span,
                Name {
                    name,
                    line,
                    is_assigned: true,
                },
            ));
        }
        assignment.visit_children_with(self);
    }

    fn visit_binding_ident(&mut self, binding: &BindingIdent) {
        self.note(&binding.id, true);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(name) => self.note(name, false),
            _ => property.visit_children_with(self),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Ident(name) => self.note(name, false),
            _ => expression.visit_children_with(self),
        }
    }
}

fn needs_scope(function: &Function) -> bool {
    let mut search = ScopeSearch(false);
    function.body.visit_with(&mut search);
    search.0
}

struct ScopeSearch(bool);

impl Visit for ScopeSearch {
    fn visit_function(&mut self, _: &Function) {
        self.0 = true;
    }

    fn visit_arrow_expr(&mut self, _: &ArrowExpr) {
        self.0 = true;
    }

    fn visit_catch_clause(&mut self, _: &CatchClause) {
        self.0 = true;
    }

    fn visit_with_stmt(&mut self, _: &WithStmt) {
        self.0 = true;
    }

    fn visit_ident(&mut self, name: &Ident) {
        self.0 |= matches!(name.sym.as_str(), "arguments" | "eval");
    }
}
