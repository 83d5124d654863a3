//! Faults that the tokens show, and that no macro can mend.

use super::lexer::{self, Kind};
use super::{Code, Repaired, words};

impl Code<'_> {
    /// The offset of the first token that sound code cannot have there. Brackets are paired.
    pub(super) fn first_damage(&self, repaired: &Repaired) -> Option<usize> {
        // A macro's arguments may be anything, and any call may be of a macro.
        let (mut macro_end, mut call_end) = (0, 0);
        for (at, token) in self.tokens.iter().enumerate() {
            let word = self.word(at);
            if token.kind == Kind::Word && !words::is_keyword(word) {
                call_end = call_end.max(self.past_arguments(at));
                if self.is_macro(at) {
                    macro_end = macro_end.max(self.past_arguments(at));
                }
            }
            let is_open_text = token.kind == Kind::Text && !word.ends_with('"');
            let is_odd = is_open_text || at >= macro_end && self.is_odd_pair(at, at < call_end);
            if is_odd && repaired.is_usual(token.start) {
                return Some(token.start);
            }
        }
        self.abrupt_end()
    }

    /// Whether the token after `at` cannot follow it.
    fn is_odd_pair(&self, at: usize, is_in_call: bool) -> bool {
        let Some(next) = self.tokens.get(at + 1) else {
            return false;
        };
        let gap = &self.text[self.tokens[at].end..next.start];
        let before = |steps: usize| self.word(at.wrapping_sub(steps));
        let (word, next) = (self.word(at), self.word(at + 1));
        let needs_operand = match word {
            "=" => before(1) != "[",
            "+" | "-" => before(1) != word,
            _ => matches!(word, "/" | "%" | "|" | "!" | "." | "->" | "?"),
        };
        let is_odd = match (word, next) {
            ("`", _) | ("@", "@" | "#" | "!" | ";") | (",", ";") => true,
            ("(", ";") => before(1) != "for",
            ("if" | "while" | "for" | "switch", _) => {
                next != "(" && next != "!" && !self.is(at + 1, Kind::Word)
            }
            (_, ";" | "}") => needs_operand,
            (_, ")" | ",") => {
                !is_in_call && (needs_operand || matches!((word, next), ("(" | ",", ",")))
            }
            (_, "=" | "/" | "%" | "|" | "?") => {
                needs_operand && !gap.is_empty() && !(is_in_call && word != "=")
                    || matches!(word, ";" | "{" | "return")
            }
            _ => self.is(at, Kind::Literal) && self.is(at + 1, Kind::Literal),
        };
        is_odd && !gap.contains('#') && !(1..=3).any(|steps| before(steps) == "operator")
    }

    /// The offset at which a file stops inside a declaration or a comment.
    fn abrupt_end(&self) -> Option<usize> {
        let last = self.tokens.len().wrapping_sub(1);
        let is_whole = matches!(self.word(last), "" | ";" | "}" | ")" | ",") || self.is_macro(last);
        match is_whole {
            true => lexer::open_comment(self.text, self.end),
            false => Some(self.tokens[last].start),
        }
    }
}
