//! Methods, constructors, operators and local functions, with their parameters.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, SiteKind, Space, SymbolKind,
    Variadic,
};
use rkg_resolve::{Nominal, markers};

use super::members::initial_value;
use super::types::type_parameter_names;
use super::{Walker, has_modifier, name_of};
use crate::builder::declared::{Exits, Variable};
use crate::builder::{NewSymbol, arity};
use crate::dotnet::with_arity;
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

/// What all of a type's binary operators are bound under as well, to give an operation its type.
pub(super) const ARITHMETIC: &str = "_arithmetic";

impl Walker<'_> {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let Some((at, name)) = function_name(node) else {
            return self.statements(node);
        };
        let list = node.field("parameters");
        let generics = type_parameter_names(node).len();
        let decl = self.b.decl(name, DeclKind::Function);
        self.b.facts[decl].is_polyfill = self.is_in_fallback(at);
        let is_static = has_modifier(node, "static");
        let signature = format!("{is_static} {generics} {}", written_types(list));
        let first = self.first_member(decl, node, &signature);
        // An interface's methods are not marked, since no lambda can implement one.
        self.b.facts[decl].is_abstract =
            has_modifier(node, "partial") && node.field("body").is_none();
        if self.is_reached_by_name(decl, first, node) {
            for name in self.names_for_calls(node, name) {
                self.bind_function(decl, name);
            }
        }

        let part = self.part_in_tests(node);
        let kind = match node.kind() {
            "constructor_declaration" => part.unwrap_or(SymbolKind::Constructor),
            "local_function_statement" => SymbolKind::Function,
            _ => part.unwrap_or(SymbolKind::Method),
        };
        self.declaration(decl, first, NewSymbol::new(kind, at, node), |this| {
            if part.is_some() {
                this.b.join_tests(decl, at);
            }
            this.type_parameters(decl, node);
            let parameters = this.parameters(list);
            let written = node.field("returns").or(node.field("type"));
            let result = written.map_or(ExprId::UNKNOWN, |ty| this.ty(ty));
            let outside = this.signature(decl, node, &parameters, result);

            let is_extension = (parameters.first()).is_some_and(|it| has_modifier(it.node, "this"));
            let written_after_dot = &outside[usize::from(is_extension)..];
            if node.kind() == "method_declaration" && (is_extension || !is_static) {
                this.b.facts[this.b.symbol].member_arity = Some(arity(written_after_dot));
            }
            if is_extension && first == decl {
                this.extension_method(decl, outside[0].value, written_after_dot);
            }
            if let Some(initializer) = node.child("constructor_initializer") {
                this.delegation(initializer);
            }
            let returned = match has_modifier(node, "async") {
                true => this.awaited(result),
                false => result,
            };
            this.body(node.field("body"), returned);
        });
    }

    fn names_for_calls(&self, node: Node<'_>, name: Name) -> Vec<Name> {
        let generics = type_parameter_names(node).len();
        match node.kind() {
            "constructor_declaration" if has_modifier(node, "static") => Vec::new(),
            "constructor_declaration" => vec![CONSTRUCTOR.into()],
            "conversion_operator_declaration" if self.converts_into_own_type(node) => {
                vec![markers::CONVERTER.into()]
            }
            "conversion_operator_declaration" if node.child("implicit").is_some() => {
                vec![Nominal::PLAIN.conversion_member.into()]
            }
            "operator_declaration" if !name.contains(['=', '<', '>', '!']) => {
                vec![name, ARITHMETIC.into()]
            }
            // A call that writes type arguments seeks it with their number.
            _ if generics > 0 => vec![name, with_arity(name, generics)],
            _ => vec![name],
        }
    }

    fn converts_into_own_type(&self, operator: Node<'_>) -> bool {
        let Some((class, ty)) = self.classes.last().zip(operator.field("type")) else {
            return false;
        };
        let own = self.b.facts[class.decl].name;
        operator.child("implicit").is_some()
            && ty.text().split(['<', '?']).next() == own.split('`').next()
    }

    /// A bare name reaches a method through the receiver, where it is joined by the overloads that
    /// are inherited.
    pub(super) fn bind_function(&mut self, decl: DeclId, name: Name) {
        let scope = self.b.scope;
        let owner = self.b.facts[scope].owner;
        let owner = owner.filter(|owner| self.b.facts[*owner].kind != DeclKind::Module);
        self.b.facts[decl].owner = owner;
        let exposure = owner.map_or(Exposure::LOCAL, |_| Exposure::OUTWARD);
        let value = self.b.named(decl);
        self.b.bind(scope, name, Space::FUNCTION, value, exposure);
    }

    /// Gives a function its signature and its id, and declares its parameters for the body.
    pub(super) fn signature(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        parameters: &[Variable<'_>],
        result: ExprId,
    ) -> Vec<Parameter> {
        let types = written_types(node.field("parameters"));
        let words: Vec<_> = types.split(|it: char| !it.is_alphanumeric()).collect();
        let mut unused = type_parameter_names(node);
        unused.retain(|name| !words.contains(&name.as_str()));
        let unused = unused.iter().map(|name| format!("<{name}>"));
        let interface = self.explicit_interface(node).map(str::to_owned);
        let is_static_constructor =
            node.kind() == "constructor_declaration" && has_modifier(node, "static");
        let role = interface.or_else(|| is_static_constructor.then(|| "static".to_owned()));
        let mut distinction: Vec<_> = role.into_iter().chain(unused).collect();
        distinction.extend(Some(types.clone()).filter(|types| !types.is_empty()));
        self.b.distinguish(self.b.symbol, &distinction.join(","));

        let outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
        // In the prelude, a method without parameters stands for all its overloads.
        let stands_in = self.is_prelude && outside.is_empty();
        self.b.set_signature(decl, outside.clone(), result).lenient = stands_in;
        self.b.facts[decl].value = collection_in(parameters);
        self.b.declare_parameters(parameters);
        outside
    }

    /// Walks a block or an expression body, and gives the values that it returns.
    pub(super) fn body(&mut self, body: Option<Node<'_>>, expected: ExprId) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.returns, Exits::expecting(expected));
        match body {
            Some(block) if block.kind() == "block" => self.statement(block),
            Some(arrow) if arrow.kind() == "arrow_expression_clause" => {
                self.returned(arrow.first_child());
                self.skipped_branches_in(arrow.parent().unwrap_or(arrow));
            }
            expression => self.returned(expression),
        }
        std::mem::replace(&mut self.returns, outer).values
    }

    pub(super) fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Variable<'t>> {
        let mut parameters = Vec::new();
        for node in parameter_nodes(list) {
            let Some(name) = node.field("name") else {
                continue;
            };
            self.attributes(node, SiteKind::Read);
            let ty = self.field_type(node, "type");
            let mut outside = Parameter::required(name_of(name), ty);
            if node.kind() != "parameter" {
                outside.variadic = Some(Variadic::Positional);
                outside.value = self.element_of(node.field("type"), ty);
            } else if let Some(default) = initial_value(node) {
                outside.optional = true;
                self.expecting(Some(default), ty);
            }
            parameters.push(Variable {
                outside,
                inside: ty,
                node,
                name,
            });
        }
        parameters
    }

    /// The type of one argument for `params`, which is an array or any generic collection.
    fn element_of(&mut self, written: Option<Node<'_>>, collection: ExprId) -> ExprId {
        let facts = &self.b.facts;
        let collection = match (written.map(Node::kind), &facts[collection]) {
            (Some("nullable_type"), Expr::Unwrap { value, .. }) => *value,
            _ => collection,
        };
        if let Expr::Instance(applied) = facts[collection]
            && let Expr::Apply { arguments, .. } = &facts[applied]
            && let [element] = arguments[..]
        {
            return element.value;
        }
        self.item_of(collection)
    }
}

