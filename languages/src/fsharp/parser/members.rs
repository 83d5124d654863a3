//! The members of types and of object expressions, with bodies or as signatures.

use super::control::is_let;
use super::{Margin, Mark, Parser};

fn starts_member(kind: &str) -> bool {
    is_let(kind)
        || matches!(
            kind,
            "member" | "override" | "default" | "abstract" | "static" | "val" | "new"
        )
        || matches!(
            kind,
            "[<" | "do" | "inherit" | "interface" | "private" | "internal" | "public"
        )
}

impl Parser<'_> {
    /// The members that start at `column` or further right, with `with` and `end` around them.
    pub(super) fn members(&mut self, column: u32) {
        let mut is_delimited = false;
        loop {
            if self.kind() == "with" && self.reaches(column.saturating_sub(1)) {
                self.bump();
                is_delimited = true;
            }
            let before = self.at;
            if starts_member(self.kind()) && self.reaches(column) {
                self.nested(Self::member);
                self.eat(";");
            } else if column > 0 && self.is_stray(column) {
                self.fail();
                self.excuse();
                self.statement();
                if self.at == before {
                    self.reject();
                }
            }
            if self.at == before {
                break;
            }
        }
        if is_delimited && self.reaches(column.saturating_sub(1)) {
            self.eat("end");
        }
    }

    /// Whether the next token is among the members, and can neither be one nor end them.
    fn is_stray(&self, column: u32) -> bool {
        let ends = ["end", "}", "and", "type", "module", ";;", super::END];
        self.reaches(column) && !ends.contains(&self.kind())
    }

    pub(super) fn member(&mut self) {
        let (mark, column) = (self.mark(), self.column());
        self.member_from(mark, column);
    }

    pub(super) fn member_from(&mut self, mark: Mark, column: u32) {
        self.within(Margin::at(column), |this| {
            this.modifiers();
            this.eat("static");
            this.excuse();
            match this.kind() {
                kind if is_let(kind) => this.bindings(mark, column),
                "do" => {
                    this.bump();
                    this.block();
                    this.finish(mark, "do");
                }
                "inherit" => {
                    this.bump();
                    this.base();
                    if this.eat("as") {
                        this.bump();
                    }
                    this.finish(mark, "inherit");
                }
                "interface" => {
                    this.bump();
                    this.field("type", Self::type_without_arrows);
                    if this.kind() == "with" {
                        this.members(column + 1);
                    }
                    this.finish(mark, "implementation");
                }
                "new" => this.constructor(mark, column),
                _ => this.method(mark, column),
            }
        });
    }

    fn constructor(&mut self, mark: Mark, column: u32) {
        self.field("name", Self::bump_named);
        self.header();
        if self.eat("as") {
            self.field("self", Self::bump_named);
        }
        if self.eat("=") {
            self.body(column);
        }
        if self.eat("then") {
            self.field("then", Self::block);
        }
        self.finish(mark, "constructor");
    }

    fn method(&mut self, mark: Mark, column: u32) {
        while matches!(
            self.kind(),
            "member" | "override" | "default" | "abstract" | "val"
        ) {
            self.bump();
            self.modifiers();
        }
        if self.ahead(1).kind == "." {
            self.field("self", Self::bump_named);
            self.bump();
        }
        self.name();
        self.header();
        if self.eat("=") {
            self.body(column);
        }
        let mut joiner = "with";
        while self.kind() == joiner && self.is_accessor() {
            let start = self.mark();
            self.bump();
            self.modifiers();
            self.name();
            self.header();
            if self.eat("=") {
                self.body(column);
            }
            self.finish(start, "accessor");
            joiner = if self.kind() == "," { "," } else { "and" };
        }
        self.finish(mark, "member");
    }

    /// Whether `get` or `set` follows the next token and its modifiers.
    fn is_accessor(&self) -> bool {
        let mut at = self.at + 1;
        loop {
            let token = &self.tokens[at];
            at = match (token.kind, token.closer) {
                ("[<", Some(closer)) => closer as usize + 1,
                ("private" | "internal" | "public" | "inline", _) => at + 1,
                _ => return matches!(self.spelling(token), "get" | "set"),
            };
        }
    }
}
