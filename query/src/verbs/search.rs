//! Full-text search over names, docs and bodies.

use std::cmp::Reverse;

use anyhow::Result;
use rkg_graph::FileRole;
use rkg_index::{SearchHit, words};
use serde::Serialize;

use crate::lookup::check_length;
use crate::symbol::Declared;
use crate::{Listing, Page, Symbol, View};

/// What a score outside the source counts for. Tests repeat the words of what they test.
const OTHER_WEIGHT: f64 = 0.5;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Hit {
    pub symbol: Symbol,
    /// The symbol's line that holds the most of the words.
    pub line: u32,
    pub text: String,
}

impl View {
    pub(crate) fn search(&self, text: &str, listing: &Listing) -> Result<Page<Hit>> {
        check_length(text)?;
        let filter = self.filter(listing)?;
        let mut hits = self.snapshot.search(text)?;
        hits.retain(|hit| filter.keeps(&hit.id.path, hit.role));
        let weight = |hit: &SearchHit| match hit.role {
            FileRole::Source => hit.score,
            _ => hit.score * OTHER_WEIGHT,
        };
        hits.sort_by(|a, b| weight(b).total_cmp(&weight(a)).then(a.id.cmp(&b.id)));
        hits.sort_by_key(|hit| hit.role == FileRole::Generated);
        let hits = self.one_per_symbol(hits, |hit| hit.id)?;
        let wanted = words(text);
        listing.page(hits).try_map(|hit| {
            let symbol = self.declared(hit.id)?;
            let lines = self.lines_of(hit.id.path)?.extent(symbol);
            self.hit(symbol, lines, &wanted)
        })
    }

    /// A symbol at the one of `lines` that holds the most of the words.
    pub(crate) fn hit(
        &self,
        symbol: &Declared,
        lines: impl Iterator<Item = u32>,
        wanted: &[String],
    ) -> Result<Hit> {
        let source = self.lines_of(symbol.id.path)?;
        let name_line = symbol.location().name_line;
        let rank = |&line: &u32| {
            let present = words(source.line(line));
            let count = wanted.iter().filter(|word| present.contains(word)).count();
            (Reverse(count), line != name_line)
        };
        let line = lines.min_by_key(rank).unwrap_or(name_line);
        Ok(Hit {
            symbol: Symbol::of(symbol),
            line,
            text: source.quote(line),
        })
    }
}
