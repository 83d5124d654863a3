//! The ways to write a dependency.

use rkg_graph::{Dependency, Origin};

use super::tokens::Token::{self, Mark, Text, Word};

/// What may stand around a dependency, as in `platform(libs.bom)`.
const WRAPPERS: [&str; 4] = ["platform", "enforcedPlatform", "testFixtures", "variantOf"];

pub(super) fn unwrapped<'a, 't>(mut tokens: &'a [Token<'t>]) -> &'a [Token<'t>] {
    loop {
        match tokens {
            [Mark('('), rest @ ..] => tokens = rest,
            [Word(word), Mark('('), rest @ ..] if WRAPPERS.contains(word) => tokens = rest,
            _ => return tokens,
        }
    }
}

/// The dependency that the tokens start with, and how many of them it takes.
pub(super) fn notation(tokens: &[Token<'_>], line: u32) -> Option<(Dependency, usize)> {
    let named = |name: &str, origin| Dependency::new(name, "", line).found_at(origin);
    Some(match *tokens {
        [Text(text), ..] => (from_coordinates(text, line)?, 1),
        [Word("project"), Mark('('), Text(path), _, ..] => (named(path, Origin::Member), 4),
        [
            Word("project"),
            Mark('('),
            Word("path"),
            _,
            Text(path),
            _,
            ..,
        ] => (named(path, Origin::Member), 6),
        [Word("kotlin"), Mark('('), Text(module), _, ..] => {
            let name = format!("org.jetbrains.kotlin:kotlin-{module}");
            (named(&name, Origin::Registry), 4)
        }
        [Word("group" | "name"), Mark(':' | '='), ..] => (from_named_arguments(tokens, line)?, 1),
        [Word(word), ..] if word.starts_with("projects.") => (named(word, Origin::Member), 1),
        [Word(word), ref rest @ ..] if word.contains('.') => {
            let accessor = match rest.first() {
                Some(Mark('(')) => {
                    (word.strip_suffix(".get")).or(word.strip_suffix(".asProvider"))?
                }
                _ => word,
            };
            (named(accessor, Origin::Shared), 1)
        }
        _ => return None,
    })
}

/// From `group: "a", name: "b", version: c`.
fn from_named_arguments(tokens: &[Token<'_>], line: u32) -> Option<Dependency> {
    let value_of = |wanted: &str| {
        let mut arguments = tokens.chunks(4).take(3);
        arguments.find_map(|argument| match *argument {
            [Word(key), _, Text(value), ..] if key == wanted => Some(value.to_owned()),
            [Word(key), _, Word(variable), ..] if key == wanted => Some(format!("${{{variable}}}")),
            _ => None,
        })
    };
    let name = format!("{}:{}", value_of("group")?, value_of("name")?);
    let version = value_of("version").unwrap_or_default();
    Some(Dependency::new(&name, &version, line))
}

/// From `group:artifact:version`.
pub(super) fn from_coordinates(text: &str, line: u32) -> Option<Dependency> {
    let mut parts = text.splitn(3, ':');
    let (group, artifact) = (parts.next()?, parts.next()?);
    let is_name = |part: &str| !part.is_empty() && !part.contains([' ', '/']);
    let (name, version) = (format!("{group}:{artifact}"), parts.next());
    let dependency = Dependency::new(&name, version.unwrap_or_default(), line);
    (is_name(group) && is_name(artifact)).then_some(dependency)
}
