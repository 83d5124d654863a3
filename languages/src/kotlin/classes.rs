//! Classes, interfaces, objects, companions and enums.
//!
//! An object is a class that is its own companion. The name of a class that has one is also data:
//! as a value it is [unwrapped](Expr::Unwrap) to the member [`COMPANION`].

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, SiteKind, Space, SymbolKind,
};
use rkg_resolve::markers::COMPANION;

use super::declarations::has_modifier;
use super::functions::written_types;
use super::{Class, Home, Walker, after, name_of};
use crate::builder::declared::Variable;
use crate::builder::{NewSymbol, Walk};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::{Node, Tree};

/// As many as the virtual machine allows. Each initializer declares them anew.
const MAX_PARAMETERS: usize = 255;

impl Walker {
    pub(super) fn class(&mut self, node: Node<'_>, home: Home) {
        let written = node.child("type_identifier");
        let Some(name) = written.or(node.child("companion")) else {
            return self.members(node, home);
        };
        let body = node.child("class_body").or(node.child("enum_class_body"));
        let (kind, decl_kind) = match (node.child("interface"), node.child("enum")) {
            (Some(_), _) => (SymbolKind::Interface, DeclKind::Interface),
            (_, Some(_)) => (SymbolKind::Enum, DeclKind::Type),
            _ => (SymbolKind::Class, DeclKind::Type),
        };
        let called = written.map_or("Companion".into(), name_of);
        let decl = self.b.decl(called, decl_kind);
        self.b.facts[decl].is_abstract =
            has_modifier(node, "abstract") || has_modifier(node, "expect");
        let is_value = node.child("object").is_some()
            || body.is_some_and(|body| body.child("companion_object").is_some());
        let space = match is_value {
            true => Space::TYPE.with(Space::DATA),
            false => Space::TYPE,
        };
        self.house(decl, node, home, space);
        // A class has only the constructors that it declares.
        let this = self.b.expr(Expr::This(decl));
        self.b.set_signature(decl, Vec::new(), this);

        let new = NewSymbol {
            body,
            ..NewSymbol::new(kind, name, node)
        };
        self.in_symbol(decl, new, home, |this| {
            let mut host = None;
            if let Home::Class(outer) = home {
                if !has_modifier(node, "inner") {
                    this.b.scope = outer.members;
                }
                host = Some(outer.members).filter(|_| node.kind() == "companion_object");
            }
            this.b.facts[decl].type_parameters = this.type_parameters(node);
            let class = Class {
                host,
                ..this.open_class(decl, node)
            };
            if node.child("object").is_some() {
                this.make_object(class);
            }
            this.class_body(class, node, body);
        });
    }

    /// An instance of the class without a name that an `object` expression declares.
    pub(super) fn object_literal(&mut self, node: Node<'_>) -> ExprId {
        let body = node.child("class_body");
        let Some(tree) = body.and_then(|body| hidden_supertypes(node, body)) else {
            return self.unnamed_class(node, body);
        };
        tree.walk(|root| {
            let header = root.descendants().find(|it| it.kind() == node.kind());
            match header {
                Some(header) => self.unnamed_class(header, body),
                None => self.unnamed_class(node, body),
            }
        })
    }

