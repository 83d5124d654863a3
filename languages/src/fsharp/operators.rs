//! Operators, assignment and indexing.

use rkg_graph::{ExprId, Passing, SiteKind, Space};

use super::Walker;
use super::calls::Operand;
use super::names::{last_name, plain};
use super::patterns::without_brackets;
use super::types::{BOOLEAN, LIST, STRING, UNIT};
use crate::syntax::Node;

pub(super) fn operator(node: Node<'_>) -> &str {
    node.field("operator").map_or("", Node::text)
}

impl Walker {
    /// What the functions that `node` composes make of `value`. One that is only named is not
    /// called here.
    pub(super) fn composed(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let node = without_brackets(node);
        match (operator(node), node.first_child(), node.field("right")) {
            (">>", Some(first), Some(second)) | ("<<", Some(second), Some(first)) => {
                let between = self.composed(first, value);
                self.composed(second, between)
            }
            _ => {
                let is_named = last_name(node).is_some();
                let kind = if is_named {
                    SiteKind::Read
                } else {
                    SiteKind::Call
                };
                self.application(node, vec![Operand::Value(value)], kind)
            }
        }
    }

    pub(super) fn infix(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (Some(left), Some(sign)) = (node.first_child(), node.field("operator")) else {
            return ExprId::UNKNOWN;
        };
        let right = node.field("right");
        match sign.text() {
            "|>" | "<|" | "||>" | "<||" | "|||>" | "<|||" if right.is_some() => {
                self.application(node, Vec::new(), SiteKind::Call)
            }
            ">>" | "<<" if right.is_some() => self.lambda(node, expected),
            "<-" => self.assignment(left, right),
            "=" | "<>" | "<" | ">" | "<=" | ">=" | "&&" | "||" | ":=" | "&" | "or" => {
                self.expression(left);
                self.optional(right);
                self.b.builtin_instance(BOOLEAN, &[])
            }
            "::" => {
                let (head, tail) = (self.expression(left), self.optional(right));
                let list = self.b.builtin_instance(LIST, &[head]);
                self.note(tail, |_| list);
                list
            }
            "+" | "-" | "*" | "/" | "%" | "**" | "@" | "^" | "&&&" | "|||" | "^^^" | "<<<"
            | ">>>" => {
                let (value, _) = (self.expression(left), self.optional(right));
                let overload = self.b.member(value, sign.name(), Space::VALUE);
                self.b.site(SiteKind::Implicit, overload, sign);
                let redefined = self.lookup(sign.name(), Space::VALUE);
                self.read(redefined, sign);
                self.unnamed(value)
            }
            _ => self.custom_operator(sign, node.children().map(Operand::Written)),
        }
    }

    pub(super) fn prefix(&mut self, node: Node<'_>) -> ExprId {
        let operand = node.first_child();
        match node.field("operator") {
            Some(sign)
                if sign.text().starts_with(['!', '~']) && !matches!(sign.text(), "!" | "~~~") =>
            {
                self.custom_operator(sign, operand.map(Operand::Written))
            }
            sign => {
                let value = self.optional(operand);
                let value = match sign.map_or("", Node::text) {
                    "!" => self.b.member(value, "Value", Space::DATA),
                    "%" | "%%" => ExprId::UNKNOWN,
                    _ => value,
                };
                self.unnamed(value)
            }
        }
    }

    fn assignment(&mut self, target: Node<'_>, source: Option<Node<'_>>) -> ExprId {
        let place = self.named(target, Space::DATA);
        if let Some(source) = source {
            let value = self.expecting(source, place);
            self.note(place, |this| this.b.like(value));
            if let Some(name) = last_name(target).filter(|_| !self.is_variable(target)) {
                self.b.store(source, value, place);
                self.b.named_site(SiteKind::Write, place, name, plain(name));
            }
        }
        self.b.builtin_instance(UNIT, &[])
    }

    pub(super) fn index(&mut self, node: Node<'_>) -> ExprId {
        let (Some(object), Some(index)) = (node.first_child(), node.field("index")) else {
            return ExprId::UNKNOWN;
        };
        // `f[a; b]` applies `f` to a list.
        if node.child(".").is_none() && index.children().nth(1).is_some() {
            return self.application(object, vec![Operand::Written(index)], SiteKind::Call);
        }
        let of = self.expression(object);
        let key = self.block(index, ExprId::UNKNOWN);
        if index.child("range").is_some() {
            return self.unnamed(of);
        }
        let item = self.b.member(of, "Item", Space::VALUE);
        self.b
            .named_site(SiteKind::Implicit, item, index, "Item".into());
        self.b.call(item, &[key])
    }

    /// `value?Name` passes the name as a string.
    pub(super) fn dynamic(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children().map(Operand::Written);
        let (Some(object), Some(sign)) = (parts.next(), node.child("?")) else {
            return ExprId::UNKNOWN;
        };
        let name = Operand::Value(self.b.builtin_instance(STRING, &[]));
        self.custom_operator(sign, [object, parts.next().unwrap_or(name)])
    }

    /// An operator that the language does not define: a function in scope, or else a static member
    /// of an operand's type.
    fn custom_operator<'t>(
        &mut self,
        sign: Node<'_>,
        sides: impl IntoIterator<Item = Operand<'t>>,
    ) -> ExprId {
        let function = self.value_named(sign.name());
        let mut choices = vec![function];
        let mut operands = Vec::new();
        for mut side in sides {
            if let Some(node) = side.node().filter(|_| !side.is_lambda()) {
                let value = self.expression(node);
                let class = self.b.type_of(value);
                choices.push(self.b.member(class, sign.name(), Space::VALUE));
                side = Operand::Value(value);
            }
            operands.push((side, Passing::Positional));
        }
        choices.push(function);
        let callee = self.first_known(&choices);
        self.call(callee, operands.into_iter(), Some(sign))
    }
}
