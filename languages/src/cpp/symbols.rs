//! Symbols, with their docs. The declarations of one thing in one file are places of one symbol.

use rkg_graph::{DeclId, SymbolIndex, Visibility};

use super::{C_SOURCE, Home, SOURCE, Walker, joined};
use crate::builder::NewSymbol;
use crate::comments::clean_doc;
use crate::syntax::Node;

/// A symbol that may get more places.
#[derive(Clone, Copy)]
pub(super) struct Twin {
    symbol: SymbolIndex,
    /// Of the place that is shown.
    standing: Standing,
}

/// The greatest is the place to show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    is_definition: bool,
    is_usual: bool,
}

/// What makes two declarations those of one thing.
pub(super) struct Identity<'a> {
    /// The qualifiers that are written before its name.
    pub outer: &'a str,
    /// Tells overloads apart, and a type from a function.
    pub shape: &'a str,
    pub is_definition: bool,
}

impl Identity<'_> {
    pub fn defining(shape: &str) -> Identity<'_> {
        Identity {
            outer: "",
            shape,
            is_definition: true,
        }
    }
}

impl Walker<'_> {
    /// The namespaces and classes around a name that is written after `outer`.
    pub(super) fn full_path(&self, outer: &str) -> String {
        let around = joined(&self.namespace(), &self.at.classes.unwrap_or_default());
        joined(&around, outer).to_string()
    }

    /// Makes `decl` a symbol or a place of one, and that symbol the current one.
    pub(super) fn enter_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'_>,
        identity: &Identity<'_>,
    ) {
        let standing = Standing {
            is_definition: identity.is_definition,
            is_usual: self.is_usual(new.name),
        };
        let (path, name) = (self.full_path(identity.outer), self.b.facts[decl].name);
        let key = (
            self.at.function,
            format!("{path} {name} {}", identity.shape),
        );
        // Two definitions that one build has differ in what is not seen here, as templates may.
        let is_whole = |it: Standing| it.is_definition && it.is_usual;
        let twin = self.twins.get(&key).copied();
        let twin = match twin.filter(|twin| !(is_whole(twin.standing) && is_whole(standing))) {
            Some(twin) => Twin {
                symbol: (self.b).extend_symbol(twin.symbol, decl, new, standing > twin.standing),
                standing: standing.max(twin.standing),
            },
            None => {
                let symbol = self.b.symbol(decl, new);
                if !identity.outer.is_empty() {
                    (self.b).qualify(symbol, identity.outer.replace("::", ".").as_str().into());
                }
                Twin { symbol, standing }
            }
        };
        self.twins.insert(key, twin);
        self.b.symbol = twin.symbol;
        self.b.facts[twin.symbol].is_only_declared = !twin.standing.is_definition;
        if self.b.facts[twin.symbol].doc.is_none() {
            self.b.facts[twin.symbol].doc = self.doc(new.start.unwrap_or(new.node));
        }
        if self.at.is_anonymous && self.at.home == Home::Namespace {
            self.keep_to_file();
        }
    }

    /// Gives the current symbol internal linkage. A header's are in every file that includes it.
    pub(super) fn keep_to_file(&mut self) {
        if matches!(self.file_type, C_SOURCE | SOURCE) {
            let symbol = self.b.symbol;
            self.b.facts[symbol].visibility = Visibility::File;
        }
    }

    /// The comments that stand right above a declaration.
    fn doc(&self, declaration: Node<'_>) -> Option<String> {
        let mut start = declaration.range().start;
        let mut comments = Vec::new();
        for comment in declaration.comments_before() {
            let gap = self.text.get(comment.range().end..start)?;
            let mut between = gap.split('\n').skip(1).map(str::trim).peekable();
            let mut is_apart = false;
            while let Some(line) = between.next() {
                is_apart |= line.starts_with('#') || line.is_empty() && between.peek().is_some();
            }
            start = comment.range().start;
            let before = self.text.get(..start)?.trim_end_matches([' ', '\t']);
            if is_apart || !(before.is_empty() || before.ends_with('\n')) {
                break;
            }
            comments.push(comment.text());
        }
        clean_doc(comments.into_iter().rev().flat_map(comment_lines))
    }
}

fn comment_lines(comment: &str) -> impl Iterator<Item = &str> {
    let text = match comment.strip_prefix("/*") {
        Some(block) => block.trim_end_matches('/').trim_end_matches('*'),
        None => comment.trim_start_matches('/'),
    };
    let lines = text.strip_prefix('!').unwrap_or(text).split('\n');
    lines.map(|line| match line.trim_start().strip_prefix('*') {
        Some(rest) => rest.trim_start_matches('*'),
        None => line,
    })
}
