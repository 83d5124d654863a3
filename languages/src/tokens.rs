//! A file's code without its layout and comments, for telling a cosmetic edit from a real one.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::syntax::{Grammar, Node, Tree};
use crate::{FileType, adapter};

/// One word of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub line: u32,
    /// How deep in the syntax tree it is. This is what a change of indentation changes, where
    /// indentation has a meaning.
    pub depth: u32,
    /// Of its text, and of the kind of construct that it is part of.
    pub hash: u64,
}

/// In the order of the text. `None` for a file that is not code, or cannot be parsed.
pub fn tokens(file_type: FileType, text: &str) -> Option<Vec<Token>> {
    if file_type == crate::notebook::FILE_TYPE {
        return crate::notebook::tokens(text);
    }
    if crate::packages::is_own(file_type) {
        return None;
    }
    let grammar = (adapter(file_type.language).grammar)(file_type)?;
    let tree = Tree::parse(grammar, text).ok()?;
    let mut tokens = Vec::new();
    tree.walk(|root| collect(grammar, root, 0, &mut tokens));
    Some(tokens)
}

fn collect(grammar: &Grammar, parent: Node<'_>, depth: u32, tokens: &mut Vec<Token>) {
    let token = |line, text: &str| Token {
        line,
        depth,
        hash: FxBuildHasher.hash_one((parent.kind(), text)),
    };
    let is_code = |node: &Node<'_>| match node.is_comment() {
        true => (grammar.is_directive)(*node),
        false => !(grammar.is_docs)(*node),
    };
    let closes = |next: Node<'_>| matches!(next.kind(), ")" | "]" | "}");
    let mut previous = None;
    for node in parent.tokens() {
        tokens
            .extend(hidden_between(parent, previous, Some(node)).map(|it| token(node.line(), it)));
        previous = Some(node);
        if !is_code(&node)
            || node.kind() == "," && node.following().find(is_code).is_some_and(closes)
        {
            continue;
        }
        // The spaces in a literal count, and not all of them are in its children.
        let is_text = node.kind().contains("string") || node.kind() == "character_literal";
        if node.is_comment() {
            let words = node.text().split_whitespace();
            tokens.extend(words.map(|word| token(node.line(), word)));
        } else if !is_text && node.tokens().next().is_some() {
            collect(grammar, node, depth + 1, tokens);
        } else if !node.text().trim().is_empty() {
            tokens.push(token(node.line(), node.text()));
        }
    }
    let last_line = parent.span().end_line;
    tokens.extend(hidden_between(parent, previous, None).map(|it| token(last_line, it)));
}

/// The code between two children that has no node, as a grammar's hidden tokens have none.
fn hidden_between<'t>(
    parent: Node<'t>,
    before: Option<Node<'t>>,
    after: Option<Node<'t>>,
) -> Option<&'t str> {
    let whole = parent.range();
    let start = before.map_or(whole.start, |node| node.range().end);
    let end = after.map_or(whole.end, |node| node.range().start);
    let gap = start.checked_sub(whole.start)?..end.checked_sub(whole.start)?;
    let is_layout =
        |letter: char| letter.is_whitespace() || matches!(letter, ';' | '\\' | '\u{feff}');
    let text = parent.text().get(gap)?.trim_matches(is_layout);
    (!text.is_empty()).then_some(text)
}
