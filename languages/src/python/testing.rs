//! The tests and fixtures of pytest and unittest.
//!
//! pytest fills each plain parameter of a test or a fixture with the fixture of that name, unless
//! a `parametrize` mark gives it values.

use rkg_graph::{DeclId, Expr, ExprId, Name, SiteKind, SymbolKind};

use super::expressions::{last_name, plain_string};
use super::imports::imported_modules;
use super::parameters::DeclaredParameter;
use super::{Frame, Walker};
use crate::syntax::Node;

/// The methods that a runner calls around each test of their class.
const CLASS_HOOKS: [&str; 10] = [
    "setUp",
    "tearDown",
    "setUpClass",
    "tearDownClass",
    "asyncSetUp",
    "asyncTearDown",
    "setup_method",
    "teardown_method",
    "setup_class",
    "teardown_class",
];

/// The functions that a runner calls around the tests of their module.
const MODULE_HOOKS: [&str; 6] = [
    "setUpModule",
    "tearDownModule",
    "setup_module",
    "teardown_module",
    "setup_function",
    "teardown_function",
];

/// What a function is to a test runner.
#[derive(Clone, Copy)]
pub(super) enum Part<'t> {
    Test,
    /// With its `fixture` decorator.
    Fixture(Node<'t>),
    Hook,
}

impl Part<'_> {
    pub(super) fn kind(self) -> SymbolKind {
        match self {
            Part::Test => SymbolKind::Test,
            Part::Fixture(_) | Part::Hook => SymbolKind::Fixture,
        }
    }
}

