//! Hops as the rows of a list: filtered, ranked, and each with its line of source.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId, Wiring};
use serde::Serialize;

use super::{Hop, strongest_per};
use crate::listing::Filter;
use crate::symbol::Declared;
use crate::{Listing, Page, Symbol, View};

/// One use of a symbol, seen from one of its ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The other end: the caller in a list of callers, the callee in a list of callees.
    pub symbol: Symbol,
    pub kind: EdgeKind,
    /// `Resolved`, `Heuristic` or `Possible`.
    pub certainty: Certainty,
    /// The overridden method that the site names, where it does not name the target itself.
    pub via: Option<SymbolId>,
    /// The rule that found it, and where the two are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    /// The site's file.
    pub path: Name,
    pub line: u32,
    /// The site's line of source, trimmed.
    pub text: String,
}

/// A hop, with the end of it that a list shows.
pub(crate) type Neighbour<'a> = (Hop, &'a Declared);

impl View {
    /// The users in `hops`, one for each line: resolved first, source before tests, near before far.
    pub(crate) fn users(&self, mut hops: Vec<Hop>, filter: &Filter) -> Result<Vec<Neighbour<'_>>> {
        // Where a route or a command names its handler, it says more than the code around it.
        let handling = hops.iter().filter(|hop| hop.kind == EdgeKind::HandledBy);
        let handled: HashSet<_> = handling.map(|hop| (hop.path, hop.line)).collect();
        hops.retain(|hop| {
            hop.kind != EdgeKind::References || !handled.contains(&(hop.path, hop.line))
        });
        let hops = strongest_per(hops, |hop| (hop.path, hop.line));
        let mut users = self.neighbours(hops, |hop| hop.from, filter)?;
        users.sort_by_key(|(hop, user)| {
            let rank = (standing(hop.certainty, user.role), hop.via.is_some());
            (rank, hop.remoteness(), hop.path, hop.line)
        });
        Ok(users)
    }

    /// What `hops` use, each once: resolved first, then in the order of the source.
    pub(crate) fn used(&self, hops: Vec<Hop>, filter: &Filter) -> Result<Vec<Neighbour<'_>>> {
        let hops = strongest_per(hops, |hop| hop.to);
        let mut used = self.neighbours(hops, |hop| hop.to, filter)?;
        used.sort_by_key(|(hop, symbol)| {
            (hop.certainty, hop.path, hop.line, symbol.role, symbol.id)
        });
        Ok(used)
    }

    fn neighbours(
        &self,
        hops: Vec<Hop>,
        end: fn(&Hop) -> SymbolId,
        filter: &Filter,
    ) -> Result<Vec<Neighbour<'_>>> {
        let mut kept = Vec::new();
        for hop in hops {
            let symbol = self.snapshot.symbol(end(&hop))?;
            let symbol = symbol.filter(|symbol| filter.keeps(&symbol.id.path, symbol.role));
            kept.extend(symbol.map(|symbol| (hop, symbol)));
        }
        Ok(kept)
    }

    /// One page of neighbours, each with its line of source.
    pub(crate) fn links(&self, all: Vec<Neighbour<'_>>, listing: &Listing) -> Result<Page<Link>> {
        listing.page(all).try_map(|(hop, symbol)| {
            Ok(Link {
                symbol: Symbol::of(symbol),
                kind: hop.kind,
                certainty: hop.certainty,
                via: hop.via,
                wiring: hop.wiring,
                path: hop.path,
                line: hop.line,
                text: self.lines_of(hop.path)?.quote(hop.line),
            })
        })
    }
}

/// Orders the users of a symbol. Generated code comes after all else that surely is one.
pub(crate) fn standing(certainty: Certainty, role: FileRole) -> impl Ord + use<> {
    let is_possible = certainty == Certainty::Possible;
    (is_possible, role == FileRole::Generated, certainty, role)
}
