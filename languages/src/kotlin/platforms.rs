//! `expect` and `actual`. Each `actual` function or property overrides what it was expected as, so
//! the callers of the one are found from the other.

use rkg_graph::{DeclId, Exposure, Name, ScopeId, SiteKind, Space};

use super::declarations::has_modifier;
use super::{Home, Walker};
use crate::java::jvm::erased;
use crate::spelling::dotted;
use crate::syntax::Node;

impl Walker {
    /// Both sides spell one name out of the declaration, which the expected one is bound under.
    pub(super) fn join_platforms(
        &mut self,
        decl: DeclId,
        at: Node<'_>,
        node: Node<'_>,
        home: Home,
    ) {
        let is_expected = match home {
            Home::File => has_modifier(node, "expect"),
            Home::Class(_) => self.classes.first().is_some_and(|class| class.is_expected),
            Home::Block => false,
        };
        if !is_expected && !has_modifier(node, "actual") {
            return;
        }
        let name = self.shared_name(decl, node);
        if is_expected {
            let value = self.b.named(decl);
            self.b
                .bind(ScopeId::FILE, name, Space::VALUE, value, Exposure::OUTWARD);
        } else {
            let package = self.b.module(&dotted(&self.package));
            let expected = self.b.member(package, name, Space::VALUE);
            self.site(SiteKind::Fulfils, expected, at);
        }
    }

    fn shared_name(&self, decl: DeclId, node: Node<'_>) -> Name {
        let facts = &self.b.facts;
        let decls = self.classes.iter().map(|class| class.decl).chain([decl]);
        let path = dotted(&decls.map(|decl| facts[decl].name).collect::<Vec<_>>());
        let receiver = erased(node.field("receiver").map_or("", Node::text).chars());
        let parameters = node.children_under("function_value_parameters");
        let parameters = parameters.filter(|one| one.kind() == "parameter");
        let parameters: Vec<_> = parameters.map(|one| erased(one.text().chars())).collect();
        Name::from(&format!("{receiver} {path} {}", parameters.join(",")))
    }
}
