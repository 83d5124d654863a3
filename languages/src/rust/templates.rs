//! The items that a macro of this file declares under names that it is given, as `fn $name`.

use rkg_graph::{
    Arity, DeclId, DeclKind, Exposure, ExprId, Name, Space, SymbolIndex, SymbolKind, Visibility,
};
use rustc_hash::FxHashMap;

use super::attributes::Preface;
use super::items::Item;
use super::macros::{Wrapping, inner_tokens};
use super::matching::{Piece, matches_group, pieces};
use super::testing::says_test;
use super::{PATHS, Walker};
use crate::syntax::Node;

const AS_RESULT: Wrapping = ("fn f()->", "{}", "function_item");
/// How many of a macro's rules an invocation is tried against.
const MAX_RULES: usize = 16;
/// How many tokens of a function's header are searched for its parameters and its result.
const MAX_HEADER: usize = 200;

pub(super) struct Templates {
    rules: Vec<Vec<Piece>>,
    /// By metavariable, across the rules, since one rule often hands its names on to another.
    items: FxHashMap<Name, Template>,
}

#[derive(Clone, Copy)]
enum Template {
    /// It holds the keyword.
    Type(&'static str),
    Function(Function),
}

#[derive(Clone, Copy)]
struct Function {
    /// `None` stands for `Self`, which differs from one invocation to the next.
    result: Option<ExprId>,
    /// How many parameters follow `self`, if it has that.
    after_receiver: Option<u16>,
    is_test: bool,
}

impl Walker {
    pub(super) fn templates(&mut self, definition: Node<'_>) -> Templates {
        let rules = definition.children_of("macro_rule");
        let mut items = FxHashMap::default();
        let mut patterns = Vec::new();
        for rule in rules.take(MAX_RULES) {
            patterns.extend(rule.field("left").map(pieces));
            if let Some(body) = rule.field("right") {
                self.find_templates(body, &mut items);
            }
        }
        Templates {
            rules: patterns,
            items,
        }
    }

    fn find_templates(&mut self, body: Node<'_>, items: &mut FxHashMap<Name, Template>) {
        let tokens = inner_tokens(body);
        let mut is_test = false;
        for (index, token) in tokens.iter().enumerate() {
            let name = tokens
                .get(index + 1)
                .filter(|one| one.kind() == "metavariable");
            match (token.kind(), name) {
                ("token_repetition", _) => self.find_templates(*token, items),
                ("token_tree", _) => is_test |= is_test_attribute(*token),
                (keyword @ ("struct" | "enum"), Some(name)) => {
                    items.insert(name.name(), Template::Type(keyword));
                }
                ("fn", Some(name)) => {
                    let header = &tokens[index..tokens.len().min(index + MAX_HEADER)];
                    let function = self.function_template(header, std::mem::take(&mut is_test));
                    items.insert(name.name(), Template::Function(function));
                }
                _ => {}
            }
        }
    }

    fn function_template(&mut self, tokens: &[Node<'_>], is_test: bool) -> Function {
        let ends_header = |token: &Node<'_>| {
            matches!(token.kind(), "where" | ";") || token.text().starts_with('{')
        };
        let header = tokens.split(ends_header).next().unwrap_or_default();
        let mut rest = header.iter().skip_while(|one| !one.text().starts_with('('));
        let parameters = rest.next().map(|list| inner_tokens(*list));
        let count = |kind| {
            let tokens = parameters.iter().flatten();
            tokens.filter(|token| token.kind() == kind).count() as u16
        };
        let written: Vec<_> = rest.skip(1).copied().collect();
        let result = match written[..] {
            [only] | [_, _, only] if only.text() == "Self" && written[0].text() != "<" => None,
            _ => {
                let read = |this: &mut Self, function: Node<'_>| {
                    this.optional_type(function.field("return_type"))
                };
                let result = self.reparsed(&written, AS_RESULT, read);
                Some(result.unwrap_or(ExprId::UNKNOWN))
            }
        };
        Function {
            result,
            after_receiver: (count("self") > 0).then(|| count(":")),
            is_test,
        }
    }

