//! Which files a file sees, and which of them hides which.
//!
//! A file sees those that its project compiles before it, and the projects that it references. A
//! script sees what it loads. What it references is a library on disk, so it also sees whatever a
//! project compiles.

use std::cmp::Reverse;

use rkg_graph::{Expr, Name};
use rkg_resolve::{FileRef, Reader};

use super::namespaces::LOADED;
use crate::dotnet::Project;
use crate::paths;

const MAX_LOADED: usize = 500;

/// How a file is seen. A lesser one hides a greater.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Own,
    /// With its place in the order of compilation.
    Earlier(Reverse<usize>),
    /// With the place of its project among the references, and its own in that project.
    Referenced(usize, Reverse<usize>),
    /// No project tells, so the one whose path is most like the asker's is taken.
    Unplaced(Reverse<usize>),
}

/// Those of `providers` that the file at `asker` sees, the one that hides the others first.
pub(super) fn visible<'w>(
    reader: &mut Reader<'w>,
    asker: &str,
    providers: Vec<Name>,
) -> Vec<FileRef<'w>> {
    let Some(file) = providers.first().and_then(|_| reader.file(asker)) else {
        return Vec::new();
    };
    let project = Project::of(reader, &file);
    let mut earlier: Vec<_> = project.into_iter().flat_map(Project::compiled).collect();
    let place = earlier.iter().position(|path| path == asker);
    let later = earlier.split_off(place.unwrap_or(earlier.len()));
    let is_script = place.is_none() && asker.ends_with(".fsx");
    if is_script {
        earlier = loaded(reader, file);
    }
    let mut references = None;

    let mut ranked = Vec::new();
    for path in providers {
        let place_in = |paths: &[String]| paths.iter().position(|other| path == **other);
        let rank = if path == asker {
            Some(Rank::Own)
        } else if let Some(place) = place_in(&earlier) {
            Some(Rank::Earlier(Reverse(place)))
        } else if place_in(&later).is_some() || path.ends_with(".fsx") {
            None
        } else if let Some(project) = project.filter(|_| !is_script) {
            let references = references.get_or_insert_with(|| project.references(reader));
            in_references(reader, path, project, references)
        } else {
            Some(Rank::Unplaced(Reverse(paths::shared_start(&path, asker))))
        };
        ranked.extend(rank.map(|rank| (rank, path)));
    }
    ranked.sort_unstable();
    ranked
        .iter()
        .filter_map(|(_, path)| reader.file(path))
        .collect()
}

fn in_references<'w>(
    reader: &mut Reader<'w>,
    path: Name,
    own: Project<'w>,
    references: &[Project<'w>],
) -> Option<Rank> {
    for (distance, project) in references.iter().enumerate() {
        if let Some(place) = project.compiled().position(|other| path == *other) {
            return Some(Rank::Referenced(distance, Reverse(place)));
        }
    }
    // A wildcard or a property in a project hides which of its files it compiles.
    let file = reader.file(&path)?;
    let holder = Project::of(reader, &file)?;
    let is_vague = |listed: String| listed.contains(['*', '$']);
    let is_seen = holder == own || references.contains(&holder);
    let may_compile = holder.compiled().next().is_none() || holder.compiled().any(is_vague);
    (is_seen && may_compile).then_some(Rank::Unplaced(Reverse(usize::from(holder == own))))
}

/// The files that a script loads, each after those that it loads itself.
fn loaded<'w>(reader: &mut Reader<'w>, script: FileRef<'w>) -> Vec<String> {
    let mut found = Vec::new();
    add_loaded(reader, script, &mut Vec::new(), &mut found);
    found
}

fn add_loaded<'w>(
    reader: &mut Reader<'w>,
    script: FileRef<'w>,
    seen: &mut Vec<FileRef<'w>>,
    found: &mut Vec<String>,
) {
    seen.push(script);
    let top = script.facts().scopes.first();
    for binding in top.into_iter().flat_map(|top| top.named(LOADED.into())) {
        if let Expr::Module { path, .. } = script.facts()[binding.value]
            && let path = paths::join(paths::folder(&script.path), &path[LOADED.len()..])
            && let Some(file) = reader.file(&path).filter(|_| seen.len() < MAX_LOADED)
            && !seen.contains(&file)
        {
            add_loaded(reader, file, seen, found);
            found.push(path);
        }
    }
}
