//! Operators, application, and what stands in brackets.

use super::{Margin, Mark, Parser};

/// How tightly an infix operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Assignment,
    Tuple,
    Range,
    Or,
    And,
    Cast,
    Comparison,
    Append,
    Cons,
    Test,
    Sum,
    Product,
    Power,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.binary(None);
    }

    /// An expression whose operators bind more tightly than `above`.
    fn binary(&mut self, above: Option<Level>) {
        self.nested(|this| {
            let mark = this.mark();
            if this.kind() != ".." {
                this.operand();
            }
            this.operators(mark, above);
        });
    }

    /// The operators that follow the operand at `mark`.
    pub(super) fn operators(&mut self, mark: Mark, above: Option<Level>) {
        while let Some(level) = self.infix().filter(|level| Some(*level) > above) {
            let spelling = self.spelling(self.token());
            self.field("operator", Self::bump);
            self.excuse();
            let kind = match level {
                Level::Cast | Level::Test => {
                    self.field("type", Self::type_without_arrows);
                    "cast"
                }
                Level::Tuple => {
                    self.part_of_tuple();
                    while self.infix() == Some(level) {
                        self.bump();
                        self.excuse();
                        self.part_of_tuple();
                    }
                    "tuple"
                }
                Level::Range => {
                    if self.starts_expression() {
                        self.binary(Some(level));
                    }
                    "range"
                }
                _ => {
                    self.field("right", |this| this.right_operand(level, spelling));
                    "infix"
                }
            };
            self.finish(mark, kind);
        }
    }

    /// A part that starts a line left of the first has its own margin.
    fn part_of_tuple(&mut self) {
        let mut margin = self.margin;
        if self.token().starts_line {
            margin.column = margin.column.min(self.column());
        }
        self.within(margin, |this| this.binary(Some(Level::Tuple)));
    }

    fn right_operand(&mut self, level: Level, operator: &str) {
        let opens_block = self.token().starts_line
            && (level == Level::Assignment || operator == "<|")
            && self.column() > self.margin.column;
        match level {
            _ if opens_block => self.block(),
            Level::Assignment => self.binary(None),
            Level::Append | Level::Cons => self.binary(Some(Level::Comparison)),
            _ => self.binary(Some(level)),
        }
    }

    /// The level of the next token, if it is an infix operator here. One that starts a line may
    /// stand out to the left by its own width and a space.
    pub(super) fn infix(&self) -> Option<Level> {
        let spelling = self.spelling(self.token());
        let level = match self.kind() {
            "<-" | ":=" => Level::Assignment,
            "," => Level::Tuple,
            ".." => Level::Range,
            "or" => Level::Or,
            ":>" | ":?>" => Level::Cast,
            "=" => Level::Comparison,
            "::" => Level::Cons,
            ":?" => Level::Test,
            "*" => Level::Product,
            "operator" | "&" if !self.is_prefix() => level_of(spelling),
            _ => return None,
        };
        let reach = self.column() + spelling.len() as u32 + 1;
        (!self.next().is_empty() || reach >= self.margin.column).then_some(level)
    }

    /// Whether the next token is an operator that belongs to what follows it, as in `f -1`.
    fn is_prefix(&self) -> bool {
        let spelling = self.spelling(self.token());
        let leans = !self.token().is_joined && self.ahead(1).is_joined;
        match spelling {
            "-" | "+" | "-." | "+." | "%" | "%%" | "&" | "&&" => {
                leans && (spelling != "&&" || self.token().starts_line)
            }
            _ => spelling.starts_with(['!', '~']) && !spelling.starts_with("!="),
        }
    }

    pub(super) fn starts_expression(&self) -> bool {
        let is_sign = matches!(
            self.spelling(self.token()),
            "-" | "+" | "%" | "%%" | "&&" | "^"
        );
        starts_atom(self.kind())
            || super::control::starts_construct(self.kind())
            || matches!(self.kind(), "?" | "&" | "*" | "..")
            || self.kind() == "operator" && (is_sign || self.is_prefix())
    }

    fn operand(&mut self) {
        let mark = self.mark();
        match self.kind() {
            _ if !self.starts_expression() => _ = self.fail(),
            // A whole dimension of a slice.
            "*" => {
                self.bump();
                self.finish(mark, "range");
            }
            "operator" | "&" | "?" if !self.spelling(self.token()).starts_with('!') => {
                self.field("operator", Self::bump);
                self.excuse();
                self.nested(Self::operand);
                self.finish(mark, "prefix");
            }
            kind if super::control::starts_construct(kind) => self.construct(),
            _ => {
                self.argument();
                let before = self.at;
                while self.starts_argument() {
                    self.argument();
                }
                if self.at > before {
                    self.finish(mark, "application");
                }
            }
        }
    }

    pub(super) fn starts_argument(&self) -> bool {
        starts_atom(self.next()) || matches!(self.next(), "operator" | "&") && self.is_prefix()
    }

    /// An atom, with the members, indexes and arguments that touch it.
    pub(super) fn argument(&mut self) {
        let mark = self.mark();
        if matches!(self.kind(), "operator" | "&") {
            self.field("operator", Self::bump);
            self.nested(Self::argument);
            return self.finish(mark, "prefix");
        }
        let is_literal = matches!(
            self.kind(),
            "number" | "string" | "[" | "[|" | "true" | "false"
        );
        self.atom();
        self.postfixes(mark, is_literal);
    }

    pub(super) fn postfixes(&mut self, mark: Mark, mut is_literal: bool) {
        loop {
            let is_joined = self.token().is_joined;
            let kind = match self.kind() {
                "." if self.reaches(self.margin.floor.saturating_sub(1)) => {
                    self.bump();
                    if matches!(self.kind(), "[" | "(") {
                        self.field("index", |this| this.brackets("list"));
                        "index"
                    } else if self.kind() == "identifier" {
                        self.name();
                        "dot"
                    } else {
                        self.fail();
                        "unread"
                    }
                }
                "<" => {
                    self.type_arguments();
                    "generic"
                }
                "(" if is_joined && !is_literal => {
                    self.atom();
                    "application"
                }
                "[" if is_joined && !is_literal && self.ahead(1).kind != "]" => {
                    self.field("index", Self::atom);
                    "index"
                }
                "?" if is_joined || !self.token().starts_line => {
                    self.bump();
                    match self.kind() {
                        "identifier" => self.bump(),
                        _ => self.nested(Self::atom),
                    }
                    "dynamic"
                }
                _ => return,
            };
            is_literal = false;
            self.finish(mark, kind);
        }
    }

    pub(super) fn atom(&mut self) {
        let mark = self.mark();
        match self.kind() {
            // Intermediate language, written inline.
            "(" if self.ahead(1).kind == "#" => {
                self.skip();
                self.finish(mark, "unread");
            }
            "(" => self.brackets("parentheses"),
            "[" => self.brackets("list"),
            "[|" => self.brackets("array"),
            "<@" => self.brackets("quotation"),
            "{" | "{|" => self.braces(),
            "struct" => {
                self.bump();
                self.nested(Self::atom);
                self.finish(mark, "parentheses");
            }
            "begin" => {
                self.bump();
                self.nested(Self::declarations);
                self.expect("end");
                self.finish(mark, "parentheses");
            }
            "string_start" => {
                while matches!(self.kind(), "string_start" | "string_middle") {
                    self.bump();
                    self.block();
                }
                self.expect("string_end");
                self.finish(mark, "interpolation");
            }
            kind if starts_atom(kind) => self.bump_named(),
            _ => _ = self.fail(),
        }
    }

    fn brackets(&mut self, kind: &'static str) {
        let mark = self.mark();
        self.bracketed(Self::bracketed_statements);
        self.finish(mark, kind);
    }

    fn bracketed_statements(&mut self) {
        if self.eat(";") {
            return;
        }
        let column = self.column();
        let floor = if self.token().starts_line { column } else { 0 };
        self.statements(Margin { column, floor });
        // An operator that is far out to the left takes the last thing before it.
        if let Some(last) = self.draft.pieces.last() {
            let size = last.descendants as usize + 1;
            self.operators(Mark(self.mark().0 - size, last.start), None);
        }
    }

    fn braces(&mut self) {
        let mark = self.mark();
        let is_anonymous = self.kind() == "{|";
        let is_object = self.ahead(1).kind == "new";
        let mut is_record = is_anonymous || self.ahead(1).kind == "inherit" || self.is_field(1);
        let mut is_first = true;
        self.bracketed(|this| {
            let was_first = std::mem::take(&mut is_first);
            match this.kind() {
                "new" if is_object && was_first => this.object(),
                _ if is_object => this.members(0),
                ";" => this.bump(),
                "inherit" => this.within(Margin::at(this.column()), Self::member),
                "with" => {
                    is_record = true;
                    this.bump();
                }
                _ if is_record && this.is_field(0) => this.field_value(),
                _ => this.bracketed_statements(),
            }
        });
        let kind = match (is_object, is_anonymous, is_record) {
            (true, ..) => "object",
            (_, true, _) => "anonymous_record",
            (.., true) => "record",
            _ => "computation",
        };
        self.finish(mark, kind);
    }

    fn object(&mut self) {
        let mark = self.mark();
        self.bump();
        self.base();
        self.finish(mark, "inherit");
        if self.eat("as") {
            self.bump();
        }
        self.eat("with");
    }

    /// Whether `A.B =` comes after `skip` tokens.
    pub(super) fn is_field(&self, mut skip: usize) -> bool {
        while self.ahead(skip).kind == "identifier" && self.ahead(skip + 1).kind == "." {
            skip += 2;
        }
        self.ahead(skip).kind == "identifier" && self.ahead(skip + 1).kind == "="
    }

    fn field_value(&mut self) {
        let (mark, column) = (self.mark(), self.column());
        self.field("name", Self::long_name);
        self.bump();
        self.field("value", |this| match this.token().starts_line {
            true => this.block_in_record(),
            false => this.within(Margin::at(column), Self::statement),
        });
        self.finish(mark, "field_value");
    }

    /// A `;` after it leads to the next field.
    fn block_in_record(&mut self) {
        match self.kind() {
            "let" | "use" | "do" => self.block(),
            _ => {
                let (mark, column) = (self.mark(), self.column());
                while self.column() == column && self.starts_statement() && !self.is_field(0) {
                    let before = self.at;
                    self.excuse();
                    self.within(Margin::at(column), Self::statement);
                    if self.at == before {
                        break;
                    }
                }
                self.finish(mark, "block");
            }
        }
    }
}

fn level_of(operator: &str) -> Level {
    let significant = operator.trim_start_matches(['.', '?']);
    match significant.as_bytes() {
        _ if operator == "||" => Level::Or,
        _ if operator == "&&" || operator == "&" => Level::And,
        [b'*', b'*', ..] => Level::Power,
        [b'*' | b'/' | b'%', ..] => Level::Product,
        [b'+' | b'-', ..] => Level::Sum,
        [b'@' | b'^', ..] => Level::Append,
        _ => Level::Comparison,
    }
}

fn starts_atom(kind: &str) -> bool {
    let is_word = matches!(
        kind,
        "identifier" | "type_variable" | "_" | "base" | "struct" | "begin"
    );
    is_word
        || is_literal(kind)
        || matches!(kind, "string_start" | "(" | "[" | "[|" | "{" | "{|" | "<@")
}

pub(super) fn is_literal(kind: &str) -> bool {
    matches!(
        kind,
        "number" | "string" | "char" | "true" | "false" | "null"
    )
}
