//! Bases and overrides, followed to any depth.

use std::collections::HashSet;
use std::collections::hash_map::Entry;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use super::{Edge, Hop, is_dispatched};
use crate::View;

impl View {
    /// A type's bases and theirs, nearest first.
    pub(crate) fn ancestors(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        self.transitively(id, EdgeKind::Inherits)
    }

    /// Everything that edges of one kind lead to from `start`, nearest first.
    pub(super) fn transitively(&self, start: SymbolId, kind: EdgeKind) -> Result<Vec<SymbolId>> {
        closure(start, |id| {
            let mut edges = self.snapshot.edges_from(id)?;
            edges.retain(|edge| edge.kind == kind);
            Ok(edges.iter().filter_map(|edge| edge.target).collect())
        })
    }

    /// The members that override this one, and those that override them.
    pub(crate) fn overriders(&self, start: SymbolId) -> Result<Vec<SymbolId>> {
        closure(start, |id| {
            let mut edges = self.snapshot.edges_into(id)?;
            edges.retain(|edge| edge.kind == EdgeKind::Overrides);
            edges
                .iter()
                .map(|edge| self.snapshot.main_of(edge.from))
                .collect()
        })
    }
}

/// Follows calls to the overrides that they may run, and remembers those of each method.
#[derive(Default)]
pub(crate) struct Dispatch(FxHashMap<SymbolId, Vec<SymbolId>>);

impl Dispatch {
    pub(crate) fn hops(&mut self, view: &View, edge: &Edge) -> Result<Vec<Hop>> {
        let is_open = edge.certainty == Certainty::Resolved && is_dispatched(edge);
        let Some(base) = edge.target.filter(|_| is_open) else {
            return Ok(Vec::new());
        };
        let overriders = match self.0.entry(base) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match view.snapshot.symbol(base)? {
                Some(it) if it.kind != SymbolKind::Constructor => view.overriders(base)?,
                _ => Vec::new(),
            }),
        };
        let through = |&to: &SymbolId| Hop {
            via: Some(base),
            ..Hop::new(edge, to)
        };
        Ok(overriders.iter().map(through).collect())
    }
}

/// Everything that `next` reaches from `start` within the depth of inheritance that the resolver
/// follows, breadth first. It ends on a cycle too.
fn closure(
    start: SymbolId,
    next: impl Fn(SymbolId) -> Result<Vec<SymbolId>>,
) -> Result<Vec<SymbolId>> {
    const MAX_LEVELS: usize = 64;

    let mut seen = HashSet::from([start]);
    let mut found = vec![start];
    let mut done = 0;
    for _ in 0..MAX_LEVELS {
        for at in std::mem::replace(&mut done, found.len())..found.len() {
            found.extend(next(found[at])?.into_iter().filter(|&it| seen.insert(it)));
        }
    }
    found.remove(0);
    Ok(found)
}
