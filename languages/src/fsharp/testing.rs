//! The tests of xUnit, NUnit, MSTest and FsCheck, which have attributes, and those of Expecto,
//! which are values with titles.

use rkg_graph::{DeclId, DeclKind, ExprId, Name, SiteKind, Space, SymbolKind};

use super::Walker;
use super::calls::Operand;
use super::names::last_name;
use super::symbols::{attributes, string_text};
use crate::builder::NewSymbol;
use crate::dotnet::testing;
use crate::syntax::Node;

const MAX_TITLE: usize = 200;

/// What a runner makes of a function or a method, if anything.
pub(super) fn part_in_tests(node: Node<'_>) -> Option<SymbolKind> {
    attributes(node).find_map(|(name, _)| match name {
        "Property" => Some(SymbolKind::Test),
        _ => testing::part_in_tests(name),
    })
}

/// What Expecto's function of this name makes. An `f` before it focuses it, and a `p` leaves it out.
fn made_by(function: &str) -> Option<SymbolKind> {
    match function
        .strip_prefix(['f', 'p'])
        .unwrap_or(function)
        .strip_prefix("test")?
    {
        "List" | "ListAsync" => Some(SymbolKind::Suite),
        "" | "Async" | "Task" => Some(SymbolKind::Test),
        rest => {
            let mut kinds = ["Case", "Property", "Theory"].iter();
            kinds
                .any(|kind| rest.starts_with(kind))
                .then_some(SymbolKind::Test)
        }
    }
}

pub(super) fn is_test(function: &str) -> bool {
    made_by(function).is_some()
}

impl Walker {
    /// Makes the current symbol test code, and joins it to the members that give it its cases.
    pub(super) fn join_tests(&mut self, decl: DeclId, node: Node<'_>, name: Node<'_>) {
        self.b.join_tests(decl, name);
        let sources = attributes(node).filter(|(name, _)| testing::names_a_source(name));
        for part in sources.flat_map(|(_, attribute)| attribute.descendants()) {
            let Some(source) = string_text(part) else {
                continue;
            };
            let value = match self.class {
                Some(class) => {
                    let instance = self.b.instance_of(class);
                    self.b.member(instance, source, Space::VALUE)
                }
                None => self.value_named(source.into()),
            };
            self.b
                .named_site(SiteKind::Read, value, part, source.into());
        }
    }

    /// Walks the application `node`, as a symbol if it gives a test or a list of them a title.
    pub(super) fn perhaps_test(
        &mut self,
        node: Node<'_>,
        head: Node<'_>,
        operands: &[Operand<'_>],
        walk: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let function = last_name(head).filter(|it| !self.b.is_local(it.name()));
        let kind = function.and_then(|it| made_by(it.text()));
        let mut written = operands.iter().take(3).filter_map(|it| it.node());
        let title = written.find_map(|it| Some((it, string_text(it)?)));
        let body = operands.last().and_then(|it| it.node());
        let (Some(kind), Some((at, title)), Some(body)) = (kind, title, body) else {
            return walk(self);
        };
        let needs_braces = function.is_some_and(|it| it.text().ends_with("test"));
        if body == at || needs_braces && body.kind() != "computation" {
            return walk(self);
        }
        let title = Name::from(&title[..title.floor_char_boundary(MAX_TITLE)]);
        let decl = self.b.decl(title, DeclKind::Function);
        let mut new = NewSymbol::new(kind, at, node);
        new.body = Some(body).filter(|it| it.range().start > at.range().start);
        let symbol = self.b.symbol(decl, new);
        let signature = function.map(|function| format!("{} \"{title}\"", function.text()));
        self.b.facts[symbol].signature = signature.unwrap_or_default();
        self.b.facts[symbol].test_only = true;
        self.as_symbol(symbol, walk)
    }
}
