//! Trees from a parser of our own, for a language whose tree-sitter grammar falls short.
//!
//! A parser by recursive descent knows a node when it has read the node's end, so a [`Draft`] lists
//! its pieces in postorder. Adapters see the same [`Tree`] as from any other grammar.

use std::borrow::Cow;

use rkg_graph::Problem;
use rustc_hash::FxHashMap;

use super::{Entry, Tree};

pub type Parse = fn(&str) -> Result<Draft, Problem>;

#[derive(Default)]
pub struct Draft {
    /// Each after its descendants, so the root is last.
    pub pieces: Vec<Piece>,
    pub error_line: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub kind: &'static str,
    pub role: &'static str,
    pub class: Class,
    pub start: Point,
    pub end: Point,
    pub descendants: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Named,
    /// A keyword or punctuation.
    Token,
    Comment,
    /// Stands anywhere, as a comment does, but has a meaning.
    Directive,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Point {
    pub offset: u32,
    /// From 1.
    pub line: u32,
    pub column: u32,
}

impl Tree<'_> {
    pub(super) fn take_draft(&mut self, draft: &Draft) {
        let mut words = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |word: &'static str| {
            *numbers.entry(word).or_insert_with(|| {
                words.push(word);
                words.len() as u16 - 1
            })
        };

        let mut placed = Vec::with_capacity(draft.pieces.len());
        // The ancestors of a piece, each as its first descendant's number and its own place.
        let mut open: Vec<(u32, u32)> = Vec::new();
        for (index, piece) in draft.pieces.iter().enumerate().rev() {
            while open.pop_if(|(first, _)| *first > index as u32).is_some() {}
            // In preorder it follows what ends before it starts, and its ancestors.
            let first = index as u32 - piece.descendants;
            let place = first + open.len() as u32;
            placed.push(Entry {
                kind: number(piece.kind),
                field: number(piece.role),
                named: piece.class == Class::Named,
                comment: piece.class == Class::Comment,
                start: piece.start.offset,
                end: piece.end.offset,
                start_line: piece.start.line,
                end_line: piece.end.line,
                column: piece.start.column,
                parent: open.last().map_or(0, |(_, parent)| *parent),
                after: place + piece.descendants + 1,
            });
            open.push((first, place));
            self.depth = self.depth.max(open.len() as u32);
        }

        self.nodes.clone_from(&placed);
        for (entry, piece) in placed.into_iter().zip(draft.pieces.iter().rev()) {
            self.nodes[(entry.after - piece.descendants - 1) as usize] = entry;
        }
        self.kinds = Cow::Owned(words.clone());
        self.fields = Cow::Owned(words);
        self.error_line = draft.error_line;
    }
}
