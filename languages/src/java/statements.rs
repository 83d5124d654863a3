//! Statements, and the variables that they and their patterns declare.

use rkg_graph::{ExprId, SiteKind, Space};

use super::Walker;
use super::types::is_type;
use crate::builder::Walk;
use crate::builder::declared::Exits;
use crate::syntax::Node;

impl Walker {
    pub(super) fn statements(&mut self, node: Node<'_>) {
        for child in node.children() {
            self.statement(child);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "import_declaration" => self.import(node),
            "package_declaration" => self.annotations(node),
            "module_declaration" | "break_statement" | "continue_statement" => {}
            "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration" => self.class(node),
            "method_declaration" => self.method(node, &[]),
            "local_variable_declaration" => self.variables(node, node.fields("declarator")),
            "resource" if node.field("name").is_some() => self.variables(node, [node].into_iter()),
            "catch_formal_parameter" => self.caught(node),
            "enhanced_for_statement" => self.in_block(|this| this.for_each(node)),
            "explicit_constructor_invocation" => self.delegation(node),
            "labeled_statement" => node.children().skip(1).for_each(|it| self.statement(it)),
            "if_statement" | "while_statement" if binds_afterwards(node) => self.statements(node),
            "block"
            | "if_statement"
            | "while_statement"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement" => self.in_block(|this| this.statements(node)),
            "return_statement" => {
                if let Some(value) = node.first_child() {
                    let value = self.expecting(Some(value), self.returns.expected);
                    self.returns.values.push(value);
                }
            }
            "yield_statement" => self.yielded(node),
            _ => {
                self.expression(node);
            }
        }
    }

    fn variables<'t>(&mut self, node: Node<'t>, declarators: impl Iterator<Item = Node<'t>>) {
        self.annotations(node);
        let declared = self.declared_type(node.field("type"));
        for declarator in declarators {
            let declared = declared.map(|ty| self.with_dimensions(ty, declarator));
            let expected = declared.unwrap_or(ExprId::UNKNOWN);
            let value = self.expecting(declarator.field("value"), expected);
            self.variable(declarator.field("name"), declared, value);
        }
    }

    /// `None` for `var`.
    fn declared_type(&mut self, ty: Option<Node<'_>>) -> Option<ExprId> {
        ty.filter(|ty| ty.text() != "var").map(|ty| self.ty(ty))
    }

    pub(super) fn variable(
        &mut self,
        name: Option<Node<'_>>,
        declared: Option<ExprId>,
        value: ExprId,
    ) {
        if let Some(name) = name {
            let ty = declared.unwrap_or_else(|| self.b.like(value));
            self.b.declare(name.name(), ty);
            if declared.is_some() {
                self.b.note_initial_value(name.name(), value);
            }
        }
    }

    fn caught(&mut self, node: Node<'_>) {
        self.annotations(node);
        // Several exceptions have their nearest common supertype, which is seldom one of ours.
        let ty = match self.types_in(node.child("catch_type"))[..] {
            [only] => only,
            _ => self.b.builtin_instance("Exception", &[]),
        };
        self.variable(node.field("name"), Some(ty), ty);
    }

    fn for_each(&mut self, node: Node<'_>) {
        self.annotations(node);
        let declared = self.declared_type(node.field("type"));
        let declared = declared.map(|ty| self.with_dimensions(ty, node));
        let iterable = self.optional(node.field("value"));
        let iterator = self.b.call_method(iterable, "iterator", &[]);
        let item = self.b.call_method(iterator, "next", &[]);
        self.variable(node.field("name"), declared.or(Some(item)), item);
        if let Some(body) = node.field("body") {
            self.statement(body);
        }
    }

    pub(super) fn switch(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.optional(node.field("condition"));
        let outer = std::mem::replace(&mut self.yields, Exits::expecting(expected));
        self.in_block(|this| {
            for arm in node.children_in("body") {
                match arm.kind() {
                    "switch_rule" => this.in_block(|this| this.arm(arm, subject)),
                    _ => this.arm(arm, subject),
                }
            }
        });
        let values = std::mem::replace(&mut self.yields, outer).values;
        self.b.union(values)
    }

    fn arm(&mut self, arm: Node<'_>, subject: ExprId) {
        for part in arm.children() {
            match part.kind() {
                "switch_label" => part.children().for_each(|it| self.label(it, subject)),
                "expression_statement" if arm.kind() == "switch_rule" => self.yielded(part),
                _ => self.statement(part),
            }
        }
    }

    fn yielded(&mut self, statement: Node<'_>) {
        let value = self.expecting(statement.first_child(), self.yields.expected);
        self.yields.values.push(value);
    }

    fn label(&mut self, node: Node<'_>, subject: ExprId) {
        match node.kind() {
            "pattern" => node.children().for_each(|it| self.pattern(it, subject)),
            // An enum's constant is named without its type, and any other as it is in scope.
            "identifier" if !self.b.is_local(node.name()) => {
                let constant = self.b.member(subject, node.name(), Space::DATA);
                let in_scope = self.b.lookup(node.name(), Space::DATA);
                self.b.site(SiteKind::Read, constant, node);
                self.b.site(SiteKind::Read, in_scope, node);
            }
            _ => self.statement(node),
        }
    }

    /// Declares the variables of a pattern that `value` is matched against.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        if node.kind() != "record_pattern" {
            let declared = self.declared_type(node.children().find(is_type));
            return self.variable(node.child("identifier"), declared, value);
        }
        let record = node.first_child().map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
        let body = node.child("record_pattern_body");
        let constructor = self.b.type_of(record);
        for (index, part) in (0..).zip(body.into_iter().flat_map(Node::children)) {
            let component = self.b.parameter_of(constructor, index);
            self.pattern(part, component);
        }
    }
}

/// Whether the condition's pattern variables outlive the statement, as they do after
/// `if (!(shape instanceof Circle circle)) return;`.
fn binds_afterwards(statement: Node<'_>) -> bool {
    fn is_negated(node: Node<'_>) -> bool {
        match node.kind() {
            "parenthesized_expression" | "binary_expression" => node.children().any(is_negated),
            kind => kind == "unary_expression",
        }
    }
    statement.field("condition").is_some_and(is_negated)
}
