//! Mojo has no grammar crate, so its text is disguised as Python, with every byte in its place.
//!
//! The tree then has Python's kinds of node, and each node shows Mojo's text. Nothing that can
//! name a declaration is hidden.
//!
//! | Mojo | is parsed as |
//! |---|---|
//! | `fn f[T: A](mut x: T = y) raises -> R:` | `if f[T: A][    x: T : y]        == R:` |
//! | `fn f() raises E:` | `if f() \|      E:` |
//! | `struct S[T: A](B where c):` | `if     S[T: A](B and   c):` |
//! | `@decorator` | `-decorator` |
//! | `var x: T = y` | `_  =x= T , y` |
//! | `comptime if c:` | `if          c:` |
//! | the type `fn(A) -> R` | `__[A] == R` |
//! | `lambda (x: A) -> R: y` | `______ [x: A] == R< y` |
//! | `S[size=2]`, `{size=2}` | `S[size:2]`, `{size<2}` |
//! | `f(x) = y` | `f(x) ; y` |
//! | `pointer[]`, `value^` | `pointer._`, `value ` |

use super::lexer::{DEFINERS, Kind, Token};
use crate::spelling::is_capitalised_past_underscores;

/// How an argument is passed, in any version of the language.
const CONVENTIONS: [&str; 10] = [
    "borrowed", "deinit", "imm", "inout", "mut", "out", "owned", "read", "ref", "var",
];
const DECLARERS: [&str; 5] = ["alias", "comptime", "let", "ref", "var"];
const OPERATOR_WORDS: [&str; 9] = ["and", "as", "else", "for", "if", "in", "is", "not", "or"];
/// The other words that an operand may follow.
const LEADING_WORDS: [&str; 10] = [
    "assert", "await", "case", "elif", "from", "import", "raise", "return", "while", "with",
];
const COMPOUND_WORDS: [&str; 9] = [
    "elif", "else", "except", "finally", "for", "if", "try", "while", "with",
];

pub(super) fn disguise<'s>(text: &'s str, tokens: &'s [Token<'s>]) -> Vec<u8> {
    let mut disguise = Disguise {
        tokens,
        python: text.as_bytes().to_vec(),
        groups: Vec::new(),
        current: Group::new(Within::Start),
        previous: None,
        call_end: None,
    };
    for at in 0..disguise.tokens.len() {
        disguise.token(at);
    }
    disguise.python
}

struct Disguise<'s> {
    tokens: &'s [Token<'s>],
    python: Vec<u8>,
    /// The groups around the current one. The outermost is a statement.
    groups: Vec<Group>,
    current: Group,
    /// The last token that was not blanked.
    previous: Option<Token<'s>>,
    /// The position of the last closing bracket, if that ended a call.
    call_end: Option<usize>,
}

#[derive(Clone, Copy)]
struct Group {
    within: Within,
    /// In the current entry of a subscript.
    colons: u8,
    /// Whether the next colon ends a lambda's header.
    in_lambda: bool,
}

