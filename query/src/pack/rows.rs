//! The rows that end a pack: a line for each lead that has no item, under its file.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::Name;

use super::Detail;
use super::fit::{Fitter, Slot};
use super::gather::Candidate;
use super::layout::Layout;
use crate::render::document::{Block, Line};
use crate::{Format, tokens};

impl Fitter<'_> {
    /// Gives a row to each lead that is not in the pack yet, as far as they fit.
    pub(super) fn list(&mut self, leads: &[usize], ceiling: usize) -> Result<()> {
        let mut files = HashSet::new();
        for &position in leads {
            let candidate = &self.candidates[position];
            let (path, line) = (
                candidate.symbol.id.path,
                candidate.symbol.location().name_line,
            );
            if self.slots[position].is_some() || self.taken.contains(&(path, line)) {
                continue;
            }
            let mut slot = Slot {
                detail: Detail::Signature,
                lines: BTreeSet::from([line]),
                tokens: 0,
                is_row: true,
            };
            slot.tokens = tokens::count(&self.layout.item(candidate, &slot)?);
            let heading = match files.contains(&path) {
                true => 0,
                false => tokens::count(&self.layout.rows_heading(path)),
            };
            if self.spent + heading + slot.tokens <= ceiling {
                self.spent += heading + slot.tokens;
                files.insert(path);
                self.taken.insert((path, line));
                self.slots[position] = Some(slot);
                self.history.push((position, None));
            }
        }
        Ok(())
    }
}

impl Layout<'_> {
    /// The items by role, then the rows by file, that of the best lead first.
    pub(super) fn in_order<'s>(&self, slots: &'s [Option<Slot>]) -> Vec<(usize, &'s Slot)> {
        let present = slots.iter().enumerate();
        let present = present.filter_map(|(position, slot)| Some((position, slot.as_ref()?)));
        let (mut rows, mut items): (Vec<_>, Vec<_>) = present.partition(|(_, slot)| slot.is_row);
        items.sort_by_key(|&(position, _)| {
            let Candidate { role, symbol, .. } = self.candidates[position];
            (role.puts_last(symbol), role)
        });
        rows.sort_by_key(|&(position, _)| self.candidates[position].lead);
        let mut files = HashMap::new();
        rows.sort_by_cached_key(|&(position, slot)| {
            let next = files.len();
            let file = files.entry(self.candidates[position].symbol.id.path);
            (*file.or_insert(next), slot.lines.first())
        });
        items.append(&mut rows);
        items
    }

    /// What stands above the rows of one file.
    pub(super) fn rows_heading(&self, path: Name) -> String {
        let heading = Block::Heading(Line::new().plain("Related in ").path(path));
        match self.format {
            Format::Json => String::new(),
            Format::Markdown => self.blocks(vec![heading]) + "\n",
            Format::Text => self.blocks(vec![heading]),
        }
    }
}

/// `line 12`, that line, and why it is there.
pub(super) fn row(candidate: &Candidate<'_>) -> Vec<Line> {
    let (path, line) = (
        candidate.symbol.id.path,
        candidate.symbol.location().name_line,
    );
    let reason = candidate.lead.map_or("", |(_, tie)| tie.reason());
    vec![
        Line::new().line_of(path, line),
        Line::new().quote(path, line, &candidate.source.quote(line)),
        Line::new().plain(reason),
    ]
}
