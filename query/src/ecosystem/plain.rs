//! A listing of symbols with their labels and edges, as the rules gave them.

use anyhow::Result;
use rkg_graph::{Label, LabelKind};
use serde::Serialize;

use super::Asked;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::heading;
use crate::{Page, Reply, Symbol, View};

#[derive(Clone, Serialize)]
struct Plain {
    entries: Page<Entry>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Entry {
    symbol: Symbol,
    labels: Vec<Label>,
    nestings: Vec<String>,
    edges: Vec<String>,
}

impl View {
    pub(super) fn plain_listing(&self, kind: LabelKind, asked: &Asked<'_>) -> Result<Reply> {
        let mut listed = self.listed(kind, asked.listing)?;
        let subject = asked.subject.unwrap_or_default();
        listed.symbols.retain(|it| it.name.contains(subject));
        let entries = asked.listing.page(listed.symbols).try_map(|symbol| {
            let edges = self.snapshot.edges_from(symbol.id)?.into_iter();
            let edges = edges.filter(|edge| edge.wiring.is_some());
            let edges = edges.filter_map(|edge| Some(format!("{} {}", edge.kind, edge.target?)));
            let nestings = self.nestings(symbol)?.into_iter();
            Ok(Entry {
                symbol: Symbol::of(symbol),
                labels: symbol.labels.clone(),
                nestings: nestings.map(|way| way.join(" ")).collect(),
                edges: edges.collect(),
            })
        })?;
        let in_tests = listed.in_tests;
        (asked.output).write(self.notebooks(), &Plain { entries, in_tests })
    }
}

impl Answer for Plain {
    fn write(&self, document: &mut Document) {
        for entry in &self.entries.items {
            document.push(Block::Caption(heading(&entry.symbol)));
            let labels = entry.labels.iter();
            let labels = labels.map(|it| format!("{} {}", it.kind, it.value));
            let rows = labels
                .chain(entry.nestings.clone())
                .chain(entry.edges.clone());
            let rows = rows.map(|text| vec![Line::new().plain(text)]);
            document.push(Block::List(rows.collect()));
        }
        document.note_cut(&self.entries);
    }

    fn cut(&mut self, rows: usize) {
        self.entries.items.truncate(rows);
    }
}