    /// Declares the items that an invocation makes. Returns the symbol if that is one function.
    pub(super) fn instantiate(
        &mut self,
        definition: DeclId,
        invocation: Node<'_>,
        arguments: Node<'_>,
    ) -> Option<SymbolIndex> {
        let templates = self.macros.templates.get(&definition)?;
        if templates.items.is_empty() {
            return None;
        }
        let bound = templates.rules.iter().find_map(|rule| {
            let mut bound = Vec::new();
            matches_group(rule, arguments, &mut bound).then_some(bound)
        })?;
        let named = bound.into_iter().filter_map(|(variable, name)| {
            let template = templates.items.get(&variable)?;
            Some((*template, name))
        });
        let named: Vec<_> = named.collect();
        let mut only = None;
        for (template, name) in named.iter().copied() {
            let node = if named.len() == 1 { invocation } else { name };
            match template {
                Template::Type(keyword) => self.opaque_type(node, name, keyword),
                Template::Function(function) => only = self.made_function(node, name, function),
            }
        }
        only.filter(|_| named.len() == 1)
    }

    fn made_function(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        function: Function,
    ) -> Option<SymbolIndex> {
        let receiver = self.holder.map(|holder| holder.receiver);
        let kind = match receiver {
            Some(_) => SymbolKind::Method,
            None if function.is_test => SymbolKind::Test,
            None => SymbolKind::Function,
        };
        let decl = self.made(node, name, (DeclKind::Function, kind), PATHS);
        let result = function.result.or(receiver).unwrap_or(ExprId::UNKNOWN);
        let signature = self.b.set_signature(decl, Vec::new(), result);
        signature.takes_receiver = function.after_receiver.is_some();
        let index = self.b.facts[decl].symbol?;
        let symbol = &mut self.b.facts[index];
        symbol.signature = format!("fn {}", name.text());
        symbol.test_only |= function.is_test;
        symbol.member_arity = function.after_receiver.map(|count| Arity {
            min: count,
            max: Some(count),
        });
        Some(index)
    }

    /// A type that a macro declares, with members that cannot be seen.
    pub(super) fn opaque_type(&mut self, node: Node<'_>, name: Node<'_>, keyword: &str) {
        let kind = match keyword {
            "enum" => SymbolKind::Enum,
            _ => SymbolKind::Struct,
        };
        if self
            .symbols
            .contains_key(&self.symbol_key(name.name(), kind))
        {
            return;
        }
        let decl = self.made(node, name, (DeclKind::Type, kind), Space::TYPE);
        self.b.facts[decl].bases = [ExprId::UNKNOWN].into();
        if let Some(symbol) = self.b.facts[decl].symbol {
            self.b.facts[symbol].signature = format!("{keyword} {}", name.text());
        }
    }

    /// Declares an item whose visibility only the macro knows, as public.
    fn made(
        &mut self,
        node: Node<'_>,
        name: Node<'_>,
        kinds: (DeclKind, SymbolKind),
        space: Space,
    ) -> DeclId {
        let (outer, preface) = (self.b.symbol, &Preface::default());
        let item = Item {
            node,
            name,
            preface,
        };
        let decl = self.declare(item, kinds, space);
        let symbol = std::mem::replace(&mut self.b.symbol, outer);
        self.b.facts[symbol].visibility = Visibility::Public;
        let bindings = &mut self.b.facts[self.b.scope].bindings;
        if let (Some(binding), None) = (bindings.last_mut(), self.holder) {
            binding.exposure = Exposure::PUBLIC;
        }
        decl
    }
}

/// `[test]` or `[tokio::test(...)]`, and not `[cfg(test)]`.
fn is_test_attribute(group: Node<'_>) -> bool {
    let path = group.text().split(['(', ']']).next().unwrap_or_default();
    let name = path
        .strip_prefix('[')
        .and_then(|path| path.rsplit(':').next());
    name.is_some_and(says_test)
}
