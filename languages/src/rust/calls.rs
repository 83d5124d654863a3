//! Calls, and struct literals, which are calls that are not recorded as such.

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind, Space};

use super::inference::Expected;
use super::types::last_name;
use super::{PATHS, Walker};
use crate::syntax::Node;

impl Walker {
    pub(super) fn call(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
            self.statements(node, Expected::NOTHING);
            return ExprId::UNKNOWN;
        };
        let (written, name) = self.callee(function);
        let written = self.inferred_callee(function, expected).unwrap_or(written);
        let callee = match self.b.facts[written] {
            // A variable that holds what was read from a field does not name that field again.
            Expr::Member { space, .. } if function.kind() == "identifier" && space != PATHS => {
                self.b.like(written)
            }
            _ => written,
        };

        let call = self.b.reserve();
        let nodes = list.children().filter(|one| one.kind() != "attribute_item");
        let mut values = Vec::new();
        for (index, argument) in (0..).zip(nodes) {
            let own = Expected::argument(call, index);
            let wanted = self.argument_expects(function, argument, own, expected);
            let value = self.expression(argument, wanted);
            self.b.pass(argument, value, call, values.len());
            values.push(value);
        }
        let arguments = values.iter().copied().map(Argument::positional);
        self.b.fill_call(call, callee, arguments.collect());
        self.b.call_site(call, name, list);

        match self.b.facts[callee] {
            Expr::Member { of, name, .. } => self.hint_by_method(of, &name, &values),
            _ => self.hint_by_call(callee, &values),
        }
        call
    }

    /// An expression that is called, without a site for itself, and its last name.
    pub(super) fn callee<'t>(&mut self, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        match node.kind() {
            "identifier" => (self.b.name(node.name(), PATHS), Some(node)),
            "scoped_identifier" => (self.path(node, PATHS), Some(last_name(node))),
            "field_expression" if last_name(node).kind() == "field_identifier" => {
                let (of, name) = (self.operand(node.field("value")), last_name(node));
                let member = self.b.member(of, name.name(), Space::FUNCTION);
                // A trait's method that passes itself on to a part means the same trait.
                let callee = match self.implementing {
                    Some((method, interface)) if method == name.name() => {
                        self.b.expr(Expr::Implementation { member, interface })
                    }
                    _ => member,
                };
                (callee, Some(name))
            }
            "generic_function" if let Some(function) = node.field("function") => {
                let (generic, name) = self.callee(function);
                let item = match self.b.facts[generic] {
                    Expr::Member { of, name, .. } if name == "collect" => self.item_of(of),
                    _ => ExprId::UNKNOWN,
                };
                let applied = self.applied(generic, node.field("type_arguments"), item);
                (applied, name)
            }
            _ => {
                let value = self.operand(Some(node));
                (self.b.like(value), None)
            }
        }
    }

    /// `Default::default` and `From::from` run the function of the type that is expected.
    fn inferred_callee(&mut self, function: Node<'_>, expected: Expected) -> Option<ExprId> {
        let (prefix, name) = (function.field("path")?, function.field("name")?);
        let is_inferred = matches!(
            (last_name(prefix).text(), name.text()),
            ("Default", "default") | ("From", "from")
        );
        if !is_inferred || expected.is_nothing() {
            return None;
        }
        let instance = self.expected_type(expected);
        let ty = self.b.type_of(instance);
        Some(self.b.member(ty, name.name(), PATHS))
    }

    /// What is expected of an argument: its `own` parameter's type or, where the function only
    /// wraps it, what follows from the type that is expected of the `whole` call.
    fn argument_expects(
        &mut self,
        function: Node<'_>,
        argument: Node<'_>,
        own: Expected,
        whole: Expected,
    ) -> Expected {
        match last_name(function).text() {
            "Some" | "Ok" if function.kind() == "identifier" => whole.unwrapped(),
            "new" if argument.kind() == "closure_expression" && !whole.is_nothing() => {
                let either = [own, whole].map(|one| self.expected_type(one));
                Expected::of(self.b.union(either))
            }
            _ => own,
        }
    }

    pub(super) fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let path = node.field("name");
        let record = path.map_or(ExprId::UNKNOWN, |path| self.read_path(path, Space::TYPE));
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for entry in node.children_in("body") {
            let (name, value) = match entry.kind() {
                "field_initializer" => (entry.field("field"), entry.field("value")),
                "shorthand_field_initializer" => {
                    (entry.child("identifier"), entry.child("identifier"))
                }
                _ => (None, entry.first_child()),
            };
            let Some(name) = name else {
                let instance = self.b.instance(record);
                self.optional(value, Expected::of(instance));
                continue;
            };
            let expected = Expected::argument(call, arguments.len() as u32);
            let given = self.optional(value, expected);
            arguments.push(Argument {
                value: given,
                passing: Passing::Labelled(name.name()),
            });
            let field = self.field_of(ExprId::UNKNOWN, record, name.name());
            self.b.site(SiteKind::Write, field, name);
            if let Some(value) = value {
                self.b.store(value, given, field);
            }
        }
        self.b.fill_call(call, record, arguments);
        call
    }
}
