//! Operators and assignments. Most are calls of a function that is named by convention.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::expressions::last_name;
use super::{Walker, name_of};
use crate::java::accessors::written_property;
use crate::syntax::Node;

impl Walker {
    /// An unwritten call of the function `name`, with a site at its sign.
    pub(super) fn operator(
        &mut self,
        of: ExprId,
        name: &str,
        arguments: &[ExprId],
        at: Node<'_>,
    ) -> ExprId {
        let callee = self.extended(of, name, Space::FUNCTION);
        let call = self.b.call(callee, arguments);
        self.b.named_site(SiteKind::Implicit, call, at, name.into());
        call
    }

    /// `None` if the node is no operation.
    pub(super) fn operation(&mut self, node: Node<'_>, expected: ExprId) -> Option<ExprId> {
        Some(match node.kind() {
            "additive_expression" | "multiplicative_expression" | "range_expression" => {
                let (left, sign, right) = self.operands(node)?;
                self.operator(left, binary_function(sign.kind()), &[right], sign)
            }
            "comparison_expression" | "equality_expression" => {
                let (left, sign, right) = self.operands(node)?;
                let is_null = self.b.facts[right] == Expr::Null;
                match sign.kind() {
                    "==" | "!=" if !is_null => self.operator(left, "equals", &[right], sign),
                    "<" | ">" | "<=" | ">=" => self.operator(left, "compareTo", &[right], sign),
                    _ => left,
                };
                self.boolean()
            }
            "check_expression" if node.child("in").is_some() => {
                let (item, sign, items) = self.operands(node)?;
                self.operator(items, "contains", &[item], sign);
                self.boolean()
            }
            "check_expression" if node.child("is").is_none() => return None,
            "check_expression" | "conjunction_expression" | "disjunction_expression" => {
                self.condition(Some(node));
                self.boolean()
            }
            "elvis_expression" => {
                let value = self.expecting(node.first_child(), expected);
                let fallback = node.children().skip(1).last();
                let fallback = self.in_body(|this| this.expecting(fallback, expected));
                self.b.either([value, fallback])
            }
            "indexing_expression" => {
                let of = self.optional(node.first_child());
                self.element(of, node.child("indexing_suffix")?)
            }
            "prefix_expression" | "postfix_expression" => self.unary(node, expected)?,
            _ => return None,
        })
    }

    fn boolean(&mut self) -> ExprId {
        self.b.builtin_instance("Boolean", &[])
    }

