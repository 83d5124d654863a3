//! The blocks of Jest, Vitest, Mocha, Playwright, Deno and `node:test`: `describe`, `it`, and the
//! hooks around them. Each is a symbol, named by its title as that is written.

use rkg_graph::{DeclKind, Name, SymbolKind};

use super::Walker;
use super::expressions::{is_function, uncast};
use crate::builder::NewSymbol;
use crate::syntax::Node;

/// How much of a title is kept. What is cut stands as something to be filled in.
const MAX_TITLE: usize = 200;

/// The members that make a block of the same kind as the one that they follow.
const MODIFIERS: [&str; 16] = [
    "only",
    "skip",
    "ignore",
    "todo",
    "each",
    "for",
    "concurrent",
    "sequential",
    "serial",
    "parallel",
    "shuffle",
    "failing",
    "fails",
    "fixme",
    "runIf",
    "skipIf",
];

impl<'t> Walker<'t> {
    /// Moves into a new symbol if the call is a block of tests.
    pub(super) fn enter_test_block(&mut self, call: Node<'t>, callee: Node<'t>) {
        let Some((kind, word)) = self.block_named_by(callee) else {
            return;
        };
        let arguments: Vec<_> = call.children_in("arguments").collect();
        let mut values = arguments.iter().map(|one| uncast(*one));
        let function = values.find(|one| is_function(*one));
        let name = match (kind, &arguments[..]) {
            (SymbolKind::Fixture, [_, ..]) if function.is_some() => word.name(),
            (SymbolKind::Fixture, _) => return,
            (_, [first, ..]) if is_function(*first) => return,
            (_, [first, _, ..]) if function.is_some() => title(*first),
            // `it("adds", check)` is told from `test("a", text)` by standing alone in a suite.
            (_, [first, _, ..]) if self.is_statement_of_suite(call) => title(*first),
            _ => return,
        };

        let decl = self.b.decl(name, DeclKind::Lambda);
        let new = NewSymbol {
            body: function.and_then(|function| function.field("body")),
            ..NewSymbol::new(kind, word, call)
        };
        self.b.symbol = self.b.symbol(decl, new);
        if kind == SymbolKind::Fixture {
            // Without a name, a hook adds to those of the suites around it, and hides none.
            self.b.facts[decl].name = Name::default();
        }
        self.b.join_tests(decl, word);
    }

    fn is_statement_of_suite(&self, call: Node<'t>) -> bool {
        let holder = call.parent().map(Node::kind);
        self.b.facts[self.b.symbol].kind == SymbolKind::Suite
            && holder == Some("expression_statement")
    }

    /// The kind of block that a callee such as `it.each(table)` makes, and the word that says so.
    fn block_named_by(&self, mut callee: Node<'t>) -> Option<(SymbolKind, Node<'t>)> {
        loop {
            let member = callee.field("property");
            match (callee.kind(), member) {
                ("call_expression", _) => callee = callee.field("function")?,
                ("member_expression", Some(member)) if MODIFIERS.contains(&member.text()) => {
                    callee = callee.field("object")?;
                }
                ("member_expression", Some(member)) => {
                    let is_runner = matches!(callee.field("object")?.text(), "test" | "Deno");
                    return Some((kind_of(member.text()).filter(|_| is_runner)?, member));
                }
                ("identifier", _) => {
                    let kind = kind_of(callee.text())?;
                    return (!self.b.is_local(callee.name())).then_some((kind, callee));
                }
                _ => return None,
            }
        }
    }
}

fn kind_of(word: &str) -> Option<SymbolKind> {
    Some(match word {
        "it" | "test" | "specify" | "xit" | "fit" | "xtest" => SymbolKind::Test,
        "describe" | "suite" | "context" | "xdescribe" | "fdescribe" => SymbolKind::Suite,
        "beforeEach" | "afterEach" | "beforeAll" | "afterAll" | "before" | "after" => {
            SymbolKind::Fixture
        }
        _ => return None,
    })
}

/// What is between a title's quotes, on one line. A title that is computed is `${its code}`.
fn title(node: Node<'_>) -> Name {
    let text = node.text();
    let mut title = match text.get(1..text.len().saturating_sub(1)) {
        Some(inner) if matches!(node.kind(), "string" | "template_string") => {
            let start = &inner[..inner.floor_char_boundary(MAX_TITLE)];
            start.replace('\n', "\\n")
        }
        _ if text.len() < MAX_TITLE && !text.contains('\n') => format!("${{{text}}}"),
        _ => String::new(),
    };
    if text.len() > MAX_TITLE + 2 || title.is_empty() && text.len() > 2 {
        title.push_str("${…}");
    }
    Name::from(&title)
}
