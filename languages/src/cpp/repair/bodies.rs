//! Macros among statements and in expressions.

use std::ops::Range;

use super::lexer::Kind;
use super::{Code, words};

/// How deeply local classes are looked into.
const MAX_NESTING: usize = 64;
/// How far ahead the end of a local declaration's head is sought.
const MAX_HEAD: usize = 64;

impl Code<'_> {
    /// Repairs statements or, in a list, the entries of an initialiser.
    pub(super) fn body(&mut self, range: Range<usize>, is_list: bool, nesting: usize) {
        // For each open bracket, the mark that ends what is directly inside it.
        let mut terminators = vec![if is_list { b',' } else { b';' }];
        let mut at = range.start;
        while at < range.end {
            let terminator = terminators.last().copied().unwrap_or(b';');
            let before = if at > range.start {
                self.word(at - 1)
            } else {
                ";"
            };
            match self.word(at) {
                "{" if before == "=" || terminator == b',' && before != ")" => {
                    terminators.push(b',')
                }
                "{" => terminators.push(b';'),
                "(" => {
                    self.comma_assignment(at);
                    self.bound_reference(at);
                    if before == "for" {
                        self.declaring_condition(at);
                    }
                    terminators.push(b';');
                }
                "}" | ")" => drop(terminators.pop()),
                // The grammar knows neither `a->*b` nor `a.operator()`.
                "->" | "." if self.word(at + 1) == "*" => self.blank(at..at + 1),
                "operator" if matches!(before, "." | "->") => self.disguise_operator(at),
                _ if !self.is(at, Kind::Word) => {}
                word => {
                    if words::is_class_key(word) && nesting < MAX_NESTING {
                        let head = self.outer(at..range.end).take(MAX_HEAD);
                        let mut ends = head.filter(|at| matches!(self.word(*at), "{" | ";"));
                        let open = { ends.next() }.filter(|at| self.word(*at) == "{");
                        drop(ends);
                        if let Some(open) = open.filter(|open| self.class(at..*open, nesting)) {
                            at = self.past(open);
                            continue;
                        }
                    }
                    self.word_in_body(at..range.end, before, terminator);
                }
            }
            at += 1;
        }
    }

    fn word_in_body(&mut self, rest: Range<usize>, before: &str, terminator: u8) {
        let (at, word) = (rest.start, self.word(rest.start));
        let after = self.past_arguments(at);
        let (has_arguments, next) = (after > at + 2, self.word(after));
        let is_macro = self.is_macro(at);
        if self.bytes[self.tokens[at].start] == b' ' {
            return;
        }
        let is_beside_text = self.is(at.wrapping_sub(1), Kind::Text) || self.is(after, Kind::Text);
        if words::is_attribute(word) || is_macro && is_beside_text {
            return self.blank(at..after);
        }
        if is_macro && before == "if" {
            return self.blank(at..at + 1);
        }
        let starts_statement = matches!(before, ";" | "{" | "}");
        if starts_statement && terminator == b';' && self.has_surplus_word(rest.clone()) {
            self.declarator(at..rest.end.min(at + MAX_HEAD), None);
            return;
        }
        if words::is_keyword(word) || words::is_type_operator(word) {
            return;
        }

        let may_be_statement = starts_statement || matches!(before, ")" | "else" | ":" | "do");
        let is_entry = terminator == b',' && before == ",";
        let is_followed = after < rest.end && (self.is(after, Kind::Word) || next == "{");
        let is_last = next == "}"
            && terminator == b';'
            && (before != "{" || self.word(at.wrapping_sub(2)) == ")");
        let lacks_end = (may_be_statement || is_entry)
            && (is_followed && !matches!(next, "and" | "or") || is_last && is_macro);
        if !has_arguments {
            let is_alone =
                self.starts_line(after) || next == "{" && !word.contains(char::is_numeric);
            if is_macro && lacks_end && is_alone && word.contains('_') {
                self.blank(at..after);
            }
            return;
        }
        let is_operand = self.is_c
            && match before {
                "*" => !self.is(at.wrapping_sub(2), Kind::Word),
                _ => before == "return" || self.is(at.wrapping_sub(1), Kind::Mark),
            };
        if word == "offsetof" {
            // The grammar knows only its simplest form.
            self.bytes[self.tokens[at].start] = b'_';
        }
        if is_macro
            || may_be_statement && self.is_c
            || lacks_end
            || is_operand
            || matches!(word, "va_arg" | "offsetof")
        {
            self.arguments(at + 1);
        }
        if lacks_end {
            self.cut(at, Some(terminator));
            // The macro stood for an `if`.
            if next == "{" && self.word(self.past(after)) == "else" {
                self.blank(self.past(after)..self.past(after) + 1);
            }
        }
    }

    /// Whether a statement starts as a declaration does, and has a macro beside its type and name.
    fn has_surplus_word(&self, rest: Range<usize>) -> bool {
        let (mut words, mut has_macro) = (0, false);
        let mut at = rest.start;
        while at < rest.end.min(rest.start + MAX_HEAD) {
            let word = self.word(at);
            if word == "*" || words::is_specifier(word) {
                at += 1;
            } else if self.is(at, Kind::Word)
                && (words::is_type_keyword(word) || !words::is_keyword(word))
            {
                words += 1;
                has_macro |= self.is_macro(at);
                at = self.past_name(at..rest.end).max(at + 1);
            } else {
                break;
            }
        }
        let is_specified =
            self.is_macro(rest.start) && words::is_specifier(self.word(rest.start + 1));
        has_macro && (words > 2 || is_specified)
    }

    /// Puts a number in place of each argument that is no expression: a type, an operator, nothing.
    pub(super) fn arguments(&mut self, open: usize) {
        let close = self.past(open) - 1;
        let mut commas = Vec::new();
        let mut at = open + 1;
        while at < close {
            commas.extend((self.word(at) == ",").then_some(at));
            at = self.past(at).max(self.past_template(at..close));
        }
        let mut start = open + 1;
        for end in commas.into_iter().chain([close]) {
            if start == end && close > open + 1 {
                let comma = if end == close { end - 1 } else { end };
                self.blank(comma..comma + 1);
            } else if start < end && !self.is_expression(start..end) {
                self.blank(start..end);
                self.replace(start, b'0');
            }
            start = end + 1;
        }
    }

    /// The position after `name<...>`, if that is followed as a template is and no comparison.
    pub(super) fn past_template(&self, rest: Range<usize>) -> usize {
        let end = (self.word(rest.start) == "<").then(|| self.past_angles(rest.clone()));
        let is_template = |end: &usize| matches!(self.word(*end), "(" | "{" | "::" | "," | ")");
        end.flatten().filter(is_template).unwrap_or(rest.start)
    }

    fn is_expression(&self, range: Range<usize>) -> bool {
        let (first, last) = (self.word(range.start), self.word(range.end - 1));
        let is_type = words::is_type_keyword(first)
            || words::is_specifier(first)
            || words::is_class_key(first);
        if is_type && first != "typename" {
            return matches!(self.word(range.start + 1), "(" | "{")
                && self.past(range.start + 1) == range.end;
        }
        let is_step = matches!(last, "+" | "-") && range.len() > 2;
        let ends_well =
            !self.is(range.end - 1, Kind::Mark) || matches!(last, ")" | "]" | "}") || is_step;
        let starts_well = ![
            "=", "<", ">", "/", "%", "|", ".", "->", "return", "goto", "break", "continue", "if",
            "for",
        ]
        .contains(&first);
        let is_plain = |at| self.is(at, Kind::Word) && !words::is_keyword(self.word(at));
        let is_odd = |at: usize| self.word(at) == ";" || is_plain(at) && is_plain(at + 1);
        let is_template = last == ">" && range.len() > 3;
        starts_well && (ends_well || is_template) && !self.outer(range).any(is_odd)
    }

    /// Makes one word of `operator` and its sign.
    fn disguise_operator(&mut self, at: usize) {
        const MAX_SIGN: usize = 4;
        if let Some(open) = (at + 2..at + 2 + MAX_SIGN).find(|at| self.word(*at) == "(") {
            let name = self.tokens[at].start..self.tokens[open - 1].end;
            if !self.bytes[name.clone()].contains(&b'\n') {
                self.bytes[name].fill(b'_');
            }
        }
    }
}
