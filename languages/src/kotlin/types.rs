//! Types as they are written, each as a value that has it. Whether one is nullable is dropped.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::imports::names;
use super::{Walker, name_of};
use crate::builder::declared::NamedType;
use crate::java::jvm::qualified_type;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

impl Walker {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            // No value has this type, so it must add nothing to a union.
            "user_type" if node.text() == "Nothing" => self.b.expr(Expr::Null),
            "user_type" => self.named_type(node).map_or(ExprId::UNKNOWN, |named| {
                self.site(SiteKind::Read, named.applied, named.name);
                self.b.instance(named.applied)
            }),
            "function_type" => self.function_type(node),
            "type_projection" if node.text() == "*" => self.b.builtin_instance("Any", &[]),
            _ => self.type_in(node).unwrap_or(ExprId::UNKNOWN),
        }
    }

    /// The first type among the node's children.
    pub(super) fn type_in(&mut self, node: Node<'_>) -> Option<ExprId> {
        if let Some(modifiers) = node.child("type_modifiers") {
            self.annotations(modifiers, SiteKind::Read);
        }
        node.children().find(is_type).map(|ty| self.ty(ty))
    }

    /// The type that follows a sign among the node's children.
    pub(super) fn type_after(&mut self, node: Node<'_>, sign: &str) -> Option<ExprId> {
        let mut rest = node.tokens().skip_while(|token| token.kind() != sign);
        rest.find(is_type).map(|ty| self.ty(ty))
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let receiver = node.field("receiver").map(|ty| self.ty(ty));
        let written = node.children_under("function_type_parameters");
        let written = written.filter(|one| is_type(one) || one.kind() == "parameter");
        let parameters: Vec<_> = written.map(|one| self.ty(one)).collect();
        let result = self.type_after(node, "->").unwrap_or(ExprId::UNKNOWN);
        let ty = self.b.function_type(&parameters, result);
        if let (Some(receiver), Expr::Decl(decl)) = (receiver, &self.b.facts[ty]) {
            let decl = *decl;
            self.b.facts[decl].value = receiver;
            if let Some(signature) = &mut self.b.facts[decl].signature {
                // A call may pass the receiver as its first argument.
                (signature.takes_receiver, signature.lenient) = (true, true);
            }
        }
        ty
    }

    pub(super) fn named_type<'t>(&mut self, node: Node<'t>) -> Option<NamedType<'t>> {
        let all: Vec<_> = node.children_of("type_identifier").collect();
        let in_package = all.iter().position(|name| is_capitalised(&name_of(*name)));
        let (first, inner) =
            all.split_at_checked(in_package.unwrap_or(all.len().max(1) - 1) + 1)?;
        let mut name = *first.last()?;
        let mut applied = match first {
            // The prelude names Java's primitives so.
            [_] if name_of(name).starts_with('$') => self.b.builtin(&name_of(name)),
            [_] => self.b.lookup(name_of(name), Space::TYPE),
            _ => qualified_type(&mut self.b, &names(first)),
        };
        for next in inner {
            self.site(SiteKind::Read, applied, name);
            name = *next;
            applied = self.b.member(applied, name_of(name), Space::TYPE);
        }
        let list = node.children().last();
        let arguments = self.type_arguments(list.filter(|it| it.kind() == "type_arguments"));
        let applied = self.b.apply(applied, &arguments);
        Some(NamedType { name, applied })
    }

    /// A `*` at the end is left out, so that its parameter stands for its own bound.
    pub(super) fn type_arguments(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let mut nodes: Vec<_> = list.into_iter().flat_map(Node::children).collect();
        while nodes.pop_if(|last| last.text() == "*").is_some() {}
        nodes.into_iter().map(|node| self.ty(node)).collect()
    }

    /// Declares the type parameters of a declaration, in a new scope if it has any.
    pub(super) fn type_parameters(&mut self, node: Node<'_>) -> Box<[ExprId]> {
        let Some(list) = node.child("type_parameters") else {
            return Box::default();
        };
        self.b.enter_scope();
        let mut values = Vec::new();
        let mut declared = rustc_hash::FxHashMap::default();
        for part in list
            .children()
            .chain(node.children_under("type_constraints"))
        {
            let Some(name) = part.child("type_identifier").map(name_of) else {
                continue;
            };
            let parameter = *declared.entry(name).or_insert_with(|| {
                let (parameter, value) = self.b.type_parameter(name);
                values.push(value);
                parameter
            });
            // Every type parameter has this bound, once nullability is dropped.
            let is_root = |ty: &Node<'_>| matches!(ty.text(), "Any" | "Any?");
            if let Some(bound) = part.children().find(is_type).filter(|ty| !is_root(ty)) {
                let bound = self.ty(bound);
                self.b.add_bases(parameter, [bound]);
            }
        }
        values.into()
    }

    /// A site at a name that may be written in backticks.
    pub(super) fn site(&mut self, kind: SiteKind, expr: ExprId, at: Node<'_>) {
        self.b.named_site(kind, expr, at, name_of(at));
    }
}

pub(super) fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type") && node.role() != "receiver"
}

/// The name of a type without its package or its arguments. A companion goes by its class's too.
pub(super) fn head_name(ty: Node<'_>) -> Option<Name> {
    let mut inner = std::iter::successors(Some(ty), |outer| outer.children().find(is_type));
    let named = inner.find(|one| matches!(one.kind(), "user_type" | "function_type"))?;
    let mut names = named.children_of("type_identifier").map(name_of);
    let last = names.by_ref().filter(|name| *name != "Companion").last();
    last.filter(|_| named.kind() == "user_type")
}
