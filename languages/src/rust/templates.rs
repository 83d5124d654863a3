//! The items that a macro of this file declares under names that it is given, as `fn $name`.
//!
//! An invocation is matched against the macro's rules only far enough to learn those names.

use rkg_graph::{
    Arity, DeclId, DeclKind, Exposure, ExprId, Name, Space, SymbolIndex, SymbolKind, Visibility,
};
use rustc_hash::FxHashMap;

use super::attributes::Preface;
use super::items::Item;
use super::macros::{Wrapping, inner_tokens};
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

/// A part of a rule's pattern.
enum Piece {
    Token(Name),
    Fragment { variable: Name, kind: Name },
    Group(Vec<Piece>),
    Repetition(Vec<Piece>, Option<char>),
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

fn significant(group: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = inner_tokens(group);
    tokens.retain(|token| !token.is_comment());
    tokens
}

fn pieces(pattern: Node<'_>) -> Vec<Piece> {
    let piece = |token: Node<'_>| match (token.kind(), token.field("name"), token.field("type")) {
        ("token_binding_pattern", Some(name), Some(kind)) => Piece::Fragment {
            variable: name.name(),
            kind: kind.name(),
        },
        ("token_tree_pattern", ..) => Piece::Group(pieces(token)),
        ("token_repetition_pattern", ..) => {
            let separator = token.text().chars().rev().nth(1);
            Piece::Repetition(pieces(token), separator.filter(|it| *it != ')'))
        }
        _ => Piece::Token(token.name()),
    };
    significant(pattern).into_iter().map(piece).collect()
}

/// The identifiers that metavariables stand for.
type Bound<'t> = Vec<(Name, Node<'t>)>;

fn matches_group<'t>(pieces: &[Piece], group: Node<'t>, bound: &mut Bound<'t>) -> bool {
    let tokens = significant(group);
    matched(pieces, &tokens, bound).is_some_and(<[_]>::is_empty)
}

/// The tokens that are left after the pieces have matched the first of them.
fn matched<'a, 't>(
    pieces: &[Piece],
    mut tokens: &'a [Node<'t>],
    bound: &mut Bound<'t>,
) -> Option<&'a [Node<'t>]> {
    for (index, piece) in pieces.iter().enumerate() {
        let length = match piece {
            Piece::Token(text) => (tokens.first()?.text() == text.as_str()).then_some(1)?,
            Piece::Group(inner) => {
                let group = tokens.first().filter(|one| one.kind() == "token_tree")?;
                matches_group(inner, *group, bound).then_some(1)?
            }
            Piece::Repetition(inner, separator) => {
                tokens = repeated(inner, *separator, tokens, bound);
                0
            }
            Piece::Fragment { variable, kind } if kind == "ident" => {
                let name = tokens.first().filter(|one| one.kind() == "identifier")?;
                bound.push((*variable, *name));
                1
            }
            Piece::Fragment { kind, .. } => fragment_length(kind, pieces.get(index + 1), tokens)?,
        };
        tokens = &tokens[length..];
    }
    Some(tokens)
}

fn repeated<'a, 't>(
    pieces: &[Piece],
    separator: Option<char>,
    mut tokens: &'a [Node<'t>],
    bound: &mut Bound<'t>,
) -> &'a [Node<'t>] {
    loop {
        let kept = bound.len();
        match matched(pieces, tokens, bound) {
            Some(rest) if rest.len() < tokens.len() => tokens = rest,
            _ => {
                bound.truncate(kept);
                return tokens;
            }
        }
        if let (Some(separator), [next, rest @ ..]) = (separator, tokens)
            && next.text().ends_with(separator)
        {
            tokens = rest;
        }
    }
}

fn fragment_length(kind: &str, next: Option<&Piece>, tokens: &[Node<'_>]) -> Option<usize> {
    let length = match (kind, tokens) {
        ("vis", [first, scope, ..]) if first.text() == "pub" && scope.text().starts_with('(') => 2,
        ("vis", _) => return Some(usize::from(tokens.first()?.text() == "pub")),
        ("tt" | "literal" | "block", [_, ..]) => 1,
        _ => {
            // Commas inside `<...>` or a closure's `|...|` are not told apart, so the fragment
            // that ends a rule takes all that is left.
            let ends = |token: &Node<'_>| match next {
                Some(Piece::Token(text)) => token.text() == text.as_str(),
                Some(_) => token.kind() == "," || token.text().starts_with('{'),
                None => false,
            };
            tokens.iter().position(ends).unwrap_or(tokens.len())
        }
    };
    (length > 0).then_some(length)
}
