//! What the rules about Gin and `net/http` share.

use crate::frameworks::last_word;
use crate::frameworks::routers::dialect::{Binding, Dialect, Piece};
use crate::syntax::Node;

pub static DIALECT: Dialect = Dialect {
    bare,
    is_lambda: |node| node.kind() == "func_literal",
    pieces: |node| {
        let text = Piece::Text(node.text().trim_matches(['"', '`']));
        node.kind().ends_with("string_literal").then(|| vec![text])
    },
    binding_of,
};

/// `&Server{}` stands for its type.
fn bare(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression" => node.first_child(),
            "unary_expression" => node.field("operand"),
            "composite_literal" => node.field("type"),
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}

fn binding_of(value: Node<'_>) -> Option<Binding<'_>> {
    const BLOCKS: &[&str] = &["block"];
    const FUNCTIONS: &[&str] = &["function_declaration", "method_declaration"];

    let list = value
        .parent()
        .filter(|it| it.first_child() == Some(value))?;
    let holder = list.parent()?;
    let first = holder.first_child().filter(|first| *first != list)?;
    let (name, scopes) = match holder.kind() {
        "var_spec" => (first, BLOCKS),
        "short_var_declaration" | "keyed_element" => (first.first_child()?, BLOCKS),
        "assignment_statement" => (first.first_child()?, FUNCTIONS),
        _ => return None,
    };
    Some(Binding { name, scopes })
}

/// The method that a string or a constant such as `http.MethodGet` gives.
pub fn method(node: Node<'_>) -> Option<String> {
    let quoted = node
        .text()
        .strip_prefix('"')
        .and_then(|it| it.strip_suffix('"'));
    let word = quoted.or_else(|| last_word(node.text()).strip_prefix("Method"));
    word.map(str::to_owned)
}
