//! Types, type parameters and their constraints. Each kind of node ends in `_type`, but for names.

use super::Parser;

fn starts_type(kind: &str) -> bool {
    matches!(
        kind,
        "identifier" | "type_variable" | "_" | "(" | "#" | "struct" | "{|" | "void"
    )
}

impl Parser<'_> {
    /// A type, with the constraints after it.
    pub(super) fn full_type(&mut self) {
        let mark = self.mark();
        self.function_type();
        if self.next() == "when" {
            self.constraints();
            self.finish(mark, "group_type");
        }
    }

    fn function_type(&mut self) {
        self.nested(|this| {
            let mark = this.mark();
            this.tuple_type();
            let before = this.at;
            while this.eat("->") {
                this.tuple_type();
            }
            if this.at > before {
                this.finish(mark, "function_type");
            }
        });
    }

    pub(super) fn tuple_type(&mut self) {
        let mark = self.mark();
        self.labelled_type();
        let before = self.at;
        while self.eat("*") {
            self.labelled_type();
        }
        if self.at > before {
            self.finish(mark, "tuple_type");
        }
    }

    /// A parameter of a signature, or a field of a case.
    fn labelled_type(&mut self) {
        let (mark, before) = (self.mark(), self.at);
        self.attributes();
        self.eat("?");
        if self.kind() == "identifier" && self.ahead(1).kind == ":" {
            self.name();
            self.bump();
        }
        if self.at == before {
            return self.type_without_arrows();
        }
        self.field("type", Self::type_without_arrows);
        self.finish(mark, "labelled_type");
    }

    pub(super) fn type_without_arrows(&mut self) {
        let mark = self.mark();
        self.atomic_type();
        loop {
            let is_rank = matches!(self.ahead(1).kind, "]" | ",");
            let kind = match self.next() {
                "identifier" if !self.token().starts_line => {
                    self.field("name", Self::long_name);
                    "postfix_type"
                }
                "[" if is_rank && !self.token().starts_line => {
                    self.skip();
                    "array_type"
                }
                "|" if self.ahead(1).kind == "null" && !self.token().starts_line => {
                    self.bump();
                    self.bump();
                    "group_type"
                }
                ":>" if self.tokens[self.at - 1].kind == "type_variable" => {
                    self.bump();
                    self.field("type", |this| this.nested(Self::type_without_arrows));
                    "constraint"
                }
                "&" if self.ahead(1).kind == "#" => {
                    self.bump();
                    self.atomic_type();
                    "group_type"
                }
                _ => return,
            };
            self.finish(mark, kind);
        }
    }

    pub(super) fn atomic_type(&mut self) {
        let mark = self.mark();
        match self.kind() {
            "identifier" => {
                self.long_name();
                while self.kind() == "<" {
                    self.type_arguments();
                    self.finish(mark, "generic");
                    self.more_names(mark);
                }
            }
            "#" | "struct" => {
                self.bump();
                self.nested(Self::atomic_type);
                self.finish(mark, "group_type");
            }
            "(" => {
                self.bracketed(|this| {
                    this.full_type();
                    this.eat(",");
                });
                self.finish(mark, "group_type");
            }
            "{|" => {
                self.bracketed(Self::record_field);
                self.finish(mark, "record_type");
            }
            kind if starts_type(kind) => self.bump_named(),
            _ => _ = self.fail(),
        }
    }

    /// Units of measure and the constants that a type provider takes are passed over.
    pub(super) fn type_arguments(&mut self) {
        let mark = self.mark();
        self.bracketed(|this| match this.kind() {
            "(" if this.ahead(1).kind == "number" => this.skip(),
            "*" | "number" | "const" | "=" | "operator" => {
                while !matches!(this.kind(), "," | ">" | super::END) {
                    this.skip();
                }
            }
            kind if starts_type(kind) => this.full_type(),
            _ => this.skip(),
        });
        self.finish(mark, "type_arguments");
    }

    pub(super) fn type_parameters(&mut self) {
        let mark = self.mark();
        if self.kind() == "<" {
            self.bracketed(|this| match this.kind() {
                "type_variable" => this.bump_named(),
                "when" => this.constraints(),
                _ => this.skip(),
            });
            self.finish(mark, "type_parameters");
        }
    }

    /// From `when`. Only those that name a supertype are kept.
    pub(super) fn constraints(&mut self) {
        loop {
            self.bump();
            if self.kind() == "type_variable" && self.ahead(1).kind == ":>" {
                self.type_without_arrows();
            } else {
                self.excuse();
                let ends = ["", "and", "=", ">", ")", ",", "with", "}", ";", super::END];
                while !ends.contains(&self.next()) {
                    self.skip();
                }
            }
            if self.next() != "and" {
                break;
            }
        }
    }
}
