//! The tests and hooks of JUnit 3, 4 and 5, of TestNG and of kotlin.test.

use rkg_graph::{SiteKind, Space, SymbolKind};

use super::Walker;
use super::classes::{has_modifier, modifiers};
use crate::syntax::Node;

/// What an annotation makes of a method for a runner. A bare one has no arguments.
pub(crate) fn part_by_annotation(name: &str, is_bare: bool) -> Option<SymbolKind> {
    match name {
        "Test" | "ParameterizedTest" | "RepeatedTest" | "TestFactory" | "TestTemplate"
        | "Theory" => Some(SymbolKind::Test),
        "BeforeEach" | "AfterEach" | "BeforeAll" | "AfterAll" | "BeforeClass" | "AfterClass"
        | "BeforeMethod" | "AfterMethod" | "BeforeTest" | "AfterTest" => Some(SymbolKind::Fixture),
        // AspectJ's annotations of these names take a pointcut.
        "Before" | "After" if is_bare => Some(SymbolKind::Fixture),
        _ => None,
    }
}

/// JUnit 3 goes by the names of a `TestCase`'s methods that take nothing and give nothing.
pub(crate) fn part_by_name(superclass: &str, name: &str, is_public: bool) -> Option<SymbolKind> {
    match name {
        _ if !superclass.ends_with("TestCase") && !superclass.ends_with("Test") => None,
        "setUp" | "tearDown" => Some(SymbolKind::Fixture),
        _ => (name.starts_with("test") && is_public).then_some(SymbolKind::Test),
    }
}

/// What a runner makes of a method, if anything.
pub(super) fn part_in_tests(method: Node<'_>) -> Option<SymbolKind> {
    let marked = annotations(method)
        .find_map(|(name, node)| part_by_annotation(name, node.kind() != "annotation"));
    marked.or_else(|| {
        let superclass = method.parent()?.parent()?.field("superclass")?.text();
        let takes_nothing = method.field("parameters")?.first_child().is_none();
        let is_plain = takes_nothing && method.field("type")?.text() == "void";
        let name = method.field("name").filter(|_| is_plain)?.text();
        part_by_name(superclass, name, has_modifier(method, "public"))
    })
}

/// Each annotation, after the last part of its name.
fn annotations(method: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let all = modifiers(method).into_iter().flat_map(Node::children);
    all.filter_map(|node| Some((node.field("name")?.text().rsplit('.').next()?, node)))
}

impl Walker {
    /// Joins a parameterised test to the methods that its `@MethodSource` names.
    pub(super) fn use_method_sources(&mut self, test: Node<'_>) {
        let sources = annotations(test).filter(|(name, _)| *name == "MethodSource");
        let parts = sources.flat_map(|(_, source)| source.descendants());
        for name in parts.filter(|part| part.kind() == "string_fragment") {
            let method = self.b.lookup(name.name(), Space::FUNCTION);
            self.b.site(SiteKind::Read, method, name);
        }
    }
}
