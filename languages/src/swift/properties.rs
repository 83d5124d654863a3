//! Properties, global and local variables, their accessors, and a struct's memberwise initialiser.

use rkg_graph::{DeclId, DeclKind, Exposure, ExprId, Name, Parameter, Space, SymbolKind};

use super::patterns::Binding;
use super::symbols::has_modifier;
use super::{INITIALISER, Walker, name_of};
use crate::builder::{NewSymbol, Origin, Walk};
use crate::syntax::Node;

/// One of the variables that a `let` or a `var` declares.
pub(super) struct Declarator<'t> {
    pattern: Node<'t>,
    pub annotation: Option<Node<'t>>,
    pub value: Vec<Node<'t>>,
    /// The braces with its getter, or with its observers.
    accessors: Option<Node<'t>>,
}

impl<'t> Declarator<'t> {
    pub(super) fn name(&self) -> Option<Node<'t>> {
        self.pattern.child("simple_identifier")
    }

    fn is_computed(&self) -> bool {
        self.accessors
            .is_some_and(|braces| braces.kind() != "willset_didset_block")
    }
}

pub(super) fn declarators(node: Node<'_>) -> Vec<Declarator<'_>> {
    let mut all: Vec<Declarator<'_>> = Vec::new();
    for part in node.code_tokens() {
        match (part.kind(), all.last_mut()) {
            ("pattern", _) => all.push(Declarator {
                pattern: part,
                annotation: None,
                value: Vec::new(),
                accessors: None,
            }),
            ("type_annotation", _) => {
                // In `var x, y: Int`, it is the type of both.
                let is_bare =
                    |it: &&mut Declarator<'_>| it.annotation.is_none() && it.value.is_empty();
                for bare in all.iter_mut().rev().take_while(is_bare) {
                    bare.annotation = Some(part);
                }
            }
            (
                "computed_property" | "willset_didset_block" | "protocol_property_requirements",
                Some(last),
            ) => last.accessors = Some(part),
            (kind, Some(last)) if part.role() == "value" || kind == "ERROR" => {
                last.value.push(part)
            }
            _ => {}
        }
    }
    all
}

impl Walker {
    /// The variables of a type or of a file.
    pub(super) fn properties(&mut self, node: Node<'_>) {
        for declarator in declarators(node) {
            let Some(name) = declarator.name().filter(|name| name.text() != "_") else {
                self.local(&declarator);
                continue;
            };
            let decl = self.b.decl(name_of(name), DeclKind::Data);
            let is_member = self.is_in_type();
            self.bind(
                decl,
                if is_member { Space::DATA } else { Space::VALUE },
                node,
            );
            self.b.facts[decl].is_abstract = self.is_requirement();
            let is_shared = !is_member || self.b.facts[decl].is_static;
            let kind = match (declarator.is_computed(), is_let(node)) {
                (true, _) => SymbolKind::Property,
                (false, true) if is_shared => SymbolKind::Constant,
                _ if is_member => SymbolKind::Field,
                _ => SymbolKind::Variable,
            };
            let new = NewSymbol {
                body: declarator.value.first().copied().or(declarator.accessors),
                kind,
                name,
                node,
                start: None,
            };
            self.declaration(decl, new, |this| {
                this.b.enter_scope();
                let wrapper = this.wrapped_by;
                let (mut ty, value) = this.initialised(&declarator);
                if declarator.annotation.is_none() && declarator.value.is_empty() {
                    let wrapped = this.b.member(wrapper, "wrappedValue", Space::DATA);
                    ty = this.b.like(wrapped);
                }
                this.b.facts[decl].value = ty;
                if let Some(written) = declarator.value.first() {
                    let place = this.b.named(decl);
                    this.b.store(*written, value, place);
                }
            });
            if is_member && let Some(wrapper) = self.wrapper(node) {
                self.wrapper_storage(decl, wrapper);
            }
        }
    }

    pub(super) fn locals(&mut self, node: Node<'_>) {
        for declarator in declarators(node) {
            self.local(&declarator);
        }
    }

    fn local(&mut self, declarator: &Declarator<'_>) {
        let (ty, value) = self.initialised(declarator);
        self.pattern(&[declarator.pattern], ty, Binding::Names);
        if let Some(name) = declarator.name().filter(|_| !declarator.value.is_empty()) {
            self.b.set_origin(name_of(name), Origin::Value(value));
        }
    }

    /// The variable's type, and its first value.
    fn initialised(&mut self, declarator: &Declarator<'_>) -> (ExprId, ExprId) {
        let declared = declarator.annotation.map(|it| self.type_in(it));
        let value = self.expression_of(&declarator.value, declared.unwrap_or(ExprId::UNKNOWN));
        let ty = declared.unwrap_or_else(|| self.b.like(value));
        if let Some(braces) = declarator.accessors {
            self.accessors(braces, ty);
        }
        (ty, value)
    }

    /// The body of a function, or the getter, setter and observers of something of the type `ty`.
    pub(super) fn accessors(&mut self, braces: Node<'_>, ty: ExprId) {
        self.body(braces, ty);
        for accessor in braces.children() {
            let (given, expected) = match accessor.kind() {
                "computed_getter" | "computed_modify" => (None, ty),
                "computed_setter" | "willset_clause" => (Some("newValue"), ExprId::UNKNOWN),
                "didset_clause" => (Some("oldValue"), ExprId::UNKNOWN),
                _ => continue,
            };
            self.in_block(|this| {
                let written = accessor.child("simple_identifier").map(name_of);
                if let Some(name) = written.or(given.map(Name::from)) {
                    this.b.declare(name, ty);
                }
                this.body(accessor, expected);
            });
        }
    }

    /// Declares `_name` for a property's wrapper, and `$name` for what that projects.
    fn wrapper_storage(&mut self, property: DeclId, wrapper: ExprId) {
        let (name, ty) = (self.b.facts[property].name, self.b.facts[property].value);
        let generic = self.b.type_of(wrapper);
        let applied = self.b.apply(generic, &[ty]);
        let wrapper = self.b.instance(applied);
        let projected = self.b.member(wrapper, "projectedValue", Space::DATA);
        for (prefix, value) in [('_', wrapper), ('$', projected)] {
            let field = self.implicit_field(&format!("{prefix}{name}"), value);
            self.b.facts[field].symbol = self.b.facts[property].symbol;
        }
    }

    /// A struct that declares no initialiser gets one, which is no symbol apart from the struct.
    pub(super) fn memberwise_initialiser(&mut self, body: Node<'_>) {
        if body.child("init_declaration").is_some() {
            return;
        }
        let mut parameters = Vec::new();
        let properties = body.children_of("property_declaration");
        for node in properties.filter(|node| !has_modifier(*node, "static")) {
            let is_wrapped = self.wrapper(node).is_some();
            for declarator in declarators(node) {
                let has_value = !declarator.value.is_empty();
                let is_given = !(declarator.is_computed() || has_value && is_let(node));
                let Some(name) = declarator.name().filter(|_| is_given).map(name_of) else {
                    continue;
                };
                let annotation = declarator.annotation.map_or("", Node::text);
                let starts_nil = !is_let(node) && annotation.ends_with(['?', '!']);
                // A wrapper may be what is passed, and may need nothing.
                let value = match is_wrapped {
                    true => ExprId::UNKNOWN,
                    false => self.b.lookup(name, Space::DATA),
                };
                parameters.push(Parameter {
                    optional: has_value || starts_nil || is_wrapped,
                    label_only: true,
                    ..Parameter::required(name, value)
                });
            }
        }
        let decl = self.b.decl(INITIALISER.into(), DeclKind::Function);
        self.b.facts[decl].symbol = Some(self.b.symbol);
        self.b.set_signature(decl, parameters, ExprId::UNKNOWN);
        self.b
            .bind_decl(self.b.scope, decl, Space::FUNCTION, Exposure::OUTWARD);
    }
}

fn is_let(node: Node<'_>) -> bool {
    node.child("value_binding_pattern")
        .is_some_and(|keyword| keyword.text() == "let")
}
