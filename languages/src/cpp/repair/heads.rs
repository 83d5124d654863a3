//! Macros among declarations. A declaration's *head* is all of it up to its `;` or its `{`.

use std::ops::Range;

use super::lexer::Kind;
use super::{Code, words};

/// How deeply namespaces and classes are looked into.
const MAX_NESTING: usize = 64;

impl<'s> Code<'s> {
    /// Repairs the members of a file, a namespace, or the class that is called `class`.
    pub(super) fn declarations(
        &mut self,
        range: Range<usize>,
        class: Option<&'s str>,
        nesting: usize,
    ) {
        let mut at = range.start;
        while at < range.end && nesting < MAX_NESTING {
            at = match self
                .past_label(at, class)
                .or_else(|| self.past_lone_macro(at, class))
            {
                Some(next) => next,
                None => self.declaration(at..range.end, class, nesting),
            };
        }
    }

    /// `public:`, and what macros make of it: `public slots:`, `signals:`.
    fn past_label(&mut self, at: usize, class: Option<&str>) -> Option<usize> {
        class?;
        let is_access = matches!(self.word(at), "public" | "private" | "protected");
        if is_access && self.word(at + 2) == ":" && self.is(at + 1, Kind::Word) {
            self.blank(at + 1..at + 2);
            return Some(at + 3);
        }
        if self.word(at + 1) != ":" || !self.is(at, Kind::Word) || self.is(at + 2, Kind::Literal) {
            return None;
        }
        if words::is_class_key(self.word(at)) {
            return None;
        }
        if !is_access {
            self.blank(at..at + 2);
        }
        Some(at + 2)
    }

    /// A macro that is no part of the declaration after it.
    fn past_lone_macro(&mut self, at: usize, class: Option<&str>) -> Option<usize> {
        let (word, after) = (self.word(at), self.past_arguments(at));
        let next = self.word(after);
        let has_arguments = after > at + 2;
        // Only a constructor, or a function of the oldest C, has no type.
        let is_untyped = has_arguments && self.is(at, Kind::Word) && !words::is_keyword(word);
        let is_use = is_untyped && matches!(next, ";" | "{") && word != "static_assert";
        if Some(word) == class || !self.is_macro(at) && (!is_use || class.is_some()) {
            return None;
        }
        let ends_line = self.starts_line(after) || next == "}";
        if has_arguments && matches!(next, ";" | "{") && self.wraps_head(at + 1) {
            self.blank(at..at + 2);
            self.blank(after - 1..after);
            self.specifiers(at + 2..after - 1, class);
            if next == "{" {
                self.body(after + 1..self.past(after) - 1, false, 1);
            }
            return Some(self.past(after));
        }
        if !has_arguments {
            let is_apart = self.tokens.get(after).is_none_or(|next| next.breaks > 1);
            let is_before_use = self.is_macro(after)
                && (self.word(after + 1) == "(" || self.starts_line(after + 1));
            let is_lone = is_apart || is_before_use || starts_declaration(next);
            if !(ends_line && is_lone
                || self.leads_to_template(after)
                || next == ";" && class.is_some())
            {
                return None;
            }
            let end = after + usize::from(next == ";");
            self.blank(at..end);
            return Some(end);
        }

        if matches!(next, "." | "->")
            && class.is_none()
            && let Some(end) = self.end_of_chain(after)
        {
            self.cut_until(at, end, None);
            self.arguments(at + 1);
            self.body(at + 2..end, false, MAX_NESTING - 1);
            self.blank(end..end + 1);
            return Some(end + 1);
        }
        let is_type = self.is(after, Kind::Word)
            && self.word(after + 1) == "("
            && !self.is_macro(after)
            && Some(next) != class;
        let goes_on = is_type
            || matches!(
                next,
                "=" | ":" | "," | "(" | "[" | "*" | "&" | "<" | "." | "->"
            );
        match (next, class) {
            ("{", Some(_)) => return None,
            ("{", None) => self.cut(at, Some(b';')),
            (";", _) if !words::is_attribute(word) => self.cut(at, None),
            _ if !ends_line || goes_on => return None,
            _ if words::is_attribute(word) => self.blank(at..after),
            _ => self.cut(at, None),
        }
        self.arguments(at + 1);
        self.body(at + 2..after - 1, false, MAX_NESTING - 1);
        if next == ";" {
            self.blank(after..after + 1);
            return Some(after + 1);
        }
        Some(after)
    }

    /// The `;` after the calls in `REGISTER(a)->Name("a")->Twice();`.
    fn end_of_chain(&self, mut at: usize) -> Option<usize> {
        while matches!(self.word(at), "." | "->") {
            at = self.past(self.past_name(at + 1..self.tokens.len()));
        }
        (self.word(at) == ";").then_some(at)
    }

