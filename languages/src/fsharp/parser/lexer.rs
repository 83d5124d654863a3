//! Text to tokens. Brackets are matched here, the angle brackets of type arguments too.

use std::collections::VecDeque;

use super::scan::{self, Quotes};
use crate::syntax::draft::{Class, Point};

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub kind: &'static str,
    pub start: Point,
    pub end: Point,
    pub starts_line: bool,
    /// Whether nothing separates it from the token before.
    pub is_joined: bool,
    /// For an opening bracket that is closed, the position of the token that closes it.
    pub closer: Option<u32>,
}

/// A comment or a directive.
pub(super) struct Aside {
    pub class: Class,
    pub start: Point,
    pub end: Point,
}

pub(super) const END: &str = "end of file";

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "_", "abstract", "and", "and!", "as", "assert", "base", "begin", "class", "const", "default",
    "delegate", "do", "do!", "done", "downcast", "downto", "elif", "else", "end", "exception",
    "extern", "false", "finally", "fixed", "for", "fun", "function", "if", "in", "inherit",
    "inline", "interface", "internal", "lazy", "let", "let!", "match", "match!", "member",
    "module", "mutable", "namespace", "new", "null", "of", "open", "or", "override", "private",
    "public", "rec", "return", "return!", "static", "struct", "then", "to", "true", "try", "type",
    "upcast", "use", "use!", "val", "void", "when", "while", "while!", "with", "yield", "yield!",
];
/// Longer ones first.
const PUNCTUATION: &[&str] = &[
    ":?>", ":?", ":>", "::", ":=", ":", ";;", ";", ",", "#", "[|", "[<", "{|", "|]", "|}", "(",
    ")", "[", "]", "{", "}",
];
/// The runs of operator characters that are syntax.
const RESERVED: &[&str] = &["=", "->", "<-", "|", "*", "..", ".", "?", "&"];
const BRACKETS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("[|", "|]"),
    ("{|", "|}"),
    ("[<", ">]"),
    ("<@", "@>"),
    ("<", ">"),
];
/// How many unclosed brackets a closing one may pass over to find its own.
const MAX_UNCLOSED: usize = 3;

pub(super) struct Lexer<'s> {
    text: &'s str,
    at: Point,
    pub tokens: Vec<Token>,
    pub asides: Vec<Aside>,
    /// The line of the first string or comment that never ends.
    pub error_line: Option<u32>,
    open: Vec<Open>,
    /// The offsets ahead at which `<` and `>` are brackets.
    angles: VecDeque<usize>,
}

enum Open {
    Bracket(usize),
    /// A hole in an interpolated string.
    Hole(Quotes),
}

impl<'s> Lexer<'s> {
    /// `skipped` gives the lines of the directives whose branches are to be read as comments.
    pub fn run(text: &'s str, skipped: &[u32]) -> Lexer<'s> {
        let mut lexer = Lexer {
            text,
            at: Point {
                line: 1,
                ..Point::default()
            },
            tokens: Vec::new(),
            asides: Vec::new(),
            error_line: None,
            open: Vec::new(),
            angles: VecDeque::new(),
        };
        loop {
            let rest = lexer.rest();
            let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
            lexer.advance(rest.len() - rest.trim_start_matches(is_blank).len());
            if lexer.rest().is_empty() {
                break;
            }
            if !lexer.aside(skipped) {
                lexer.token();
            }
        }
        lexer.push(END, 0);
        lexer
    }

    fn rest(&self) -> &'s str {
        &self.text[self.at.offset as usize..]
    }

    fn advance(&mut self, length: usize) {
        let length = self.rest().ceil_char_boundary(length);
        for letter in self.rest()[..length].chars() {
            match letter {
                '\n' => (self.at.line, self.at.column) = (self.at.line + 1, 0),
                '\u{feff}' => {}
                _ => self.at.column += 1,
            }
        }
        self.at.offset += length as u32;
    }

    fn starts_line(&self) -> bool {
        let last = self.tokens.last();
        last.is_none_or(|last| last.end.line < self.at.line)
    }

    /// What never ends takes the rest of the file.
    fn or_unended(&mut self, length: Option<usize>) -> usize {
        length.unwrap_or_else(|| {
            self.error_line.get_or_insert(self.at.line);
            self.rest().len()
        })
    }

    fn aside(&mut self, skipped: &[u32]) -> bool {
        let rest = self.rest();
        let (class, length) = if rest.starts_with("//") {
            (Class::Comment, scan::line(rest))
        } else if rest.starts_with("(*") && !rest.starts_with("(*)") {
            (Class::Comment, self.or_unended(scan::comment(rest)))
        } else if !self.starts_line() || !scan::is_directive(rest) {
            return false;
        } else if skipped.contains(&self.at.line) {
            (Class::Directive, scan::branch(rest))
        } else {
            (Class::Directive, scan::directive(rest))
        };
        let start = self.at;
        self.advance(length);
        let end = self.at;
        self.asides.push(Aside { class, start, end });
        true
    }

