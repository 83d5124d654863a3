//! The command lines that run tests, one for each runner and project. rkg only prints them.
//!
//! Where a test's name at run time cannot be known, its command selects more tests, never fewer.

mod cargo;
mod classes;
mod dotnet;
mod expecto;
mod javascript;
mod mojo;
mod native;
mod swift;

use std::hash::Hash;

use anyhow::Result;
use rkg_graph::Language;
use rustc_hash::FxHashSet;

use super::RankedTest;
use crate::View;
use crate::symbol::Declared;

/// How one test is run. Tests with the same `command` share a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Invocation {
    command: Command,
    /// The file or the package that holds it, for a runner that takes those.
    place: Option<String>,
    /// What picks it out, in the runner's own notation.
    selectors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Command {
    /// Where to run it, if not at the root.
    folder: Option<String>,
    /// A line to run first.
    preparation: Option<&'static str>,
    start: Vec<String>,
    selection: Selection,
}

/// How a runner takes its selectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Selection {
    Arguments,
    /// As the alternatives of one regular expression, after this option.
    Pattern(&'static str),
    /// The same, between slashes.
    Deno,
    /// The same, before the files.
    Node,
    /// Between colons, in this variable of the environment.
    Variable(&'static str),
    Maven,
    Gradle,
}

impl Invocation {
    fn new(start: &[&str], selection: Selection, selectors: Vec<String>) -> Invocation {
        let command = Command {
            folder: None,
            preparation: None,
            start: start.iter().map(|&word| word.to_owned()).collect(),
            selection,
        };
        Invocation {
            command,
            place: None,
            selectors,
        }
    }
}

pub(super) fn lines(tests: &[RankedTest]) -> Vec<String> {
    let invocations = || tests.iter().filter_map(|test| test.invocation.as_ref());
    let commands = distinct(invocations().map(|one| &one.command));
    let line = |command: &Command| {
        let group = || invocations().filter(|one| one.command == *command);
        let places = distinct(group().filter_map(|one| one.place.as_ref()));
        let selectors = distinct(group().flat_map(|one| &one.selectors));
        let owned = |words: Vec<&String>| words.into_iter().cloned().collect();
        command.line(owned(places), owned(selectors))
    };
    commands.into_iter().filter_map(line).collect()
}

fn distinct<'a, T: Hash + Eq>(items: impl Iterator<Item = &'a T>) -> Vec<&'a T> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}

impl Command {
    /// `None` where a name holds a NUL, which no argument can.
    fn line(&self, places: Vec<String>, selectors: Vec<String>) -> Option<String> {
        let pattern = selectors.join("|");
        let selection = match self.selection {
            Selection::Arguments => selectors,
            Selection::Pattern(option) => vec![option.to_owned(), pattern],
            Selection::Deno => vec!["--filter".to_owned(), format!("/{pattern}/")],
            Selection::Node => vec![format!("--test-name-pattern={pattern}")],
            Selection::Variable(name) => {
                vec!["env".to_owned(), format!("{name}={}", selectors.join(":"))]
            }
            Selection::Maven => vec![format!("-Dtest={}", selectors.join(","))],
            Selection::Gradle => {
                let pairs = selectors.into_iter().map(|one| ["--tests".to_owned(), one]);
                pairs.flatten().collect()
            }
        };
        let parts = match self.selection {
            Selection::Node => [&self.start, &selection, &places],
            Selection::Variable(_) => [&selection, &self.start, &places],
            _ => [&self.start, &places, &selection],
        };
        let words = parts.into_iter().flatten();
        let words: Option<Vec<_>> = words.map(|word| quoted(word)).collect();
        let first = self.preparation.map(|line| format!("{line} && "));
        let line = first.unwrap_or_default() + &words?.join(" ");
        Some(match &self.folder {
            Some(folder) => format!("(cd {} && {line})", quoted(folder)?),
            None => line,
        })
    }
}

/// A word for a shell. shlex changes quotes at each `^` and `\`, which makes a pattern hard to read,
/// so one pair of single quotes is used where those do.
fn quoted(word: &str) -> Option<String> {
    let quoted = shlex::try_quote(word).ok()?;
    let is_simple = quoted != word && !word.contains('\'');
    Some(if is_simple {
        format!("'{word}'")
    } else {
        quoted.into_owned()
    })
}

impl View {
    pub(super) fn invocation(&self, test: &Declared) -> Result<Option<Invocation>> {
        Ok(Some(match test.language.family() {
            Language::Python => self.pytest(test)?,
            Language::Rust => self.cargo(test)?,
            Language::Go => self.go(test)?,
            Language::Java => self.junit(test)?,
            Language::CSharp => self.dotnet(test)?,
            Language::Mojo => self.mojo(test)?,
            Language::Swift => return self.swift(test),
            Language::FSharp => self.fsharp(test)?,
            Language::TypeScript => self.javascript(test)?,
            Language::Cpp => return Ok(self.native(test)),
            _ => return Ok(None),
        }))
    }

    fn go(&self, test: &Declared) -> Result<Invocation> {
        let path = test.id.path.as_str();
        let module = self.project_of(path)?.unwrap_or_default();
        let module_folder = as_argument(module);
        let mut start = vec!["go"];
        if !module.is_empty() {
            start.extend(["-C", &module_folder]);
        }
        start.push("test");
        let mut option = "-run";
        if test.name.starts_with("Benchmark") {
            start.extend(["-run", "^$"]);
            option = "-bench";
        }
        // A suite's method is a subtest of whichever function runs the suite.
        let is_method = test.id.qualified.contains('.');
        let selector = format!("{}^{}$", if is_method { "/" } else { "" }, test.name);
        let package = folders_above(&path[module.len()..]).next();
        Ok(Invocation {
            place: Some(format!("./{}", package.unwrap_or_default())),
            ..Invocation::new(&start, Selection::Pattern(option), vec![selector])
        })
    }

    /// A symbol, after those that it is declared in. Its file is not among them.
    fn nesting<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<&'v Declared>> {
        let mut nesting = vec![symbol];
        while let Some(parent) = nesting[0].parent.filter(|id| !id.qualified.is_empty()) {
            nesting.insert(0, self.declared(parent)?);
        }
        Ok(nesting)
    }

    fn nested_name(&self, symbol: &Declared, separator: &str) -> Result<String> {
        let nesting = self.nesting(symbol)?;
        let names: Vec<_> = nesting.iter().map(|one| one.name.as_str()).collect();
        Ok(names.join(separator))
    }

    /// The manifest of the package that holds `path`.
    fn manifest_of(&self, path: &str) -> Result<Option<&'static str>> {
        let package = self.snapshot.package_holding(path)?;
        Ok(package.map(|package| package.id.path.as_str()))
    }

    /// The folder of that package, with its final `/`.
    pub(super) fn project_of(&self, path: &str) -> Result<Option<&'static str>> {
        Ok(self
            .manifest_of(path)?
            .and_then(|it| folders_above(it).next()))
    }

    /// Whether the file is indexed, or else is in the work tree, where the command will be run.
    fn has_file(&self, path: &str) -> bool {
        self.snapshot.file(path).is_some() || self.index.root().join(path).is_file()
    }
}

/// Nearest first, each with its final `/`. The root is empty.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    folders.chain([""])
}

/// A path that no program takes for an option.
fn as_argument(path: &str) -> String {
    match path.starts_with(['-', '@']) {
        true => format!("./{path}"),
        false => path.to_owned(),
    }
}
