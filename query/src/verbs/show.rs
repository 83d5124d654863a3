//! One symbol in full: its source, its callers and its callees.

use anyhow::Result;
use rkg_graph::{Span, SymbolId};
use serde::Serialize;

use crate::source::SourceLine;
use crate::symbol::Declared;
use crate::{Callees, Callers, Listing, Page, Symbol, View};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Shown {
    pub symbol: Symbol,
    pub doc: Option<String>,
    /// The method and the full path of a route, or of the routes that it handles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<String>,
    /// Its other declarations: overload signatures, or twins under another condition.
    pub also_at: Vec<Span>,
    pub source: Page<SourceLine>,
    /// The source of its places in other files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<ShownPart>,
    /// The outline of a type or a file.
    pub members: Page<Symbol>,
    pub callers: Callers,
    pub callees: Callees,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct ShownPart {
    pub symbol: Symbol,
    pub source: Page<SourceLine>,
}

impl View {
    pub(crate) fn show(&self, id: SymbolId, listing: &Listing) -> Result<Shown> {
        let symbol = self.declared(id)?;
        let (mut members, mut parts) = (self.outline_here(id)?, Vec::new());
        for place in &symbol.also_in {
            let part = self.declared(place.id)?;
            members.extend(self.outline_here(place.id)?);
            parts.push(ShownPart {
                symbol: Symbol::of(part),
                source: self.source_of(part)?,
            });
        }
        let members = self.one_per_symbol(members, |member| member.id)?;
        let others = symbol.locations.iter().skip(1);
        Ok(Shown {
            symbol: Symbol::of(symbol),
            doc: self.doc_of(symbol)?,
            routes: self.route_names(symbol)?,
            also_at: others.map(|location| location.span).collect(),
            source: self.source_of(symbol)?,
            parts,
            members: Listing::default().page(members.into_iter().map(Symbol::of).collect()),
            callers: self.callers(id, listing)?,
            callees: self.callees(id, listing)?,
        })
    }

    fn source_of(&self, place: &Declared) -> Result<Page<SourceLine>> {
        let source = self.lines_of(place.id.path)?;
        let lines = source.extent(place).map(|line| source.numbered(line));
        Ok(Listing::default().page(lines.collect()))
    }
}
