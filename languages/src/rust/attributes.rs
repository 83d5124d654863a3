//! What stands before an item: its attributes and doc comments.

use rkg_graph::{ExprId, Name, SiteKind, Space, SymbolKind};

use super::Walker;
use super::testing::says_test;
use super::types::last_name;
use crate::comments::{clean_doc, unstarred};
use crate::syntax::Node;

#[derive(Default)]
pub(super) struct Preface<'t> {
    /// The `attribute` inside each `#[...]`.
    attributes: Vec<Node<'t>>,
    docs: Vec<Node<'t>>,
}

/// The named children of a list, each with what stands before it.
pub(super) fn prefaced<'t>(list: Node<'t>) -> Vec<(Preface<'t>, Node<'t>)> {
    let mut entries = Vec::new();
    let mut preface = Preface::default();
    let mut named = list.children().peekable();
    for token in list.tokens() {
        if token.is_comment() && token.field("outer").is_some() {
            preface.docs.push(token);
        }
        if named.next_if_eq(&token).is_none() {
            continue;
        }
        match token.kind() {
            "attribute_item" => preface.attributes.extend(token.first_child()),
            "inner_attribute_item" | "empty_statement" | "label" => {}
            _ => entries.push((std::mem::take(&mut preface), token)),
        }
    }
    entries
}

impl<'t> Preface<'t> {
    /// The `#![...]` and `//!` inside a module.
    pub fn within(list: Node<'t>) -> Preface<'t> {
        let inner = list.children_of("inner_attribute_item");
        let is_doc = |token: &Node<'t>| token.is_comment() && token.field("inner").is_some();
        Preface {
            attributes: inner.filter_map(Node::first_child).collect(),
            docs: list.tokens().filter(is_doc).collect(),
        }
    }

    pub fn start(&self) -> Option<Node<'t>> {
        self.attributes.first().copied()
    }

    pub fn doc(&self) -> Option<String> {
        let mut lines = Vec::new();
        for comment in &self.docs {
            let text = comment.field("doc").map_or("", Node::text);
            if comment.kind() == "line_comment" {
                lines.push(text);
                continue;
            }

            lines.extend(text.lines().map(unstarred));
        }
        clean_doc(lines.into_iter())
    }

    pub fn find(&self, name: &str) -> Option<Node<'t>> {
        let mut attributes = self.attributes.iter().copied();
        attributes.find(|attribute| attribute_name(*attribute) == name)
    }

    /// Whether the item is a test, or is compiled only for tests.
    pub fn is_test_only(&self) -> bool {
        self.attributes.iter().any(|attribute| {
            let arguments = attribute.field("arguments");
            match attribute_name(*attribute) {
                "cfg" => arguments.is_some_and(requires_test),
                name => matches!(name, "bench" | "fixture") || marks_test(name),
            }
        })
    }

    /// What a runner makes of the function, if anything.
    pub fn part_in_tests(&self) -> Option<SymbolKind> {
        let mut names = self.attributes.iter().map(|one| attribute_name(*one));
        names.find_map(|name| match name {
            "fixture" => Some(SymbolKind::Fixture),
            _ => marks_test(name).then_some(SymbolKind::Test),
        })
    }

    /// The files that `#[path]` names, on its own or under `#[cfg_attr]`.
    pub fn paths(&self) -> Vec<&'t str> {
        let mut paths = Vec::new();
        for attribute in &self.attributes {
            if matches!(attribute_name(*attribute), "path" | "cfg_attr") {
                let strings = attribute.descendants().filter(|node| {
                    let mut before = node.preceding().map(Node::text);
                    node.kind() == "string_literal" && before.nth(1) == Some("path")
                });
                paths.extend(strings.filter_map(Node::first_child).map(Node::text));
            }
        }
        paths
    }

    /// The segments of each path in a `derive(...)`, on its own or under `#[cfg_attr]`.
    fn derives(&self) -> Vec<Vec<Node<'t>>> {
        let mut derives = Vec::new();
        for node in self.attributes.iter().flat_map(|one| one.descendants()) {
            let follows_derive = || node.preceding().next().map(Node::text) == Some("derive");
            if node.kind() == "token_tree" && follows_derive() {
                let tokens: Vec<_> = node.tokens().collect();
                for path in tokens.split(|token| token.kind() == ",") {
                    let segments = path.iter().filter(|token| token.kind() == "identifier");
                    derives.push(segments.copied().collect());
                }
            }
        }
        derives
    }
}

fn attribute_name(attribute: Node<'_>) -> &str {
    let path = attribute.first_child();
    path.map_or("", |path| last_name(path).text())
}

/// `test`, `tokio::test`, `rstest`, `test_case`, `wasm_bindgen_test` and their like.
fn marks_test(attribute: &str) -> bool {
    says_test(attribute) || attribute == "quickcheck"
}

/// Whether a `cfg` predicate is `test`, or an `all` that holds it.
fn requires_test(predicates: Node<'_>) -> bool {
    let mut previous = "";
    predicates.children().any(|child| {
        let within_all = previous == "all" && requires_test(child);
        previous = child.text();
        within_all || previous == "test"
    })
}

impl Walker {
    /// Records the attributes of the current symbol.
    pub(super) fn decorate(&mut self, preface: &Preface<'_>) {
        for path in preface.attributes.iter().filter_map(|a| a.first_child()) {
            if path.text() != "derive" {
                let named = self.path(path, Space::MACRO);
                let named = self.or_library(named, last_name(path).name());
                self.b
                    .named_site(SiteKind::Decorator, named, last_name(path), path.name());
            }
        }
    }

    /// Records the derives of the type `own`, and returns the traits that they implement.
    pub(super) fn derives(
        &mut self,
        preface: &Preface<'_>,
        own: ExprId,
        name: Name,
    ) -> Vec<ExprId> {
        let mut bases = Vec::new();
        for segments in preface.derives() {
            let Some((last, before)) = segments.split_last() else {
                continue;
            };
            let [derive, implemented] = [Space::MACRO, Space::TYPE].map(|space| {
                let named = self.segments(before, *last, space);
                self.or_library(named, last.name())
            });
            let written: Vec<_> = segments.iter().map(|segment| segment.text()).collect();
            let written = Name::from(&written.join("::"));
            self.b
                .named_site(SiteKind::Decorator, derive, *last, written);
            if written != name {
                // A library's trait is given the type, since its functions may return one.
                let implemented = self.b.apply(implemented, &[own]);
                bases.push(self.b.instance(implemented));
            }
        }
        bases
    }

    fn segments(&mut self, before: &[Node<'_>], last: Node<'_>, space: Space) -> ExprId {
        let Some((first, middle)) = before.split_first() else {
            return self.b.lookup(last.name(), space);
        };
        let mut of = self.path(*first, Space::TYPE);
        for segment in middle {
            of = self.b.member(of, segment.name(), Space::TYPE);
        }
        self.b.member(of, last.name(), space)
    }

    /// `named`, or else something of that name that the compiler or a `#[macro_use]` supplies.
    pub(super) fn or_library(&mut self, named: ExprId, name: Name) -> ExprId {
        let library = self.b.builtin("__library");
        let supplied = self.b.member(library, name, Space::MACRO);
        self.b.first_of(&[named, supplied])
    }
}
