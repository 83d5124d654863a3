//! Kotlin's syntax for the [rule about Spring](crate::java::frameworks::spring).

use super::{paths, syntax};
use crate::frameworks::Rule;
use crate::java::frameworks::spring::{self, Class, Dialect, Method};
use crate::kotlin::classes::supertypes;
use crate::kotlin::types::is_type;
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "spring",
    signs: spring::SIGNS,
    derive: |scene| spring::derive(scene, &KOTLIN),
};

static KOTLIN: Dialect = Dialect {
    class,
    annotations: syntax::annotations,
    items: syntax::items,
    path: paths::path_of,
};

fn class(node: Node<'_>) -> Option<Class<'_>> {
    (node.kind() == "class_declaration").then_some(())?;
    let members = || {
        node.child("class_body")
            .into_iter()
            .flat_map(Node::children)
    };
    let parameters = node
        .child("primary_constructor")
        .into_iter()
        .flat_map(Node::children);
    let properties = members().filter_map(|it| it.child("variable_declaration"));
    let functions = members().filter(|it| it.kind() == "function_declaration");
    let last_name = |(_, ty)| Node::children_of(ty, "type_identifier").last();
    Some(Class {
        name: node.child("type_identifier")?,
        supertypes: supertypes(node).filter_map(last_name).collect(),
        fields: parameters.chain(properties).filter_map(type_in).collect(),
        methods: functions.filter_map(method).collect(),
    })
}

fn method(node: Node<'_>) -> Option<Method<'_>> {
    let parameters = node
        .child("function_value_parameters")?
        .children_of("parameter");
    Some(Method {
        node,
        name: node.child("simple_identifier")?,
        parameters: parameters
            .filter_map(|it| Some((it, type_in(it)?)))
            .collect(),
        result: type_in(node),
    })
}

fn type_in(declaration: Node<'_>) -> Option<Node<'_>> {
    declaration.children().find(is_type)
}
