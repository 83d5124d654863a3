//! JavaScript's runners, which take files and a regular expression for titles.

use anyhow::Result;
use rkg_graph::SymbolKind;

use super::{Invocation, Selection, as_argument, folders_above};
use crate::View;
use crate::symbol::Declared;

/// The module that gives a runner away, how it starts, and how it takes a pattern.
type Runner = (&'static str, &'static [&'static str], Selection);

/// What a value that is filled in matches. It may hold a line break, which `.` would not match.
const ANYTHING: &str = r"[\s\S]*";

const BY_T: Selection = Selection::Pattern("-t");
const BY_G: Selection = Selection::Pattern("-g");
const JEST: Runner = ("jest", &["npx", "jest", "--runTestsByPath"], BY_T);
const DENO: Runner = ("", &["deno", "test"], Selection::Deno);
const RUNNERS: [Runner; 7] = [
    ("bun:test", &["bun", "test"], BY_T),
    ("node:test", &["node", "--test"], Selection::Node),
    ("vitest", &["npx", "vitest", "run"], BY_T),
    JEST,
    ("@jest/globals", JEST.1, BY_T),
    ("mocha", &["npx", "mocha"], BY_G),
    ("@playwright/test", &["npx", "playwright", "test"], BY_G),
];

impl View {
    pub(super) fn javascript(&self, test: &Declared) -> Result<Invocation> {
        let path = test.id.path.as_str();
        let ((_, start, selection), package) = self.runner_of(test)?;
        let mut blocks = self.nesting(test)?;
        blocks.retain(|one| matches!(one.kind, SymbolKind::Suite | SymbolKind::Test));
        let titles: Vec<_> = blocks.iter().map(|one| title_pattern(&one.name)).collect();
        let pattern = match selection {
            // These match one title, not all that lead to the test.
            Selection::Node | Selection::Deno => titles.first().cloned().unwrap_or_default(),
            // A helper may put suites of its own between those that are written out.
            _ => titles.join(".+"),
        };
        let mut invocation = Invocation::new(start, selection, vec![pattern + "$"]);
        invocation.command.folder = (!package.is_empty()).then(|| as_argument(package));
        invocation.place = Some(match start[0] {
            "bun" => format!("./{}", &path[package.len()..]),
            _ => as_argument(&path[package.len()..]),
        });
        Ok(invocation)
    }

    /// The runner that the test's file imports, or else one that a package above it names, with
    /// the folder of the nearest package that names it.
    fn runner_of(&self, test: &Declared) -> Result<(Runner, &'static str)> {
        if test.signature.starts_with("Deno.") {
            return Ok((DENO, ""));
        }
        let text = self.source(&test.id.path)?;
        let imported = RUNNERS.into_iter().find(|runner| quotes(&text, runner.0));
        for folder in folders_above(test.id.path.as_str()) {
            let manifest = format!("{folder}package.json");
            if self.snapshot.file(&manifest).is_none() {
                continue;
            }
            let text = self.source(&manifest)?;
            let fits = |runner: &Runner| imported.is_none_or(|imported| imported.1 == runner.1);
            let mut fitting = RUNNERS.into_iter().filter(fits);
            if let Some(runner) = fitting.find(|runner| quotes(&text, runner.0)) {
                return Ok((runner, folder));
            }
        }
        let package = self.project_of(&test.id.path)?;
        Ok((imported.unwrap_or(JEST), package.unwrap_or_default()))
    }
}

fn quotes(text: &str, name: &str) -> bool {
    text.contains(&format!("\"{name}\"")) || text.contains(&format!("'{name}'"))
}

/// A regular expression for a title as it is written between its quotes.
fn title_pattern(title: &str) -> String {
    let mut pattern = String::new();
    let mut rest = title;
    while let Some(first) = rest.chars().next() {
        let unknown = unknown_length(rest);
        if unknown > 0 {
            if !pattern.ends_with(ANYTHING) {
                pattern.push_str(ANYTHING);
            }
            rest = &rest[unknown..];
            continue;
        }
        let escaped = rest.strip_prefix('\\').filter(|after| !after.is_empty());
        let literal = escaped.and_then(|after| after.chars().next());
        let literal = literal.unwrap_or(first);
        match literal {
            '-' if pattern.is_empty() => pattern.push_str("[-]"),
            _ if "\\^$.|?*+()[]{}".contains(literal) => pattern.extend(['\\', literal]),
            _ => pattern.push(literal),
        }
        rest = &escaped.unwrap_or(rest)[literal.len_utf8()..];
    }
    pattern
}

/// The length of what the text starts with, if that is not itself at run time: a placeholder
/// (`%s`, `$name`, `${code}`), an escape such as `\u00e9`, or what a terminal should not be sent.
fn unknown_length(text: &str) -> usize {
    let run = |from: usize, is_part: fn(&u8) -> bool| {
        from + text.bytes().skip(from).take_while(is_part).count()
    };
    match text.as_bytes() {
        [b'%', kind, ..] if b"sdifjoOp#$%".contains(kind) => 2,
        [b'$', b'{', ..] | [b'\\', b'u', b'{', ..] => {
            let mut depth = 0;
            let end = text.bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0 && byte == b'}'
            });
            end.map_or(text.len(), |end| end + 1)
        }
        [b'$', b'#', ..] => 2,
        [b'$', first, ..] if first.is_ascii_alphanumeric() => run(1, |byte| {
            byte.is_ascii_alphanumeric() || b"_.".contains(byte)
        }),
        [b'\\', b'u' | b'x', ..] => run(2, u8::is_ascii_hexdigit),
        [b'\\', letter, ..] if letter.is_ascii_alphanumeric() => 2,
        _ => {
            let control = text.chars().next().filter(|first| first.is_control());
            control.map_or(0, char::len_utf8)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_matches_itself_and_whatever_fills_its_placeholders() {
        for (title, pattern) in [
            ("GET /a.b (é)", r"GET /a\.b \(é\)"),
            ("%s + $row.b is ${sum}, 5% $", r".* \+ .* is .*, 5% \$"),
            ("${f({ a })}${b}!", ".*!"),
            ("--flag", "[-]-flag"),
            (r"it\'s \\ \u00e9 \u{1F600} \", r"it's \\ .* .* \\"),
            ("bell \x07.", r"bell .*\."),
        ] {
            assert_eq!(title_pattern(title), pattern.replace(".*", ANYTHING));
        }
    }
}
