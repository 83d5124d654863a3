//! Type declarations, type literals and type parameters.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, ScopeId, SiteKind, Space, SymbolKind,
};

use super::declarations::{with_keyword, without_pointer};
use super::expressions::last_name;
use super::{UNCALLED, Walker};
use crate::builder::{NewSymbol, Walk};
use crate::syntax::Node;

impl Walker {
    /// A value of the type that `node` spells.
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        let named = match node.kind() {
            "pointer_type" | "parenthesized_type" | "negated_type" => {
                return self.optional_ty(node.first_child());
            }
            "type_elem" | "type_constraint" => {
                let choices: Vec<_> = node.children().map(|one| self.ty(one)).collect();
                return self.b.union(choices);
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.optional(node.field("length"));
                let element = self.optional_ty(node.field("element"));
                return self.slice_of(element);
            }
            "map_type" => {
                let parts = ["key", "value"].map(|part| self.optional_ty(node.field(part)));
                return self.b.builtin_instance("_map", &parts);
            }
            "channel_type" => {
                let element = self.optional_ty(node.field("value"));
                return self.b.builtin_instance("_chan", &[element]);
            }
            "generic_type" => {
                let generic = self.optional(node.field("type"));
                let arguments = self.type_arguments(node);
                self.b.apply(generic, &arguments)
            }
            "function_type" => {
                let decl = self.b.decl(Name::default(), DeclKind::Function);
                self.function(node, decl);
                let function = self.b.named(decl);
                self.b.type_of(function)
            }
            "struct_type" => {
                let decl = self.b.decl(Name::default(), DeclKind::Object);
                self.structure(node, decl);
                let object = self.b.named(decl);
                self.b.type_of(object)
            }
            "interface_type" if node.first_child().is_none() => self.b.builtin("any"),
            "interface_type" => {
                let decl = self.b.decl(Name::default(), DeclKind::Interface);
                self.interface(node, decl);
                self.b.named(decl)
            }
            _ => self.expression(node),
        };
        self.b.instance(named)
    }

    pub(super) fn optional_ty(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    pub(super) fn slice_of(&mut self, element: ExprId) -> ExprId {
        self.b.builtin_instance("_slice", &[element])
    }

    pub(super) fn type_arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children_in("type_arguments")
            .map(|argument| self.ty(argument))
            .collect()
    }

    pub(super) fn type_declaration(&mut self, spec: Node<'_>) {
        let (Some(name), Some(written)) = (spec.field("name"), spec.field("type")) else {
            return self.statements(spec);
        };
        let (kind, decl_kind) = match (spec.kind(), written.kind()) {
            (_, "interface_type") => (SymbolKind::Interface, DeclKind::Interface),
            (_, "struct_type") => (SymbolKind::Struct, DeclKind::Type),
            ("type_alias", _) => (SymbolKind::TypeAlias, DeclKind::Alias),
            _ => (SymbolKind::TypeAlias, DeclKind::Type),
        };
        let decl = self.b.decl(name.name(), decl_kind);
        let new = NewSymbol {
            body: written
                .child("field_declaration_list")
                .or(written.child("{")),
            ..NewSymbol::new(kind, name, with_keyword(spec))
        };
        let symbol = self.symbol(decl, new);
        if self.block.is_some() {
            let named = self.b.named(decl);
            self.declare(name, named);
        } else {
            self.bind(ScopeId::FILE, decl);
            self.types.insert(name.name(), symbol);
            if decl_kind == DeclKind::Alias {
                let aliased = without_pointer(written).name();
                self.aliases.insert(name.name(), aliased);
            }
        }

        let outer = std::mem::replace(&mut self.b.symbol, symbol);
        self.in_block(|this| {
            this.type_parameters(spec, decl);
            match kind {
                SymbolKind::Interface => this.interface(written, decl),
                SymbolKind::Struct => this.structure(written, decl),
                _ => this.b.facts[decl].value = this.ty(written),
            }
        });
        self.b.symbol = outer;
        self.publish_constraints(decl);
    }

    fn structure(&mut self, node: Node<'_>, decl: DeclId) {
        let members = self.b.member_scope(decl);
        let mut bases = Vec::new();
        for group in node.first_child().into_iter().flat_map(Node::children) {
            let Some(written) = group.field("type") else {
                continue;
            };
            let mut names: Vec<_> = group.fields("name").collect();
            let value = if names.is_empty() {
                names.push(last_name(written.field("type").unwrap_or(written)));
                *bases.push_mut(self.embedded(written, decl))
            } else {
                self.ty(written)
            };
            let shared = NewSymbol::new(SymbolKind::Field, group, group);
            for name in names.into_iter().filter(|name| name.text() != "_") {
                let field = self.b.data(name.name(), value);
                self.bind(members, field);
                if self.b.facts[decl].symbol.is_some() {
                    self.symbol(field, NewSymbol { name, ..shared });
                }
            }
        }
        self.b.facts[decl].bases = bases.into();
    }

    fn interface(&mut self, node: Node<'_>, decl: DeclId) {
        let members = self.b.member_scope(decl);
        let mut bases = Vec::new();
        for element in node.children() {
            if let Some(name) = element.field("name") {
                let method = self.b.decl(name.name(), DeclKind::Function);
                self.b.facts[method].is_abstract = true;
                self.bind(members, method);
                let symbol = self.symbol(method, NewSymbol::new(SymbolKind::Method, name, element));
                self.inside(symbol, |this| this.function(element, method));
                self.mark_method(method, symbol);
                continue;
            }
            let choices: Vec<_> = element.children().collect();
            bases.push(match choices[..] {
                [only] if is_type_name(only) => self.embedded(only, decl),
                _ => self.ty(element),
            });
        }
        self.b.facts[decl].bases = bases.into();
    }

    fn embedded(&mut self, written: Node<'_>, of: DeclId) -> ExprId {
        if self.b.facts[of].symbol.is_none() {
            return self.ty(written);
        }
        let generic = without_pointer(written.field("type").unwrap_or(written));
        let named = self.named(generic, UNCALLED);
        let at = last_name(generic);
        self.b
            .named_site(SiteKind::Base { of }, named, at, generic.name());
        let arguments = self.type_arguments(written);
        let applied = self.b.apply(named, &arguments);
        self.b.instance(applied)
    }

    /// Declares all of a declaration's type parameters first, since constraints may name any.
    pub(super) fn type_parameters(&mut self, node: Node<'_>, decl: DeclId) {
        let Some(list) = node.field("type_parameters") else {
            return;
        };
        let (mut groups, mut values) = (Vec::new(), Vec::new());
        for group in list.children() {
            let names = group.fields("name");
            let (decls, named): (Vec<_>, Vec<_>) =
                names.map(|name| self.type_parameter(name)).unzip();
            groups.push((group.field("type"), decls));
            values.extend(named);
        }
        self.b.facts[decl].type_parameters = values.into();

        for (constraint, decls) in groups {
            // A parameter that is not inferred stands for its bound, and these would pass for a
            // library's type.
            let says_something = |one: &Node<'_>| !matches!(one.text(), "any" | "comparable");
            if let Some(constraint) = constraint.filter(says_something) {
                let bound = self.ty(constraint);
                for parameter in decls {
                    self.b.facts[parameter].bases = [bound].into();
                }
            }
        }
    }

    pub(super) fn type_parameter(&mut self, name: Node<'_>) -> (DeclId, ExprId) {
        let decl = self.b.decl(name.name(), DeclKind::TypeParameter);
        let named = self.b.named(decl);
        self.declare(name, named);
        (decl, self.b.instance(named))
    }

    /// A method renames its type's parameters without repeating their constraints, perhaps in
    /// another file. So the type offers each constraint as a member that no code can spell.
    fn publish_constraints(&mut self, decl: DeclId) {
        let parameters = self.b.facts[decl].type_parameters.clone();
        for (index, parameter) in parameters.into_iter().enumerate() {
            if let Expr::Instance(named) = self.b.facts[parameter]
                && let Expr::Decl(parameter) = self.b.facts[named]
            {
                let bound = self.b.facts[parameter].bases.first().copied();
                let members = self.b.facts[decl].members;
                let members = members.unwrap_or_else(|| self.b.member_scope(decl));
                let (name, bound) = (constraint_name(index), bound.unwrap_or(ExprId::UNKNOWN));
                self.b
                    .bind(members, name, Space::DATA, bound, Exposure::OUTWARD);
            }
        }
    }

    pub(super) fn constraint_of(&mut self, generic: ExprId, index: usize) -> ExprId {
        self.b.member(generic, constraint_name(index), Space::DATA)
    }
}

fn constraint_name(index: usize) -> Name {
    Name::from(&format!("constraint {index}"))
}

fn is_type_name(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "type_identifier" | "qualified_type" | "generic_type"
    )
}
