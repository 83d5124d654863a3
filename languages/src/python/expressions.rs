//! Expressions. Operators, indexing and iteration become calls of their special methods.

use rkg_graph::{Expr, ExprId, Passing};

use super::{Dialect, NAMES, Walker};
use crate::builder::Place;
use crate::spelling::is_camel_case;
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
    pub fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node))
    }

    /// An expression that means the same in every dialect.
    pub fn shared_expression(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "identifier" => self.b.read_name(node, NAMES),
            "attribute" => match self.callee(node) {
                (member, Some(name)) => self.b.read(member, name),
                (member, None) => member,
            },
            "named_expression" => {
                let value = self.optional(node.field("value"));
                if let Some(name) = node.field("name") {
                    self.assign_pattern(name, value);
                }
                value
            }
            "parenthesized_expression" => self.optional(node.first_child()),
            "unary_operator" => self.unary(node),
            "comparison_operator" => self.comparison(node),
            "interpolation" => self.interpolation(node),
            "boolean_operator" if node.field("left").is_some() => self.test(node).0,
            "binary_operator" => self.binary(node),
            "conditional_expression" => self.conditional(node),
            "await" => {
                let value = self.optional(node.first_child());
                self.b.unwrapped(value, "__awaited__")
            }
            "yield" => {
                let mut value = self.optional(node.first_child());
                if node.child("from").is_some() {
                    value = self.item_of(value);
                }
                self.frame().yields.push(value);
                ExprId::UNKNOWN
            }
            "tuple" | "expression_list" => self.tuple(node),
            "list" | "set" => {
                let item = self.items(node);
                self.built_in(node.kind(), &[item])
            }
            "dictionary" => self.dictionary(node),
            "list_comprehension" => self.comprehension(node, "list"),
            "set_comprehension" => self.comprehension(node, "set"),
            "dictionary_comprehension" => self.comprehension(node, "dict"),
            "generator_expression" => self.comprehension(node, "Generator"),
            "none" => self.b.expr(Expr::Null),
            "string" | "concatenated_string" => self.literal(node, "str"),
            "integer" => self.literal(node, "int"),
            "float" => self.literal(node, "float"),
            "slice" => self.literal(node, "slice"),
            "true" | "false" | "not_operator" => self.literal(node, "bool"),
            _ => {
                self.block(node);
                ExprId::UNKNOWN
            }
        }
    }

    pub(super) fn literal(&mut self, node: Node<'t>, class: &str) -> ExprId {
        self.block(node);
        self.built_in(class, &[])
    }

    /// An expression that is called or assigned to, without a site for itself, and its last name.
    pub fn callee(&mut self, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        match (node.kind(), node.field("attribute")) {
            ("identifier", _) => (self.b.name(node.name(), NAMES), Some(node)),
            ("attribute", Some(name)) => {
                let of = self.optional(node.field("object"));
                (self.b.member(of, name.name(), NAMES), Some(name))
            }
            ("attribute", None) => (ExprId::UNKNOWN, None),
            ("subscript", _) => {
                let generic = node.field("value").filter(|one| is_spelt_as_class(*one));
                (self.expression(node), generic.map(last_name))
            }
            _ => (self.expression(node), None),
        }
    }

    /// The place that a name or a chain of attributes stands for, which a test can narrow.
    pub(super) fn place(&mut self, node: Node<'t>) -> Option<Place> {
        match node.kind() {
            "identifier" => Some(Place::Name(node.name())),
            "named_expression" => self.place(node.field("name")?),
            "attribute" => {
                let of = match self.place(node.field("object")?)? {
                    Place::Name(name) => self.b.name(name, NAMES),
                    Place::Member(of, name) => self.b.member(of, name, NAMES),
                };
                Some(Place::Member(of, node.field("attribute")?.name()))
            }
            _ => None,
        }
    }

    /// An argument or a key, where what a string says can matter.
    pub fn text_or_value(&mut self, node: Node<'t>) -> ExprId {
        match plain_string(node) {
            Some(content) => self.b.text(content.text()),
            None => self.expression(node),
        }
    }

    fn binary(&mut self, node: Node<'t>) -> ExprId {
        let left = self.optional(node.field("left"));
        let right = self.optional(node.field("right"));
        self.operate(left, node.field("operator").unwrap_or(node), right)
    }

    pub fn operate(&mut self, left: ExprId, token: Node<'t>, right: ExprId) -> ExprId {
        let operator = token.text().trim_end_matches('=');
        let method = match operator {
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "//" => "__floordiv__",
            "%" => "__mod__",
            "**" => "__pow__",
            "@" => "__matmul__",
            "&" => "__and__",
            "^" => "__xor__",
            "<<" => "__lshift__",
            ">>" => "__rshift__",
            _ => "__or__",
        };
        self.special_call(left, method, &[right], token);
        if token.text().ends_with('=') {
            self.special_call(left, &method.replacen("__", "__i", 1), &[right], token);
        }
        let result = self.b.call_method(left, method, &[right]);
        if operator != "|" {
            return result;
        }
        // Between classes it makes their union.
        let either = self.b.either([left, right]);
        self.b.first_of(&[result, either])
    }

    fn conditional(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = node.children();
        let (chosen, condition, other) = (parts.next(), parts.next(), parts.next());
        let test = self.condition(condition);
        let fork = self.b.fork();
        self.b.assume(&test.when_true);
        let chosen = self.optional(chosen);
        self.b.end_path(fork);
        self.b.assume(&test.when_false);
        let other = self.optional(other);
        self.b.discard_path(fork);
        self.b.union([chosen, other])
    }

    fn tuple(&mut self, node: Node<'t>) -> ExprId {
        if node.child("list_splat").is_some() {
            let item = self.items(node);
            return self.built_in("tuple", &[item]);
        }
        let parts = node.children().map(|part| self.expression(part)).collect();
        self.b.expr(Expr::Tuple(parts))
    }

    /// Any one of the items in a display.
    fn items(&mut self, node: Node<'t>) -> ExprId {
        let mut items = Vec::new();
        for child in node.children() {
            items.push(match child.kind() {
                "list_splat" => {
                    let spread = self.optional(child.first_child());
                    self.item_of(spread)
                }
                _ => self.expression(child),
            });
        }
        self.b.union(items)
    }

    fn dictionary(&mut self, node: Node<'t>) -> ExprId {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for child in node.children() {
            if child.kind() == "pair" {
                keys.push(self.optional(child.field("key")));
                values.push(self.optional(child.field("value")));
            } else {
                let spread = self.optional(child.first_child());
                values.push(
                    self.b
                        .call_method(spread, "__getitem__", &[ExprId::UNKNOWN]),
                );
            }
        }
        let arguments = [self.b.union(keys), self.b.union(values)];
        self.built_in("dict", &arguments)
    }

    fn comprehension(&mut self, node: Node<'t>, class: &str) -> ExprId {
        let (_, arguments) = self.in_locals(|this| {
            for clause in node.children() {
                match clause.kind() {
                    "for_in_clause" => this.loop_variable(clause),
                    "if_clause" => {
                        let test = this.condition(clause.first_child());
                        this.b.assume(&test.when_true);
                    }
                    _ => {}
                }
            }
            match node.field("body") {
                Some(pair) if pair.kind() == "pair" => {
                    pair.children().map(|part| this.expression(part)).collect()
                }
                body => vec![this.optional(body)],
            }
        });
        self.built_in(class, &arguments)
    }

    /// Assigns to a name, an attribute, or each part of a tuple of them.
    pub fn assign_pattern(&mut self, target: Node<'t>, value: ExprId) {
        match target.kind() {
            "identifier" | "attribute" => self.assign_name(target, value),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
                let mut after_star = false;
                for (index, part) in target.children().enumerate() {
                    let element = match part.kind() {
                        "list_splat_pattern" | "list_splat" => {
                            after_star = true;
                            let item = self.item_of(value);
                            self.built_in("list", &[item])
                        }
                        _ if after_star => self.item_of(value),
                        _ => self.element_of(value, index),
                    };
                    self.assign_pattern(part, element);
                }
            }
            "list_splat_pattern" | "list_splat" | "parenthesized_expression" => {
                for inner in target.children() {
                    self.assign_pattern(inner, value);
                }
            }
            _ => {
                self.expression(target);
            }
        }
    }

    /// What a loop over `iterable` gives.
    pub(super) fn item_of(&mut self, iterable: ExprId) -> ExprId {
        let iterator = self.b.call_method(iterable, "__iter__", &[]);
        self.b.call_method(iterator, "__next__", &[])
    }

    /// What unpacking `of` gives at `index`.
    pub(super) fn element_of(&mut self, of: ExprId, index: usize) -> ExprId {
        let otherwise = self.item_of(of);
        self.b.element(of, index as u32, otherwise)
    }
}

