//! Import statements, and `__all__`.

use rkg_graph::{Exposure, ExprId, Name, ScopeId, SiteKind, Space};
use rustc_hash::FxHashSet;

use super::expressions::plain_string;
use super::{Dialect, Walker};
use crate::syntax::Node;

/// What `__all__` says.
#[derive(Default)]
pub(super) struct Exports {
    listed: Option<FxHashSet<Name>>,
    /// Whether it also takes names from something other than string literals.
    is_computed: bool,
}

impl<'t, D: Dialect> Walker<'t, D> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        for entry in node.fields("name") {
            let dotted = entry.field("name").unwrap_or(entry);
            let module = self.b.module(dotted.text());
            self.b.site(SiteKind::Import, module, dotted);
            // `import a.b` binds `a`, and `import a.b as c` binds `a.b`.
            let (name, value) = match (entry.field("alias"), dotted.first_child()) {
                (Some(alias), _) => (alias, module),
                (None, Some(top)) => (top, self.b.module(top.text())),
                (None, None) => continue,
            };
            if is_typing(dotted.text()) {
                self.typing.insert(name.name(), Name::default());
            }
            self.bind_import(name, value);
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'t>) {
        let Some(path) = node.field("module_name") else {
            return;
        };
        let module = self.b.module(path.text());
        self.b.site(SiteKind::Import, module, path);
        if node.child("wildcard_import").is_some() {
            self.b.glob(module, Exposure::PUBLIC);
        }
        for entry in node.fields("name") {
            let name = entry.field("name").unwrap_or(entry);
            let local = entry.field("alias").unwrap_or(name);
            let value = self.b.member(module, name.name(), Space::ANY);
            let dot = if path.text().ends_with('.') { "" } else { "." };
            let written = Name::from(&[path.text(), dot, name.text()].concat());
            self.b.named_site(SiteKind::Import, value, name, written);
            if is_typing(path.text()) {
                self.typing.insert(local.name(), name.name());
            }
            self.bind_import(local, value);
        }
    }

    fn bind_import(&mut self, name: Node<'t>, value: ExprId) {
        if self.in_function() {
            return self.assign_name(name, value);
        }
        let scope = self.b.scope;
        self.b
            .bind(scope, name.name(), Space::ANY, value, Exposure::PUBLIC);
    }

    pub(super) fn note_exports(&mut self, target: Node<'t>, names: Option<Node<'t>>) {
        if target.text() != "__all__" {
            return;
        }
        let listed = self.exports.listed.get_or_insert_default();
        for node in names.into_iter().flat_map(Node::subtree) {
            listed.extend(plain_string(node).map(Node::name));
            self.exports.is_computed |= node.kind() == "identifier";
        }
    }

    /// `__all__.extend([...])` and `__all__.append(...)`.
    pub(super) fn note_exports_call(&mut self, function: Node<'t>, arguments: Node<'t>) {
        if let Some(object) = function.field("object") {
            self.note_exports(object, Some(arguments));
        }
    }

    /// Settles which of the module's names a star import takes.
    pub fn apply_exports(&mut self) {
        for binding in &mut self.b.facts[ScopeId::FILE].bindings {
            let is_public = !binding.name.starts_with('_');
            binding.exposure.by_glob = match &self.exports.listed {
                Some(listed) => {
                    listed.contains(&binding.name) || is_public && self.exports.is_computed
                }
                None => is_public,
            };
        }
    }
}

fn is_typing(module: &str) -> bool {
    matches!(module, "typing" | "typing_extensions" | "collections.abc")
}

/// The modules that the statements at the top of a file import, or import from.
pub(crate) fn imported_modules(root: Node<'_>) -> impl Iterator<Item = &str> {
    let entries = root.children().flat_map(|node| match node.kind() {
        "import_statement" => node.fields("name"),
        _ => node.fields("module_name"),
    });
    entries.map(|entry| entry.field("name").unwrap_or(entry).text())
}
