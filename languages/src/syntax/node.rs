//! A node of the flat tree, and the ways from it to others.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;

use rkg_graph::{Name, Span};
use rkg_resolve::Position;
use rustc_hash::FxBuildHasher;

use super::{Entry, Tree};

#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) index: u32,
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Node<'t> {
        Node { index, ..self }
    }

    pub fn kind(self) -> &'static str {
        let kinds = &self.tree.kinds;
        kinds.get(self.entry().kind as usize).unwrap_or(&"ERROR")
    }

    /// The field of its parent that it fills, or `""`.
    pub fn role(self) -> &'static str {
        self.tree.fields[self.entry().field as usize]
    }

    pub fn range(self) -> Range<usize> {
        self.entry().start as usize..self.entry().end as usize
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.range()).unwrap_or_default()
    }

    pub fn name(self) -> Name {
        intern(self.text())
    }

    pub fn line(self) -> u32 {
        self.entry().start_line
    }

    pub fn column(self) -> u32 {
        self.entry().column
    }

    pub fn position(self) -> Position {
        (self.line(), self.column())
    }

    /// Where its last token starts.
    pub fn last_position(self) -> Position {
        self.at(self.entry().after - 1).position()
    }

    /// The innermost node below this one that starts at a position.
    pub fn starting_at(self, position: Position) -> Option<Node<'t>> {
        let below = &self.tree.nodes[self.index as usize..self.entry().after as usize];
        let after = below.partition_point(|it| (it.start_line, it.column) <= position);
        let found = self.at(self.index + after.checked_sub(1)? as u32);
        (found.position() == position).then_some(found)
    }

    /// The nodes around this one, nearest first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn span(self) -> Span {
        Span {
            start_line: self.line(),
            end_line: self.entry().end_line,
        }
    }

    pub fn is_comment(self) -> bool {
        self.entry().comment
    }

    pub fn parent(self) -> Option<Node<'t>> {
        (self.index > 0).then(|| self.at(self.entry().parent))
    }

    /// Every child, with keywords, punctuation and comments.
    pub fn tokens(self) -> impl Iterator<Item = Node<'t>> {
        let end = self.entry().after;
        let within = move |index: u32| (index < end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| {
            within(child.entry().after)
        })
    }

    /// Every child but the comments.
    pub fn code_tokens(self) -> impl Iterator<Item = Node<'t>> {
        self.tokens().filter(|token| !token.is_comment())
    }

    /// The named children, error nodes included and comments not.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        self.tokens()
            .filter(|child| child.entry().named && !child.is_comment())
    }

    /// The named children of a kind.
    pub fn children_of(self, kind: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// The named children of what fills a field: the entries of a list that may be left out.
    pub fn children_in(self, field: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.field(field).into_iter().flat_map(Node::children)
    }

    /// The same, for a list that is known by its kind.
    pub fn children_under(self, kind: &str) -> impl Iterator<Item = Node<'t>> + use<'t> {
        self.child(kind).into_iter().flat_map(Node::children)
    }

    /// Every node below this one, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        (self.index + 1..self.entry().after).map(move |index| self.at(index))
    }

    /// This node, and then its descendants.
    pub fn subtree(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::once(self).chain(self.descendants())
    }

    /// The last node on the way that `step` takes from this one, as through brackets.
    pub fn innermost(self, step: impl Fn(Node<'t>) -> Option<Node<'t>>) -> Node<'t> {
        let way = std::iter::successors(Some(self), |node| step(*node));
        way.last().unwrap_or(self)
    }

    pub fn first_child(self) -> Option<Node<'t>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Node<'t>> {
        self.tokens().find(|child| child.role() == name)
    }

    pub fn fields(self, name: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.role() == name)
    }

    /// The first child of a kind, which may be a keyword.
    pub fn child(self, kind: &str) -> Option<Node<'t>> {
        self.tokens().find(|child| child.kind() == kind)
    }

    /// The siblings before this one, nearest first, with keywords, punctuation and comments.
    pub fn preceding(self) -> impl Iterator<Item = Node<'t>> {
        let parent = self.entry().parent;
        let previous = move |node: &Node<'t>| {
            let mut index = node.index.checked_sub(1).filter(|index| *index > parent)?;
            while self.at(index).entry().parent != parent {
                index = self.at(index).entry().parent;
            }
            Some(self.at(index))
        };
        std::iter::successors(previous(&self), previous)
    }

    /// The comments between this node and the code before it, nearest first.
    pub fn comments_before(self) -> impl Iterator<Item = Node<'t>> {
        self.preceding().take_while(|token| token.is_comment())
    }

    /// The siblings after this one, with keywords, punctuation and comments.
    pub fn following(self) -> impl Iterator<Item = Node<'t>> {
        let end = self.parent().map_or(0, |parent| parent.entry().after);
        let next = move |node: &Node<'t>| {
            let index = node.entry().after;
            (index < end).then(|| self.at(index))
        };
        std::iter::successors(next(&self), next)
    }

    /// The text from this node to the end of `last`.
    pub fn text_through(self, last: Node<'t>) -> &'t str {
        let range = self.range().start..last.range().end;
        self.tree.text.get(range).unwrap_or_default()
    }

    /// Parses this node's text anew, between `before` and `after`, neither of which may hold a
    /// line break: code inside a string or a macro. The nodes have their places in the file, and
    /// those made of the added text are empty.
    pub fn reparse(self, before: &str, after: &str) -> Option<Tree<'t>> {
        self.reparse_through(self, before, after)
    }

    /// As [`reparse`](Self::reparse), for the text from this node to the end of `last`.
    pub fn reparse_through(self, last: Node<'t>, before: &str, after: &str) -> Option<Tree<'t>> {
        let text = self.tree.text.get(self.range().start..last.range().end)?;
        self.reparse_repaired(text.as_bytes(), before, after)
    }

    /// As [`reparse`](Self::reparse), for a repaired copy of the text that starts at this node.
    pub fn reparse_repaired(self, code: &[u8], before: &str, after: &str) -> Option<Tree<'t>> {
        let (grammar, own) = (self.tree.grammar, self.entry());
        let end = own.start + code.len() as u32;
        let wrapped = [before.as_bytes(), code, after.as_bytes()].concat();
        let mut tree = Tree::parse_repaired(grammar, self.tree.text, &wrapped).ok()?;
        let added = before.len() as u32;
        let place = |offset: u32| (offset.saturating_sub(added) + own.start).min(end);
        for entry in &mut tree.nodes {
            if entry.start_line == 1 {
                entry.column = entry.column.saturating_sub(added) + own.column;
            }
            (entry.start, entry.end) = (place(entry.start), place(entry.end));
            entry.start_line += own.start_line - 1;
            entry.end_line += own.start_line - 1;
        }
        Some(tree)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.tree, other.tree)
    }
}

/// A file repeats its names, and the table of all names is too large for the processor's cache.
fn intern(text: &str) -> Name {
    const SLOTS: usize = 1 << 10;
    thread_local!(static RECENT: RefCell<[Name; SLOTS]> = RefCell::new([Name::default(); SLOTS]));

    RECENT.with_borrow_mut(|recent| {
        let slot = &mut recent[FxBuildHasher.hash_one(text) as usize % SLOTS];
        if *slot != text {
            *slot = Name::from(text);
        }
        *slot
    })
}
