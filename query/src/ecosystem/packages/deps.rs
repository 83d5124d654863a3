//! `deps`: what packages depend on, who depends on one, and at which locked versions.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use rkg_graph::{DependencyKind, Ecosystem, Name, SymbolId};
use rkg_index::{Description, Lock, Need, Pin};
use serde::Serialize;

use super::workspace::Package;
use super::{Asked, NONE_FOUND, best_named, write_warnings};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{breakdown, counted};
use crate::secrets::hide_in_address;
use crate::source::shorten;
use crate::{Page, Reply, View};

#[derive(Clone, Serialize)]
struct Deps {
    /// The packages that the page of `deps` is of, and those that were named.
    packages: Vec<Package>,
    deps: Page<Dependency>,
    /// Who needs what was named. Absent without a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    dependents: Option<Page<Dependency>>,
    /// What lockfiles have under a name that no manifest has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transitive: Vec<Locked>,
    in_tests: usize,
    warnings: Vec<String>,
    #[serde(skip)]
    external: usize,
    #[serde(skip)]
    typed: String,
}

#[derive(Clone, Serialize)]
struct Dependency {
    /// The one that has the dependency.
    package: String,
    package_id: SymbolId,
    ecosystem: Ecosystem,
    name: String,
    alias: Option<String>,
    kind: DependencyKind,
    scope: Option<String>,
    requirement: Option<String>,
    source: Option<String>,
    /// The package of ours that it is.
    target: Option<SymbolId>,
    locked: Vec<Locked>,
    path: Name,
    line: u32,
}

#[derive(Clone, Serialize)]
struct Locked {
    version: String,
    path: Name,
    line: u32,
}

type Pair<'p> = (&'p Description, &'p Need);

impl View {
    pub(in crate::ecosystem) fn deps(&self, asked: &Asked<'_>) -> Result<Reply> {
        let all = self.snapshot.packages()?;
        let mut locks = Locks {
            view: self,
            read: BTreeMap::new(),
        };
        let mut chosen = self.filtered(&all, asked)?;
        let (mut named, mut dependents, mut transitive) = (Vec::new(), None, Vec::new());
        if let Some(typed) = asked.subject {
            let mut users;
            (named, users) = meant_by(&all, typed);
            if named.is_empty() && users.is_empty() {
                transitive = locks.all_of(&chosen.packages, typed)?;
            }
            if named.is_empty() && users.is_empty() && transitive.is_empty() {
                chosen = self.filtered(self.packages_at(&all, typed)?, asked)?;
            } else {
                let kept = self.filtered(users.iter().map(|pair| pair.0), asked)?;
                let ids: HashSet<_> = kept.packages.iter().map(|it| it.id).collect();
                users.retain(|(package, _)| ids.contains(&package.id));
                (chosen.packages, chosen.in_tests) = (named.clone(), kept.in_tests);
                let page = asked.listing.page(users);
                dependents = Some(page.try_map(|pair| locks.dependency(pair))?);
            }
        }

        let pairs: Vec<_> = chosen.packages.iter().flat_map(|it| pairs_of(it)).collect();
        let external = pairs.iter().filter(|it| it.1.target.is_none()).count();
        let page = asked.listing.page(pairs);
        let mut shown = named;
        shown.extend(page.items.iter().map(|pair| pair.0));
        shown.sort_by_key(|package| package.id);
        shown.dedup_by_key(|package| package.id);
        let deps = page.try_map(|pair| locks.dependency(pair))?;
        let packages = shown.into_iter().map(|package| self.package(package));

        let mut warnings = locks.warnings();
        warnings.extend(self.manifest_warning());
        if all.is_empty() {
            warnings.push(NONE_FOUND.to_owned());
        }
        let answer = Deps {
            packages: packages.collect::<Result<_>>()?,
            deps,
            dependents,
            transitive,
            in_tests: chosen.in_tests,
            warnings,
            external,
            typed: asked.subject.unwrap_or_default().to_owned(),
        };
        asked.output.write(self.notebooks(), &answer)
    }
}

