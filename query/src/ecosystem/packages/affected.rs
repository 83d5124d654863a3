//! The packages that a change affects.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, Name, SymbolId};
use serde::Serialize;

use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::symbol::Declared;
use crate::{Page, View};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AffectedPackage {
    pub id: SymbolId,
    pub name: Name,
    pub reason: PackageReason,
    /// The affected package that it depends on, where that is the reason.
    pub through: Option<Name>,
    /// The line of its manifest that says so, or else that of its name.
    pub path: Name,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PackageReason {
    HoldsChange,
    HoldsDependents,
    DependsOn,
}

impl AffectedPackage {
    pub(crate) fn row(&self) -> Vec<Line> {
        vec![
            Line::new().name(self.name),
            Line::new().place(self.path, self.line),
            Line::new().faint(self.why()),
        ]
    }

    /// Its reason, in words that follow its name.
    pub fn why(&self) -> String {
        match (self.reason, self.through) {
            (_, Some(other)) => format!("depends on {other}"),
            (PackageReason::HoldsChange, _) => "holds it".to_owned(),
            _ => "holds dependents".to_owned(),
        }
    }
}

impl View {
    /// Those that hold the changed files, then those that hold their dependents' files, and then,
    /// nearest first, those that depend on any of these.
    pub(crate) fn packages_affected(
        &self,
        changed: impl IntoIterator<Item = Name>,
        dependents: impl IntoIterator<Item = Name>,
    ) -> Result<Vec<AffectedPackage>> {
        let mut found = Vec::new();
        let mut listed = HashSet::new();
        for (holders, reason) in [
            (self.holders_of(changed)?, PackageReason::HoldsChange),
            (self.holders_of(dependents)?, PackageReason::HoldsDependents),
        ] {
            let new = holders.into_values().filter(|it| listed.insert(it.id));
            found.extend(new.map(|package| AffectedPackage {
                id: package.id,
                name: package.name,
                reason,
                through: None,
                path: package.id.path,
                line: package.location().name_line,
            }));
        }

        let mut queue: Vec<_> = found.iter().map(|it| (it.id, it.name)).collect();
        let mut queued = listed.clone();
        let mut next = 0;
        while let Some(&(id, name)) = queue.get(next) {
            next += 1;
            let edges = self.snapshot.edges_into(id)?;
            for edge in edges.iter().filter(|it| it.kind == EdgeKind::DependsOn) {
                let user = self.declared(edge.from)?;
                found.extend(listed.insert(user.id).then_some(AffectedPackage {
                    id: user.id,
                    name: user.name,
                    reason: PackageReason::DependsOn,
                    through: Some(name),
                    path: user.id.path,
                    line: edge.line,
                }));
                // What a package needs only for its own tests never reaches its users.
                let mut for_development = user.labels_of(LabelKind::ForDevelopment);
                if !for_development.any(|it| it.value == *edge.name) && queued.insert(user.id) {
                    queue.push((user.id, user.name));
                }
            }
        }
        Ok(found)
    }

    pub(super) fn holders_of(
        &self,
        paths: impl IntoIterator<Item = Name>,
    ) -> Result<BTreeMap<SymbolId, &Declared>> {
        let mut holders = BTreeMap::new();
        for path in paths.into_iter().collect::<HashSet<_>>() {
            let package = self.snapshot.package_holding(&path)?;
            holders.extend(package.map(|package| (package.id, package)));
        }
        Ok(holders)
    }
}

pub(crate) fn write_affected(document: &mut Document, packages: &Page<AffectedPackage>) {
    if packages.total == 0 {
        return;
    }
    if let (1, [only]) = (packages.total, &packages.items[..]) {
        let line = Line::new().plain("Package affected: ").name(only.name);
        return document.push(Block::Paragraph(
            line.plain(" ").place(only.path, only.line),
        ));
    }
    let caption = format!("{} affected:", counted(packages.total, "package"));
    document.push(Block::Caption(Line::new().plain(caption)));
    if !packages.items.is_empty() {
        document.push(Block::List(
            packages.items.iter().map(AffectedPackage::row).collect(),
        ));
    }
    if packages.items.len() < packages.total {
        let (shown, total) = (number(packages.items.len()), number(packages.total));
        let note = format!("{shown} of {total}: raise --limit or --budget for the rest.");
        document.push(Block::Note(Line::new().faint(note)));
    }
}
