//! The headers of definitions, function types and lambdas: their parameters and arguments.

use rkg_graph::{DeclId, Exposure, Expr, ExprId, Name, Parameter, Space, Variadic};
use rustc_hash::FxHashSet;

use super::Walker;
use super::lexer::{DEFINERS, first_word, words};
use super::types::VALUE;
use crate::syntax::Node;

/// A header's parts, out of the expression that it is disguised as.
pub(super) struct Header<'t> {
    /// `fn`, `struct` and so on.
    pub keyword: &'t str,
    /// The keyword again, where nothing is named.
    pub name: Node<'t>,
    pub parameters: Vec<Entry<'t>>,
    pub arguments: Vec<Entry<'t>>,
    pub traits: Vec<Node<'t>>,
    pub result: Option<Node<'t>>,
    /// The type after `raises`.
    pub error: Option<Node<'t>>,
    /// The constraints of `where` clauses, and a lambda's body.
    pub rest: Vec<Node<'t>>,
}

/// One parameter, argument or marker.
pub(super) struct Entry<'t> {
    /// In a function type, this may be the type of an argument that has no name.
    pub name: Node<'t>,
    pub ty: Option<Node<'t>>,
    pub default: Option<Node<'t>>,
    /// The convention and the stars before the name.
    prefix: &'t str,
}

/// The arguments of a function, as its callers and its body see them.
#[derive(Default)]
pub(super) struct Arguments {
    pub outside: Vec<Parameter>,
    /// The type of the `out` argument, which is the result.
    pub out: Option<ExprId>,
    pub has_receiver: bool,
}

