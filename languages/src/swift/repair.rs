//! Valid Swift that the grammar does not take, rewritten with every offset kept.

use rkg_graph::Problem;

use super::GRAMMAR;
use crate::spelling::is_in_word;
use crate::syntax::{Node, Tree};

/// The grammar takes these only between declarations and between statements. Without them, the
/// branches of a condition follow one another.
const DIRECTIVES: [&str; 6] = ["#if", "#elseif", "#else", "#endif", "#error", "#warning"];

/// What a merge leaves in a file. The grammar takes it for an operator.
const CONFLICT: &str = "<<<<<<<";

/// Modifiers that are names wherever no declaration follows them.
const SOFT_KEYWORDS: [&str; 12] = [
    "prefix",
    "postfix",
    "infix",
    "optional",
    "required",
    "override",
    "final",
    "open",
    "dynamic",
    "indirect",
    "convenience",
    "weak",
];

pub(super) fn parse(text: &str) -> Result<Tree<'_>, Problem> {
    let mut repaired = text.as_bytes().to_vec();
    blank_directives(text, &mut repaired);
    disguise_soft_keywords(text, &mut repaired);
    blank_effects(text, &mut repaired);
    disguise_function_types(text, &mut repaired);
    let mut tree = Tree::parse_repaired(&GRAMMAR, text, &repaired)?;
    if tree.error_line.is_some() {
        tree.error_line = first_error(tree.root());
    }
    if tree.error_line.is_none() && text.contains(CONFLICT) {
        let is_marker = |it: &Node<'_>| it.kind() == "custom_operator" && it.text() == CONFLICT;
        let marker = tree.root().descendants().find(is_marker);
        tree.error_line = marker.map(Node::line);
    }
    Ok(tree)
}

fn blank_directives(text: &str, repaired: &mut [u8]) {
    let mut start = 0;
    let mut is_continued = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        let is_directive = DIRECTIVES.iter().any(|directive| {
            let rest = code.strip_prefix(directive);
            rest.is_some_and(|rest| !rest.starts_with(is_in_word))
        });
        // A comment may go on past the line.
        let code = line.split("/*").next().unwrap_or_default().trim_end();
        let is_blanked = is_directive || is_continued;
        if is_blanked {
            repaired[start..start + code.len()].fill(b' ');
        }
        is_continued = is_blanked && (code.ends_with("||") || code.ends_with("&&"));
        start += line.len();
    }
}

fn disguise_soft_keywords(text: &str, repaired: &mut [u8]) {
    for keyword in SOFT_KEYWORDS {
        for (start, _) in text.match_indices(keyword) {
            let (before, after) = (&text[..start], &text[start + keyword.len()..]);
            let next = after.trim_start_matches(' ');
            let is_word = !before.ends_with(is_in_word) && !after.starts_with(is_in_word);
            let is_name = next.starts_with("else")
                || next.starts_with(|first: char| "{}.,:=()[]?!+".contains(first));
            if is_word && is_name {
                repaired[start] = b'_';
            }
        }
    }
}

/// After `try` or `await` in the head of a statement, the grammar takes its block for a closure.
fn blank_effects(text: &str, repaired: &mut [u8]) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = line.trim_start_matches([' ', '\t', '}']);
        let code = code.strip_prefix("else ").unwrap_or(code);
        let mut heads = ["if ", "for ", "while ", "switch "].iter();
        if heads.any(|head| code.starts_with(head)) {
            for keyword in [" try ", " await "] {
                for (place, _) in line.match_indices(keyword) {
                    repaired[start + place..][..keyword.len()].fill(b' ');
                }
            }
        }
        start += line.len();
    }
}

/// The grammar has no function type as a value, so in `(() -> Void).self` it becomes a name.
fn disguise_function_types(text: &str, repaired: &mut [u8]) {
    const MAX_LENGTH: usize = 400;
    for (end, _) in text.match_indices(").self") {
        let mut depth = 0;
        let before = text.as_bytes()[..=end].iter().rev().take(MAX_LENGTH);
        let length = before.take_while(|it| **it != b'\n').position(|letter| {
            depth += i32::from(*letter == b')') - i32::from(*letter == b'(');
            depth == 0
        });
        if let Some(length) = length
            && text[end - length..end].contains("->")
        {
            repaired[end - length + 1..end].fill(b' ');
            repaired[end - 1] = b'_';
        }
    }
}

/// The grammar has no empty tuple, and reads `()` as one with a part missing.
fn first_error(root: Node<'_>) -> Option<u32> {
    let is_error = |node: &Node<'_>| {
        let is_missing = node.range().is_empty() && !matches!(node.kind(), "!" | "bang");
        node.kind() == "ERROR" || is_missing
    };
    root.subtree().find(is_error).map(Node::line)
}
