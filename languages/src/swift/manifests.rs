//! `Package.swift`, which is a program. What it spells out as literals is read, and it is never run.

use rkg_graph::{FileFacts, Manifest, Problem};

use crate::builder::manifest_facts;
use crate::paths;
use crate::syntax::Node;

/// The sections of the manifest. Each key is a target's name.
pub(super) const FOLDERS: &str = "folders";
pub(super) const EXCLUDED: &str = "excluded";
pub(super) const DEPENDENCIES: &str = "dependencies";

/// Where the package manager looks for a target that gives no path.
const SOURCE_FOLDERS: &[&str] = &["Sources", "Source", "src", "srcs"];

pub(super) fn is_manifest(text: &str) -> bool {
    text.contains("swift-tools-version") || text.contains("import PackageDescription")
}

pub(super) fn read(text: &str) -> FileFacts {
    let tree = match super::repair::parse(text) {
        Ok(tree) => tree,
        Err(problem) => return manifest_facts(Err::<Manifest, _>(problem)),
    };
    let mut manifest = Manifest::default();
    // A target is named in the same way where another depends on it.
    let mut read_until = 0;
    for call in tree.root().descendants() {
        let Some((callee, arguments)) = as_call(call) else {
            continue;
        };
        let Some(name) = argument(arguments, "name").and_then(literal) else {
            continue;
        };
        if callee == "Package" {
            manifest.package.get_or_insert_with(|| name.to_owned());
        } else if let Some(homes) = homes_of(callee, arguments)
            && call.range().start >= read_until
        {
            read_until = call.range().end;
            add_target(&mut manifest, name, homes, arguments);
        }
    }
    FileFacts {
        manifest: Some(manifest),
        problem: tree.error_line.map(|line| Problem::Syntax { line }),
        ..FileFacts::default()
    }
}

/// The folders that hold targets of this kind, if the call declares a target.
fn homes_of(callee: &str, arguments: Node<'_>) -> Option<&'static [&'static str]> {
    match callee {
        "target" | "executableTarget" | "macro" => Some(SOURCE_FOLDERS),
        "testTarget" => Some(&["Tests", "Sources"]),
        "plugin" => argument(arguments, "capability").map(|_| &["Plugins"][..]),
        _ => None,
    }
}

fn add_target(manifest: &mut Manifest, name: &str, homes: &[&str], arguments: Node<'_>) {
    let folders = match argument(arguments, "path").and_then(literal) {
        Some(path) => vec![paths::join("", path)],
        None => homes.iter().map(|home| paths::join(home, name)).collect(),
    };
    let sources = literals(arguments, "sources");
    for folder in &folders {
        if sources.is_empty() {
            manifest.push(FOLDERS, name, folder);
        }
        for source in &sources {
            manifest.push(FOLDERS, name, &paths::join(folder, source));
        }
        for excluded in literals(arguments, "exclude") {
            manifest.push(EXCLUDED, name, &paths::join(folder, excluded));
        }
    }
    for dependency in literals(arguments, "dependencies") {
        manifest.push(DEPENDENCIES, name, dependency);
    }
}

/// The last name of the callee, and the list of arguments.
pub(super) fn as_call(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let arguments = node.child("call_suffix")?.child("value_arguments")?;
    let callee = node.first_child()?.text().rsplit('.').next()?;
    Some((callee, arguments))
}

pub(super) fn argument<'t>(arguments: Node<'t>, label: &str) -> Option<Node<'t>> {
    arguments
        .children_of("value_argument")
        .find(|one| one.field("name").is_some_and(|name| name.text() == label))?
        .field("value")
}

/// Every string in an argument.
fn literals<'t>(arguments: Node<'t>, label: &str) -> Vec<&'t str> {
    let list = argument(arguments, label).into_iter();
    list.flat_map(Node::descendants)
        .filter_map(literal)
        .collect()
}

pub(super) fn literal(node: Node<'_>) -> Option<&str> {
    let is_plain = node.kind() == "line_string_literal" && node.field("interpolation").is_none();
    is_plain.then(|| node.text().trim_matches('"'))
}
