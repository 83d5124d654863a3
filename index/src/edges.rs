//! A snapshot's stored edges. Every list is sorted by path, then by position.
//!
//! A possible edge is stored by name alone and meets its candidates here, so declaring a method
//! never sends the files that might call it back to the resolver. One that has no candidate is
//! shown as unknown.
//!
//! A target is always a symbol's main [place](crate::places), and `from` the place that has the site.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::Result;
use rayon::prelude::*;
use rkg_db::{Lookup, StoredFile};
use rkg_graph::{Certainty, EdgeKind, Language, Name, SymbolId, Terminal, Wire};
use rustc_hash::FxHashMap;

use crate::positions::Positions;
use crate::{CallCounts, File, Link, Snapshot, Symbol};

/// For each name asked about so far, the files that declare a member of that name.
pub(crate) type Members = RwLock<FxHashMap<Name, Arc<[Name]>>>;

/// A file's edges and wires.
#[derive(Default)]
pub(crate) struct FileLinks {
    list: Vec<Link>,
    wires: Vec<Wire>,
    by_source: Positions,
    by_target: Positions,
    by_name: Positions,
    wires_by_start: Positions,
    wires_by_end: Positions,
}

/// Which of a file's edges are worth testing.
#[derive(Clone, Copy)]
enum Among {
    All,
    From(SymbolId),
    Into(SymbolId),
    Written(Name),
}

impl FileLinks {
    fn among(&self, among: Among) -> Box<dyn Iterator<Item = &Link> + '_> {
        let list = &self.list;
        match among {
            Among::All => Box::new(list.iter()),
            Among::From(id) => {
                let source = |edge: &Link| edge.from.qualified;
                Box::new(self.by_source.find(list, source, id.qualified))
            }
            Among::Into(id) => {
                let target = |edge: &Link| edge.target.map_or(edge.name, |to| to.qualified);
                Box::new(self.by_target.find(list, target, id.qualified))
            }
            Among::Written(name) => Box::new(self.by_name.find(list, |edge| edge.name, name)),
        }
    }
}

impl Snapshot {
    pub fn edges_in(&self, path: &str) -> Result<Vec<Link>> {
        self.select(self.store.file(path).as_slice(), Among::All, |_| true)
    }

