//! Gradle's settings and build scripts. They are programs, and are never run: what they spell out
//! as literals, project paths and catalog accessors is read.

mod catalog;
mod notation;
mod tokens;

use rkg_graph::{DependencyKind, Package, Packaging};

use super::MAX_ENTRIES;
pub(super) use catalog::catalog;
use notation::{notation, unwrapped};
use tokens::Token::{self, Mark, Text, Word};

const MAX_DEPTH: usize = 128;
/// What starts a statement in a `dependencies` block, and is no configuration.
const NO_CONFIGURATIONS: [&str; 8] = [
    "if", "when", "for", "return", "println", "val", "var", "def",
];

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    packaging.package = Some(Package::default());
    let (tokens, lines) = tokens::tokens(text);
    // What comes before each open brace, with the brace's line.
    let mut blocks: Vec<(&str, u32)> = Vec::new();
    for (at, &line) in lines.iter().enumerate() {
        let (before, rest) = tokens.split_at(at);
        match rest {
            [Mark('{'), ..] if blocks.len() == MAX_DEPTH => {
                return Err(format!("it nests more than {MAX_DEPTH} deep"));
            }
            [Mark('{'), ..] => blocks.push((block_name(before), line)),
            [Mark('}'), ..] => drop(blocks.pop()),
            _ => {
                let starts_statement = match before.last() {
                    None | Some(Mark('{' | ';')) => true,
                    Some(Mark('(' | ',' | '=' | ':')) => false,
                    Some(_) => lines[at - 1] < line,
                };
                if starts_statement {
                    read_setting(rest, blocks.is_empty(), packaging);
                    read_dependency(rest, &lines[at..], &blocks, packaging);
                }
            }
        }
    }
    match blocks.last() {
        Some((_, line)) => Err(format!("the block at line {line} is not closed")),
        None => Ok(()),
    }
}

/// `jvmTest`, of `jvmTest {`, `getByName("jvmTest") {` or `val jvmTest by getting {`.
fn block_name<'t>(before: &[Token<'t>]) -> &'t str {
    match *before {
        [.., Word(name @ "project"), Mark('('), Text(_), Mark(')')]
        | [.., Mark('('), Text(name), Mark(')')]
        | [.., Word(name), Word("by"), Word(_)]
        | [.., Word(name)] => name,
        _ => "",
    }
}

/// A project that the settings include, rename or move, or a variable.
fn read_setting(statement: &[Token<'_>], is_at_top: bool, packaging: &mut Packaging) {
    let member_count = packaging.members.as_ref().map_or(0, Vec::len);
    match *statement {
        [Word("include"), ref rest @ ..] => {
            let rest = rest.strip_prefix(&[Mark('(')]).unwrap_or(rest);
            for token in rest
                .iter()
                .take_while(|it| matches!(it, Text(_) | Mark(',')))
            {
                if let Text(path) = token {
                    packaging.add_member(&default_folder(path), &project_path(path));
                }
            }
        }
        [Word("rootProject.name"), Mark('='), Text(name), ..] => packaging.add_member("", name),
        [
            Word("project"),
            Mark('('),
            Text(path),
            Mark(')'),
            Word(field),
            ref rest @ ..,
        ] if member_count <= MAX_ENTRIES => {
            let path = project_path(path);
            let mut members = packaging.members.iter_mut().flatten();
            let member = members.find(|member| member.name == path);
            match (member, field, first_text(rest)) {
                (Some(member), ".projectDir", Some(folder)) => {
                    let folder = folder.strip_prefix('$').map_or(folder, |in_root| {
                        in_root.split_once('/').unwrap_or_default().1
                    });
                    member.folder = crate::paths::join("", folder);
                }
                (Some(member), ".name", Some(name)) => {
                    let outer = path.rsplit_once(':').unwrap_or_default().0;
                    member.name = format!("{outer}:{name}");
                }
                _ => {}
            }
        }
        [
            Word("namespace" | "android.namespace"),
            Mark('='),
            Text(name),
            ..,
        ]
        | [Word("namespace"), Text(name), ..] => packaging.namespace = name.to_owned(),
        [Word("version"), Mark('='), Text(version), ..] if is_at_top => {
            packaging.package.get_or_insert_default().version = version.to_owned();
        }
        [
            Word("val" | "var" | "def"),
            Word(name),
            Mark('='),
            Text(value),
            ..,
        ]
        | [
            Word("val" | "var"),
            Word(name),
            Mark(':'),
            Word(_),
            Mark('='),
            Text(value),
            ..,
        ]
        | [Word(name), Mark('='), Text(value), ..] => {
            let name = name.strip_prefix("ext.").unwrap_or(name);
            (packaging.properties).push((name.to_owned(), value.to_owned()));
        }
        _ => {}
    }
}

/// The string of `= "a"`, `= file("a")` or `= new File(rootDir, "a")`.
fn first_text<'t>(assignment: &[Token<'t>]) -> Option<&'t str> {
    assignment.iter().take(8).find_map(|token| match token {
        Text(text) => Some(*text),
        _ => None,
    })
}

