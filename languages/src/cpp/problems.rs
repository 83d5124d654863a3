//! Tells a malformed file from a sound one that cannot be parsed without its macros and templates.

use super::repair::{self, Repaired};
use crate::spelling::is_in_word;
use crate::syntax::{Node, Tree};

/// How many lines of code on each side of a fault may be of its statement.
const MAX_LINES: usize = 16;

/// The first line that is damaged, or that does not parse although nothing in its statement is
/// beyond the grammar. After a fault of its own, the parser is not believed.
pub(super) fn first_fault(tree: &Tree<'_>, text: &str, repaired: &Repaired) -> Option<u32> {
    let line_of = |offset: usize| 1 + text.bytes().take(offset).filter(|it| *it == b'\n').count();
    let damage = repaired.damage.map(|offset| line_of(offset) as u32);
    let Some(first) = tree.error_line else {
        return damage;
    };
    if !repaired.is_balanced {
        return Some(first.min(damage.unwrap_or(first)));
    }
    let is_fault = |node: &Node<'_>| {
        node.kind() == "ERROR" || node.range().is_empty() && node.role() != "delimiter"
    };
    let fault = tree.root().descendants().find(is_fault);
    damage.or(fault.filter(|it| !is_excused(*it, text)).map(Node::line))
}

fn is_excused(fault: Node<'_>, text: &str) -> bool {
    let span = fault.span();
    let lines: Vec<_> = text.split('\n').map(code_of).collect();
    let end = (span.end_line as usize).min(lines.len());
    let start = (span.start_line as usize).clamp(1, end) - 1;
    let goes_on = |line: &&&str| !line.ends_with([';', '{', '}']);
    let before = lines[..start].iter().rev().filter(|it| !it.is_empty());
    let before = before.take(MAX_LINES).take_while(goes_on);
    let rest = lines[end - 1..].iter().take(MAX_LINES).take_while(goes_on);
    let end = (end + rest.count()).min(lines.len());
    (before.chain(&lines[start..end])).any(|line| is_beyond_the_grammar(line))
}

/// A line without its comment and its indentation.
fn code_of(line: &str) -> &str {
    let line = line.split("//").next().unwrap_or(line).trim();
    match line.split_once("/*") {
        _ if line == "*" || line.starts_with("* ") || line.starts_with("*/") => "",
        Some((code, _)) if line.ends_with("*/") || !line.contains("*/") => code.trim_end(),
        _ => line,
    }
}

fn is_beyond_the_grammar(code: &str) -> bool {
    const WORDS: &[&str] = &[
        "template", "typename", "decltype", "requires", "operator", "asm", "typeid",
    ];
    let mut words = code.split(|letter| !is_in_word(letter));
    let is_conditional = (code.strip_prefix('#')).is_some_and(|rest| !rest.contains("define"));
    is_conditional
        || code.contains("(^")
        || code.contains("::*")
        || code.ends_with("= delete;")
        || code.contains("::") && code.contains('<')
        || words.any(|word| WORDS.contains(&word) || word != "NULL" && repair::is_macro(word))
}
