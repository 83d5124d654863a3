//! Variable declarations, and the patterns that take values apart.

use rkg_graph::{Expr, ExprId, Name, Space, SymbolKind};

use super::definitions::{Definition, Standing};
use super::expressions::{is_function, key_name, uncast};
use super::{Context, Walker, protocol};
use crate::builder::NewSymbol;
use crate::syntax::Node;

/// What to do with each name in a pattern.
#[derive(Clone, Copy)]
pub(super) enum Binder<'t> {
    Local,
    Assign,
    /// Declare it in the file or the namespace.
    Top(Standing<'t>),
}

impl<'t> Walker<'t> {
    pub(super) fn variables(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let is_var = node.kind() == "variable_declaration";
        let scope = self.b.scope;
        let binder = match self.frame.block {
            _ if scope == self.namespace => Binder::Top(standing),
            Some(_) if is_var => Binder::Assign,
            _ => Binder::Local,
        };
        let kind = match node.child("const") {
            Some(_) => SymbolKind::Constant,
            None => SymbolKind::Variable,
        };
        let is_alone = node.children().count() == 1;
        for declarator in node.children() {
            let Some(name) = declarator.field("name") else {
                self.descend(declarator);
                continue;
            };
            let symbol = match is_alone {
                true => standing.symbol(kind, name, node),
                false => NewSymbol::new(kind, name, declarator),
            };
            let definition = Definition {
                annotation: declarator.field("type"),
                ..Definition::new(symbol, declarator.field("value"))
            };
            self.declarator(definition, binder, standing);
        }
    }

    fn declarator(
        &mut self,
        definition: Definition<'t>,
        binder: Binder<'t>,
        standing: Standing<'t>,
    ) {
        let name = definition.symbol.name;
        let core = definition.value.map(uncast);
        if let Some(value) = core.filter(|_| definition.annotation.is_none())
            && self.required(name, value, binder)
        {
            return;
        }
        let is_redeclared = self.values.contains_key(&(self.b.scope, name.name()));
        match (core, binder) {
            _ if name.kind() != "identifier" => self.local(definition, binder),
            (_, Binder::Top(_)) if is_redeclared => self.local(definition, Binder::Assign),
            (Some(class), _) if class.kind() == "class" && definition.annotation.is_none() => {
                let new = NewSymbol {
                    kind: SymbolKind::Class,
                    body: class.field("body"),
                    ..definition.symbol
                };
                let decl = self.named_class(name.name(), new, class, standing);
                if let Binder::Assign = binder {
                    let value = self.b.named(decl);
                    self.b.assign(name.name(), value);
                }
            }
            (_, Binder::Top(standing)) => {
                let decl = self.b.data(name.name(), ExprId::UNKNOWN);
                self.bind(decl, Space::VALUE, standing);
                self.define(decl, definition);
            }
            (Some(function), _)
                if is_function(function) && !self.is_reassigned(definition.symbol) =>
            {
                let decl = self.b.data(name.name(), ExprId::UNKNOWN);
                let value = self.b.named(decl);
                self.pattern(name, value, binder);
                self.define(decl, definition);
            }
            _ => self.local(definition, binder),
        }
    }

    /// Whether a variable is assigned again in its block, which makes its first function a mere
    /// placeholder.
    fn is_reassigned(&self, variable: NewSymbol<'t>) -> bool {
        let mut outer = variable.node.ancestors();
        let block = outer.find(|node| !node.kind().ends_with("_declaration"));
        let (Some(block), Some(places)) = (block, self.reassignments.get(&variable.name.name()))
        else {
            return false;
        };
        let next = places.partition_point(|place| *place < variable.name.range().start);
        variable.kind == SymbolKind::Variable
            && places
                .get(next)
                .is_some_and(|place| block.range().contains(place))
    }

    pub(super) fn find_reassignments(&mut self, root: Node<'t>) {
        let assignments = root
            .descendants()
            .filter(|node| node.kind() == "assignment_expression");
        let targets = assignments.filter_map(|node| node.field("left"));
        for name in targets.filter(|target| target.kind() == "identifier") {
            self.reassignments
                .entry(name.name())
                .or_default()
                .push(name.range().start);
        }
    }

