//! Parameters, as a caller sees them and as the body does.

use rkg_graph::{DeclId, Expr, ExprId, Name, Parameter, Variadic};

use super::{NAMES, Walker};
use crate::syntax::Node;

pub(super) struct DeclaredParameter<'t> {
    pub name: Node<'t>,
    /// As a caller sees it.
    pub outside: Parameter,
    /// Its value in the body.
    pub inside: ExprId,
}

impl<'t> Walker<'t> {
    pub(super) fn parameters(&mut self, list: Option<Node<'t>>) -> Vec<DeclaredParameter<'t>> {
        let mut parameters = Vec::new();
        let mut label_only = false;
        for node in list.into_iter().flat_map(Node::children) {
            let pattern = match node.kind() {
                "typed_parameter" => node.first_child().unwrap_or(node),
                _ => node.field("name").unwrap_or(node),
            };
            let variadic = match pattern.kind() {
                "identifier" => None,
                "list_splat_pattern" => Some(Variadic::Positional),
                "dictionary_splat_pattern" => Some(Variadic::Labelled),
                other => {
                    label_only |= other == "keyword_separator";
                    continue;
                }
            };
            let annotated = node.field("type").map(|ty| self.whole_annotation(ty));
            let default = node.field("value").map(|value| self.expression(value));
            let value = annotated.unwrap_or(ExprId::UNKNOWN);
            let inside = match (variadic, annotated, default) {
                (Some(Variadic::Positional), ..) => self.b.builtin_instance("tuple", &[value]),
                (Some(Variadic::Labelled), ..) => {
                    let key = self.b.builtin_instance("str", &[]);
                    self.b.builtin_instance("dict", &[key, value])
                }
                (None, None, Some(default)) => self.b.like(default),
                _ => value,
            };
            let name = pattern.first_child().unwrap_or(pattern);
            let outside = Parameter {
                name: name.name(),
                value,
                optional: default.is_some(),
                label_only,
                variadic,
            };
            parameters.push(DeclaredParameter {
                name,
                outside,
                inside,
            });
            label_only |= variadic.is_some();
        }
        parameters
    }

    pub(super) fn declare_parameters(&mut self, parameters: &[DeclaredParameter<'t>]) {
        for DeclaredParameter {
            outside, inside, ..
        } in parameters
        {
            self.b.declare(outside.name, *inside);
            if outside.value != ExprId::UNKNOWN {
                self.b.set_declared_type(outside.name, *inside);
            }
        }
    }

    /// A parameter without an annotation has the type that the overridden method gives it.
    pub(super) fn inherit_parameter_types(
        &mut self,
        class: DeclId,
        method: Name,
        parameters: &mut [DeclaredParameter<'t>],
    ) {
        if self.b.facts[class].bases.is_empty() || matches!(&*method, "__init__" | "__new__") {
            return;
        }
        for (index, parameter) in (0..).zip(parameters) {
            if parameter.inside == ExprId::UNKNOWN && !parameter.outside.label_only {
                let base = self.b.expr(Expr::Super(class));
                let of = self.b.member(base, method, NAMES);
                parameter.inside = self.b.parameter_of(of, index);
            }
        }
    }
}
