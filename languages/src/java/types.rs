//! Types as they are written, each as a value that has it.

use rkg_graph::{DeclId, Expr, ExprId, Name, SiteKind, Space};

use super::Walker;
use super::imports::segments;
use super::jvm::ARRAY;
use crate::builder::declared::NamedType;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// More than the virtual machine allows.
const MAX_DIMENSIONS: usize = 256;

impl Walker {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => {
                self.primitive(node.text())
            }
            "array_type" => {
                let element = self.field_type(node, "element");
                self.with_dimensions(element, node)
            }
            // A lower bound is what a lambda is given, and an upper one is what can be read.
            "wildcard" => match node.children().filter(is_type).last() {
                Some(bound) => self.ty(bound),
                None => self.b.builtin_instance("Object", &[]),
            },
            _ => match self.named_type(node) {
                Some(named) => {
                    self.b.site(SiteKind::Read, named.applied, named.name);
                    self.b.instance(named.applied)
                }
                None => ExprId::UNKNOWN,
            },
        }
    }

    pub(super) fn field_type(&mut self, node: Node<'_>, field: &str) -> ExprId {
        node.field(field).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    /// Every type among the node's children.
    pub(super) fn types_in(&mut self, node: Option<Node<'_>>) -> Vec<ExprId> {
        let types = node.into_iter().flat_map(Node::children).filter(is_type);
        types.map(|ty| self.ty(ty)).collect()
    }

    pub(super) fn primitive(&mut self, keyword: &str) -> ExprId {
        self.b.builtin_instance(&format!("${keyword}"), &[])
    }

    /// `element`, in an array for each pair of brackets that `node` has.
    pub(super) fn with_dimensions(&mut self, element: ExprId, node: Node<'_>) -> ExprId {
        let tokens = node.fields("dimensions").flat_map(Node::tokens);
        let brackets = tokens.filter(|token| token.kind() == "[");
        brackets
            .take(MAX_DIMENSIONS)
            .fold(element, |inner, _| self.b.builtin_instance(ARRAY, &[inner]))
    }

    pub(super) fn named_type<'t>(&mut self, node: Node<'t>) -> Option<NamedType<'t>> {
        match node.kind() {
            "type_identifier" | "identifier" => Some(NamedType {
                name: node,
                applied: self.b.lookup(node.name(), Space::TYPE),
            }),
            "scoped_type_identifier" | "scoped_identifier" => self.scoped_type(node),
            "annotated_type" => {
                self.annotations(node);
                self.named_type(node.children().find(is_type)?)
            }
            "generic_type" => {
                let mut named = self.named_type(node.first_child()?)?;
                let arguments = self.type_arguments(node.child("type_arguments"));
                named.applied = self.b.apply(named.applied, &arguments);
                Some(named)
            }
            _ => None,
        }
    }

    fn scoped_type<'t>(&mut self, node: Node<'t>) -> Option<NamedType<'t>> {
        let (outer, name) = (node.first_child()?, node.children().last()?);
        let is_package =
            outer.kind() != "generic_type" && !outer.text().contains(char::is_uppercase);
        let applied = if is_package {
            let mut names = segments(outer);
            names.push(name);
            self.qualified_type(&names)
        } else {
            let outer = self.named_type(outer)?;
            if is_capitalised(outer.name.text()) {
                self.b.site(SiteKind::Read, outer.applied, outer.name);
            }
            self.b.member(outer.applied, name.name(), Space::TYPE)
        };
        Some(NamedType { name, applied })
    }

    /// A bare `?` at the end is left out, so that its parameter stands for its own bound.
    pub(super) fn type_arguments(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let mut nodes: Vec<_> = list.into_iter().flat_map(Node::children).collect();
        while nodes.pop_if(|last| last.text() == "?").is_some() {}
        nodes.into_iter().map(|node| self.ty(node)).collect()
    }

    /// Declares the type parameters of a class or a method, in a new scope if it has any.
    pub(super) fn type_parameters(&mut self, decl: DeclId, node: Node<'_>) {
        let Some(list) = node.field("type_parameters") else {
            return;
        };
        self.b.enter_scope();
        let mut parameters = Vec::new();
        for parameter in list.children() {
            let name = parameter.child("type_identifier");
            let (declared, value) = self
                .b
                .type_parameter(name.map_or(Name::default(), Node::name));
            self.b.facts[declared].bases = self.types_in(parameter.child("type_bound")).into();
            parameters.push(value);
        }
        self.b.facts[decl].type_parameters = parameters.into();
    }

    /// The type of a cast, which may have several bounds.
    pub(super) fn cast_type(&mut self, cast: Node<'_>) -> ExprId {
        let types: Vec<_> = cast.fields("type").map(|ty| self.ty(ty)).collect();
        match types[..] {
            [only] => only,
            _ => self.b.expr(Expr::Intersection(types.into())),
        }
    }
}

pub(super) fn is_type(node: &Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("_type") || kind.ends_with("type_identifier")
}
