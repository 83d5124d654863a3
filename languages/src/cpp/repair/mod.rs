//! Rewrites code that needs a preprocessor into code that the grammars can parse, keeping every
//! offset and line. No macro is expanded: a word is taken for one by its spelling and its place.
//!
//! Three things come out. The *code* has no directives, and no macro where the grammar expects
//! none (`branches`, `heads`, `bodies`). The *directives* are a second text, with the includes,
//! the definitions, and the macros that were lifted from among declarations. A *fragment* is the
//! body of a macro, or a use of one with its arguments, which is parsed on its own.

mod bodies;
mod branches;
mod conditions;
mod damage;
mod directives;
mod gaps;
mod heads;
mod lexer;
mod specifiers;
mod words;
mod wrappers;

use std::ops::Range;

use rkg_graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use lexer::{Kind, Token};
pub(super) use words::{is_macro, is_type_keyword};

#[derive(Default)]
pub(super) struct Repaired {
    pub code: Vec<u8>,
    pub directives: Vec<u8>,
    /// The fragments that are uses, by the offset of the macro's name.
    pub uses: FxHashMap<usize, Vec<u8>>,
    /// The fragments that are bodies, by the offset of their start.
    pub bodies: FxHashMap<usize, Vec<u8>>,
    /// The bodies of the outermost functions, with their braces, in order.
    pub functions: Vec<Range<usize>>,
    /// The macros that the file defines and takes back.
    pub undefined: FxHashSet<Name>,
    /// What a usual build makes of a name, by `#define name other`.
    pub renames: FxHashMap<Name, Name>,
    /// Whether every bracket of the code has its partner.
    pub is_balanced: bool,
    /// The offset of a fault that no macro can mend.
    pub damage: Option<usize>,
    /// The sides of `#if` that a usual build leaves out. Sorted, and apart.
    unusual: Vec<Range<usize>>,
    /// Those of them that are for another platform.
    foreign: Vec<Range<usize>>,
}

impl Repaired {
    pub fn is_usual(&self, offset: usize) -> bool {
        !covers(&self.unusual, offset)
    }

    pub fn is_foreign(&self, offset: usize) -> bool {
        covers(&self.foreign, offset)
    }
}

pub(super) fn repair(text: &str, is_c: bool) -> Repaired {
    let mut code = Code {
        text,
        is_c,
        bytes: text.as_bytes().to_vec(),
        tokens: Vec::new(),
        end: 0,
        closers: Vec::new(),
        uses: Vec::new(),
        functions: Vec::new(),
        unusual: Vec::new(),
        foreign: Vec::new(),
        own_macros: FxHashSet::default(),
    };
    let mut repaired = Repaired::default();
    let found = code.take_directives(&mut repaired);
    code.close_gaps();
    repaired.is_balanced = code.pair_brackets();
    repaired.unusual = merged(std::mem::take(&mut code.unusual));
    repaired.damage = code.first_damage(&repaired).or(repaired.damage);
    code.unwrap_names();
    code.declarations(0..code.tokens.len(), None, 0);

    repaired.foreign = merged(std::mem::take(&mut code.foreign));
    repaired.functions = merged(std::mem::take(&mut code.functions));
    code.cut_uses(&mut repaired);
    repaired.code = code.bytes.clone();
    code.write_directives(&found, &mut repaired);
    repaired
}

fn covers(sides: &[Range<usize>], offset: usize) -> bool {
    let next = sides.partition_point(|side| side.end <= offset);
    sides.get(next).is_some_and(|side| side.start <= offset)
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|inner, outer| inner.end <= outer.end);
    ranges
}

/// A text that is being repaired. Positions are those of tokens, and offsets those of bytes.
struct Code<'s> {
    text: &'s str,
    is_c: bool,
    bytes: Vec<u8>,
    tokens: Vec<Token>,
    /// The offset after the last token or directive.
    end: usize,
    /// For each token, the position of the bracket that closes it, or else its own.
    closers: Vec<usize>,
    uses: Vec<Use>,
    functions: Vec<Range<usize>>,
    unusual: Vec<Range<usize>>,
    foreign: Vec<Range<usize>>,
    /// Those with parameters that the file defines, and whose spelling does not tell.
    own_macros: FxHashSet<&'s str>,
}

/// A macro with its arguments, in a place where the grammar expects no call.
struct Use {
    name: Token,
    open: usize,
    end: usize,
    /// What ends its name in the code. Without one, it is lifted into the directives.
    terminator: Option<u8>,
}