/// What the package needs in order to run comes first.
fn pairs_of(package: &Description) -> Vec<Pair<'_>> {
    let mut pairs: Vec<_> = package.needs.iter().map(|need| (package, need)).collect();
    pairs.sort_by_key(|(_, need)| need.kind);
    pairs
}

/// The packages of ours that a name means, and the dependencies on whatever it means.
fn meant_by<'p>(all: &'p [Description], typed: &str) -> (Vec<&'p Description>, Vec<Pair<'p>>) {
    let pairs: Vec<_> = all.iter().flat_map(pairs_of).collect();
    let own = all.iter().map(|package| package.name.as_str());
    let names: BTreeSet<&str> = own.chain(pairs.iter().map(|it| &*it.1.name)).collect();
    let names = best_named(Vec::from_iter(names), typed, |name| name);
    let is_meant = |name: &str| names.binary_search(&name).is_ok();
    let mut users = pairs;
    users.retain(|(package, need)| {
        let is_alias = names.is_empty() && need.alias.as_deref() == Some(typed);
        (is_meant(&need.name) || is_alias) && need.target != Some(package.id)
    });
    (all.iter().filter(|it| is_meant(&it.name)).collect(), users)
}

/// The lockfiles that an answer has needed so far, by path.
struct Locks<'v> {
    view: &'v View,
    read: BTreeMap<String, Option<Result<Lock, String>>>,
}

impl Locks<'_> {
    /// The first of its lockfiles that exists, if that can be read.
    fn of(&mut self, package: &Description) -> Result<Option<(Name, &Lock)>> {
        for path in &package.lockfiles {
            if !self.read.contains_key(path) {
                (self.read).insert(path.clone(), self.view.snapshot.lock(path)?);
            }
            if self.read[path].is_some() {
                let lock = self.read[path].as_ref().and_then(|it| it.as_ref().ok());
                return Ok(lock.map(|lock| (Name::from(path), lock)));
            }
        }
        Ok(None)
    }

    fn all_of(&mut self, packages: &[&Description], name: &str) -> Result<Vec<Locked>> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for package in packages {
            if let Some((path, lock)) = self.of(package)?.filter(|(path, _)| seen.insert(*path)) {
                found.extend(locked(path, lock.all_of(name)));
            }
        }
        Ok(found)
    }

    fn dependency(&mut self, (package, need): Pair<'_>) -> Result<Dependency> {
        let lock = match need.target {
            Some(_) => None,
            None => self.of(package)?,
        };
        let locked = lock.map(|(path, lock)| locked(path, lock.pins_for(package, need)));
        Ok(Dependency {
            package: package.name.clone(),
            package_id: package.id,
            ecosystem: package.ecosystem,
            name: hide_in_address(&need.name),
            alias: need.alias.clone(),
            kind: need.kind,
            scope: need.scope.clone(),
            requirement: need.requirement.as_deref().map(hide_in_address),
            source: need.source.as_deref().map(hide_in_address),
            target: need.target,
            locked: locked.unwrap_or_default(),
            path: need.path,
            line: need.line,
        })
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |(path, lock): (&String, &Option<Result<Lock, String>>)| {
            let reason = hide_in_address(lock.as_ref()?.as_ref().err()?);
            Some(format!("The versions in {path} are left out: {reason}."))
        };
        self.read.iter().filter_map(warning).collect()
    }
}

fn locked(path: Name, pins: Vec<&Pin>) -> Vec<Locked> {
    let locked = |pin: &Pin| Locked {
        version: hide_in_address(&pin.version),
        path,
        line: pin.line,
    };
    pins.into_iter().map(locked).collect()
}

impl Answer for Deps {
    fn write(&self, document: &mut Document) {
        match &self.dependents {
            None => self.write_all(document),
            Some(_) if !self.transitive.is_empty() => self.write_transitive(document),
            Some(dependents) => self.write_named(document, dependents),
        }
        document.note_in_tests(self.in_tests);
        write_warnings(document, &self.warnings);
    }