    /// Whether only macros stand between `at` and the start of a template.
    fn leads_to_template(&self, at: usize) -> bool {
        const MAX_MACROS: usize = 4;
        let first = (at..at + MAX_MACROS).find(|at| !self.is_macro(*at));
        first.is_some_and(|at| self.word(at) == "template")
    }

    /// Whether a macro's one argument is a function's head, as in `UNUSED(static int run(void))`.
    fn wraps_head(&self, open: usize) -> bool {
        let parts: Vec<_> = self.outer(open + 1..self.past(open) - 1).collect();
        let is_plain = |at: &usize| self.is(*at, Kind::Word) || self.word(*at) == "*";
        matches!(&parts[..], [head @ .., name, parameters] if self.word(*parameters) == "("
            && self.is(*name, Kind::Word)
            && head.first().is_some_and(|first| self.is(*first, Kind::Word) && self.word(*first) != "new")
            && head.iter().all(is_plain))
    }

    /// Repairs the first declaration in `range`, and returns the position after it.
    fn declaration(
        &mut self,
        range: Range<usize>,
        class: Option<&'s str>,
        nesting: usize,
    ) -> usize {
        let stop = self.end_of_head(range.clone());
        let start = self.past_prefixes(range.start..stop);
        let head = start..stop;
        // Neither an explicit instantiation nor a class's being a friend declares anything.
        let is_instantiation =
            self.word(start + usize::from(self.word(start) == "extern")) == "template";
        if is_instantiation || self.word(start) == "friend" && self.word(stop) == ";" {
            self.blank(range.start..stop);
            self.blank(stop..stop + usize::from(self.word(stop) == ";"));
            return stop + 1;
        }
        if self.word(stop) != "{" {
            self.specifiers(head, class);
            return stop + 1;
        }

        // A brace that is never closed takes all the rest.
        let end = Some(self.past(stop) - 1).filter(|close| *close > stop);
        let inside = stop + 1..end.unwrap_or(range.end);
        let keyword = self
            .outer(head.clone())
            .find(|at| self.word(*at) == "namespace");
        if let Some(keyword) = keyword {
            self.namespace_head(start..keyword, keyword + 1..stop);
            self.declarations(inside.clone(), None, nesting + 1);
        } else if self.word(start) == "extern" && stop == start + 2 {
            self.declarations(inside.clone(), None, nesting + 1);
        } else if !self.class(head.clone(), nesting) {
            self.specifiers(head, class);
            let is_list = self.word(stop.wrapping_sub(1)) == "=";
            if let Some(close) = end.filter(|_| {
                matches!(
                    self.word(stop.wrapping_sub(1)),
                    "" | ")" | "const" | "override" | "noexcept"
                )
            }) {
                self.functions
                    .push(self.tokens[stop].start..self.tokens[close].end);
            }
            self.body(inside.clone(), is_list, nesting + 1);
        } else {
            return self.past_declarators(inside.end + 1..range.end);
        }
        inside.end + 1
    }

    /// The braces in `Boat() : keel_{1} {}` do not end it.
    fn end_of_head(&self, range: Range<usize>) -> usize {
        let mut has_initialisers = false;
        let is_end = |at: &usize| {
            let before = at.wrapping_sub(1);
            match self.word(*at) {
                ";" | "}" => return true,
                "{" => {
                    return !has_initialisers
                        || !self.is(before, Kind::Word) && self.word(before) != ">";
                }
                ":" if self.is(at + 1, Kind::Word)
                    && matches!(self.word(at + 2), "(" | "{" | "<" | "::") =>
                {
                    has_initialisers |= matches!(self.word(before), ")" | "noexcept");
                }
                _ => {}
            }
            false
        };
        self.outer(range.clone()).find(is_end).unwrap_or(range.end)
    }

    /// The names after a class's body, as in `} PACKED header_t;`.
    fn past_declarators(&mut self, rest: Range<usize>) -> usize {
        let mut at = rest.start;
        while at < rest.end && self.is(at, Kind::Word) {
            let after = self.past_arguments(at);
            let is_beside_name = at > rest.start || self.is(after, Kind::Word);
            if self.is_macro(at) && (after > at + 1 || is_beside_name && self.word(after) != ";") {
                self.blank(at..after);
            }
            at = after;
        }
        at
    }