impl<'t> Header<'t> {
    pub fn of_definition(node: Node<'t>) -> Option<Header<'t>> {
        let text = (node.kind() == "if_statement").then(|| node.text())?;
        let keyword = first_word(text.trim_start_matches("async").trim_start());
        let condition = node
            .field("condition")
            .filter(|_| DEFINERS.contains(&keyword))?;
        Some(Header {
            keyword,
            ..Header::read(condition)?
        })
    }

    /// Of a function type or a lambda.
    pub fn of_expression(node: Node<'t>) -> Option<Header<'t>> {
        let keyword = first_word(node.text());
        let is_header = matches!(node.kind(), "call" | "comparison_operator" | "subscript");
        (is_header && matches!(keyword, "fn" | "def" | "lambda")).then(|| Header::read(node))?
    }

    pub fn read(mut node: Node<'t>) -> Option<Header<'t>> {
        let mut header = Header {
            keyword: first_word(node.text()),
            name: node,
            parameters: Vec::new(),
            arguments: Vec::new(),
            traits: Vec::new(),
            result: None,
            error: None,
            rest: Vec::new(),
        };
        while node.kind() != "identifier" {
            let mut parts = node.children();
            let first = parts.next()?;
            match node.kind() {
                "subscript" if node.child("[")?.text() == "(" => header.arguments = entries(node),
                "subscript" => header.parameters = entries(node),
                "call" => header.traits = parts.flat_map(Node::children).collect(),
                "comparison_operator" if node.field("operators")?.text() == "->" => {
                    header.result = parts.next();
                    header.rest.extend(parts);
                }
                "binary_operator" if node.child("|").is_some() => header.error = parts.next(),
                _ => header.rest.extend(parts),
            }
            node = first;
        }
        header.name = node;
        Some(header)
    }

    pub fn is_function(&self) -> bool {
        matches!(self.keyword, "fn" | "def" | "__mlir_region")
    }

    /// The words in the types of its parameters and arguments, from which a call can infer them.
    fn names_in_types(&self) -> FxHashSet<&'t str> {
        let entries = self.parameters.iter().chain(&self.arguments);
        let given = entries.filter(|entry| !entry.is_out());
        let texts = given.flat_map(|entry| [entry.prefix, entry.ty.map_or("", Node::text)]);
        texts.flat_map(words).collect()
    }

    /// The types of its parameters between square brackets, if it has any.
    pub fn bounds(&self) -> String {
        let types = self.parameters.iter().filter_map(|entry| entry.ty);
        let types: Vec<_> = types.map(|ty| outline(ty.text())).collect();
        match types[..] {
            [] => String::new(),
            _ => format!("[{}]", types.join(", ")),
        }
    }

    /// What tells it from its overloads: the types of its arguments, with the labels that they need.
    pub fn distinction(&self) -> String {
        let mut parts = Vec::new();
        let mut needs_label = false;
        for entry in &self.arguments {
            let stars = entry.prefix.trim_start_matches(|it| it != '*');
            match (entry.name.text(), entry.ty.map(Node::text)) {
                ("self", _) | (_, None) => {}
                _ if entry.is_out() => {}
                (name, Some(ty)) if needs_label => parts.push(format!("{name}: {}", outline(ty))),
                (_, Some(ty)) => parts.push(format!("{stars}{}", outline(ty))),
            }
            needs_label |= entry.name.text() == "*" || stars == "*";
        }
        parts.join(", ")
    }
}

/// A type without its parameters, which are long and often change.
fn outline(ty: &str) -> &str {
    ty.split(['[', '('])
        .next()
        .unwrap_or(ty)
        .trim_start_matches('*')
}

impl Entry<'_> {
    fn is_marker(&self) -> bool {
        matches!(self.name.text(), "*" | "/" | "//")
    }

    fn is_out(&self) -> bool {
        first_word(self.prefix) == "out"
    }

    fn variadic(&self) -> Option<Variadic> {
        if self.prefix.ends_with("**") {
            return Some(Variadic::Labelled);
        }
        self.prefix.ends_with('*').then_some(Variadic::Positional)
    }
}

fn entries(list: Node<'_>) -> Vec<Entry<'_>> {
    let (text, offset) = (list.text(), list.range().start);
    let mut entries = Vec::new();
    let mut previous_end = offset;
    for node in list.tokens() {
        if node.role() == "subscript" {
            let is_slice = node.kind() == "slice";
            let after = |sign| {
                let mut rest = node
                    .tokens()
                    .skip_while(move |it| it.text() != sign)
                    .skip(1);
                rest.find(|it| !it.is_comment()).filter(|_| is_slice)
            };
            let prefix = text.get(previous_end - offset..node.range().start - offset);
            entries.push(Entry {
                name: node.first_child().filter(|_| is_slice).unwrap_or(node),
                ty: after(":"),
                default: after("="),
                prefix: prefix.unwrap_or_default().trim(),
            });
        }
        previous_end = node.range().end;
    }
    entries
}

impl<'t> Walker<'t> {
    /// Declares parameters as local variables, and as the type parameters of `generic`. Returns
    /// them as a caller sees them.
    pub(super) fn declare_parameters(
        &mut self,
        header: &Header<'t>,
        generic: Option<DeclId>,
    ) -> Vec<Parameter> {
        let inferable = header.names_in_types();
        let (mut outside, mut variables) = (Vec::<Parameter>::new(), Vec::new());
        let (mut inferred, mut label_only) = (0, false);
        for entry in &header.parameters {
            label_only |= entry.name.text() == "*";
            if entry.name.text() == "//" {
                inferred = outside.len();
            }
            if entry.is_marker() {
                continue;
            }
            let name = entry.name.name();
            let bound = entry.ty.map(|ty| self.ty(ty));
            let default = entry.default.map(|default| self.ty(default));
            let (decl, instance) = self.b.type_parameter(name);
            self.b.facts[decl].bases = match bound.map(|bound| &self.b.facts[bound]) {
                Some(Expr::Intersection(traits)) => traits.clone(),
                _ => bound.into_iter().collect(),
            };
            self.b.facts[decl].value = default.unwrap_or(ExprId::UNKNOWN);

            let named = self.b.named(decl);
            let value = match bound {
                Some(bound) if entry.variadic().is_some() => {
                    self.b.builtin_instance("VariadicList", &[bound])
                }
                // Neither a function type nor a type with parameters is a trait.
                Some(bound) if matches!(self.b.facts[bound], Expr::Decl(_)) => bound,
                Some(bound) if entry.ty.is_some_and(|ty| ty.kind() == "subscript") => bound,
                _ => self.b.unwrapped(named, VALUE),
            };
            self.b.declare(name, value);
            variables.push(instance);
            outside.push(Parameter {
                name,
                value: bound.unwrap_or(ExprId::UNKNOWN),
                optional: default.is_some() || inferable.contains(entry.name.text()),
                label_only,
                variadic: entry.variadic(),
            });
            label_only |= entry.variadic().is_some();
        }
        // Those before `//` cannot be given by position.
        for parameter in &mut outside[..inferred] {
            (parameter.optional, parameter.label_only) = (true, true);
        }
        variables.rotate_left(inferred);
        if let Some(generic) = generic {
            self.b.facts[generic].type_parameters = variables.into();
        }
        outside
    }

    /// Declares a function's arguments as local variables. In a method, `self` is the receiver.
    pub(super) fn declare_arguments(
        &mut self,
        header: &Header<'t>,
        receiver: Option<ExprId>,
    ) -> Arguments {
        let mut arguments = Arguments::default();
        let mut label_only = false;
        let is_type = header.name.text() == header.keyword && header.keyword != "lambda";
        for (index, entry) in header.arguments.iter().enumerate() {
            if entry.is_marker() {
                label_only |= entry.name.text() == "*";
                continue;
            }
            let (name, ty) = match entry.ty {
                None if is_type => (Name::default(), Some(entry.name)),
                ty => (entry.name.name(), ty),
            };
            let value = ty.map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
            self.optional(entry.default);
            let mut inside = match entry.variadic() {
                Some(Variadic::Positional) => self.b.builtin_instance("VariadicList", &[value]),
                Some(Variadic::Labelled) => {
                    let key = self.b.builtin_instance("String", &[]);
                    self.b.builtin_instance("Dict", &[key, value])
                }
                None => value,
            };

            let is_receiver = index == 0 && !entry.is_out() || name == "self";
            if let Some(receiver) =
                receiver.filter(|_| is_receiver && (ty.is_none() || name == "self"))
            {
                inside = receiver;
                arguments.has_receiver = true;
            } else if entry.is_out() {
                arguments.out = Some(value);
            } else {
                arguments.outside.push(Parameter {
                    name,
                    value,
                    optional: entry.default.is_some(),
                    label_only,
                    variadic: entry.variadic(),
                });
            }
            self.declare_typed(name, inside);
            label_only |= entry.variadic().is_some();
        }
        arguments
    }

    /// Binds a member that only the resolver asks for.
    pub(super) fn bind_hidden(&mut self, name: &str, space: Space, value: ExprId) {
        self.b
            .bind(self.b.scope, name.into(), space, value, Exposure::OUTWARD);
    }
}