impl<'t> Walker<'t> {
    pub(super) fn part_in_tests(&self, node: Node<'t>) -> Option<Part<'t>> {
        let name = node.field("name")?.text();

        if node.kind() != "function_definition" || self.frames.iter().any(Frame::is_function) {
            return None;
        }
        if let Some(decorator) = decorators(node).find(|one| is_fixture_decorator(*one)) {
            return Some(Part::Fixture(decorator));
        }
        let class = enclosing_classes(node).next();
        let is_test_case = class.is_some_and(inherits_test_case);
        let hooks: &[&str] = match class {
            Some(_) => &CLASS_HOOKS,
            None => &MODULE_HOOKS,
        };
        if !self.is_test_file && !is_test_case {
            None
        } else if hooks.contains(&name) {
            Some(Part::Hook)
        } else {
            (name.starts_with("test") && class.is_none_or(may_hold_tests)).then_some(Part::Test)
        }
    }

    /// Offers a fixture to the tests around it, or joins a test to those that no parameter names.
    pub(super) fn wire(&mut self, part: Part<'t>, node: Node<'t>, decl: DeclId) {
        self.b.facts[self.b.symbol].test_only = true;
        match part {
            Part::Hook => self.b.run_for_each_test(decl),
            Part::Fixture(decorator) => {
                let value = self.b.named(decl);
                self.b.offer_fixture(fixture_name(decorator, node), value);
                if keyword(decorator, "autouse").is_some_and(|value| value.kind() == "true") {
                    self.b.run_for_each_test(decl);
                }
            }
            Part::Test => {
                self.b
                    .use_automatic_fixtures(node.field("name").unwrap_or(node));
                for name in marks(node, "usefixtures").flat_map(strings_in) {
                    let fixture = self.b.fixture(name.name());
                    self.b.site(SiteKind::Fixture, fixture, name);
                }
            }
        }
    }

    /// Gives each parameter that pytest fills its fixture's type, unless it has one written.
    pub(super) fn fill_parameters(
        &mut self,
        part: Part<'t>,
        node: Node<'t>,
        parameters: &mut [DeclaredParameter<'t>],
    ) {
        let own_name = match part {
            Part::Hook => return,
            Part::Test => None,
            Part::Fixture(decorator) => Some(fixture_name(decorator, node)),
        };
        let given: Vec<_> = marks(node, "parametrize").flat_map(parametrised).collect();
        for parameter in parameters {
            let outside = parameter.outside;
            if outside.optional || outside.variadic.is_some() || given.contains(&&*outside.name) {
                continue;
            }
            let fixture = self.b.expr(Expr::Fixture {
                name: outside.name,
                scope: self.b.scope,
                overridden: own_name == Some(outside.name),
            });
            self.b.site(SiteKind::Fixture, fixture, parameter.name);
            if outside.value == ExprId::UNKNOWN {
                parameter.inside = self.b.expr(Expr::Result(fixture));
            }
        }
    }

    /// Notes what a module's or a class's `pytestmark`, or `pytest_plugins`, brings its tests.
    pub(super) fn note_pytest_setting(&mut self, target: Node<'t>, value: Node<'t>) {
        match target.text() {
            "pytest_plugins" => {
                for path in strings_in(value) {
                    let plugin = self.b.module(path.text());
                    self.b.offer_fixture(Name::default(), plugin);
                }
            }
            "pytestmark" => {
                let parts = std::iter::once(value).chain(value.children());
                let uses = parts.filter(|part| is_mark(*part, "usefixtures"));
                for name in uses.flat_map(strings_in) {
                    let fixture = self.b.fixture(name.name());
                    self.b.offer_fixture(Name::default(), fixture);
                }
            }
            _ => {}
        }
    }
}

/// Whether a module imports pytest, and so holds tests whatever it is called.
pub(super) fn imports_pytest(root: Node<'_>) -> bool {
    imported_modules(root).any(|module| module == "pytest")
}

fn decorators(definition: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let whole = definition.parent();
    let whole = whole.filter(|whole| whole.kind() == "decorated_definition");
    let children = whole.into_iter().flat_map(Node::children);
    let decorators = children.filter(|child| child.kind() == "decorator");
    decorators.filter_map(Node::first_child)
}

fn enclosing_classes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors()
        .filter(|node| node.kind() == "class_definition")
}

fn inherits_test_case(class: Node<'_>) -> bool {
    let mut bases = class.children_in("superclasses");
    bases.any(|base| last_name(base).text().ends_with("TestCase"))
}

/// A base may be a `TestCase` under any name, and a mixin lends its tests to others.
fn may_hold_tests(class: Node<'_>) -> bool {
    let name = class.field("name").map_or("", Node::text);
    name.contains("Test") || name.contains("Mixin") || class.field("superclasses").is_some()
}

fn is_fixture_decorator(decorator: Node<'_>) -> bool {
    let function = decorator.field("function").unwrap_or(decorator);
    matches!(last_name(function).text(), "fixture" | "yield_fixture")
}

fn fixture_name(decorator: Node<'_>, function: Node<'_>) -> Name {
    let given = keyword(decorator, "name").and_then(plain_string);
    let name = given.or(function.field("name"));
    name.map(Node::name).unwrap_or_default()
}

fn is_mark(node: Node<'_>, mark: &str) -> bool {
    let function = node.field("function");
    function.is_some_and(|function| last_name(function).text() == mark)
}

/// The marks of one name on a function and on the classes around it.
fn marks<'t>(function: Node<'t>, mark: &'static str) -> impl Iterator<Item = Node<'t>> {
    let marked = std::iter::once(function).chain(enclosing_classes(function));
    let all = marked.flat_map(decorators);
    all.filter(move |decorator| is_mark(*decorator, mark))
}

/// The parameters that a `parametrize` mark fills. Indirect ones go through their fixtures.
fn parametrised(mark: Node<'_>) -> Vec<&str> {
    let first = mark.field("arguments").and_then(Node::first_child);
    let names = keyword(mark, "argnames").or(first).into_iter();
    let names = names
        .flat_map(strings_in)
        .flat_map(|one| one.text().split(','));
    let is_direct = |name: &&str| match keyword(mark, "indirect") {
        Some(all) if all.kind() == "true" => false,
        Some(some) => !strings_in(some).any(|one| one.text() == *name),
        None => true,
    };
    names.map(str::trim).filter(is_direct).collect()
}

fn keyword<'t>(call: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut arguments = call.field("arguments")?.children();
    let is_named = |one: &Node<'t>| one.field("name").is_some_and(|label| label.text() == name);
    arguments.find(is_named)?.field("value")
}

fn strings_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.subtree().filter_map(plain_string)
}
