//! Callers and callees.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId};
use serde::Serialize;

use crate::uses::Edge;
use crate::{Hop, Link, Listing, Page, Symbol, View};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Callers {
    pub symbol: Symbol,
    /// One per line that calls: resolved before possible, source before tests. Where nothing
    /// calls the symbol, as with most types and fields, these are its other uses.
    pub callers: Page<Link>,
    /// Whether anything calls it, or may, whatever the filters hide.
    pub called: bool,
    /// How many of the whole list are only possible.
    pub possible: usize,
    /// How many of the whole list are in tests.
    pub tests: usize,
    /// How many the filters hide.
    pub hidden: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Callees {
    pub symbol: Symbol,
    /// One per callee, at its first site: resolved before possible, in the order of the source.
    pub callees: Page<Link>,
    /// How many of the whole list are only possible.
    pub possible: usize,
    /// How many the filters hide.
    pub hidden: usize,
    /// The names of the calls that leave the repository, without repeats.
    pub external: Vec<Name>,
    /// The names of the calls that could not be followed, without repeats.
    pub unknown: Vec<Name>,
}

impl View {
    /// The callers of a file are those that other files have of anything in it.
    pub fn callers(&self, id: SymbolId, listing: &Listing) -> Result<Callers> {
        let symbol = self.declared(id)?;
        let mut hops = if id.qualified.is_empty() {
            self.uses_of_whole(symbol)?
        } else {
            self.uses_of(symbol)?
        };
        hops.retain(|hop| hop.kind != EdgeKind::Overrides);
        let called = hops.iter().any(Hop::is_call);
        if called {
            hops.retain(|hop| hop.is_call() || hop.kind == EdgeKind::Receives);
        } else if symbol.kind.is_type() {
            let whole = self.whole(id)?;
            hops.retain(|hop| !whole.contains(hop.from));
        }
        let lines: HashSet<_> = hops.iter().map(|hop| (hop.path, hop.line)).collect();
        let callers = self.users(hops, &self.filter(listing)?)?;
        let in_tests = callers.iter().filter(|(_, by)| by.role == FileRole::Test);
        Ok(Callers {
            symbol: Symbol::of(symbol),
            called,
            possible: callers.iter().filter(|(hop, _)| hop.is_possible()).count(),
            tests: in_tests.count(),
            hidden: lines.len() - callers.len(),
            callers: self.links(callers, listing)?,
        })
    }

    /// What a symbol's members call counts too, unless it is another member.
    pub fn callees(&self, id: SymbolId, listing: &Listing) -> Result<Callees> {
        let symbol = self.declared(id)?;
        let edges = self.edges_of_whole(symbol)?;
        let mut hops = self.follow(&edges)?;
        let whole = self.whole(id)?;
        hops.retain(|hop| hop.is_call() && !whole.has_member(hop.to));
        let targets: HashSet<_> = hops.iter().map(|hop| hop.to).collect();
        let callees = self.used(hops, &self.filter(listing)?)?;
        Ok(Callees {
            symbol: Symbol::of(symbol),
            possible: callees.iter().filter(|(hop, _)| hop.is_possible()).count(),
            hidden: targets.len() - callees.len(),
            callees: self.links(callees, listing)?,
            external: names_called(&edges, Certainty::External),
            unknown: names_called(&edges, Certainty::Unknown),
        })
    }
}

fn names_called(edges: &[Edge], certainty: Certainty) -> Vec<Name> {
    let mut seen = HashSet::new();
    edges
        .iter()
        .filter(|edge| edge.kind == EdgeKind::Calls && edge.certainty == certainty)
        .map(|edge| edge.name)
        .filter(|&name| !name.is_empty() && seen.insert(name))
        .collect()
}
