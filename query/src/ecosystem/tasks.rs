//! Spawns: what each runs, and which of them run a place in the code.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, LabelKind, Name, SymbolId};
use serde::Serialize;

use super::sites::Site;
use crate::symbol::Declared;
use crate::uses::Edge;
use crate::{Symbol, View};

/// How many calls may lie between a spawn and a place that it is said to run.
const MAX_CALLS: usize = 6;
const MAX_CALLERS: usize = 200;

#[derive(Clone, Serialize)]
pub(super) struct Spawn {
    pub framework: String,
    pub kind: String,
    pub path: Name,
    pub line: u32,
    /// What it runs, as written, unless that is a block or a lambda.
    pub runs: Option<String>,
    /// The repository's functions that this names, or else those that the block calls.
    pub functions: Vec<Symbol>,
}

/// A place in a symbol that a task may run.
#[derive(Clone, Copy)]
struct Step {
    within: SymbolId,
    line: u32,
    /// Where it is not known, a block runs all of each line that it is on.
    column: Option<u32>,
    /// What is called there.
    callee: Option<SymbolId>,
}

impl View {
    pub(super) fn spawn(&self, site: Site<'_>) -> Result<Spawn> {
        let is_run = |edge: &&Edge| match site.bounds() {
            Some([first, last]) => {
                (edge.kind, edge.certainty) == (EdgeKind::Calls, Certainty::Resolved)
                    && (first..=last).contains(&(edge.line, edge.column))
            }
            None => is_spawned_at(site, edge),
        };
        let edges = self.snapshot.edges_from(site.owner.id)?;
        let targets = edges.iter().filter(is_run).filter_map(|edge| edge.target);
        let (mut functions, mut seen) = (Vec::new(), HashSet::new());
        for target in targets.filter(|it| seen.insert(*it)) {
            functions.extend(self.snapshot.symbol(target)?.map(Symbol::of));
        }
        Ok(Spawn {
            framework: site.head.value.clone(),
            kind: site.detail(LabelKind::Form).unwrap_or_default().to_owned(),
            path: site.path(),
            line: site.line(),
            runs: site.detail(LabelKind::Runs).map(str::to_owned),
            functions,
        })
    }

    /// The nearest spawn on each way of calls that leads to a place. A test's runs only tests.
    pub(super) fn tasks_running(
        &self,
        within: SymbolId,
        line: u32,
        column: Option<u32>,
    ) -> Result<Vec<Spawn>> {
        let is_test = self.declared(within)?.role == FileRole::Test;
        let (mut sites, mut seen) = (Vec::new(), HashSet::new());
        let mut level = vec![Step {
            within,
            line,
            column,
            callee: None,
        }];
        for _ in 0..=MAX_CALLS {
            for step in std::mem::take(&mut level) {
                let symbol = self.declared(step.within)?;
                if symbol.role == FileRole::Test && !is_test {
                    continue;
                }
                if let Some(site) = self.spawn_around(symbol, step)? {
                    sites.push(site);
                } else if seen.len() < MAX_CALLERS && seen.insert(symbol.id) {
                    level.extend(self.places_calling(symbol)?);
                }
            }
        }
        let key = |site: &Site<'_>| {
            (
                site.path(),
                site.line(),
                site.bounds(),
                site.detail(LabelKind::Runs).map(Name::from),
            )
        };
        sites.sort_by_key(key);
        sites.dedup_by_key(|site| key(site));
        sites.into_iter().map(|site| self.spawn(site)).collect()
    }

    fn places_calling(&self, symbol: &Declared) -> Result<Vec<Step>> {
        let mut hops = self.uses_of(symbol)?;
        hops.retain(|hop| {
            matches!(hop.kind, EdgeKind::Calls | EdgeKind::Spawns) && !hop.is_possible()
        });
        let steps = hops.iter().map(|hop| Step {
            within: hop.from,
            line: hop.line,
            column: None,
            callee: Some(hop.via.unwrap_or(hop.to)),
        });
        Ok(steps.collect())
    }

    /// The spawn that names a step's callee, or else the innermost block around the step.
    fn spawn_around<'v>(&self, symbol: &'v Declared, step: Step) -> Result<Option<Site<'v>>> {
        let sites = || Site::all_of(symbol, LabelKind::Spawn);
        if sites().next().is_none() {
            return Ok(None);
        }
        let mut edges = self.snapshot.edges_from(symbol.id)?;
        edges.retain(|it| it.line == step.line && it.target.is_some() && it.target == step.callee);
        let named = sites().find(|site| edges.iter().any(|edge| is_spawned_at(*site, edge)));
        let column = step.column.or(edges.first().map(|edge| edge.column));
        let is_around = |[first, last]: [(u32, u32); 2]| match column {
            Some(column) => (first..=last).contains(&(step.line, column)),
            None => (first.0..=last.0).contains(&step.line),
        };
        let blocks = sites().filter(|site| site.bounds().is_some_and(is_around));
        Ok(named.or(blocks.max_by_key(|site| site.bounds())))
    }
}

fn is_spawned_at(site: Site<'_>, edge: &Edge) -> bool {
    (edge.kind, edge.line) == (EdgeKind::Spawns, site.line())
        && site.detail(LabelKind::Runs) == Some(edge.name.as_str())
}
