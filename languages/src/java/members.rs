//! Fields, methods, constructors, enum constants and record components.

use rkg_graph::{DeclId, DeclKind, Exposure, ExprId, Name, Parameter, Space, SymbolKind, Variadic};

use super::Walker;
use super::classes::has_modifier;
use super::jvm::{ARRAY, erased};
use super::types::is_type;
use crate::builder::declared::{Exits, Variable};
use crate::builder::{NewSymbol, arity};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

impl Walker {
    pub(super) fn fields(&mut self, node: Node<'_>) {
        let is_constant = node.kind() == "constant_declaration"
            || has_modifier(node, "static") && has_modifier(node, "final");
        let kind = match is_constant {
            true => SymbolKind::Constant,
            false => SymbolKind::Field,
        };
        let written = node.field("type");
        let mut ty = None;
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else {
                continue;
            };
            let decl = self.field(name);
            let new = NewSymbol {
                kind,
                name,
                node,
                body: declarator.field("value"),
                start: None,
            };
            self.declaration(decl, new, |this| {
                let ty =
                    *ty.get_or_insert_with(|| written.map_or(ExprId::UNKNOWN, |it| this.ty(it)));
                let ty = this.with_dimensions(ty, declarator);
                this.b.facts[decl].value = ty;
                let place = this.b.named(decl);
                this.assigned(declarator.field("value"), ty, place);
            });
        }
    }

    fn field(&mut self, name: Node<'_>) -> DeclId {
        let decl = self.b.decl(name.name(), DeclKind::Data);
        self.b
            .bind_decl(self.b.scope, decl, Space::DATA, Exposure::PUBLIC);
        decl
    }

    pub(super) fn enum_constant(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field("name"), self.classes.last()) else {
            return;
        };
        let class_name = self.b.facts[class.decl].name;
        let enumeration = self.b.named(class.decl);
        let instance = self.b.instance(enumeration);
        let decl = self.field(name);
        self.b.facts[decl].value = instance;
        let new = NewSymbol::new(SymbolKind::Variant, name, node);
        self.declaration(decl, new, |this| {
            if let Some(arguments) = node.field("arguments") {
                this.call(
                    enumeration,
                    Some(arguments),
                    (name, class_name),
                    ExprId::UNKNOWN,
                );
            }
            if let Some(body) = node.field("body") {
                this.anonymous_class(instance, None, body);
            }
        });
    }

    /// A method or a constructor. A compact constructor takes the record's `components`.
    pub(super) fn method(&mut self, node: Node<'_>, components: &[Variable<'_>]) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let is_constructor = node.kind().ends_with("constructor_declaration");
        let is_static = has_modifier(node, "static");
        let decl = self.function(name.name(), is_constructor);
        self.b.facts[decl].is_static = is_static;
        self.b.facts[decl].is_abstract = node.field("body").is_none()
            && !is_static
            && !["default", "native"]
                .iter()
                .any(|it| has_modifier(node, it));
        let part = super::junit::part_in_tests(node);
        let kind = match is_constructor {
            true => SymbolKind::Constructor,
            false => part.unwrap_or(SymbolKind::Method),
        };

        self.declaration(decl, NewSymbol::new(kind, name, node), |this| {
            if part.is_some() {
                this.b.join_tests(decl, name);
                this.use_method_sources(node);
            }
            this.type_parameters(decl, node);
            let parameters = match node.kind() {
                "compact_constructor_declaration" => components.to_vec(),
                _ => this.parameters(node.field("parameters")),
            };
            let result = this.field_type(node, "type");
            let result = this.with_dimensions(result, node);
            this.types_in(node.child("throws"));
            this.optional(node.field("value"));

            let outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
            let symbol = this.b.symbol;
            if !is_constructor && !is_static {
                this.b.facts[symbol].member_arity = Some(arity(&outside));
            }
            let written = parameters.iter().map(|one| one.node);
            this.b.distinguish(symbol, &written_types(written));
            this.b.set_signature(decl, outside, result);
            if !is_constructor && !is_static && !has_modifier(node, "private") {
                this.offer_as_property(decl);
            }
            this.b.declare_parameters(&parameters);
            if let Some(body) = node.field("body") {
                this.body(body, result);
            }
        });
    }

    /// Declares a method of the current class. A bare name reaches it through the receiver, where
    /// it is joined by the overloads that are inherited.
    fn function(&mut self, name: Name, is_constructor: bool) -> DeclId {
        let (scope, decl) = (self.b.scope, self.b.decl(name, DeclKind::Function));
        self.b.facts[decl].owner = self.b.facts[scope].owner;
        let value = self.b.named(decl);
        let bound = if is_constructor {
            CONSTRUCTOR.into()
        } else {
            name
        };
        let exposure = match self.b.facts[decl].owner {
            Some(_) => Exposure::OUTWARD,
            // A file may be the body of a class that it does not declare.
            None => Exposure::LOCAL,
        };
        self.b.bind(scope, bound, Space::FUNCTION, value, exposure);
        decl
    }

    /// Walks the block of a method or a lambda, and gives the values that it returns.
    pub(super) fn body(&mut self, block: Node<'_>, expected: ExprId) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.returns, Exits::expecting(expected));
        self.statements(block);
        std::mem::replace(&mut self.returns, outer).values
    }

    pub(super) fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Variable<'t>> {
        let nodes = list.into_iter().flat_map(Node::children);
        nodes.filter_map(|node| self.parameter(node)).collect()
    }

    pub(super) fn parameter<'t>(&mut self, node: Node<'t>) -> Option<Variable<'t>> {
        let declarator = node.child("variable_declarator").unwrap_or(node);
        let name = declarator.field("name")?;
        self.annotations(node);
        let ty = self.ty(node.children().find(is_type)?);
        let ty = self.with_dimensions(ty, declarator);
        let mut variable = Variable {
            outside: Parameter::required(name.name(), ty),
            inside: ty,
            node,
            name,
        };
        if node.kind() == "spread_parameter" {
            variable.outside.variadic = Some(Variadic::Positional);
            variable.inside = self.b.builtin_instance(ARRAY, &[ty]);
        }
        Some(variable)
    }

    /// Declares a record's fields, and the accessors and constructor that its body leaves out.
    pub(super) fn record_components<'t>(
        &mut self,
        list: Node<'t>,
        body: Option<Node<'t>>,
    ) -> Vec<Variable<'t>> {
        let components = self.parameters(Some(list));
        let canonical = written_types(list.children());
        let mut accessors = rustc_hash::FxHashSet::default();
        let mut has_constructor = false;
        for member in body.into_iter().flat_map(Node::children) {
            let parameters = member.field("parameters").into_iter();
            let types = written_types(parameters.flat_map(Node::children));
            match member.kind() {
                "compact_constructor_declaration" => has_constructor = true,
                "constructor_declaration" => has_constructor |= types == canonical,
                "method_declaration" if types.is_empty() => {
                    accessors.extend(member.field("name").map(Node::name));
                }
                _ => {}
            }
        }

        for component in &components {
            self.component(component, !accessors.contains(&component.outside.name));
        }
        if !has_constructor {
            let constructor = self.function(self.b.facts[self.b.symbol].name, true);
            self.b.facts[constructor].symbol = Some(self.b.symbol);
            let parameters = components.iter().map(|one| one.outside).collect();
            self.b
                .set_signature(constructor, parameters, ExprId::UNKNOWN);
        }
        components
    }

    /// A component is one symbol, for its field and for an accessor that is not written out.
    fn component(&mut self, component: &Variable<'_>, is_accessor: bool) {
        let field = self.field(component.name);
        self.b.facts[field].value = component.inside;
        let kind = match is_accessor {
            true => SymbolKind::Property,
            false => SymbolKind::Field,
        };
        let new = NewSymbol::new(kind, component.name, component.node);
        let symbol = self.b.symbol(field, new);
        if is_accessor {
            let accessor = self.function(component.outside.name, false);
            self.b.facts[accessor].symbol = Some(symbol);
            self.b.facts[symbol].member_arity = Some(arity(&[]));
            self.b.set_signature(accessor, Vec::new(), component.inside);
        }
    }
}

/// The parameters' types without their type arguments, as in `List,int[]`.
fn written_types<'t>(parameters: impl Iterator<Item = Node<'t>>) -> String {
    let mut types = Vec::new();
    for parameter in parameters.filter(|one| one.kind() != "receiver_parameter") {
        let Some(ty) = parameter.children().find(is_type) else {
            continue;
        };
        let dimensions = parameter.field("dimensions").map_or("", Node::text);
        let mut written = erased(ty.text().chars().chain(dimensions.chars()));
        if parameter.kind() == "spread_parameter" {
            written.push_str("...");
        }
        types.push(written);
    }
    types.join(",")
}
