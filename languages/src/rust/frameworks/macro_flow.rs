//! The ends of channels inside macros: the arms of `select!`, and the code that others are given.

use super::concurrency::{awaited, bind};
use crate::frameworks::channels::{Flow, Held};
use crate::rust::macros::inner_tokens;
use crate::rust::types::last_name;
use crate::syntax::Node;

pub(super) fn invocation(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let name = last_name(node.field("macro")?);
    let tokens = inner_tokens(node.child("token_tree")?);
    if flow.trails_at(name).is("tokio", "select") {
        return select(flow, name, &tokens);
    }
    if !tokens
        .iter()
        .any(|it| it.kind() == "token_tree" || it.kind() == "identifier")
    {
        return None;
    }
    let listed = reparsed(flow, &tokens, ("[", "];"), |flow, root| {
        let list = root.first_child()?.first_child()?;
        flow.read_items(list.children())
    });
    match listed {
        Some(items) => items.filter(|_| name.text() == "vec"),
        None => code(flow, &tokens).and(None),
    }
}

/// `pattern = future, if condition => handler`, or `else => handler`.
fn select(flow: &mut Flow<'_, '_, '_>, name: Node<'_>, tokens: &[Node<'_>]) -> Held {
    let tokens: Vec<_> = tokens
        .iter()
        .copied()
        .filter(|it| !it.is_comment())
        .collect();
    let find = |tokens: &[Node<'_>], kind| tokens.iter().position(|it| it.kind() == kind);
    let mut rest = match &tokens[..] {
        [first, _, rest @ ..] if first.text() == "biased" => rest,
        all => all,
    };
    let (mut arms, mut values) = (Vec::new(), Vec::new());
    while let Some(arrow) = find(rest, "=>") {
        let (head, after) = (&rest[..arrow], &rest[arrow + 1..]);
        let length = match after.first() {
            Some(first) if first.text().starts_with('{') => 1,
            _ => handler_length(after),
        };
        let (handler, after) = after.split_at(length);
        rest = &after[usize::from(after.first().is_some_and(|it| it.kind() == ","))..];
        if let (Some(first), Some(last)) = (head.first(), head.last()) {
            arms.push((first.line(), first.text_through(*last)));
        }
        values.push(flow.block(|flow| {
            if let Some(equals) = find(head, "=") {
                let future = &head[equals + 1..];
                let future = &future[..find(future, ",").unwrap_or(future.len())];
                let value = reparsed(flow, future, ("", ";"), |flow, root| {
                    let future = root.first_child()?.first_child()?;
                    awaited(flow, future, future)
                });
                reparsed(flow, &head[..equals], ("let ", "=0;"), |flow, root| {
                    bind(
                        flow,
                        root.first_child()?.field("pattern")?,
                        value.flatten(),
                        false,
                    );
                    None
                });
            }
            code(flow, handler)
        }));
    }
    flow.select("tokio", "select!", name, &arms);
    flow.either(values)
}

/// A handler ends at a comma, which one that ends in braces may leave out.
fn handler_length(tokens: &[Node<'_>]) -> usize {
    let goes_on =
        |next: Option<&Node<'_>>| next.is_some_and(|it| matches!(it.text(), "else" | "." | "?"));
    let end = tokens
        .iter()
        .enumerate()
        .find_map(|(at, token)| match token.kind() {
            "," => Some(at),
            "token_tree" if token.text().starts_with('{') && !goes_on(tokens.get(at + 1)) => {
                Some(at + 1)
            }
            _ => None,
        });
    end.unwrap_or(tokens.len())
}

fn code(flow: &mut Flow<'_, '_, '_>, tokens: &[Node<'_>]) -> Held {
    let read =
        |flow: &mut Flow<'_, '_, '_>, root: Node<'_>| flow.read(root.first_child()?.field("body"));
    reparsed(flow, tokens, ("fn f(){", "}"), read).flatten()
}

/// Reads the tokens between two texts, if they then parse.
fn reparsed(
    flow: &mut Flow<'_, '_, '_>,
    tokens: &[Node<'_>],
    (before, after): (&str, &str),
    read: impl FnOnce(&mut Flow<'_, '_, '_>, Node<'_>) -> Held,
) -> Option<Held> {
    let (first, last) = (tokens.first()?, tokens.last()?);
    flow.may_reread(first.text_through(*last).len())
        .then_some(())?;
    let tree = first.reparse_through(*last, before, after)?;
    tree.error_line
        .is_none()
        .then(|| tree.walk(|root| read(flow, root)))
}
