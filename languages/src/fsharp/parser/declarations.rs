//! What stands in a namespace or a module, and the representations of types.

use super::control::is_let;
use super::{END, Margin, Mark, Parser};

impl Parser<'_> {
    /// The declarations that line up with the next token. A mistake costs no more than the
    /// declaration that it is in.
    pub(super) fn declarations(&mut self) {
        let column = self.column();
        self.within(Margin::at(column), |this| {
            let mut is_separated = true;
            while this.reaches(column) && !matches!(this.kind(), "end" | END) {
                let before = this.at;
                if this.eat(";;") || this.eat(";") || this.eat("in") {
                    is_separated = true;
                    continue;
                }
                if !is_separated && !this.token().starts_line {
                    this.fail();
                }
                this.excuse();
                this.nested(Self::declaration);
                is_separated = false;
                if this.at == before {
                    this.reject();
                }
            }
        });
    }

    fn declaration(&mut self) {
        let (mark, column) = (self.mark(), self.column());
        self.attributes();
        self.excuse();
        match self.kind() {
            "namespace" => {
                self.bump();
                self.modifiers();
                self.field("name", Self::long_name);
                self.finish(mark, "namespace");
            }
            "module" => self.module(mark, column),
            "open" => {
                self.bump();
                self.eat("type");
                self.field("name", Self::atomic_type);
                self.finish(mark, "open");
            }
            "type" => self.types(mark, column),
            "exception" => {
                self.bump();
                self.modifiers();
                self.case();
                if self.eat("=") {
                    self.long_name();
                }
                self.members(column + 1);
                self.finish(mark, "exception");
            }
            "val" => self.member_from(mark, column),
            "extern" => self.external(mark),
            kind if is_let(kind) => self.bindings(mark, column),
            _ if self.starts_expression() => self.statement(),
            _ => {}
        }
    }

    fn module(&mut self, mark: Mark, column: u32) {
        self.bump();
        self.modifiers();
        self.field("name", Self::long_name);
        if !self.eat("=") {
            return self.finish(mark, "module_header");
        }
        if self.reaches(column + 1) || self.kind() == "begin" {
            let start = self.mark();
            self.field("body", |this| {
                let is_delimited = this.eat("begin");
                if is_delimited || this.reaches(column + 1) {
                    this.declarations();
                }
                if is_delimited {
                    this.expect("end");
                }
                this.finish(start, "block");
            });
        }
        self.finish(mark, "module");
    }

    /// A function of a native library, declared in the syntax of C.
    fn external(&mut self, mark: Mark) {
        self.bump();
        while !matches!(self.next(), "" | END) {
            match (self.kind(), self.ahead(1).kind) {
                ("identifier", "(") => self.name(),
                _ => self.skip(),
            }
        }
        self.finish(mark, "extern");
    }

    pub(super) fn attributes(&mut self) {
        while self.kind() == "[<" {
            let mark = self.mark();
            self.bracketed(|this| {
                if this.ahead(1).kind == ":" {
                    this.bump();
                    this.bump();
                }
                let (start, column) = (this.mark(), this.column());
                this.within(Margin { column, floor: 0 }, Self::base);
                this.finish(start, "attribute");
                this.eat(";");
            });
            self.finish(mark, "annotation");
        }
    }

    pub(super) fn modifiers(&mut self) {
        loop {
            match self.kind() {
                "[<" => self.attributes(),
                "private" | "internal" | "public" | "inline" | "mutable" | "rec" => self.bump(),
                _ => return,
            }
        }
    }

    fn types(&mut self, mark: Mark, column: u32) {
        let mut start = mark;
        loop {
            self.bump();
            self.within(Margin::at(column), |this| this.type_definition(column));
            self.finish(start, "type_definition");
            start = self.mark();
            if !self.continues_group(column) {
                break;
            }
        }
        self.finish(mark, "types");
    }

    fn type_definition(&mut self, column: u32) {
        self.modifiers();
        let mark = self.mark();
        match self.kind() {
            "type_variable" => self.bump_named(),
            "(" => self.bracketed(|this| match this.kind() {
                "type_variable" => this.bump_named(),
                _ => this.skip(),
            }),
            _ => {}
        }
        self.finish(mark, "type_parameters");
        self.field("name", Self::long_name);
        let name = self.spelling(&self.tokens[self.at - 1]);
        self.type_parameters();
        if self.next() == "when" {
            self.constraints();
        }
        if matches!(self.next(), "[<" | "private" | "internal" | "public" | "(") {
            self.modifiers();
            self.field("parameter", Self::atomic_pattern);
        }
        if self.eat("as") {
            self.field("self", Self::bump_named);
        }

        let mark = self.mark();
        if self.eat("=") {
            self.field("body", |this| {
                let mark = this.mark();
                this.representation(name, column);
                this.members(column + 1);
                this.finish(mark, "type_body");
            });
        } else if self.kind() == "with" {
            self.field("extension", |this| {
                this.members(column + 1);
                this.finish(mark, "type_body");
            });
        }
    }

    fn representation(&mut self, name: &str, column: u32) {
        if matches!(self.kind(), "private" | "internal" | "public") {
            self.bump();
        }
        let mark = self.mark();
        let after = self.ahead(1);
        let is_case = matches!(after.kind, "of" | "=")
            || after.kind == "|" && self.ahead(2).kind != "null"
            || self.spelling(self.token()) == name && !matches!(after.kind, "<" | ".");
        match self.kind() {
            "{" => {
                self.bracketed(Self::record_field);
                self.finish(mark, "fields");
            }
            "delegate" => {
                self.bump();
                self.expect("of");
                self.field("type", Self::full_type);
                self.finish(mark, "delegate");
            }
            "|" => self.cases(),
            "identifier" if is_case => self.cases(),
            "interface" if after.kind == "identifier" => {}
            "struct" if matches!(after.kind, "(" | "{|") => self.field("alias", Self::full_type),
            "class" | "struct" | "interface" => {
                self.bump();
                self.members(0);
                self.eat("end");
            }
            "(" if after.kind == "#" => self.skip(),
            "identifier" | "type_variable" | "(" | "{|" | "#" if self.reaches(column + 1) => {
                self.field("alias", Self::full_type);
                // A unit of measure.
                while matches!(
                    self.next(),
                    "operator" | "number" | "identifier" | "(" | "*"
                ) {
                    self.skip();
                }
            }
            "number" => self.skip(),
            _ if self.reaches(column + 1) && self.kind() != END => {}
            _ => _ = self.fail(),
        }
    }

    fn cases(&mut self) {
        loop {
            let mark = self.mark();
            self.eat("|");
            self.modifiers();
            self.case();
            if self.eat("=") {
                self.field("value", Self::argument);
            }
            self.finish(mark, "case");
            if self.kind() != "|" {
                break;
            }
        }
    }

    fn case(&mut self) {
        match self.kind() {
            "(" => self.skip(),
            _ => self.name(),
        }
        if self.eat("of") {
            self.field("type", Self::tuple_type);
        } else if self.eat(":") {
            self.full_type();
        }
    }

    pub(super) fn record_field(&mut self) {
        let mark = self.mark();
        self.modifiers();
        self.name();
        if self.expect(":") {
            self.field("type", Self::full_type);
        }
        self.finish(mark, "field");
        self.eat(";");
    }
}
