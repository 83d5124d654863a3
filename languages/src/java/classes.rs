//! Classes, interfaces, enums, records and anonymous classes, with their annotations and docs.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, SiteKind, Space, SymbolKind, Visibility,
};

use super::{Class, Walker};
use crate::builder::declared::Variable;
use crate::builder::{NewSymbol, Walk};
use crate::comments::{block_above, block_doc};
use crate::syntax::Node;

impl Walker {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let (kind, decl_kind) = match node.kind() {
            "interface_declaration" | "annotation_type_declaration" => {
                (SymbolKind::Interface, DeclKind::Interface)
            }
            "enum_declaration" => (SymbolKind::Enum, DeclKind::Type),
            _ => (SymbolKind::Class, DeclKind::Type),
        };
        let holder = node.parent().map_or("", Node::kind);
        if matches!(
            holder,
            "block" | "constructor_body" | "switch_block_statement_group"
        ) {
            // A local class is in scope from here to the end of its block.
            self.b.enter_scope();
        }
        let decl = self.b.decl(name.name(), decl_kind);
        self.b.facts[decl].is_abstract = has_modifier(node, "abstract");
        self.b
            .bind_decl(self.b.scope, decl, Space::TYPE, Exposure::PUBLIC);
        // A class has only the constructors that it declares, or else one without parameters.
        let this = self.b.expr(Expr::This(decl));
        self.b.set_signature(decl, Vec::new(), this);

        self.declaration(decl, NewSymbol::new(kind, name, node), |this| {
            this.type_parameters(decl, node);
            let superclass = this.bases(decl, node);
            this.types_in(node.field("permits").and_then(Node::first_child));
            let class = Class {
                decl,
                superclass,
                qualifier: None,
            };
            this.class_body(class, node.field("parameters"), node.field("body"));
            if decl_kind == DeclKind::Interface {
                this.offer_conversion(decl);
            }
        });
    }

    /// Records the supertypes, and returns the superclass.
    fn bases(&mut self, decl: DeclId, node: Node<'_>) -> ExprId {
        let superclass = match node.kind() {
            "enum_declaration" => {
                let instance = self.b.instance_of(decl);
                Some(self.b.builtin_instance("Enum", &[instance]))
            }
            "record_declaration" => Some(self.b.builtin_instance("Record", &[])),
            "annotation_type_declaration" => Some(self.b.builtin_instance("$Annotation", &[])),
            _ => {
                let written = node.field("superclass").and_then(Node::first_child);
                written.map(|ty| self.base(decl, ty))
            }
        };
        let clause = node
            .field("interfaces")
            .or(node.child("extends_interfaces"));
        let list = clause.and_then(Node::first_child);
        let interfaces = list.into_iter().flat_map(Node::children);
        let interfaces = interfaces.map(|ty| self.base(decl, ty));
        self.b.facts[decl].bases = superclass.into_iter().chain(interfaces).collect();
        superclass.unwrap_or_else(|| self.b.builtin_instance("Object", &[]))
    }

    fn base(&mut self, of: DeclId, node: Node<'_>) -> ExprId {
        let Some(named) = self.named_type(node) else {
            return ExprId::UNKNOWN;
        };
        self.b.supertype(of, named.applied, named.name)
    }

    /// An instance of the class without a name that extends or implements `base`.
    pub(super) fn anonymous_class(
        &mut self,
        base: ExprId,
        qualifier: Option<Name>,
        body: Node<'_>,
    ) -> ExprId {
        if body.first_child().is_none() {
            return base;
        }
        let decl = self.b.decl(Name::default(), DeclKind::Type);
        self.b.facts[decl].bases = Box::new([base]);
        let class = Class {
            decl,
            superclass: base,
            qualifier,
        };
        self.class_body(class, None, Some(body));
        self.b.instance_of(decl)
    }

    fn class_body(&mut self, class: Class, components: Option<Node<'_>>, body: Option<Node<'_>>) {
        self.classes.push(class);
        self.in_block(|this| {
            this.b.scope = this.b.member_scope(class.decl);
            let receiver = this.b.expr(Expr::This(class.decl));
            this.b.glob(receiver, Exposure::LOCAL);
            this.hide_locals(components.into_iter().chain(body));
            let components = components.map(|list| this.record_components(list, body));
            if let Some(body) = body {
                this.members(body, &components.unwrap_or_default());
            }
        });
        self.classes.pop();
    }

    /// A field of a local class hides a variable of the method around it.
    fn hide_locals<'t>(&mut self, lists: impl Iterator<Item = Node<'t>>) {
        for member in lists.flat_map(Node::children) {
            let component = Some(member).filter(|one| one.kind() == "formal_parameter");
            let declarators = member.fields("declarator").chain(component);
            for name in declarators.filter_map(|one| one.field("name")) {
                if self.b.is_local(name.name()) {
                    let field = self.b.lookup(name.name(), Space::DATA);
                    self.b.declare(name.name(), field);
                }
            }
        }
    }

    fn members(&mut self, body: Node<'_>, components: &[Variable<'_>]) {
        for member in body.children() {
            match member.kind() {
                "field_declaration" | "constant_declaration" => self.fields(member),
                "method_declaration"
                | "constructor_declaration"
                | "compact_constructor_declaration"
                | "annotation_type_element_declaration" => self.method(member, components),
                "enum_constant" => self.enum_constant(member),
                "enum_body_declarations" | "ERROR" => self.members(member, components),
                _ => self.statement(member),
            }
        }
    }

    /// Makes `decl` a symbol, and walks what is inside it.
    pub(super) fn declaration(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'_>,
        walk: impl FnOnce(&mut Self),
    ) {
        let symbol = self.b.symbol(decl, new);
        self.b.facts[symbol].doc = block_above(new.node).and_then(block_doc);
        if has_modifier(new.node, "private") {
            self.b.facts[symbol].visibility = Visibility::File;
        }
        if let Some(class) = self.classes.last()
            && let Some(qualifier) = class.qualifier
            && self.b.facts[decl].owner == Some(class.decl)
        {
            self.b.qualify(symbol, qualifier);
        }

        self.inside(symbol, |this| {
            for annotation in modifiers(new.node).into_iter().flat_map(Node::children) {
                this.annotation(annotation, SiteKind::Decorator);
            }
            this.in_block(walk);
        });
    }

    /// The annotations of something that is no symbol, which are plain uses of their types.
    pub(super) fn annotations(&mut self, node: Node<'_>) {
        let holder = modifiers(node).unwrap_or(node);
        for child in holder.children() {
            if matches!(child.kind(), "annotation" | "marker_annotation") {
                self.annotation(child, SiteKind::Read);
            }
        }
    }

    pub(super) fn annotation(&mut self, node: Node<'_>, kind: SiteKind) {
        let Some(written) = node.field("name") else {
            return;
        };
        let Some(named) = self.named_type(written) else {
            return;
        };
        self.b
            .named_site(kind, named.applied, named.name, written.name());
        for argument in node.children_in("arguments") {
            if let Some(key) = argument.field("key") {
                let element = self.b.member(named.applied, key.name(), Space::FUNCTION);
                self.b.read(element, key);
                self.optional(argument.field("value"));
            } else {
                self.expression(argument);
            }
        }
    }
}

pub(super) fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    modifiers(node).is_some_and(|list| list.child(keyword).is_some())
}

pub(super) fn modifiers(node: Node<'_>) -> Option<Node<'_>> {
    node.first_child().filter(|one| one.kind() == "modifiers")
}
