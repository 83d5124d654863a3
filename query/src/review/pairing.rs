//! Which part of the base became which part of the new state.
//!
//! Parts are paired by name and place first. The rest are paired by content, outer ones before
//! inner, so that the members of a renamed or moved type follow it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{Language, Name, SymbolId};

use super::files::FilePair;
use super::likeness::{Pieces, best_pairs};
use super::sheet::Part;
use crate::View;
use crate::symbol::Declared;
use crate::view::module_of;

/// How alike, in percent, two parts must be to be one under a new name, or in a new place.
const RENAMED_FROM: usize = 60;
const MOVED_FROM: usize = 50;
/// The most parts that one is compared with.
const MOST_RIVALS: usize = 200;

pub(super) struct Pairing<'a> {
    pub base: &'a View,
    pub new: &'a View,
    pub files: Vec<FilePair<'a>>,
    /// Old and new. At least one is present.
    pub parts: Vec<(Option<Part<'a>>, Option<Part<'a>>)>,
    successors: HashMap<SymbolId, SymbolId>,
    origins: HashMap<SymbolId, SymbolId>,
    by_old_path: HashMap<Name, usize>,
    by_new_path: HashMap<Name, usize>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(base: &'a View, new: &'a View, files: Vec<FilePair<'a>>) -> Result<Self> {
        let mut pairing = Pairing {
            base,
            new,
            files: Vec::new(),
            parts: Vec::new(),
            successors: HashMap::new(),
            origins: HashMap::new(),
            by_old_path: HashMap::new(),
            by_new_path: HashMap::new(),
        };
        let (mut lost, mut fresh) = (Vec::new(), Vec::new());
        for (at, file) in files.iter().enumerate() {
            pairing
                .by_old_path
                .extend(file.old.as_ref().map(|it| (it.path, at)));
            pairing
                .by_new_path
                .extend(file.new.as_ref().map(|it| (it.path, at)));
            if file.withheld.is_some() {
                continue;
            }
            let [olds, news] = [&file.old, &file.new].map(|sheet| {
                let parts = sheet.iter().flat_map(|sheet| sheet.parts());
                parts.collect::<Vec<_>>()
            });
            let contested = &contested_names(&olds) | &contested_names(&news);
            let news = news.into_iter().map(|it| (it.id().qualified, it));
            let mut news: BTreeMap<_, _> = news.collect();
            for old in olds {
                // Among namesakes, a bare id or an ordinal passes on as the others come and go.
                let id = old.id().qualified;
                let is_stable = id.ends_with(')') || !contested.contains(&full_name(&old));
                match news.entry(id) {
                    Entry::Occupied(new) if is_stable || new.get().texts() == old.texts() => {
                        pairing.join(old, new.remove());
                    }
                    _ => lost.push(Some(old)),
                }
            }
            fresh.extend(news.into_values().map(Some));
        }
        pairing.files = files;

        let depth = |part: &Part<'_>| part.id().qualified.matches('.').count();
        // A lesser place says too little to be recognised, so it follows its main one.
        let is_lesser = |part: &Part<'_>| part.symbol.is_some_and(|it| !it.part_of.is_empty());
        let mut turns = Vec::from_iter(lost.iter().flatten().map(|it| (depth(it), is_lesser(it))));
        turns.sort_unstable();
        turns.dedup();
        for turn in turns {
            let is_due = |part: &Part<'_>| (depth(part), is_lesser(part)) == turn;
            for (old, new) in best_pairs(pairing.likely_pairs(&lost, &fresh, is_due)?) {
                if let (Some(old), Some(new)) = (lost[old].take(), fresh[new].take()) {
                    pairing.join(old, new);
                }
            }
        }
        let fresh: Vec<_> = fold_data(new, fresh)?.collect();
        let added: HashSet<_> = fresh.iter().map(Part::id).collect();
        for old in fold_data(base, lost)? {
            let id = old.id();
            if pairing.origins.contains_key(&id) || added.contains(&id) {
                let qualified = format!("{}(removed)", id.qualified).as_str().into();
                pairing.successors.insert(id, SymbolId { qualified, ..id });
            }
            pairing.parts.push((Some(old), None));
        }
        pairing
            .parts
            .extend(fresh.into_iter().map(|new| (None, Some(new))));
        Ok(pairing)
    }

    /// The id of the change that removes a part: its own, unless a namesake has taken that over.
    pub(super) fn id_of_removal(&self, old: SymbolId) -> SymbolId {
        self.successors.get(&old).copied().unwrap_or(old)
    }

    fn join(&mut self, old: Part<'a>, new: Part<'a>) {
        self.successors.insert(old.id(), new.id());
        self.origins.insert(new.id(), old.id());
        self.parts.push((Some(old), Some(new)));
    }

    /// A part may have kept its name or its home, but one of them it must have kept.
    fn likely_pairs(
        &self,
        lost: &[Option<Part<'a>>],
        fresh: &[Option<Part<'a>>],
        is_due: impl Fn(&Part<'_>) -> bool,
    ) -> Result<Vec<(usize, usize, usize)>> {
        let mut rivals = Vec::new();
        let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
        let mut by_home: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, part, symbol) in with_symbols(fresh) {
            let (kin, home, rival) = (kin(symbol), home(self.new, symbol)?, rivals.len());
            by_name.entry((kin, symbol.name)).or_default().push(rival);
            by_home.entry((kin, home)).or_default().push(rival);
            let former = self.former_places(symbol)?;
            rivals.push((at, symbol, home, pieces(part, symbol), former));
        }
        let mut scored = Vec::new();
        for (from, part, old) in with_symbols(lost).filter(|(_, part, _)| is_due(part)) {
            let old_home = self.successor_id(home(self.base, old)?);
            let old_pieces = pieces(part, old);
            let near = [
                by_name.get(&(kin(old), old.name)),
                by_home.get(&(kin(old), old_home)),
            ];
            let near = near.into_iter().flatten().flatten().take(MOST_RIVALS);
            for (to, new, home, pieces, former) in near.map(|&rival| &rivals[rival]) {
                // A new place of an old symbol can only have been one of that symbol's.
                let is_near = *home == old_home && new.name == old.name;
                if !is_near && !former.is_empty() && !former.contains(&old.id) {
                    continue;
                }
                let likeness = old_pieces.likeness(pieces);
                let follows = |&main: &SymbolId| new.part_of.contains(&self.successor_id(main));
                let is_followed = old.part_of.iter().any(follows);
                let score = match (new.name == old.name, *home == old_home) {
                    (_, true) if is_followed => 300 + likeness,
                    (false, _) if !old.part_of.is_empty() && !new.part_of.is_empty() => continue,
                    (true, true) => 200 + likeness,
                    (true, false) if likeness >= MOVED_FROM => 100 + likeness,
                    (false, _) if likeness >= RENAMED_FROM => likeness,
                    _ => continue,
                };
                scored.push((score, from, *to));
            }
        }
        Ok(scored)
    }

    /// The id that a symbol of the base has now, if it is still there.
    pub(super) fn successor_id(&self, old: SymbolId) -> SymbolId {
        let moved = self.old_file(old.path).map(|file| SymbolId {
            path: file.path,
            ..old
        });
        self.successors.get(&old).copied().or(moved).unwrap_or(old)
    }

    /// What a symbol of the base is now. One that lost this place lives on in its others.
    pub(super) fn successor(&self, old: SymbolId) -> Result<Option<&'a Declared>> {
        match self.new.snapshot.symbol(self.successor_id(old))? {
            None => self.remainder(old),
            found => Ok(found),
        }
    }

    /// What a symbol was in the base.
    pub(super) fn origin(&self, new: &Declared) -> Result<Option<&'a Declared>> {
        match self.origins.get(&new.id) {
            Some(&id) => self.base.snapshot.symbol(id),
            None if self.successors.contains_key(&new.id) => Ok(None),
            None => self.base.snapshot.symbol(new.id),
        }
    }

    pub(super) fn old_file(&self, path: Name) -> Option<&FilePair<'a>> {
        Some(&self.files[*self.by_old_path.get(&path)?])
    }

    pub(super) fn new_file(&self, path: Name) -> Option<&FilePair<'a>> {
        Some(&self.files[*self.by_new_path.get(&path)?])
    }

    /// Whether a symbol has another owner or file than its own one's successor.
    pub(super) fn has_moved(&self, old: &Declared, new: &Declared) -> Result<bool> {
        Ok(self.successor_id(home(self.base, old)?) != home(self.new, new)?)
    }
}

