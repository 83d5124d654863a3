//! `workspace`: the packages, and how they depend on each other.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{DependencyKind, Ecosystem, Name, SymbolId};
use rkg_index::{Description, Need};
use serde::Serialize;

use super::{Asked, NONE_FOUND, best_named, write_warnings};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::{Page, Reply, View};

/// How many of a package's neighbours its row names.
const NAMED: usize = 8;

#[derive(Clone, Serialize)]
struct Workspace {
    workspace: Page<Member>,
    in_tests: usize,
    warnings: Vec<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct Package {
    pub id: SymbolId,
    pub name: String,
    ecosystem: Ecosystem,
    version: Option<String>,
    path: Name,
    line: u32,
    /// The manifest at the root of its workspace.
    pub root: Option<Name>,
}

#[derive(Clone, Serialize)]
struct Member {
    #[serde(flatten)]
    package: Package,
    depends_on: Vec<Neighbour>,
    dependents: Vec<Neighbour>,
    /// How many packages outside the repository it depends on.
    external: usize,
}

/// The other end of a dependency, with the place that declares the dependency.
#[derive(Clone, Serialize)]
struct Neighbour {
    id: SymbolId,
    name: String,
    kind: DependencyKind,
    path: Name,
    line: u32,
}

impl View {
    pub(in crate::ecosystem) fn workspace(&self, asked: &Asked<'_>) -> Result<Reply> {
        let all = self.snapshot.packages()?;
        let mut chosen = self.filtered(&all, asked)?;
        if let Some(typed) = asked.subject {
            let named = best_named(all.iter().collect(), typed, |it| &it.name);
            if named.is_empty() {
                let there = self.packages_at(&all, typed)?;
                chosen = self.filtered(there, asked)?;
            } else {
                (chosen.packages, chosen.in_tests) = (named, 0);
            }
        }

        let mut dependents: HashMap<SymbolId, Vec<Neighbour>> = HashMap::new();
        for package in &all {
            for (target, need) in own_needs(package) {
                let user = Neighbour::new(package.id, &package.name, need);
                dependents.entry(target).or_default().push(user);
            }
        }
        let workspace = asked.listing.page(chosen.packages).try_map(|package| {
            let needs = own_needs(package).into_iter();
            let needs = needs.map(|(id, need)| Neighbour::new(id, &need.name, need));
            let external = package.needs.iter().filter(|need| need.target.is_none());
            let external: HashSet<_> = external.map(|need| &need.name).collect();
            Ok(Member {
                package: self.package(package)?,
                depends_on: needs.collect(),
                dependents: dependents.remove(&package.id).unwrap_or_default(),
                external: external.len(),
            })
        })?;
        let answer = Workspace {
            workspace,
            in_tests: chosen.in_tests,
            warnings: Vec::from_iter(self.manifest_warning()),
        };
        asked.output.write(self.notebooks(), &answer)
    }

    pub(super) fn package(&self, package: &Description) -> Result<Package> {
        Ok(Package {
            id: package.id,
            name: package.name.clone(),
            ecosystem: package.ecosystem,
            version: package.version.clone(),
            path: package.id.path,
            line: self.declared(package.id)?.location().name_line,
            root: package.workspace,
        })
    }
}

/// Each other package of ours that it depends on, where it needs it most.
fn own_needs(package: &Description) -> Vec<(SymbolId, &Need)> {
    let needs = package.needs.iter();
    let mut needs: Vec<_> = needs.filter_map(|it| Some((it.target?, it))).collect();
    needs.retain(|(target, _)| *target != package.id);
    needs.sort_by_key(|(target, need)| (*target, need.kind));
    needs.dedup_by_key(|(target, _)| *target);
    needs.sort_by_key(|(_, need)| (need.kind, &need.name));
    needs
}

impl Neighbour {
    fn new(id: SymbolId, name: &str, need: &Need) -> Neighbour {
        Neighbour {
            id,
            name: name.to_owned(),
            kind: need.kind,
            path: need.path,
            line: need.line,
        }
    }
}

impl Package {
    /// `grep-cli 0.1.12 cargo crates/cli/Cargo.toml:2`.
    pub(super) fn heading(&self) -> Line {
        let parts = [
            Line::new().name(&self.name),
            Line::new().plain(self.version.as_deref().unwrap_or_default()),
            Line::new().faint(self.ecosystem),
            Line::new().place(self.path, self.line),
        ];
        Line::join(parts, " ")
    }
}

impl Answer for Workspace {
    fn write(&self, document: &mut Document) {
        let summary = match (self.workspace.total, self.in_tests) {
            (0, 0) => NONE_FOUND.to_owned(),
            (total, _) => format!("{}.", counted(total, "package")),
        };
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for member in &self.workspace.items {
            let external = match member.external {
                0 => Line::new(),
                count => Line::new().faint(format_args!("({} external)", number(count))),
            };
            let heading = Line::join([member.package.heading(), external], " ");
            let group = member.package.name.split_inclusive(':').next();
            let group = group.filter(|_| member.package.ecosystem == Ecosystem::Maven);
            let rows = [
                neighbours_row("depends on", &member.depends_on, group),
                neighbours_row("needed by", &member.dependents, group),
            ];
            let rows: Vec<_> = rows.into_iter().flatten().collect();
            if rows.is_empty() {
                document.push(Block::Paragraph(heading));
            } else {
                document.push(Block::Caption(heading));
                document.push(Block::List(rows));
            }
        }
        document.note_cut(&self.workspace);
        document.note_in_tests(self.in_tests);
        write_warnings(document, &self.warnings);
    }

    fn cut(&mut self, rows: usize) {
        self.workspace.items.truncate(rows);
    }
}

/// `group` is left out of the names that start with it.
fn neighbours_row(
    relation: &str,
    neighbours: &[Neighbour],
    group: Option<&str>,
) -> Option<Vec<Line>> {
    let name = |one: &Neighbour| {
        let short = group.and_then(|group| one.name.strip_prefix(group));
        let name = Line::new().name(short.unwrap_or(&one.name));
        match one.kind {
            DependencyKind::Normal => name,
            kind => name.faint(format_args!(" ({kind})")),
        }
    };
    let mut names = Line::join(neighbours.iter().take(NAMED).map(name), ", ");
    if let more @ 1.. = neighbours.len().saturating_sub(NAMED) {
        names = names.plain(format_args!(" and {} more", number(more)));
    }
    (!neighbours.is_empty()).then(|| vec![Line::new().faint(relation), names])
}
