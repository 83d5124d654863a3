//! Expressions other than applications: literals, blocks, branches, lambdas and operators.

use rkg_graph::{DeclKind, Expr, ExprId, Name, Parameter, SiteKind, Space};

use super::Walker;
use super::bindings::Level;
use super::names::{last_name, plain};
use super::operators::operator;
use super::patterns::Variables;
use super::symbols::string_text;
use super::types::{ARRAY, BOOLEAN, LIST, SEQUENCE, STRING, UNIT};
use crate::builder::Walk;
use crate::syntax::Node;

/// How many branches are asked for the type that all of them have.
const MAX_BRANCHES: usize = 4;

impl Walker {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node))
    }

    /// `expected` gives lambdas their parameters' types, and records their own.
    pub(super) fn expecting(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "block" | "let" | "do" => self.block(node, expected),
            "if" | "match" | "try" => self.branches(node, expected),
            "for" | "while" => self.repetition(node),
            "keyword_expression" => self.keyword_expression(node),
            "parentheses" if node.first_child().is_some() => self.block(node, expected),
            _ => {
                if let Some(value) = self.custom_statement(node) {
                    return value;
                }
                // Only statements are part of a computation expression, not what is inside them.
                let computation = self.computation.take();
                let value = self.plain_expression(node, expected);
                self.computation = computation;
                value
            }
        }
    }

    fn plain_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        if is_shorthand(node) {
            return self.lambda(node, expected);
        }
        match node.kind() {
            "identifier" | "dot" | "generic" => self.used(node),
            "_" => self.value_named("_".into()),
            "application" => self.application(node, Vec::new(), SiteKind::Call),
            "infix" => self.infix(node, expected),
            "prefix" => self.prefix(node),
            "index" => self.index(node),
            "dynamic" => self.dynamic(node),
            "lambda" | "function" => self.lambda(node, expected),
            "record" | "anonymous_record" => self.record(node, expected),
            "object" => self.object(node),
            "creation" => self.creation(node),
            "list" => self.collection(node, LIST, expected),
            "array" => self.collection(node, ARRAY, expected),
            "computation" => self.collection(node, SEQUENCE, ExprId::UNKNOWN),
            "cast" => self.cast(node),
            "tuple" => {
                let parts = node.children().enumerate().map(|(index, part)| {
                    let expected = self.part_of(expected, index);
                    self.expecting(part, expected)
                });
                let parts = parts.collect();
                self.tuple(parts)
            }
            "range" => {
                let ends: Vec<_> = node.children().map(|it| self.expression(it)).collect();
                self.b
                    .builtin_instance(SEQUENCE, &ends[..ends.len().min(1)])
            }
            "quotation" => {
                let quoted = self.block(node, ExprId::UNKNOWN);
                match node.text().starts_with("<@@") {
                    true => self.b.builtin_instance("Expr", &[]),
                    false => self.b.builtin_instance("Expr`1", &[quoted]),
                }
            }
            "base" => self
                .class
                .map_or(ExprId::UNKNOWN, |it| self.b.expr(Expr::Super(it))),
            "type_variable" => {
                let instance = self.ty(node);
                self.b.type_of(instance)
            }
            "null" => self.b.expr(Expr::Null),
            "string" if let Some(text) = string_text(node) => self.b.text(text),
            _ => {
                for child in node.children() {
                    self.expression(child);
                }
                literal_type(node).map_or(ExprId::UNKNOWN, |it| self.b.builtin_instance(it, &[]))
            }
        }
    }

    /// A name that is not applied to anything.
    fn used(&mut self, node: Node<'_>) -> ExprId {
        let value = self.named(node, Space::DATA);
        match last_name(node) {
            Some(name) if !self.is_variable(node) => self.read(value, name),
            _ => value,
        }
    }

    /// Whether `node` names a local variable that is no declaration.
    pub(super) fn is_variable(&mut self, node: Node<'_>) -> bool {
        node.kind() == "identifier" && self.b.is_local(plain(node)) && {
            let value = self.b.name(plain(node), Space::VALUE);
            !matches!(self.b.facts[value], Expr::Decl(_))
        }
    }

    /// The statements in `node`, of which the last gives the value.
    pub(super) fn block(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let last = node.children().last();
        self.in_block(|this| {
            let mut value = ExprId::UNKNOWN;
            for statement in node.children() {
                match statement.kind() {
                    "let" => this.bindings(statement, Level::Local),
                    _ if Some(statement) == last => value = this.statement(statement, expected),
                    _ => _ = this.statement(statement, ExprId::UNKNOWN),
                }
            }
            value
        })
    }

    fn branches(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut tested = ExprId::UNKNOWN;
        let mut values = Vec::new();
        if node.kind() == "try" {
            tested = self.b.builtin_instance("Exception", &[]);
        }
        for part in node.children() {
            match (part.role(), part.kind()) {
                ("value", _) => {
                    tested = self.outside_computation(part);
                    if let Some(keyword) = node.child("match!") {
                        tested = self.bind_in_computation(tested, keyword);
                    }
                    if !matches!(self.b.facts[tested], Expr::Tuple(_)) {
                        tested = self.unnamed(tested);
                    }
                }
                (_, "arm") => values.push(self.arm(part, tested, expected)),
                ("body", _) => values.push((Some(part), self.statement(part, expected))),
                _ => _ = self.outside_computation(part),
            }
        }
        self.common(values)
    }

    fn arm<'t>(
        &mut self,
        node: Node<'t>,
        tested: ExprId,
        expected: ExprId,
    ) -> (Option<Node<'t>>, ExprId) {
        self.in_block(|this| {
            this.pattern(node.field("pattern"), tested);
            if let Some(guard) = node.field("guard") {
                this.outside_computation(guard);
            }
            let body = node.field("body");
            (
                body,
                body.map_or(ExprId::UNKNOWN, |body| this.statement(body, expected)),
            )
        })
    }

    /// The type of several branches. Those that say little of it, as `None` does, are asked last.
    fn common(&mut self, mut branches: Vec<(Option<Node<'_>>, ExprId)>) -> ExprId {
        let is_vague = |node: Node<'_>| matches!(node.text(), "None" | "[]" | "[||]" | "null");
        branches.retain(|(_, value)| *value != ExprId::UNKNOWN);
        branches.sort_by_key(|(node, _)| node.is_some_and(is_vague));
        self.one_of(branches.into_iter().map(|(_, value)| value))
    }

    /// A value of the type that all of `values` have.
    pub(super) fn one_of(&mut self, values: impl Iterator<Item = ExprId>) -> ExprId {
        let mut values: Vec<_> = values.take(MAX_BRANCHES).collect();
        values.dedup();
        match values[..] {
            [] => return ExprId::UNKNOWN,
            [_] => {}
            [first, ..] => values.push(first),
        }
        let value = self.first_known(&values);
        self.unnamed(value)
    }

    fn repetition(&mut self, node: Node<'_>) -> ExprId {
        self.in_block(|this| {
            let source = node.field("value").map(|it| this.outside_computation(it));
            if let (Some(source), "for") = (source, node.kind()) {
                let element = this.element_of(source);
                this.pattern(node.field("pattern"), element);
            }
            this.call_builder(node);
            if let Some(body) = node.field("body").or(node.field("yielded")) {
                this.statement(body, ExprId::UNKNOWN);
            }
            this.b.builtin_instance(UNIT, &[])
        })
    }

    fn keyword_expression(&mut self, node: Node<'_>) -> ExprId {
        let Some(keyword) = node.field("keyword") else {
            return ExprId::UNKNOWN;
        };
        let value = node.first_child().map(|it| self.outside_computation(it));
        let value = value.unwrap_or(ExprId::UNKNOWN);
        match keyword.kind() {
            "lazy" => self.b.builtin_instance("Lazy`1", &[value]),
            "do" | "assert" => self.b.builtin_instance(UNIT, &[]),
            "do!" => self.bind_in_computation(value, keyword),
            _ => {
                self.leave_computation(value, keyword);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (mut parameters, result) = self.lambda_parts(node, expected, false);
        // The call that it is an argument of can use only the types that are written.
        for parameter in &mut parameters {
            if !matches!(self.b.facts[parameter.value], Expr::Instance(_)) {
                parameter.value = ExprId::UNKNOWN;
            }
        }
        let decl = self.b.decl(Name::default(), DeclKind::Lambda);
        self.set_curried(decl, parameters, result);
        self.b.named(decl)
    }

    /// The parameters and the result of `fun`, `function`, `_.Name` or `f >> g`.
    pub(super) fn lambda_parts(
        &mut self,
        node: Node<'_>,
        expected: ExprId,
        may_be_free: bool,
    ) -> (Vec<Parameter>, ExprId) {
        let unnamed = |value| Parameter::required(Name::default(), value);
        let wanted = self.result_of(expected);
        self.in_block(|this| {
            if node.kind() == "lambda" {
                let mut variables = Variables::new();
                let mut parameters = Vec::new();
                for (index, pattern) in node.fields("parameter").enumerate() {
                    let given = this.parameter_of(expected, index);
                    let value = this.parameter_pattern(pattern, given, may_be_free, &mut variables);
                    parameters.push(unnamed(value));
                }
                for (name, value) in variables {
                    this.b.declare(name, value);
                }
                let result = node.field("body").map(|body| this.expecting(body, wanted));
                return (parameters, result.unwrap_or(ExprId::UNKNOWN));
            }
            let given = this.parameter_of(expected, 0);
            let only = this.unknown(given, may_be_free);
            let result = match node.kind() {
                "function" => {
                    let arms = node.children().map(|arm| this.arm(arm, only, wanted));
                    let arms = arms.collect();
                    this.common(arms)
                }
                "infix" => this.composed(node, only),
                _ => {
                    this.b.declare("_".into(), only);
                    this.after_shorthand(node)
                }
            };
            (vec![unnamed(only)], result)
        })
    }

    fn after_shorthand(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "application" => self.application(node, Vec::new(), SiteKind::Call),
            "index" => self.index(node),
            _ => self.used(node),
        }
    }

    fn cast(&mut self, node: Node<'_>) -> ExprId {
        let written = self.field_type(node);
        let operand = node.first_child().filter(|it| it.role().is_empty());
        match operator(node) {
            "" => self.annotated(operand, written),
            sign => {
                self.optional(operand);
                match sign {
                    ":?" => self.b.builtin_instance(BOOLEAN, &[]),
                    _ => written,
                }
            }
        }
    }
}

/// Whether `node` is `_.Name`, or goes on from it, and is the whole of that lambda.
fn is_shorthand(node: Node<'_>) -> bool {
    let goes_on = |it: Node<'_>| matches!(it.kind(), "dot" | "application" | "index" | "generic");
    node.text().starts_with("_.")
        && goes_on(node)
        && !node
            .parent()
            .is_some_and(|it| goes_on(it) && it.first_child() == Some(node))
}

fn literal_type(node: Node<'_>) -> Option<&'static str> {
    let text = node.text();
    let is_hexadecimal = text.starts_with("0x");
    Some(match node.kind() {
        "parentheses" => UNIT,
        "interpolation" => STRING,
        "true" | "false" => BOOLEAN,
        "char" if text.ends_with('\'') => "Char",
        "number" if text.bytes().all(|it| it.is_ascii_digit() || it == b'_') => "Int32",
        "number" if text.ends_with("uy") => "Byte",
        "number" if text.ends_with('L') && !text.contains(['u', 'U']) => "Int64",
        "number" if text.ends_with(['m', 'M']) => "Decimal",
        "number" if text.ends_with(['f', 'F']) && !is_hexadecimal => "Single",
        "number" if text.contains('.') => "Double",
        _ => return None,
    })
}
