//! Macros. They are not expanded, but most of what is passed to them is ordinary code, so their
//! tokens are parsed again: whole if possible, else between separators, else run by run.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, SiteKind, Space, SymbolKind};
use rustc_hash::FxHashMap;

use super::Walker;
use super::inference::Expected;
use super::items::Item;
use super::routes::Route;
use super::templates::Templates;
use super::types::last_name;
use crate::syntax::Node;

/// Nested macros parse the same text once for each level, so a file has only so many rereadings.
const MAX_REREADINGS: usize = 24;
const FREE_READING: usize = 64 << 10;
const MAX_READING: usize = 8 << 20;
/// The text to put around tokens so that they parse as arguments, statements or a match arm.
const AS_ARGUMENTS: Wrapping = ("f(", ");", "arguments");
const AS_STATEMENTS: Wrapping = ("fn f(){", ";}", "block");
const AS_PATTERN: Wrapping = ("match x{", "=>()}", "match_block");

/// What goes before, what goes after, and the kind of node that then holds the tokens.
pub(super) type Wrapping = (&'static str, &'static str, &'static str);

pub(super) struct Macros {
    /// The latest definition of each name, which is the one that the text below it sees.
    defined: FxHashMap<Name, DeclId>,
    /// What each definition has hidden, to bring back when its block ends.
    hidden: Vec<(Name, Option<DeclId>)>,
    pub templates: FxHashMap<DeclId, Templates>,
    bytes_left: usize,
    pub in_thread_local: bool,
}

impl Macros {
    pub fn for_text(text: &str) -> Macros {
        Macros {
            defined: FxHashMap::default(),
            hidden: Vec::new(),
            templates: FxHashMap::default(),
            bytes_left: MAX_READING.min(text.len() * MAX_REREADINGS + FREE_READING),
            in_thread_local: false,
        }
    }

    pub fn count(&self) -> usize {
        self.hidden.len()
    }

    /// Ends the definitions that were made since there were `count`.
    pub fn truncate(&mut self, count: usize) {
        for (name, hidden) in self.hidden.drain(count..).rev() {
            match hidden {
                Some(decl) => self.defined.insert(name, decl),
                None => self.defined.remove(&name),
            };
        }
    }
}

impl Walker {
    pub(super) fn macro_definition(&mut self, item: Item<'_, '_>) {
        let is_local = self.b.facts[self.b.symbol].kind.is_callable();
        let scope = self.b.scope;
        let kinds = (DeclKind::Function, SymbolKind::Macro);
        let decl = self.declare(item, kinds, Space::MACRO);
        let hidden = self.macros.defined.insert(item.name.name(), decl);
        self.macros.hidden.push((item.name.name(), hidden));
        if let Some(binding) = self.b.facts[scope].bindings.last_mut() {
            binding.exposure.inside = !is_local;
            binding.exposure.by_glob = item.preface.find("macro_export").is_some();
        }
        let templates = self.templates(item.node);
        self.macros.templates.insert(decl, templates);
        for body in item.node.children().filter_map(|rule| rule.field("right")) {
            self.isolated(|this| {
                this.b.enter_scope();
                this.token_tree(body);
            });
        }
    }

    pub(super) fn macro_invocation(&mut self, node: Node<'_>) -> ExprId {
        let (Some(path), Some(tree)) = (node.field("macro"), node.child("token_tree")) else {
            return ExprId::UNKNOWN;
        };
        let name = last_name(path);
        let callee = self.macro_named(path);
        let symbol = self.b.symbol;
        let made = match self.b.facts[callee] {
            Expr::Decl(definition) => self.instantiate(definition, node, tree),
            _ => self.test_by_shape(node, name.text(), tree),
        };
        // What a macro makes one function of is that function's code.
        self.b.symbol = made.unwrap_or(symbol);
        let block = self.b.open_block();
        let is_thread_local = name.text() == "thread_local";
        let outer = std::mem::replace(&mut self.macros.in_thread_local, is_thread_local);
        let arguments = match name.text() {
            // Quoted code is data, and a predicate only looks like calls.
            quoting if quoting.contains("quote") || matches!(quoting, "stringify" | "cfg") => {
                Vec::new()
            }
            matching if matching.ends_with("matches") => self.matches(tree),
            _ => self.token_tree(tree),
        };
        self.macros.in_thread_local = outer;
        self.b.close_block(block);
        let call = self.b.call(callee, &arguments);
        self.b.site(SiteKind::Call, call, name);
        self.b.symbol = symbol;
        call
    }

    fn macro_named(&mut self, path: Node<'_>) -> ExprId {
        let name = last_name(path).name();
        let named = self.path(path, Space::MACRO);
        if let Some(root) = path.field("path") {
            return self.or_exported_macro(named, root, name);
        }
        if let Some(decl) = self.macros.defined.get(&name) {
            return self.b.named(*decl);
        }
        let textual = self.b.module(&Route::Macro(&name).spelling());
        let textual = self.b.member(textual, name, Space::MACRO);
        let named = self.or_library(named, name);
        self.b.first_of(&[textual, named])
    }

    /// `named`, or else the macro that `#[macro_export]` has put at the top of the crate `root`.
    pub(super) fn or_exported_macro(
        &mut self,
        named: ExprId,
        root: Node<'_>,
        name: Name,
    ) -> ExprId {
        if !matches!(root.kind(), "identifier" | "crate" | "metavariable") {
            return named;
        }
        let root = root.text().trim_start_matches('$');
        let module = self.route(Route::Exported(root, &name));
        let exported = self.b.member(module, name, Space::ANY);
        self.b.first_of(&[named, exported])
    }

    /// Reads the code between a pair of delimiters, and returns the values that it lists.
    pub(super) fn token_tree(&mut self, tree: Node<'_>) -> Vec<ExprId> {
        let tokens = inner_tokens(tree);
        if let [only] = tokens[..]
            && only.kind().ends_with("literal")
        {
            return vec![self.operand(Some(only))];
        }
        let has = |kind| tokens.iter().any(|token| token.kind() == kind);
        let is_list = !has(";") && !has("fn") && (has(",") || !tree.text().starts_with('{'));
        let wrappings = match is_list {
            true => [AS_ARGUMENTS, AS_STATEMENTS],
            false => [AS_STATEMENTS, AS_ARGUMENTS],
        };
        let is_repetition = tree.text().starts_with('[') && has(";");
        for wrapping in wrappings.into_iter().filter(|_| !is_repetition) {
            if let Some(values) = self.reparsed(&tokens, wrapping, Self::code) {
                return values;
            }
        }

        let is_separator = |token: &Node<'_>| matches!(token.kind(), "," | ";" | "=>");
        let is_divided = tokens.iter().any(is_separator);
        let mut values = Vec::new();
        for piece in tokens.split(is_separator) {
            let mut wrappings = [AS_ARGUMENTS, AS_STATEMENTS]
                .into_iter()
                .filter(|_| is_divided);
            match wrappings.find_map(|wrapping| self.reparsed(piece, wrapping, Self::code)) {
                Some(found) => values.extend(found),
                None => self.runs(piece),
            }
        }
        values
    }

    /// `matches!(value, pattern if guard)`.
    fn matches(&mut self, tree: Node<'_>) -> Vec<ExprId> {
        let tokens = inner_tokens(tree);
        let mut pieces = tokens.split(|token| token.kind() == ",");
        let first = pieces.next().unwrap_or_default();
        let Some(values) = self.reparsed(first, AS_ARGUMENTS, Self::code) else {
            return self.token_tree(tree);
        };
        let value = values.first().copied().unwrap_or(ExprId::UNKNOWN);
        for piece in pieces {
            let arms = |this: &mut Self, list: Node<'_>| {
                this.arms(Some(list), value, Expected::NOTHING);
            };
            if self.reparsed(piece, AS_PATTERN, arms).is_none() {
                self.runs(piece);
            }
        }
        Vec::new()
    }

    /// Reads whatever looks like a call chain or a group, among tokens that are not Rust.
    fn runs(&mut self, tokens: &[Node<'_>]) {
        let mut rest = tokens;
        while let [first, after @ ..] = rest {
            if let Some(length) = self.test_among_tokens(rest) {
                rest = &rest[length..];
                continue;
            }
            let mut length = chain_length(rest);
            match (first.kind(), after) {
                ("#" | "fn" | ".", [_, ..]) => length = 2,
                ("struct" | "enum", [name, ..]) if name.kind() == "identifier" => {
                    self.opaque_type(*name, *name, first.kind());
                    length = 2;
                }
                ("token_repetition", _) => drop(self.token_tree(*first)),
                _ if length > 1 && self.read_chain(&rest[..length]) => {}
                _ => {
                    let groups = rest[..length].iter();
                    for group in groups.filter(|token| token.kind() == "token_tree") {
                        self.token_tree(*group);
                    }
                }
            }
            rest = &rest[length..];
        }
    }

    fn read_chain(&mut self, tokens: &[Node<'_>]) -> bool {
        self.reparsed(tokens, AS_ARGUMENTS, Self::code).is_some()
    }

    fn code(&mut self, list: Node<'_>) -> Vec<ExprId> {
        if list.kind() == "block" {
            self.statements(list, Expected::NOTHING);
            return Vec::new();
        }
        let arguments = list.children().filter(|one| one.kind() != "attribute_item");
        // In `name = value`, the name is a label.
        let values = arguments.map(|one| match one.kind() {
            "assignment_expression" => one.field("right"),
            _ => Some(one),
        });
        values.map(|value| self.operand(value)).collect()
    }

    /// Reads the tokens as the wrapping makes them parse, if they do so without an error.
    pub(super) fn reparsed<T>(
        &mut self,
        tokens: &[Node<'_>],
        (before, after, kind): Wrapping,
        read: impl FnOnce(&mut Self, Node<'_>) -> T,
    ) -> Option<T> {
        let (first, last) = (tokens.first()?, tokens.last()?);
        let length = last.range().end - first.range().start;
        self.macros.bytes_left = self.macros.bytes_left.checked_sub(length)?;
        let tree = first.reparse_through(*last, before, after)?;
        if tree.error_line.is_some() {
            return None;
        }
        tree.walk(|root| {
            let holder = root.descendants().find(|node| node.kind() == kind)?;
            Some(read(self, holder))
        })
    }
}

/// The tokens between the delimiters. Those of a repetition start after its `$(`.
pub(super) fn inner_tokens(tree: Node<'_>) -> Vec<Node<'_>> {
    let tokens = tree
        .tokens()
        .skip_while(|token| token.kind() == "$")
        .skip(1);
    let inner = tokens.take_while(|token| !matches!(token.kind(), ")" | "]" | "}"));
    let mut inner: Vec<_> = inner.collect();
    // A comment at the end would swallow what is put after it.
    while inner.pop_if(|token| token.is_comment()).is_some() {}
    inner
}

/// How many of the tokens, at least one, make up a path with its calls, fields and indexes.
fn chain_length(tokens: &[Node<'_>]) -> usize {
    let is_name = |token: Node<'_>| {
        matches!(
            token.kind(),
            "identifier"
                | "self"
                | "super"
                | "crate"
                | "metavariable"
                | "primitive_type"
                | "default"
        )
    };
    if !is_name(tokens[0]) {
        return 1;
    }
    let links = tokens.windows(2).take_while(|pair| match pair[1].kind() {
        "." | "::" | "?" | "!" => true,
        "token_tree" => pair[0].kind() == "!" || !pair[1].text().starts_with('{'),
        kind => {
            let is_member = is_name(pair[1]) || matches!(kind, "integer_literal" | "await");
            is_member && matches!(pair[0].kind(), "." | "::")
        }
    });
    1 + links.count()
}
