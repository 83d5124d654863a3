//! The shapes of Rust that rules read.

use crate::frameworks::{Annotation, Arguments, WrittenArgument, WrittenCall};
use crate::rust::types::last_name;
use crate::syntax::Node;

/// The call whose callee's last name is `name`.
pub fn call_named(name: Node<'_>) -> Option<WrittenCall<'_>> {
    // A path or a member, type arguments, and the call.
    let mut calls = name.ancestors().take(3).filter_map(as_call);
    calls.find(|call| call.name == name)
}

pub fn as_call(node: Node<'_>) -> Option<WrittenCall<'_>> {
    let function = node.field("function")?;
    let values = node.field("arguments")?.children();
    let values = values.filter(|value| value.kind() != "attribute_item");
    let plain = match function.kind() {
        "generic_function" => function.field("function")?,
        _ => function,
    };
    Some(WrittenCall {
        node,
        name: last_name(plain),
        receiver: plain
            .field("value")
            .filter(|_| plain.kind() == "field_expression"),
        type_arguments: function.field("type_arguments"),
        arguments: values
            .map(|value| WrittenArgument { label: None, value })
            .collect(),
        trailing: None,
    })
}

/// What is between the quotes of a string, with its escapes as they are written.
pub fn string_text(node: Node<'_>) -> Option<&str> {
    let quoted = match node.kind() {
        "string_literal" => node.text(),
        "raw_string_literal" => node.text().trim_start_matches('r').trim_matches('#'),
        _ => return None,
    };
    quoted.strip_prefix('"')?.strip_suffix('"')
}

/// Those before an item, a field, a variant or a parameter, in the order of the text.
pub fn attributes(item: Node<'_>) -> Vec<Annotation<'_>> {
    let is_preface = |node: &Node<'_>| {
        node.is_comment() || matches!(node.kind(), "attribute_item" | "visibility_modifier")
    };
    let before = item.preceding().take_while(is_preface);
    let mut all: Vec<_> = before
        .filter_map(|it| as_attribute(it.child("attribute")?))
        .collect();
    all.reverse();
    all
}

/// `#[doc = "x"]` has `"x"` as its one argument.
pub fn as_attribute(node: Node<'_>) -> Option<Annotation<'_>> {
    let value = node.field("value");
    let value = value.map(|value| WrittenArgument { label: None, value });
    Some(Annotation {
        node,
        name: last_name(node.first_child()?),
        arguments: match node.field("arguments") {
            Some(list) => token_arguments(list),
            None => value.into_iter().collect(),
        },
    })
}

/// The arguments in a `token_tree`. Both `a = "b"` and `a(b)` have the label `a`. A value is its
/// last token or bracketed group, so that of `a::b` is `b`.
pub fn token_arguments(list: Node<'_>) -> Arguments<'_> {
    let tokens: Vec<_> = list.tokens().filter(|it| !it.is_comment()).collect();
    let inner = tokens.get(1..tokens.len().saturating_sub(1));
    let parts = inner.unwrap_or_default().split(|it| it.kind() == ",");
    let arguments = parts.filter_map(|part| {
        let is_labelled = matches!(part.get(1).map(|it| it.kind()), Some("=" | "token_tree"));
        Some(WrittenArgument {
            value: *part.last()?,
            label: is_labelled.then(|| part[0].text()),
        })
    });
    arguments.collect()
}
