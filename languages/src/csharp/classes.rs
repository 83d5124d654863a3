//! Classes, structs, records, interfaces, enums and delegates.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, SiteKind, Space, SymbolKind, Visibility,
};

use super::assemblies::PARTIAL;
use super::attributes::{self, attribute_name};
use super::entries::Entry;
use super::types::{REF_STRUCT, STRUCT, type_parameter_names};
use super::{Class, Walker, dotted, has_modifier, name_of};
use crate::builder::{NewSymbol, Walk};
use crate::dotnet::with_arity;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn class(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let (kind, decl_kind) = match node.kind() {
            "interface_declaration" => (SymbolKind::Interface, DeclKind::Interface),
            "enum_declaration" => (SymbolKind::Enum, DeclKind::Type),
            "delegate_declaration" => (SymbolKind::TypeAlias, DeclKind::Alias),
            _ if node.child("struct").is_some() => (SymbolKind::Struct, DeclKind::Type),
            _ => (SymbolKind::Class, DeclKind::Type),
        };
        let parameters = type_parameter_names(node);
        let bound = with_arity(name_of(name), parameters.len());
        let around = self.classes.last().map(|class| class.full_name);
        let full_name = dotted(&around.unwrap_or(self.namespace.name), &bound);

        let decl = self.b.decl(name_of(name), decl_kind);
        let first = *self.declared.entry(full_name.clone()).or_insert(decl);
        let class = Class {
            decl,
            full_name: Name::from(&full_name),
            is_partial: first != decl || has_modifier(node, "partial"),
            has_tests: attributes::has_tests(node),
        };
        let new = NewSymbol::new(kind, name, node);
        self.declaration(decl, first, new, |this| {
            this.b.facts[decl].name = bound;
            if first == decl {
                this.bind_type(decl, node);
            }
            if !parameters.is_empty() {
                let names: Vec<_> = parameters.iter().map(Name::as_str).collect();
                this.b.distinguish(this.b.symbol, &names.join(","));
            }
            for parameter in this.type_parameters(decl, node) {
                // By this, each part's type parameters are known to be those of the main part.
                this.b.facts[parameter].owner = class.is_partial.then_some(decl);
            }
            match decl_kind {
                DeclKind::Alias => this.delegate(decl, node),
                _ => this.class_body(class, kind, node),
            }
            if class.is_partial {
                this.join_parts(class, first, name);
            }
        });
    }

    fn bind_type(&mut self, decl: DeclId, node: Node<'_>) {
        let scope = self.b.scope;
        let exposure = match self.classes.is_empty() {
            _ if has_modifier(node, "file") => Exposure::LOCAL,
            true if self.is_prelude => Exposure::PUBLIC,
            // The file finds it as any other does, through its namespace.
            true => Exposure::OUTWARD,
            false => Exposure::PUBLIC,
        };
        self.b.bind_decl(scope, decl, Space::TYPE, exposure);
        self.inherit_type_parameters(decl, node);
        let name = self.b.facts[decl].name;
        let bases = node.child("base_list").map_or("", Node::text);
        if name.contains("Attribute") || bases.contains("Attribute") {
            let value = self.b.named(decl);
            self.b
                .bind(scope, attribute_name(name), Space::TYPE, value, exposure);
        }
    }

    /// A plain type inside a generic one has that type's parameters, and its name applies them.
    fn inherit_type_parameters(&mut self, decl: DeclId, node: Node<'_>) {
        let is_plain =
            self.b.facts[decl].kind != DeclKind::Alias && type_parameter_names(node).is_empty();
        if let Some(outer) = self.classes.last().filter(|_| is_plain) {
            let parameters = self.b.facts[outer.decl].type_parameters.clone();
            let named = self.b.named(decl);
            let applied = self.b.apply(named, &parameters);
            self.b.facts[decl].type_parameters = parameters;
            if let Some(binding) = self.b.facts[self.b.scope].bindings.last_mut() {
                binding.value = applied;
            }
        }
    }

    /// A delegate is a name for the type of a function.
    fn delegate(&mut self, decl: DeclId, node: Node<'_>) {
        let result = self.field_type(node, "type");
        let parameters = self.parameters(node.field("parameters"));
        let function = self.b.decl(Name::default(), DeclKind::Function);
        let outside = parameters.iter().map(|one| one.outside).collect();
        self.b.set_signature(function, outside, result);
        self.b.facts[decl].value = self.b.named(function);
    }

    fn class_body(&mut self, class: Class, kind: SymbolKind, node: Node<'_>) {
        let decl = class.decl;
        self.b.facts[decl].is_abstract = has_modifier(node, "abstract");
        self.b.facts[self.b.symbol].test_only |= class.has_tests;
        // A class has only the constructors that it declares, or else one without parameters.
        let receiver = self.b.expr(Expr::This(decl));
        self.b.set_signature(decl, Vec::new(), receiver);
        self.bases(decl, kind, node);

        // The parameters of a primary constructor are hidden by any member of the same name.
        let captured = node.child("parameter_list").map(|list| {
            self.b.enter_scope();
            (list, self.b.scope)
        });
        self.b.scope = self.b.member_scope(decl);
        self.b.glob(receiver, Exposure::LOCAL);
        self.classes.push(class);
        if let Some((list, scope)) = captured {
            self.primary_constructor(node, list, scope);
        }
        if let Some(body) = node.field("body") {
            self.statements(body);
        }
        // A struct can always be built from nothing.
        if kind == SymbolKind::Struct && !self.declares_plain_constructor(node) {
            self.unwritten_constructor(Vec::new());
        }
        self.classes.pop();
    }

    fn declares_plain_constructor(&self, node: Node<'_>) -> bool {
        let members = node.children_in("body");
        let constructors = members.filter(|one| one.kind() == "constructor_declaration");
        let constructors = constructors.filter(|one| !has_modifier(*one, "static"));
        let mut lists = constructors.chain([node]);
        let is_later_part = self.classes.last().is_some_and(|class| class.is_partial);
        is_later_part
            || lists.any(|one| {
                let list = one.child("parameter_list");
                list.is_some_and(|list| list.first_child().is_none())
            })
    }

    fn bases(&mut self, decl: DeclId, kind: SymbolKind, node: Node<'_>) {
        let mut bases = Vec::new();
        let list = node.child("base_list").filter(|_| kind != SymbolKind::Enum);
        for written in list.into_iter().flat_map(Node::children) {
            if let Some(named) = self.named_type(written.field("type").unwrap_or(written)) {
                bases.push(self.b.supertype(decl, named.applied, named.name));
            }
        }
        let implied = match kind {
            SymbolKind::Struct => Some(STRUCT),
            SymbolKind::Enum => Some("_Enum`1"),
            _ => None,
        };
        if let Some(implied) = implied {
            let own = self.own_type(decl);
            bases.insert(0, self.b.builtin_instance(implied, &[own]));
        }
        if has_modifier(node, "ref") || node.child("ref").is_some() {
            bases.push(self.b.builtin_instance(REF_STRUCT, &[]));
        }
        self.b.facts[decl].bases = bases.into();
    }

    /// An instance of a type, with its own type parameters as arguments.
    pub(super) fn own_type(&mut self, decl: DeclId) -> ExprId {
        let named = self.b.named(decl);
        let parameters = self.b.facts[decl].type_parameters.clone();
        let applied = self.b.apply(named, &parameters);
        self.b.instance(applied)
    }

    /// Lists a type as a part, and with it the `first` of its name in this file: twins on two
    /// sides of an `#if` are parts of one type too.
    fn join_parts(&mut self, class: Class, first: DeclId, name: Node<'_>) {
        let mark = self.b.builtin(&class.full_name);
        for part in [first, class.decl] {
            let Some(members) = self.b.facts[part].members else {
                continue;
            };
            let last = self.b.facts[members].bindings.last();
            if last.is_none_or(|binding| binding.name != PARTIAL) {
                let (name, exposure) = (PARTIAL.into(), Exposure::LOCAL);
                self.b.bind(members, name, Space::MACRO, mark, exposure);
                self.list(Entry::Part(&class.full_name), part);
            }
        }
        let whole = self.b.named(class.decl);
        self.b.site(SiteKind::PartOf, whole, name);
    }

    /// Makes `decl` a symbol, or one more place of that of `first`, and walks what is inside it.
    pub(super) fn declaration(
        &mut self,
        decl: DeclId,
        first: DeclId,
        new: NewSymbol<'_>,
        walk: impl FnOnce(&mut Self),
    ) {
        let symbol = match self.b.facts[first].symbol {
            Some(symbol) => {
                let is_implementation = self.b.facts[first].is_abstract && !new.kind.is_type();
                self.b.extend_symbol(symbol, decl, new, is_implementation)
            }
            None => {
                let symbol = self.b.symbol(decl, new);
                if let Some(visibility) = self.visibility(new) {
                    self.b.facts[symbol].visibility = visibility;
                }
                symbol
            }
        };
        self.b.facts[decl].is_restricted = self.b.facts[symbol].visibility != Visibility::Public
            && !self.classes.is_empty()
            || has_modifier(new.node, "protected") && !has_modifier(new.node, "internal");
        let doc = &mut self.b.facts[symbol].doc;
        *doc = doc.take().or_else(|| super::docs::of(new.node));

        self.inside(symbol, |this| {
            this.attributes(new.node, SiteKind::Decorator);
            this.in_block(walk);
        });
    }

    fn visibility(&self, new: NewSymbol<'_>) -> Option<Visibility> {
        let has = |keyword| has_modifier(new.node, keyword);
        let Some(class) = self.classes.last() else {
            return has("file").then_some(Visibility::File);
        };
        let in_interface = self.b.facts[class.decl].kind == DeclKind::Interface;
        let is_public_unless_said = in_interface
            || self.is_prelude
            || matches!(new.node.kind(), "enum_member_declaration" | "parameter")
            || new.node.child("explicit_interface_specifier").is_some();
        let is_shared = ["public", "protected", "internal"].into_iter().any(has);
        let is_private = !is_shared && (has("private") || !is_public_unless_said);
        let is_local = new.node.kind() == "local_function_statement";
        is_private.then_some(match class.is_partial && !is_local {
            true => Visibility::Folder,
            false => Visibility::File,
        })
    }
}
