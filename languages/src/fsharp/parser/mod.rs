//! A parser for F#, by recursive descent. It reads signature files too.
//!
//! What is applied to what is the whole question in F#, and that takes the precedence of operators
//! and the offside rule, which the tree-sitter grammar lacks: it reads `a = f x` as `(a = f) x`.
//!
//! The offside rule is kept as a [`Margin`]. A token that starts a line and is offside ends what
//! came before it, so [`Parser::next`] does not show it. Where a token must follow, as `then` does,
//! its column is not asked.

mod control;
mod declarations;
mod expressions;
mod lexer;
mod members;
mod patterns;
mod scan;
mod types;

use rkg_graph::Problem;

use crate::syntax::draft::{Class, Draft, Piece, Point};
use lexer::{Aside, END, Lexer, Token};

const MAX_NESTING: u32 = 2_000;
/// How many times a file is read again without a conditional branch that spoils it.
const MAX_RETRIES: usize = 12;

/// Reads both sides of each `#if`. Where the two do not parse one after the other, as two headers
/// of one function do not, it leaves out a branch.
pub(super) fn parse(text: &str) -> Result<Draft, Problem> {
    let mut skipped = Vec::new();
    let mut best = parse_without(text, &skipped)?;
    let mut tried = Vec::new();
    while let Some(error) = best.error_line
        && tried.len() < MAX_RETRIES
    {
        let directives = best.pieces.iter().filter(|it| it.class == Class::Directive);
        let branches = directives.filter(|it| text[it.start.offset as usize..].starts_with("#el"));
        let untried = branches.map(|it| it.start.line);
        let untried = untried.filter(|line| !tried.contains(line));
        let Some(nearest) = untried.min_by_key(|line| line.abs_diff(error)) else {
            break;
        };
        tried.push(nearest);
        skipped.push(nearest);
        match parse_without(text, &skipped)? {
            other if other.error_line.is_none_or(|line| line > error) => best = other,
            _ => _ = skipped.pop(),
        }
    }
    Ok(best)
}

fn parse_without(text: &str, skipped: &[u32]) -> Result<Draft, Problem> {
    let lexer = Lexer::run(text, skipped);
    let mut parser = Parser {
        text,
        tokens: &lexer.tokens,
        asides: &lexer.asides,
        at: 0,
        exempt: 0,
        margin: Margin::at(0),
        pending: Pending::default(),
        depth: 0,
        is_too_deep: false,
        draft: Draft::default(),
    };
    parser.file();
    if parser.is_too_deep {
        let reason = format!("it nests more than {MAX_NESTING} levels deep");
        return Err(Problem::Skipped { reason });
    }
    let mut draft = parser.draft;
    draft.error_line = draft.error_line.into_iter().chain(lexer.error_line).min();
    Ok(draft)
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// Those that are not in the tree yet.
    asides: &'a [Aside],
    at: usize,
    /// The token that starts the current construct, and so is not offside of it.
    exempt: usize,
    margin: Margin,
    pending: Pending,
    depth: u32,
    is_too_deep: bool,
    draft: Draft,
}

#[derive(Clone, Copy)]
struct Margin {
    /// Where the statements of the current block start.
    column: u32,
    /// A line that starts here or further left is outside the block. For a block that starts in
    /// the middle of a line, this may be left of `column`.
    floor: u32,
}

impl Margin {
    fn at(column: u32) -> Margin {
        Margin {
            column,
            floor: column,
        }
    }
}

/// The columns of the constructs further out that could take an `else` or a `|` as well.
#[derive(Clone, Copy, Default)]
struct Pending {
    condition: Option<u32>,
    arms: Option<u32>,
}

/// Where a node starts, among the pieces and in the text.
#[derive(Clone, Copy)]
struct Mark(usize, Point);