fn read_dependency(
    statement: &[Token<'_>],
    lines: &[u32],
    blocks: &[(&str, u32)],
    packaging: &mut Packaging,
) {
    let is_inside = |wanted: &str| blocks.iter().any(|(name, _)| *name == wanted);
    let is_list = |name: &str| name == "dependencies" || name.ends_with(".dependencies");
    let Some(list) = blocks.iter().rposition(|(name, _)| is_list(name)) else {
        return;
    };
    let (configuration, mut rest) = match *statement {
        [Word("add"), Mark('('), Text(name), Mark(','), ref rest @ ..]
        | [Word(name) | Text(name), ref rest @ ..] => (name, rest),
        _ => return,
    };
    let is_other = NO_CONFIGURATIONS.contains(&configuration)
        || configuration.contains('.')
        || ["exclude", "because", "requireCapability"].contains(&configuration);
    // The block of another project belongs to no manifest of its own.
    if is_other || is_inside("project") || is_inside("components") || is_inside("modules") {
        return;
    }

    // Kotlin Multiplatform has a list for each source set.
    let source_set = match blocks[list].0.strip_suffix(".dependencies") {
        Some(set) => set.rsplit('.').next().unwrap_or(set),
        None if list > 0 && is_inside("sourceSets") => blocks[list - 1].0,
        None => "",
    };
    let scope = format!("{source_set} {configuration}");
    let kind = kind_of(scope.trim());
    let mut found = Vec::new();
    loop {
        rest = unwrapped(rest);
        let line = lines.get(statement.len() - rest.len());
        let Some((dependency, length)) = line.and_then(|line| notation(rest, *line)) else {
            break;
        };
        found.push(dependency.used_as(kind, scope.trim()));
        match &rest[length..] {
            [Mark(','), more @ ..] => rest = more,
            _ => break,
        }
    }

    if is_inside("constraints") {
        return;
    }
    if is_inside("subprojects") || is_inside("allprojects") {
        packaging.passed_on.extend(found.clone());
    }
    if !is_inside("subprojects") {
        packaging.dependencies.extend(found);
    }
}

fn kind_of(scope: &str) -> DependencyKind {
    const TOOLS: [&str; 5] = ["classpath", "kapt", "ksp", "annotationProcessor", "lint"];
    match scope {
        _ if scope.starts_with("test") || scope.contains("Test") => DependencyKind::Dev,
        _ if TOOLS.iter().any(|tool| scope.starts_with(tool)) => DependencyKind::Build,
        _ => DependencyKind::Normal,
    }
}

/// With its first colon, which the settings may leave out.
pub(super) fn project_path(written: &str) -> String {
    format!(":{}", written.trim_start_matches(':'))
}

/// Where a project is, from the root, unless the settings move it.
pub(super) fn default_folder(path: &str) -> String {
    path.trim_start_matches(':').replace(':', "/")
}
