//! Mojo's text as tokens, with their brackets paired.

use std::ops::Range;

use crate::spelling::is_in_word;

/// The words that start a definition, where a name follows them.
pub(super) const DEFINERS: [&str; 6] = [
    "fn",
    "def",
    "struct",
    "trait",
    "__extension",
    "__mlir_region",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, a keyword, or a name between backticks.
    Word,
    /// A number, a string, or a piece of a template between its interpolations.
    Literal,
    Sign,
    /// The end of a line that is outside all brackets.
    LineEnd,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub start: usize,
    /// For an opening bracket, the position of the token that closes it.
    pub partner: Option<usize>,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Comments are left out. Any text gives tokens, however broken it is.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        text,
        at: 0,
        tokens: Vec::new(),
        open: Vec::new(),
    };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.next(first);
    }
    lexer.tokens
}

pub(super) fn first_unclosed<'s>(tokens: &[Token<'s>]) -> Option<Token<'s>> {
    let is_opening = |it: &Token<'_>| it.kind == Kind::Sign && matches!(it.text, "(" | "[" | "{");
    let mut openings = tokens.iter().copied().filter(is_opening);
    openings.find(|it| it.partner.is_none())
}

struct Lexer<'s> {
    text: &'s str,
    at: usize,
    tokens: Vec<Token<'s>>,
    /// The brackets that are open. One that starts an interpolation has its template's quotes.
    open: Vec<(usize, Option<&'s str>)>,
}

impl<'s> Lexer<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn length_until(&self, is_end: impl Fn(char) -> bool) -> usize {
        self.rest().find(is_end).unwrap_or(self.rest().len())
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token {
            kind,
            text: &self.rest()[..length],
            start: self.at,
            partner: None,
        });
        self.at += length;
    }

    fn next(&mut self, first: char) {
        match first {
            '\n' => self.line_end(),
            '#' => self.at += self.length_until(|it| it == '\n'),
            '\\' => {
                let after = self.rest()[1..].trim_start_matches('\r');
                self.at = self.text.len() - after.strip_prefix('\n').unwrap_or(after).len();
            }
            '"' | '\'' => self.string(false),
            '`' => {
                let end = self.rest()[1..].find(['`', '\n']).map(|end| end + 1);
                match end.filter(|end| self.rest()[*end..].starts_with('`')) {
                    Some(end) => self.push(Kind::Word, end + 1),
                    None => self.push(Kind::Sign, 1),
                }
            }
            '(' | '[' | '{' => self.opening(None),
            ')' | ']' | '}' => self.closing(),
            _ if first.is_whitespace() => self.at += first.len_utf8(),
            _ if is_in_word(first) => self.word(first),
            _ => self.sign(first),
        }
    }

    fn line_end(&mut self) {
        let line = self.rest()[1..].trim_start_matches([' ', '\t']);
        // A bracket that is never closed spoils no more than its own definition.
        if !self.open.is_empty() && starts_definition(line) {
            self.open.clear();
        }
        let continues_header = line.starts_with("->") || line.starts_with("where ");
        if self.open.is_empty() && !continues_header {
            self.push(Kind::LineEnd, 1);
        } else {
            self.at += 1;
        }
    }

    fn word(&mut self, first: char) {
        let length = self.length_until(|it| !is_in_word(it));
        let (word, after) = self.rest().split_at(length);
        let is_prefix = length <= 2 && word.chars().all(|it| "rRtT".contains(it));
        if is_prefix && after.starts_with(['"', '\'']) {
            self.push(Kind::Literal, length);
            self.string(word.contains(['t', 'T']));
        } else if first.is_ascii_digit() {
            self.push(Kind::Literal, length);
        } else {
            self.push(Kind::Word, length);
        }
    }

    fn sign(&mut self, first: char) {
        const LONG: [&str; 24] = [
            "...", "**=", "//=", "<<=", ">>=", "->", "**", "//", "<<", ">>", "==", "!=", "<=",
            ">=", ":=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=",
        ];
        let long = LONG.iter().find(|sign| self.rest().starts_with(*sign));
        self.push(Kind::Sign, long.map_or(first.len_utf8(), |sign| sign.len()));
    }

    fn opening(&mut self, template: Option<&'s str>) {
        self.open.push((self.tokens.len(), template));
        self.push(Kind::Sign, 1);
    }

    fn closing(&mut self) {
        let position = self.tokens.len();
        self.push(Kind::Sign, 1);
        if let Some((opening, template)) = self.open.pop() {
            self.tokens[opening].partner = Some(position);
            if let Some(quotes) = template {
                self.string_until(quotes, 0, true);
            }
        }
    }

    fn string(&mut self, is_template: bool) {
        let is_long = self.rest().starts_with("\"\"\"") || self.rest().starts_with("'''");
        let quotes = &self.rest()[..if is_long { 3 } else { 1 }];
        self.string_until(quotes, quotes.len(), is_template);
    }

    /// Reads on from `length` bytes into a string, to its end or its next interpolation.
    fn string_until(&mut self, quotes: &'s str, mut length: usize, is_template: bool) {
        let bytes = self.rest().as_bytes();
        loop {
            match &bytes[length..] {
                [] => break,
                [b'\n', ..] if quotes.len() == 1 => break,
                [b'\\', b'\r', b'\n', ..] => length += 3,
                [b'\\', _, ..] | [b'{', b'{', ..] => length += 2,
                [b'{', ..] if is_template => {
                    self.push(Kind::Literal, length);
                    return self.opening(Some(quotes));
                }
                rest if rest.starts_with(quotes.as_bytes()) => {
                    length += quotes.len();
                    break;
                }
                _ => length += 1,
            }
        }
        self.push(Kind::Literal, length);
    }
}

/// With an empty one wherever two other characters meet.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_in_word(it))
}

/// The word that a text starts with.
pub(super) fn first_word(text: &str) -> &str {
    words(text).next().unwrap_or_default()
}

fn starts_definition(line: &str) -> bool {
    let word = first_word(line);
    let name = line[word.len()..].strip_prefix(' ');
    DEFINERS.contains(&word) && name.is_some_and(|name| name.starts_with(is_in_word))
}
