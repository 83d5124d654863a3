//! Parameters, from patterns or from a written type.
//!
//! `f (a, b)` gives a function one tuple and a method two arguments, and only types tell which is
//! meant. So the [`Style`] goes by the name, which a call and its target have in common.

use rkg_graph::{Arity, DeclId, Expr, ExprId, Name, Parameter, SiteKind, Variadic};

use super::Walker;
use super::names::plain;
use super::patterns::{Variables, without_brackets};
use super::symbols::{attributes, has_attribute};
use super::types::OPTION;
use crate::builder::arity;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Each argument is one parameter, and may be left for later.
    Function,
    /// The parts of the first argument are the parameters. Any further ones go to the result.
    Method,
    /// Declared as a method is, and called as a function is. The resolver takes the tuple apart.
    Overload,
}

impl Style {
    pub fn of(name: &str) -> Style {
        match is_capitalised(name) {
            true => Style::Method,
            false => Style::Function,
        }
    }
}

/// A function's parameters.
#[derive(Clone)]
pub(super) struct Header {
    style: Style,
    pub parameters: Vec<Parameter>,
    /// The types of a method's further arguments.
    further: Vec<ExprId>,
    /// Whether several arguments may make up its one parameter.
    is_lenient: bool,
}

impl Header {
    pub fn arity(&self) -> Arity {
        match self.style == Style::Function || self.is_lenient {
            true => Arity { min: 0, max: None },
            false => arity(&self.parameters),
        }
    }
}

