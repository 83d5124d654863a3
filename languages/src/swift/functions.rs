//! Functions, initialisers, subscripts and macros, with their parameters.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, Parameter, Space, SymbolKind, Variadic};

use super::closures::waits;
use super::symbols::{has_attribute, has_modifier};
use super::types::{VOID, is_type};
use super::{Walker, name_of, tokens_of};
use crate::builder::declared::Exits;
use crate::builder::{NewSymbol, Origin, Walk, arity};
use crate::syntax::Node;

/// A parameter, or an associated value of a case.
#[derive(Clone, Copy)]
pub(super) struct Variable<'t> {
    /// As a caller sees it.
    pub outside: Parameter,
    /// Its name in the body.
    pub local: Name,
    /// Its type in the body.
    pub inside: ExprId,
    written: Node<'t>,
}

impl Variable<'_> {
    fn label(&self) -> &str {
        match self.outside.label_only {
            true => &self.outside.name,
            false => "_",
        }
    }
}

impl Walker {
    pub(super) fn function(&mut self, node: Node<'_>) {
        let keyword = node.kind().trim_end_matches("_declaration");
        let name = match keyword {
            "init" | "deinit" | "subscript" => node.child(keyword),
            "macro" => node.child("simple_identifier"),
            _ => node.field("name"),
        };
        let Some(name) = name else {
            return self.members(node);
        };
        let body = node.field("body").or(node.child("computed_property"));
        let is_member = self.is_in_type();
        let part = self.part_in_tests(node, name.text());
        let (kind, space) = match keyword {
            "init" => (SymbolKind::Constructor, Space::FUNCTION),
            "macro" => (SymbolKind::Macro, Space::MACRO),
            _ if is_member => (part.unwrap_or(SymbolKind::Method), Space::FUNCTION),
            _ => (part.unwrap_or(SymbolKind::Function), Space::FUNCTION),
        };
        let decl = self.b.decl(name_of(name), DeclKind::Function);
        self.bind(decl, space, node);
        self.b.facts[decl].is_abstract = self.is_requirement();
        if !is_member && self.b.is_local(name_of(name)) {
            let function = self.b.named(decl);
            self.b.declare(name_of(name), function);
        }

        let scope = self.b.scope;
        let new = NewSymbol {
            body,
            ..NewSymbol::new(kind, name, node)
        };
        self.declaration(decl, new, |this| {
            if part.is_some() {
                this.in_scope(scope, |this| this.b.join_tests(decl, name));
            }
            this.b.enter_scope();
            this.type_parameters(decl, node);
            // An operator's parameters have no labels, and a subscript's only where they are written.
            let is_labelled = name.kind() == "simple_identifier" || keyword == "init";
            let parameters = this.parameters(node, is_labelled);
            let result = match node.children().find(is_type) {
                Some(written) => this.ty(written),
                None => this.b.builtin_instance(VOID, &[]),
            };
            if let Some(thrown) = node.child("throws_clause") {
                this.type_in(thrown);
            }
            let outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
            if is_member && kind != SymbolKind::Constructor {
                this.b.facts[this.b.symbol].member_arity = Some(arity(&outside));
            }
            let signature = this.b.set_signature(decl, outside, result);
            signature.is_disfavoured = has_attribute(node, "_disfavoredOverload");
            signature.is_async = node.child("async").is_some();
            this.note_overload(labels(&parameters), labels_and_types(&parameters));
            if let Some(body) = body {
                this.function_body(body, &parameters, result);
            }
        });
        if kind == SymbolKind::Constructor {
            self.initialiser(decl, node);
        }
    }

    /// What an initialiser says of its type.
    fn initialiser(&mut self, decl: DeclId, node: Node<'_>) {
        let Some(owner) = self.b.facts[decl].owner else {
            return;
        };
        let mut inheriting = ["convenience", "override", "required"].iter();
        if !inheriting.any(|keyword| has_modifier(node, keyword)) {
            self.declares_initialiser(owner);
        }
        let signature = self.b.facts[decl].signature.as_ref();
        if let Some(&first) = signature.and_then(|it| it.parameters.first())
            && first.name == "arrayLiteral"
        {
            self.implicit_field("$item", first.value);
        }
    }

    /// Keeps a type from inheriting initialisers, and from having one that takes nothing.
    pub(super) fn declares_initialiser(&mut self, owner: DeclId) {
        if self.b.facts[owner].kind == DeclKind::Type {
            self.b.set_signature(owner, Vec::new(), ExprId::UNKNOWN);
        }
    }

    /// Whether a member here is one that a protocol asks for.
    pub(super) fn is_requirement(&self) -> bool {
        let owner = self.b.facts[self.b.scope].owner;
        owner.is_some_and(|owner| self.b.facts[owner].kind == DeclKind::Interface)
    }