impl<'s> Code<'s> {
    /// The text of a token, or `""` past either end.
    fn word(&self, at: usize) -> &'s str {
        let Some(token) = self.tokens.get(at) else {
            return "";
        };
        match (token.kind, self.bytes[token.start]) {
            (Kind::Mark, b';') => ";",
            _ => self.text.get(token.start..token.end).unwrap_or_default(),
        }
    }

    fn is(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    fn is_macro(&self, at: usize) -> bool {
        let word = self.word(at);
        let is_own = || self.word(at + 1) == "(" && self.own_macros.contains(word);
        self.is(at, Kind::Word) && (is_macro(word) || is_own())
    }

    fn starts_line(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.breaks > 0)
    }

    /// The position after a token, or after all that it opens.
    fn past(&self, at: usize) -> usize {
        self.closers.get(at).unwrap_or(&at) + 1
    }

    /// The position after a word, and after the arguments that it may have.
    fn past_arguments(&self, at: usize) -> usize {
        match self.word(at + 1) {
            "(" => self.past(at + 1),
            _ => at + 1,
        }
    }

    /// The positions in `range` that are outside brackets, and those of the opening ones.
    fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |at| Some(self.past(*at)))
            .take_while(move |at| *at < range.end)
    }

    /// Says whether each has its partner.
    fn pair_brackets(&mut self) -> bool {
        let mut is_balanced = true;
        self.closers = (0..self.tokens.len()).collect();
        let mut open: Vec<usize> = Vec::new();
        for at in 0..self.tokens.len() {
            let opener = match self.word(at) {
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            // A brace ends whatever was left open inside it.
            while opener == "{" && open.last().is_some_and(|last| self.word(*last) != "{") {
                open.pop();
                is_balanced = false;
            }
            match open.pop_if(|last| self.word(*last) == opener) {
                Some(start) => self.closers[start] = at,
                None => is_balanced = false,
            }
        }
        is_balanced && open.is_empty()
    }

    fn blank(&mut self, range: Range<usize>) {
        for token in self.tokens.get(range).unwrap_or_default() {
            blank(&mut self.bytes[token.start..token.end]);
        }
    }

    fn replace(&mut self, at: usize, byte: u8) {
        self.blank(at..at + 1);
        self.bytes[self.tokens[at].start] = byte;
    }

    /// Makes a fragment of the macro at `at` and its arguments.
    fn cut(&mut self, at: usize, terminator: Option<u8>) {
        self.cut_until(at, self.past(at + 1), terminator);
    }

    fn cut_until(&mut self, at: usize, end: usize, terminator: Option<u8>) {
        self.uses.push(Use {
            name: self.tokens[at],
            open: self.tokens[at + 1].start,
            end: self.tokens[end - 1].end,
            terminator,
        });
    }

    /// Inner uses come first, so that a fragment holds the stand-ins of those inside it.
    fn cut_uses(&mut self, repaired: &mut Repaired) {
        const MAX_COPIES: usize = 8;
        let mut room = self.text.len() * MAX_COPIES;
        self.uses.sort_by_key(|one| one.name.start);
        for one in std::mem::take(&mut self.uses).iter().rev() {
            let (start, end) = (one.name.start, one.end);
            let Some(left) = room.checked_sub(end - start) else {
                return;
            };
            room = left;
            let fragment = self.bytes[start..end].to_vec();
            repaired.uses.insert(start, fragment);
            match one.terminator {
                Some(terminator) => {
                    blank(&mut self.bytes[one.open..end]);
                    self.bytes[one.open] = terminator;
                }
                None => {
                    blank(&mut self.bytes[start..end]);
                    self.copy(start..one.name.end, repaired);
                    self.reach(one.open + 1, repaired)[one.open] = b';';
                }
            }
        }
    }
}

pub(super) fn blank(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}

/// Whether a header has words that only C++ has.
pub(super) fn has_cpp_words(text: &str) -> bool {
    let tokens = lexer::tokens(text, 0..text.len());
    let word = |token: &Token| &text[token.start..token.end];
    // One that is also for C has such macros only for when it is read as C++.
    let is_qualifying = |it: &Token| {
        let parts = || lexer::tokens(text, it.start + 1..it.end);
        it.kind == Kind::Directive
            && word(it).contains("::")
            && parts()
                .windows(2)
                .any(|two| word(&two[0]) == "::" && two[1].kind == Kind::Word)
    };
    if tokens.iter().any(is_qualifying) && !text.contains("extern \"C\"") {
        return true;
    }
    tokens.windows(3).any(
        |three| match (word(&three[0]), word(&three[1]), word(&three[2])) {
            ("template", "<", _)
            | ("public" | "private" | "protected", ":", _)
            | ("namespace", "{", _) => true,
            ("namespace" | "class" | "using" | "virtual" | "constexpr", ..) => {
                three[1].kind == Kind::Word
            }
            (_, "::", _) => three[0].kind == Kind::Word && three[2].kind == Kind::Word,
            _ => false,
        },
    )
}
