//! The tests that other crates' and other files' macros make, and rstest's fixtures.
//!
//! A file is read alone, so the definition of such a macro is not at hand. Its invocation is taken
//! for a test by its shape.

use rkg_graph::{DeclKind, SiteKind, SymbolIndex, SymbolKind};

use super::attributes::Preface;
use super::macros::inner_tokens;
use super::{PATHS, Walker};
use crate::builder::NewSymbol;
use crate::syntax::Node;

impl Walker {
    /// The test that an invocation such as `check!(empty_input, "", 0)` declares: one that stands
    /// among a module's items and starts with a function's name, where the module is for tests or
    /// the macro's name says so.
    pub(super) fn test_by_shape(
        &mut self,
        invocation: Node<'_>,
        macro_name: &str,
        arguments: Node<'_>,
    ) -> Option<SymbolIndex> {
        let around = &self.b.facts[self.b.symbol];
        let is_item = around.kind == SymbolKind::Module && self.holder.is_none();
        if !is_item || !(around.test_only || says_test(macro_name)) {
            return None;
        }
        let [name, next, ..] = inner_tokens(arguments)[..] else {
            return None;
        };
        let is_named = name.kind() == "identifier" && !name.text().contains(char::is_uppercase);
        let is_set_off = matches!(next.kind(), "," | ":" | "=>") || next.text().starts_with('{');
        (is_named && is_set_off).then(|| self.unbound_test(name, invocation))
    }

    /// Reads the `#[test] fn name(...) {...}` at the start of tokens that are not Rust, as
    /// `proptest!` has them. Returns how many tokens that took.
    pub(super) fn test_among_tokens(&mut self, tokens: &[Node<'_>]) -> Option<usize> {
        let [hash, attribute, ..] = *tokens else {
            return None;
        };
        if hash.kind() != "#" || attribute.text() != "[test]" {
            return None;
        }
        let is_body = |token: &Node<'_>| token.text().starts_with('{');
        let tokens = &tokens[..=tokens.iter().take(MAX_HEADER).position(is_body)?];
        let keyword = tokens.iter().position(|token| token.kind() == "fn")?;
        let (name, body) = (*tokens.get(keyword + 1)?, *tokens.last()?);
        if name.kind() != "identifier" {
            return None;
        }
        let test = self.unbound_test(name, body);
        let location = &mut self.b.facts[test].locations[0];
        (location.span.start_line, location.header_end_line) = (hash.line(), body.line());

        let outer = std::mem::replace(&mut self.b.symbol, test);
        let block = self.b.open_block();
        for group in &tokens[keyword + 2..] {
            if group.kind() == "token_tree" {
                self.token_tree(*group);
            }
        }
        self.b.close_block(block);
        self.b.symbol = outer;
        Some(tokens.len())
    }

    /// It is bound to no name, so that a wrong guess changes no other edge.
    fn unbound_test(&mut self, name: Node<'_>, node: Node<'_>) -> SymbolIndex {
        let decl = self.b.decl(name.name(), DeclKind::Function);
        let index = self
            .b
            .symbol(decl, NewSymbol::new(SymbolKind::Test, name, node));
        let symbol = &mut self.b.facts[index];
        symbol.signature = format!("fn {}", name.text());
        symbol.locations[0].header_end_line = name.line();
        symbol.test_only = true;
        index
    }

    /// rstest fills each parameter with the fixture of its name.
    pub(super) fn use_rstest_fixtures(&mut self, function: Node<'_>, preface: &Preface<'_>) {
        if preface.find("rstest").or(preface.find("fixture")).is_none() {
            return;
        }
        let names = function.children_in("parameters");
        for name in names.filter_map(|parameter| parameter.field("pattern")) {
            let fixture = self.b.lookup(name.name(), PATHS);
            self.b.site(SiteKind::Fixture, fixture, name);
        }
    }
}

/// How many tokens may stand between a test's first attribute and its body.
const MAX_HEADER: usize = 64;

/// Whether one of the words in a macro's or an attribute's name is or ends in `test`.
pub(super) fn says_test(name: &str) -> bool {
    const OTHER_WORDS: [&str; 6] = [
        "attest", "contest", "fastest", "greatest", "latest", "shortest",
    ];
    let is_test = |word: &str| {
        let word = word.trim_end_matches('s');
        word.ends_with("test") && !OTHER_WORDS.contains(&word)
    };
    name.split('_').any(is_test)
}
