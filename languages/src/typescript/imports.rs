//! `import` and `export` statements.

use rkg_graph::{
    DeclKind, Exposure, Expr, ExprId, Name, ScopeId, SiteKind, Space, SymbolKind, Visibility,
};
use rustc_hash::FxHashSet;

use super::definitions::{Definition, Standing};
use super::expressions::{is_function, key_name, string_fragment, uncast};
use super::{Walker, protocol};
use crate::builder::NewSymbol;
use crate::syntax::Node;

/// An export that `export *` does not pass on.
pub(super) const BY_NAME_ONLY: Exposure = Exposure {
    by_glob: false,
    ..Exposure::OUTWARD
};

#[derive(Default)]
pub(super) struct Exports {
    /// The file's own names that an export lists, apart from their declarations.
    listed: FxHashSet<Name>,
    /// The value that the module is, if it is given one.
    pub whole: Option<ExprId>,
    /// The properties that are assigned to `exports`.
    pub assigned: Vec<(Name, ExprId)>,
}

impl<'t> Walker<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        let clause = node.child("import_require_clause");
        let Some((module, path)) = self.source(clause.unwrap_or(node).field("source")) else {
            return;
        };
        if let Some(name) = clause.and_then(Node::first_child) {
            let value = self.module_value(module);
            return self.bind_import(name.name(), value);
        }
        for part in node.children_under("import_clause") {
            match part.kind() {
                "identifier" => {
                    let value = self.imported(module, path, "default".into(), part);
                    self.bind_import(part.name(), value);
                }
                "namespace_import" => {
                    part.children()
                        .for_each(|name| self.bind_import(name.name(), module));
                }
                _ => {
                    for (name, alias) in specifiers(part) {
                        let value = self.imported(module, path, key_name(name), name);
                        self.bind_import(alias, value);
                    }
                }
            }
        }
    }

    /// The module that a string names, with a site for it, and its path.
    pub(super) fn source(&mut self, string: Option<Node<'t>>) -> Option<(ExprId, &'t str)> {
        let path = string_fragment(string?)?;
        let module = self.b.file_module(path.name());
        self.b.site(SiteKind::Import, module, path);
        Some((module, path.text()))
    }

    pub(super) fn imported(
        &mut self,
        module: ExprId,
        path: &str,
        name: Name,
        at: Node<'t>,
    ) -> ExprId {
        let value = self.b.member(module, name, Space::ANY);
        let written = Name::from(&format!("{path}.{name}"));
        self.b.named_site(SiteKind::Import, value, at, written);
        value
    }

    fn bind_import(&mut self, name: Name, value: ExprId) {
        self.documentable.insert(name);
        self.b
            .bind(self.b.scope, name, Space::ANY, value, Exposure::LOCAL);
    }

    /// `import Short = Long.Name`.
    pub(super) fn import_alias(&mut self, node: Node<'t>, standing: Standing<'t>) {
        if let [name, target] = node.children().collect::<Vec<_>>()[..] {
            let value = self.entity(target, Space::ANY);
            self.b.bind(
                self.b.scope,
                name.name(),
                Space::ANY,
                value,
                standing.exposure,
            );
        }
    }

    pub(super) fn export(&mut self, node: Node<'t>) {
        let is_default = node.child("default").is_some();
        if let Some(declaration) = node.field("declaration") {
            let exposure = if is_default {
                Exposure::LOCAL
            } else {
                Exposure::PUBLIC
            };
            self.declaration(
                declaration,
                Standing {
                    statement: node,
                    exposure,
                },
            );
            if let Some(name) = declaration.field("name").filter(|_| is_default) {
                let value = self.own_name(name.name());
                self.export_as("default".into(), value);
            }
        } else if let Some(value) = node.field("value") {
            let value = self.exported_value("default".into(), node, value);
            self.export_as("default".into(), value);
        } else if node.child("=").is_some() {
            if let Some(value) = node.first_child() {
                let value = self.exported_value("exports".into(), node, value);
                self.export_whole(value);
            }
        } else {
            self.export_list(node);
        }
    }

    fn export_list(&mut self, node: Node<'t>) {
        let source = self.source(node.field("source"));
        for (name, alias) in node.child("export_clause").into_iter().flat_map(specifiers) {
            let value = match source {
                Some((module, path)) => self.imported(module, path, key_name(name), name),
                None => self.own_name(name.name()),
            };
            self.export_as(alias, value);
        }
        let Some((module, _)) = source else { return };
        if let Some(namespace) = node.child("namespace_export") {
            let name = namespace.first_child().map_or("default".into(), key_name);
            self.export_as(name, module);
        } else if node.child("*").is_some() {
            self.b.glob(module, Exposure::OUTWARD);
        }
    }

    /// A name as an export means it: in every space that it is declared in.
    fn own_name(&mut self, name: Name) -> ExprId {
        self.exports.listed.insert(name);
        self.b.lookup(name, Space::ANY)
    }

    fn export_as(&mut self, name: Name, value: ExprId) {
        let exposure = if name == "default" {
            BY_NAME_ONLY
        } else {
            Exposure::OUTWARD
        };
        self.b
            .bind(self.namespace, name, Space::ANY, value, exposure);
    }

    /// An expression that is exported as `name`. One that names nothing becomes a symbol.
    pub(super) fn exported_value(
        &mut self,
        name: Name,
        statement: Node<'t>,
        node: Node<'t>,
    ) -> ExprId {
        let core = uncast(node);
        let is_whole = matches!(&*name, "default" | "exports");
        let own_name = core
            .field("name")
            .filter(|_| is_whole && (is_function(core) || core.kind() == "class"));
        let name = own_name.map_or(name, Node::name);
        let at = own_name.unwrap_or(statement);
        let symbol = super::assignments::assignment_symbol(SymbolKind::Constant, at, statement);
        match core.kind() {
            "identifier" if !self.b.is_local(core.name()) && !self.is_exports(core) => {
                return self.own_name(core.name());
            }
            "identifier" | "member_expression" | "assignment_expression" => {
                return self.expression(node);
            }
            "object" if name == "exports" => return self.expression(node),
            _ if self.is_required(core) => return self.expression(node),
            _ => {}
        }

        let decl = if core.kind() == "class" {
            let new = NewSymbol {
                kind: SymbolKind::Class,
                body: core.field("body"),
                ..symbol
            };
            // In a scope of its own, where its name hides no other.
            let outer = self.b.enter_scope();
            let standing = Standing {
                statement,
                exposure: Exposure::OUTWARD,
            };
            let class = self.named_class(name, new, core, standing);
            self.b.scope = outer;
            class
        } else {
            let decl = self.b.data(name, ExprId::UNKNOWN);
            self.define(decl, Definition::new(symbol, Some(node)));
            decl
        };
        self.b.named(decl)
    }

    pub(super) fn finish_exports(&mut self, root: Node<'t>) {
        let is_module = root
            .child("import_statement")
            .or(root.child("export_statement"))
            .is_some();
        let is_commonjs = self.finish_commonjs();
        if self.is_ambient && !is_module {
            // A declaration file that is no module declares globals.
            let everything = self.b.decl(protocol::GLOBALS.into(), DeclKind::Module);
            self.b.facts[everything].members = Some(ScopeId::FILE);
            self.b
                .bind_decl(ScopeId::FILE, everything, Space::TYPE, Exposure::LOCAL);
        } else if is_module && !is_commonjs {
            self.hide_unexported();
        }
    }

    fn hide_unexported(&mut self) {
        let facts = &mut self.b.facts;
        for binding in facts[ScopeId::FILE].bindings.clone() {
            if let Expr::Decl(decl) = facts[binding.value]
                && let Some(symbol) = facts[decl].symbol
                && !binding.exposure.by_name
                && !self.exports.listed.contains(&binding.name)
            {
                facts[symbol].visibility = Visibility::File;
            }
        }
    }
}

/// Each entry of `{ name as alias }`: the name, and what it is called afterwards.
fn specifiers(list: Node<'_>) -> impl Iterator<Item = (Node<'_>, Name)> {
    list.children().filter_map(|entry| {
        let name = entry.field("name")?;
        Some((name, key_name(entry.field("alias").unwrap_or(name))))
    })
}
