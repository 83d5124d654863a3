//! Patterns. A name or a literal is its own node, and every other kind ends in `_pattern`.

use super::Parser;
use super::expressions::is_literal;

pub(super) fn starts_atom(kind: &str) -> bool {
    is_literal(kind)
        || matches!(
            kind,
            "identifier" | "_" | "(" | "[" | "[|" | "{" | "struct" | "<@" | "?"
        )
}

/// The operators, from the loosest, each with the node that it makes.
const LEVELS: &[(&str, &str)] = &[
    ("as", "both_pattern"),
    ("|", "either_pattern"),
    (",", "tuple_pattern"),
    ("&", "both_pattern"),
    ("::", "cons_pattern"),
];

/// Whether an arrow after a type in the pattern is part of that type.
#[derive(Clone, Copy)]
enum Arrow {
    InType,
    EndsPattern,
}

impl Parser<'_> {
    pub(super) fn pattern(&mut self) {
        self.pattern_from(0, Arrow::InType);
    }

    pub(super) fn arm_pattern(&mut self) {
        self.pattern_from(0, Arrow::EndsPattern);
    }

    fn pattern_from(&mut self, level: usize, arrow: Arrow) {
        let Some(&(operator, kind)) = LEVELS.get(level) else {
            return self.typed_pattern(arrow);
        };
        let mark = self.mark();
        self.pattern_from(level + 1, arrow);
        let before = self.at;
        while self.eat(operator) {
            self.excuse();
            self.pattern_from(level + 1, arrow);
        }
        // Where more follows the name after `as`, it is taken to name only the nearest part.
        if operator == "&" && self.kind() == "as" && matches!(self.ahead(2).kind, "," | "|" | "::")
        {
            self.bump();
            self.pattern_from(level + 1, arrow);
        }
        if self.at > before {
            self.finish(mark, kind);
        }
    }

    fn typed_pattern(&mut self, arrow: Arrow) {
        let mark = self.mark();
        let before = self.at;
        self.attributes();
        self.eat("?");
        let is_marked = self.at > before;
        self.modifiers();
        self.field("pattern", Self::case_pattern);
        if self.kind() == ":" {
            self.bump();
            match arrow {
                Arrow::InType => self.field("type", Self::full_type),
                Arrow::EndsPattern => self.field("type", Self::type_without_arrows),
            }
        } else if !is_marked {
            if let Some(last) = self.draft.pieces.last_mut().filter(|_| self.at > before) {
                last.role = "";
            }
            return;
        }
        self.finish(mark, "typed_pattern");
    }

    fn case_pattern(&mut self) {
        let mark = self.mark();
        if self.eat(":?") {
            self.field("type", Self::type_without_arrows);
            return self.finish(mark, "test_pattern");
        }
        if self.kind() != "identifier" {
            return self.atomic_pattern();
        }
        self.long_name();
        let before = self.at;
        if self.kind() == "<" {
            self.skip();
        }
        while starts_atom(self.next()) || self.next() == "operator" && self.ahead(1).is_joined {
            self.field("argument", Self::atomic_pattern);
        }
        if self.at > before {
            self.finish(mark, "case_pattern");
        }
    }

    pub(super) fn atomic_pattern(&mut self) {
        let mark = self.mark();
        let kind = match self.kind() {
            "identifier" => return self.long_name(),
            "<@" => return self.atom(),
            "?" => {
                self.bump();
                self.field("pattern", Self::bump_named);
                return self.finish(mark, "typed_pattern");
            }
            "struct" | "operator" => {
                self.bump();
                self.nested(Self::atomic_pattern);
                return self.finish(mark, "group_pattern");
            }
            "(" => "group_pattern",
            "[" | "[|" => "list_pattern",
            "{" => "record_pattern",
            kind if starts_atom(kind) => return self.bump_named(),
            _ => {
                self.fail();
                return;
            }
        };
        self.bracketed(|this| {
            let column = this.column();
            let margin = super::Margin { column, floor: 0 };
            this.within(margin, Self::pattern_in_brackets);
            this.eat(";");
        });
        self.finish(mark, kind);
    }

    fn pattern_in_brackets(&mut self) {
        let mark = self.mark();
        if !self.is_field(0) {
            return self.pattern();
        }
        self.field("name", Self::long_name);
        self.bump();
        self.excuse();
        self.field("pattern", Self::pattern);
        self.finish(mark, "field_pattern");
    }
}
