//! Reading Python's calls, strings and decorators, for the rules beside this file.

use crate::python::expressions::last_name;
use crate::syntax::Node;

/// The call whose callee ends in the token `name`, as `Call::name` gives it.
pub fn call_around(name: Node<'_>) -> Option<Node<'_>> {
    let callee = match name.role() {
        "attribute" => name.parent()?,
        _ => name,
    };
    callee.parent().filter(|_| callee.role() == "function")
}

/// What a call calls, or else the node itself: `app.get`, of both `app.get("/")` and `app.get`.
pub fn callee(node: Node<'_>) -> Node<'_> {
    node.field("function").unwrap_or(node)
}

/// The last token of a call's callee, which `Scene::call_at` takes.
pub fn callee_name(node: Node<'_>) -> Node<'_> {
    last_name(callee(node))
}

/// What stands before the last dot of a call's callee.
pub fn receiver(call: Node<'_>) -> Option<Node<'_>> {
    callee(call).field("object")
}

fn arguments(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = call.field("arguments");
    let list = list.filter(|list| list.kind() == "argument_list");
    list.into_iter().flat_map(Node::children)
}

/// The arguments without a keyword, up to the first `*rest`.
pub fn positionals(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    arguments(call).take_while(|argument| {
        !matches!(
            argument.kind(),
            "keyword_argument" | "list_splat" | "dictionary_splat"
        )
    })
}

/// The name and the value of each keyword argument.
pub fn keywords(call: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let named = arguments(call).filter(|it| it.kind() == "keyword_argument");
    named.filter_map(|argument| argument.field("name").zip(argument.field("value")))
}

/// The value of a keyword argument.
pub fn keyword<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let is_it = |argument: &Node<'t>| {
        argument.kind() == "keyword_argument"
            && argument.field("name").is_some_and(|it| it.text() == name)
    };
    arguments(call).find(is_it)?.field("value")
}

/// What is given for the parameter at `index`, by position or as `name`.
pub fn argument<'t>(call: Node<'t>, index: usize, name: &str) -> Option<Node<'t>> {
    positionals(call).nth(index).or_else(|| keyword(call, name))
}

/// The text between the quotes of a string without interpolations, or of several side by side.
/// Escapes stay as they are written.
pub fn string(node: Node<'_>) -> Option<String> {
    let node = unparenthesized(node);
    match node.kind() {
        "string" if node.child("interpolation").is_none() => {
            Some(node.children_of("string_content").map(Node::text).collect())
        }
        "concatenated_string" => node.children().map(string).collect(),
        _ => None,
    }
}

/// The items of a list, a tuple or a set. Anything else has none.
pub fn items(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let node = unparenthesized(node);
    let is_display = matches!(node.kind(), "list" | "tuple" | "set" | "expression_list");
    node.children().filter(move |_| is_display)
}

/// The plain strings among the [`items`].
pub fn strings(node: Node<'_>) -> Vec<String> {
    items(node).filter_map(string).collect()
}

pub fn unparenthesized(mut node: Node<'_>) -> Node<'_> {
    while let ("parenthesized_expression", Some(inner)) = (node.kind(), node.first_child()) {
        node = inner;
    }
    node
}

/// The expressions after each `@` of a function or a class, from the top.
pub fn decorators(definition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let whole = definition.parent();
    let whole = whole.filter(|_| definition.role() == "definition");
    let marks = whole.into_iter().flat_map(|it| it.children_of("decorator"));
    marks.filter_map(Node::first_child)
}

/// The function or the class that an expression decorates, if an `@` stands before it.
pub fn decorated(expression: Node<'_>) -> Option<Node<'_>> {
    let mark = expression.parent().filter(|it| it.kind() == "decorator")?;
    mark.parent()?.field("definition")
}

/// The name or the attribute that a value is assigned to.
pub fn assigned_to(value: Node<'_>) -> Option<Node<'_>> {
    let statement = value.parent().filter(|it| it.kind() == "assignment")?;
    statement.field("left").filter(|_| value.role() == "right")
}
