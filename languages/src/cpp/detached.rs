//! Keeps a fault inside the function that has it.
//!
//! The parser may take all that follows a fault for a part of it. Then the file is parsed again
//! with those functions empty, and each of their bodies on its own.

use std::ops::Range;

use super::Walker;
use super::repair::{self, Repaired};
use crate::syntax::{Node, Tree};

/// The bodies to parse on their own: all from the first fault on, if a fault is not within one.
pub(super) fn bodies<'r>(tree: &Tree<'_>, repaired: &'r Repaired) -> &'r [Range<usize>] {
    let all = &repaired.functions[..];
    if tree.error_line.is_none() || !repaired.is_balanced {
        return &[];
    }
    let from = |offset: usize| &all[all.partition_point(|body| body.end <= offset)..];
    let faults = tree
        .root()
        .descendants()
        .filter(|it| it.kind() == "ERROR" || it.range().is_empty());
    let mut faults = faults.map(Node::range).peekable();
    let first = faults.peek().map_or(0, |fault| fault.start);
    let is_within = |fault: Range<usize>| {
        (from(fault.start).first()).is_some_and(|it| it.start < fault.start && fault.end < it.end)
    };
    if faults.all(is_within) {
        &[]
    } else {
        from(first)
    }
}

/// The code with nothing between the braces of `bodies`.
pub(super) fn emptied(repaired: &Repaired, bodies: &[Range<usize>]) -> Vec<u8> {
    let mut code = repaired.code.clone();
    for body in bodies {
        repair::blank(&mut code[body.start + 1..body.end - 1]);
    }
    code
}

impl Walker<'_> {
    /// The statements of a block, wherever they were parsed.
    pub(super) fn block(&mut self, node: Node<'_>) {
        let range = node.range();
        let is_detached = node.first_child().is_none()
            && (self.detached)
                .binary_search_by_key(&range.start, |it| it.start)
                .is_ok();
        let code = self.repaired.code.get(range).filter(|_| is_detached);
        let Some(tree) = code.and_then(|code| node.reparse_repaired(code, "void _()", "")) else {
            return self.statements(node);
        };
        tree.walk(|root| {
            for part in root.children() {
                self.statements(part.field("body").unwrap_or(part));
            }
        });
    }
}
