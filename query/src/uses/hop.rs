//! An edge with both of its ends known.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::Hash;

use rkg_graph::{Certainty, EdgeKind, Name, SymbolId, Wiring};
use serde::Serialize;

use super::Edge;
use crate::paths::shared_parts;

/// One use, of `to` by `from`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Hop {
    pub from: SymbolId,
    pub to: SymbolId,
    pub kind: EdgeKind,
    /// `Resolved`, `Heuristic` or `Possible`.
    pub certainty: Certainty,
    /// The overridden method that the site names, where it does not name `to` itself.
    pub via: Option<SymbolId>,
    /// The rule that found it, and where the two are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    pub path: Name,
    pub line: u32,
}

impl Hop {
    pub(crate) fn new(edge: &Edge, to: SymbolId) -> Hop {
        Hop {
            from: edge.from,
            to,
            kind: edge.kind,
            certainty: edge.certainty,
            via: None,
            wiring: edge.wiring,
            path: edge.from.path,
            line: edge.line,
        }
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.certainty == Certainty::Possible
    }

    /// Whether the use runs `to`, or hands it to something that will.
    pub(crate) fn is_call(&self) -> bool {
        runs(self.kind)
    }

    /// Orders uses by how many folders their two ends share, the most first: a library's own
    /// code comes before its examples.
    pub(crate) fn remoteness(&self) -> impl Ord + use<> {
        Reverse(shared_parts(&self.path, &self.to.path))
    }

    /// Orders the uses that join the same two symbols: the most telling first.
    pub(crate) fn strength(&self) -> impl Ord + use<> {
        (self.certainty, self.via.is_some(), self.kind, self.line)
    }
}

/// Whether a site may run an override of the member that it names.
pub(super) fn is_dispatched(edge: &Edge) -> bool {
    runs(edge.kind) && !edge.is_exact
}

fn runs(kind: EdgeKind) -> bool {
    use EdgeKind::*;
    matches!(
        kind,
        Calls
            | References
            | DecoratedBy
            | UsesFixture
            | CallsImplicitly
            | CallsBack
            | HandledBy
            | ValidatedBy
            | Spawns
            | Step
    )
}

/// Keeps the most telling hop of each group.
pub(crate) fn strongest_per<K: Hash + Eq>(mut hops: Vec<Hop>, group: fn(&Hop) -> K) -> Vec<Hop> {
    hops.sort_by_key(|hop| (hop.strength(), hop.from, hop.to));
    let mut seen = HashSet::new();
    hops.retain(|hop| seen.insert(group(hop)));
    hops
}
