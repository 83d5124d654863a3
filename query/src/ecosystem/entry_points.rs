//! The routes and commands that reach some symbols: where a change to those shows from outside.

use std::collections::VecDeque;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, LabelKind, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::commands::InlineCommands;
use crate::render::document::Line;
use crate::render::impact::dependent_row;
use crate::symbol::Declared;
use crate::{Hop, Page, Reached, Symbol, View};

/// How many symbols are asked for their users, the nearest first.
const MAX_ASKED: usize = 200;
/// Nearly everything reaches what this many files use, so a way through it says nothing.
const HUB_FILES: usize = 50;
const LISTINGS: [LabelKind; 2] = [LabelKind::Route, LabelKind::Command];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct EntryPoint {
    /// A route's method and whole path, or all the words of a command.
    pub title: String,
    #[serde(flatten)]
    pub reached: Reached,
}

/// Nearest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct EntryPoints {
    #[serde(flatten)]
    pub found: Page<EntryPoint>,
    /// Whether the search left ways untried, so that there may be more.
    pub partial: bool,
}

impl EntryPoint {
    pub(crate) fn row(&self) -> Vec<Line> {
        let symbol = &self.reached.symbol;
        let mut row = dependent_row(&self.reached);
        row[0] = Line::new().name(&self.title).naming([symbol.id]);
        row
    }
}

impl EntryPoints {
    pub(crate) fn caption(&self) -> String {
        let count = crate::render::wording::counted(self.found.total, "entry point");
        match self.partial {
            true => format!("Reached from at least {count}"),
            false => format!("Reached from {count}"),
        }
    }
}

impl View {
    /// It follows what is resolved or heuristic in source. A model's field counts as its model,
    /// which a route takes or gives whole.
    pub(crate) fn entry_points(&self, targets: &[&Declared]) -> Result<EntryPoints> {
        let mut starts = Vec::new();
        if self.snapshot.has_labelled(LISTINGS[0])? || self.snapshot.has_labelled(LISTINGS[1])? {
            starts.extend(targets);
            for target in targets.iter().filter(|it| !it.kind.is_callable()) {
                let owner = self.owner(target)?;
                starts.extend(owner.filter(|it| it.label(LabelKind::Model).is_some()));
            }
        }
        let mut seen: FxHashSet<_> = starts.iter().map(|it| it.id).collect();
        let mut ways: FxHashMap<SymbolId, Vec<Hop>> = FxHashMap::default();
        let mut pending = VecDeque::from(starts);
        let (mut found, mut partial) = (Vec::new(), false);
        let mut inline = InlineCommands::default();
        for _ in 0..MAX_ASKED {
            let Some(used) = pending.pop_front() else {
                break;
            };
            let way = ways.remove(&used.id).unwrap_or_default();
            let mut hops = match way.is_empty() {
                true => self.uses_of_whole(used)?,
                false => self.uses_of(used)?,
            };
            hops.retain(leads_outwards);
            hops.sort_by_key(|hop| (hop.certainty, hop.path, hop.line));
            let mut users = Vec::new();
            for hop in hops {
                let own = inline.users(self, &hop, Some(used).filter(|_| !way.is_empty()))?;
                users.extend(own.into_iter().map(|user| (user, hop)));
            }
            for (user, hop) in users {
                if user.role == FileRole::Test || user.parent.is_none() || !seen.insert(user.id) {
                    continue;
                }
                let hops = [&[hop], &way[..]].concat();
                if LISTINGS.iter().any(|kind| user.label(*kind).is_some()) {
                    found.push((user, hops));
                } else if self.snapshot.files_using(user)? > HUB_FILES {
                    partial = true;
                } else {
                    ways.insert(user.id, hops);
                    pending.push_back(user);
                }
            }
        }
        let found = crate::Listing::default().page(found);
        let is_command = |(it, _): &(&Declared, _)| it.label(LabelKind::Command).is_some();
        let commands = found.items.iter().any(is_command);
        let commands = commands.then(|| self.command_titles()).transpose()?;
        Ok(EntryPoints {
            found: found.try_map(|(symbol, hops)| {
                let words = commands.as_ref().and_then(|it| it.get(&symbol.id));
                self.entry_point(symbol, words, hops)
            })?,
            partial: partial || !pending.is_empty(),
        })
    }

    fn entry_point(
        &self,
        symbol: &Declared,
        words: Option<&String>,
        hops: Vec<Hop>,
    ) -> Result<EntryPoint> {
        let title = self
            .route_names(symbol)?
            .into_iter()
            .next()
            .or(words.cloned());
        let certainty = hops.iter().map(|hop| hop.certainty).max();
        Ok(EntryPoint {
            title: title.unwrap_or_else(|| symbol.name.to_string()),
            reached: Reached {
                symbol: Symbol::of(symbol),
                certainty: certainty.unwrap_or(Certainty::Resolved),
                hops,
            },
        })
    }
}

/// A router holds routes that have nothing to do with one another.
fn leads_outwards(hop: &Hop) -> bool {
    !hop.is_possible() && !matches!(hop.kind, EdgeKind::MountedOn | EdgeKind::Mounts)
}
