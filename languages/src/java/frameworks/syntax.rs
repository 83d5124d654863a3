//! The shapes of Java that rules read.

use crate::frameworks::{Annotation, Arguments, WrittenArgument};
use crate::java::classes::modifiers;
use crate::syntax::Node;

/// What is between the quotes of a string, with its escapes as they are written.
pub fn string_text(node: Node<'_>) -> Option<&str> {
    let quotes = match node.child("\"\"\"") {
        Some(_) => "\"\"\"",
        None => "\"",
    };
    let quoted = (node.kind() == "string_literal").then(|| node.text())?;
    quoted.strip_prefix(quotes)?.strip_suffix(quotes)
}

/// Those of a type, a member or a parameter.
pub fn annotations(declaration: Node<'_>) -> Vec<Annotation<'_>> {
    let all = modifiers(declaration).into_iter().flat_map(Node::children);
    let annotations = all.filter_map(|node| {
        let path = node.field("name")?;
        Some(Annotation {
            node,
            name: path.field("name").unwrap_or(path),
            arguments: arguments_of(node),
        })
    });
    annotations.collect()
}

/// The items of an annotation's `{a, b}`, or else the value itself.
pub fn items(value: Node<'_>) -> Vec<Node<'_>> {
    match value.kind() {
        "element_value_array_initializer" => value.children().collect(),
        _ => vec![value],
    }
}

fn arguments_of(holder: Node<'_>) -> Arguments<'_> {
    let all = holder
        .field("arguments")
        .into_iter()
        .flat_map(Node::children);
    let arguments = all.filter_map(|node| {
        let label = node.field("key").map(Node::text);
        let value = label.map_or(Some(node), |_| node.field("value"))?;
        Some(WrittenArgument { label, value })
    });
    arguments.collect()
}
