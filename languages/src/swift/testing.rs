//! The tests and hooks of XCTest and Swift Testing.

use rkg_graph::SymbolKind;

use super::Walker;
use super::symbols::{has_attribute, has_modifier, is_private};
use super::types::is_type;
use crate::syntax::Node;

impl Walker {
    /// What a runner makes of a function, if anything.
    pub(super) fn part_in_tests(&self, function: Node<'_>, name: &str) -> Option<SymbolKind> {
        if has_attribute(function, "Test") {
            return Some(SymbolKind::Test);
        }
        let holder = function.parent()?.parent()?;
        match name {
            "setUp" | "setUpWithError" | "tearDown" | "tearDownWithError" | "invokeTest" => {
                let is_hook = has_modifier(function, "override") && self.may_be_test_case(holder);
                is_hook.then_some(SymbolKind::Fixture)
            }
            _ => {
                let is_test = name.starts_with("test")
                    && function.child("parameter").is_none()
                    && !function.children().any(|part| is_type(&part))
                    && !is_private(function)
                    && !has_modifier(function, "static")
                    && !has_modifier(function, "class")
                    && self.may_be_test_case(holder);
                is_test.then_some(SymbolKind::Test)
            }
        }
    }

    /// The base that leads to `XCTestCase` may be declared in another file.
    fn may_be_test_case(&self, holder: Node<'_>) -> bool {
        let is_named_so = |ty: Node<'_>| {
            let mut endings = ["TestCase", "Tests", "Test"].iter();
            endings.any(|ending| ty.text().ends_with(ending))
        };
        match holder.field("declaration_kind").map(Node::kind) {
            Some("class") => holder
                .children_of("inheritance_specifier")
                .next()
                .is_some_and(|base| self.imports_xctest || is_named_so(base)),
            Some("extension") => self.imports_xctest && !is_private(holder),
            _ => false,
        }
    }
}
