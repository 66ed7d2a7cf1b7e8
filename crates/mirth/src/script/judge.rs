//! Finds what a script uses that the library lacks, or does not give exactly as Mirth does.

use std::collections::{BTreeSet, HashMap, HashSet};

use swc_common::{Span, Spanned};
use swc_ecma_ast::{
    AssignExpr, CallExpr, CatchClause, Expr, Ident, MemberExpr, PropName, ThrowStmt,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::facts::{Call, key_of};
use super::names::{Name, bound_by};
use super::provided::PROVIDED;
use super::remedies;
use super::tree::{Tree, expression_of, path_of, property_of, text_of};
use crate::finding::Finding;

const JAVA_ROOTS: [&str; 7] = ["Packages", "java", "javax", "org", "com", "edu", "net"];

/// Properties that Rhino acts on, or fills in.
const RHINO_PROPERTIES: [&str; 6] = [
    "__iterator__",
    "__noSuchMethod__",
    "__parent__",
    "__count__",
    "rhinoException",
    "arity",
];

#[derive(Default)]
pub struct Judged {
    pub findings: Vec<Finding>,
    pub unknown_methods: Vec<Name>,
    pub members: BTreeSet<String>,
    pub imported: BTreeSet<String>,
}

pub fn judge(tree: &Tree, free: &[(Span, Name)], calls: &[Call]) -> Judged {
    let assigned = free.iter().filter(|(_, name)| name.is_assigned);
    let assigned: HashSet<_> = assigned.map(|(_, name)| &name.name).collect();
    let untouched = free
        .iter()
        .filter(|(_, name)| !assigned.contains(&name.name));
    let mut judge = Judge {
        tree,
        globals: untouched.map(|(span, _)| *span).collect(),
        imported_classes: HashMap::new(),
        errors: Vec::new(),
        result: Judged::default(),
    };
    tree.script.visit_with(&mut judge);

    let mut judged = judge.result;
    judged.imported.extend(judge.imported_classes.into_keys());
    judged
        .unknown_methods
        .retain(|method| !judged.members.contains(&method.name));
    judged
        .findings
        .extend(calls.iter().filter_map(remedies::for_arguments));
    judged
}

struct Judge<'a> {
    tree: &'a Tree,
    /// Where it names a global that it never assigns.
    globals: HashSet<Span>,
    /// From the simple name to the full one.
    imported_classes: HashMap<String, String>,
    /// The variables of the `catch` clauses around, unless their use here stays out of all output.
    errors: Vec<String>,
    result: Judged,
}

impl Judge<'_> {
    fn global<'e>(&self, expression: &'e Expr) -> Option<&'e str> {
        let name = expression
            .as_ident()
            .filter(|name| self.globals.contains(&name.span))?;
        Some(&name.sym)
    }

    /// `java.util.Date.parse`, without `Packages`, if the expression is such a name.
    fn java_path<'e>(&self, expression: &'e Expr) -> Option<Vec<&'e str>> {
        let (start, mut names) = path_of(expression);
        let root = self
            .global(start)
            .filter(|root| JAVA_ROOTS.contains(root))?;
        if root != "Packages" {
            names.insert(0, root);
        }
        Some(names)
    }

    /// Gives how many of the path's names it has judged.
    fn check_java(&mut self, path: &[&str], line: usize) -> usize {
        let mut classes = (1..=path.len())
            .rev()
            .map(|length| (length, path[..length].join(".")));
        let Some((length, class)) = classes.find(|(_, class)| PROVIDED.classes.contains_key(class))
        else {
            let class = path
                .iter()
                .position(|name| name.starts_with(char::is_uppercase));
            let name = path[..class.map_or(path.len(), |at| at + 1)].join(".");
            self.result.findings.push(remedies::for_class(&name, line));
            return path.len();
        };
        let Some(members) = &PROVIDED.classes[&class] else {
            return length;
        };
        self.check_member(&class, members, path.get(length), line);
        length + 1
    }

    fn check_member(
        &mut self,
        owner: &str,
        members: &BTreeSet<String>,
        member: Option<&&str>,
        line: usize,
    ) {
        if let Some(member) = member
            && !members.contains(*member)
            && !matches!(*member, "prototype" | "call" | "apply")
            && !self.result.members.contains(*member)
        {
            self.result
                .findings
                .push(remedies::for_member(owner, member, line));
        }
    }

    /// Checks a name such as `DateUtil.getDate`, and says whether that has judged its last part too.
    fn check_path(&mut self, expression: &Expr) -> Option<bool> {
        let line = self.tree.line(expression.span());
        if let Some(path) = self.java_path(expression) {
            return Some(self.check_java(&path, line) >= path.len());
        }
        let (start, names) = path_of(expression);
        let global = self.global(start)?;
        let members = match self.imported_classes.get(global) {
            Some(class) => PROVIDED.classes.get(class)?.as_ref()?,
            None => PROVIDED.globals.get(global)?.as_ref()?,
        };
        self.check_member(global, members, names.first(), line);
        Some(names.len() <= 1)
    }

    fn import(&mut self, function: &str, argument: &Expr) {
        let Some(path) = self.java_path(argument) else {
            return argument.visit_with(self);
        };
        let mut package = &path[..];
        if function == "importClass" {
            self.check_java(&path, self.tree.line(argument.span()));
            // Mirth imports the class's whole package.
            package = &path[..path.len().saturating_sub(1)];
        }
        let package = package.join(".");
        let classes = PROVIDED.classes_in(&package);
        self.imported_classes
            .extend(classes.map(|class| (class.to_owned(), format!("{package}.{class}"))));
    }

    fn check_method(&mut self, callee: &Expr) {
        let names = path_of(callee).1;
        let judged = self.check_path(callee);
        if judged.is_none() {
            callee.visit_with(self);
        }
        if let Some(name) = names.last()
            && judged != Some(true)
            && !PROVIDED.methods.contains(*name)
        {
            let (name, line) = (name.to_string(), self.tree.last_line(callee.span()));
            self.result.unknown_methods.push(Name {
                name,
                line,
                is_assigned: false,
            });
        }
    }

    fn without_errors(&mut self, node: &impl VisitWith<Self>) {
        let errors = std::mem::take(&mut self.errors);
        node.visit_with(self);
        self.errors = errors;
    }
}