/// The type of the parameter that is marked `params`.
pub(super) fn collection_in(parameters: &[Variable<'_>]) -> ExprId {
    let last = parameters
        .last()
        .filter(|one| one.outside.variadic.is_some());
    last.map_or(ExprId::UNKNOWN, |one| one.inside)
}

/// Where a function is named, and the name that it is given.
fn function_name(node: Node<'_>) -> Option<(Node<'_>, Name)> {
    let (at, name) = match node.kind() {
        "operator_declaration" => {
            let sign = node.field("operator")?;
            (sign, operator_name(sign.text()))
        }
        "conversion_operator_declaration" => {
            let target = node.field("type")?;
            let last_name = target.text().split('<').next()?.rsplit('.').next()?;
            (target, Name::from(&format!("operator {last_name}")))
        }
        "destructor_declaration" => {
            let name = node.field("name")?;
            (name, Name::from(&format!("~{}", name.text())))
        }
        _ => node.field("name").map(|name| (name, name_of(name)))?,
    };
    Some((at, name))
}

pub(super) fn operator_name(sign: &str) -> Name {
    Name::from(&format!("operator{sign}"))
}

/// The grammar gives `params` no node, so the list itself stands for that last parameter.
fn parameter_nodes(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    let plain = list.into_iter().flat_map(Node::children);
    let plain = plain.filter(|one| one.kind() == "parameter");
    plain.chain(list.filter(|list| list.field("name").is_some()))
}

/// The parameters' types, as in `List<T>,out int`.
pub(super) fn written_types(list: Option<Node<'_>>) -> String {
    let written = parameter_nodes(list).map(|parameter| {
        let mut modes = ["ref ", "out ", "in "].into_iter();
        let mode = modes.find(|mode| has_modifier(parameter, mode.trim_end()));
        let ty = parameter.field("type").map_or("", Node::text);
        mode.into_iter().chain(ty.split_whitespace()).collect()
    });
    written.collect::<Vec<String>>().join(",")
}
