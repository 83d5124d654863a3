//! Lockfiles: the versions that were chosen. They are indexed as text, and read when asked for.

mod javascript;
mod others;

use rkg_graph::{Ecosystem, Language};
use rustc_hash::FxHashMap;

use super::{Description, Need};
use crate::paths;

struct Format {
    name: &'static str,
    ecosystem: Ecosystem,
    /// Whether it is read without a tree of the whole, and so may be large.
    is_streamed: bool,
    read: Read,
}

static FORMATS: &[Format] = &[
    Format::streamed("Cargo.lock", Ecosystem::Cargo, others::packages),
    Format::streamed("uv.lock", Ecosystem::Python, others::packages),
    Format::streamed("poetry.lock", Ecosystem::Python, others::packages),
    Format::streamed("pdm.lock", Ecosystem::Python, others::packages),
    Format::streamed("npm-shrinkwrap.json", Ecosystem::Npm, javascript::npm),
    Format::streamed("package-lock.json", Ecosystem::Npm, javascript::npm),
    Format::streamed("pnpm-lock.yaml", Ecosystem::Npm, javascript::pnpm),
    Format::streamed("yarn.lock", Ecosystem::Npm, javascript::yarn),
    Format::whole("bun.lock", Ecosystem::Npm, javascript::bun),
    Format::whole("gradle.lockfile", Ecosystem::Gradle, others::gradle),
    Format::whole("Package.resolved", Ecosystem::Swift, others::swift),
    Format::whole("packages.lock.json", Ecosystem::Dotnet, others::nuget),
];

type Read = fn(&str, &mut Lock) -> Result<(), String>;

impl Format {
    const fn whole(name: &'static str, ecosystem: Ecosystem, read: Read) -> Format {
        Format {
            name,
            ecosystem,
            is_streamed: false,
            read,
        }
    }

    const fn streamed(name: &'static str, ecosystem: Ecosystem, read: Read) -> Format {
        Format {
            is_streamed: true,
            ..Format::whole(name, ecosystem, read)
        }
    }

    fn of(path: &str) -> Option<&'static Format> {
        let name = paths::file_name(path);
        FORMATS.iter().find(|format| format.name == name)
    }
}

/// Whether the file is a lockfile of a kind that may be larger than a source file.
pub fn is_large_lockfile(path: &str) -> bool {
    Format::of(path).is_some_and(|format| format.is_streamed)
}

pub(super) fn names_for(ecosystem: Ecosystem) -> impl Iterator<Item = &'static str> {
    let formats = FORMATS.iter().filter(move |it| it.ecosystem == ecosystem);
    formats.map(|format| format.name)
}

pub(super) fn language_of(name: &str) -> Option<Language> {
    Some(match Format::of(name)?.ecosystem {
        Ecosystem::Cargo => Language::Rust,
        Ecosystem::Python => Language::Python,
        Ecosystem::Npm => Language::JavaScript,
        Ecosystem::Go => Language::Go,
        Ecosystem::Gradle | Ecosystem::Maven => Language::Java,
        Ecosystem::Swift => Language::Swift,
        Ecosystem::Dotnet => Language::CSharp,
    })
}

pub struct Lock {
    ecosystem: Ecosystem,
    folder: String,
    /// By normalised name, in the order of the file.
    pins: FxHashMap<String, Vec<Pin>>,
}

#[derive(Debug, Clone)]
pub struct Pin {
    pub version: String,
    pub line: u32,
    holds_for: Asker,
}

/// Which dependencies of a name have a version.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Asker {
    /// Those that no other pin is for.
    Any,
    /// That of the package with this name.
    Package(String),
    /// That of the package in this folder, from the lockfile's own.
    Folder(String),
    /// Those with this requirement.
    Range(String),
}

impl Lock {
    pub fn read(path: &str, text: &str) -> Result<Lock, String> {
        let format = Format::of(path).ok_or("it is no lockfile")?;
        let mut lock = Lock {
            ecosystem: format.ecosystem,
            folder: paths::folder(path).to_owned(),
            pins: FxHashMap::default(),
        };
        (format.read)(text, &mut lock)?;
        Ok(lock)
    }

    /// Every version that it has of a package.
    pub fn all_of(&self, name: &str) -> Vec<&Pin> {
        distinct(self.named(name).iter().collect())
    }

    /// The version that a package's dependency has. Platforms may each have their own.
    pub fn pins_for(&self, package: &Description, need: &Need) -> Vec<&Pin> {
        // npm installs a package under its alias.
        let alias = need.alias.as_ref();
        let alias = alias.filter(|_| self.ecosystem == Ecosystem::Npm);
        let pins = self.named(alias.unwrap_or(&need.name));
        let folder = paths::folder(&package.id.path);
        let within = folder.strip_prefix(&self.folder).unwrap_or(folder);
        let askers = [
            Asker::Package(package.name.clone()),
            Asker::Folder(within.trim_start_matches('/').to_owned()),
            Asker::Range(need.requirement.clone().unwrap_or_default()),
            Asker::Any,
        ];
        let pins_of = |asker| Vec::from_iter(pins.iter().filter(|pin| pin.holds_for == asker));
        let found = askers.into_iter().map(pins_of).find(|it| !it.is_empty());
        distinct(found.unwrap_or_default())
    }

    fn named(&self, name: &str) -> &[Pin] {
        let pins = self.pins.get(&self.ecosystem.normalised(name));
        pins.map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, name: &str, version: &str, line: u32, holds_for: Asker) {
        if version.is_empty() {
            return;
        }
        let pins = self.pins.entry(self.ecosystem.normalised(name));
        pins.or_default().push(Pin {
            version: version.to_owned(),
            line,
            holds_for,
        });
    }
}

/// The first of each version.
fn distinct(mut pins: Vec<&Pin>) -> Vec<&Pin> {
    pins.sort_by_key(|pin| (&pin.version, pin.line));
    pins.dedup_by_key(|pin| &pin.version);
    pins.sort_by_key(|pin| pin.line);
    pins
}
