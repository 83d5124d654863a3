//! The package declaration, imports, and dotted names.

use rkg_graph::{Exposure, ExprId, Name, ScopeId, SiteKind, Space};

use super::Walker;
use super::jvm::{import_all, open_package, qualified_type};
use crate::spelling::dotted;
use crate::syntax::Node;

impl Walker {
    pub(super) fn header(&mut self, root: Node<'_>) {
        let mut declarations = root.descendants();
        let declaration = declarations.find(|node| node.kind() == "package_declaration");
        let name = declaration.and_then(written_name);
        open_package(&mut self.b, &names(&name.map_or(Vec::new(), segments)));
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let nodes = written_name(node).map_or(Vec::new(), segments);
        let Some((last, leading)) = nodes.split_last() else {
            return;
        };
        let is_static = node.child("static").is_some();
        if node.child("asterisk").is_some() {
            return import_all(&mut self.b, &names(&nodes), *last, is_static);
        }
        let (value, space) = if is_static {
            let owner = self.qualified_type(leading);
            (self.b.member(owner, last.name(), Space::ANY), Space::ANY)
        } else {
            (self.qualified_type(&nodes), Space::TYPE)
        };
        let written = Name::from(&dotted(&names(&nodes)));
        self.b.named_site(SiteKind::Import, value, *last, written);
        self.b
            .bind(ScopeId::FILE, last.name(), space, value, Exposure::LOCAL);
    }

    /// A type whose name starts with its package.
    pub(super) fn qualified_type(&mut self, nodes: &[Node<'_>]) -> ExprId {
        qualified_type(&mut self.b, &names(nodes))
    }
}

fn written_name(declaration: Node<'_>) -> Option<Node<'_>> {
    let mut children = declaration.children();
    children.find(|child| matches!(child.kind(), "identifier" | "scoped_identifier"))
}

/// The names in `a.b.c`, in order.
pub(super) fn segments(node: Node<'_>) -> Vec<Node<'_>> {
    let parts = node.subtree();
    parts
        .filter(|part| matches!(part.kind(), "identifier" | "type_identifier"))
        .collect()
}

fn names(nodes: &[Node<'_>]) -> Vec<Name> {
    nodes.iter().map(|node| node.name()).collect()
}
