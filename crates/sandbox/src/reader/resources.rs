//! Finds the look-ups and tables that a script names, so that they can be checked and loaded.
//!
//! A script may have a `lookup` or a `table` of its own. So a name must exist only where it is
//! plainly asked of the context, while a table is loaded wherever it might be.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use swc_common::BytePos;
use swc_ecma_ast::{
    CallExpr, DefaultDecl, Expr, Lit, MemberExpr, MemberProp, ModuleDecl, ObjectPat, ObjectPatProp,
    Pat, PropName,
};
use swc_ecma_visit::{Visit, VisitWith};

use super::tree::Tree;

const USUAL_NAMES: [&str; 2] = ["context", "ctx"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Lookup,
    Table,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Resources {
    pub named: Vec<Named>,
    /// Whether `table` is used otherwise than with a name that is spelled out.
    pub may_read_any_table: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Named {
    pub resource: Resource,
    pub name: String,
    pub is_certain: bool,
    /// The byte at which the call starts.
    pub offset: usize,
}

impl Resource {
    fn called(method: &str) -> Option<Self> {
        match method {
            "lookup" => Some(Self::Lookup),
            "table" => Some(Self::Table),
            _ => None,
        }
    }
}

impl Resources {
    pub fn find(tree: &Tree) -> Self {
        let mut finder = Finder {
            start: tree.start,
            contexts: BTreeSet::from(USUAL_NAMES.map(str::to_owned)),
            methods: BTreeSet::new(),
            found: Self::default(),
        };
        match context_parameter(tree) {
            Some(Pat::Ident(name)) => drop(finder.contexts.insert(name.id.sym.to_string())),
            Some(Pat::Object(pattern)) => finder.take_methods(pattern),
            _ => {}
        }
        tree.module.visit_with(&mut finder);
        finder.found
    }
}

struct Finder {
    start: BytePos,
    /// The names under which the script has its context.
    contexts: BTreeSet<String>,
    /// The methods that it has taken out of that, as in `(message, { lookup })`.
    methods: BTreeSet<String>,
    found: Resources,
}

impl Finder {
    fn take_methods(&mut self, pattern: &ObjectPat) {
        let plain = pattern.props.iter().filter_map(ObjectPatProp::as_assign);
        self.methods.extend(plain.map(|it| it.key.sym.to_string()));
    }

    fn named_by(&self, call: &CallExpr) -> Option<Named> {
        let (method, is_certain) = match call.callee.as_expr()?.unwrap_parens() {
            Expr::Ident(name) => (name.sym.to_string(), self.methods.contains(&*name.sym)),
            Expr::Member(member) => {
                let object = member.obj.as_ident();
                let is_context = object.is_some_and(|it| self.contexts.contains(&*it.sym));
                (property_of(member)?, is_context)
            }
            _ => return None,
        };
        Some(Named {
            resource: Resource::called(&method)?,
            name: literal(&call.args.first()?.expr)?,
            is_certain,
            offset: (call.span.lo - self.start).0 as usize,
        })
    }

    fn note_property(&mut self, name: &str) {
        self.found.may_read_any_table |= Resource::called(name) == Some(Resource::Table);
    }
}

impl Visit for Finder {
    fn visit_call_expr(&mut self, call: &CallExpr) {
        let Some(named) = self.named_by(call) else {
            return call.visit_children_with(self);
        };
        self.found.named.push(named);
        if let Some(member) = call.callee.as_expr().and_then(|it| it.as_member()) {
            member.obj.visit_with(self);
        }
        call.args.visit_with(self);
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        self.note_property(&property_of(member).unwrap_or_default());
        member.visit_children_with(self);
    }

    fn visit_object_pat_prop(&mut self, property: &ObjectPatProp) {
        match property {
            ObjectPatProp::Assign(plain) => self.note_property(&plain.key.sym),
            ObjectPatProp::KeyValue(renamed) => {
                if let PropName::Ident(key) = &renamed.key {
                    self.note_property(&key.sym);
                }
            }
            ObjectPatProp::Rest(_) => {}
        }
        property.visit_children_with(self);
    }
}

/// The second parameter of the function that is written as the default export.
fn context_parameter(tree: &Tree) -> Option<&Pat> {
    let mut declarations = tree.module.body.iter().filter_map(|it| it.as_module_decl());
    declarations.find_map(|declaration| match declaration {
        ModuleDecl::ExportDefaultDecl(export) => match &export.decl {
            DefaultDecl::Fn(written) => Some(&written.function.params.get(1)?.pat),
            _ => None,
        },
        ModuleDecl::ExportDefaultExpr(export) => second_parameter(&export.expr),
        _ => None,
    })
}

fn second_parameter(function: &Expr) -> Option<&Pat> {
    match function.unwrap_parens() {
        Expr::Arrow(arrow) => arrow.params.get(1),
        Expr::Fn(written) => Some(&written.function.params.get(1)?.pat),
        _ => None,
    }
}

fn property_of(member: &MemberExpr) -> Option<String> {
    match &member.prop {
        MemberProp::Ident(key) => Some(key.sym.to_string()),
        MemberProp::Computed(key) => literal(&key.expr),
        MemberProp::PrivateName(_) => None,
    }
}

fn literal(value: &Expr) -> Option<String> {
    match value.unwrap_parens() {
        Expr::Lit(Lit::Str(text)) => Some(text.value.to_atom_lossy().to_string()),
        Expr::Tpl(template) if template.exprs.is_empty() => {
            let text = template.quasis.first()?.cooked.as_ref()?;
            Some(text.to_atom_lossy().to_string())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that must exist, and whether any table may be read.
    fn found(code: &str) -> (Vec<String>, bool) {
        let found = Resources::find(&Tree::parse(code));
        let certain = found.named.into_iter().filter(|it| it.is_certain);
        let names = certain.map(|it| it.name).collect();
        (names, found.may_read_any_table)
    }

    #[test]
    fn name_must_exist_only_where_the_context_is_asked() {
        let code =
            "export default (m, c) => [c.lookup('a'), context.table(`b`), codes.lookup('c')]";
        assert_eq!(found(code), (vec!["a".into(), "b".into()], false));
        let code = "export default function (m, { lookup }) { lookup('a'); table('b') }";
        assert_eq!(found(code), (vec!["a".into()], false));
    }

    #[test]
    fn table_that_is_not_spelled_out_may_be_any() {
        for code in ["c.table(name)", "c?.table(name)", "const { table: t } = c"] {
            assert_eq!(found(code), (vec![], true), "{code}");
        }
    }
}
