//! Which way an `#if` usually goes: with Clang on Linux, and no option given.
//!
//! Both sides are read whatever the answer. It decides which of two twins is shown, and which side
//! is kept where the two cannot stand one after the other.

use rustc_hash::FxHashMap;

use crate::cpp::platforms::is_foreign_macro;

const MAX_NESTING: usize = 32;

pub(super) struct Macros<'s> {
    /// By the file itself, so far, each with its value if that is one number.
    pub defined: FxHashMap<&'s str, Option<u64>>,
    pub is_c: bool,
}

impl Macros<'_> {
    /// `words` are the tokens of a directive, after its `#`.
    pub fn hold(&self, words: &[&str]) -> bool {
        match words {
            ["ifdef" | "elifdef", name, ..] => self.is_set(name),
            ["ifndef" | "elifndef", name, ..] => !self.is_set(name),
            ["if" | "elif", condition @ ..] => self.is_true(condition, 0),
            _ => true,
        }
    }

    fn is_true(&self, words: &[&str], nesting: usize) -> bool {
        if nesting > MAX_NESTING {
            return false;
        }
        let is_true = |part: &[&str]| self.is_true(part, nesting + 1);
        let either = split(words, "|");
        if either.len() > 1 {
            return either.into_iter().any(is_true);
        }
        let both = split(words, "&");
        if both.len() > 1 {
            return both.into_iter().all(is_true);
        }
        match words {
            ["!", rest @ ..] => !is_true(rest),
            ["(", inner @ .., ")"] => is_true(inner),
            ["defined", "(", name, ..] | ["defined", name, ..] => self.is_set(name),
            [name, test @ ..] if let Some(holds) = self.compared(name, test) => holds,
            // A version that is set is taken to be the newest.
            [name, "<", ..] | [name, "=", "=", "0"] => !self.is_set(name),
            [name, ..] => self.is_set(name),
            [] => false,
        }
    }

    /// The outcome of a test of a macro whose value is known.
    fn compared(&self, name: &str, test: &[&str]) -> Option<bool> {
        let value = (*self.defined.get(name)?)?;
        let Some((number, sign)) = test.split_last() else {
            return Some(value != 0);
        };
        let number: u64 = number.parse().ok()?;
        Some(match sign {
            ["=", "="] => value == number,
            ["!", "="] => value != number,
            [">"] => value > number,
            [">", "="] => value >= number,
            ["<"] => value < number,
            ["<", "="] => value <= number,
            _ => return None,
        })
    }

    fn is_set(&self, name: &str) -> bool {
        const PLATFORM: &[&str] = &[
            "__linux__",
            "__unix__",
            "__GNUC__",
            "__clang__",
            "__llvm__",
            "__STDC__",
            "__x86_64__",
        ];
        let is_feature = name
            .split('_')
            .any(|part| matches!(part, "HAVE" | "HAS" | "POSIX" | "LINUX"));
        let is_standard = name.starts_with("__has_") || name.starts_with("__cpp_");
        match name {
            "__cplusplus" => !self.is_c,
            _ if name.starts_with(|first: char| first.is_ascii_digit()) => name != "0",
            _ => {
                is_feature && !is_foreign_macro(name) && !name.contains("_NO_")
                    || is_standard
                    || PLATFORM.contains(&name)
                    || self.defined.contains_key(name)
            }
        }
    }
}

/// Which platforms a condition is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Platform {
    /// It holds on Linux, whatever the options.
    Ours,
    /// It holds only on others.
    Foreign,
    Any,
}

impl Platform {
    pub fn of(words: &[&str]) -> Platform {
        let is_denied = |words: &[&str], at: usize| {
            let mut before = words[..at].iter().rev();
            let mark = before.find(|word| !matches!(**word, "defined" | "("));
            matches!(mark, Some(&("!" | "ifndef" | "elifndef")))
        };
        let names_foreign = |words: &[&str], denied: bool| {
            (0..words.len()).any(|at| is_foreign_macro(words[at]) && is_denied(words, at) == denied)
        };
        let names_linux =
            (0..words.len()).any(|at| words[at] == "__linux__" && !is_denied(words, at));
        let either = split(words, "|");
        if !either.is_empty() && either.iter().all(|part| names_foreign(part, false)) {
            Platform::Foreign
        } else if !words.contains(&"&") && (names_linux || names_foreign(words, true)) {
            Platform::Ours
        } else {
            Platform::Any
        }
    }
}

/// The parts between each `mark` that is outside brackets.
fn split<'a, 's>(words: &'a [&'s str], mark: &str) -> Vec<&'a [&'s str]> {
    let mut depth = 0;
    let parts = words.split(|word| {
        depth += i32::from(*word == "(") - i32::from(*word == ")");
        depth == 0 && *word == mark
    });
    parts.filter(|part| !part.is_empty()).collect()
}
