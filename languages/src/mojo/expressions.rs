//! Calls and square brackets, which hold either parameters or an index.

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind, Space};

use super::Walker;
use super::modules::python_path;
use super::signatures::Header;
use super::types::{POINTEE, STORED, VALUE, joins_traits};
use crate::python::{NAMES, last_name, passing_of, plain_string};
use crate::spelling::is_capitalised_past_underscores;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn value(&mut self, node: Node<'t>) -> ExprId {
        if let Some(header) = Header::of_expression(node) {
            return self.unnamed_function(&header);
        }
        match node.kind() {
            "identifier" if let ("Self", Some(this)) = (node.text(), self.dialect.this) => {
                let this = self.b.expr(Expr::This(this));
                self.b.type_of(this)
            }
            // A parameter that is left open.
            "identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "attribute" if node.text().ends_with(']') => {
                let pointer = self.optional(node.field("object"));
                self.special_call(pointer, "__getitem__", &[], last_name(node));
                self.b.unwrapped(pointer, POINTEE)
            }
            "attribute" if let Some(parameter) = self.own_parameter(node) => parameter,
            "binary_operator" if joins_traits(node) => {
                let both = self.ty(node);
                self.b.type_of(both)
            }
            "assignment" => self.assignment(node),
            "augmented_assignment" => self.augmented_assignment(node),
            "call" => self.invocation(node),
            "conditional_expression" => self.either(node),
            "subscript" if node.text().ends_with('}') => self.struct_literal(node),
            "subscript" => self.subscript(node, None),
            // Braces make whatever type is expected of them.
            "set" | "dictionary" if node.child("pair").is_none() => {
                for entry in node.children() {
                    let is_labelled = entry.field("operators").is_some_and(|it| it.text() == "=");
                    match entry.children().nth(1).filter(|_| is_labelled) {
                        Some(value) => self.expression(value),
                        None => self.expression(entry),
                    };
                }
                ExprId::UNKNOWN
            }
            _ => self.shared_expression(node),
        }
    }

    /// `a if c else b`, where a literal becomes what a variable would make of it.
    fn either(&mut self, node: Node<'t>) -> ExprId {
        let either = self.shared_expression(node);
        let Expr::Union(both) = self.b.facts[either].clone() else {
            return either;
        };
        let stored: Vec<_> = both
            .iter()
            .map(|one| self.b.unwrapped(*one, STORED))
            .collect();
        self.b.union(stored)
    }

    /// `Point {x: 1}`, in early releases.
    fn struct_literal(&mut self, node: Node<'t>) -> ExprId {
        let built = node.field("value").map(|ty| self.ty(ty));
        for field in node.fields("subscript") {
            self.optional(field.children().nth(1));
        }
        built.unwrap_or(ExprId::UNKNOWN)
    }

    /// `Self.T`, which is the parameter itself and not a member of its type.
    fn own_parameter(&mut self, node: Node<'t>) -> Option<ExprId> {
        node.field("object").filter(|it| it.text() == "Self")?;
        let name = last_name(node).name();
        self.dialect.parameters.get(&name).copied()
    }

    fn invocation(&mut self, node: Node<'t>) -> ExprId {
        let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
            self.block(node);
            return ExprId::UNKNOWN;
        };
        match function.text() {
            "comptime" => return self.optional(list.first_child()),
            "type_of" | "__type_of" => {
                let value = self.optional(list.first_child());
                return self.b.type_of(value);
            }
            "origin_of" | "__origin_of" | "conforms_to" => {
                self.block(list);
                return ExprId::UNKNOWN;
            }
            _ => {}
        }
        let (callee, name) = self.called(function);
        let materialized = self.materialized(function, callee);
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for (index, argument) in list.children().enumerate() {
            let (passing, written) = passing_of(argument);
            let value = written.map_or(ExprId::UNKNOWN, |it| self.text_or_value(it));
            if let Some(written) = written.filter(|_| passing != Passing::Spread) {
                self.b.pass(written, value, call, index);
            }
            arguments.push(Argument { value, passing });
        }
        self.call_special_methods(function, &arguments);
        self.b.fill_call(call, callee, arguments);
        self.note_attempt(callee, node);
        self.b.call_site(call, name, list);
        let module = self.python_module(function, list);
        module.or(materialized).unwrap_or(call)
    }

    /// The compile-time value that `materialize[value]()` gives at run time.
    fn materialized(&mut self, function: Node<'t>, callee: ExprId) -> Option<ExprId> {
        let name = function.field("value")?.text();
        let Expr::Apply { arguments, .. } = &self.b.facts[callee] else {
            return None;
        };
        match (name, &self.b.facts[arguments.first()?.value]) {
            ("materialize" | "global_constant", &Expr::Instance(value)) => {
                let value = self.b.unwrapped(value, VALUE);
                Some(self.b.like(value))
            }
            _ => None,
        }
    }

    /// What is called, without a site for itself, and its last name.
    fn called(&mut self, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        match (node.kind(), node.field("value")) {
            ("subscript", Some(generic)) if !self.is_variable(generic) => {
                let (generic, name) = self.called(generic);
                let given = self.keys(node);
                (self.applied(generic, &given, node), name)
            }
            ("identifier", _) if node.text() == "Self" => (self.expression(node), Some(node)),
            ("subscript", _) => (self.expression(node), None),
            _ if node.text().ends_with(']') => (self.expression(node), None),
            _ => self.callee(node),
        }
    }

    /// Whether brackets after this can only hold an index.
    fn is_variable(&mut self, node: Node<'t>) -> bool {
        match node.kind() {
            "identifier" => {
                let value = self.b.name(node.name(), NAMES);
                let is_function = matches!(
                    self.b.facts[value],
                    Expr::Decl(_)
                        | Expr::Member {
                            space: Space::ANY,
                            ..
                        }
                );
                self.b.is_local(node.name())
                    && !is_function
                    && !is_capitalised_past_underscores(node.text())
            }
            "attribute" => node.text().ends_with(']'),
            _ => true,
        }
    }

    /// The methods that a built-in function runs on its arguments.
    fn call_special_methods(&mut self, function: Node<'t>, arguments: &[Argument]) {
        let method = match function.text() {
            "Bool" => "__bool__",
            "Int" => "__int__",
            "String" | "print" => {
                for argument in arguments
                    .iter()
                    .filter(|it| it.passing == Passing::Positional)
                {
                    self.special_call(argument.value, "write_to", &[ExprId::UNKNOWN], function);
                }
                "__str__"
            }
            _ => "",
        };
        match (arguments, method) {
            ([first, ..], "") => self.special_call_by_function(function, first.value),
            ([only], _) => self.special_call(only.value, method, &[], function),
            _ => {}
        }
    }

    /// The module that `Python.import_module("name")` gives.
    fn python_module(&mut self, function: Node<'t>, arguments: Node<'t>) -> Option<ExprId> {
        let of = function.field("object")?;
        let text = plain_string(arguments.first_child()?)?;
        match (last_name(of).text(), last_name(function).text()) {
            ("Python", "add_to_path") => {
                self.dialect.python_folder = text.name();
                None
            }
            ("Python", "import_module") => {
                let module = self
                    .b
                    .module(&python_path(&self.dialect.python_folder, text.text()));
                self.b.site(SiteKind::Import, module, text);
                Some(module)
            }
            _ => None,
        }
    }

    /// `written` is the value that is assigned to it, if it is not only read.
    pub(super) fn subscript(&mut self, node: Node<'t>, written: Option<ExprId>) -> ExprId {
        let Some(container) = node.field("value") else {
            return ExprId::UNKNOWN;
        };
        let is_variable = self.is_variable(container);
        let of = self.expression(container);
        let keys = self.keys(node);
        let at = node.child("[").unwrap_or(node);
        let indexed = self.index(of, "__getitem__", keys.clone());
        let implied = match written {
            Some(value) => {
                let arguments = [&keys[..], &[Argument::positional(value)]].concat();
                self.index(of, "__setitem__", arguments)
            }
            None => indexed,
        };
        let method = if written.is_some() {
            "__setitem__"
        } else {
            "__getitem__"
        };
        self.b
            .named_site(SiteKind::Implicit, implied, at, method.into());

        let indexed = match node.field("subscript").map(|key| key.text().parse()) {
            Some(Ok(index)) => self.b.element(of, index, indexed),
            _ => indexed,
        };
        let is_field = container.kind() == "attribute"
            && !is_capitalised_past_underscores(last_name(container).text());
        if is_variable || is_field {
            return indexed;
        }
        let applied = self.applied(of, &keys, node);
        match self.b.facts[applied] {
            Expr::TypeOf(_) => applied,
            _ => self.b.first_of(&[applied, indexed]),
        }
    }

    fn index(&mut self, of: ExprId, method: &str, arguments: Vec<Argument>) -> ExprId {
        let callee = self.b.member(of, method, Space::FUNCTION);
        let arguments = arguments.into();
        self.b.expr(Expr::Call { callee, arguments })
    }

    /// What stands between square brackets.
    fn keys(&mut self, subscript: Node<'t>) -> Vec<Argument> {
        let keys = subscript.fields("subscript");
        keys.map(|key| self.key(key)).collect()
    }

    fn key(&mut self, key: Node<'t>) -> Argument {
        let is_labelled =
            key.kind() == "slice" && key.child(":").is_some_and(|it| it.text() == "=");
        let Some(label) = key.first_child().filter(|_| is_labelled) else {
            return Argument::positional(self.text_or_value(key));
        };
        let parts: Vec<_> = key
            .children()
            .skip(1)
            .map(|it| self.expression(it))
            .collect();
        let value = match parts[..] {
            [only] if key.tokens().all(|it| it.text() != ":") => only,
            _ => self.built_in("slice", &[]),
        };
        let passing = Passing::Labelled(label.name());
        Argument { value, passing }
    }
}
