//! Names, members and literals, and the way into every other expression.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::imports::names;
use super::types::is_type;
use super::{THIS, Walker, labelled_this, name_of};
use crate::builder::Place;
use crate::java::jvm::{ARRAY, MAX_PACKAGE_NAMES, is_type_in_package};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// An enum has these itself, whatever its companion has.
const ENUM_MEMBERS: [&str; 3] = ["entries", "valueOf", "values"];

impl Walker {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        self.optional(Some(node))
    }

    /// An expression in a place that expects a type, from which lambdas take their own.
    pub(super) fn expecting(&mut self, node: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let Some(node) = node else {
            return ExprId::UNKNOWN;
        };
        match node.kind() {
            "callable_reference" => self.reference(node, expected),
            "navigation_expression" if is_reference(node) => self.reference(node, expected),
            "simple_identifier" | "interpolated_identifier" | "navigation_expression" => {
                let value = self.named(node, Space::DATA);
                match last_name(node).is_some_and(|name| is_capitalised(&name_of(name))) {
                    true => self.companion_of(value),
                    false => value,
                }
            }
            "this_expression" => {
                let label = node.child("type_identifier").map(name_of);
                let place = Place::Name(label.map_or(THIS.into(), labelled_this));
                self.b.flow.value(place).unwrap_or(ExprId::UNKNOWN)
            }
            "super_expression" => self.super_receiver(node),
            "call_expression" => self.call_expression(node, expected),
            "infix_expression" => self.infix(node, expected),
            "lambda_literal" => self.lambda(node, expected, Name::default()),
            "anonymous_function" => self.anonymous_function(node, expected),
            "object_literal" => self.object_literal(node),
            "if_expression" => self.conditional(node, expected),
            "when_expression" => self.when(node, expected),
            "try_expression" => self.attempt(node, expected),
            "jump_expression" => self.jump(node),
            "as_expression" => self.cast(node),
            "parenthesized_expression" | "interpolated_expression" | "spread_expression" => {
                self.expecting(node.first_child(), expected)
            }
            "string_literal" => self.string(node),
            "collection_literal" => {
                let item = self.statements(node, ExprId::UNKNOWN);
                self.b.builtin_instance(ARRAY, &[item])
            }
            "destructuring_declaration" | "property_declaration" => {
                self.variables(node);
                self.unit()
            }
            _ if is_type(&node) => self.ty(node),
            _ => {
                let known = self.literal(node);
                let known = known.or_else(|| self.operation(node, expected));
                known.unwrap_or_else(|| self.other(node))
            }
        }
    }

    /// Broken syntax, or a statement at the top of a script.
    fn other(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "assignment" | "for_statement" | "while_statement" | "do_while_statement" => {
                self.statement(node, ExprId::UNKNOWN);
            }
            _ => {
                self.statements(node, ExprId::UNKNOWN);
            }
        }
        ExprId::UNKNOWN
    }

    pub(super) fn unit(&mut self) -> ExprId {
        self.b.builtin_instance("Unit", &[])
    }

    fn literal(&mut self, node: Node<'_>) -> Option<ExprId> {
        let ty = match node.kind() {
            "null_literal" => return Some(self.b.expr(Expr::Null)),
            "boolean_literal" => "Boolean",
            "character_literal" => "Char",
            "integer_literal" | "hex_literal" | "bin_literal" => "$Whole",
            "long_literal" => "Long",
            "unsigned_literal" if node.text().ends_with('L') => "ULong",
            "unsigned_literal" => "UInt",
            "real_literal" if node.text().ends_with(['f', 'F']) => "Float",
            "real_literal" => "Double",
            _ => return None,
        };
        Some(self.b.builtin_instance(ty, &[]))
    }

    fn string(&mut self, node: Node<'_>) -> ExprId {
        let mut is_plain = true;
        for part in node.children().filter(|it| it.kind() != "string_content") {
            is_plain = false;
            if part.kind().starts_with("interpolated") {
                self.expression(part);
            }
        }
        let text = node.text().trim_matches('"');
        self.b.text(if is_plain { text } else { "" })
    }

    /// A name or a member in `space`, with a site for its use.
    pub(super) fn named(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let Some(name) = last_name(node) else {
            return self.other(node);
        };
        if node.kind() != "navigation_expression" {
            return self.variable(name, space, SiteKind::Read);
        }
        let of = self.receiver(node.first_child(), name);
        self.property_of(of, name, space, SiteKind::Read)
    }

    pub(super) fn variable(&mut self, at: Node<'_>, space: Space, usage: SiteKind) -> ExprId {
        let name = name_of(at);
        let value = self.b.name(name, space.with(Space::EXTENSION));
        if !self.b.is_local(name) {
            self.site(usage, value, at);
        }
        value
    }

    pub(super) fn property_of(
        &mut self,
        of: ExprId,
        name: Node<'_>,
        space: Space,
        usage: SiteKind,
    ) -> ExprId {
        let value = self.b.extended_member(of, name_of(name), space);
        self.site(usage, value, name);
        value
    }

    /// A member or an extension, whatever a test has shown about a property of its name.
    pub(super) fn extended(&mut self, of: ExprId, name: impl Into<Name>, space: Space) -> ExprId {
        self.b.expr(Expr::Member {
            of,
            name: name.into(),
            space,
            extended_in: Some(self.b.scope),
        })
    }

    /// What comes before the dot of `member`: a value, a type or a package.
    pub(super) fn receiver(&mut self, node: Option<Node<'_>>, member: Node<'_>) -> ExprId {
        let member = name_of(member);
        if let Some(package) = node.and_then(|node| self.package_before(node, &member)) {
            return self.holder(&names(&package));
        }
        let name = node.filter(|it| !is_reference(*it)).and_then(last_name);
        let (Some(node), Some(name)) = (node, name) else {
            return self.optional(node);
        };
        if !is_capitalised(&name_of(name)) {
            return self.expression(node);
        }
        let value = self.named(node, Space::DATA.with(Space::TYPE));
        match is_capitalised(&member) || ENUM_MEMBERS.contains(&member.as_str()) {
            true => value,
            false => self.companion_of(value),
        }
    }

    /// The names of `node`, if it is spelt as the package that holds `member`.
    fn package_before<'t>(&self, node: Node<'t>, member: &str) -> Option<Vec<Node<'t>>> {
        let outwards = |link: &Node<'t>| {
            link.first_child()
                .filter(|_| link.kind() == "navigation_expression")
        };
        let chain = std::iter::successors(Some(node), outwards).take(MAX_PACKAGE_NAMES);
        let mut names = Vec::new();
        for link in chain {
            names.push(last_name(link).filter(|name| !is_capitalised(name.text()))?);
        }
        names.reverse();
        let first = *names.first()?;
        let is_whole = first.range().start == node.range().start;
        let second = names.get(1).copied().map(name_of);
        let is_seen = self.package_starts.contains(&(name_of(first), second));
        // A function may have a capital too, so `state.Draw()` alone shows no package.
        let is_package = match second {
            _ if first.text() == "kotlin" => true,
            None => is_seen && is_type_in_package(member, true),
            Some(_) => is_seen || is_type_in_package(member, false),
        };
        (is_whole && is_package && !self.b.is_local(name_of(first))).then_some(names)
    }

    /// `super`, `super<Type>` or `super@Outer`.
    fn super_receiver(&mut self, node: Node<'_>) -> ExprId {
        if let Some(supertype) = self.type_in(node) {
            return supertype;
        }
        let label = node.child("type_identifier").map(name_of);
        let mut classes = self.classes.iter().rev().map(|class| class.decl);
        let class = classes.find(|it| label.is_none_or(|label| self.b.facts[*it].name == label));
        class.map_or(ExprId::UNKNOWN, |class| self.b.expr(Expr::Super(class)))
    }
}

/// The name that a name, a member or a reference ends in.
pub(super) fn last_name(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "simple_identifier" | "interpolated_identifier" => Some(node),
        "navigation_expression" => last_name(node.child("navigation_suffix")?),
        "navigation_suffix" | "callable_reference" => node.child("simple_identifier"),
        _ => None,
    }
}

/// Whether the node is `something::name`.
pub(super) fn is_reference(node: Node<'_>) -> bool {
    let suffix = node.child("navigation_suffix").unwrap_or(node);
    suffix.child("::").is_some()
}
