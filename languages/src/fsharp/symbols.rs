//! What every declaration has: a symbol, docs, attributes, and perhaps a twin under `#else`.

use rkg_graph::{DeclId, ExprId, Name, SiteKind, Space, SymbolIndex, Visibility};
use rustc_hash::FxHashMap;

use super::Walker;
use super::names::{self, last_name, plain, short_attribute};
use crate::builder::{NewSymbol, Walk};
use crate::comments::clean_doc;
use crate::syntax::Node;

/// The declarations that a conditional directive may have a second version of.
#[derive(Default)]
pub(super) struct Twins {
    /// The lines on which a branch ends, in order.
    branches: Vec<u32>,
    /// By parent, name and distinction, the latest symbol and its line.
    latest: FxHashMap<(SymbolIndex, Name, String), (SymbolIndex, u32)>,
}

impl Twins {
    pub fn note_branch(&mut self, line: u32) {
        self.branches.push(line);
    }

    fn are_apart(&self, one: u32, other: u32) -> bool {
        let branch = |line| self.branches.partition_point(|end| *end < line);
        branch(one) != branch(other)
    }
}

pub(super) fn attributes(node: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let lists = node.children_of("annotation");
    lists.flat_map(Node::children).filter_map(|attribute| {
        let name = last_name(attribute.field("type")?)?;
        Some((short_attribute(name.text()), attribute))
    })
}

pub(super) fn has_attribute(node: Node<'_>, name: &str) -> bool {
    attributes(node).any(|(other, _)| other == name)
}

/// The text of a string literal, as it is written.
pub(super) fn string_text(node: Node<'_>) -> Option<&str> {
    let quoted = node.text().trim_start_matches(['@', '$']);
    let mut quotes = ["\"\"\"", "\""].iter().filter(|_| node.kind() == "string");
    quotes.find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote))
}

/// The `///` comments before a declaration or among its attributes.
pub(super) fn documentation(node: Node<'_>) -> Option<String> {
    let head = node
        .tokens()
        .take_while(|it| it.role().is_empty() || it.role() == "keyword");
    let head = head.flat_map(|it| it.subtree());
    let name = node.field("name").into_iter().flat_map(Node::descendants);
    let comments = head.chain(name).filter(|it| it.is_comment());
    let lines = comments.filter_map(|it| it.text().strip_prefix("///"));
    let text = lines
        .filter(|it| !it.starts_with('/'))
        .collect::<Vec<_>>()
        .join("\n");
    let text = text.replace("<summary>", "").replace("</summary>", "");
    clean_doc(text.lines())
}

impl Walker {
    /// Makes `decl` a symbol, or one more place of its twin.
    pub(super) fn new_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'_>,
        distinction: &str,
    ) -> SymbolIndex {
        let key = (
            self.b.symbol,
            self.b.facts[decl].name,
            distinction.to_owned(),
        );
        let line = new.name.line();
        if let Some(&(twin, earlier)) = self.twins.latest.get(&key)
            && self.twins.are_apart(earlier, line)
            && self.b.facts[twin].kind == new.kind
        {
            return self.b.extend_symbol(twin, decl, new, false);
        }
        let symbol = self.b.symbol(decl, new);
        if !self.twins.branches.is_empty() {
            self.twins.latest.insert(key, (symbol, line));
        }
        if !distinction.is_empty() {
            self.b.distinguish(symbol, distinction);
        }
        self.b.facts[symbol].doc = documentation(new.node);
        // After a type's name, the keyword is its constructor's.
        let mut before_name = new.node.tokens().take_while(|it| it.role() != "name");
        if before_name.any(|it| it.kind() == "private") {
            self.b.facts[symbol].visibility = Visibility::File;
        }
        symbol
    }

    /// Walks the attributes of the declaration `node`, and what is inside it.
    pub(super) fn in_symbol<T>(
        &mut self,
        symbol: SymbolIndex,
        node: Node<'_>,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.as_symbol(symbol, |this| {
            for list in node.children_of("annotation") {
                this.attributes_in(list, SiteKind::Decorator);
            }
            walk(this)
        })
    }

    pub(super) fn as_symbol<T>(
        &mut self,
        symbol: SymbolIndex,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.inside(symbol, |this| this.in_block(walk))
    }

    pub(super) fn attributes_in(&mut self, list: Node<'_>, kind: SiteKind) {
        for attribute in list.children() {
            if let Some(path) = attribute.field("type")
                && let Some(name) = last_name(path)
            {
                let value = self.qualified(path, names::of_attribute(&plain(name)), Space::TYPE);
                self.b.named_site(kind, value, name, plain(name));
            }
            if let Some(arguments) = attribute.field("arguments") {
                self.expression(arguments);
            }
        }
    }

    /// In a signature file, makes the current symbol a lesser place of `main`.
    pub(super) fn join_implementation(&mut self, main: Option<ExprId>, name: Node<'_>) {
        if let Some(main) = main {
            self.b.named_site(SiteKind::PartOf, main, name, plain(name));
            let symbol = self.b.symbol;
            self.b.facts[symbol].is_only_declared = true;
        }
    }
}
