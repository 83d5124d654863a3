//! Both sides of `#if`.
//!
//! The grammar parses the first branch, and takes the others as one token. Where every branch is
//! whole declarations or statements, the directives are blanked so that all are parsed in turn. A
//! branch that is only a piece of one stays *skipped*, and is parsed by itself for its calls.

use std::ops::Range;

use rkg_graph::Problem;

use super::{GRAMMAR, Walker};
use crate::builder::Walk;
use crate::syntax::{Node, Tree};

pub(super) fn parse(text: &str) -> Result<Tree<'_>, Problem> {
    let directives = joinable_directives(text);
    if !directives.is_empty() {
        let mut joined = text.as_bytes().to_vec();
        for directive in directives {
            joined[directive].fill(b' ');
        }
        let tree = Tree::parse_repaired(&GRAMMAR, text, &joined)?;
        if tree.error_line.is_none() {
            return Ok(tree);
        }
    }
    Tree::parse(&GRAMMAR, text)
}

/// Whether a node is a directive or a skipped branch. A region only folds text in an editor.
pub(super) fn is_directive(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.starts_with("preproc_") && !kind.ends_with("region")
}

/// An `#if` that is not yet closed.
struct Conditional {
    directives: Vec<Range<usize>>,
    /// How many brackets were open before it.
    depth: isize,
    /// The last character of code before it.
    follows: char,
    is_whole: bool,
}

/// The lines of the conditionals with several branches that can stand one after another.
fn joinable_directives(text: &str) -> Vec<Range<usize>> {
    let mut joinable = Vec::new();
    if !text.contains("#el") {
        return joinable;
    }
    let mut open: Vec<Conditional> = Vec::new();
    let (mut start, mut depth, mut last) = (0, 0, ';');
    for line in text.split_inclusive('\n') {
        let place = start..start + line.trim_end().len();
        start += line.len();
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else {
            for letter in code_of(line) {
                depth += isize::from("({[".contains(letter)) - isize::from(")}]".contains(letter));
                last = letter;
            }
            continue;
        };
        let is_end = directive.starts_with("endif");
        if directive.starts_with("if") {
            open.push(Conditional {
                directives: vec![place],
                depth,
                follows: last,
                is_whole: true,
            });
        } else if (is_end || directive.starts_with("el"))
            && let Some(conditional) = open.last_mut()
        {
            conditional.directives.push(place);
            conditional.is_whole &= depth == conditional.depth && ";{}:".contains(last);
            if !is_end {
                (depth, last) = (conditional.depth, conditional.follows);
            } else if let Some(closed) = open.pop()
                && closed.is_whole
                && closed.directives.len() > 2
                && ";{}:]".contains(closed.follows)
            {
                joinable.extend(closed.directives);
            }
        }
    }
    joinable
}

/// A line without its spaces, its comment and what its quotes hold. It may be misled by text that
/// spans lines, which at worst leaves a branch skipped.
fn code_of(line: &str) -> Vec<char> {
    let mut code = Vec::new();
    let mut quote = None;
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (Some(_), '\\') => drop(letters.next()),
            (Some(opening), _) => quote = Some(opening).filter(|it| *it != letter),
            (None, '/') if matches!(letters.peek(), Some('/' | '*')) => break,
            (None, _) if letter.is_whitespace() => {}
            (None, _) => {
                quote = Some(letter).filter(|it| matches!(it, '"' | '\''));
                code.push(letter);
            }
        }
    }
    code
}

/// The outermost branches that a build for the newest platform, with every feature, leaves out.
pub(super) fn fallbacks(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // For each open `#if`, whether one of its branches has been taken.
    let mut taken: Vec<bool> = Vec::new();
    // Where the branch that is left out starts, and how many conditionals are open there.
    let mut left_out: Option<(usize, usize)> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        start += line.len();
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim_start) else {
            continue;
        };
        let condition = directive.trim_start_matches(char::is_alphabetic);
        let keyword = &directive[..directive.len() - condition.len()];
        if matches!(keyword, "elif" | "else" | "endif")
            && let Some((from, _)) = left_out.take_if(|(_, depth)| *depth == taken.len())
        {
            found.push(from..start);
        }
        match keyword {
            "if" => taken.push(false),
            "endif" => drop(taken.pop()),
            _ => {}
        }
        let depth = taken.len();
        if let ("if" | "elif" | "else", Some(taken)) = (keyword, taken.last_mut()) {
            let holds = !*taken && (keyword == "else" || holds_when_newest(condition));
            *taken |= holds;
            left_out = left_out.or((!holds).then_some((start, depth)));
        }
    }
    found
}

/// Brackets are passed over, but for a `!` before all the rest.
fn holds_when_newest(condition: &str) -> bool {
    let condition = condition.split("//").next().unwrap_or_default().trim();
    let (is_negated, condition) = match condition.strip_prefix("!(") {
        Some(rest) => (true, rest),
        None => (false, condition),
    };
    let holds = |term: &str| {
        let symbol = term.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_old = symbol.starts_with("NETSTANDARD")
            || matches!(symbol, "NETFRAMEWORK" | "PORTABLE" | "SILVERLIGHT")
            || ["NET2", "NET3", "NET4"]
                .iter()
                .any(|old| symbol.starts_with(old));
        is_old == term.contains('!')
    };
    let mut choices = condition.split("||");
    is_negated != choices.any(|choice| choice.split("&&").all(holds))
}

/// Last first.
pub(super) fn skipped_branches(root: Node<'_>) -> Vec<Node<'_>> {
    let all = root.descendants();
    let mut branches: Vec<_> = all.filter(|one| one.kind() == "preproc_else").collect();
    branches.reverse();
    branches
}

impl Walker<'_> {
    pub(super) fn is_in_fallback(&self, node: Node<'_>) -> bool {
        let place = node.range().start;
        let next = self.fallbacks.partition_point(|range| range.end <= place);
        self.fallbacks
            .get(next)
            .is_some_and(|it| it.contains(&place))
    }

    /// Walks the skipped branches inside a statement, while its variables are in scope.
    pub(super) fn skipped_branches_in(&mut self, statement: Node<'_>) {
        let whole = statement.range();
        let has_begun = |branch: &mut Node<'_>| branch.range().start < whole.end;
        while let Some(branch) = self.skipped_branches.pop_if(has_begun) {
            // The slashes make a comment of the directive.
            if whole.contains(&branch.range().start)
                && let Some(tree) = branch.reparse("//", ";")
            {
                tree.walk(|root| self.in_block(|this| this.calls_in(root)));
            }
        }
    }

    /// A piece may parse as anything, so only what is plainly a call is believed.
    fn calls_in(&mut self, piece: Node<'_>) {
        for part in piece.children() {
            match part.kind() {
                "invocation_expression"
                | "object_creation_expression"
                | "conditional_access_expression"
                | "local_declaration_statement" => self.statement(part),
                _ => self.calls_in(part),
            }
        }
    }
}
