//! Packages and their dependencies, for every package manager.
//!
//! A reader, one file for each ecosystem, turns a manifest into its [`Packaging`]. `workspace` finds
//! what a manifest inherits from, and `links` which dependencies are the repository's own. From
//! those, `derive` makes symbols and edges. Versions are in no interface, so `describe` and `locks`
//! join them when they are asked for.

mod cargo;
mod data;
mod derive;
mod describe;
mod dotnet;
pub(crate) mod go;
mod gradle;
mod links;
mod locks;
mod maven;
mod npm;
mod python;
mod workspace;

use rkg_graph::{Ecosystem, FileFacts, Language, Manifest, Packaging, Problem};

use crate::builder::manifest_facts;
use crate::{ADAPTERS, FileType, paths};
pub(crate) use data::Data;
pub(crate) use derive::derive;
pub use describe::{Description, Need, describe};
pub use locks::{Lock, Pin, is_large_lockfile};

/// With more entries in one list, a manifest's dependencies are not read.
const MAX_ENTRIES: usize = 5_000;

/// What it has added stays, even if it then fails.
type Read = fn(&str, &mut Packaging) -> Result<(), String>;

/// Each reader, under the name of a file whose type it reads.
static READERS: &[(&str, Ecosystem, Read)] = &[
    ("Cargo.toml", Ecosystem::Cargo, cargo::read),
    ("pyproject.toml", Ecosystem::Python, python::read),
    ("package.json", Ecosystem::Npm, npm::read),
    (npm::PNPM_WORKSPACE, Ecosystem::Npm, npm::read_pnpm),
    ("go.mod", Ecosystem::Go, go::read),
    ("build.gradle", Ecosystem::Gradle, gradle::read),
    ("build.gradle.kts", Ecosystem::Gradle, gradle::read),
    ("libs.versions.toml", Ecosystem::Gradle, gradle::catalog),
    ("pom.xml", Ecosystem::Maven, maven::read),
    #[cfg(feature = "swift")]
    ("Package.swift", Ecosystem::Swift, crate::swift::packaging),
    ("any.csproj", Ecosystem::Dotnet, dotnet::read),
    ("any.fsproj", Ecosystem::Dotnet, dotnet::read),
];

const LOCKFILE: &str = "lockfile";
/// Those of the files that no adapter reads.
const OWN_SYNTAXES: [&str; 5] = [LOCKFILE, "pom", "groovy", "catalog", "pnpm"];

/// For a file that says nothing about modules, and so is claimed by no adapter.
pub(crate) fn file_type(name: &str) -> Option<FileType> {
    let (language, syntax) = match name {
        "pom.xml" => (Language::Java, "pom"),
        npm::PNPM_WORKSPACE => (Language::JavaScript, "pnpm"),
        _ if name.ends_with(".gradle") => (Language::Java, "groovy"),
        _ if name.ends_with(".versions.toml") => (Language::Java, "catalog"),
        _ => (locks::language_of(name)?, LOCKFILE),
    };
    let is_built_in = ADAPTERS.iter().any(|it| it.languages.contains(&language));
    is_built_in.then_some(FileType { language, syntax })
}

/// Whether no adapter reads it.
pub(crate) fn is_own(file_type: FileType) -> bool {
    OWN_SYNTAXES.contains(&file_type.syntax)
}

/// The facts of a file that no adapter reads, before its packaging is added.
pub(crate) fn empty_facts() -> FileFacts {
    manifest_facts(Ok::<_, String>(Manifest::default()))
}

/// Adds to a manifest's facts what it says about packages.
pub(crate) fn extend(facts: &mut FileFacts, file_type: FileType, text: &str) {
    // Gradle's scripts in Kotlin are the only manifests that are code too.
    if facts.manifest.is_none() && file_type.language != Language::Kotlin {
        return;
    }
    let reads_it = |(name, ..): &&(&str, _, _)| crate::file_type(name) == Some(file_type);
    let Some(&(_, ecosystem, read)) = READERS.iter().find(reads_it) else {
        return;
    };
    let mut packaging = Packaging::new(ecosystem);
    let outcome = read(text, &mut packaging).and(limit(&mut packaging));
    if let (Err(reason), Some(_)) = (outcome, &facts.manifest) {
        facts.problem.get_or_insert(Problem::Skipped { reason });
    }
    packaging.dependencies.sort_by_key(|one| one.line);
    for member in packaging.members.iter_mut().flatten() {
        member.folder = paths::join("", &member.folder);
    }
    for replacement in &mut packaging.replacements {
        replacement.name = ecosystem.normalised(&replacement.name);
    }
    facts.packaging = Some(Box::new(packaging));
}

fn limit(packaging: &mut Packaging) -> Result<(), String> {
    let lengths = [
        packaging.dependencies.len(),
        packaging.passed_on.len(),
        packaging.shared.len(),
        packaging.replacements.len(),
        packaging.properties.len(),
        packaging.members.as_ref().map_or(0, Vec::len),
    ];
    if lengths.iter().all(|length| *length <= MAX_ENTRIES) {
        return Ok(());
    }
    *packaging = Packaging {
        package: packaging.package.take(),
        ..Packaging::new(packaging.ecosystem)
    };
    Err(format!(
        "it lists more than the limit of {MAX_ENTRIES} entries"
    ))
}

/// SwiftPM knows a package by the last name of its address or its path.
pub(crate) fn swift_identity(address: &str) -> &str {
    let path = address.split(['?', '#']).next().unwrap_or(address);
    let name = path.trim_end_matches('/').rsplit(['/', ':', '@']).next();
    name.unwrap_or(path).trim_end_matches(".git")
}
