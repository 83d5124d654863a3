//! Tells a malformed file from a sound one that cannot be parsed without its macros and templates.

use super::repair::{self, Repaired};
use crate::syntax::{Node, Tree};

/// How many lines before a fault may be what led to it.
const LINES_BEFORE: usize = 2;

/// The first line that does not parse, and that nothing near it excuses.
pub(super) fn first_fault(tree: &Tree<'_>, text: &str, repaired: &Repaired) -> Option<u32> {
    let first = tree.error_line?;
    if !repaired.is_balanced {
        return Some(first);
    }
    let lines: Vec<bool> = text.split('\n').map(is_beyond_the_grammar).collect();
    let is_excused = |fault: &Node<'_>| {
        let span = fault.span();
        let start = (span.start_line as usize - 1).saturating_sub(LINES_BEFORE);
        let near = lines.get(start..span.end_line as usize).unwrap_or_default();
        near.contains(&true)
    };
    let is_fault = |node: &Node<'_>| {
        node.kind() == "ERROR" || node.range().is_empty() && node.role() != "delimiter"
    };
    let mut faults = tree.root().descendants().filter(is_fault);
    faults.find(|fault| !is_excused(fault)).map(Node::line)
}

fn is_beyond_the_grammar(line: &str) -> bool {
    const WORDS: &[&str] = &[
        "template", "typename", "decltype", "requires", "operator", "asm",
    ];
    let line = line.trim_start();
    let code = line.split("//").next().unwrap_or(line);
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_conditional = line
        .strip_prefix('#')
        .is_some_and(|rest| !rest.contains("define"));
    is_conditional
        || code.contains("(^")
        || code.contains("::") && code.contains('<')
        || words.any(|word| WORDS.contains(&word) || word != "NULL" && repair::is_macro(word))
}
