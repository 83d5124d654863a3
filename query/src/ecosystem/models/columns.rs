//! The columns of tables that stand for no field.

use std::collections::BTreeMap;

use anyhow::Result;
use rkg_graph::EdgeKind;
use rkg_index::column_of;

use super::answer::{Column, ColumnUse};
use crate::ecosystem::Asked;
use crate::uses::Edge;
use crate::{Page, View};

pub(super) fn name_of(edge: &Edge) -> Option<&'static str> {
    column_of(edge).map(|(_, name)| name)
}

impl View {
    /// These uses under their columns, and how many more of them are hidden in tests.
    pub(super) fn columns(
        &self,
        uses: Vec<Edge>,
        asked: &Asked<'_>,
    ) -> Result<(Page<Column>, usize)> {
        let with_role = |edge: Edge| Ok((edge, self.declared(edge.from)?.role));
        let mut uses: Vec<_> = uses.into_iter().map(with_role).collect::<Result<_>>()?;
        let filter = self.filter(asked.listing)?;
        let in_tests = filter.retain(&mut uses, |(edge, role)| (edge.from.path, *role));
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (edge, _) in uses {
            let name = name_of(&edge).unwrap_or_default();
            by_name.entry(name).or_default().push(edge);
        }
        let page = asked.listing.page(Vec::from_iter(by_name));
        let columns = page.try_map(|(name, edges)| {
            let limit = asked.listing.limit.unwrap_or(usize::MAX);
            self.column(
                name,
                &edges,
                if asked.subject == Some(name) {
                    limit
                } else {
                    1
                },
            )
        })?;
        Ok((columns, in_tests))
    }

    fn column(&self, name: &str, edges: &[Edge], shown: usize) -> Result<Column> {
        let is_write = |edge: &Edge| edge.kind == EdgeKind::WritesColumn;
        let writes = edges.iter().filter(|edge| is_write(edge)).count();
        let uses = edges.iter().take(shown).map(|edge| {
            Ok(ColumnUse {
                kind: if is_write(edge) { "writes" } else { "reads" },
                library: edge.wiring.map(|it| it.rule).unwrap_or_default(),
                path: edge.from.path,
                line: edge.line,
                text: self.lines_of(edge.from.path)?.quote(edge.line),
            })
        });
        Ok(Column {
            name: name.to_owned(),
            reads: edges.len() - writes,
            writes,
            uses: uses.collect::<Result<_>>()?,
        })
    }
}
