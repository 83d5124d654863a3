//! `go.mod` and `go.work`.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

/// A line of a block has the block's verb.
pub(crate) struct Directive<'t> {
    pub verb: &'t str,
    /// Without their quotes.
    pub words: Vec<&'t str>,
    comment: &'t str,
    line: u32,
}

impl<'t> Directive<'t> {
    /// The words after `=>`.
    pub fn replacement(&self) -> &[&'t str] {
        let mut sides = self.words.split(|word| *word == "=>");
        sides.nth(1).unwrap_or_default()
    }
}

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    for directive in directives(text)? {
        let line = directive.line;
        match (directive.verb, &directive.words[..]) {
            ("module", [name, ..]) => {
                packaging.package = Some(Package {
                    name: (*name).to_owned(),
                    version: String::new(),
                    line,
                });
            }
            ("require", [name, version, ..]) => {
                let kind = match directive.comment.trim().split(';').next() {
                    Some("indirect") => DependencyKind::Indirect,
                    _ => DependencyKind::Normal,
                };
                let dependency = Dependency::new(name, version, line);
                packaging.dependencies.push(dependency.used_as(kind, ""));
            }
            ("replace", [name, ..]) => {
                let origin = match directive.replacement() {
                    [path] if path.starts_with('.') => Origin::Path(path.replace('\\', "/")),
                    words => Origin::Address(words.join(" ")),
                };
                (packaging.replacements).push(Dependency::new(name, "", line).found_at(origin));
            }
            ("use", [folder, ..]) => packaging.add_member(folder, ""),
            _ => {}
        }
    }
    Ok(())
}

/// Each line is a verb and its words, and a block shares one verb among its lines.
pub(crate) fn directives(text: &str) -> Result<Vec<Directive<'_>>, String> {
    let mut directives = Vec::new();
    let mut block: Option<(&str, u32)> = None;
    for (line, whole) in (1..).zip(text.lines()) {
        let (code, comment) = whole.split_once("//").unwrap_or((whole, ""));
        let code = code.trim();
        let (verb, rest) = match (block, code.strip_suffix('(')) {
            (Some(_), _) if code == ")" => {
                block = None;
                continue;
            }
            (Some((verb, _)), _) => (verb, code),
            (None, Some(verb)) => {
                block = Some((verb.trim_end(), line));
                continue;
            }
            (None, None) => code.split_once(char::is_whitespace).unwrap_or((code, "")),
        };
        directives.push(Directive {
            verb,
            words: words(rest),
            comment,
            line,
        });
    }
    match block {
        Some((verb, line)) => Err(format!("the `{verb}` block at line {line} is not closed")),
        None => Ok(directives),
    }
}

fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (at, part) in text.split(['"', '`']).enumerate() {
        match at % 2 {
            0 => words.extend(part.split_whitespace()),
            _ => words.push(part),
        }
    }
    words
}