    fn cut(&mut self, rows: usize) {
        self.deps.items.truncate(rows);
        match &mut self.dependents {
            Some(dependents) => dependents.items.truncate(rows),
            None => {
                let last = self.deps.items.last().map(|it| it.package_id);
                self.packages.retain(|package| Some(package.id) <= last);
            }
        }
    }
}

impl Deps {
    fn write_all(&self, document: &mut Document) {
        let parts = breakdown(&[(self.external, "external")]);
        let summary = format!("{}{parts}.", counted(self.deps.total, "dependency"));
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for package in &self.packages {
            document.push(Block::Caption(package.heading()));
            self.write_needs(document, package);
        }
        document.note_cut(&self.deps);
    }

    fn write_named(&self, document: &mut Document, dependents: &Page<Dependency>) {
        for package in &self.packages {
            let root = package.root.filter(|root| *root != package.id.path);
            let root = root.map(|root| Line::new().faint(", in the workspace of ").path(root));
            let heading = package.heading().then(root.unwrap_or_default());
            document.push(Block::Caption(heading));
            self.write_needs(document, package);
        }
        document.note_cut(&self.deps);
        if !self.packages.is_empty() && self.deps.total == 0 {
            document.push(Block::Paragraph(Line::new().plain("No dependencies.")));
        }

        let caption = match dependents.total {
            0 if self.in_tests > 0 => "Needed only in tests.",
            0 => "No package here depends on it.",
            _ => "Needed by:",
        };
        document.push(Block::Caption(Line::new().plain(caption)));
        document.list(dependents, |one| {
            let mut row = one.row(!self.packages.is_empty());
            row.insert(0, Line::new().name(&one.package));
            row
        });
    }

    fn write_needs(&self, document: &mut Document, package: &Package) {
        let items = &self.deps.items;
        let own = &items[items.partition_point(|it| it.package_id < package.id)..];
        let own = own.iter().take_while(|it| it.package_id == package.id);
        let rows: Vec<_> = own.map(|one| one.row(false)).collect();
        if !rows.is_empty() {
            document.push(Block::List(rows));
        }
    }

    fn write_transitive(&self, document: &mut Document) {
        let caption = Line::new().plain("No manifest names ").name(&self.typed);
        document.push(Block::Caption(caption.plain(", but it is locked at:")));
        let row = |locked: &Locked| {
            let place = Line::new().place(locked.path, locked.line);
            vec![Line::new().code(&locked.version), place]
        };
        document.push(Block::List(self.transitive.iter().map(row).collect()));
    }
}

impl Dependency {
    /// `has_namesake` says that the repository has a package of its name.
    fn row(&self, has_namesake: bool) -> Vec<Line> {
        let versions: Vec<_> = self.locked.iter().map(|it| it.version.as_str()).collect();
        let version = match (self.target, &versions[..]) {
            (Some(_), _) => Line::new().faint("local"),
            (None, []) => Line::new(),
            (None, _) => Line::new().faint("locked ").plain(versions.join(", ")),
        };
        let kind = (self.kind != DependencyKind::Normal).then(|| self.kind.to_string());
        let is_published = has_namesake && self.target.is_none() && self.source.is_none();
        let remarks = [
            kind.clone(),
            self.scope.clone().filter(|it| Some(it) != kind.as_ref()),
            self.alias.as_ref().map(|alias| format!("as {alias}")),
            self.source.as_ref().map(|source| format!("from {source}")),
            is_published.then(|| "the published one".to_owned()),
        ];
        let remarks: Vec<_> = remarks.into_iter().flatten().collect();
        vec![
            Line::new().name(&self.name),
            Line::new().code(shorten(self.requirement.as_deref().unwrap_or_default())),
            version,
            Line::new().place(self.path, self.line),
            Line::new().faint(shorten(&remarks.join(", "))),
        ]
    }
}