/// How an argument is passed, and its value.
pub(crate) fn passing_of(node: Node<'_>) -> (Passing, Option<Node<'_>>) {
    match (node.kind(), node.field("name")) {
        ("keyword_argument", Some(name)) => (Passing::Labelled(name.name()), node.field("value")),
        ("list_splat" | "dictionary_splat", _) => (Passing::Spread, node.first_child()),
        _ => (Passing::Positional, Some(node)),
    }
}

/// The content of a string that is neither empty nor interpolated.
pub(crate) fn plain_string(node: Node<'_>) -> Option<Node<'_>> {
    let is_plain = node.kind() == "string" && node.child("interpolation").is_none();
    node.child("string_content").filter(|_| is_plain)
}

/// The attribute of `a.b`, or the node itself.
pub(crate) fn last_name(node: Node<'_>) -> Node<'_> {
    node.field("attribute").unwrap_or(node)
}

/// Whether brackets after this may hold type arguments. Nearly all others are plain indexing.
pub(super) fn is_spelt_as_class(node: Node<'_>) -> bool {
    let name = last_name(node);
    let text = name.text().trim_start_matches('_');
    let is_builtin = matches!(text, "list" | "dict" | "set" | "frozenset");
    name.kind() == "identifier" && (is_builtin || is_camel_case(text))
}
