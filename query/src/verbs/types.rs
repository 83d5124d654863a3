//! A symbol's place among the types: what it extends and names, and what extends and names it.

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, Name, SymbolId};
use serde::Serialize;

use crate::{Hop, Link, Listing, Page, Symbol, View};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Types {
    pub symbol: Symbol,
    /// A type's bases, or the members that a member overrides.
    pub supertypes: Page<Link>,
    /// The bases that are declared outside the repository.
    pub external_supertypes: Vec<Name>,
    /// A type's subtypes, or the members that override a member.
    pub subtypes: Page<Link>,
    /// The types that it and its members name.
    pub uses: Page<Link>,
    /// Where it is named as a type, outside its own members.
    pub used_by: Page<Link>,
}

impl View {
    pub(crate) fn types(&self, id: SymbolId, listing: &Listing) -> Result<Types> {
        let symbol = self.declared(id)?;
        let filter = self.filter(listing)?;
        let whole = self.whole(id)?;
        let is_family = |kind| matches!(kind, EdgeKind::Inherits | EdgeKind::Overrides);

        let (mut bases, others): (Vec<_>, Vec<_>) = self
            .edges_of_whole(symbol)?
            .into_iter()
            .partition(|edge| whole.places().contains(&edge.from) && is_family(edge.kind));
        let supertypes = self.used(self.follow(&bases)?, &filter)?;
        bases.retain(|edge| edge.certainty != Certainty::Resolved);
        let mut uses = self.used(self.follow(&others)?, &filter)?;
        uses.retain(|(hop, used)| used.kind.is_type() && !whole.contains(hop.to));

        let mut incoming = self.snapshot.edges_into(id)?;
        incoming.retain(|edge| !whole.contains(edge.from));
        let users = |wanted: &dyn Fn(EdgeKind) -> bool| {
            let edges = incoming.iter().filter(|edge| wanted(edge.kind));
            let hops = self.without_echoes(edges.map(|edge| Hop::new(edge, id)).collect())?;
            let users = self.users(hops, &filter)?;
            self.links(users, listing)
        };
        Ok(Types {
            symbol: Symbol::of(symbol),
            supertypes: self.links(supertypes, listing)?,
            external_supertypes: bases.iter().map(|edge| edge.name).collect(),
            subtypes: users(&is_family)?,
            uses: self.links(uses, listing)?,
            used_by: users(&|kind| kind == EdgeKind::UsesType)?,
        })
    }
}
