//! Statements. Each has a value, since a body may end in one and `if` and `switch` are expressions.

use rkg_graph::{ExprId, SiteKind, Space};

use super::patterns::Binding;
use super::{Walker, tokens_of};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker {
    /// Walks a block, and gives the value of its last statement.
    pub(super) fn statements(&mut self, list: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let declares = |one: Node<'_>| {
                one.kind().ends_with("_declaration") && one.kind() != "property_declaration"
            };
            if list.children().any(declares) {
                this.b.enter_scope();
            }
            let mut value = ExprId::UNKNOWN;
            let last = list.children().last();
            for statement in list.children() {
                let wanted = Some(expected).filter(|_| Some(statement) == last);
                value = this.statement(statement, wanted.unwrap_or(ExprId::UNKNOWN));
            }
            value
        })
    }

    pub(super) fn statement(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        match node.kind() {
            "import_declaration" => self.import(node),
            "class_declaration" | "protocol_declaration" => self.type_declaration(node),
            "typealias_declaration" | "associatedtype_declaration" => self.alias(node),
            "enum_entry" => self.cases(node),
            "function_declaration"
            | "protocol_function_declaration"
            | "init_declaration"
            | "deinit_declaration"
            | "subscript_declaration"
            | "macro_declaration" => self.function(node),
            "property_declaration" => self.locals(node),
            "operator_declaration" | "precedence_group_declaration" | "modifiers" => {}
            "attribute" => _ = self.attribute(node, SiteKind::Read),
            "statements" => return self.statements(node, expected),
            "guard_statement" => self.guard(node),
            "while_statement" | "repeat_while_statement" => _ = self.conditional(node, expected),
            "for_statement" => self.in_block(|this| this.for_loop(node)),
            "do_statement" => self.attempt(node, expected),
            "control_transfer_statement" => self.jump(node),
            _ => return self.expecting(node, expected),
        }
        ExprId::UNKNOWN
    }

    /// An `if`, or a loop with a condition.
    pub(super) fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let tokens = tokens_of(node);
        let otherwise = tokens.iter().position(|token| token.kind() == "else");
        let (then, otherwise) = tokens.split_at(otherwise.unwrap_or(tokens.len()));
        let mut values = self.in_block(|this| {
            this.conditions(then);
            this.branches(then, expected)
        });
        values.extend(self.branches(otherwise, expected));
        self.b.union(values)
    }

    /// Its variables last to the end of the block around it, and its own block does not see them.
    fn guard(&mut self, node: Node<'_>) {
        let tokens = tokens_of(node);
        self.branches(&tokens, ExprId::UNKNOWN);
        self.conditions(&tokens);
    }

    fn branches(&mut self, tokens: &[Node<'_>], expected: ExprId) -> Vec<ExprId> {
        let is_branch = |one: &&Node<'_>| {
            matches!(one.kind(), "statements" | "if_statement" | "ERROR") && one.role().is_empty()
        };
        let branches = tokens.iter().filter(is_branch);
        branches.map(|one| self.statement(*one, expected)).collect()
    }

    fn conditions(&mut self, tokens: &[Node<'_>]) {
        for clause in tokens.split(|token| token.kind() == "," && token.role().is_empty()) {
            let parts = clause.iter().copied().filter(|one| !one.role().is_empty());
            self.condition(&parts.collect::<Vec<_>>());
        }
    }

    fn condition(&mut self, clause: &[Node<'_>]) {
        let keyword = clause.first().map_or("", |first| first.kind());
        if !matches!(keyword, "case" | "value_binding_pattern") {
            self.expression_of(clause, ExprId::UNKNOWN);
            return;
        }
        let equals = clause.iter().position(|token| token.kind() == "=");
        let (mut pattern, written) = clause.split_at(equals.unwrap_or(clause.len()));
        let mut declared = None;
        if let [rest @ .., last] = pattern
            && last.kind() == "type_annotation"
        {
            (pattern, declared) = (rest, Some(self.type_in(*last)));
        }
        let value = match (written, pattern) {
            ([_, value @ ..], _) => self.expression_of(value, declared.unwrap_or(ExprId::UNKNOWN)),
            // `if let name`
            (_, [.., name]) if name.text() != "self" => self.variable(*name, SiteKind::Read),
            _ => return,
        };
        let value = match keyword {
            "case" => value,
            _ => self.unwrapped(value),
        };
        self.pattern(pattern, declared.unwrap_or(value), Binding::Marked);
    }

    pub(super) fn switch(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let written: Vec<_> = node.tokens().filter(|one| one.role() == "expr").collect();
        let subject = self.expression_of(&written, ExprId::UNKNOWN);
        let mut values = Vec::new();
        for entry in node.children().filter(|one| one.role().is_empty()) {
            self.in_block(|this| {
                for part in entry.children() {
                    match part.kind() {
                        "switch_pattern" => {
                            this.pattern(&tokens_of(part), subject, Binding::Marked)
                        }
                        "statements" => values.push(this.statements(part, expected)),
                        _ => _ = this.statement(part, ExprId::UNKNOWN),
                    }
                }
            });
        }
        self.b.union(values)
    }

    fn for_loop(&mut self, node: Node<'_>) {
        let tokens = node.tokens();
        let written: Vec<_> = tokens.filter(|one| one.role() == "collection").collect();
        let sequence = self.expression_of(&written, ExprId::UNKNOWN);
        let element = match node.child("type_annotation") {
            Some(annotation) => self.type_in(annotation),
            None => self.element_of(sequence),
        };
        if let Some(item) = node.field("item") {
            let binding = item
                .child("case")
                .map_or(Binding::Names, |_| Binding::Marked);
            self.pattern(&[item], element, binding);
        }
        for part in node.children() {
            if matches!(part.kind(), "where_clause" | "statements" | "ERROR") {
                self.statement(part, ExprId::UNKNOWN);
            }
        }
    }

    pub(super) fn element_of(&mut self, sequence: ExprId) -> ExprId {
        self.b.member(sequence, "$element", Space::DATA)
    }

    fn attempt(&mut self, node: Node<'_>, expected: ExprId) {
        self.branches(&tokens_of(node), expected);
        for clause in node.children_of("catch_block") {
            self.in_block(|this| {
                let error = this.b.builtin_instance("Error", &[]);
                match clause.field("error") {
                    Some(pattern) => this.pattern(&[pattern], error, Binding::Marked),
                    None => this.b.declare("error".into(), error),
                }
                for part in clause.children().filter(|one| one.role().is_empty()) {
                    this.statement(part, expected);
                }
            });
        }
    }

    fn jump(&mut self, node: Node<'_>) {
        let tokens = tokens_of(node);
        match &tokens[..] {
            [keyword, written @ ..] if keyword.kind() == "return" => {
                let value = self.expression_of(written, self.returns.expected);
                self.returns.values.push(value);
            }
            [keyword, ..] if matches!(keyword.kind(), "break" | "continue") => {}
            [_, written @ ..] => _ = self.expression_of(written, ExprId::UNKNOWN),
            [] => {}
        }
    }
}
