//! Expressions. Operators, indexing, `?`, `.await` and loops become unwritten calls.

use rkg_graph::{Expr, ExprId, SiteKind, Space};

use super::inference::Expected;
use super::items::is_item;
use super::{PATHS, Walker};
use crate::syntax::Node;

impl Walker {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>, expected: Expected) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node, expected))
    }

    /// An operand of which nothing is expected.
    pub(super) fn operand(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.optional(node, Expected::NOTHING)
    }

    pub(super) fn expression(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        match node.kind() {
            "identifier" | "self" => self.name(node, expected),
            "scoped_identifier" => self.read_path(node, PATHS),
            "generic_function" => {
                let (function, name) = self.callee(node);
                name.inspect(|name| self.b.site(SiteKind::Read, function, *name));
                function
            }
            "field_expression" => self.field(node, SiteKind::Read),
            "call_expression" => self.call(node, expected),
            "struct_expression" => self.struct_literal(node),
            "macro_invocation" => self.macro_invocation(node),
            "closure_expression" => self.closure(node, expected),
            "reference_expression" => self.optional(node.field("value"), expected),
            "parenthesized_expression" | "unsafe_block" | "const_block" | "else_clause" => {
                self.optional(node.first_child(), expected)
            }
            "block" => self.block(node, expected),
            "async_block" => {
                let output = self.inner_body(node.child("block"), Expected::NOTHING);
                self.future(output)
            }
            "try_expression" => {
                let value = self.operand(node.first_child());
                self.tried(value)
            }
            "await_expression" => {
                let future = self.operand(node.first_child());
                self.b.call_method(future, "__await", &[])
            }
            "type_cast_expression" => {
                self.operand(node.field("value"));
                self.optional_type(node.field("type"))
            }
            "unary_expression" => self.unary(node),
            "binary_expression" => self.binary(node),
            "assignment_expression" | "compound_assignment_expr" => self.assignment(node),
            "index_expression" => {
                let parts = self.operands(node);
                let of = parts.first().copied().unwrap_or(ExprId::UNKNOWN);
                self.b
                    .call_method(of, "index", parts.get(1..).unwrap_or_default())
            }
            "tuple_expression" => {
                let parts = self.operands(node);
                self.b.expr(Expr::Tuple(parts.into()))
            }
            "array_expression" => {
                let first = self.operands(node).first().copied();
                self.slice_of(first.unwrap_or(ExprId::UNKNOWN))
            }
            "range_expression" => {
                let ends = self.operands(node);
                self.b
                    .builtin_instance("__Range", &ends[..ends.len().min(1)])
            }
            _ => self.control(node, expected),
        }
    }

    fn control(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        match node.kind() {
            "if_expression" => {
                let block = self.b.open_block();
                self.operand(node.field("condition"));
                let chosen = self.optional(node.field("consequence"), expected);
                self.b.close_block(block);
                let other = self.optional(node.field("alternative"), expected);
                self.b.union([chosen, other])
            }
            "let_condition" => {
                self.variable(node);
                ExprId::UNKNOWN
            }
            "match_expression" => {
                let value = self.operand(node.field("value"));
                self.arms(node.field("body"), value, expected)
            }
            "for_expression" | "while_expression" | "loop_expression" => self.looping(node),
            "return_expression" => {
                let value = self.optional(node.first_child(), self.body.result);
                self.body.returns.push(value);
                self.b.expr(Expr::Null)
            }
            "break_expression" | "continue_expression" => {
                let value = self.statements(node, Expected::NOTHING);
                // A label may name a loop other than the innermost.
                if let (Some(values), None) = (self.body.breaks.last_mut(), node.child("label")) {
                    values.push(value);
                }
                self.b.expr(Expr::Null)
            }
            _ => self.literal(node).unwrap_or_else(|| {
                self.statements(node, Expected::NOTHING);
                ExprId::UNKNOWN
            }),
        }
    }

    fn literal(&mut self, node: Node<'_>) -> Option<ExprId> {
        let text = node.text();
        let ty = match node.kind() {
            "string_literal" | "raw_string_literal" if text.starts_with('b') => {
                let byte = self.b.builtin_instance("u8", &[]);
                return Some(self.slice_of(byte));
            }
            "string_literal" | "raw_string_literal" => {
                let content = text.trim_start_matches('r').trim_matches('#');
                return Some(self.b.text(content.trim_matches('"')));
            }
            "unit_expression" => return Some(self.b.expr(Expr::Tuple(Box::default()))),
            "char_literal" if text.starts_with('b') => "u8",
            "char_literal" => "char",
            "boolean_literal" => "bool",
            "float_literal" => text.find('f').map_or("f64", |suffix| &text[suffix..]),
            "integer_literal" => text.find(['i', 'u']).map_or("__Integer", |at| &text[at..]),
            _ => return None,
        };
        Some(self.b.builtin_instance(ty, &[]))
    }

    fn operands(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let parts = node.children().filter(|one| one.kind() != "attribute_item");
        parts.map(|part| self.operand(Some(part))).collect()
    }

    fn name(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        if self.b.is_local(node.name()) {
            let variable = self.b.name(node.name(), PATHS);
            self.hint_by_place(variable, expected);
            return variable;
        }
        let named = self.read_path(node, PATHS);
        match node.text() {
            "self" => ExprId::UNKNOWN,
            "Self" => self.b.instance(named),
            // Of two branches, the other is the one that says what the option holds.
            "None" => self.b.expr(Expr::Null),
            _ => named,
        }
    }

    fn field(&mut self, node: Node<'_>, usage: SiteKind) -> ExprId {
        let of = self.operand(node.field("value"));
        let Some(name) = node.field("field") else {
            return ExprId::UNKNOWN;
        };
        let member = self.b.member(of, name.name(), Space::DATA);
        if name.kind() == "field_identifier" {
            self.b.site(usage, member, name);
        }
        member
    }

    fn block(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let (scope, macros) = (self.b.scope, self.macros.count());
        if node.children().any(is_item) {
            self.b.enter_scope();
        }
        let block = self.b.open_block();
        let value = self.statements(node, expected);
        self.b.close_block(block);
        self.macros.truncate(macros);
        self.b.scope = scope;
        value
    }

    pub(super) fn arms(
        &mut self,
        list: Option<Node<'_>>,
        value: ExprId,
        expected: Expected,
    ) -> ExprId {
        let mut results = Vec::new();
        for arm in list.into_iter().flat_map(Node::children) {
            let Some(pattern) = arm.field("pattern") else {
                self.operand(Some(arm));
                continue;
            };
            let block = self.b.open_block();
            self.arm_pattern(pattern, value);
            results.push(self.optional(arm.field("value"), expected));
            self.b.close_block(block);
        }
        self.b.union(results)
    }

    fn looping(&mut self, node: Node<'_>) -> ExprId {
        let block = self.b.open_block();
        self.operand(node.field("condition"));
        if let Some(pattern) = node.field("pattern") {
            let iterable = self.operand(node.field("value"));
            let item = self.item_of(iterable);
            self.pattern(pattern, item);
        }
        self.body.breaks.push(Vec::new());
        self.operand(node.field("body"));
        let values = self.body.breaks.pop().unwrap_or_default();
        self.b.close_block(block);
        self.b.union(values)
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let operand = node.first_child();
        let value = self.operand(operand);
        // With references erased, `*` is told from a plain copy by what it is applied to.
        if node.child("*").is_none() || operand.map(Node::kind) == Some("self") {
            return value;
        }
        self.b.unwrapped(value, "__pointee")
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.operand(node.field("left"));
        let right = self.operand(node.field("right"));
        let method = match node.field("operator").map_or("", Node::text) {
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            "%" => "rem",
            "&" => "bitand",
            "|" => "bitor",
            "^" => "bitxor",
            "<<" => "shl",
            ">>" => "shr",
            _ => return self.b.builtin_instance("bool", &[]),
        };
        self.b.call_method(left, method, &[right])
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let place = match node.field("left") {
            Some(left) if left.kind() == "field_expression" => self.field(left, SiteKind::Write),
            Some(left) if left.kind() == "identifier" && !self.b.is_local(left.name()) => {
                let named = self.path(left, PATHS);
                self.b.site(SiteKind::Write, named, left);
                named
            }
            left => self.operand(left),
        };
        if node.kind() == "assignment_expression" {
            let value = self.optional(node.field("right"), Expected::of(place));
            self.hint_by_place(place, Expected::of(value));
            // A local variable is only its value, which may have been read from a field.
            let is_local = |left: Node<'_>| self.b.is_local(left.name());
            if let (Some(left), Some(right)) = (node.field("left"), node.field("right"))
                && !(left.kind() == "identifier" && is_local(left))
            {
                self.b.store(right, value, place);
            }
        } else {
            self.operand(node.field("right"));
        }
        self.b.expr(Expr::Null)
    }

    /// `value?`
    pub(super) fn tried(&mut self, value: ExprId) -> ExprId {
        self.b.call_method(value, "__try", &[])
    }

    /// What a loop over `iterable` gives.
    pub(super) fn item_of(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.b.call_method(iterable, "into_iter", &[]);
        self.b.call_method(iterator, "__item", &[])
    }
}
