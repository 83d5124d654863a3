//! The top of a file: its package and its imports, and what other files see of it.

use rkg_graph::{Binding, Exposure, ExprId, Name, ScopeId, SiteKind, Space};
use rustc_hash::FxHashSet;

use super::{Home, PRELUDE, Walker, name_of};
use crate::java::jvm::{import_all, open_package, qualified_type};
use crate::java::packages::ON_DEMAND;
use crate::spelling::{dotted, is_capitalised};
use crate::syntax::Node;

impl Walker {
    pub(super) fn file(&mut self, root: Node<'_>) {
        let mut nodes = root.descendants();
        let header = nodes.find(|node| node.kind() == "package_header");
        let package = header.map_or(Vec::new(), written_names);
        self.package = names(&package);
        open_package(&mut self.b, &self.package);
        self.note_package(&names(&package));
        self.name_facade(root);
        self.members(root, Home::File);
    }

    /// A function competes with its overloads in the package's other files, so it is sought there.
    /// But a type of its name, or a namesake that only this file sees, would then hide it.
    pub(super) fn join_overloads(&mut self) {
        let bindings = &mut self.b.facts[ScopeId::FILE].bindings;
        let hides = |one: &&Binding| !one.exposure.by_name || one.space.meets(Space::TYPE);
        let own = bindings.iter().filter(hides);
        let own: FxHashSet<Name> = own.map(|one| one.name).collect();
        let imports = bindings.iter().filter(|one| one.space == Space::ANY);
        let imports: FxHashSet<Name> = imports.map(|one| one.name).collect();
        // What is imported by name comes before the package, and so before the file's own part.
        for binding in bindings.iter_mut().filter(|one| one.exposure.by_name) {
            binding.exposure.inside &= !imports.contains(&binding.name);
        }
        for binding in bindings.iter_mut().filter(|one| !own.contains(&one.name)) {
            binding.exposure.inside &= binding.space.meets(Space::TYPE.with(Space::DATA));
        }
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let nodes = written_names(node);
        let Some(last) = nodes.last() else {
            return;
        };
        let path = names(&nodes);
        self.note_package(&path);
        if node.child("wildcard_import").is_some() {
            return import_all(&mut self.b, &path, *last, false);
        }
        let holder = match path[..path.len() - 1].strip_prefix(&self.package[..]) {
            // The class may be one that only this file sees.
            Some([outer, inner @ ..]) if is_capitalised(outer) => {
                let outer = self.b.lookup(*outer, Space::TYPE);
                let member = |outer, name: &Name| self.b.member(outer, *name, Space::TYPE);
                inner.iter().fold(outer, member)
            }
            _ => self.holder(&path[..path.len() - 1]),
        };
        let value = self.b.declared_member(holder, name_of(*last), Space::ANY);
        let written = Name::from(&dotted(&path));
        self.b.named_site(SiteKind::Import, value, *last, written);
        let alias = node.child("import_alias").and_then(Node::first_child);
        let name = name_of(alias.unwrap_or(*last));
        // What the prelude takes from Java is its own, as `kotlin.String` is.
        let exposure = match self.file_type == PRELUDE {
            true => Exposure::PUBLIC,
            false => Exposure::LOCAL,
        };
        self.b
            .bind(ScopeId::FILE, name, Space::ANY, value, exposure);
    }

    fn note_package(&mut self, path: &[Name]) {
        if let Some(&first) = path.first() {
            self.package_starts
                .extend([(first, None), (first, path.get(1).copied())]);
        }
    }

    /// The package or the type that these names lead to.
    pub(super) fn holder(&mut self, path: &[Name]) -> ExprId {
        match path {
            [only] if is_capitalised(only) => {
                let unnamed = self.b.module("");
                self.b.member(unnamed, *only, Space::TYPE)
            }
            _ if path.iter().any(|name| is_capitalised(name)) => qualified_type(&mut self.b, path),
            _ => self.b.module(&(dotted(path) + ON_DEMAND)),
        }
    }
}

fn written_names(header: Node<'_>) -> Vec<Node<'_>> {
    let path = header.child("identifier").into_iter();
    path.flat_map(|path| path.children_of("simple_identifier"))
        .collect()
}

pub(super) fn names(nodes: &[Node<'_>]) -> Vec<Name> {
    nodes.iter().copied().map(name_of).collect()
}