    /// The position after each `template <...>`, and the macros between them.
    fn past_prefixes(&mut self, head: Range<usize>) -> usize {
        let mut at = head.start;
        while self.word(at) == "template" && self.word(at + 1) == "<" {
            let Some(end) = self.past_angles(at + 1..head.end) else {
                break;
            };
            for inner in self.outer(at + 2..end).collect::<Vec<_>>() {
                // What is left is a parameter without a name.
                if self.is_macro(inner) && matches!(self.word(inner - 1), "<" | ",") {
                    self.blank(inner + 1..self.past_arguments(inner));
                }
            }
            at = end;
        }
        at
    }

    /// The position after the `>` that closes the `<` at the start of `range`.
    pub(super) fn past_angles(&self, range: Range<usize>) -> Option<usize> {
        const MAX_TOKENS: usize = 400;
        let mut depth = 0;
        let close = self.outer(range).take(MAX_TOKENS).find(|at| {
            depth += i32::from(self.word(*at) == "<") - i32::from(self.word(*at) == ">");
            depth == 0
        });
        close.map(|at| at + 1)
    }

    fn namespace_head(&mut self, before: Range<usize>, after: Range<usize>) {
        let is_inline = self.word(before.end.wrapping_sub(1)) == "inline" && !before.is_empty();
        self.blank(before.start..before.end - usize::from(is_inline));
        let mut at = after.start;
        while at < after.end && self.is(at, Kind::Word) && self.word(at + 1) != "(" {
            at += 1;
            if self.word(at) != "::" {
                break;
            }
            at += 1;
        }
        self.blank(at..after.end);
    }

    /// Repairs a class or an enum, if `head` is that of one.
    pub(super) fn class(&mut self, head: Range<usize>, nesting: usize) -> bool {
        let is_key = |at: &usize| words::is_class_key(self.word(*at));
        let is_other =
            |at: &usize| !self.is(*at, Kind::Word) && !matches!(self.word(*at), "(" | "[");
        let key = self
            .outer(head.clone())
            .find(|at| is_key(at) || is_other(at));
        let Some(key) = key.filter(is_key) else {
            return false;
        };
        let mut at = key + 1 + usize::from(is_key(&(key + 1)));
        let mut names: Vec<Range<usize>> = Vec::new();
        let mut attributes = Vec::new();
        while at < head.end && self.word(at) != ":" {
            let end = match self.word(at) {
                "[" if self.word(at + 1) == "[" => self.past(at),
                _ if self.word(at + 1) == "(" && self.is_attribute(at) => self.past(at + 1),
                _ => self.past_name(at..head.end),
            };
            match self.word(end.wrapping_sub(1)) {
                _ if end == at => return false,
                ")" | "]" => attributes.push(at..end),
                "final" if !names.is_empty() => {}
                _ => names.push(at..end),
            }
            at = end;
        }
        let is_plain = |name: &Range<usize>| !self.is_macro(name.start);
        // `struct point origin {1, 2}` is a variable.
        if names.iter().filter(|name| is_plain(name)).count() > 1 && at == head.end {
            return false;
        }
        let last = names
            .iter()
            .rposition(is_plain)
            .or(names.len().checked_sub(1));
        let name = last.map(|last| names.remove(last));
        for surplus in names.into_iter().chain(attributes) {
            self.blank(surplus);
        }
        for before in head.start..key {
            if !words::is_specifier(self.word(before)) {
                self.blank(before..before + 1);
            }
        }

        let inside = head.end + 1..self.past(head.end) - 1;
        if self.word(key) == "enum" {
            // The grammar wants a name before the type of the values.
            self.blank(at..head.end);
            self.enumerators(inside);
        } else {
            let name = name.map_or("", |name| self.last_name(name));
            self.declarations(inside, Some(name), nesting + 1);
        }
        true
    }

    fn is_attribute(&self, at: usize) -> bool {
        self.is_macro(at) || words::is_attribute(self.word(at))
    }

    /// Keeps one name for each entry, and no macro that makes entries.
    fn enumerators(&mut self, inside: Range<usize>) {
        let (mut has_name, mut in_value) = (false, false);
        for at in self.outer(inside).collect::<Vec<_>>() {
            match self.word(at) {
                "," if !has_name => self.blank(at..at + 1),
                "," => (has_name, in_value) = (false, false),
                "=" => in_value = true,
                _ if in_value => {}
                _ if has_name || self.word(at) == "(" || self.word(at + 1) == "(" => {
                    self.blank(at..self.past(at));
                }
                _ => has_name = true,
            }
        }
    }
}

fn starts_declaration(word: &str) -> bool {
    const STARTS: &[&str] = &[
        "",
        "}",
        "namespace",
        "template",
        "using",
        "public",
        "private",
        "protected",
        "static_assert",
    ];
    STARTS.contains(&word) || words::is_specifier(word) || words::is_class_key(word)
}
