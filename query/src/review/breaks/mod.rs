//! The sites that a change leaves dangling, or that no longer fit what they call.
//!
//! The resolver marks a [`Flaw`] wherever a name seems undeclared or arguments seem not to fit,
//! and code that it does not fully understand has some. So a site is broken only where the base
//! shows that the flaw is new. Whatever falls short of that is a doubt.

mod counterparts;
mod doubts;
mod judge;

use std::collections::BTreeSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, Language, Name, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::FindingKind;
use super::changes::header;
use super::pairing::Pairing;
use crate::symbol::{Declared, label};
use crate::uses::Edge;

pub(super) struct Break<'a> {
    pub kind: FindingKind,
    /// In the new state.
    pub site: Edge,
    /// What the site used in the base, or else what it uses now.
    pub target: &'a Declared,
    /// In a few words, for beside the site.
    pub problem: String,
    pub message: String,
}

/// A file's edges in the base.
struct Before {
    edges: Vec<Edge>,
    by_name: FxHashMap<Name, Vec<usize>>,
}

impl<'a> Pairing<'a> {
    pub(super) fn breaks(&self) -> Result<Vec<Break<'a>>> {
        let mut paths = BTreeSet::new();
        for file in &self.files {
            paths.extend(file.new.as_ref().map(|sheet| sheet.path));
            for sheet in file.old.iter().chain(&file.new) {
                let base = &self.base.snapshot;
                paths.extend(base.affected_by(&sheet.path, &self.new.snapshot)?);
            }
        }
        // A site whose receiver is unknown reads no file, so it is found by its name.
        for (old, _) in &self.parts {
            let was = old.as_ref().and_then(|part| part.symbol);
            if let Some(was) = was.filter(|it| it.kind.is_callable())
                && self
                    .successor(was.id)?
                    .is_none_or(|is| is.name != was.name || header(is) != header(was))
            {
                let sites = self.base.snapshot.possible_edges_into(was)?;
                paths.extend(sites.iter().map(|site| site.from.path));
            }
        }
        paths.extend(self.users_of_lost_resources()?);
        paths.retain(|path| self.new.snapshot.file(path).is_some());
        self.base.snapshot.unpack_edges(&paths)?;
        self.new.snapshot.unpack_edges(&paths)?;
        let mut breaks = Vec::new();
        for path in paths {
            breaks.extend(self.breaks_in(path)?);
        }
        let place = |found: &Break<'_>| (found.site.from.path, found.site.line, found.target.id);
        let mut judged: FxHashSet<_> = breaks.iter().map(place).collect();
        let counterparts = self.counterparts()?.into_iter();
        breaks.extend(counterparts.filter(|found| judged.insert(place(found))));
        Ok(breaks)
    }

    /// The use of a resource reads no file either: it only asks which ones provide it.
    fn users_of_lost_resources(&self) -> Result<Vec<Name>> {
        let mut paths = Vec::new();
        for sheet in self.files.iter().filter_map(|file| file.old.as_ref()) {
            for was in self.base.snapshot.symbols_in(&sheet.path)? {
                if was.kind == SymbolKind::Resource && self.fate(was)?.is_some() {
                    let sites = self.base.snapshot.edges_into(was.id)?;
                    paths.extend(sites.iter().map(|site| site.from.path));
                }
            }
        }
        Ok(paths)
    }

    fn breaks_in(&self, path: Name) -> Result<Vec<Break<'a>>> {
        let moved = self.new_file(path).and_then(|file| file.old.as_ref());
        let old_path = moved.map_or(path, |sheet| sheet.path);
        let mut before = Before {
            edges: self.base.snapshot.edges_in(&old_path)?,
            by_name: FxHashMap::default(),
        };
        for (at, edge) in before.edges.iter().enumerate() {
            before.by_name.entry(edge.name).or_default().push(at);
        }
        let edges = self.new.snapshot.edges_in(&path)?;

        let mut breaks: Vec<Break<'a>> = Vec::new();
        let sites: Vec<_> = edges.iter().filter(|edge| is_checked(edge.kind)).collect();
        for site in sites.chunk_by(|one, next| (one.line, one.column) == (next.line, next.column)) {
            let site = site[0];
            breaks.extend(self.judge(site, &self.twins(site, &before))?);
        }
        // An argument's label is a write of its field, which says no more than the broken call.
        let broken: FxHashSet<_> = breaks.iter().map(|it| it.site.line).collect();
        let mut stale = self.stale_names(path, &before.edges, &edges)?;
        stale.retain(|it| it.site.wiring.is_none() || !broken.contains(&it.site.line));
        breaks.extend(stale);
        Ok(breaks)
    }

    /// The same site in the base. On a line that the change wrote, every site of that name in
    /// the same symbol may be it.
    fn twins<'e>(&self, site: &Edge, before: &'e Before) -> Vec<&'e Edge> {
        let namesakes = before.by_name.get(&site.name).into_iter().flatten();
        let namesakes = namesakes.map(|&at| &before.edges[at]);
        let namesakes = namesakes.filter(|old| old.kind == site.kind);
        match self.old_line(site) {
            Some(line) => {
                let is_it = |old: &&Edge| (old.line, old.column) == (line, site.column);
                namesakes.filter(is_it).collect()
            }
            None => {
                let is_near = |old: &&Edge| self.successor_id(old.from) == site.from;
                namesakes.filter(is_near).collect()
            }
        }
    }

    fn old_line(&self, site: &Edge) -> Option<u32> {
        let file = self.new_file(site.from.path);
        file.map_or(Some(site.line), |file| file.old_line(site.line))
    }

    /// Reads, types and references leave no edge once their target is gone, so they are found
    /// from the base's side.
    fn stale_names(&self, path: Name, old: &[Edge], new: &[Edge]) -> Result<Vec<Break<'a>>> {
        use EdgeKind::{HandledBy, Reads, References, UsesType, Writes};
        let mut breaks = Vec::new();
        let file = self.new_file(path);
        for edge in old {
            let is_use = match edge.kind {
                // Code that names its handler has an edge of another kind there too.
                HandledBy => self.base.declared(edge.from)?.language == Language::Xml,
                kind => matches!(kind, Reads | References | UsesType | Writes),
            };
            let target = edge.target.filter(|_| is_use);
            let Some(target) = target.filter(|it| self.old_file(it.path).is_some()) else {
                continue;
            };
            let was = self.base.declared(target)?;
            let Some(fate) = self.fate(was)? else {
                continue;
            };
            let line = file.map_or(Some(edge.line), |file| file.new_line(edge.line));
            let Some(line) = line else { continue };
            let is_there = |it: &Edge| {
                let is_judged = it.target.is_some() || is_checked(it.kind);
                (it.line, it.column) == (line, edge.column) && is_judged
            };
            let from = self
                .successor(edge.from)?
                .filter(|_| !new.iter().any(is_there));
            if let Some(from) = from.filter(|from| from.id.path == path) {
                let site = Edge {
                    from: from.id,
                    line,
                    ..*edge
                };
                breaks.push(lost(&site, was, fate, Some("this line still names it")));
            }
        }
        Ok(breaks)
    }
}

/// The kinds of site that keep their edge when they lead nowhere.
fn is_checked(kind: EdgeKind) -> bool {
    use EdgeKind::{Calls, DecoratedBy, Imports, Inherits};
    matches!(kind, Calls | DecoratedBy | Imports | Inherits)
}

fn lost<'a>(site: &Edge, was: &'a Declared, fate: String, doubt: Option<&str>) -> Break<'a> {
    let mut message = format!("`{}` {fate}", label(was.id));
    if let Some(doubt) = doubt {
        message += &format!("; {doubt}");
    }
    Break {
        kind: match site.kind {
            _ if doubt.is_some() => FindingKind::PossiblyBroken,
            EdgeKind::Imports => FindingKind::BrokenImport,
            EdgeKind::Inherits => FindingKind::BrokenBase,
            _ => FindingKind::BrokenCall,
        },
        site: *site,
        target: was,
        problem: format!("`{}` {fate}", was.name),
        message,
    }
}
