//! Each channel with its senders and receivers, joined from the [wires](rkg_graph::Wire) of every file.

mod join;

use std::ops::Range;

use anyhow::Result;
use rkg_graph::{Name, SymbolId, Wire, Wiring};
use rustc_hash::FxHashMap;

use crate::{Link, Snapshot};

#[derive(Debug, Clone)]
pub struct Channel {
    pub id: SymbolId,
    /// Where it is made, or where its factory is called.
    pub path: Name,
    pub line: u32,
    /// Its `sends`, `receives` and `closes` edges, by path and position.
    pub links: Vec<Link>,
    pub loose_ends: Vec<LooseEnd>,
}

/// A place from which an end could not be followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LooseEnd {
    pub path: Name,
    pub line: u32,
    pub fate: Fate,
    /// The symbol that it was last seen in or given to.
    pub symbol: SymbolId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// To a library, or to something unresolved, of this name.
    Given(Name),
    /// To a function, as a result, or into a field, and nothing is seen to take it from there.
    Passed,
    Returned,
    Kept,
    TooFar,
}

#[derive(Default)]
pub(crate) struct Channels {
    list: Vec<Channel>,
    /// For each file, the channels that it sends to or receives from.
    by_file: FxHashMap<Name, Vec<usize>>,
    by_id: FxHashMap<SymbolId, Range<usize>>,
}

impl Snapshot {
    /// By path and line.
    pub fn channels(&self) -> Result<&[Channel]> {
        Ok(&self.joined()?.list)
    }

    /// One, or one for each call of its factory, by path and line.
    pub fn channels_of(&self, id: SymbolId) -> Result<&[Channel]> {
        let Channels { list, by_id, .. } = self.joined()?;
        Ok(&list[by_id.get(&id).cloned().unwrap_or_default()])
    }

    /// The channel that an edge is to.
    pub fn channel_behind(&self, edge: &Link) -> Result<Option<&Channel>> {
        let (Some(id), Some(Wiring { path, line, .. })) = (edge.target, edge.wiring) else {
            return Ok(None);
        };
        let all = self.channels_of(id)?;
        let found = all.binary_search_by_key(&(path, line), |it| (it.path, it.line));
        Ok(found.ok().map(|at| &all[at]))
    }

    /// The edges to channels from the symbols of a file that are `wanted`.
    pub fn channel_edges_from(
        &self,
        path: &str,
        wanted: impl Fn(SymbolId) -> bool,
    ) -> Result<Vec<Link>> {
        let Some(stored) = self.store.file(path) else {
            return Ok(Vec::new());
        };
        let operates = |wire: &Wire| wire.to.operation().is_some() && wanted(wire.to.symbol);
        if !self.wires_in(stored)?.iter().any(operates) {
            return Ok(Vec::new());
        }
        let Channels { list, by_file, .. } = self.joined()?;
        let channels = by_file.get(&stored.file.path).into_iter().flatten();
        let links = channels.flat_map(|&at| &list[at].links).copied();
        Ok(links
            .filter(|it| it.from.path == path && wanted(it.from))
            .collect())
    }

    fn joined(&self) -> Result<&Channels> {
        if let Some(known) = self.channels.get() {
            return Ok(known);
        }
        let mut channels = Channels {
            list: join::channels(self)?,
            ..Channels::default()
        };
        for (at, channel) in channels.list.iter().enumerate() {
            channels.by_id.entry(channel.id).or_insert(at..at).end = at + 1;
            for same in channel
                .links
                .chunk_by(|one, next| one.from.path == next.from.path)
            {
                channels
                    .by_file
                    .entry(same[0].from.path)
                    .or_default()
                    .push(at);
            }
        }
        Ok(self.channels.get_or_init(|| channels))
    }
}