    fn function_body(&mut self, body: Node<'_>, parameters: &[Variable<'_>], result: ExprId) {
        let symbol = self.b.symbol;
        for parameter in parameters {
            self.b.declare(parameter.local, parameter.inside);
            self.b
                .set_origin(parameter.local, Origin::ParameterOf(symbol));
        }
        let earlier = self.b.facts.handovers.len();
        self.accessors(body, result);
        // Callers know a parameter by its label.
        for handover in &mut self.b.facts.handovers[earlier..] {
            if let Some((function, name)) = &mut handover.parameter
                && *function == symbol
                && let Some(parameter) = parameters.iter().find(|one| one.local == *name)
            {
                *name = parameter.outside.name;
            }
        }
    }

    /// Walks the statements in `braces`, and gives the values that they return.
    pub(super) fn body(&mut self, braces: Node<'_>, expected: ExprId) -> Vec<ExprId> {
        let outer = std::mem::replace(&mut self.returns, Exits::expecting(expected));
        let was_async = std::mem::replace(&mut self.is_async, waits(braces));
        let mut implied = None;
        for part in braces.children() {
            if matches!(part.kind(), "statements" | "ERROR") {
                let last = self.statements(part, expected);
                implied = Some(last).filter(|_| part.children().nth(1).is_none());
            }
        }
        self.is_async = was_async;
        let mut returned = std::mem::replace(&mut self.returns, outer).values;
        if returned.is_empty() {
            returned.extend(implied);
        }
        returned
    }

    /// `is_labelled` says whether a parameter with one name has that as its label too.
    fn parameters<'t>(&mut self, node: Node<'t>, is_labelled: bool) -> Vec<Variable<'t>> {
        let mut parameters = Vec::new();
        let tokens = tokens_of(node);
        for group in tokens.split(|token| token.kind() == ",") {
            let Some(written) = group.iter().find(|one| one.kind() == "parameter") else {
                continue;
            };
            let Some(mut parameter) = self.parameter(&tokens_of(*written), is_labelled) else {
                continue;
            };
            let default: Vec<_> = group
                .iter()
                .copied()
                .filter(|one| one.role() == "default_value")
                .collect();
            parameter.outside.optional = !default.is_empty();
            self.expression_of(&default, parameter.outside.value);
            parameters.push(parameter);
        }
        parameters
    }

    /// The parameters among `tokens`, which the grammar has not grouped.
    pub(super) fn parameters_in<'t>(&mut self, tokens: &[Node<'t>]) -> Vec<Variable<'t>> {
        let mut parameters = Vec::new();
        for group in tokens.split(|token| token.kind() == ",") {
            let equals = group.iter().position(|token| token.kind() == "=");
            let (head, default) = group.split_at(equals.unwrap_or(group.len()));
            if let Some(mut parameter) = self.parameter(head, true) {
                parameter.outside.optional = equals.is_some();
                if let Some(value) = default.get(1) {
                    self.expecting(*value, parameter.inside);
                }
                parameters.push(parameter);
            }
        }
        parameters
    }

    fn parameter<'t>(&mut self, tokens: &[Node<'t>], is_labelled: bool) -> Option<Variable<'t>> {
        let written = *tokens.iter().find(|token| is_type(token))?;
        let is_name =
            |one: &&Node<'_>| matches!(one.kind(), "simple_identifier" | "wildcard_pattern");
        let names: Vec<_> = tokens
            .iter()
            .filter(is_name)
            .map(|it| name_of(*it))
            .collect();
        let local = names.last().copied().unwrap_or_default();
        let label = names.first().filter(|first| **first != "_");
        let label = label.filter(|_| is_labelled || names.len() > 1);
        // No label may match the name of a parameter that has none.
        let name = label.map_or_else(|| Name::from(&format!("_ {local}")), |label| *label);

        let ty = self.ty(written);
        let mut variable = Variable {
            outside: Parameter {
                label_only: label.is_some(),
                ..Parameter::required(name, ty)
            },
            local,
            inside: ty,
            written,
        };
        let mut modifiers = tokens
            .iter()
            .filter(|one| one.kind().ends_with("_modifiers"));
        if modifiers.any(|list| list.text().contains("@autoclosure")) {
            variable.outside.value = self.b.expr(Expr::Result(ty));
        }
        if tokens.iter().any(|token| token.kind() == "...") {
            variable.outside.variadic = Some(Variadic::Positional);
            variable.inside = self.b.builtin_instance("Array", &[ty]);
        }
        Some(variable)
    }
}

/// As in `_:to:`.
fn labels(parameters: &[Variable<'_>]) -> String {
    parameters
        .iter()
        .flat_map(|one| [one.label(), ":"])
        .collect()
}

/// As in `_:Int,to:[String]`.
fn labels_and_types(parameters: &[Variable<'_>]) -> String {
    let each = parameters
        .iter()
        .map(|one| format!("{}:{}", one.label(), one.written.text()));
    each.collect::<Vec<_>>().join(",")
}
