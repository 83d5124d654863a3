//! Sound code that the grammars cannot read, whatever macros there are.

use super::Code;
use super::lexer::Kind;

/// How far back the `new` of an array of pointers is sought.
const MAX_TYPE: usize = 16;

impl Code<'_> {
    /// Drops the tokens that the grammars stumble over, and that say little about names.
    pub(super) fn close_gaps(&mut self) {
        let mut kept: Vec<usize> = Vec::with_capacity(self.tokens.len());
        let mut surplus_until = 0;
        for at in 0..self.tokens.len() {
            let (before, next) = (self.word(at.wrapping_sub(1)), self.word(at + 1));
            let is_surplus = match self.word(at) {
                _ if at < surplus_until => true,
                "@" if matches!(next, "interface" | "protocol" | "class" | "import") => {
                    surplus_until = self.past_objective_c(at);
                    true
                }
                // `int (Class::*member)()`
                "::" if next == "*" => {
                    while let Some(name) = kept.pop_if(|last| self.is_qualifier(*last)) {
                        self.blank(name..name + 1);
                    }
                    true
                }
                // `new Node*[count]`
                "*" if next == "[" => {
                    let ty = (at.saturating_sub(MAX_TYPE)..at)
                        .rev()
                        .map(|at| self.word(at));
                    ty.take_while(|word| !matches!(*word, ";" | "=" | "("))
                        .any(|word| word == "new")
                }
                // `enable_if_t<true>* = nullptr`
                "*" | "&" => next == "=" && !self.touches_next(at) && before != "operator",
                // `uint8_t : 0;`
                ":" if self.is(at + 1, Kind::Literal) && self.word(at + 2) == ";" => {
                    let is_unnamed = self.is(at.wrapping_sub(1), Kind::Word)
                        && self.word(at.wrapping_sub(2)) == ";";
                    if is_unnamed {
                        kept.pop();
                        self.blank(at - 1..at);
                        surplus_until = at + 3;
                    }
                    is_unnamed
                }
                // `EXPORT ::outer::Type`
                _ if next == "::" && self.is_macro(at) => {
                    !self.touches_next(at)
                        && self.touches_next(at + 1)
                        && self.word(at).contains('_')
                }
                // `row.get<1>(a)` is read as two comparisons.
                "<" if self.is(at + 1, Kind::Literal)
                    && (self.word(at + 2), self.word(at + 3)) == (">", "(") =>
                {
                    let is_member = matches!(self.word(at.wrapping_sub(2)), "." | "->");
                    surplus_until = if is_member { at + 3 } else { 0 };
                    is_member
                }
                "const" => before == "new",
                word if word.ends_with("_const") && self.is(at + 1, Kind::Word) => {
                    self.is(at + 2, Kind::Word) || self.word(at + 2) == "*"
                }
                "typename" => {
                    matches!(before, "(" | "return") || before == "," && self.is_called(at + 1)
                }
                // `"%" PRId64`
                _ if self.is(at, Kind::Word) && self.is(at.wrapping_sub(1), Kind::Text) => {
                    let is_last = matches!(next, "," | ")" | ";") || self.is(at + 1, Kind::Text);
                    is_last && !self.touches_next(at - 1)
                }
                _ => false,
            };
            match is_surplus {
                true => self.blank(at..at + 1),
                false => kept.push(at),
            }
        }
        self.tokens = kept.into_iter().map(|at| self.tokens[at]).collect();
    }

    /// A `.h` file may be Objective-C, whose own declarations are passed over.
    fn past_objective_c(&self, start: usize) -> usize {
        let mut rest = start + 1..self.tokens.len();
        let end =
            match self.word(start + 1) == "import" || matches!(self.word(start + 3), ";" | ",") {
                true => rest.find(|at| self.word(*at) == ";"),
                false => rest.find(|at| self.word(*at) == "end" && self.word(at - 1) == "@"),
            };
        end.map_or(self.tokens.len(), |end| end + 1)
    }

    fn is_qualifier(&self, at: usize) -> bool {
        self.word(at) == "::" || self.is(at, Kind::Word) && self.word(at + 1) == "::"
    }

    fn is_called(&self, name: usize) -> bool {
        self.word(name + 1) == "::" && self.word(name + 3) == "("
    }

    fn touches_next(&self, at: usize) -> bool {
        (self.tokens.get(at + 1)).is_some_and(|next| next.start == self.tokens[at].end)
    }

    /// `for (; Node* next = step(); )` is read as an assignment.
    pub(super) fn declaring_condition(&mut self, open: usize) {
        let inside = open + 1..self.past(open) - 1;
        let Some(end) = self.outer(inside).find(|at| self.word(*at) == ";") else {
            return;
        };
        let is_of_type =
            |at: &usize| self.is(*at, Kind::Word) || matches!(self.word(*at), "*" | "&" | "::");
        let sign = (end + 1..end + MAX_TYPE).find(|at| !is_of_type(at));
        let assigns = |at: &usize| {
            self.word(*at) == "=" && self.word(at + 1) != "=" && self.is(at - 1, Kind::Word)
        };
        if let Some(sign) = sign
            .filter(assigns)
            .filter(|_| !self.is_c && self.is(end + 1, Kind::Word))
        {
            self.blank(end + 1..sign - 1);
        }
    }

    /// `const Row& last(rows.back());` is read with a `=`.
    pub(super) fn bound_reference(&mut self, open: usize) {
        let (close, sign) = (self.past(open) - 1, open.wrapping_sub(2));
        if self.is_c || self.word(sign) != "&" || self.word(close + 1) != ";" || close < open + 2 {
            return;
        }
        let is_of_type = |at: &usize| {
            self.is(*at, Kind::Word) && self.word(*at) != "return" || self.word(*at) == "::"
        };
        let start = (sign.saturating_sub(MAX_TYPE)..sign)
            .rev()
            .find(|at| !is_of_type(at));
        if start.is_some_and(|at| at + 1 < sign && matches!(self.word(at), ";" | "{" | "}")) {
            self.replace(open, b'=');
            self.blank(close..close + 1);
        }
    }

    /// `(a = b, c)` is read as three values.
    pub(super) fn comma_assignment(&mut self, open: usize) {
        let before = open.wrapping_sub(1);
        let is_operand =
            self.is(before, Kind::Mark) && !matches!(self.word(before), ")" | "]" | ">");
        let assigns = self.word(open + 2) == "=" && self.word(open + 3) != "=";
        let mut rest = self.outer(open + 3..self.past(open) - 1);
        if !self.is_c && is_operand && assigns && rest.any(|at| self.word(at) == ",") {
            drop(rest);
            self.replace(open + 2, b',');
        }
    }
}
