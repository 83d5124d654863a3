//! The graph as JSON lines, for scripts. Exports are never cut, and are written as they are read.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole};
use serde_json::{Value, json};

use crate::View;
use crate::render::json;
use crate::symbol::Declared;
use crate::uses::Edge;

impl View {
    /// One line for each call site and target. A possible site has one for each candidate.
    pub fn export_calls(&self, out: &mut dyn Write) -> Result<()> {
        for file in self.snapshot.files() {
            for edge in self.snapshot.edges_in(&file.path)? {
                if edge.kind != EdgeKind::Calls {
                    continue;
                }
                let targets = self.snapshot.candidates(&edge)?;
                if targets.is_empty() {
                    self.write_line(out, &call(&edge, None))?;
                }
                for target in targets {
                    self.write_line(out, &call(&edge, Some(target)))?;
                }
            }
        }
        Ok(())
    }

    /// Everything that could differ between two indexes of the same files, in an order that
    /// depends on nothing else: by file, then its symbols by id, then its edges by place.
    pub fn export_graph(&self, out: &mut dyn Write) -> Result<()> {
        // From the postings, which an update keeps apart from the edges that they count.
        let rows = self.snapshot.symbol_rows()?.into_iter();
        let incoming: HashMap<_, _> = rows.map(|row| (row.id, row.incoming)).collect();

        for file in self.snapshot.files() {
            let package = match file.role {
                FileRole::Manifest => self.snapshot.package_of(&file.path)?,
                _ => None,
            };
            let record = json!({
                "type": "file",
                "path": file.path,
                "language": file.language,
                "role": file.role,
                "package": package,
                "lines": file.lines,
                "symbols": file.symbols,
                "problem": file.problem.as_ref().map(ToString::to_string),
            });
            self.write_line(out, &record)?;

            let mut symbols: Vec<_> = self.snapshot.symbols_in(&file.path)?.iter().collect();
            symbols.sort_by_key(|symbol| symbol.id);
            for declared in symbols {
                self.write_line(out, &symbol(declared, incoming[&declared.id]))?;
            }

            let mut edges = self.snapshot.edges_in(&file.path)?;
            edges.extend(self.snapshot.edges_between_places(&file.path)?);
            edges.extend(self.snapshot.callbacks_from(&file.path, |_| true)?);
            edges.extend(self.snapshot.model_edges_from(&file.path, |_| true)?);
            edges.extend(self.snapshot.channel_edges_from(&file.path, |_| true)?);
            edges.sort_by_key(|edge| {
                let site = (edge.line, edge.column, edge.kind, edge.name);
                (site, edge.from, edge.target, edge.certainty)
            });
            for link in edges {
                self.write_line(out, &edge(&link))?;
            }
        }
        for file in self.snapshot.skipped() {
            let record = json!({"type": "skipped", "path": file.path, "reason": file.reason});
            self.write_line(out, &record)?;
        }
        Ok(())
    }

    fn write_line(&self, out: &mut dyn Write, record: &Value) -> Result<()> {
        let line = json::line(&self.notebooks().in_json(record)?)?;
        Ok(out.write_all(line.as_bytes())?)
    }
}

fn call(edge: &Edge, target: Option<&Declared>) -> Value {
    let target = target.map(|target| {
        let span = target.location().span;
        json!({
            "id": target.id,
            "path": target.id.path,
            "start_line": span.start_line,
            "end_line": span.end_line,
        })
    });
    json!({
        "path": edge.from.path,
        "line": edge.line,
        "name": edge.name,
        "certainty": edge.certainty,
        "target": target,
        "caller": edge.from,
    })
}

fn symbol(symbol: &Declared, incoming: u32) -> Value {
    let locations = symbol.locations.iter().map(|location| {
        json!({
            "start_line": location.span.start_line,
            "end_line": location.span.end_line,
            "line": location.name_line,
            "header_end_line": location.header_end_line,
        })
    });
    json!({
        "type": "symbol",
        "id": symbol.id,
        "path": symbol.id.path,
        "name": symbol.name,
        "kind": symbol.kind,
        "parent": symbol.parent,
        "locations": locations.collect::<Value>(),
        "signature": symbol.signature,
        "doc": symbol.doc,
        "visibility": symbol.visibility,
        "arity": symbol.member_arity,
        "role": symbol.role,
        "incoming": incoming,
        "labels": symbol.labels,
    })
}

fn edge(edge: &Edge) -> Value {
    json!({
        "type": "edge",
        "path": edge.from.path,
        "line": edge.line,
        "column": edge.column,
        "kind": edge.kind,
        "from": edge.from,
        "name": edge.name,
        "certainty": edge.certainty,
        "target": edge.target,
        "arguments": edge.arguments,
        "exact": edge.is_exact,
        "flaw": edge.flaw,
        "wiring": edge.wiring,
    })
}
