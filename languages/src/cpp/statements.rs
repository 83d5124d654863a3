//! Statements, and the variables that they declare.

use rkg_graph::{ExprId, Space};

use super::declarations::Prefix;
use super::declarators::Declared;
use super::types::{has_word, is_auto, is_primitive};
use super::{Home, Walker};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn statements(&mut self, parent: Node<'_>) {
        for node in parent.children() {
            self.item(node, &Prefix::default());
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "compound_statement" | "if_statement" | "for_statement" | "while_statement"
            | "switch_statement" | "catch_clause" => self.in_block(|this| {
                this.at.home = Home::Block;
                this.block(node);
            }),
            "for_range_loop" => self.in_block(|this| this.range_loop(node)),
            "parameter_list" => {
                let caught = node.parent().map(|clause| self.parameters(clause).list);
                for parameter in caught.unwrap_or_default() {
                    self.b.declare(parameter.name, parameter.value);
                }
            }
            "return_statement" | "co_return_statement" => {
                let value = self.optional(node.first_child());
                self.returns.push(value);
            }
            "field_initializer" => self.member_initialiser(node),
            "attribute_specifier" | "attribute_declaration" | "ms_declspec_modifier" => {}
            _ => _ = self.expression(node),
        }
    }

    fn range_loop(&mut self, node: Node<'_>) {
        self.optional(node.field("initializer"));
        let range = self.optional(node.field("right"));
        let begin = self.b.call_method(range, "begin", &[]);
        let element = self.pointee(begin);
        let ty = self.specified_type(node);
        let declared = self.declarator(node.field("declarator"), ty);
        self.declare_local(node, &declared, element);
        self.optional(node.field("body"));
    }

    pub(super) fn local_declaration(&mut self, node: Node<'_>) {
        let ty = self.specified_type(node);
        // That of a declaration in a condition.
        let value = node.field("value");
        for declarator in node.fields("declarator") {
            let mut declared = self.declarator(Some(declarator), ty);
            declared.value = declared.value.or(value);
            match (declared.function, declared.name) {
                (Some(function), Some(name)) if self.is_construction(node, function) => {
                    self.reread_arguments(function, |this, arguments| {
                        this.construct_variable(node, &declared, Some(arguments));
                    });
                    self.b.declare(name.name(), declared.ty);
                }
                // A local prototype means the function that the name has anyway.
                (Some(_), _) => {}
                (None, name) => {
                    // A variable is in scope in its own initialiser: `T *p = malloc(sizeof *p)`.
                    if let Some(name) = name.filter(|_| !is_auto(node)) {
                        self.b.declare(name.name(), declared.ty);
                    }
                    let value = self.initialiser(node, &declared, ExprId::UNKNOWN);
                    if is_auto(node) {
                        self.declare_local(node, &declared, value);
                    }
                }
            }
        }
    }

    /// The grammar takes `Lock guard(mutex);` for a prototype, which a block seldom has.
    fn is_construction(&self, declaration: Node<'_>, function: Node<'_>) -> bool {
        let mut parameters = function.children_in("parameters").peekable();
        let is_typed = |parameter: Node<'_>| {
            let is_cast =
                (parameter.field("declarator")).is_some_and(|it| it.text().starts_with('('));
            parameter.field("type").is_some_and(is_primitive) && !is_cast
                || has_word(parameter, "const")
        };
        !self.is_c
            && !has_word(declaration, "extern")
            && declaration
                .field("type")
                .is_some_and(|ty| ty.text() != "void")
            && parameters.peek().is_some()
            && !parameters.any(is_typed)
    }

    fn declare_local(&mut self, node: Node<'_>, declared: &Declared<'_>, value: ExprId) {
        let Some(name) = declared.name else {
            return;
        };
        if name.kind() != "structured_binding_declarator" {
            let ty = if is_auto(node) {
                self.deduced(node, declared, value)
            } else {
                declared.ty
            };
            return self.b.declare(name.name(), ty);
        }
        // Only a pair's parts are known by their places.
        let mut fields = ["first", "second"].into_iter();
        for part in name.children() {
            let field = fields
                .next()
                .map(|it| self.b.member(value, it, Space::DATA));
            let ty = field.map_or(ExprId::UNKNOWN, |it| self.b.like(it));
            self.b.declare(part.name(), ty);
        }
    }

    /// The type that a declaration with `auto` takes from `value`.
    pub(super) fn deduced(
        &mut self,
        node: Node<'_>,
        declared: &Declared<'_>,
        value: ExprId,
    ) -> ExprId {
        let is_const = has_word(node, "const");
        match () {
            () if declared.is_indirect && is_const => {
                let pointee = self.pointee(value);
                let pointee = self.read_only(pointee);
                self.pointer_to(pointee)
            }
            () if is_const => self.read_only(value),
            () if declared.is_reference => self.b.like(value),
            () => self.copied(value),
        }
    }
}
