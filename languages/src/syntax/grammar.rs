//! A grammar: what parses a language, and how its kinds of node are read.

use std::sync::LazyLock;

use rkg_graph::Name;

use super::{Node, draft};

pub struct Grammar {
    /// Whether a node that is no comment is only there to be read.
    pub is_docs: fn(Node<'_>) -> bool,
    /// Whether a node that counts as a comment still changes what is built.
    pub is_directive: fn(Node<'_>) -> bool,
    pub(super) engine: Engine,
    /// The kinds that count as comments, though the grammar does not mark them so.
    pub(super) trivia: Vec<u16>,
    /// The keywords that count as named nodes, since each is a whole expression.
    pub(super) values: Vec<u16>,
    pub(super) kinds: Vec<&'static str>,
    pub(super) fields: Vec<&'static str>,
}

pub(super) enum Engine {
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
            is_directive: |_| false,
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
            is_directive: |_| false,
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
