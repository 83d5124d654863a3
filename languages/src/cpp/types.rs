//! Types, and the parameters and arguments of templates.

use rkg_graph::{Exposure, Expr, ExprId, SiteKind, Space};
use rkg_resolve::{COPY, READ_ONLY, REFERENCE, TEMPORARY};

use super::Walker;
use super::declarations::Prefix;
use super::names::{Path, VALUE};
use crate::syntax::Node;

/// The field of a pointer, an iterator or a smart pointer that has the type which it leads to.
pub(super) const POINTEE: &str = "$pointee";

impl Walker<'_> {
    /// The type that a declaration's specifiers give, before its declarators change it.
    pub(super) fn specified_type(&mut self, declaration: Node<'_>) -> ExprId {
        let Some(written) = declaration.field("type") else {
            return ExprId::UNKNOWN;
        };
        let ty = self.type_specifier(written);
        self.qualified(ty, declaration)
    }

    /// `ty`, made read-only if the declaration says `const`.
    pub(super) fn qualified(&mut self, ty: ExprId, declaration: Node<'_>) -> ExprId {
        match has_word(declaration, "const") || has_word(declaration, "constexpr") {
            true => self.read_only(ty),
            false => ty,
        }
    }

    pub(super) fn read_only(&mut self, ty: ExprId) -> ExprId {
        self.marked(ty, READ_ONLY)
    }

    /// The type that `auto` takes from a value.
    pub(super) fn copied(&mut self, value: ExprId) -> ExprId {
        let ty = self.b.like(value);
        self.marked(ty, COPY)
    }

    pub(super) fn temporary(&mut self, ty: ExprId) -> ExprId {
        self.marked(ty, TEMPORARY)
    }

    pub(super) fn reference(&mut self, ty: ExprId) -> ExprId {
        self.marked(ty, REFERENCE)
    }

    /// A type without its outermost mark.
    pub(super) fn unmarked(&self, ty: ExprId) -> ExprId {
        match &self.b.facts[ty] {
            Expr::Intersection(parts) => parts[0],
            _ => ty,
        }
    }

    pub(super) fn has_mark(&self, ty: ExprId, mark: &str) -> bool {
        let facts = &self.b.facts;
        matches!(&facts[ty], Expr::Intersection(parts)
            if matches!(facts[parts[1]], Expr::Instance(it) if facts[it] == Expr::Builtin(mark.into())))
    }

    fn marked(&mut self, ty: ExprId, mark: &str) -> ExprId {
        if self.is_c || ty == ExprId::UNKNOWN {
            return ty;
        }
        let mark = self.builtin_type(mark);
        self.b.expr(Expr::Intersection(Box::new([ty, mark])))
    }

    pub(super) fn type_specifier(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "primitive_type" | "sized_type_specifier" => self.primitive(node),
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                self.class(node, &Prefix::default(), None)
            }
            "type_descriptor" => {
                let ty = self.specified_type(node);
                self.declarator(node.field("declarator"), ty)
                    .value_type(self)
            }
            "decltype" => {
                let value = self.optional(node.first_child());
                self.b.like(value)
            }
            "placeholder_type_specifier" => ExprId::UNKNOWN,
            "type_identifier"
            | "identifier"
            | "qualified_identifier"
            | "template_type"
            | "dependent_type" => self.named_type(node, Space::TYPE),
            _ => {
                self.statements(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn named_type(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let path = Path::of(node);
        if is_primitive(path.last) {
            return self.primitive(path.last);
        }
        let named = self.path(&path, space);
        if !(space.meets(Space::DATA) && self.b.is_local(path.name())) {
            self.b.site(SiteKind::Read, named, path.identifier());
        }
        self.b.instance(named)
    }

    pub(super) fn primitive(&mut self, node: Node<'_>) -> ExprId {
        let has = |word: &str| node.text().split_whitespace().any(|one| one == word);
        let name = match () {
            () if has("char") && has("unsigned") => "$uchar",
            () if has("char") && has("signed") => "$schar",
            () if has("char") => "$char",
            () if has("double") && has("long") => "$ldouble",
            () if has("double") => "$double",
            () if has("float") => "$float",
            () if has("void") => "$void",
            () if has("bool") => "$bool",
            () if has("short") && has("unsigned") => "$ushort",
            () if has("short") => "$short",
            () if node.text().matches("long").count() > 1 && has("unsigned") => "$ullong",
            () if node.text().matches("long").count() > 1 => "$llong",
            () if has("long") && has("unsigned") => "$ulong",
            () if has("long") => "$long",
            () if has("unsigned") => "$uint",
            () if has("int") || has("signed") => "$int",
            // The grammar takes `size_t` and its like for keywords.
            () => node.text(),
        };
        self.builtin_type(name)
    }

    pub(super) fn builtin_type(&mut self, name: &str) -> ExprId {
        self.b.builtin_instance(name, &[])
    }

    pub(super) fn pointer_to(&mut self, ty: ExprId) -> ExprId {
        match self.unmarked(ty) == self.builtin_type("$void") {
            true => self.builtin_type("$Address"),
            false => self.b.builtin_instance("$Pointer", &[ty]),
        }
    }

    pub(super) fn pointee(&mut self, pointer: ExprId) -> ExprId {
        self.b.member(pointer, POINTEE, Space::DATA)
    }

    pub(super) fn template_arguments(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        let nodes = list.into_iter().flat_map(Node::children);
        nodes.map(|node| self.template_argument(node)).collect()
    }

    /// The grammar takes a constant's name for a type's.
    fn template_argument(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() != "type_descriptor" {
            self.expression(node);
            return ExprId::UNKNOWN;
        }
        match node.first_child() {
            Some(name) if name.kind() == "type_identifier" && node.children().count() == 1 => {
                self.named_type(name, Space::TYPE.with(VALUE))
            }
            _ => self.type_specifier(node),
        }
    }

    /// Declares a template's parameters in a new scope.
    pub(super) fn template_parameters(&mut self, list: Option<Node<'_>>) -> Vec<ExprId> {
        self.b.enter_scope();
        let nodes = list.into_iter().flat_map(Node::children);
        nodes.map(|node| self.template_parameter(node)).collect()
    }

    fn template_parameter(&mut self, node: Node<'_>) -> ExprId {
        if node.kind() == "template_template_parameter_declaration" {
            let own = node
                .children()
                .last()
                .filter(|it| it.role() != "parameters");
            return own.map_or(ExprId::UNKNOWN, |own| self.template_parameter(own));
        }
        if node.kind().contains("type_parameter") {
            let name = node
                .field("name")
                .or(node.first_child().filter(|it| it.role().is_empty()));
            let default = node.field("default_type").map(|it| self.type_specifier(it));
            let (decl, parameter) = self
                .b
                .type_parameter(name.map(Node::name).unwrap_or_default());
            self.b.facts[decl].value = default.unwrap_or(ExprId::UNKNOWN);
            return parameter;
        }
        // A value takes up a place among the arguments. With a concept for its type, it is a type.
        let ty = self.specified_type(node);
        let name = self.declarator(node.field("declarator"), ty).name;
        let name = name.map(Node::name).unwrap_or_default();
        self.b
            .bind(self.b.scope, name, Space::DATA, ty, Exposure::LOCAL);
        self.b.type_parameter(name).1
    }
}

pub(super) fn is_primitive(node: Node<'_>) -> bool {
    matches!(node.kind(), "primitive_type" | "sized_type_specifier")
}

pub(super) fn is_auto(declaration: Node<'_>) -> bool {
    let written = declaration.field("type");
    written.is_some_and(|it| it.kind() == "placeholder_type_specifier")
}

/// Whether a keyword is among a node's own specifiers or qualifiers.
pub(super) fn has_word(node: Node<'_>, word: &str) -> bool {
    // A declaration may go on for thousands of names.
    const MAX_TOKENS: usize = 32;
    let mut specifiers = node
        .tokens()
        .take(MAX_TOKENS)
        .filter(|it| it.role().is_empty());
    specifiers.any(|it| it.kind() == word || it.tokens().next().is_some_and(|it| it.kind() == word))
}
