//! What a manifest says about a package and what it needs, in one shape for every package manager.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use crate::{Key, vocabulary};

vocabulary! {
    /// A package manager, or several that share their manifests.
    Ecosystem {
        Cargo = "cargo",
        Python = "python",
        Npm = "npm",
        Go = "go",
        Gradle = "gradle",
        Maven = "maven",
        Swift = "swiftpm",
        Dotnet = "dotnet",
    }
}

impl Ecosystem {
    /// The spelling that all ways to write a package's name share.
    pub fn normalised(self, name: &str) -> String {
        match self {
            Ecosystem::Python => name.to_lowercase().replace(['_', '.'], "-"),
            Ecosystem::Swift | Ecosystem::Dotnet => name.to_lowercase(),
            _ => name.to_owned(),
        }
    }

    /// Provided by each manifest that declares a package of this name.
    pub fn key(self, name: &str) -> Key {
        Key::new("package", &[self.as_str(), &self.normalised(name)])
    }
}

vocabulary! {
    DependencyKind {
        Normal = "normal",
        Optional = "optional",
        Peer = "peer",
        /// Needed by another dependency, and written down all the same.
        Indirect = "indirect",
        /// The Maven project that it inherits from.
        Parent = "parent",
        Build = "build",
        Dev = "dev",
    }
}

/// One manifest, as written. Nothing in it is inherited yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packaging {
    pub ecosystem: Ecosystem,
    pub package: Option<Package>,
    pub dependencies: Vec<Dependency>,
    /// What a Gradle build gives the projects below it.
    pub passed_on: Vec<Dependency>,
    /// What a [shared](Origin::Shared) dependency takes its requirement from.
    pub shared: Vec<Dependency>,
    /// Each gives the dependencies of its name another origin.
    pub replacements: Vec<Dependency>,
    /// Present on the root of a workspace.
    pub members: Option<Vec<Member>>,
    /// Names and values, for `${name}` in a version.
    pub properties: Vec<(String, String)>,
    /// That of an Android project's generated code. Empty for any other.
    pub namespace: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Package {
    /// Empty where the manifest's place names it.
    pub name: String,
    pub version: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    /// From the manifest's own folder. It may have wildcards, or start with `!` to leave some out.
    pub folder: String,
    /// Empty, unless it is the root that names its members.
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependency {
    pub name: String,
    /// What the manifest calls it, if not by its name.
    pub alias: String,
    pub kind: DependencyKind,
    /// The group, extra, platform, configuration or condition that it is for.
    pub scope: String,
    pub requirement: String,
    pub origin: Origin,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Registry,
    /// From the manifest's own folder, with `/`.
    Path(String),
    /// Somewhere else outside the repository. It may hold credentials.
    Address(String),
    /// The member of the workspace that has this name.
    Member,
    /// Whatever the workspace, a parent or a catalog says under its [key](Dependency::key).
    Shared,
}

impl Dependency {
    pub fn new(name: &str, requirement: &str, line: u32) -> Dependency {
        Dependency {
            name: name.to_owned(),
            alias: String::new(),
            kind: DependencyKind::Normal,
            scope: String::new(),
            requirement: requirement.to_owned(),
            origin: Origin::Registry,
            line,
        }
    }

    pub fn used_as(self, kind: DependencyKind, scope: &str) -> Dependency {
        let scope = scope.to_owned();
        Dependency {
            kind,
            scope,
            ..self
        }
    }

    pub fn found_at(self, origin: Origin) -> Dependency {
        Dependency { origin, ..self }
    }

    /// What the manifest calls it.
    pub fn key(&self) -> &str {
        match self.alias.as_str() {
            "" => &self.name,
            alias => alias,
        }
    }
}

impl Packaging {
    pub fn new(ecosystem: Ecosystem) -> Packaging {
        Packaging {
            ecosystem,
            package: None,
            dependencies: Vec::new(),
            passed_on: Vec::new(),
            shared: Vec::new(),
            replacements: Vec::new(),
            members: None,
            properties: Vec::new(),
            namespace: String::new(),
        }
    }

    /// Adds a member, and with the first makes this the root of a workspace.
    pub fn add_member(&mut self, folder: &str, name: &str) {
        self.members.get_or_insert_default().push(Member {
            folder: folder.to_owned(),
            name: name.to_owned(),
        });
    }

    pub fn provided_key(&self) -> Option<Key> {
        let package = self.package.as_ref().filter(|it| !it.name.is_empty())?;
        Some(self.ecosystem.key(&package.name))
    }

    /// Hashes what decides which packages depend on which. Versions, addresses and lines are left
    /// out, so that changing one resolves no other file: they are joined when they are asked for.
    pub fn hash_links(&self, hasher: &mut impl Hasher) {
        let Packaging {
            ecosystem,
            package,
            dependencies,
            passed_on,
            shared,
            replacements,
            members,
            properties: _,
            namespace,
        } = self;
        let name = package.as_ref().map(|package| &package.name);
        (ecosystem, name, members, namespace).hash(hasher);
        for list in [dependencies, passed_on, shared, replacements] {
            list.len().hash(hasher);
            for one in list {
                (&one.name, &one.alias, one.kind, &one.scope).hash(hasher);
                discriminant(&one.origin).hash(hasher);
                if let Origin::Path(path) = &one.origin {
                    path.hash(hasher);
                }
            }
        }
    }
}