    fn push(&mut self, kind: &'static str, length: usize) {
        let (start, starts_line) = (self.at, self.starts_line());
        let last = self.tokens.last();
        let is_joined = last.is_some_and(|last| last.end.offset == start.offset);
        self.advance(length);
        let index = self.tokens.len();
        self.tokens.push(Token {
            kind,
            start,
            end: self.at,
            starts_line,
            is_joined,
            closer: None,
        });

        if BRACKETS.iter().any(|(opener, _)| *opener == kind) {
            self.open.push(Open::Bracket(index));
        } else if let Some((opener, _)) = BRACKETS.iter().find(|(_, closer)| *closer == kind) {
            let nearest = self.open.iter().enumerate().rev().take(MAX_UNCLOSED + 1);
            let mut brackets = nearest.map_while(|(depth, open)| match open {
                Open::Bracket(token) => Some((depth, *token)),
                Open::Hole(_) => None,
            });
            if let Some((depth, token)) = brackets.find(|it| self.tokens[it.1].kind == *opener) {
                self.tokens[token].closer = Some(index as u32);
                self.open.truncate(depth);
            }
        }
    }

    fn is_inside(&self, opener: &str) -> bool {
        matches!(self.open.last(), Some(Open::Bracket(token)) if self.tokens[*token].kind == opener)
    }

    fn token(&mut self) {
        let rest = self.rest();
        if let Some(&Open::Hole(quotes)) = self.open.last()
            && let Some(length) = scan::end_of_hole(rest)
        {
            self.open.pop();
            return self.string(quotes, length, ["string_middle", "string_end"]);
        }
        if let Some((quotes, length)) = Quotes::opening(rest) {
            return self.string(quotes, length, ["string_start", "string"]);
        }
        let follows_operand = self.text[..self.at.offset as usize]
            .ends_with(|last: char| scan::is_name_part(last) || last == ')');
        let (kind, length) = if let Some(length) = scan::character(rest) {
            ("char", length)
        } else if let Some(length) = scan::number(rest) {
            ("number", length)
        } else if let Some(length) = scan::name(rest) {
            word(rest, length)
        } else if let Some(length) = scan::bracketed_name(rest) {
            ("identifier", length)
        } else if (rest.starts_with('\'') || rest.starts_with('^') && !follows_operand)
            && let name = if rest.starts_with("' ") {
                rest[1..].trim_start_matches(' ')
            } else {
                &rest[1..]
            }
            && let Some(length) = scan::name(name)
        {
            ("type_variable", rest.len() - name.len() + length)
        } else {
            self.symbol(follows_operand)
        };
        self.push(kind, length);
    }

    /// Reads from `skip` to the string's next hole or its end, as the first or the second of `kinds`.
    fn string(&mut self, quotes: Quotes, skip: usize, kinds: [&'static str; 2]) {
        let piece = quotes.piece(&self.rest()[skip..]);
        let opens_hole = piece.is_some_and(|(_, opens_hole)| opens_hole);
        let length = self.or_unended(piece.map(|(length, _)| skip + length));
        self.push(kinds[usize::from(!opens_hole)], length);
        if opens_hole {
            self.open.push(Open::Hole(quotes));
        }
    }

    fn symbol(&mut self, follows_operand: bool) -> (&'static str, usize) {
        let (rest, offset) = (self.rest(), self.at.offset as usize);
        while self.angles.pop_front_if(|angle| *angle < offset).is_some() {}
        if self.angles.is_empty() && rest.starts_with('<') {
            let is_number =
                |last: &Token| last.kind == "number" && last.end.offset == self.at.offset;
            let follows_name = follows_operand
                || self.text[..offset].ends_with('`')
                || self.tokens.last().is_some_and(is_number);
            let angles = scan::type_arguments(rest, follows_name);
            self.angles.extend(angles.iter().map(|at| offset + at));
        }
        if self.angles.front() == Some(&offset) {
            return (if rest.starts_with('<') { "<" } else { ">" }, 1);
        }
        if rest.starts_with(">]") && self.is_inside("[<") {
            return (">]", 2);
        }
        if let Some(found) = PUNCTUATION.iter().find(|one| rest.starts_with(**one)) {
            return (found, found.len());
        }
        let mut quotes = ["@>", "@@>"].iter().filter(|_| self.is_inside("<@"));
        if let Some(closer) = quotes.find(|one| rest.starts_with(**one)) {
            return ("@>", closer.len());
        }

        let before_angle = self.angles.front().map_or(usize::MAX, |it| it - offset);
        let run = &rest[..scan::operator(rest).min(before_angle)];
        match run {
            "" => ("unknown", 1),
            "<@" | "<@@" => ("<@", run.len()),
            "..-" | "..^" => ("..", 2),
            _ => {
                let reserved = RESERVED.iter().find(|one| **one == run);
                (reserved.unwrap_or(&"operator"), run.len())
            }
        }
    }
}

fn word(rest: &str, length: usize) -> (&'static str, usize) {
    let keyword = |length: usize| {
        let place = KEYWORDS.binary_search(&rest.get(..length)?).ok()?;
        Some((KEYWORDS[place], length))
    };
    let with_bang = rest[length..].starts_with('!').then(|| keyword(length + 1));
    let found = with_bang.flatten().or_else(|| keyword(length));
    found.unwrap_or(("identifier", length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_are_sorted_for_the_search() {
        assert!(KEYWORDS.is_sorted());
    }
}