    /// Has these files' edges ready, using every core.
    pub fn unpack_edges<'a>(&self, paths: impl IntoIterator<Item = &'a Name>) -> Result<()> {
        let files = paths.into_iter().filter_map(|path| self.store.file(path));
        self.select(&Vec::from_iter(files), Among::All, |_| false)
            .map(drop)
    }

    /// The edges whose innermost symbol is any place of `id`: not those of the symbols inside it.
    pub fn edges_from(&self, id: SymbolId) -> Result<Vec<Link>> {
        self.of_places(id, |place| {
            let file = self.store.file(&place.path);
            self.select(file.as_slice(), Among::From(place), |_| true)
        })
    }

    /// The edges of every kind that lead to any place of `id`.
    pub fn edges_into(&self, id: SymbolId) -> Result<Vec<Link>> {
        self.of_places(id, |place| {
            self.look_up(Lookup::Targets(place), Among::Into(place), |edge| {
                edge.target == Some(place)
            })
        })
    }

    /// The edges that join a file's lesser places to their main ones. No other list has them.
    pub fn edges_between_places(&self, path: &str) -> Result<Vec<Link>> {
        let edges = self.store.file(path).map(|it| self.stored_edges(it));
        let edges = edges.transpose()?.unwrap_or_default().iter().copied();
        Ok(edges.filter(|edge| edge.kind == EdgeKind::PartOf).collect())
    }

    fn of_places(
        &self,
        id: SymbolId,
        edges_of: impl Fn(SymbolId) -> Result<Vec<Link>>,
    ) -> Result<Vec<Link>> {
        let mut edges = edges_of(id)?;
        if self.has_places()? {
            for place in self.places_of(id)?.into_iter().skip(1) {
                edges.extend(edges_of(place)?);
            }
            edges.sort_by_key(|edge| (edge.from.path, edge.line, edge.column));
            edges.dedup();
        }
        Ok(edges)
    }

    /// The edges whose `target` is in this file, its own among them.
    pub fn edges_into_file(&self, path: &str) -> Result<Vec<Link>> {
        self.look_up(Lookup::TargetsFile(path), Among::All, |edge| {
            edge.target.is_some_and(|target| target.path == path)
        })
    }

    /// The possible edges without a target that have `symbol` as a candidate.
    pub fn possible_edges_into(&self, symbol: &Symbol) -> Result<Vec<Link>> {
        let mut places = vec![symbol];
        for place in self.places_of(symbol.id)?.into_iter().skip(1) {
            places.extend(self.symbol(place)?);
        }
        if places.iter().all(|place| place.member_arity.is_none()) {
            return Ok(Vec::new());
        }
        let among = Among::Written(symbol.name);
        self.look_up(Lookup::Possibly(&symbol.name), among, |edge| {
            is_open(edge) && places.iter().any(|place| self.fits(place, edge))
        })
    }

    /// About how many files have an edge that may lead to `symbol`. None of them is unpacked.
    pub fn files_using(&self, symbol: &Symbol) -> Result<usize> {
        let count = |lookup: Lookup<'_>| self.store.holders(lookup.term()).map(|it| it.len());
        let possible = symbol.member_arity.map(|_| Lookup::Possibly(&symbol.name));
        let places = self.places_of(symbol.id)?.into_iter().map(Lookup::Targets);
        places.chain(possible).map(count).sum()
    }

    /// What an edge may lead to: its target, or else the members that fit a possible edge.
    pub fn candidates(&self, edge: &Link) -> Result<Vec<&Symbol>> {
        let mut found = Vec::new();
        if let Some(target) = edge.target {
            found.extend(self.symbol(target)?);
        } else if is_open(edge) {
            let paths = self.files_with_member(edge.name)?;
            for stored in paths.iter().filter_map(|path| self.store.file(path)) {
                let symbols = self.named_in(stored, edge.name)?;
                found.extend(symbols.filter(|symbol| self.fits(symbol, edge)));
            }
            found = self.as_wholes(found)?;
        }
        Ok(found)
    }

    /// The edges of `kind` written as `name`, or as a path that ends in it (`app.route` for `route`).
    pub fn edges_written(&self, kind: EdgeKind, name: &str) -> Result<Vec<Link>> {
        let is_written = |edge: &Link| {
            let ends_a_path = |rest: &str| rest.is_empty() || rest.ends_with(['.', ':']);
            edge.kind == kind && edge.name.strip_suffix(name).is_some_and(ends_a_path)
        };
        match Lookup::written(kind, name) {
            Some(lookup) => self.look_up(lookup, Among::All, is_written),
            None => self.scan(is_written),
        }
    }

    /// Every edge of one kind. This reads every file's edges.
    pub fn edges_of_kind(&self, kind: EdgeKind) -> Result<Vec<Link>> {
        self.scan(|edge| edge.kind == kind)
    }

    /// This reads every file's edges.
    pub fn call_counts(&self) -> Result<BTreeMap<Language, CallCounts>> {
        let calls = self.edges_of_kind(EdgeKind::Calls)?;
        let site = |edge: &Link| (edge.from.path, edge.line, edge.column);

        let mut languages: BTreeMap<Language, CallCounts> = BTreeMap::new();
        for edges in calls.chunk_by(|one, next| site(one) == site(next)) {
            let Some(file) = self.file(&edges[0].from.path) else {
                continue;
            };
            let counts = languages.entry(file.language).or_default();
            match edges.iter().map(|edge| edge.certainty).min() {
                Some(Certainty::Resolved) => counts.resolved += 1,
                Some(Certainty::Possible | Certainty::Heuristic) => counts.possible += 1,
                Some(Certainty::External) => counts.external += 1,
                Some(Certainty::Unknown) | None => counts.unknown += 1,
            }
        }
        Ok(languages)
    }

    fn scan(&self, wanted: impl Fn(&Link) -> bool + Sync) -> Result<Vec<Link>> {
        let files: Vec<&StoredFile> = self.store.files().iter().collect();
        self.select(&files, Among::All, wanted)
    }

    fn look_up(
        &self,
        lookup: Lookup<'_>,
        among: Among,
        wanted: impl Fn(&Link) -> bool + Sync,
    ) -> Result<Vec<Link>> {
        self.select(&self.store.holders(lookup.term())?, among, wanted)
    }

    fn select(
        &self,
        files: &[&StoredFile],
        among: Among,
        wanted: impl Fn(&Link) -> bool + Sync,
    ) -> Result<Vec<Link>> {
        // Handing work to another thread costs more than unpacking a few files.
        let by_file = files.par_iter().with_min_len(8).map(|stored| {
            let edges = self.unpacked(stored)?;
            let edges = edges.among(among);
            let edges = edges.filter(|edge| edge.kind != EdgeKind::PartOf && wanted(edge));
            let mut shown: Vec<_> = edges.map(|&it| self.as_shown(it)).collect::<Result<_>>()?;
            // A site may lead to several places of one symbol.
            if self.has_places()? {
                shown.dedup();
            }
            Ok(shown)
        });
        Ok(by_file.collect::<Result<Vec<Vec<Link>>>>()?.concat())
    }

    pub(crate) fn wires_in(&self, stored: &StoredFile) -> Result<&[Wire]> {
        Ok(&self.unpacked(stored)?.wires)
    }

    /// The wires of a file that arrive at a terminal, and those that leave it.
    pub(crate) fn wires_at(
        &self,
        stored: &StoredFile,
        terminal: Terminal,
    ) -> Result<[Vec<Wire>; 2]> {
        let links = self.unpacked(stored)?;
        let at = |positions: &Positions, end: fn(&Wire) -> Terminal| {
            let name_of = |wire: &Wire| end(wire).symbol.qualified;
            let near = positions.find(&links.wires, name_of, terminal.symbol.qualified);
            near.filter(|wire| end(wire) == terminal).copied().collect()
        };
        Ok([
            at(&links.wires_by_end, |wire| wire.to),
            at(&links.wires_by_start, |wire| wire.from),
        ])
    }

    pub(crate) fn stored_edges(&self, stored: &StoredFile) -> Result<&[Link]> {
        Ok(&self.unpacked(stored)?.list)
    }

    fn unpacked(&self, stored: &StoredFile) -> Result<&FileLinks> {
        self.links.get(stored, || {
            let (list, wires) = self.store.links(stored)?;
            Ok(FileLinks {
                list,
                wires,
                ..FileLinks::default()
            })
        })
    }

    fn as_shown(&self, mut edge: Link) -> Result<Link> {
        if is_open(&edge) && !self.has_candidate(&edge)? {
            edge.certainty = Certainty::Unknown;
        }
        edge.target = edge.target.map(|id| self.main_of(id)).transpose()?;
        Ok(edge)
    }

    fn has_candidate(&self, edge: &Link) -> Result<bool> {
        let paths = self.files_with_member(edge.name)?;
        for stored in paths.iter().filter_map(|path| self.store.file(path)) {
            let mut symbols = self.named_in(stored, edge.name)?;
            if symbols.any(|symbol| self.fits(symbol, edge)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn files_with_member(&self, name: Name) -> Result<Arc<[Name]>> {
        let known = self.members.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(paths) = known.get(&name) {
            return Ok(paths.clone());
        }
        drop(known);

        let holders = self.store.holders(Lookup::DeclaresMember(&name).term())?;
        let paths: Arc<[Name]> = holders.iter().map(|stored| stored.file.path).collect();
        let mut known = self.members.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(name, paths.clone());
        Ok(paths)
    }

    fn fits(&self, symbol: &Symbol, edge: &Link) -> bool {
        let is_kin = |user: &File| user.language.family() == symbol.language.family();
        // Nothing imports a notebook.
        let is_apart = |own: &File| own.cells.is_some() && own.path != edge.from.path;
        symbol.name == edge.name
            && symbol
                .member_arity
                .is_some_and(|arity| arity.accepts(edge.arguments))
            && symbol.visibility.reaches(&symbol.id.path, &edge.from.path)
            && self.file(&edge.from.path).is_some_and(is_kin)
            && !self.file(&symbol.id.path).is_some_and(is_apart)
    }
}

/// Whether the edge's candidates are whichever members fit its name.
fn is_open(edge: &Link) -> bool {
    edge.certainty == Certainty::Possible
        && edge.target.is_none()
        && edge.kind != EdgeKind::Mentions
}
