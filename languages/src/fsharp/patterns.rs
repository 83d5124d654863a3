//! Patterns, and the variables whose types are not written.
//!
//! Such a variable is an expression that grows as its scope is read: each use that shows its type
//! is one more clue, and the first clue that comes to a type decides.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::Walker;
use super::names::{self, last_name, plain};
use super::types::{LIST, UNIT};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// The field of a case that is all its fields together.
pub(super) const PAYLOAD: &str = "*";
const MAX_CLUES: usize = 4;

/// What a pattern binds, in order.
pub(super) type Variables = Vec<(Name, ExprId)>;

pub(super) struct Unknown {
    /// What its surroundings say.
    given: ExprId,
    clues: Vec<ExprId>,
    /// Whether the compiler has nothing but its uses to go by either. Only then does a field's
    /// label show the record.
    is_free: bool,
}

pub(super) fn without_brackets(mut node: Node<'_>) -> Node<'_> {
    while matches!(node.kind(), "group_pattern" | "parentheses")
        && let mut inside = node.children()
        && let (Some(only), None) = (inside.next(), inside.next())
        && only.kind() != "let"
    {
        node = only;
    }
    node
}

impl Walker {
    pub(super) fn unknown(&mut self, given: ExprId, may_be_free: bool) -> ExprId {
        let variable = self.b.reserve();
        self.b.facts[variable] = Expr::FirstKnown([given].into());
        let unknown = Unknown {
            given,
            clues: Vec::new(),
            is_free: may_be_free && given == ExprId::UNKNOWN,
        };
        self.unknowns.insert(variable, unknown);
        variable
    }

    /// Notes that `value` has the type of `clue`, if it is a variable that lacks one.
    pub(super) fn note(&mut self, value: ExprId, clue: impl FnOnce(&mut Self) -> ExprId) {
        if self
            .unknowns
            .get(&value)
            .is_none_or(|it| it.clues.len() == MAX_CLUES)
        {
            return;
        }
        let clue = clue(self);
        if let Some(unknown) = self.unknowns.get_mut(&value)
            && !unknown.clues.contains(&clue)
        {
            unknown.clues.push(clue);
            let given = [unknown.given];
            self.b.facts[value] =
                Expr::FirstKnown([&given, &unknown.clues[..], &given].concat().into());
        }
    }

    fn is_free(&self, value: ExprId) -> bool {
        self.unknowns.get(&value).is_some_and(|it| it.is_free)
    }

    /// Notes that `value` has a field of this name.
    pub(super) fn note_label(&mut self, value: ExprId, label: Name) {
        if self.is_free(value) {
            self.note(value, |this| {
                let record = this.lookup(names::of_label(label), Space::TYPE);
                this.b.instance(record)
            });
        }
    }

    /// The type of a parameter, which is `given` unless its pattern says more.
    pub(super) fn parameter_pattern(
        &mut self,
        node: Node<'_>,
        given: ExprId,
        may_be_free: bool,
        variables: &mut Variables,
    ) -> ExprId {
        let node = without_brackets(node);
        let inner = node.field("pattern");
        let value = match node.kind() {
            "group_pattern" => return self.b.builtin_instance(UNIT, &[]),
            "tuple_pattern" => {
                let parts = node.children().enumerate().map(|(index, part)| {
                    let given = self.part_of(given, index);
                    self.parameter_pattern(part, given, may_be_free, variables)
                });
                let parts = parts.collect();
                return self.tuple(parts);
            }
            "typed_pattern" if node.field("type").is_some() => self.field_type(node),
            _ => self.unknown(given, may_be_free),
        };
        match inner.unwrap_or(node) {
            // A parameter may have a capital, and is seldom a case without fields.
            name if name.kind() == "identifier" => variables.push((plain(name), value)),
            pattern => self.match_pattern(pattern, value, &mut |name, value| {
                variables.push((plain(name), value));
            }),
        }
        value
    }

    /// Declares the local variables that a pattern takes out of `value`.
    pub(super) fn pattern(&mut self, node: Option<Node<'_>>, value: ExprId) {
        let mut variables = Variables::new();
        if let Some(node) = node {
            self.match_pattern(node, value, &mut |name, it| {
                variables.push((plain(name), it))
            });
        }
        for (name, value) in variables {
            self.b.declare(name, value);
        }
    }

    pub(super) fn match_pattern<'t>(
        &mut self,
        node: Node<'t>,
        value: ExprId,
        bind: &mut dyn FnMut(Node<'t>, ExprId),
    ) {
        match node.kind() {
            "identifier" if !is_capitalised(&plain(node)) => bind(node, value),
            "identifier" | "dot" => _ = self.case_named(node, value),
            "case_pattern" => self.case_pattern(node, value, bind),
            "typed_pattern" => {
                let written = node.field("type").map(|it| self.ty(it));
                if let Some(inner) = node.field("pattern") {
                    self.match_pattern(inner, written.unwrap_or(value), bind);
                }
            }
            "test_pattern" => _ = self.field_type(node),
            "both_pattern" => {
                let mut value = value;
                for part in node.children() {
                    match without_brackets(part) {
                        test if test.kind() == "test_pattern" => value = self.field_type(test),
                        _ => self.match_pattern(part, value, bind),
                    }
                }
            }
            "tuple_pattern" => {
                for (index, part) in node.children().enumerate() {
                    let value = match &self.b.facts[value] {
                        Expr::Tuple(parts) if index < parts.len() => parts[index],
                        _ => self.part_of(value, index),
                    };
                    self.match_pattern(part, value, bind);
                }
            }
            "list_pattern" | "cons_pattern" => {
                let element = self.element_of(value);
                let tail = node
                    .children()
                    .last()
                    .filter(|_| node.kind() == "cons_pattern");
                let list = self.b.builtin_instance(LIST, &[element]);
                for part in node.children() {
                    self.match_pattern(part, if Some(part) == tail { list } else { element }, bind);
                }
            }
            "record_pattern" => {
                let record = self.record_type(node, value);

                for (name, field) in node.children().filter_map(labelled) {
                    let member = self.b.member(record, plain(name), Space::DATA);
                    self.read(member, name);
                    let value = self.b.like(member);
                    self.match_pattern(field, value, bind);
                }
            }
            "quotation" => _ = self.expression(node),
            _ => {
                for part in node.children() {
                    self.match_pattern(part, value, bind);
                }
            }
        }
    }

    /// A union's case, an active pattern or a literal, which `value` is matched with.
    fn case_named(&mut self, path: Node<'_>, value: ExprId) -> ExprId {
        let Some(name) = last_name(path) else {
            return ExprId::UNKNOWN;
        };
        let key = names::of_pattern(&plain(name));
        let case = match path.kind() == "identifier" && self.b.is_local(key) {
            true => self.b.name(key, Space::VALUE),
            false => self.qualified(path, key, Space::VALUE),
        };
        self.b.named_site(SiteKind::Read, case, name, plain(name));
        self.note(value, |this| {
            let (built, constant) = (this.result_of(case), this.b.like(case));
            this.first_known(&[built, constant])
        });
        case
    }

    fn case_pattern<'t>(
        &mut self,
        node: Node<'t>,
        value: ExprId,
        bind: &mut dyn FnMut(Node<'t>, ExprId),
    ) {
        let Some(path) = node.first_child() else {
            return;
        };
        let pattern = self.case_named(path, value);
        let mut arguments: Vec<_> = node.fields("argument").collect();
        let last = arguments.pop();
        // The parameters of an active pattern are expressions.
        for argument in arguments {
            let parts = argument.subtree();
            for name in parts.filter(|it| it.kind() == "identifier" && it.role() != "name") {
                self.expression(name);
            }
        }
        let field = |this: &mut Self, field| {
            let named = this.b.expr(Expr::Destructure {
                value,
                pattern,
                field,
            });
            this.b.like(named)
        };
        let by_name: Vec<_> = last
            .into_iter()
            .flat_map(Node::children)
            .filter_map(labelled)
            .collect();
        match last {
            Some(group) if group.kind() == "group_pattern" && !by_name.is_empty() => {
                for (name, inner) in by_name {
                    let value = field(self, plain(name));
                    self.match_pattern(inner, value, bind);
                }
            }
            Some(inner) => {
                let value = field(self, PAYLOAD.into());
                self.match_pattern(inner, value, bind);
            }
            None => {}
        }
    }
}

/// The name and the pattern of `Name = pattern`.
fn labelled(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let name = node
        .field("name")
        .filter(|_| node.kind() == "field_pattern")?;
    Some((last_name(name)?, node.field("pattern")?))
}
