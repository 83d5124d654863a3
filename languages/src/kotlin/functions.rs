//! Functions, constructors and their parameters.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Parameter, ScopeId, SiteKind, Space, SymbolKind, Variadic,
};

use super::classes::supertypes;
use super::declarations::{annotations_of, has_modifier, is_hidden};
use super::types::is_type;
use super::{Class, Home, Walker, after, name_of};
use crate::builder::declared::Variable;
use crate::builder::{NewSymbol, Walk, arity};
use crate::java::junit::{part_by_annotation, part_by_name};
use crate::java::jvm::{ARRAY, erased};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

impl Walker {
    pub(super) fn function(&mut self, node: Node<'_>, home: Home) {
        let Some(name) = node.child("simple_identifier") else {
            return self.members(node, home);
        };
        let body = node.child("function_body");
        let is_extension = node.field("receiver").is_some();
        let decl = self.b.decl(name_of(name), DeclKind::Function);
        self.b.facts[decl].is_abstract = body.is_none() && !has_modifier(node, "external");
        let space = match is_extension {
            true => Space::EXTENSION,
            false => Space::FUNCTION,
        };
        if !is_hidden(node) {
            self.house(decl, node, home, space);
        }
        let (kind, part) = match home {
            Home::Class(_) => (SymbolKind::Method, part_in_tests(node, name)),
            Home::File => (SymbolKind::Function, part_in_tests(node, name)),
            Home::Block => (SymbolKind::Function, None),
        };
        let new = NewSymbol {
            body,
            ..NewSymbol::new(part.unwrap_or(kind), name, node)
        };

        self.in_symbol(decl, new, home, |this| {
            if part.is_some() {
                this.join_tests(decl, new, home);
            }
            this.b.facts[decl].type_parameters = this.type_parameters(node);
            // The signature's types are sought outside the receiver, whose type is one of them.
            let outside = this.b.scope;
            if let Some(receiver) = this.extend(decl, node) {
                this.enter_receiver(receiver, name_of(name));
            }
            let parameters = this.signature_parameters(node, outside);
            if is_extension || kind == SymbolKind::Method {
                let symbol = this.b.symbol;
                this.b.facts[symbol].member_arity = Some(arity(&parameters));
            }
            let declared = this.in_scope(outside, |this| this.type_after(node, ":"));
            let result = this.function_body(body, declared);
            this.b.set_signature(decl, parameters, result);
            this.function_for_java(decl, node, home);
            this.let_override(decl, home);
            this.join_platforms(decl, name, node, home);
        });
    }

    fn join_tests(&mut self, decl: DeclId, new: NewSymbol<'_>, home: Home) {
        // A hook is bound where a subclass finds it. A companion's hooks are its class's.
        let scope = match home {
            Home::Class(class) => class.host.unwrap_or(class.members),
            _ => ScopeId::FILE,
        };
        self.in_scope(scope, |this| this.b.join_tests(decl, new.name));
        let sources = annotations_of(new.node).filter(|(name, _)| *name == "MethodSource");
        let parts = sources
            .filter_map(|(_, list)| list)
            .flat_map(Node::descendants);
        for name in parts.filter(|part| part.kind() == "string_content") {
            let method = self.b.lookup(name.name(), Space::FUNCTION);
            self.b.site(SiteKind::Read, method, name);
        }
    }

    /// Walks a body, and gives the type of its result.
    pub(super) fn function_body(
        &mut self,
        body: Option<Node<'_>>,
        declared: Option<ExprId>,
    ) -> ExprId {
        let expected = declared.unwrap_or(ExprId::UNKNOWN);
        let outer = std::mem::replace(&mut self.expected_result, expected);
        let inferred = match body.and_then(|body| after(body, "=")) {
            Some(value) => {
                let value = self.expecting(Some(value), expected);
                self.b.like(value)
            }
            None => {
                body.into_iter().for_each(|body| self.block(body));
                self.unit()
            }
        };
        self.expected_result = outer;
        declared.unwrap_or(inferred)
    }

    pub(super) fn constructor(&mut self, node: Node<'_>, home: Home) {
        let (Some(keyword), Home::Class(class)) = (node.child("constructor"), home) else {
            return self.members(node, home);
        };
        let decl = self
            .b
            .decl(self.b.facts[class.decl].name, DeclKind::Function);
        self.house_constructor(decl, node, class);
        let new = NewSymbol {
            body: node.child("{"),
            ..NewSymbol::new(SymbolKind::Constructor, keyword, node)
        };
        self.in_symbol(decl, new, home, |this| {
            let parameters = this.signature_parameters(node, this.b.scope);
            this.b.set_signature(decl, parameters, ExprId::UNKNOWN);
            if let Some(call) = node.child("constructor_delegation_call")
                && let Some(keyword) = call.tokens().next()
            {
                let instance = match keyword.kind() {
                    "this" => this.b.instance_of(class.decl),
                    _ => this.superclass(class),
                };
                let constructed = this.b.class_of(instance);
                this.construct(constructed, call, keyword, keyword.name());
            }
            this.block(node);
        });
    }