impl Group {
    fn new(within: Within) -> Group {
        Group {
            within,
            colons: 0,
            in_lambda: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    /// Nothing of the statement has been read.
    Start,
    /// A statement that a colon and a block will follow.
    Header,
    Statement,
    /// The type of a variable.
    Annotation,
    /// An index, or a list of parameters.
    Subscript,
    /// The arguments that a function declares.
    Arguments,
    Call,
    Braces,
    OtherBrackets,
}

impl<'s> Disguise<'s> {
    fn text(&self, at: usize) -> &'s str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn is_name(&self, at: usize) -> bool {
        let is_word = self.tokens.get(at).is_some_and(|it| it.kind == Kind::Word);
        is_word && !OPERATOR_WORDS.contains(&self.text(at))
    }

    /// Writes `python` over a token, and spaces over the rest of it.
    fn write(&mut self, at: usize, python: &str) {
        let place = &mut self.python[self.tokens[at].range()];
        let mut written = python.bytes();
        for byte in place.iter_mut().filter(|byte| **byte != b'\n') {
            *byte = written.next().unwrap_or(b' ');
        }
    }

    fn write_name(&mut self, at: usize) {
        self.python[self.tokens[at].range()].fill(b'_');
    }

    /// Blanks a token, or all that a bracket holds. Returns the position after it.
    fn blank(&mut self, at: usize) -> usize {
        let last = self.tokens[at].partner.unwrap_or(at);
        (at..=last).for_each(|each| self.write(each, ""));
        last + 1
    }

    fn is_blank(&self, token: Token<'_>) -> bool {
        token.text.is_empty() || self.python[token.start] == b' ' && !token.text.starts_with(' ')
    }

    fn follows_operand(&self) -> bool {
        self.previous.is_some_and(|token| match token.kind {
            Kind::Word => {
                !OPERATOR_WORDS.contains(&token.text) && !LEADING_WORDS.contains(&token.text)
            }
            Kind::Literal => true,
            Kind::Sign => matches!(token.text, ")" | "]" | "}"),
            Kind::LineEnd => false,
        })
    }

    /// Early releases built a struct as `Point {x: 1}`.
    fn follows_type(&self) -> bool {
        self.follows_operand() && self.previous.is_some_and(|it| it.kind != Kind::Literal)
    }

    fn follows(&self, signs: &[&str]) -> bool {
        self.previous.is_some_and(|it| signs.contains(&it.text))
    }

    fn token(&mut self, at: usize) {
        let token = self.tokens[at];
        if self.is_blank(token) {
            return;
        }
        if token.kind == Kind::LineEnd || token.text == ";" {
            self.groups.clear();
            self.current = Group::new(Within::Start);
        } else if self.current.within == Within::Start && self.start_statement(at) {
            self.previous = None;
            return;
        } else if token.kind == Kind::Word {
            self.word(at);
        } else if token.kind == Kind::Sign {
            self.sign(at);
        }
        if !self.is_blank(token) {
            self.previous = Some(token);
        }
    }

    /// Returns whether the token is dealt with.
    fn start_statement(&mut self, at: usize) -> bool {
        let (word, next) = (self.text(at), self.text(at + 1));
        let definer = at + usize::from(word == "async");
        let is_named = |at: usize| self.tokens.get(at).is_some_and(|it| it.kind == Kind::Word);
        self.current.within = Within::Statement;
        match (word, next) {
            _ if DEFINERS.contains(&self.text(definer)) && is_named(definer + 1) => {
                self.write(definer, "");
                self.write(at, "if");
                self.write_name(definer + 1);
                if matches!(self.text(definer), "fn" | "def" | "__mlir_region") {
                    self.signature(definer + 2, true);
                }
                self.current.within = Within::Header;
            }
            ("comptime", "if" | "for" | "assert") => {
                self.write(at, next);
                self.write(at + 1, "");
                if next != "assert" {
                    self.current.within = Within::Header;
                }
            }
            _ if DECLARERS.contains(&word)
                && (self.is_name(at + 1) || next == "(" && self.is_assigned(at + 1)) =>
            {
                // Blanks alone would indent the statement.
                self.write(at, "_");
                self.python[self.tokens[at].range().end - 1] = b'=';
            }
            ("@", _) => self.write(at, "-"),
            ("__comptime_assert", _) => self.write(at, "assert"),
            ("__disable_del", _) => self.write(at, "del"),
            _ if COMPOUND_WORDS.contains(&word) || self.line_ends_in_colon(at) => {
                self.current.within = Within::Header;
            }
            _ => return false,
        }
        true
    }

    fn is_assigned(&self, bracket: usize) -> bool {
        let closing = self.tokens[bracket].partner;
        closing.is_some_and(|closing| matches!(self.text(closing + 1), "=" | ":"))
    }

    /// `match` and `case` are keywords only where they start a header.
    fn line_ends_in_colon(&self, at: usize) -> bool {
        let rest = self.tokens[at..].iter();
        let line = rest.take_while(|token| token.kind != Kind::LineEnd && token.text != ";");
        matches!(self.text(at), "match" | "case") && line.last().is_some_and(|it| it.text == ":")
    }

    /// The parameters, arguments and effects of a function, a function type or a lambda.
    fn signature(&mut self, mut at: usize, is_definition: bool) {
        const ENDS: [&str; 13] = [
            "", "\n", "->", ":", ",", "=", ")", "]", "}", "&", ";", "where", "else",
        ];

        if let ("[", Some(closing)) = (self.text(at), self.partner(at)) {
            at = closing + 1;
        }
        if let ("(", Some(closing)) = (self.text(at), self.partner(at)) {
            if closing > at + 1 {
                self.write(at, "[");
                self.write(closing, "]");
            }
            at = closing + 1;
        }
        while !ENDS.contains(&self.text(at)) {
            at = match self.text(at) {
                "raises" if is_definition && self.starts_type(at + 1) => self.error_type(at),
                _ => self.blank(at),
            };
        }
    }

    /// An effect is a plain word in lower case.
    fn starts_type(&self, at: usize) -> bool {
        self.is_name(at)
            && (is_capitalised_past_underscores(self.text(at)) || self.text(at + 1) == ".")
    }

    /// Keeps the type after a `raises`. Returns the position after it.
    fn error_type(&mut self, raises: usize) -> usize {
        self.write(raises, "|");
        let mut at = raises + 2;
        loop {
            at = match (self.text(at), self.partner(at)) {
                (".", _) if self.is_name(at + 1) => at + 2,
                ("[", Some(closing)) => closing + 1,
                _ => return at,
            };
        }
    }

    fn partner(&self, at: usize) -> Option<usize> {
        self.tokens.get(at)?.partner
    }

    fn word(&mut self, at: usize) {
        let (word, next) = (self.text(at), self.text(at + 1));
        let starts_argument = self.current.within == Within::Arguments && self.follows(&["(", ","]);
        let is_convention = starts_argument && CONVENTIONS.contains(&word);
        let is_disguised = self.python[self.tokens[at].start] == b'_';
        match word {
            _ if word.starts_with('`') => self.write_name(at),
            _ if is_disguised || self.follows(&["."]) => {}
            // These start statements in Python.
            "exec" | "print" | "type" => self.write_name(at),
            "fn" | "def" | "lambda" if word == "lambda" || matches!(next, "(" | "[") => {
                self.write_name(at);
                self.signature(at + 1, false);
                self.current.in_lambda |= word == "lambda";
            }
            "where" if self.follows_operand() => {
                self.write(at, "and");
            }
            "ref" if next == "[" && (starts_argument || self.follows(&["->"])) => {
                self.blank(at);
                self.blank(at + 1);
            }
            "var" | "ref" if self.is_name(at + 1) || next == "(" && self.follows(&["for"]) => {
                self.write(at, "")
            }
            _ if is_convention && (self.is_name(at + 1) || matches!(next, "*" | "**")) => {
                self.write(at, "")
            }
            _ => {}
        }
    }

    fn sign(&mut self, at: usize) {
        let (sign, next) = (self.text(at), self.text(at + 1));
        let is_list = matches!(self.current.within, Within::Subscript | Within::Arguments);
        match (sign, self.current.within) {
            ("(" | "[" | "{", _) => self.open(at),
            (")" | "]" | "}", _) => {
                self.call_end = (self.current.within == Within::Call).then_some(at);
                self.current = self.groups.pop().unwrap_or(self.current);
            }
            ("->", _) => self.write(at, "=="),
            ("^", _) if self.is_transfer(at) => self.write(at, ""),
            (":", _) if std::mem::take(&mut self.current.in_lambda) => {
                self.write(at, "<");
                // No operand of a comparison can start with it.
                if next == "not" {
                    self.write(at + 1, "");
                }
            }
            (":", Within::Header) => self.current.within = Within::Start,
            (":", Within::Statement) => {
                self.write(at, "=");
                self.current.within = Within::Annotation;
            }
            ("=", Within::Annotation) => {
                self.write(at, ",");
                self.current.within = Within::Statement;
            }
            // A call gives a reference, which can be assigned to.
            (_, Within::Statement)
                if self.call_end.is_some_and(|end| end + 1 == at) && is_assignment(sign) =>
            {
                self.write(at, ";")
            }
            ("=", Within::Braces) => self.write(at, "<"),
            (",", _) => self.current.colons = 0,
            // A slice has room for two colons.
            (":" | "=", _) if is_list && self.current.colons == 2 => {
                self.write(at, ",");
                self.current.colons = 0;
            }
            (":" | "=", _) if is_list => {
                self.write(at, ":");
                self.current.colons += 1;
            }
            ("*" | "**" | "/" | "//", _) if is_list && self.follows(&["(", "[", ",", ":", "="]) => {
                match next {
                    "," | ")" | "]" => self.write_name(at),
                    _ => self.write(at, ""),
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, at: usize) {
        let token = self.tokens[at];
        let within = match token.text {
            "(" if self.python[token.start] == b'[' => Within::Arguments,
            "[" if self.follows_operand() => Within::Subscript,
            "(" if self.follows_operand() => Within::Call,
            "{" if let Some(closing) = token.partner.filter(|_| self.follows_type()) => {
                self.write(at, "[");
                self.write(closing, "]");
                Within::Subscript
            }
            // Those after a piece of a string are an interpolation's.
            "{" if !self.follows_operand() => Within::Braces,
            _ => Within::OtherBrackets,
        };
        if within == Within::Subscript && matches!(self.text(at + 1), "]" | "}") {
            self.write(at, ".");
            self.write_name(at + 1);
        }
        let outer = std::mem::replace(&mut self.current, Group::new(within));
        self.groups.push(outer);
    }

    /// Whether a `^` hands over the value before it, and is not an exclusive or.
    fn is_transfer(&self, at: usize) -> bool {
        let (caret, Some(next)) = (self.tokens[at], self.tokens.get(at + 1)) else {
            return true;
        };
        let is_attached = self
            .previous
            .is_some_and(|it| it.range().end == caret.start);
        match next.text {
            "[" => is_attached,
            "(" | "-" | "+" => is_attached && next.start > caret.range().end,
            "~" => false,
            _ => next.kind != Kind::Literal && !self.is_name(at + 1),
        }
    }
}

fn is_assignment(sign: &str) -> bool {
    sign.ends_with('=') && !matches!(sign, "==" | "!=" | "<=" | ">=" | ":=")
}