/// The old way to read JSON, `eval("(" + text + ")")`.
fn is_json_idiom(call: &CallExpr) -> bool {
    let outer = call
        .args
        .first()
        .and_then(|argument| argument.expr.as_bin());
    outer.is_some_and(|outer| {
        let opening = outer.left.as_bin().and_then(|inner| text_of(&inner.left));
        (opening, text_of(&outer.right)) == (Some("("), Some(")"))
    })
}

impl Visit for Judge<'_> {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let Some(callee) = expression_of(&call.callee) else {
            return call.visit_children_with(self);
        };
        match self.global(callee) {
            Some(function @ ("importPackage" | "importClass")) => {
                return call
                    .args
                    .iter()
                    .for_each(|argument| self.import(function, &argument.expr));
            }
            Some("eval") if is_json_idiom(call) => {}
            _ => self.check_method(callee),
        }
        if let (Some("defineProperty"), Some(key)) =
            (path_of(callee).1.last().copied(), call.args.get(1))
        {
            self.result
                .members
                .extend(text_of(&key.expr).map(str::to_owned));
        }
        match self.global(path_of(callee).0) {
            Some("logger" | "alerts") => self.without_errors(&call.args),
            _ => call.args.visit_with(self),
        }
    }

    fn visit_throw_stmt(&mut self, statement: &ThrowStmt) {
        self.without_errors(&*statement.arg);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        let outer = self.errors.len();
        self.errors.extend(bound_by(&clause.param));
        clause.body.visit_with(self);
        self.errors.truncate(outer);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let member = assignment
            .left
            .as_simple()
            .and_then(|target| target.as_member());
        let property = member.and_then(property_of);
        self.result.members.extend(property.map(str::to_owned));
        if member.is_some_and(|member| self.global(&member.obj) == Some("XML")) {
            let value = assignment
                .right
                .as_lit()
                .and_then(|literal| literal.as_bool());
            let line = self.tree.line(assignment.span);
            let finding = remedies::for_xml_setting(property, value.map(|it| it.value), line);
            self.result.findings.extend(finding);
        }
        assignment.visit_children_with(self);
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        self.result.members.extend(key_of(key).map(str::to_owned));
        key.visit_children_with(self);
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        if let Some(name) = property_of(member).filter(|name| RHINO_PROPERTIES.contains(name)) {
            let line = self.tree.last_line(member.span);
            self.result
                .findings
                .push(remedies::for_member("Rhino's objects", name, line));
        }
        // Its object is the start of a name that has been checked, or something else.
        match property_of(member) {
            Some(_) if member.obj.is_member() => member.obj.visit_children_with(self),
            _ => member.visit_children_with(self),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if self.check_path(expression).is_none() {
            expression.visit_children_with(self);
        }
    }

    fn visit_ident(&mut self, name: &Ident) {
        let line = self.tree.line(name.span);
        if self.errors.iter().any(|error| name.sym == **error) {
            self.result.findings.push(remedies::for_error_text(line));
        }
        if self.globals.contains(&name.span) && name.sym == "eval" {
            self.result.findings.push(remedies::for_eval(line));
        }
    }
}
