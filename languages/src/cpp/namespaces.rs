//! Namespaces, and the three kinds of `using` that bring names from one into another.

use rkg_graph::{Exposure, ExprId, Glob, Name, ScopeId, Space};

use super::names::Path;
use super::rules::{ANYWHERE, ELSEWHERE, INCLUDED};
use super::tables::{IMPORTED, USING};
use super::{Home, PRELUDE, Walker, joined};
use crate::builder::Walk;
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

/// How many using-directives stand on one level with the namespace that has them.
const MAX_LEVEL_GLOBS: usize = 32;
/// How many of a file's namespaces are searched beyond the files that it includes.
const MAX_LAST_RESORTS: usize = 8;

impl Walker<'_> {
    pub(super) fn open_file(&mut self) {
        if self.file_type != PRELUDE {
            self.enter_namespace(Name::default());
        }
    }

    fn enter_namespace(&mut self, path: Name) {
        self.at.namespace = Some(path);
        let table = self.table(path);
        if self.file_type == PRELUDE {
            self.b.scope = table;
            return;
        }
        self.b.enter_scope();
        let included = self.module(INCLUDED, &path);
        self.b.glob(included, Exposure::LOCAL).privileged = true;

        // The top scope is the last that a lookup comes to.
        let last_resort = glob(self.module(ELSEWHERE, &path), Exposure::LOCAL);
        let globs = &mut self.b.facts[ScopeId::FILE].globs;
        if !path.is_empty() && globs.len() < MAX_LAST_RESORTS && !globs.contains(&last_resort) {
            globs.push(last_resort);
        }
    }

    /// A namespace as a value.
    pub(super) fn module(&mut self, reach: char, path: &str) -> ExprId {
        self.b.file_module(format!("{reach}{path}").as_str())
    }

    pub(super) fn namespace_definition(&mut self, node: Node<'_>) {
        let written = node.field("name");
        let parts = written.into_iter().flat_map(Node::subtree);
        let names: Vec<_> = parts
            .filter(|it| it.kind() == "namespace_identifier")
            .collect();
        self.in_block(|this| {
            this.at.is_anonymous |= names.is_empty();
            for name in names {
                // What is in an inline namespace is in the one around it.
                if node.child("inline").is_some() {
                    let outer = this.module(ANYWHERE, &this.namespace());
                    this.bind(name.name(), Space::TYPE, outer, name);
                } else {
                    this.enter_namespace(joined(&this.namespace(), name.text()));
                }
            }
            if let Some(body) = node.field("body") {
                this.items(body);
            }
        });
    }

    pub(super) fn namespace_alias(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let parts = node
            .descendants()
            .filter(|it| it.kind() == "namespace_identifier");
        let mut target = None;
        for part in parts.filter(|part| *part != name) {
            target = Some(match target {
                Some(outer) => self.b.member(outer, part.name(), Space::TYPE),
                None => self.b.lookup(part.name(), Space::TYPE),
            });
        }
        self.open_local_scope();
        self.bind(
            name.name(),
            Space::TYPE,
            target.unwrap_or(ExprId::UNKNOWN),
            name,
        );
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(path) = node.children().last().map(Path::of) else {
            return;
        };
        if node.child("namespace").is_some() || node.child("enum").is_some() {
            let namespace = self.path(&path, Space::TYPE);
            return self.use_all(namespace, node);
        }
        let name = path.name();
        let Some(outer) = self.qualifier(&path) else {
            return;
        };
        self.open_local_scope();
        if path
            .scopes
            .last()
            .is_some_and(|class| Path::of(*class).name() == name)
            && matches!(self.at.home, Home::Class(_))
        {
            let inherited = self.b.member(outer, CONSTRUCTOR, Space::FUNCTION);
            return self.bind(CONSTRUCTOR.into(), Space::FUNCTION, inherited, node);
        }
        let value = self.b.member(outer, name, Space::ANY);
        self.b.read(value, path.identifier());
        self.bind(name, IMPORTED, value, node);
    }

    /// The directive holds from here on, in a scope that the lookup of its own name does not pass.
    fn use_all(&mut self, namespace: ExprId, node: Node<'_>) {
        let outer = self.b.enter_scope();
        let (inner, level) = (self.b.scope, &self.b.facts[outer]);
        let is_level = level.bindings.is_empty() && level.globs.len() < MAX_LEVEL_GLOBS;
        if self.at.home == Home::Namespace && is_level {
            self.b.facts[inner] = level.clone();
        }
        self.b.facts[inner]
            .globs
            .push(glob(namespace, Exposure::LOCAL));

        // A header's directive holds in the files that include it. A source file's own is in its
        // table only to be there when the namespace is opened again.
        let is_header = matches!(self.file_type, super::HEADER | super::SHARED_HEADER);
        if self.at.home == Home::Namespace && (is_header || !self.namespace().is_empty()) {
            self.lend(namespace, node);
        }
    }

    /// Lets the current namespace answer, in any file, for the names that `other` has.
    pub(super) fn lend(&mut self, other: ExprId, at: Node<'_>) {
        let table = self.table(self.namespace());
        let (globs, lent) = (
            &mut self.b.facts[table].globs,
            glob(other, Exposure::OUTWARD),
        );
        if globs.len() < MAX_LEVEL_GLOBS && !globs.contains(&lent) {
            globs.push(lent);
            self.bind(USING.into(), Space::TYPE, ExprId::UNKNOWN, at);
        }
    }

    /// Makes a scope for what a block declares from here to its end.
    pub(super) fn open_local_scope(&mut self) {
        if self.at.home == Home::Block {
            self.b.enter_scope();
        }
    }
}

fn glob(of: ExprId, exposure: Exposure) -> Glob {
    Glob {
        of,
        exposure,
        privileged: true,
    }
}
