//! Declarators, which wrap a name in what they make of its type, and parameter lists.

use rkg_graph::{Expr, ExprId, Name, Parameter, Variadic};
use rkg_resolve::READ_ONLY;

use super::Walker;
use super::names::{Path, tightly};
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub(super) struct Declared<'t> {
    pub name: Option<Node<'t>>,
    /// For a function, its result.
    pub ty: ExprId,
    /// The declarator with the parameters, if the name is a function's.
    pub function: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    pub is_reference: bool,
    pub is_pack: bool,
    /// Whether the type is not the specified one, but a pointer to it or an array of it.
    pub is_indirect: bool,
}

impl Declared<'_> {
    /// Its type as a value. That of a function is also that of a pointer to it.
    pub fn value_type(self, walker: &mut Walker<'_>) -> ExprId {
        match self.function {
            Some(function) => walker.function_type(function, self.ty),
            None => self.ty,
        }
    }
}

impl Walker<'_> {
    pub(super) fn declarator<'t>(&mut self, node: Option<Node<'t>>, ty: ExprId) -> Declared<'t> {
        let mut declared = Declared {
            name: None,
            ty,
            function: None,
            value: None,
            is_reference: false,
            is_pack: false,
            is_indirect: false,
        };
        let mut next = node;
        while let Some(node) = next {
            next = node.field("declarator");
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => declared.value = node.field("value"),
                "pointer_declarator" | "pointer_type_declarator" | "array_declarator" => {
                    self.optional(node.field("size"));
                    declared.is_indirect = true;
                    declared.ty = match declared.function.take() {
                        Some(function) => self.function_type(function, declared.ty),
                        None => self.pointer_to(declared.ty),
                    };
                }
                "function_declarator" => declared.function = Some(node),
                "reference_declarator" => {
                    declared.ty = declared.value_type(self);
                    (declared.function, declared.is_reference) = (None, true);
                    next = node.first_child();
                }
                "variadic_declarator" => (declared.is_pack, next) = (true, node.first_child()),
                "parenthesized_declarator" | "attributed_declarator" => {
                    next = node.children().find(|it| it.kind() != "ms_call_modifier");
                }
                _ => {
                    let last = Path::of(node).last;
                    next = match last.kind() {
                        // `Class::*member`
                        "pointer_type_declarator" => Some(last),
                        _ => return self.named(declared, node, last),
                    };
                }
            }
        }
        declared
    }

    /// A conversion operator has its result and its parameters inside its name.
    fn named<'t>(
        &mut self,
        declared: Declared<'t>,
        name: Node<'t>,
        last: Node<'t>,
    ) -> Declared<'t> {
        let declared = match last.kind() {
            "operator_cast" => {
                let ty = self.specified_type(last);
                self.declarator(last.field("declarator"), ty)
            }
            _ => declared,
        };
        Declared {
            name: Some(name),
            ..declared
        }
    }

    fn function_type(&mut self, declarator: Node<'_>, result: ExprId) -> ExprId {
        let parameters = self.parameters(declarator).list;
        let function = self.b.function_type(&[], result);
        if let Expr::Decl(decl) = self.b.facts[function] {
            self.b.set_signature(decl, parameters, result).lenient = true;
        }
        function
    }

    pub(super) fn parameters(&mut self, declarator: Node<'_>) -> Parameters {
        let (mut list, mut types) = (Vec::new(), Vec::new());
        let written = declarator.field("parameters");
        for node in written.into_iter().flat_map(Node::tokens) {
            let mut parameter = Parameter::required(Name::default(), ExprId::UNKNOWN);
            match node.kind() {
                "..." | "variadic_parameter" => {
                    parameter.variadic = Some(Variadic::Positional);
                    types.push("...".to_owned());
                }
                // As in `add(a, b) int a, b; {`
                "identifier" => parameter.name = node.name(),
                kind if kind.ends_with("parameter_declaration") && node.text() != "void" => {
                    let ty = self.specified_type(node);
                    let declared = self.declarator(node.field("declarator"), ty);
                    parameter.name = declared.name.map(Node::name).unwrap_or_default();
                    parameter.value = declared.value_type(self);
                    if node
                        .field("declarator")
                        .is_some_and(|it| it.child("&&").is_some())
                    {
                        parameter.value = self.temporary(parameter.value);
                    } else if declared.is_reference && !self.has_mark(parameter.value, READ_ONLY) {
                        parameter.value = self.reference(parameter.value);
                    }
                    parameter.variadic = declared.is_pack.then_some(Variadic::Positional);
                    parameter.optional = node.field("default_value").is_some();
                    self.optional(node.field("default_value"));
                    types.push(spelling(node, declared.name));
                }
                _ => continue,
            }
            list.push(parameter);
        }
        Parameters {
            list,
            types: types.join(","),
        }
    }
}

pub(super) struct Parameters {
    pub list: Vec<Parameter>,
    /// As in `const Slice&,int`.
    pub types: String,
}

/// A parameter's type, without what a prototype and its definition may spell differently.
fn spelling(parameter: Node<'_>, name: Option<Node<'_>>) -> String {
    const MAX_TOKENS: usize = 64;
    let is_leaf = |node: &Node<'_>| node.tokens().next().is_none() && !node.is_comment();
    let leaves = parameter.descendants().filter(is_leaf).take(MAX_TOKENS);
    let mut words: Vec<&str> = Vec::new();
    for leaf in leaves.take_while(|leaf| leaf.kind() != "=") {
        match leaf.kind() {
            "::" => drop(words.pop_if(|last| !matches!(*last, "const" | "<" | ","))),
            "const" if words.last() == Some(&"*") => {}
            "[" => words.push("*"),
            "]" | "struct" | "class" | "enum" | "union" | "typename" | "identifier" => {}
            _ if Some(leaf) == name => {}
            _ => words.push(leaf.text()),
        }
    }
    if !words.iter().any(|word| matches!(*word, "*" | "&" | "&&")) {
        words.retain(|word| *word != "const");
    }
    tightly(words.into_iter())
}
