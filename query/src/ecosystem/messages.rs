//! Channels among the uses of a symbol: what receives from one depends on what sends to it.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, SymbolId, SymbolKind};

use crate::View;
use crate::symbol::Declared;
use crate::uses::Edge;

impl View {
    /// For a channel, its sends and receives. For a sender, the receives of what it sends.
    pub(crate) fn messages_into(&self, symbol: &Declared) -> Result<Vec<Edge>> {
        let id = symbol.id;
        if symbol.kind == SymbolKind::Channel {
            let channels = self.snapshot.channels_of(id)?.iter();
            return Ok(channels.flat_map(|it| &it.links).copied().collect());
        }
        let own = self
            .snapshot
            .channel_edges_from(&id.path, |from| from == id)?;
        let mut edges = Vec::new();
        let mut seen = HashSet::new();
        let sends = own.iter().filter(|edge| !is_receive(edge));
        for send in sends.filter(|edge| seen.insert((edge.target, edge.wiring))) {
            for receive in self.other_ends(send)? {
                edges.extend(self.delivered(send, receive)?);
            }
        }
        edges.sort_by_key(|edge| (edge.from.path, edge.line, edge.column));
        edges.dedup();
        Ok(edges)
    }

    /// From the symbols of a file that are `wanted` to channels, and to what they receive from.
    pub(crate) fn messages_from(
        &self,
        path: &str,
        wanted: impl Fn(SymbolId) -> bool,
    ) -> Result<Vec<Edge>> {
        let mut edges = self.snapshot.channel_edges_from(path, wanted)?;
        let receives = Vec::from_iter(edges.iter().copied().filter(is_receive));
        for receive in &receives {
            for send in self.other_ends(receive)? {
                edges.extend(self.delivered(send, receive)?);
            }
        }
        edges.dedup();
        Ok(edges)
    }

    fn other_ends(&self, edge: &Edge) -> Result<impl Iterator<Item = &Edge>> {
        let channel = self.snapshot.channel_behind(edge)?;
        let (links, receives) = (
            channel.into_iter().flat_map(|it| &it.links),
            is_receive(edge),
        );
        Ok(links.filter(move |link| is_receive(link) != receives))
    }

    /// The edge from a receiver to a sender. Source code does not rely on what a test sends.
    fn delivered(&self, send: &Edge, receive: &Edge) -> Result<Option<Edge>> {
        let is_test = |id| Ok::<_, anyhow::Error>(self.declared(id)?.role == FileRole::Test);
        let counts = send.from != receive.from && (is_test(receive.from)? || !is_test(send.from)?);
        Ok(counts.then_some(Edge {
            target: Some(send.from),
            ..*receive
        }))
    }
}

/// Any other use of a channel is a message to its receivers: they see it close, too.
fn is_receive(edge: &Edge) -> bool {
    edge.kind == EdgeKind::Receives
}