    fn unnamed_class(&mut self, node: Node<'_>, body: Option<Node<'_>>) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Type);
        let base = supertypes(node).next();
        self.in_body(|this| {
            let class = Class {
                qualifier: base.and_then(|(_, ty)| super::types::head_name(ty)),
                ..this.open_class(decl, node)
            };
            this.class_body(class, node, body);
        });
        self.b.instance_of(decl)
    }

    /// Records a class's supertypes, and moves into the scope of its members.
    fn open_class(&mut self, decl: DeclId, node: Node<'_>) -> Class {
        let mut bases = Vec::new();
        let mut superclass = None;
        if node.child("enum").is_some() {
            let instance = self.b.instance_of(decl);
            bases.push(self.b.builtin_instance("Enum", &[instance]));
        }
        if has_modifier(node, "annotation") {
            bases.push(self.b.builtin_instance("Annotation", &[]));
        }
        for (written, ty) in supertypes(node) {
            let base = match self.named_type(ty) {
                Some(named) => {
                    if !self.b.facts[decl].name.is_empty() {
                        self.site(SiteKind::Base { of: decl }, named.applied, named.name);
                    } else {
                        self.site(SiteKind::Read, named.applied, named.name);
                    }
                    self.b.instance(named.applied)
                }
                None => self.ty(ty),
            };
            // `super` means the class, wherever among the interfaces it is written.
            if written.kind() == "constructor_invocation" {
                superclass = Some(base);
                bases.insert(0, base);
            } else {
                bases.push(base);
            }
        }
        self.b.facts[decl].bases = bases.into();

        if let Some(superclass) = superclass {
            let named = self.b.class_of(superclass);
            let companion = self.companion_of(named);
            self.b.enter_scope();
            self.b.glob(companion, Exposure::LOCAL);
        }
        self.b.scope = self.b.member_scope(decl);
        Class {
            decl,
            members: self.b.scope,
            host: None,
            qualifier: None,
            is_expected: has_modifier(node, "expect"),
        }
    }

    /// The object that the name of a class stands for as a value. Any other value is itself.
    pub(super) fn companion_of(&mut self, value: ExprId) -> ExprId {
        self.b.unwrapped(value, COMPANION)
    }

    fn make_object(&mut self, class: Class) {
        let instance = self.b.decl(COMPANION.into(), DeclKind::Data);
        self.b.facts[instance].value = self.b.instance_of(class.decl);
        self.b.facts[instance].is_static = true;
        let value = self.b.named(instance);
        for scope in [class.members].into_iter().chain(class.host) {
            self.b.bind(
                scope,
                COMPANION.into(),
                Space::DATA,
                value,
                Exposure::OUTWARD,
            );
        }
        self.instance_for_java(class, value);

        // What is nested in an object, or beside a companion, has it as a receiver.
        let receiver = self.b.instance_of(class.decl);
        self.b.glob_in(
            class.host.unwrap_or(class.members),
            receiver,
            Exposure::LOCAL,
        );
    }

    fn class_body(&mut self, class: Class, node: Node<'_>, body: Option<Node<'_>>) {
        let header = node.child("primary_constructor");
        let parameters = self.in_block(|this| {
            let parameters = this.parameters(header);
            this.delegations(class, node);
            parameters
        });
        let has_secondary = body.is_some_and(|it| it.child("secondary_constructor").is_some());
        if header.is_some() || !has_secondary && node.child("class").is_some() {
            let mut outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
            if has_modifier(node, "actual") {
                outside.iter_mut().for_each(|one| one.optional = true);
            }
            match header.filter(|header| header.child("modifiers").is_some()) {
                Some(header) => self.primary_constructor(class, header, &parameters, outside),
                None => self.unwritten(class, CONSTRUCTOR, outside, ExprId::UNKNOWN),
            }
        } else if node.child("fun").is_some() {
            let lambda = Parameter::required(Name::default(), self.b.expr(Expr::This(class.decl)));
            self.unwritten(class, CONSTRUCTOR, vec![lambda], ExprId::UNKNOWN);
        }
        if has_modifier(node, "data") {
            self.data_members(class, &parameters);
        }
        if node.child("enum").is_some() {
            let entries = self.b.decl("entries".into(), DeclKind::Data);
            let entry = self.b.instance_of(class.decl);
            self.b.facts[entries].value = self.b.builtin_instance("$List", &[entry]);
            self.b
                .bind_decl(class.members, entries, Space::DATA, Exposure::PUBLIC);
        }

        self.classes.push(class);
        let outer = std::mem::take(&mut self.constructor_parameters);
        for parameter in parameters {
            match parameter.node.child("binding_pattern_kind") {
                Some(_) => self.parameter_property(&parameter, class),
                None => self.constructor_parameters.push(parameter.local()),
            }
        }
        let receiver = self.b.expr(Expr::This(class.decl));
        self.enter_receiver(receiver, self.b.facts[class.decl].name);
        if let Some(body) = body {
            self.members(body, Home::Class(class));
        }
        self.constructor_parameters = outer;
        self.classes.pop();
    }

    /// One that has modifiers of its own is a symbol, and any other is part of its class.
    fn primary_constructor(
        &mut self,
        class: Class,
        node: Node<'_>,
        written: &[Variable<'_>],
        parameters: Vec<Parameter>,
    ) {
        let at = node.child("(").unwrap_or(node);
        let name = self.b.facts[class.decl].name;
        let decl = self.b.decl(name, DeclKind::Function);
        self.b.set_signature(decl, parameters, ExprId::UNKNOWN);
        self.house_constructor(decl, node, class);
        let new = NewSymbol::new(SymbolKind::Constructor, at, node);
        self.in_symbol(decl, new, Home::Class(class), |this| {
            this.b.distinguish(this.b.symbol, &written_types(written));
        });
    }

    /// Walks code that the primary constructor runs, and that sees its parameters.
    pub(super) fn initializer<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.in_body(|this| {
            for index in 0..this.constructor_parameters.len().min(MAX_PARAMETERS) {
                let (parameter, ty) = this.constructor_parameters[index];
                this.b.declare(parameter.name, ty);
            }
            walk(this)
        })
    }

    /// The call of the superclass's constructor, and the values that interfaces are left to.
    fn delegations(&mut self, class: Class, node: Node<'_>) {
        for (written, ty) in supertypes(node) {
            let name = ty.children_of("type_identifier").last();
            match (name, self.b.facts[class.decl].bases.first()) {
                (Some(name), Some(&base)) if written.kind() == "constructor_invocation" => {
                    let superclass = self.b.class_of(base);
                    self.construct(superclass, written, name, name_of(name));
                }
                _ => {
                    self.optional(after(written, "by"));
                }
            }
        }
    }

    /// Declares a function that the compiler writes. A call of it targets the class.
    fn unwritten(&mut self, class: Class, name: &str, parameters: Vec<Parameter>, result: ExprId) {
        let decl = self.b.decl(name.into(), DeclKind::Function);
        self.b.facts[decl].symbol = self.b.facts[class.decl].symbol;
        self.b.set_signature(decl, parameters, result);
        self.b
            .bind_decl(class.members, decl, Space::FUNCTION, Exposure::OUTWARD);
    }

    fn data_members(&mut self, class: Class, parameters: &[Variable<'_>]) {
        let optional = parameters.iter().map(|one| Parameter {
            optional: true,
            ..one.outside
        });
        let this = self.b.expr(Expr::This(class.decl));
        self.unwritten(class, "copy", optional.collect(), this);
        for (index, parameter) in parameters.iter().enumerate() {
            let name = super::statements::component(index);
            self.unwritten(class, &name, Vec::new(), parameter.inside);
        }
    }

    pub(super) fn enum_entry(&mut self, node: Node<'_>, home: Home) {
        let (Some(name), Home::Class(class)) = (node.child("simple_identifier"), home) else {
            return;
        };
        let instance = self.b.instance_of(class.decl);
        let decl = self.b.data(name_of(name), instance);
        self.b
            .bind_decl(class.members, decl, Space::DATA, Exposure::PUBLIC);
        let new = NewSymbol {
            body: node.child("class_body"),
            ..NewSymbol::new(SymbolKind::Variant, name, node)
        };
        self.in_symbol(decl, new, home, |this| {
            this.b.scope = class.members;
            if node.child("value_arguments").is_some() {
                let enumeration = this.b.named(class.decl);
                this.construct(enumeration, node, name, this.b.facts[class.decl].name);
            }
            if new.body.is_some() {
                let own = this.b.decl(Name::default(), DeclKind::Type);
                let own = this.open_class(own, node);
                this.b.facts[own.decl].bases = Box::new([instance]);
                this.class_body(own, node, new.body);
            }
        });
    }
}

/// Each supertype in a header: all that is written for it, and the type in that.
pub(super) fn supertypes(class: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    class
        .children_of("delegation_specifier")
        .filter_map(|specifier| {
            let written = specifier.first_child()?;
            match written.kind() {
                "user_type" | "function_type" => Some((specifier, written)),
                _ => Some((written, written.first_child()?)),
            }
        })
}

/// The header of an `object` expression parsed on its own, if the [repair](super::repair) hid it.
fn hidden_supertypes<'t>(object: Node<'t>, body: Node<'t>) -> Option<Tree<'t>> {
    let length = body.range().start - object.range().start;
    let header = object.text().get(..length)?;
    if supertypes(object).next().is_some() || !header.contains(',') {
        return None;
    }
    object.reparse_repaired(&super::repair::repaired(header), "val a = ", "{}")
}
