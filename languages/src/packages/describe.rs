//! A package with its versions filled in, as an answer shows it.

use rkg_graph::{DependencyKind, Ecosystem, FileRole, Name, Origin, SymbolId};
use rkg_resolve::{Deriver, Reader};

use super::links::Link;
use super::locks;
use super::workspace::{Placed, Standing};
use crate::paths;

/// How many properties are filled in for one text, and the most bytes that it may then have.
const MAX_EXPANSIONS: usize = 16;
const MAX_EXPANDED: usize = 1_000;

#[derive(Debug, Clone)]
pub struct Description {
    pub id: SymbolId,
    pub name: String,
    pub ecosystem: Ecosystem,
    pub version: Option<String>,
    /// Whether it is in a folder of tests.
    pub is_test: bool,
    /// The manifest at the root of its workspace.
    pub workspace: Option<Name>,
    pub needs: Vec<Need>,
    /// Where its lockfile would be, likeliest first.
    pub lockfiles: Vec<String>,
}

/// A dependency. Its texts are the repository's, and may hold credentials.
#[derive(Debug, Clone)]
pub struct Need {
    pub name: String,
    pub alias: Option<String>,
    pub kind: DependencyKind,
    pub scope: Option<String>,
    pub requirement: Option<String>,
    /// The path or the address that it is taken from, if that is no registry.
    pub source: Option<String>,
    /// Where it is written, which may be a manifest that the package inherits from.
    pub path: Name,
    pub line: u32,
    pub target: Option<SymbolId>,
}

/// The package that the reader's [origin](Reader::origin) declares.
pub fn describe(reader: &mut Reader<'_>) -> Option<Description> {
    let own = Placed::of(reader.origin())?;
    let (name, ecosystem) = (own.name(reader)?, own.says.ecosystem);
    let standing = Standing::of(reader, own);
    let properties: Vec<_> = standing
        .manifests()
        .map(|it| &it.says.properties[..])
        .collect();
    let versions: &[&str] = match ecosystem {
        Ecosystem::Dotnet => &["$(Version)", "$(VersionPrefix)"],
        _ => &[&own.says.package.as_ref()?.version],
    };
    let mut versions = versions.iter().map(|it| expand(it, &properties));
    let links = standing.links(reader).into_iter();
    let needs = links.map(|link| need(reader, &link, &properties)).collect();

    let folders = standing.root.iter().chain([&own]).map(|it| it.folder());
    let folders: Vec<&str> = match ecosystem {
        Ecosystem::Gradle => vec![own.folder()],
        _ => folders.collect(),
    };
    let lockfiles = folders
        .into_iter()
        .flat_map(|folder| locks::names_for(ecosystem).map(move |name| paths::join(folder, name)));
    Some(Description {
        id: Deriver::top_level_id(own.file.path, &name),
        name,
        ecosystem,
        version: versions.find(|it| !it.is_empty() && !it.contains('$')),
        is_test: crate::role_by_path(&own.file.path) == FileRole::Test,
        workspace: standing.root.map(|root| root.file.path),
        needs,
        lockfiles: lockfiles.collect(),
    })
}

fn need<'w>(reader: &mut Reader<'w>, link: &Link<'w>, properties: &[&[(String, String)]]) -> Need {
    let ((holder, written), (_, meant)) = (link.written, link.meant);
    let ecosystem = holder.says.ecosystem;
    let target = link.target.and_then(|target| {
        let name = target.name(reader)?;
        Some((Deriver::top_level_id(target.file.path, &name), name))
    });
    let filled = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let name = match &target {
        Some((_, name)) => name.clone(),
        None => expand(&meant.name, properties),
    };
    Need {
        alias: match ecosystem {
            Ecosystem::Gradle if written.name == meant.name => None,
            Ecosystem::Gradle => filled(&written.name),
            _ => filled(&meant.alias),
        },
        name,
        kind: link.kind(ecosystem),
        scope: filled(&written.scope),
        requirement: filled(&expand(&meant.requirement, properties)),
        source: match &link.source.1.origin {
            Origin::Path(place) | Origin::Address(place) if target.is_none() => filled(place),
            _ => None,
        },
        path: holder.file.path,
        line: written.line,
        target: target.map(|(id, _)| id),
    }
}

/// Fills in `${name}`, `$(name)` and `$name`, each from the first list that has it.
pub(super) fn expand(text: &str, properties: &[&[(String, String)]]) -> String {
    let mut text = text.to_owned();
    let mut done = 0;
    for _ in 0..MAX_EXPANSIONS {
        let Some(start) = text[done..].find('$').map(|at| done + at) else {
            break;
        };
        let (name, length) = property_at(&text[start + 1..]);
        let mut known = properties.iter().copied().flatten();
        let found = known.find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_empty());
        match found.filter(|(_, value)| text.len() + value.len() <= MAX_EXPANDED) {
            Some((_, value)) => text.replace_range(start..start + 1 + length, value),
            None => done = start + 1,
        }
    }
    text
}

/// The name after a `$`, and its length with its brackets.
fn property_at(text: &str) -> (&str, usize) {
    let bracketed = text.strip_prefix(['{', '(']);
    match bracketed.and_then(|inner| inner.split_once(['}', ')'])) {
        Some((name, _)) => (name, name.len() + 2),
        None => {
            let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let name = &text[..end.unwrap_or(text.len())];
            (name, name.len())
        }
    }
}
