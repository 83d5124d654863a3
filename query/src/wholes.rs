//! What a symbol holds, and what holds it, across the files in which it has places.
//!
//! A C++ class holds the methods that another file defines, and a partial class the members of
//! all its parts. A file holds only its own text.

use anyhow::Result;
use rkg_graph::{Name, SymbolId};
use rustc_hash::FxHashSet;

use crate::symbol::Declared;
use crate::view::{is_member, is_within};
use crate::{Symbol, View};

/// A symbol with all that it holds.
pub(crate) struct Whole {
    /// Its own places, then those of its members that lie outside them.
    roots: Vec<SymbolId>,
    /// How many of `roots` are its own places.
    own: usize,
}

impl Whole {
    /// Whether `id` is a place of the symbol, or of any member.
    pub(crate) fn contains(&self, id: SymbolId) -> bool {
        self.roots.iter().any(|&root| is_within(id, root))
    }

    pub(crate) fn has_member(&self, id: SymbolId) -> bool {
        self.contains(id) && !self.places().contains(&id)
    }

    /// The one that it was made from comes first.
    pub(crate) fn places(&self) -> &[SymbolId] {
        &self.roots[..self.own]
    }

    /// The places of members that lie outside every place of the symbol itself.
    pub(crate) fn outlying(&self) -> &[SymbolId] {
        &self.roots[self.own..]
    }

    /// Each file that has some of it, once.
    pub(crate) fn paths(&self) -> Vec<Name> {
        let mut seen = FxHashSet::default();
        let paths = self.roots.iter().map(|root| root.path);
        paths.filter(|&path| seen.insert(path)).collect()
    }
}

impl View {
    /// A symbol's places but for `id`, the main ones first.
    pub fn other_places(&self, id: SymbolId) -> Result<Vec<Symbol>> {
        let others = self.snapshot.places_of(id)?.into_iter().skip(1);
        others
            .map(|id| Ok(Symbol::of(self.declared(id)?)))
            .collect()
    }

    pub(crate) fn whole(&self, id: SymbolId) -> Result<Whole> {
        let roots = self.snapshot.places_of(id)?;
        let own = roots.len();
        let mut whole = Whole { roots, own };
        if id.qualified.is_empty() || !self.snapshot.has_places()? {
            return Ok(whole);
        }
        let mut done = 0;
        while let Some(&root) = whole.roots.get(done) {
            done += 1;
            for member in self.members_here(root)? {
                for place in self.snapshot.places_of(member.id)?.into_iter().skip(1) {
                    if !whole.contains(place) {
                        whole.roots.push(place);
                    }
                }
            }
        }
        Ok(whole)
    }

    /// The symbol, then every place of it or of a member, each file's in their order.
    pub(crate) fn with_members<'a>(&'a self, symbol: &'a Declared) -> Result<Vec<&'a Declared>> {
        let mut parts = Vec::new();
        for root in self.whole(symbol.id)?.roots {
            parts.extend(self.snapshot.symbol(root)?);
            parts.extend(self.members_here(root)?);
        }
        Ok(parts)
    }

    /// The members of a type or a file, each at its main place, without what is local to functions.
    pub(crate) fn outline<'a>(&'a self, symbol: &'a Declared) -> Result<Vec<&'a Declared>> {
        let whole = self.whole(symbol.id)?;
        let mut members = Vec::new();
        for &root in &whole.roots {
            members.extend(self.outline_here(root)?);
        }
        let mut members = self.snapshot.as_wholes(members)?;
        members.retain(|member| !whole.places().contains(&member.id));
        Ok(members)
    }

    /// As [`View::outline`], for the members that are written in one place, as they are written.
    pub(crate) fn outline_here(&self, place: SymbolId) -> Result<Vec<&Declared>> {
        let mut outline = Vec::new();
        for member in self.members_here(place)? {
            if !self.is_local(member)? {
                outline.push(member);
            }
        }
        outline.sort_by_key(|member| member.location().name_line);
        Ok(outline)
    }

    fn members_here(&self, place: SymbolId) -> Result<Vec<&Declared>> {
        let mut near = self.snapshot.symbols_starting_with(place)?;
        near.retain(|other| is_member(other.id, place));
        Ok(near)
    }

    /// Whether the symbol is declared inside a function.
    pub(crate) fn is_local(&self, symbol: &Declared) -> Result<bool> {
        let Some(owner) = self.owner_here(symbol.id)? else {
            return Ok(false);
        };
        Ok(owner.kind.is_callable() || self.is_local(owner)?)
    }

    /// What the symbol is a member of, at its main place. A definition may lie far from its class,
    /// which its declaration then tells.
    pub(crate) fn owner(&self, symbol: &Declared) -> Result<Option<&Declared>> {
        let mut owner = self.owner_here(symbol.id)?;
        for place in &symbol.also_in {
            if owner.is_some_and(|owner| owner.kind.is_type()) {
                break;
            }
            let other = self.owner_here(place.id)?;
            owner = other.filter(|other| other.kind.is_type()).or(owner);
        }
        match owner {
            Some(owner) => self.snapshot.symbol(self.snapshot.main_of(owner.id)?),
            None => Ok(None),
        }
    }

    /// The symbol of the same file that this one's qualified name puts it in. That is not always
    /// its parent: a Rust method lies outside its struct, and a Python field inside a method.
    pub(crate) fn owner_here(&self, place: SymbolId) -> Result<Option<&Declared>> {
        let qualified = place.qualified.as_str();
        for (dot, _) in qualified.rmatch_indices('.') {
            let id = SymbolId {
                path: place.path,
                qualified: qualified[..dot].into(),
            };
            if let Some(owner) = self.snapshot.symbol(id)?.filter(|_| dot > 0) {
                return Ok(Some(owner));
            }
        }
        Ok(None)
    }

    /// A symbol's doc, from whichever of its places has one.
    pub(crate) fn doc_of(&self, symbol: &Declared) -> Result<Option<String>> {
        for place in self.snapshot.places_of(symbol.id)? {
            if let Some(doc) = &self.declared(place)?.doc {
                return Ok(Some(doc.clone()));
            }
        }
        Ok(None)
    }

    /// Keeps the first of the items that are about one symbol.
    pub(crate) fn one_per_symbol<T>(
        &self,
        items: Vec<T>,
        id: impl Fn(&T) -> SymbolId,
    ) -> Result<Vec<T>> {
        if !self.snapshot.has_places()? {
            return Ok(items);
        }
        let mut seen = FxHashSet::default();
        let mut kept = Vec::new();
        for item in items {
            if seen.insert(self.snapshot.main_of(id(&item))?) {
                kept.push(item);
            }
        }
        Ok(kept)
    }
}
