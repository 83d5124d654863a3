//! Operands: a name or a literal, and the members, calls and subscripts that follow it.

use rkg_graph::{DeclKind, Expr, ExprId, Name, SiteKind, Space};

use super::calls::Callee;
use super::pieces::Piece;
use super::types::is_type;
use super::{CALLED, INITIALISER, USED, Walker, name_of, tokens_of};
use crate::spelling::is_in_word;
use crate::syntax::Node;

/// How many elements of a literal give it its type.
const TELLING_ELEMENTS: usize = 8;

impl Walker {
    /// `usage` is what is done with the last name, if nothing follows it.
    pub(super) fn operand(
        &mut self,
        mut pieces: &[Piece<'_>],
        expected: ExprId,
        usage: SiteKind,
    ) -> ExprId {
        let mut is_optional = false;
        while let [Piece::Attempt, rest @ ..] = pieces {
            (pieces, is_optional) = (rest, true);
        }
        let value = match pieces {
            [Piece::LeadingDot, Piece::Primary(name), rest @ ..] => {
                let instance = self.owner_of_case(expected, *name);
                let ty = self.b.type_of(instance);
                let pieces = [&[Piece::Member(*name)], rest].concat();
                self.suffixes(ty, &pieces, expected, usage);
                // An overload is chosen before the type that it expects is known.
                let any_type = self.b.expr(Expr::Null);
                match name.text() {
                    INITIALISER => ExprId::UNKNOWN,
                    _ => self.b.member(any_type, name_of(*name), USED),
                }
            }
            [Piece::Primary(root), rest @ ..] if root.kind() == "key_path_expression" => {
                self.key_path(*root, rest, expected)
            }
            _ => self.suffixes(ExprId::UNKNOWN, pieces, expected, usage),
        };
        if is_optional {
            self.wrapped(value)
        } else {
            value
        }
    }

    /// What `pieces` make of `value`.
    pub(super) fn suffixes(
        &mut self,
        mut value: ExprId,
        mut pieces: &[Piece<'_>],
        expected: ExprId,
        usage: SiteKind,
    ) -> ExprId {
        let mut is_chained = false;
        let mut callee = Callee::default();
        while let [piece, rest @ ..] = pieces {
            let usage = if rest.is_empty() {
                usage
            } else {
                SiteKind::Read
            };
            let mut taken = 1;
            value = match piece {
                Piece::Primary(node) => {
                    let wanted = if rest.is_empty() {
                        expected
                    } else {
                        ExprId::UNKNOWN
                    };
                    callee = Callee::default();
                    self.start(*node, rest, (wanted, usage), &mut callee)
                }
                Piece::Member(name) => {
                    self.member(value, *name, rest, (expected, usage), &mut callee)
                }
                Piece::Arguments(_) | Piece::Trailing { .. } => {
                    let closures = rest.iter();
                    taken += closures
                        .take_while(|next| matches!(next, Piece::Trailing { .. }))
                        .count();
                    let wanted = if taken == pieces.len() {
                        expected
                    } else {
                        ExprId::UNKNOWN
                    };
                    self.call(value, std::mem::take(&mut callee), &pieces[..taken], wanted)
                }
                Piece::TypeArgument(inner) => {
                    let named = self.operation(inner, ExprId::UNKNOWN);
                    let argument = self.b.instance(named);
                    self.b.apply(value, &[argument])
                }
                Piece::Chain | Piece::Force => {
                    is_chained |= matches!(piece, Piece::Chain);
                    self.unwrapped(value)
                }
                _ => value,
            };
            pieces = &pieces[taken..];
        }
        if is_chained {
            self.wrapped(value)
        } else {
            value
        }
    }

    fn start<'t>(
        &mut self,
        node: Node<'t>,
        rest: &[Piece<'t>],
        (expected, usage): (ExprId, SiteKind),
        callee: &mut Callee<'t>,
    ) -> ExprId {
        match node.kind() {
            "simple_identifier" => {
                callee.name = Some(node);
                let name = name_of(node);
                if node.preceding().next().is_some_and(|it| it.kind() == "#") {
                    self.b.lookup(name, Space::MACRO)
                } else if !is_called(rest) || self.b.is_local(name) || name == "Self" {
                    self.variable(node, usage)
                } else {
                    self.b.lookup(name, CALLED)
                }
            }
            "user_type" if is_called(rest) => {
                let named = self.named_type(node);
                callee.name = named.map(|(name, _)| name);
                named.map_or(ExprId::UNKNOWN, |(_, applied)| applied)
            }
            // `[Int]()`
            "array_literal" | "dictionary_literal" if is_called(rest) => {
                let parts = node.children().map(|part| {
                    let named = self.expecting(part, ExprId::UNKNOWN);
                    self.b.instance(named)
                });
                let parts: Vec<_> = parts.collect();
                let instance = self.b.builtin_instance(collection_of(node), &parts);
                self.b.type_of(instance)
            }
            "array_type" | "dictionary_type" if holds_value(node, rest) => {
                self.misread_literal(node)
            }
            _ if is_type(&node) => {
                let instance = self.ty(node);
                self.b.type_of(instance)
            }
            _ => self.primary(node, expected),
        }
    }

    fn member<'t>(
        &mut self,
        of: ExprId,
        name: Node<'t>,
        rest: &[Piece<'t>],
        (expected, usage): (ExprId, SiteKind),
        callee: &mut Callee<'t>,
    ) -> ExprId {
        callee.receiver = callee.name.replace(name);
        match name.text() {
            "self" => of,
            INITIALISER => {
                let ty = self.initialised_type(of);
                match is_called(rest) {
                    true => ty,
                    false => self.reference(ty, name, expected),
                }
            }
            digits if let Ok(index) = digits.parse() => self.tuple_part(of, index, false),
            _ if is_called(rest) => self.b.member(of, name_of(name), CALLED),
            _ => {
                let member = self.b.member(of, name_of(name), USED);
                self.b.named_site(usage, member, name, name_of(name));
                member
            }
        }
    }

    /// The type whose initialiser `of.init` is. Only `self` and `super` are not types already.
    fn initialised_type(&mut self, of: ExprId) -> ExprId {
        let is_self = self.holder.is_some_and(|holder| holder.this == of);
        match is_self || matches!(self.b.facts[of], Expr::Super(_)) {
            true => self.b.type_of(of),
            false => of,
        }
    }

    /// A bare name that is not called, with a site for its use.
    pub(super) fn variable(&mut self, node: Node<'_>, usage: SiteKind) -> ExprId {
        let name = name_of(node);
        match name.as_str() {
            "Self" => self.type_named(name),
            "_" => ExprId::UNKNOWN,
            _ if self.b.is_local(name) => self.b.name(name, USED),
            _ => {
                let value = self.b.lookup(name, USED);
                self.b.named_site(usage, value, node, name);
                value
            }
        }
    }

    /// Whether the expression names a declaration, and is not only a type, as a local is.
    pub(super) fn is_named(&self, value: ExprId) -> bool {
        matches!(self.b.facts[value], Expr::Name { .. } | Expr::Member { .. })
    }

    fn primary(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "self_expression" => match self.holder {
                Some(holder) if holder.is_static => self.b.type_of(holder.this),
                holder => holder.map_or(ExprId::UNKNOWN, |holder| holder.this),
            },
            "super_expression" => match self.holder {
                Some(holder) if self.b.facts[holder.decl].kind == DeclKind::Type => {
                    self.b.expr(Expr::Super(holder.decl))
                }
                _ => ExprId::UNKNOWN,
            },
            "lambda_literal" => self.closure(node, expected),
            "if_statement" => self.conditional(node, expected),
            "switch_statement" => self.switch(node, expected),
            "tuple_expression" => self.tuple_literal(node, expected),
            "array_literal" | "dictionary_literal" => self.collection_literal(node, expected),
            "nil_literal" => self.b.expr(Expr::Null),
            "boolean_literal" => self.b.builtin_instance("Bool", &[]),
            "real_literal" => self.b.builtin_instance("Double", &[]),
            "integer_literal" | "hex_literal" | "oct_literal" | "bin_literal" => {
                self.b.builtin_instance("Int", &[])
            }
            "availability_condition" | "directive" | "type_parameters" => ExprId::UNKNOWN,
            kind if kind.ends_with("string_literal") => {
                self.walk_children(node);
                self.b.text(node.text().trim_matches(['"', '#']))
            }
            _ => {
                self.walk_children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Before a dot, the grammar takes `[item]` for a type.
    fn misread_literal(&mut self, node: Node<'_>) -> ExprId {
        let Some(tree) = node.reparse("let _ = ", "") else {
            return ExprId::UNKNOWN;
        };
        tree.walk(|root| {
            let is_literal =
                |it: &Node<'_>| matches!(it.kind(), "array_literal" | "dictionary_literal");
            let literal = root.descendants().find(is_literal);
            literal.map_or(ExprId::UNKNOWN, |it| {
                self.collection_literal(it, ExprId::UNKNOWN)
            })
        })
    }

    /// Keeps the calls inside syntax that has no type, or that does not parse.
    fn walk_children(&mut self, node: Node<'_>) {
        let is_label = |child: &Node<'_>| child.kind() == "value_argument_label";
        for child in node.children().filter(|child| !is_label(child)) {
            self.statement(child, ExprId::UNKNOWN);
        }
    }

    fn tuple_literal(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let written = super::calls::arguments_in(node);
        let whole = match written.len() {
            1 => expected,
            _ => self.unwrapped(expected),
        };
        let mut parts = Vec::new();
        for (index, part) in (0..).zip(&written) {
            let wanted = self.tuple_part(whole, index, written.len() == 1);
            parts.push((part.label, self.expression_of(&part.value, wanted)));
        }
        self.tuple(&parts)
    }

    fn collection_literal(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let whole = self.unwrapped(expected);
        let roles: &[(&str, &str)] = match node.kind() {
            "array_literal" => &[("element", "$item")],
            _ => &[("key", "$key"), ("value", "$value")],
        };
        let tokens = tokens_of(node);
        let mut arguments = Vec::new();
        for (role, member) in roles {
            let wanted = self.b.member(whole, Name::from(member), Space::DATA);
            let mut values = Vec::new();
            for entry in tokens.split(|token| token.kind() == "," && token.role().is_empty()) {
                let nodes: Vec<_> = entry
                    .iter()
                    .copied()
                    .filter(|it| it.role() == *role)
                    .collect();
                values.push(self.expression_of(&nodes, wanted));
            }
            values.truncate(TELLING_ELEMENTS);
            arguments.push(self.b.union(values));
        }
        for error in node.children_of("ERROR") {
            self.walk_children(error);
        }
        self.b.builtin_instance(collection_of(node), &arguments)
    }
}

fn collection_of(literal: Node<'_>) -> &'static str {
    match literal.kind() {
        "array_literal" => "Array",
        _ => "Dictionary",
    }
}

/// Whether square brackets that were parsed as a type end in the name of a value.
fn holds_value(brackets: Node<'_>, rest: &[Piece<'_>]) -> bool {
    let inside = brackets.text().trim_end_matches([']', ' ']);
    let mut words = inside.rsplit(|it| !is_in_word(it));
    let is_member = |name: &Node<'_>| !matches!(name.text(), "self" | INITIALISER);
    matches!(rest, [Piece::Member(name), ..] if is_member(name))
        && words
            .next()
            .is_some_and(|last| last.starts_with(char::is_lowercase))
}

/// Whether what comes before these pieces is called by them.
fn is_called(rest: &[Piece<'_>]) -> bool {
    let mut pieces = rest.iter();
    match pieces.find(|piece| !matches!(piece, Piece::TypeArgument(_))) {
        Some(Piece::Arguments(list)) => list.text().starts_with('('),
        next => matches!(next, Some(Piece::Trailing { .. })),
    }
}
