//! Macros that wrap the name of a function, as in `static int PREFIX(scan)(int at)`.

use rustc_hash::FxHashSet;

use super::lexer::Kind;
use super::{Code, words};

impl Code<'_> {
    /// Leaves the name alone, wherever the file uses such a macro. Brackets are paired, and stay so.
    pub(super) fn unwrap_names(&mut self) {
        let all = 0..self.tokens.len();
        let declared = all.clone().filter(|at| self.wraps_declared_name(*at));
        let wrappers: FxHashSet<_> = declared.map(|at| self.word(at)).collect();
        if wrappers.is_empty() {
            return;
        }
        for at in all {
            if wrappers.contains(self.word(at)) && self.wraps_name(at) {
                self.blank(at..at + 2);
                self.blank(at + 3..at + 4);
            }
        }
        self.tokens.retain(|it| self.bytes[it.start] != b' ');
        self.pair_brackets();
    }

    fn wraps_name(&self, at: usize) -> bool {
        (self.word(at + 1), self.word(at + 3)) == ("(", ")")
            && self.is(at + 2, Kind::Word)
            && !words::is_keyword(self.word(at + 2))
    }

    fn wraps_declared_name(&self, at: usize) -> bool {
        if self.word(at + 4) != "(" || !self.wraps_name(at) || !self.is_macro(at) {
            return false;
        }
        let before = self.word(at.wrapping_sub(1));
        let is_name = self.is(at.wrapping_sub(1), Kind::Word) && !words::is_keyword(before);
        (is_name || before == "*" || words::is_type_keyword(before))
            && self.word(at + 5) != "*"
            && matches!(self.word(self.past(at + 4)), "{" | ";")
    }
}
