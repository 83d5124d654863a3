//! Blocks, `let`, and the expressions that start with a keyword.

use super::{Margin, Mark, Parser};

pub(super) fn starts_construct(kind: &str) -> bool {
    matches!(
        kind,
        "if" | "match" | "match!" | "function" | "fun" | "try" | "for" | "while" | "while!" | "new"
    ) || is_let(kind)
        || takes_expression(kind)
}

fn takes_expression(kind: &str) -> bool {
    matches!(
        kind,
        "yield" | "yield!" | "return" | "return!" | "do" | "do!"
    ) || matches!(kind, "lazy" | "assert" | "upcast" | "downcast" | "fixed")
}

pub(super) fn is_let(kind: &str) -> bool {
    matches!(kind, "let" | "let!" | "use" | "use!")
}

impl Parser<'_> {
    /// The statements that line up with the next token. One expression alone stands for itself.
    pub(super) fn block(&mut self) {
        self.block_in(Margin::at(self.column()));
    }

    fn block_in(&mut self, margin: Margin) {
        let (mark, is_binding) = (self.mark(), is_let(self.kind()));
        match self.statements(margin) {
            0 => _ = self.fail(),
            1 if !is_binding => {}
            _ => self.finish(mark, "block"),
        }
    }

    /// What follows the `=` of a declaration that starts at `floor`.
    pub(super) fn body(&mut self, floor: u32) {
        let column = self.column();
        self.field("body", |this| match this.token().starts_line {
            true if column < floor || column == floor && !this.starts_argument_anywhere() => {
                this.fail();
            }
            true => this.block(),
            false => this.block_in(Margin { column, floor }),
        });
    }

    fn starts_argument_anywhere(&mut self) -> bool {
        self.excuse();
        self.starts_argument()
    }

    pub(super) fn starts_statement(&self) -> bool {
        self.starts_expression() || self.kind() == "[<"
    }

    /// Returns how many there were.
    pub(super) fn statements(&mut self, margin: Margin) -> usize {
        let mut count = 0;
        self.within(margin, |this| {
            while this.starts_statement() {
                let (before, is_binding) = (this.at, is_let(this.kind()));
                this.excuse();
                this.statement();
                count += 1;
                let is_inside = |this: &Self| this.reaches(margin.column.min(margin.floor + 1));
                let mut is_separated = is_binding && is_inside(this) && this.eat("in");
                while is_inside(this) && this.eat(";") {
                    is_separated = true;
                }
                let goes_on = is_separated || this.token().starts_line;
                if this.at == before || !goes_on || !is_inside(this) {
                    break;
                }
            }
        });
        count
    }

    pub(super) fn statement(&mut self) {
        let (mark, column) = (self.mark(), self.column());
        if self.kind() == "[<" || is_let(self.kind()) {
            self.attributes();
            return self.nested(|this| this.bindings(mark, column));
        }
        self.expression();
        if self.eat(":") {
            // The signature of the member that a type variable must have, and its arguments.
            if self.kind() == "(" && matches!(self.ahead(1).kind, "member" | "static" | "new") {
                self.skip();
                self.excuse();
                self.field("arguments", Self::expression);
                return self.finish(mark, "unread");
            }
            self.field("type", Self::full_type);
            self.finish(mark, "cast");
            self.operators(mark, None);
        }
    }

    /// `let a = … and b = …`, from the keyword. The attributes since `mark` are the first one's.
    pub(super) fn bindings(&mut self, mark: Mark, column: u32) {
        if !is_let(self.kind()) {
            self.fail();
            return;
        }
        let mut start = mark;
        loop {
            self.field("keyword", Self::bump);
            self.within(Margin::at(column), |this| this.binding(column));
            self.finish(start, "binding");
            start = self.mark();
            if !self.continues_group(column) {
                break;
            }
        }
        self.finish(mark, "let");
    }

    /// Whether `and` follows, for a group that starts at `column`. Takes the attributes before it.
    pub(super) fn continues_group(&mut self, column: u32) -> bool {
        let mut after = self.at;
        while self.tokens[after].kind == "[<"
            && let Some(closer) = self.tokens[after].closer
        {
            after = closer as usize + 1;
        }
        let continues = matches!(self.tokens[after].kind, "and" | "and!") && self.reaches(column);
        if continues {
            self.attributes();
        }
        continues
    }

    fn binding(&mut self, column: u32) {
        self.modifiers();
        if self.names_one_thing() {
            self.name();
            self.header();
        } else {
            self.excuse();
            self.field("pattern", Self::pattern);
        }
        if self.expect("=") {
            self.body(column);
        }
    }

    /// Whether a name and any parameters follow, and not a pattern such as `Some a, b`.
    fn names_one_thing(&self) -> bool {
        let mut at = self.at;
        while super::patterns::starts_atom(self.tokens[at].kind) {
            at = self.tokens[at].closer.map_or(at, |it| it as usize) + 1;
        }
        let is_pattern = matches!(self.tokens[at].kind, "," | "as" | "|" | "::" | "&" | ".");
        self.kind() == "identifier" && !is_pattern
    }

    /// What follows a function's name: type parameters, parameters and the result's type.
    pub(super) fn header(&mut self) {
        self.type_parameters();
        while super::patterns::starts_atom(self.next()) {
            self.field("parameter", Self::atomic_pattern);
        }
        if self.eat(":") {
            self.field("type", Self::full_type);
        }
    }

    pub(super) fn construct(&mut self) {
        let (mark, keyword) = (self.mark(), self.kind());
        if is_let(keyword) {
            return self.block();
        }
        self.field("keyword", Self::bump);
        self.excuse();
        let kind = match keyword {
            "if" => self.conditional(),
            "match" | "match!" => {
                self.field("value", Self::head);
                self.expect("with");
                self.arms();
                "match"
            }
            "function" => {
                self.arms();
                "function"
            }
            "fun" => self.lambda(),
            "try" => self.attempt(),
            "for" => self.for_loop(),
            "while" | "while!" => {
                self.field("value", Self::expression);
                self.loop_body();
                "while"
            }
            "new" => {
                self.base();
                self.finish(mark, "creation");
                return self.postfixes(mark, true);
            }
            _ => {
                match self.token().starts_line || keyword == "do" {
                    true => self.block(),
                    false => self.expression(),
                }
                "keyword_expression"
            }
        };
        self.finish(mark, kind);
    }

    /// What stands between two keywords, as between `if` and `then`.
    fn head(&mut self) {
        let column = self.column();
        let floor = if self.token().starts_line { column } else { 0 };
        self.block_in(Margin { column, floor });
    }

    /// A type, and the arguments of its constructor.
    pub(super) fn base(&mut self) {
        self.field("type", Self::atomic_type);
        if self.starts_argument() {
            self.field("arguments", Self::atom);
        }
    }

    fn conditional(&mut self) -> &'static str {
        let outer = self.pending.condition;
        let column = self.margin.column;
        loop {
            self.field("value", Self::head);
            if !self.expect("then") {
                break;
            }
            self.pending.condition = Some(column);
            self.field("body", Self::block);
            self.pending.condition = outer;
            if !self.reaches(column) && outer.is_some_and(|outer| self.column() <= outer) {
                break;
            }
            if self.kind() == "else" && self.ahead(1).kind == "if" && !self.ahead(1).starts_line {
                self.bump();
                self.bump();
            } else if !self.eat("elif") {
                if self.eat("else") {
                    self.field("body", Self::block);
                }
                break;
            }
        }
        "if"
    }

    fn arms(&mut self) {
        let outer = self.pending.arms;
        let column = match self.token().starts_line {
            true => self.column(),
            false => self.margin.column,
        };
        self.pending.arms = Some(column);
        loop {
            let mark = self.mark();
            self.eat("|");
            self.within(Margin::at(0), |this| {
                this.excuse();
                this.field("pattern", Self::arm_pattern);
                if this.eat("when") {
                    this.field("guard", Self::head);
                }
            });
            if self.expect("->") {
                self.field("body", Self::block);
            }
            self.finish(mark, "arm");
            let is_outer = outer.is_some_and(|outer| self.column() <= outer);
            if self.kind() != "|" || !self.reaches(column) && is_outer {
                break;
            }
        }
        self.pending.arms = outer;
    }

    fn lambda(&mut self) -> &'static str {
        while super::patterns::starts_atom(self.kind()) {
            self.field("parameter", Self::atomic_pattern);
        }
        if self.expect("->") {
            self.field("body", Self::block);
        }
        "lambda"
    }

    fn attempt(&mut self) -> &'static str {
        self.field("body", Self::block);
        if self.eat("finally") {
            self.block();
        } else if self.expect("with") {
            self.arms();
        }
        "try"
    }

    fn for_loop(&mut self) -> &'static str {
        self.field("pattern", Self::pattern);
        if self.eat("=") {
            let mark = self.mark();
            self.field("value", |this| {
                this.expression();
                if this.eat("downto") || this.expect("to") {
                    this.expression();
                }
                this.finish(mark, "range");
            });
        } else if self.expect("in") {
            self.excuse();
            self.field("value", Self::expression);
        }
        if self.eat("->") {
            self.field("yielded", Self::block);
        } else {
            self.loop_body();
        }
        "for"
    }

    fn loop_body(&mut self) {
        if self.expect("do") {
            self.field("body", Self::block);
        }
        if self.reaches(self.margin.floor) {
            self.eat("done");
        }
    }
}
