//! Which command a line runs for, where handlers are written in place.
//!
//! One function often holds the lambdas or the `match` arms of many commands. What one of them calls
//! is reached from that command alone.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, Name};
use rustc_hash::FxHashMap;

use crate::symbol::Declared;
use crate::{Hop, View};

/// How many commands that start before a line are tried. More than one, as they may nest.
const MAX_TRIED: usize = 64;

/// Those of each file that was asked about, by their first lines.
#[derive(Default)]
pub struct InlineCommands<'v>(FxHashMap<Name, Vec<&'v Declared>>);

impl<'v> InlineCommands<'v> {
    /// What a hop leads to: the inline commands around its site, or else the symbol that has the
    /// site. `used` is what the hop comes from, if the search came to that by one of its calls.
    pub fn users(
        &mut self,
        view: &'v View,
        hop: &Hop,
        used: Option<&Declared>,
    ) -> Result<Vec<&'v Declared>> {
        let user = view.declared(view.snapshot.main_of(hop.from)?)?;
        if hop.kind == EdgeKind::HandledBy {
            let is_beside = used.is_some_and(|used| is_written_in(user, used));
            return Ok(Vec::from_iter((!is_beside).then_some(user)));
        }
        let commands = self.around(view, hop.path, hop.line)?;
        Ok(if commands.is_empty() {
            vec![user]
        } else {
            commands
        })
    }

    /// The innermost. One arm may be for several commands.
    fn around(&mut self, view: &'v View, path: Name, line: u32) -> Result<Vec<&'v Declared>> {
        let own = match self.0.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut own = Vec::from_iter(view.snapshot.symbols_in(&path)?);
                own.retain(|it| it.label(LabelKind::Inline).is_some());
                own.sort_by_key(|it| {
                    (
                        it.location().span.start_line,
                        Reverse(it.location().span.end_line),
                    )
                });
                place.insert(own)
            }
        };
        let started = own.partition_point(|it| it.location().span.start_line <= line);
        let nearest = own[..started].iter().rev().take(MAX_TRIED).copied();
        let mut found = Vec::from_iter(nearest.filter(|it| it.location().span.contains(line)));
        let innermost = found.first().map(|it| it.location().span);
        found.retain(|it| Some(it.location().span) == innermost);
        Ok(found)
    }
}

/// Whether `command` has `handler` only because its own code is written in that.
fn is_written_in(command: &Declared, handler: &Declared) -> bool {
    command.label(LabelKind::Inline).is_some()
        && command.id.path == handler.id.path
        && handler
            .location()
            .span
            .contains(command.location().span.end_line)
}