    fn operands<'t>(&mut self, node: Node<'t>) -> Option<(ExprId, Node<'t>, ExprId)> {
        let sign = node.tokens().skip(1).find(|token| !token.is_comment())?;
        let left = self.optional(node.first_child());
        Some((left, sign, self.optional(node.children().skip(1).last())))
    }

    fn unary(&mut self, node: Node<'_>, expected: ExprId) -> Option<ExprId> {
        let operand = node.children().last()?;
        let sign = node
            .tokens()
            .find(|it| *it != operand && !it.is_comment())?;
        let function = match sign.kind() {
            "-" => "unaryMinus",
            "+" => "unaryPlus",
            "!" => "not",
            "++" | "--" => {
                let value = self.incremented(operand);
                let function = if sign.kind() == "++" { "inc" } else { "dec" };
                self.operator(value, function, &[], sign);
                return Some(value);
            }
            "label" if operand.kind() == "lambda_literal" => {
                let label = Name::from(sign.text().trim_end_matches('@'));
                return Some(self.lambda(operand, expected, label));
            }
            _ => {
                self.annotations(node, SiteKind::Read);
                return Some(self.expecting(Some(operand), expected));
            }
        };
        let value = self.expression(operand);
        Some(self.operator(value, function, &[], sign))
    }

    fn incremented(&mut self, operand: Node<'_>) -> ExprId {
        match last_name(operand) {
            Some(name) if name == operand => self.variable(name, Space::DATA, SiteKind::Write),
            Some(name) => {
                let of = self.receiver(operand.first_child(), name);
                self.property_of(of, name, Space::DATA, SiteKind::Write)
            }
            None => self.expression(operand),
        }
    }

    fn element(&mut self, of: ExprId, suffix: Node<'_>) -> ExprId {
        let indices: Vec<_> = suffix.children().map(|it| self.expression(it)).collect();
        self.operator(of, "get", &indices, suffix)
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let (Some(target), Some(written)) = (node.first_child(), node.children().skip(1).last())
        else {
            return;
        };
        let sign = node.tokens().skip(1).find(|token| !token.is_comment());
        let sign = sign.unwrap_or(node);
        let parts: Vec<_> = target.children().collect();
        let Some((last, leading)) = parts.split_last() else {
            return;
        };
        let of = self.assigned_through(leading, *last);

        let place = match (of, last_name(*last)) {
            (Some(of), None) if sign.kind() == "=" => {
                let mut given: Vec<_> = last.children().map(|it| self.expression(it)).collect();
                let getter = self.extended(of, "get", Space::FUNCTION);
                let place = self.b.call(getter, &given);
                given.push(self.stored(written, place));
                self.operator(of, "set", &given, *last);
                return;
            }
            (Some(of), None) => self.element(of, *last),
            (Some(of), Some(name)) => {
                let setter = self
                    .b
                    .member(of, written_property(&name_of(name)), Space::DATA);
                self.site(SiteKind::Read, setter, name);
                self.property_of(of, name, Space::DATA, SiteKind::Write)
            }
            (None, Some(name)) => self.assigned_name(name),
            (None, None) => self.expression(*last),
        };
        if sign.kind() == "=" {
            let variable = last_name(*last).filter(|_| of.is_none()).map(name_of);
            let Some(variable) = variable.filter(|name| self.b.is_local(*name)) else {
                self.stored(written, place);
                return;
            };
            // A variable forgets what a test has shown about it.
            self.expecting(Some(written), place);
            return self.b.assign(variable, place);
        }
        let value = self.expression(written);
        let function = binary_function(sign.kind().trim_end_matches('='));
        let in_place = self.operator(place, &format!("{function}Assign"), &[value], sign);
        self.b.pass(written, value, in_place, 0);
        self.operator(place, function, &[value], sign);
    }

    fn assigned_name(&mut self, at: Node<'_>) -> ExprId {
        let name = name_of(at);
        if let Some(declared) = self.b.declared_type(name) {
            return declared;
        }
        if !self.b.is_local(name) {
            let setter = self.b.lookup(written_property(&name), Space::DATA);
            self.site(SiteKind::Read, setter, at);
        }
        self.variable(at, Space::DATA, SiteKind::Write)
    }

    /// Walks the value that is assigned to `place`.
    fn stored(&mut self, node: Node<'_>, place: ExprId) -> ExprId {
        let value = self.expecting(Some(node), place);
        self.b.store(node, value, place);
        value
    }

    /// The target of an assignment is parsed flat: a value, then members and indices. This gives
    /// the value of all but the `last` of them.
    fn assigned_through(&mut self, leading: &[Node<'_>], last: Node<'_>) -> Option<ExprId> {
        let (first, suffixes) = leading.split_first()?;
        let mut value = match last_name(suffixes.first().copied().unwrap_or(last)) {
            Some(member) => self.receiver(Some(*first), member),
            None => self.expression(*first),
        };
        for suffix in suffixes {
            value = match last_name(*suffix) {
                Some(name) => {
                    let member = self.property_of(value, name, Space::DATA, SiteKind::Read);
                    self.companion_of(member)
                }
                None => self.element(value, *suffix),
            };
        }
        Some(value)
    }
}

fn binary_function(sign: &str) -> &'static str {
    match sign {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        "..<" => "rangeUntil",
        _ => "rangeTo",
    }
}
