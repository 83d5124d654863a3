//! Parsing, within limits, into a flat tree that is cheap to read.
//!
//! Every step through tree-sitter's own tree is a call into C, and finding a field scans the
//! children. So the tree is walked once with a cursor, copied into an array, and dropped.

pub mod draft;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use rkg_graph::{Name, Problem, Span};
use rustc_hash::FxBuildHasher;
use tree_sitter::{ParseOptions, Parser};

/// How deeply syntax may nest. Adapters recurse, on a stack that is sized to the tree.
const MAX_DEPTH: u32 = 4_000;
const STACK_PER_LEVEL: usize = 24 << 10;
/// The text is handed to the parser in pieces, so that a scanner which reads it over and over can
/// be caught by counting.
const PIECE: usize = 1 << 10;
const MAX_REREADS: usize = 100;
/// Each operation may add a node to the tree, so this bounds the memory that one file takes.
const MAX_OPERATIONS: usize = 6_000_000;
const FREE_READING: usize = 32 << 20;

pub struct Grammar {
    /// Whether a node that is no comment is only there to be read.
    pub is_docs: fn(Node<'_>) -> bool,
    engine: Engine,
    /// The kinds that count as comments, though the grammar does not mark them so.
    trivia: Vec<u16>,
    /// The keywords that count as named nodes, since each is a whole expression.
    values: Vec<u16>,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
}

enum Engine {
    TreeSitter(tree_sitter::Language),
    Own(draft::Parse),
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Grammar {
        let language = language.into();
        let intern = |name: Option<&str>| Name::from(name.unwrap_or_default()).as_str();
        let kinds = 0..language.node_kind_count() as u16;
        let fields = 0..=language.field_count() as u16;
        Grammar {
            is_docs: |_| false,
            trivia: Vec::new(),
            values: Vec::new(),
            kinds: kinds
                .map(|id| intern(language.node_kind_for_id(id)))
                .collect(),
            fields: fields
                .map(|id| intern(language.field_name_for_id(id)))
                .collect(),
            engine: Engine::TreeSitter(language),
        }
    }

    /// A grammar that is a parser of our own.
    pub fn own(parse: draft::Parse) -> Grammar {
        Grammar {
            is_docs: |_| false,
            engine: Engine::Own(parse),
            trivia: Vec::new(),
            values: Vec::new(),
            kinds: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// Makes comments of the nodes whose kinds start with one of `prefixes`.
    pub fn with_trivia(mut self, prefixes: &[&str]) -> Grammar {
        self.trivia = self.kinds_where(|kind| prefixes.iter().any(|it| kind.starts_with(it)));
        self
    }

    pub fn with_values(mut self, keywords: &[&str]) -> Grammar {
        self.values = self.kinds_where(|kind| keywords.contains(&kind));
        self
    }

    fn kinds_where(&self, test: impl Fn(&str) -> bool) -> Vec<u16> {
        let kinds = (0..).zip(&self.kinds).filter(|(_, kind)| test(kind));
        kinds.map(|(id, _)| id).collect()
    }
}

pub type LazyGrammar = LazyLock<Grammar>;

pub struct Tree<'s> {
    grammar: &'static Grammar,
    kinds: Cow<'static, [&'static str]>,
    fields: Cow<'static, [&'static str]>,
    text: &'s str,
    /// In preorder, so a node's descendants follow it.
    nodes: Vec<Entry>,
    depth: u32,
    /// The first line that does not parse.
    pub error_line: Option<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    kind: u16,
    field: u16,
    named: bool,
    comment: bool,
    start: u32,
    end: u32,
    start_line: u32,
    end_line: u32,
    column: u32,
    parent: u32,
    /// The position after its last descendant.
    after: u32,
}

impl<'s> Tree<'s> {
    pub fn parse(grammar: &'static Grammar, text: &'s str) -> Result<Tree<'s>, Problem> {
        Tree::parse_repaired(grammar, text, text.as_bytes())
    }

    /// Parses `repaired`, a copy of `text` with the same offsets and lines. Nodes show `text`.
    pub fn parse_repaired(
        grammar: &'static Grammar,
        text: &'s str,
        repaired: &[u8],
    ) -> Result<Tree<'s>, Problem> {
        let skipped = |reason: String| Problem::Skipped { reason };
        let mut tree = Tree {
            grammar,
            kinds: Cow::Borrowed(&grammar.kinds),
            fields: Cow::Borrowed(&grammar.fields),
            text,
            nodes: Vec::new(),
            depth: 0,
            error_line: None,
        };
        match &grammar.engine {
            Engine::TreeSitter(language) => {
                let too_hard =
                    || skipped("parsing it takes more work than the limit allows".into());
                tree.copy(&parse_within_limits(language, repaired).ok_or_else(too_hard)?);
            }
            Engine::Own(parse) => tree.take_draft(&parse(&String::from_utf8_lossy(repaired))?),
        }
        if tree.depth > MAX_DEPTH {
            return Err(skipped(format!(
                "it nests more than {MAX_DEPTH} levels deep"
            )));
        }
        Ok(tree)
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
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

    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: 0,
        }
    }

    /// Runs `walk` on the root, with enough stack to recurse through the whole tree.
    pub fn walk<'t, T>(&'t self, walk: impl FnOnce(Node<'t>) -> T) -> T {
        let stack = (self.depth as usize + 8) * STACK_PER_LEVEL;
        stacker::maybe_grow(stack, stack, || walk(self.root()))
    }
}

fn parse_within_limits(language: &tree_sitter::Language, text: &[u8]) -> Option<tree_sitter::Tree> {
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

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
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

    /// The named children, error nodes included and comments not.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        self.tokens()
            .filter(|child| child.entry().named && !child.is_comment())
    }

    /// The named children of a kind.
    pub fn children_of(self, kind: &str) -> impl Iterator<Item = Node<'t>> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// Every node below this one, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        (self.index + 1..self.entry().after).map(move |index| self.at(index))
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
