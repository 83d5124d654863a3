//! Parsing into a flat [`Tree`] that is cheap to read, whichever parser a [`Grammar`] has.

pub mod draft;
mod grammar;
mod node;
mod sitter;

use std::borrow::Cow;

use rkg_graph::Problem;

use self::grammar::Engine;
pub use self::grammar::{Grammar, LazyGrammar};
pub use self::node::Node;
use self::sitter::parse_within_limits;

/// How deeply syntax may nest. Adapters recurse, on a stack that is sized to the tree.
const MAX_DEPTH: u32 = 4_000;
const STACK_PER_LEVEL: usize = 24 << 10;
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
