//! Channels among the uses of a symbol: what receives from one depends on what sends to it.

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
            let channel = self.snapshot.channel(id)?;
            return Ok(channel.map(|it| it.links.clone()).unwrap_or_default());
        }
        let own = self
            .snapshot
            .channel_edges_from(&id.path, |from| from == id)?;
        let mut edges = Vec::new();
        for send in own.iter().filter(|edge| edge.kind == EdgeKind::Sends) {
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
        for receive in edges
            .clone()
            .iter()
            .filter(|it| it.kind == EdgeKind::Receives)
        {
            for send in self.other_ends(receive)? {
                edges.extend(self.delivered(send, receive)?);
            }
        }
        edges.dedup();
        Ok(edges)
    }

    fn other_ends(&self, edge: &Edge) -> Result<impl Iterator<Item = &Edge>> {
        let channel = edge
            .target
            .map(|id| self.snapshot.channel(id))
            .transpose()?;
        let (links, kind) = (
            channel.flatten().into_iter().flat_map(|it| &it.links),
            edge.kind,
        );
        Ok(links.filter(move |link| link.kind != kind))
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
