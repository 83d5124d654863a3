//! Tests and their fixtures, as every test framework has them.

use rkg_graph::{DeclId, Exposure, Expr, ExprId, Name, SiteKind, Space, SymbolKind};

use super::Builder;
use crate::syntax::Node;

/// What the site of the fixtures that a test gets without asking is called.
const AUTOMATIC: &str = "automatic";

impl Builder {
    /// Makes the current symbol test code, for a framework whose fixtures are all hooks: a test,
    /// whose name is `at`, gets those around it, and a fixture runs for the tests around it.
    pub fn join_tests(&mut self, decl: DeclId, at: Node<'_>) {
        self.facts[self.symbol].test_only = true;
        match self.facts[self.symbol].kind {
            SymbolKind::Test => self.use_automatic_fixtures(at),
            SymbolKind::Fixture => self.run_for_each_test(decl),
            _ => {}
        }
    }

    /// Makes a fixture one that runs for every test in the current scope, in the scopes inside
    /// it, and in the subtypes of its type.
    pub fn run_for_each_test(&mut self, fixture: DeclId) {
        let value = self.named(fixture);
        self.offer_fixture(Name::default(), value);
    }

    /// Lets tests ask for `value` by name. Under the empty name they get it without asking.
    pub fn offer_fixture(&mut self, name: Name, value: ExprId) {
        self.bind(self.scope, name, Space::FIXTURE, value, Exposure::UNLISTED);
    }

    /// The fixture that `name` means in the current scope.
    pub fn fixture(&mut self, name: Name) -> ExprId {
        self.expr(Expr::Fixture {
            name,
            scope: self.scope,
            overridden: false,
        })
    }

    /// Joins the current symbol, a test whose name is `at`, to the fixtures that run for it.
    pub fn use_automatic_fixtures(&mut self, at: Node<'_>) {
        let fixtures = self.fixture(Name::default());
        self.named_site(SiteKind::Fixture, fixtures, at, AUTOMATIC.into());
    }
}