/// The parts of a method's first argument, which is a pattern or a type.
pub(super) fn parts(group: Node<'_>) -> Vec<Node<'_>> {
    let inner = without_brackets(group);
    match inner.kind() {
        "tuple_pattern" | "tuple_type" => inner.children().collect(),
        "group_pattern" if inner.first_child().is_none() => Vec::new(),
        "identifier" if inner.text() == "unit" => Vec::new(),
        _ => vec![inner],
    }
}

/// The arguments that a declaration takes one after the other, as patterns or as types.
pub(super) fn groups(node: Node<'_>) -> Vec<Node<'_>> {
    let mut groups: Vec<_> = node.fields("parameter").collect();
    if let Some(written) = signature_type(node).filter(|_| groups.is_empty()) {
        groups.extend(written.children());
        groups.pop();
    }
    groups
}

/// The type of a function that is declared without a body. In brackets it would be a value's.
fn signature_type(node: Node<'_>) -> Option<Node<'_>> {
    let mut written = node
        .field("type")
        .filter(|_| node.field("body").is_none())?;
    if written.kind() == "group_type" && written.child("when").is_some() {
        written = written.first_child()?;
    }
    (written.kind() == "function_type").then_some(written)
}

/// The types of the first argument's parts as they are written, as in `string,_,int list`.
pub(super) fn written_types(node: Node<'_>) -> Vec<String> {
    let first = groups(node).first().map_or(Vec::new(), |it| parts(*it));
    let written = first.into_iter().map(|part| match part.field("type") {
        None if node.field("parameter").is_some() => "_".to_owned(),
        ty => {
            let text = ty.unwrap_or(part).text();
            let words = text[..text.floor_char_boundary(80)].split_whitespace();
            words.collect::<Vec<_>>().join(" ")
        }
    });
    written.collect()
}

impl Walker {
    /// Declares the parameters of `node`. They take what types they lack from `inherited`.
    pub(super) fn header(&mut self, node: Node<'_>, style: Style, inherited: ExprId) -> Header {
        let groups = groups(node);
        let is_type = node.field("parameter").is_none();
        let (own, further) = match (style, &groups[..]) {
            (Style::Method | Style::Overload, [first, further @ ..]) => (parts(*first), further),
            _ => (groups.clone(), &[][..]),
        };
        let mut variables = Variables::new();
        let mut parameter = |this: &mut Self, node: Node<'_>, given: ExprId| match is_type {
            true => this.declared_parameter(node),
            false => this.parameter(node, given, &mut variables),
        };
        let mut parameters = Vec::new();
        for (index, part) in own.iter().enumerate() {
            let given = self.parameter_of(inherited, index);
            parameters.push(parameter(self, *part, given));
        }
        let mut later = Vec::new();
        for (index, group) in further.iter().enumerate() {
            let rest = self.result_of(inherited);
            let given = self.parameter_of(rest, index);
            later.push(parameter(self, *group, given).value);
        }
        for (name, value) in variables {
            self.b.declare(name, value);
        }
        self.b.mark_parameters(&parameters);

        let may_be_tuple = |only: Node<'_>| {
            let written = if is_type {
                only.field("type").or(Some(only))
            } else {
                only.field("type")
            };
            written.is_none_or(|it| !matches!(it.text(), "string" | "int" | "bool"))
        };
        Header {
            style,
            parameters,
            further: later,
            is_lenient: style == Style::Overload || matches!(own[..], [only] if may_be_tuple(only)),
        }
    }

    /// The type that is written for the result of `node`.
    pub(super) fn written_result(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = signature_type(node).filter(|_| node.field("parameter").is_none())
        else {
            return self.field_type(node);
        };
        let constraints = function.parent().into_iter().flat_map(Node::children);
        for constraint in constraints.filter(|it| it.kind() == "constraint") {
            self.ty(constraint);
        }
        function
            .children()
            .last()
            .map_or(ExprId::UNKNOWN, |it| self.ty(it))
    }

    pub(super) fn set_header(&mut self, decl: DeclId, header: Header, mut result: ExprId) {
        if header.style == Style::Function {
            return self.set_curried(decl, header.parameters, result);
        }
        if !header.further.is_empty() {
            result = self.curried_type(&header.further, result);
        }
        self.b
            .set_signature(decl, header.parameters, result)
            .lenient = header.is_lenient;
    }

    /// What an override's body gives, if the member that it overrides says.
    pub(super) fn inherited_result(&mut self, header: &Header, inherited: ExprId) -> ExprId {
        let result = self.result_of(inherited);
        match header.further.is_empty() {
            true => result,
            false => self.result_of(result),
        }
    }

    pub(super) fn declared_parameter(&mut self, node: Node<'_>) -> Parameter {
        let name = node
            .field("name")
            .filter(|_| node.kind() == "labelled_type");
        let parameter = Parameter::required(name.map_or(Name::default(), plain), self.ty(node));
        self.with_marks(parameter, node)
    }

    fn parameter(&mut self, node: Node<'_>, given: ExprId, variables: &mut Variables) -> Parameter {
        let node = without_brackets(node);
        let value = self.parameter_pattern(node, given, true, variables);
        let name = node.field("pattern").unwrap_or(node);
        let name = Some(name).filter(|it| it.kind() == "identifier");
        if node.child("?").is_some()
            && let Some((_, inside)) = variables.last_mut()
        {
            *inside = self.b.builtin_instance(OPTION, &[value]);
        }
        self.with_marks(
            Parameter::required(name.map_or(Name::default(), plain), value),
            node,
        )
    }

    fn with_marks(&mut self, mut parameter: Parameter, node: Node<'_>) -> Parameter {
        for list in node.children_of("annotation") {
            self.attributes_in(list, SiteKind::Read);
        }
        // What a call leaves out of its references, it gets back in the result.
        let written = node.field("type").map_or("", Node::text);
        parameter.optional = node.child("?").is_some()
            || attributes(node).any(|(name, _)| matches!(name, "Optional" | "Out"))
            || written.contains("byref")
            || written.contains("outref");
        if has_attribute(node, "ParamArray") || has_attribute(node, "ParamList") {
            parameter.variadic = Some(Variadic::Positional);
            parameter.value = self.element_of(parameter.value);
        }
        parameter
    }

    pub(super) fn tuple(&mut self, parts: Vec<ExprId>) -> ExprId {
        match parts[..] {
            [only] => only,
            _ => self.b.expr(Expr::Tuple(parts.into())),
        }
    }
}
