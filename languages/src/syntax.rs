//! Parsing, within limits, into a flat tree that is cheap to read.
//!
//! Every step through tree-sitter's own tree is a call into C, and finding a field scans the
//! children. So the tree is walked once with a cursor, copied into an array, and dropped.

pub mod draft;
mod node;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::LazyLock;

use rkg_graph::{Name, Problem};
use tree_sitter::{ParseOptions, Parser};

pub use self::node::Node;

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

    /// Makes named children of keywords that are values, such as `this`.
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