impl<'a> Parser<'a> {
    fn token(&self) -> &'a Token {
        self.ahead(0)
    }

    fn ahead(&self, count: usize) -> &'a Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn spelling(&self, token: &Token) -> &'a str {
        &self.text[token.start.offset as usize..token.end.offset as usize]
    }

    fn column(&self) -> u32 {
        self.token().start.column
    }

    /// The kind of the next token, wherever it stands.
    fn kind(&self) -> &'static str {
        self.token().kind
    }

    /// The kind of the next token, or `""` if it is offside.
    fn next(&self) -> &'static str {
        let (column, margin) = (self.column(), self.margin);
        let is_offside = self.token().starts_line
            && self.at != self.exempt
            && (column <= margin.floor || column == margin.column);
        if is_offside { "" } else { self.kind() }
    }

    /// Whether the next token is on this line, or starts one at `column` or further right.
    fn reaches(&self, column: u32) -> bool {
        !self.token().starts_line || self.column() >= column
    }

    /// Lets the next token stand anywhere.
    fn excuse(&mut self) {
        self.exempt = self.at;
    }

    fn mark(&self) -> Mark {
        Mark(self.draft.pieces.len(), self.token().start)
    }

    fn leaf(&mut self, kind: &'static str, class: Class, start: Point, end: Point) {
        self.draft.pieces.push(Piece {
            kind,
            role: "",
            class,
            start,
            end,
            descendants: 0,
        });
    }

    fn take_asides(&mut self) {
        while let [aside, rest @ ..] = self.asides
            && aside.start.offset < self.token().start.offset
        {
            let kind = match aside.class {
                Class::Comment => "comment",
                _ => "directive",
            };
            self.leaf(kind, aside.class, aside.start, aside.end);
            self.asides = rest;
        }
    }

    fn take(&mut self, class: Class) {
        let token = self.token();
        if token.kind != END {
            self.take_asides();
            self.leaf(token.kind, class, token.start, token.end);
            self.at += 1;
        }
    }

    /// Takes the next token as a keyword or as punctuation.
    fn bump(&mut self) {
        self.take(Class::Token);
    }

    /// Takes the next token as a node.
    fn bump_named(&mut self) {
        self.take(Class::Named);
    }

    /// Takes the next token, with all that is inside it if it is a bracket.
    fn skip(&mut self) {
        let last = self.token().closer.map_or(self.at, |it| it as usize);
        for _ in self.at..=last {
            self.bump();
        }
    }

    fn eat(&mut self, kind: &str) -> bool {
        let is_next = self.kind() == kind;
        if is_next {
            self.bump();
        }
        is_next
    }

    fn expect(&mut self, kind: &str) -> bool {
        self.eat(kind) || self.fail()
    }

    /// Notes that something is missing after the last token. Always `false`.
    fn fail(&mut self) -> bool {
        let line = self.tokens[self.at.saturating_sub(1)].end.line;
        self.draft.error_line.get_or_insert(line);
        false
    }

    /// Passes over a token that has no place here.
    fn reject(&mut self) {
        let line = self.token().start.line;
        self.draft.error_line.get_or_insert(line);
        self.bump();
    }

    /// Makes a node of the pieces since `mark`, if there are any.
    fn finish(&mut self, mark: Mark, kind: &'static str) {
        let inside = &self.draft.pieces[mark.0..];
        if let Some(last) = inside.last() {
            let piece = Piece {
                kind,
                role: "",
                class: Class::Named,
                start: mark.1,
                end: last.end,
                descendants: inside.len() as u32,
            };
            self.draft.pieces.push(piece);
        }
    }

    /// Gives a role to the node that `parse` makes, if it makes one.
    fn field(&mut self, role: &'static str, parse: impl FnOnce(&mut Self)) {
        let before = self.at;
        parse(self);
        if self.at > before
            && let Some(last) = self.draft.pieces.last_mut()
        {
            last.role = role;
        }
    }

    fn name(&mut self) {
        match self.kind() {
            "identifier" => self.field("name", Self::bump_named),
            _ => _ = self.fail(),
        }
    }

    /// `A.B.c`, as nested members.
    fn long_name(&mut self) {
        let mark = self.mark();
        if self.kind() != "identifier" {
            self.fail();
            return;
        }
        self.bump_named();
        self.more_names(mark);
    }

    fn more_names(&mut self, mark: Mark) {
        while self.kind() == "." && self.ahead(1).kind == "identifier" {
            self.bump();
            self.name();
            self.finish(mark, "dot");
        }
    }

    fn within<T>(&mut self, margin: Margin, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.margin, margin);
        let parsed = parse(self);
        self.margin = outer;
        parsed
    }

    /// Every way of recursing passes through this.
    fn nested(&mut self, parse: impl FnOnce(&mut Self)) {
        if self.depth == MAX_NESTING {
            self.is_too_deep = true;
            self.at = self.tokens.len() - 1;
            return;
        }
        self.depth += 1;
        stacker::maybe_grow(64 << 10, 1 << 20, || parse(self));
        self.depth -= 1;
    }

    /// A bracket, whatever `item` makes of each thing inside it, and the closing bracket. What
    /// `item` leaves is an error.
    fn bracketed(&mut self, mut item: impl FnMut(&mut Self)) {
        let closer = self.token().closer.map(|it| it as usize);
        self.bump();
        let pending = std::mem::take(&mut self.pending);
        let Some(closer) = closer else {
            self.fail();
            self.pending = pending;
            return;
        };
        self.within(Margin::at(0), |this| {
            while this.at < closer {
                let before = this.at;
                this.excuse();
                this.nested(&mut item);
                if this.at == before {
                    this.reject();
                }
            }
        });
        self.pending = pending;
        if self.at == closer {
            self.bump();
        }
    }

    fn file(&mut self) {
        while self.kind() != END {
            let before = self.at;
            self.declarations();
            if self.at == before {
                self.reject();
            }
        }
        self.take_asides();
        let start = Point {
            line: 1,
            ..Point::default()
        };
        let end = self.draft.pieces.last().map_or(start, |last| last.end);
        let descendants = self.draft.pieces.len() as u32;
        self.leaf("file", Class::Named, start, end);
        self.draft.pieces[descendants as usize].descendants = descendants;
    }
}
