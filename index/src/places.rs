//! One symbol in several files.
//!
//! Each file declares a symbol of its own, a *place*, and an [`EdgeKind::PartOf`] leads from a
//! *lesser* place to the *main* one: from a prototype to its definition, say. Those edges are read
//! here and nowhere else. A lesser place that leads to several main ones is a place of each.

use std::sync::OnceLock;

use anyhow::Result;
use rkg_db::{Lookup, Store, StoredFile};
use rkg_graph::{Certainty, EdgeKind, Name, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lazy::PerFile;
use crate::{Link, Place, Snapshot, Symbol};

/// What has been read of the edges between places. Symbols are keyed by their qualified names.
pub(crate) struct Places {
    /// The files that hold such an edge. Most repositories have none, and pay nothing more.
    holders: OnceLock<FxHashSet<Name>>,
    written: PerFile<FxHashMap<Name, Vec<Link>>>,
    lesser: PerFile<FxHashMap<Name, Vec<Place>>>,
}

impl Places {
    pub(crate) fn new(store: &Store) -> Places {
        Places {
            holders: OnceLock::new(),
            written: PerFile::new(store),
            lesser: PerFile::new(store),
        }
    }
}

impl Snapshot {
    /// The main place of a symbol. One that has several stands for itself.
    pub fn main_of(&self, id: SymbolId) -> Result<SymbolId> {
        Ok(match self.mains_of(id)?[..] {
            [only] => only,
            _ => id,
        })
    }

    /// Every place of the symbol that `id` is a place of, `id` first.
    pub fn places_of(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        let mut places = vec![id];
        let mains = self.mains_of(id)?;
        places.extend(&mains);
        for main in mains.into_iter().chain([id]) {
            places.extend(self.lesser_places(main)?.iter().map(|place| place.id));
        }
        if places.len() > 2 {
            let mut seen = FxHashSet::default();
            places.retain(|&place| seen.insert(place));
        }
        Ok(places)
    }

    /// Puts each symbol's main places in its stead, without repeats.
    pub fn as_wholes<'a>(&'a self, places: Vec<&'a Symbol>) -> Result<Vec<&'a Symbol>> {
        if places.iter().all(|place| place.part_of.is_empty()) {
            return Ok(places);
        }
        let mut wholes = Vec::new();
        for place in places {
            wholes.extend(place.part_of.is_empty().then_some(place));
            for &main in &place.part_of {
                wholes.extend(self.symbol(main)?);
            }
        }
        let mut seen = FxHashSet::default();
        wholes.retain(|whole| seen.insert(whole.id));
        Ok(wholes)
    }

    /// Whether any symbol has places in several files.
    pub fn has_places(&self) -> Result<bool> {
        Ok(!self.files_with_lesser_places()?.is_empty())
    }

    /// Empty for a main place. An edge to a place that is itself a lesser one joins nothing, so
    /// there are no chains and no cycles.
    pub(crate) fn mains_of(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        let mut mains = Vec::new();
        for main in self.written_from(id)?.iter().filter_map(|edge| edge.target) {
            if self.written_from(main)?.is_empty() && !mains.contains(&main) {
                mains.push(main);
            }
        }
        Ok(mains)
    }

    /// Sorted by path.
    pub(crate) fn lesser_places(&self, main: SymbolId) -> Result<&[Place]> {
        if !self.has_places()? || !self.written_from(main)?.is_empty() {
            return Ok(&[]);
        }
        let Some(stored) = self.store.file(&main.path) else {
            return Ok(&[]);
        };
        let load = || self.lesser_places_of_file(main.path);
        let places = self.places.lesser.get(stored, load)?.get(&main.qualified);
        Ok(places.map_or(&[], Vec::as_slice))
    }

    fn lesser_places_of_file(&self, path: Name) -> Result<FxHashMap<Name, Vec<Place>>> {
        let mut by_main: FxHashMap<Name, Vec<Place>> = FxHashMap::default();
        for holder in self.store.holders(Lookup::PartOfFile(&path).term())? {
            for edge in self.written_in(holder)?.values().flatten() {
                if let Some(main) = edge.target.filter(|main| main.path == path) {
                    by_main.entry(main.qualified).or_default().push(Place {
                        id: edge.from,
                        line: edge.line,
                    });
                }
            }
        }
        for places in by_main.values_mut() {
            places.sort_by_key(|place| (place.id, place.line));
            places.dedup_by_key(|place| place.id);
        }
        Ok(by_main)
    }

    fn written_from(&self, id: SymbolId) -> Result<&[Link]> {
        let is_holder = self.files_with_lesser_places()?.contains(&id.path);
        let Some(stored) = is_holder.then(|| self.store.file(&id.path)).flatten() else {
            return Ok(&[]);
        };
        let edges = self.written_in(stored)?.get(&id.qualified);
        Ok(edges.map_or(&[], Vec::as_slice))
    }

    fn written_in(&self, stored: &StoredFile) -> Result<&FxHashMap<Name, Vec<Link>>> {
        self.places.written.get(stored, || {
            let mut by_source: FxHashMap<Name, Vec<Link>> = FxHashMap::default();
            for edge in self.stored_edges(stored)?.iter().filter(|it| joins(it)) {
                let edges = by_source.entry(edge.from.qualified).or_default();
                edges.push(*edge);
            }
            Ok(by_source)
        })
    }

    fn files_with_lesser_places(&self) -> Result<&FxHashSet<Name>> {
        if let Some(paths) = self.places.holders.get() {
            return Ok(paths);
        }
        let holders = self.store.holders(Lookup::PartOfAny.term())?;
        let paths = || holders.iter().map(|stored| stored.file.path).collect();
        Ok(self.places.holders.get_or_init(paths))
    }
}

/// A file is always itself, whatever it declares.
fn joins(edge: &Link) -> bool {
    let is_declaration = |id: SymbolId| !id.qualified.is_empty();
    edge.kind == EdgeKind::PartOf
        && edge.certainty == Certainty::Resolved
        && is_declaration(edge.from)
        && edge.target != Some(edge.from)
        && edge.target.is_some_and(is_declaration)
}
