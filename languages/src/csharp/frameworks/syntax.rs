//! The shapes of C# that rules read.

use crate::frameworks::routes::Path;
use crate::frameworks::{Annotation, Arguments, Scene, WrittenArgument, WrittenCall};
use crate::syntax::Node;

pub fn as_call(node: Node<'_>) -> Option<WrittenCall<'_>> {
    (node.kind() == "invocation_expression").then_some(())?;
    let function = node.field("function")?;
    let named = function.field("name").unwrap_or(function);
    Some(WrittenCall {
        node,
        name: last_name(named),
        receiver: function.field("expression"),
        type_arguments: named.child("type_argument_list"),
        arguments: arguments_in(node.field("arguments")),
        trailing: None,
    })
}

/// Those of a type, a member, a lambda or a parameter.
pub fn attributes(declaration: Node<'_>) -> Vec<Annotation<'_>> {
    let lists = declaration.children_of("attribute_list");
    let all = lists.flat_map(|list| list.children_of("attribute"));
    let attributes = all.filter_map(|node| {
        Some(Annotation {
            node,
            name: last_name(node.field("name")?),
            arguments: arguments_in(node.child("attribute_argument_list")),
        })
    });
    attributes.collect()
}

/// `C`, of `A.B.C<D>`.
pub fn last_name(path: Node<'_>) -> Node<'_> {
    let last = path.field("name").unwrap_or(path);
    last.first_child()
        .filter(|_| last.kind() == "generic_name")
        .unwrap_or(last)
}

/// A string, with or without interpolations, a sum of strings, or a constant.
pub fn path_of<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Path<'t> {
    match node.kind() {
        "string_literal_content" | "escape_sequence" | "raw_string_content" => {
            Path::literal(node.text())
        }
        "string_content" => Path::literal(&node.text().replace("{{", "{").replace("}}", "}")),
        "interpolation_start"
        | "interpolation_brace"
        | "interpolation_quote"
        | "raw_string_start"
        | "raw_string_end" => Path::default(),
        "string_literal"
        | "verbatim_string_literal"
        | "raw_string_literal"
        | "interpolated_string_expression"
        | "interpolation"
        | "binary_expression"
        | "parenthesized_expression" => {
            let mut path = Path::default();
            node.children()
                .for_each(|part| path.push(path_of(scene, part)));
            path
        }
        _ => match as_call(node).filter(|call| call.name.text() == "nameof") {
            Some(call) => Path::literal(call.arguments.at(0).map_or("", |it| last_name(it).text())),
            None => Path::computed(scene.named(node)),
        },
    }
}

fn arguments_in(list: Option<Node<'_>>) -> Arguments<'_> {
    let all = list.into_iter().flat_map(Node::children);
    let arguments = all.filter_map(|node| {
        Some(WrittenArgument {
            label: node.field("name").map(Node::text),
            value: node.children().last()?,
        })
    });
    arguments.collect()
}
