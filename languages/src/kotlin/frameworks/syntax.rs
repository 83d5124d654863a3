//! The shapes of Kotlin that rules read.

use crate::frameworks::{Annotation, Arguments, WrittenArgument, WrittenCall};
use crate::kotlin::calls::label_of;
use crate::kotlin::expressions::last_name;
use crate::syntax::Node;

/// A call of something that has a name.
pub fn as_call(node: Node<'_>) -> Option<WrittenCall<'_>> {
    let (mut head, suffix) = (node.first_child()?, node.child("call_suffix")?);
    let mut brackets = suffix;
    // A lambda after the brackets may be parsed as a second call.
    if suffix.child("value_arguments").is_none()
        && let Some(inner) = head.child("call_suffix")
        && inner.child("annotated_lambda").is_none()
    {
        (head, brackets) = (head.first_child()?, inner);
    }
    let lambda = suffix.child("annotated_lambda");
    Some(WrittenCall {
        node,
        name: last_name(head)?,
        receiver: head.first_child(),
        type_arguments: brackets.child("type_arguments"),
        arguments: arguments_of(brackets),
        trailing: lambda.and_then(|outer| outer.child("lambda_literal")),
    })
}

/// What is between the quotes of a string without templates, with its escapes as they are written.
pub fn string_text(node: Node<'_>) -> Option<&str> {
    let is_plain =
        node.kind() == "string_literal" && node.children().all(|it| it.kind() == "string_content");
    is_plain.then(|| node.text().trim_matches('"'))
}

/// Those of a type, a member or a parameter, whatever their use-site targets.
pub fn annotations(declaration: Node<'_>) -> Vec<Annotation<'_>> {
    let list = match declaration.kind() {
        "parameter" => (declaration.preceding().find(|it| !it.is_comment()))
            .filter(|it| it.kind() == "parameter_modifiers"),
        _ => declaration.child("modifiers"),
    };
    let groups = list.into_iter().flat_map(|it| it.children_of("annotation"));
    // A modifier may have been disguised as one.
    let groups = groups.filter(|group| group.text().starts_with('@'));
    let annotations = groups.flat_map(Node::children).filter_map(|node| {
        let ty = node.child("user_type").unwrap_or(node);
        Some(Annotation {
            node,
            name: ty.children_of("type_identifier").last()?,
            arguments: arguments_of(node),
        })
    });
    annotations.collect()
}

/// The items of an annotation's `[a, b]` or `arrayOf(a, b)`, or else the value itself.
pub fn items(value: Node<'_>) -> Vec<Node<'_>> {
    match as_call(value) {
        Some(call) if call.name.text() == "arrayOf" => call.arguments.positional().collect(),
        _ if value.kind() == "collection_literal" => value.children().collect(),
        _ => vec![value],
    }
}

fn arguments_of(holder: Node<'_>) -> Arguments<'_> {
    let list = holder.child("value_arguments").into_iter();
    let all = list.flat_map(|list| list.children_of("value_argument"));
    let arguments = all.filter_map(|node| {
        Some(WrittenArgument {
            label: label_of(node).map(Node::text),
            value: node.children().last()?,
        })
    });
    arguments.collect()
}
