//! Macros that stand for a function's head, as GoogleTest's `TEST` and Catch2's `TEST_CASE` do.

use rkg_graph::{DeclId, DeclKind, ExprId, Name, SiteKind, Space, SymbolKind};

use super::macros::call_in;
use super::names::Path;
use super::symbols::Identity;
use super::{Home, Walker, repair};
use crate::builder::{NewSymbol, Walk};
use crate::spelling::is_in_word;
use crate::syntax::Node;

/// The methods that GoogleTest calls around the tests of a fixture.
pub(super) fn is_hook(name: &str) -> bool {
    let rest = name.strip_prefix("SetUp").or(name.strip_prefix("TearDown"));
    matches!(rest, Some("" | "TestSuite" | "TestCase"))
}

/// What a macro and its arguments make of the block after them.
struct Head<'t> {
    kind: SymbolKind,
    name: Name,
    suite: Name,
    /// The class that the block is a method of a subclass of.
    fixture: Option<Node<'t>>,
}

impl<'t> Head<'t> {
    fn of(word: &str, arguments: &[Node<'t>]) -> Head<'t> {
        let is_name =
            |it: &&Node<'_>| it.kind().ends_with("identifier") || it.kind() == "template_function";
        let is_title = |it: &&Node<'_>| it.kind().contains("string");
        let parts = || word.split('_');
        let is_test = parts().any(|part| part.ends_with("TEST") || part == "SCENARIO");
        let has_fixture = matches!(parts().next_back(), Some("F" | "P" | "METHOD"))
            || word.contains("FIXTURE")
            || word == "TYPED_TEST";
        let mut head = Head {
            kind: if is_test {
                SymbolKind::Test
            } else {
                SymbolKind::Function
            },
            name: word.into(),
            suite: Name::default(),
            fixture: arguments
                .first()
                .filter(is_name)
                .copied()
                .filter(|_| has_fixture),
        };
        match arguments {
            // A function of the oldest C, which has no type.
            _ if !repair::is_macro(word) => head.kind = SymbolKind::Function,
            _ if let Some(title) = arguments.iter().find(is_title).filter(|_| is_test) => {
                let text = title.text().trim_matches('"').replace("\\\"", "\"");
                head.name = text
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .as_str()
                    .into();
            }
            // Boost.Test has the name first.
            [name, fixture, ..] if word.contains("FIXTURE_TEST") => {
                (head.name, head.fixture) = (name.name(), Some(*fixture));
            }
            [suite, name] if is_name(&suite) && name.text().chars().all(is_in_word) => {
                (head.suite, head.name) = (Path::of(*suite).name(), name.name());
            }
            [name, ..] if is_name(&name) => head.name = Path::of(*name).name(),
            _ => {}
        }
        head
    }
}

impl Walker<'_> {
    pub(super) fn macro_with_body(&mut self, word: Node<'_>, body: Node<'_>) {
        let tree = self.reparse_use(word);
        let list = tree
            .as_ref()
            .and_then(|it| call_in(it.root())?.field("arguments"));
        let arguments: Vec<_> = list.into_iter().flat_map(Node::children).collect();
        let head = Head::of(word.text(), &arguments);
        self.in_block(|this| {
            let decl = this.b.decl(head.name, DeclKind::Function);
            this.head_symbol(decl, &head, word, body);
            if repair::is_macro(word.text()) {
                let named = this.b.lookup(word.name(), Space::MACRO);
                this.b.site(SiteKind::Read, named, word);
            } else {
                this.b
                    .set_signature(decl, Vec::new(), ExprId::UNKNOWN)
                    .lenient = true;
                this.bind_decl(decl, Space::FUNCTION, word);
                let link_name = super::linking::link_name("", "");
                this.link(decl, &link_name, true, word);
            }
            if let Some(fixture) = head.fixture {
                this.enter_fixture(fixture, word.text().contains("TYPED"));
            }
            if head.kind == SymbolKind::Test {
                this.b.join_tests(decl, word);
            }
            this.in_function(|this| this.statement(body));
        });
    }

    fn head_symbol(&mut self, decl: DeclId, head: &Head<'_>, word: Node<'_>, body: Node<'_>) {
        let new = NewSymbol {
            kind: head.kind,
            name: word,
            node: body,
            body: Some(body),
            start: word.parent(),
        };
        let identity = Identity {
            outer: &head.suite,
            shape: "()",
            is_definition: true,
        };
        self.enter_symbol(decl, new, &identity);
        let written = self.text.get(word.range().start..body.range().start);
        self.b
            .set_header(self.b.symbol, written.unwrap_or_default());
    }

    /// The body of a test with a fixture is a method of a class that is derived from it.
    fn enter_fixture(&mut self, fixture: Node<'_>, is_generic: bool) {
        let path = Path::of(fixture);
        let mut named = self.path(&path, Space::TYPE);
        self.b.site(SiteKind::Read, named, path.identifier());
        if is_generic {
            named = self.b.apply(named, &[ExprId::UNKNOWN]);
        }
        let construction = self.b.call(named, &[]);
        self.b
            .site(SiteKind::Implicit, construction, path.identifier());
        let class = self.b.decl(Name::default(), DeclKind::Type);
        self.b.facts[class].bases = Box::new([self.b.instance(named)]);
        self.b.scope = self.b.member_scope(class);
        self.enter_class(class);
    }

    /// Makes a method one that runs for the tests of its class.
    pub(super) fn hook(&mut self, decl: DeclId, name: Node<'_>) {
        if let Home::Class(class) = self.at.home
            && let Some(members) = self.b.facts[class].members
        {
            self.in_scope(members, |this| this.b.join_tests(decl, name));
        }
    }
}
