//! Takes the directives out of the code, and lets the sides of an `#if` stand one after the other.

use std::ops::Range;

use super::conditions::{Macros, Platform};
use super::lexer::{self, Kind, Token};
use super::{Code, Repaired, blank, words};

/// How deeply `#if`s are looked into. The sides of deeper ones are all kept.
const MAX_NESTING: usize = 64;

struct Branch {
    /// Its first token, among those that are kept.
    first: usize,
    start: usize,
    is_usual: bool,
    platform: Platform,
    /// `#if 0`, which is a way to write a comment.
    is_dead: bool,
}

impl Code<'_> {
    /// Leaves in `tokens` what the grammar will see. Returns the `#include`s and `#define`s.
    pub(super) fn take_directives(&mut self, repaired: &mut Repaired) -> Vec<Token> {
        let mut macros = Macros {
            defined: Default::default(),
            is_c: self.is_c,
        };
        let mut open: Vec<Vec<Branch>> = Vec::new();
        let mut directives = Vec::new();
        let text = self.text;
        let mut follows_directive = false;
        for token in lexer::tokens(text, 0..text.len()) {
            self.end = token.end;
            let is_directive = token.kind == Kind::Directive;
            // Its `if` may be on another side. Nothing here depends on which statement runs.
            let is_stray = std::mem::replace(&mut follows_directive, is_directive)
                && &text[token.start..token.end] == "else";
            if !is_directive {
                match is_stray {
                    true => blank(&mut self.bytes[token.start..token.end]),
                    false => self.tokens.push(token),
                }
                continue;
            }
            blank(&mut self.bytes[token.start..token.end]);
            let parts = lexer::tokens(text, token.start + 1..token.end);
            let words: Vec<_> = parts.iter().map(|it| &text[it.start..it.end]).collect();
            let branch = |is_usual| Branch {
                first: self.tokens.len(),
                start: token.end,
                is_usual,
                platform: Platform::of(&words),
                is_dead: matches!(words[..], [_, "0"]),
            };
            match (&words[..], open.last_mut()) {
                (["if" | "ifdef" | "ifndef", ..], _) => {
                    open.push(vec![branch(macros.hold(&words))])
                }
                (["else" | "elif" | "elifdef" | "elifndef", ..], Some(branches)) => {
                    branches.push(branch(macros.hold(&words)));
                }
                (["endif", ..], Some(_)) => {
                    let branches = open.pop().unwrap_or_default();
                    if open.len() < MAX_NESTING {
                        self.end_conditional(&branches, token.start, &mut directives);
                    }
                }
                (["else" | "elif" | "endif", ..], None) => repaired.damage = Some(token.start),
                (["define", name, rest @ ..], _) => {
                    let mut around = open.iter().rev().take(MAX_NESTING);
                    if around.all(|sides| sides.last().is_some_and(|side| side.is_usual)) {
                        let value = rest.first().filter(|_| rest.len() == 1);
                        macros
                            .defined
                            .insert(name, value.and_then(|it| it.parse().ok()));
                        if let ([other], Kind::Word) = (rest, parts[parts.len() - 1].kind) {
                            repaired.renames.insert((*name).into(), (*other).into());
                        }
                    }
                    if rest.first() == Some(&"(") && !name.contains(char::is_lowercase) {
                        self.own_macros.insert(name);
                    }
                    repaired.undefined.remove(&(*name).into());
                    directives.push(token);
                }
                (["undef", name, ..], _) => _ = repaired.undefined.insert((*name).into()),
                (["include" | "include_next" | "import", _, ..], _) => directives.push(token),
                _ => {}
            }
        }
        if let Some(unclosed) = open.last().and_then(|sides| sides.first()) {
            repaired.damage = Some(unclosed.start);
        }
        directives
    }

    fn end_conditional(&mut self, branches: &[Branch], end: usize, directives: &mut Vec<Token>) {
        let usual = branches.iter().position(|one| one.is_usual);
        let ends = branches.iter().skip(1).map(|next| (next.first, next.start));
        let ends = ends.chain([(self.tokens.len(), end)]);
        let mut sides: Vec<(usize, Range<usize>)> = Vec::new();
        let mut dropped = Vec::new();
        for (index, (branch, (last, end))) in branches.iter().zip(ends).enumerate() {
            if Some(index) != usual {
                self.unusual.push(branch.start..end);
                let is_for_us =
                    |usual: usize| usual < index && branches[usual].platform == Platform::Ours;
                if branch.platform == Platform::Foreign || usual.is_some_and(is_for_us) {
                    self.foreign.push(branch.start..end);
                }
            }
            if branch.is_dead {
                let place = |offset| directives.partition_point(|one| one.start < offset);
                directives.drain(place(branch.start)..place(end));
                dropped.push(branch.first..last);
            } else if branch.first < last {
                sides.push((index, branch.first..last));
            }
        }

        if let [earlier @ .., _] = &sides[..]
            && !earlier.is_empty()
        {
            if self.can_stack(&sides) {
                self.stack(earlier);
            } else {
                let kept = sides.iter().position(|(index, _)| Some(*index) == usual);
                sides.remove(kept.unwrap_or(sides.len() - 1));
                dropped.extend(sides.into_iter().map(|(_, side)| side));
            }
        }
        for token in dropped.iter().flat_map(|side| &self.tokens[side.clone()]) {
            blank(&mut self.bytes[token.start..token.end]);
        }
        if let Some(first) = branches.first().filter(|_| !dropped.is_empty()) {
            let mut rest = self.tokens.split_off(first.first);
            rest.retain(|token| self.bytes[token.start] != b' ');
            self.tokens.extend(rest);
        }
    }

    /// Whether each side is whole statements or entries, or else the head of one block.
    fn can_stack(&self, sides: &[(usize, Range<usize>)]) -> bool {
        let before = self.word(sides[0].1.start.wrapping_sub(1));
        let is_boundary = |word| matches!(word, "" | ";" | "{" | "}" | ":" | "," | "else");
        let follows_boundary = is_boundary(before) || before == ")" || words::is_macro(before);
        sides.iter().all(|(_, side)| {
            let (first, last) = (self.word(side.start), self.word(side.end - 1));
            let depth = |open, close| -> i32 {
                let step =
                    |at| i32::from(self.word(at) == open) - i32::from(self.word(at) == close);
                side.clone().map(step).sum()
            };
            let is_condition = first == "if" && last == ")";
            let is_block_head = last == "{" && self.word(side.end.wrapping_sub(2)) == ")";
            match (depth("(", ")"), depth("{", "}")) {
                (0, 0) => follows_boundary && (is_boundary(last) || is_condition),
                (0, 1) => follows_boundary && is_block_head && first != "}",
                _ => false,
            }
        })
    }

    /// Closes the blocks that the earlier sides open.
    fn stack(&mut self, earlier: &[(usize, Range<usize>)]) {
        for (_, side) in earlier {
            if self.word(side.end - 1) == "{" && self.word(side.end.wrapping_sub(2)) == ")" {
                self.replace(side.end - 1, b';');
            }
        }
    }
}