/// A part's name with those of its owners, and without what tells it from its namesakes.
fn full_name(part: &Part<'_>) -> Option<(Option<Name>, Name)> {
    let symbol = part.symbol?;
    Some((symbol.parent.map(|parent| parent.qualified), symbol.name))
}

/// The full names that several of one file's parts have.
fn contested_names(parts: &[Part<'_>]) -> HashSet<Option<(Option<Name>, Name)>> {
    let mut seen = HashSet::new();
    let names = parts.iter().map(full_name);
    names.filter(|&name| !seen.insert(name)).collect()
}

/// The symbol or file that a symbol is a member of.
fn home(view: &View, symbol: &Declared) -> Result<SymbolId> {
    let owner = view.owner_here(symbol.id)?;
    Ok(owner.map_or(module_of(symbol.id.path), |owner| owner.id))
}

/// What two symbols must have in common for one to have become the other.
fn kin(symbol: &Declared) -> (bool, bool, Language) {
    let kind = symbol.kind;
    (kind.is_type(), kind.is_callable(), symbol.language.family())
}

fn with_symbols<'p, 'a>(
    parts: &'p [Option<Part<'a>>],
) -> impl Iterator<Item = (usize, &'p Part<'a>, &'a Declared)> {
    let parts = parts.iter().enumerate();
    parts.filter_map(|(at, part)| Some((at, part.as_ref()?, part.as_ref()?.symbol?)))
}

/// Of the whole declaration: a type is recognised by its members.
fn pieces(part: &Part<'_>, symbol: &Declared) -> Pieces {
    let span = symbol.location().span;
    let lines = (span.start_line..=span.end_line).map(|line| part.sheet.source.line(line));
    Pieces::of_code(lines, &symbol.name)
}

/// The fields of a type that comes or goes as a whole are no changes of their own.
fn fold_data<'a>(
    view: &View,
    parts: Vec<Option<Part<'a>>>,
) -> Result<impl Iterator<Item = Part<'a>> + use<'a>> {
    let parts = parts.into_iter().flatten();
    let mut parts: BTreeMap<_, _> = parts.map(|part| (part.id(), part)).collect();
    let symbols: Vec<_> = parts.values().filter_map(|part| part.symbol).collect();
    // In reverse, a field comes before the variant that holds it.
    for symbol in symbols.into_iter().rev() {
        let is_data = !symbol.kind.is_callable() && !symbol.kind.is_type();
        // A type with other places may outlive this one.
        let owner = view.owner_here(symbol.id)?.filter(|it| !it.is_joined());
        let owner = owner.map(|owner| owner.id);
        if let Some(owner) = owner.filter(|owner| is_data && parts.contains_key(owner))
            && let Some(data) = parts.remove(&symbol.id)
            && let Some(owner) = parts.get_mut(&owner)
        {
            owner.lines.extend(data.lines);
            owner.lines.sort_unstable();
        }
    }
    Ok(parts.into_values())
}
