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
    let is_code = |node: &Node<'_>| !node.is_comment() && !(grammar.is_docs)(*node);
    let parts: Vec<_> = parent.tokens().filter(is_code).collect();
    for (at, &node) in parts.iter().enumerate() {
        // The spaces in a string count, and not all of them are in its children.
        let is_whole = node.kind().contains("string") || node.tokens().next().is_none();
        let closes = |next: &Node<'_>| matches!(next.kind(), ")" | "]" | "}");
        let is_trailing_comma = node.kind() == "," && parts.get(at + 1).is_some_and(closes);
        if !is_whole {
            collect(grammar, node, depth + 1, tokens);
        } else if !is_trailing_comma && !node.text().trim().is_empty() {
            tokens.push(Token {
                line: node.line(),
                depth,
                hash: FxBuildHasher.hash_one((parent.kind(), node.text())),
            });
        }
    }
}
