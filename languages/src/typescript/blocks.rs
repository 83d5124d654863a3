//! Blocks and their statements, with the hoisting of what they declare.

use rkg_graph::{DeclKind, Exposure, Name, Space, SymbolIndex};

use super::definitions::Standing;
use super::variables::bound_names;
use super::{Walker, jsdoc};
use crate::builder::Place;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn program(&mut self, root: Node<'t>) {
        self.b.facts[SymbolIndex::MODULE].doc = jsdoc::file_doc(root);
        if self.is_javascript {
            self.find_constructors(root);
            self.documentable
                .extend(root.children().flat_map(declared_names));
            self.type_definitions(root);
        }
        self.find_reassignments(root);
        self.statements(root);
        self.declare_assigned();
        self.finish_exports(root);
    }

    /// A block, with a scope of its own if it declares anything.
    pub(super) fn block(&mut self, node: Node<'t>) {
        let needs_scope = block_statements(node).any(|statement| {
            statement.kind() != "variable_declaration" && is_declaration(statement)
        });
        let outer = self.b.scope;
        if needs_scope {
            self.b.enter_scope();
        }
        self.statements(node);
        self.b.scope = outer;
    }

    /// The statements of a block, in the current scope.
    pub(super) fn statements(&mut self, node: Node<'t>) {
        let shadows = self.b.open_block();
        for statement in block_statements(node) {
            self.hoist(statement);
        }
        let block = self.b.open_block();
        match node.kind() {
            "switch_body" => self.cases(node),
            _ => node.children().for_each(|child| self.statement(child)),
        }
        self.b.close_hoisting_block(block);
        self.b.close_block(shadows);
    }

    /// Makes a declaration count from the start of its block.
    fn hoist(&mut self, statement: Node<'t>) {
        let node = statement.field("declaration").unwrap_or(statement);
        if node.kind() == "variable_declaration" {
            return;
        }
        for name in declared_names(node) {
            if self.b.flow.value(Place::Name(name)).is_some() {
                let inner = self.b.lookup(name, Space::VALUE);
                self.b.declare(name, inner);
            }
            // Its properties may be assigned above it.
            if node.kind() == "function_declaration" {
                let decl = self.b.decl(name, DeclKind::Function);
                self.note_constructor(decl, node);
                self.values.entry((self.b.scope, name)).or_insert(decl);
            }
        }
    }

    /// Declares the `var`s of a function, which belong to it whichever block they are in.
    pub(super) fn hoist_vars(&mut self, node: Node<'t>) {
        for child in node.children() {
            let kind = child.kind();
            if kind == "variable_declaration" {
                for name in declared_names(child) {
                    if !self
                        .frame
                        .block
                        .is_some_and(|block| self.b.is_local_to(block, name))
                    {
                        self.declare_unassigned(name);
                    }
                }
            } else if kind != "expression_statement" && holds_statements(kind) {
                self.hoist_vars(child);
            }
        }
    }

    pub(super) fn statement(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" => self.import(node),
            "export_statement" => self.export(node),
            "statement_block" => self.block(node),
            "if_statement" => self.if_statement(node),
            "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => {
                self.loop_statement(node);
            }
            "switch_statement" => {
                self.optional(node.field("value"));
                node.fields("body").for_each(|body| self.block(body));
            }
            "try_statement" => self.try_statement(node),
            "return_statement" => {
                self.returned(node.first_child());
                self.b.flow.leave();
            }
            "throw_statement" | "break_statement" | "continue_statement" => {
                self.optional(node.first_child());
                self.b.flow.leave();
            }
            "expression_statement" | "else_clause" | "labeled_statement" => self.descend(node),
            _ if is_declaration(node) => self.declaration(node, self.standing(node)),
            _ => {
                self.expression(node);
            }
        }
    }

    /// Reads whatever is inside a node that means nothing itself, as one that does not parse.
    pub(super) fn descend(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.statement(child);
        }
    }

    fn standing(&self, statement: Node<'t>) -> Standing<'t> {
        let is_exported = self.is_ambient && self.b.scope == self.namespace;
        Standing {
            statement,
            exposure: if is_exported {
                Exposure::PUBLIC
            } else {
                Exposure::LOCAL
            },
        }
    }

    pub(super) fn declaration(&mut self, node: Node<'t>, standing: Standing<'t>) {
        match node.kind() {
            "lexical_declaration" | "variable_declaration" => self.variables(node, standing),
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                self.function_declaration(node, standing);
            }
            "class_declaration" | "abstract_class_declaration" => {
                self.class_declaration(node, standing);
            }
            "interface_declaration" => self.interface(node, standing),
            "enum_declaration" => self.enumeration(node, standing),
            "type_alias_declaration" => self.alias(node, standing),
            "module" | "internal_module" => self.namespace(node, standing),
            "import_alias" => self.import_alias(node, standing),
            "ambient_declaration" => {
                let outer = std::mem::replace(&mut self.is_ambient, true);
                for child in node.children() {
                    match child.kind() {
                        "statement_block" => self.global_block(child),
                        _ => self.declaration(child, standing),
                    }
                }
                self.is_ambient = outer;
            }
            _ => self.descend(node),
        }
    }
}

/// The cases of a `switch` are one block.
fn block_statements(block: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let in_cases = block
        .children()
        .filter(move |_| block.kind() == "switch_body");
    block
        .children()
        .chain(in_cases.flat_map(|case| case.fields("body")))
}

fn holds_statements(kind: &str) -> bool {
    kind == "statement_block"
        || kind.starts_with("switch_")
        || kind.ends_with("_statement")
        || kind.ends_with("_clause")
}

fn is_declaration(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("_declaration")
        || matches!(
            kind,
            "function_signature" | "module" | "internal_module" | "import_alias"
        )
}

/// The values that a statement declares.
fn declared_names(statement: Node<'_>) -> Vec<Name> {
    let node = statement.field("declaration").unwrap_or(statement);
    let mut names = Vec::new();
    match node.kind() {
        "lexical_declaration" | "variable_declaration" => {
            for pattern in node.children().filter_map(|one| one.field("name")) {
                bound_names(pattern, &mut names);
            }
        }
        "interface_declaration" | "type_alias_declaration" => {}
        _ if is_declaration(node) => names.extend(node.field("name").map(Node::name)),
        _ => {}
    }
    names
}
