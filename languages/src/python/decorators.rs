//! Decorators, and what the well-known ones say about a definition.

use rkg_graph::{DeclId, ExprId, SiteKind};

use super::Walker;
use super::expressions::last_name;
use super::testing::Part;
use crate::syntax::Node;

/// What the decorators of a definition say about it.
#[derive(Default)]
pub(super) struct Marks<'t> {
    pub part: Option<Part<'t>>,
    pub is_overload: bool,
    pub is_static: bool,
    pub is_class_method: bool,
    pub is_property: bool,
    pub is_abstract: bool,
    pub is_dataclass: bool,
    /// Whether some other decorator stands on it, which may change its parameters.
    pub is_wrapped: bool,
    /// `setter` or `deleter`.
    pub accessor: Option<&'static str>,
}

impl<'t> Walker<'t> {
    pub(super) fn marks(&self, decorators: &[Node<'t>]) -> Marks<'t> {
        let mut marks = Marks::default();
        for decorator in decorators {
            match self.special_form(decorator.field("function").unwrap_or(*decorator)) {
                "overload" => marks.is_overload = true,
                "staticmethod" => marks.is_static = true,
                "classmethod" => marks.is_class_method = true,
                "abstractmethod" => marks.is_abstract = true,
                "dataclass" | "define" | "frozen" => marks.is_dataclass = true,
                "setter" => marks.accessor = Some("setter"),
                "deleter" => marks.accessor = Some("deleter"),
                "cache" | "lru_cache" | "contextmanager" | "final" | "override" => {}
                other if other.ends_with("property") => marks.is_property = true,
                _ => marks.is_wrapped = true,
            }
        }
        marks.is_property |= marks.accessor.is_some();
        marks
    }

    /// Returns what it calls.
    pub(super) fn decorator(&mut self, node: Node<'t>, decorated: DeclId) -> ExprId {
        let function = node.field("function").unwrap_or(node);
        let callee = if function == node {
            let (callee, name) = self.callee(node);
            let decorated = self.b.named(decorated);
            let call = self.b.call(callee, &[decorated]);
            if let Some(name) = name {
                self.b.site(SiteKind::Call, call, name);
            }
            callee
        } else {
            let call = self.expression(node);
            self.b.callee_of(call)
        };
        let name = function.name();
        self.b
            .named_site(SiteKind::Decorator, callee, last_name(function), name);
        callee
    }
}
