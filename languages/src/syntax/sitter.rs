//! Trees from tree-sitter, parsed within limits that count work.
//!
//! Every step through tree-sitter's own tree is a call into C, and finding a field scans the
//! children. So the tree is walked once with a cursor, copied into an array, and dropped.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser};

use super::{Entry, Tree};

/// The text is handed to the parser in pieces, so that a scanner which reads it over and over can
/// be caught by counting.
const PIECE: usize = 1 << 10;
const MAX_REREADS: usize = 100;
/// Each operation may add a node to the tree, so this bounds the memory that one file takes.
const MAX_OPERATIONS: usize = 6_000_000;
const FREE_READING: usize = 32 << 20;

pub(super) fn parse_within_limits(
    language: &tree_sitter::Language,
    text: &[u8],
) -> Option<tree_sitter::Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));

    let reading_left = Cell::new(text.len() * MAX_REREADS + FREE_READING);
    let mut read = |offset: usize, _| {
        reading_left.set(reading_left.get().saturating_sub(PIECE));
        let rest = text.get(offset..).unwrap_or_default();
        &rest[..rest.len().min(PIECE)]
    };
    // The parser reports once in a hundred operations, and sound code needs about one a byte.
    let mut reports_left = (text.len() / 4 + 1_000).min(MAX_OPERATIONS / 100);
    let mut report = |_: &_| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 || reading_left.get() == 0 {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    PARSER.with_borrow_mut(|parser| {
        // This also resets a parser that was stopped part-way.
        parser.set_language(language).ok()?;
        let options = ParseOptions::new().progress_callback(&mut report);
        parser.parse_with_options(&mut read, None, Some(options))
    })
}

impl Tree<'_> {
    pub(super) fn copy(&mut self, parsed: &tree_sitter::Tree) {
        self.nodes
            .reserve_exact(parsed.root_node().descendant_count());
        let has_error = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        // Each with its children still to come. Counting them spares the cursor its failed moves.
        let mut open: Vec<(u32, u32)> = Vec::new();
        loop {
            let node = cursor.node();
            let (start, end) = (node.start_position(), node.end_position());
            let is_error = has_error && (node.is_error() || node.is_missing());
            if is_error {
                self.error_line.get_or_insert(start.row as u32 + 1);
            }
            // A node that takes in its line's ending does not reach the next line.
            let end_row = end.row - usize::from(end.column == 0 && end.row > start.row);
            let index = self.nodes.len() as u32;
            self.nodes.push(Entry {
                kind: node.kind_id(),
                field: cursor.field_id().map_or(0, u16::from),
                named: node.is_named() || self.grammar.values.contains(&node.kind_id()),
                comment: node.is_extra() && !is_error
                    || self.grammar.trivia.contains(&node.kind_id()),
                start: node.start_byte() as u32,
                end: node.end_byte() as u32,
                start_line: start.row as u32 + 1,
                end_line: end_row as u32 + 1,
                column: start.column as u32,
                parent: open.last().map_or(0, |&(parent, _)| parent),
                after: index + 1,
            });
            if let Some(others) = node.child_count().checked_sub(1)
                && cursor.goto_first_child()
            {
                open.push((index, others));
                self.depth = self.depth.max(open.len() as u32);
                continue;
            }
            loop {
                let Some((parent, left)) = open.pop() else {
                    return;
                };
                if left > 0 && cursor.goto_next_sibling() {
                    open.push((parent, left - 1));
                    break;
                }
                self.nodes[parent as usize].after = self.nodes.len() as u32;
                cursor.goto_parent();
            }
        }
    }
}