    pub(super) fn house_constructor(&mut self, decl: DeclId, node: Node<'_>, class: Class) {
        self.b.facts[decl].owner = Some(class.decl);
        if !is_hidden(node) {
            let value = self.b.named(decl);
            let (name, exposure) = (CONSTRUCTOR.into(), Exposure::OUTWARD);
            self.b
                .bind(class.members, name, Space::FUNCTION, value, exposure);
        }
    }

    pub(super) fn superclass(&mut self, class: Class) -> ExprId {
        let first = self.b.facts[class.decl].bases.first().copied();
        first.unwrap_or_else(|| self.b.builtin_instance("Any", &[]))
    }

    /// Declares the parameters of the current symbol, whose types are sought in `outside`.
    fn signature_parameters(&mut self, node: Node<'_>, outside: ScopeId) -> Vec<Parameter> {
        let list = node.child("function_value_parameters");
        let variables = self.parameters_from(list, outside);
        self.b
            .distinguish(self.b.symbol, &written_types(&variables));
        let mut parameters: Vec<_> = variables.iter().map(|one| one.outside).collect();
        // The defaults of an `actual` function are written where it is expected.
        if has_modifier(node, "actual") {
            parameters.iter_mut().for_each(|one| one.optional = true);
        }
        parameters
    }

    /// Declares parameters as variables, and walks their defaults.
    pub(super) fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Variable<'t>> {
        self.parameters_from(list, self.b.scope)
    }

    fn parameters_from<'t>(&mut self, list: Option<Node<'t>>, types: ScopeId) -> Vec<Variable<'t>> {
        let mut variables: Vec<Variable<'t>> = Vec::new();
        let (mut is_variadic, mut follows_variadic) = (false, false);
        for node in list.into_iter().flat_map(Node::children) {
            match node.kind() {
                "modifiers" => {}
                "parameter_modifiers" => {
                    self.annotations(node, SiteKind::Read);
                    is_variadic = node.children().any(|one| one.text() == "vararg");
                }
                "parameter" | "class_parameter" => {
                    let is_variadic =
                        std::mem::take(&mut is_variadic) || has_modifier(node, "vararg");
                    let Some(mut variable) = self.parameter(node, types, is_variadic) else {
                        continue;
                    };
                    variable.outside.label_only = follows_variadic;
                    follows_variadic |= is_variadic;
                    if let Some(default) = after(node, "=") {
                        self.default(default, &mut variable);
                    }
                    variables.push(variable);
                }
                // A function's defaults are parsed beside their parameters.
                _ => match variables.last_mut() {
                    Some(variable) => self.default(node, variable),
                    None => self.members(node, Home::Block),
                },
            }
        }
        variables
    }

    fn parameter<'t>(
        &mut self,
        node: Node<'t>,
        types: ScopeId,
        is_variadic: bool,
    ) -> Option<Variable<'t>> {
        let name = node.child("simple_identifier")?;
        let ty = self.in_scope(types, |this| this.type_in(node));
        let ty = ty.unwrap_or(ExprId::UNKNOWN);
        let mut variable = Variable {
            outside: Parameter::required(name_of(name), ty),
            inside: ty,
            node,
            name,
        };
        if is_variadic {
            variable.outside.variadic = Some(Variadic::Positional);
            variable.inside = self.b.builtin_instance(ARRAY, &[ty]);
        }
        self.b.declare_parameters(&[variable]);
        Some(variable)
    }

    fn default(&mut self, value: Node<'_>, variable: &mut Variable<'_>) {
        variable.outside.optional = true;
        self.in_body(|this| this.expecting(Some(value), variable.inside));
    }
}

/// What a runner makes of a function, if anything.
fn part_in_tests(function: Node<'_>, name: Node<'_>) -> Option<SymbolKind> {
    let mut annotations = annotations_of(function);
    let marked = annotations.find_map(|(name, list)| part_by_annotation(name, list.is_none()));
    marked.or_else(|| {
        let list = function.child("function_value_parameters")?;
        let is_plain = list.first_child().is_none() && function.child(":").is_none();
        let class = function.parent()?.parent().filter(|_| is_plain)?;
        let (_, superclass) = supertypes(class).next()?;
        let is_public = !["private", "protected", "internal"]
            .iter()
            .any(|keyword| has_modifier(function, keyword));
        part_by_name(superclass.text(), name.text(), is_public)
    })
}

/// The parameters' types without their type arguments, as in `List,Int...`.
pub(super) fn written_types(parameters: &[Variable<'_>]) -> String {
    let written = parameters.iter().map(|one| {
        let ty = one.node.children().find(is_type).map_or("", Node::text);
        erased(ty.chars()) + one.outside.variadic.map_or("", |_| "...")
    });
    written.collect::<Vec<_>>().join(",")
}