    /// A variable that is no symbol, or a pattern.
    fn local(&mut self, definition: Definition<'t>, binder: Binder<'t>) {
        let Definition { symbol, .. } = definition;
        let name = (symbol.name.kind() == "identifier").then(|| symbol.name.name());
        let declared = match definition.annotation {
            Some(annotation) => Some(self.ty(annotation)),
            None => self.documented_type(symbol.node),
        };
        let context = Context {
            qualifier: name,
            ..Context::expecting(declared.unwrap_or(ExprId::UNKNOWN))
        };
        let initial = definition.value.map(|value| self.value(value, context));
        let value = declared.or(initial.filter(|value| self.b.facts[*value] != Expr::Null));
        let Some(mut value) = value else {
            if let Binder::Local = binder {
                self.declare_unassigned(symbol.name.name());
            }
            return;
        };

        // A variable that can change does not stand for what it is given first.
        let can_change = symbol.kind == SymbolKind::Variable && name.is_some();
        let is_literal = matches!(self.b.facts[value], Expr::Decl(_));
        if can_change && (!is_literal || self.is_reassigned(symbol)) {
            value = self.b.like(value);
        }
        self.pattern(symbol.name, value, binder);
        if let Some(name) = name
            && (declared.is_some() || can_change && !self.is_javascript)
        {
            self.b.set_declared_type(name, value);
        }
    }

    /// Until a variable is assigned, it may hold anything that it is given anywhere: a closure
    /// that uses it can run after another that sets it.
    pub(super) fn declare_unassigned(&mut self, name: Name) {
        let any_value = self.b.lookup(name, Space::VALUE);
        self.b.declare(name, any_value);
    }

    pub(super) fn pattern(&mut self, node: Node<'t>, value: ExprId, binder: Binder<'t>) {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => match binder {
                Binder::Local => self.b.declare(node.name(), value),
                Binder::Assign => self.assign_name(node, value),
                Binder::Top(standing) => self.top_level_part(node, value, standing),
            },
            "object_pattern" => {
                for entry in node.children() {
                    let part = match pattern_key(entry) {
                        Some(key) => self.destructured(value, key),
                        None => self.b.like(value),
                    };
                    self.pattern(entry.field("value").unwrap_or(entry), part, binder);
                }
            }
            "array_pattern" => {
                let mut index = 0;
                for token in node.code_tokens() {
                    let part = match token.kind() {
                        "[" | "]" => continue,
                        "," => {
                            index += 1;
                            continue;
                        }
                        "rest_pattern" => {
                            let item = self.part_of(value, protocol::ITEM);
                            self.b.builtin_instance("Array", &[item])
                        }
                        _ => self.element_of(value, index, protocol::ITEM),
                    };
                    self.pattern(token, part, binder);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let default = node.field("right");
                let default = default.map(|default| self.value(default, Context::expecting(value)));
                // The default is of the part's own type, where that is known.
                let either = self.b.first_of(&[value, default.unwrap_or(value)]);
                let either = self.b.like(either);
                node.fields("left")
                    .for_each(|left| self.pattern(left, either, binder));
            }
            "rest_pattern" => node
                .children()
                .for_each(|rest| self.pattern(rest, value, binder)),
            _ => {
                self.write(node);
            }
        }
    }

    fn destructured(&mut self, whole: ExprId, key: Node<'t>) -> ExprId {
        if key.kind() == "computed_property_name" {
            self.descend(key);
            return self.part_of(whole, protocol::INDEX);
        }
        // As with an import, a call of the variable is not written as a call of a member.
        let name = key_name(key);
        let part = self.b.member(whole, name, Space::VALUE);
        self.b.read(part, key);
        self.b.first_of(&[part])
    }

    /// A name in a pattern at the top of a file. It is a symbol only if it is exported.
    fn top_level_part(&mut self, name: Node<'t>, value: ExprId, standing: Standing<'t>) {
        if !standing.exposure.by_name {
            return self.b.bind(
                self.b.scope,
                name.name(),
                Space::VALUE,
                value,
                standing.exposure,
            );
        }
        let decl = self.b.data(name.name(), value);
        self.bind(decl, Space::VALUE, standing);
        self.b
            .symbol(decl, NewSymbol::new(SymbolKind::Constant, name, name));
    }
}

/// The property that an entry of an object pattern takes. The rest has none.
pub(super) fn pattern_key(entry: Node<'_>) -> Option<Node<'_>> {
    let key = entry.field("key").or(entry.field("left")).unwrap_or(entry);
    (key.kind() != "rest_pattern").then_some(key)
}

/// Adds the variables that a pattern declares to `names`.
pub(super) fn bound_names(pattern: Node<'_>, names: &mut Vec<Name>) {
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => names.push(pattern.name()),
        _ => {
            let parts = pattern
                .children()
                .filter(|part| !matches!(part.role(), "key" | "right"));
            parts.for_each(|part| bound_names(part, names));
        }
    }
}
