//! The one rule that scores every side.
//!
//! A symbol is *found* when the text quotes one of its own lines, and a file when it quotes any of
//! its lines. The line must hold a word. A name without source finds nothing, and nor does the seed.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use rkg_graph::{FileRole, Name, SymbolId};
use serde::Serialize;

use super::{Outcome, Retrieved, Task};
use crate::docs::is_changelog;
use crate::owners::LineOwners;
use crate::render::delivery::Showing;
use crate::{View, tokens};

/// How one side did on one task.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Score {
    /// `None` where the task expects none.
    pub symbols: Option<Accuracy>,
    pub files: Option<Accuracy>,
    /// The share of the expected symbols of which it quotes a line that the commit changed.
    pub edit_recall: Option<f64>,
    /// Whether it found all that is expected.
    pub success: bool,
    pub tokens: usize,
    pub latency_ms: f64,
    pub found_symbols: Vec<SymbolId>,
    pub found_files: Vec<Name>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Accuracy {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Accuracy {
    fn of<T: Ord>(quoted: &BTreeSet<T>, expected: &BTreeSet<T>) -> Option<Accuracy> {
        let hits = quoted.intersection(expected).count();
        (!expected.is_empty()).then(|| Accuracy {
            precision: share(hits, quoted.len()),
            recall: share(hits, expected.len()),
            f1: share(2 * hits, quoted.len() + expected.len()),
        })
    }

    fn mean(all: impl Iterator<Item = Accuracy> + Clone) -> Option<Accuracy> {
        Some(Accuracy {
            precision: mean(all.clone().map(|it| it.precision))?,
            recall: mean(all.clone().map(|it| it.recall))?,
            f1: mean(all.map(|it| it.f1))?,
        })
    }
}

/// Tells whose each line of a view is.
pub(super) struct Judge<'a> {
    view: &'a View,
    owners: LineOwners<'a>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(view: &'a View) -> Judge<'a> {
        Judge {
            view,
            owners: LineOwners::new(view),
        }
    }

    /// Whether a file is scored: code, tests and docs are. A changelog changes with everything, so
    /// quoting it would earn a point in every task.
    pub(super) fn counts(&self, path: Name) -> bool {
        let file = self.view.snapshot.file(&path);
        file.is_some_and(|file| match file.role {
            FileRole::Source | FileRole::Test => true,
            FileRole::Docs => !is_changelog(&path),
            _ => false,
        })
    }

    /// The symbol that a text must find to have found `id`: itself, or the function that it is
    /// declared in. `None` if the view lacks it, or its file is not scored.
    pub(super) fn findable(&mut self, id: SymbolId) -> Result<Option<SymbolId>> {
        match self.view.snapshot.symbol(id)? {
            Some(symbol) if self.counts(id.path) => {
                self.owner(id.path, symbol.location().name_line)
            }
            _ => Ok(None),
        }
    }

    fn owner(&mut self, path: Name, line: u32) -> Result<Option<SymbolId>> {
        let owner = self.owners.of(path, line)?;
        owner
            .map(|it| self.view.snapshot.main_of(it.id))
            .transpose()
    }

    pub(super) fn score(
        &mut self,
        Task { seed, expected, .. }: &Task,
        retrieved: &Retrieved,
        latency: Duration,
    ) -> Result<Score> {
        let whole = self.view.whole(*seed)?;
        let (mut symbols, mut files) = (BTreeSet::new(), BTreeSet::new());
        let mut at_edits = BTreeSet::new();
        for &showing in &retrieved.delivery.showings {
            let Showing::Line(path, line) = showing else {
                continue;
            };
            let source = self.view.lines_of(path)?;
            if !self.counts(path) || !source.line(line).contains(char::is_alphanumeric) {
                continue;
            }
            files.extend((path != seed.path).then_some(path));
            let owner = self.owner(path, line)?.filter(|&id| !whole.contains(id));
            symbols.extend(owner);
            let sites = expected.sites.as_ref();
            at_edits.extend(owner.filter(|_| sites.is_some_and(|it| it.contains(&(path, line)))));
        }
        let at_edits = Accuracy::of(&at_edits, &expected.symbols);
        Ok(Score {
            symbols: Accuracy::of(&symbols, &expected.symbols),
            files: Accuracy::of(&files, &expected.files),
            edit_recall: expected.sites.as_ref().and(at_edits).map(|it| it.recall),
            success: expected.symbols.is_subset(&symbols) && expected.files.is_subset(&files),
            tokens: tokens::count(&retrieved.text),
            latency_ms: rounded(latency.as_secs_f64() * 1000.0),
            found_symbols: symbols.intersection(&expected.symbols).copied().collect(),
            found_files: files.intersection(&expected.files).copied().collect(),
        })
    }
}

/// All the tasks together. Each weighs the same, however much it expects.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Summary {
    pub tasks: usize,
    pub rkg: Totals,
    pub baseline: Rival,
    pub outline: Rival,
}

/// A side that rkg is compared with.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Rival {
    #[serde(flatten)]
    pub totals: Totals,
    /// rkg's symbol recall over this side's. `None` where that is zero.
    pub recall_ratio: Option<f64>,
    /// In how many tasks rkg found more of the symbols than this side did, and fewer.
    pub rkg_ahead: usize,
    pub rkg_behind: usize,
}

/// Means, but for the latency, which is the median.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Totals {
    pub symbols: Option<Accuracy>,
    pub files: Option<Accuracy>,
    pub edit_recall: Option<f64>,
    pub success: f64,
    pub tokens: f64,
    pub latency_ms: f64,
}

impl Summary {
    pub(super) fn of(outcomes: &[Outcome]) -> Summary {
        let rkg = Totals::of(outcomes.iter().map(|it| &it.rkg));
        Summary {
            tasks: outcomes.len(),
            baseline: Rival::of(outcomes, |it| &it.baseline, &rkg),
            outline: Rival::of(outcomes, |it| &it.outline, &rkg),
            rkg,
        }
    }
}

impl Rival {
    fn of(outcomes: &[Outcome], side: fn(&Outcome) -> &Score, rkg: &Totals) -> Rival {
        let totals = Totals::of(outcomes.iter().map(side));
        let recalls = rkg.symbols.zip(totals.symbols);
        let recalls = recalls.filter(|(_, theirs)| theirs.recall > 0.0);
        let compare = |it: &Outcome| {
            it.rkg
                .found_symbols
                .len()
                .cmp(&side(it).found_symbols.len())
        };
        let orders = || outcomes.iter().map(compare);
        Rival {
            recall_ratio: recalls.map(|(ours, theirs)| rounded(ours.recall / theirs.recall)),
            rkg_ahead: orders().filter(|order| order.is_gt()).count(),
            rkg_behind: orders().filter(|order| order.is_lt()).count(),
            totals,
        }
    }
}

impl Totals {
    fn of<'a>(scores: impl Iterator<Item = &'a Score> + Clone) -> Totals {
        let all = || scores.clone();
        let mut latencies: Vec<_> = all().map(|it| it.latency_ms).collect();
        latencies.sort_by(f64::total_cmp);
        let median = latencies.get(latencies.len() / 2);
        Totals {
            symbols: Accuracy::mean(all().filter_map(|it| it.symbols)),
            files: Accuracy::mean(all().filter_map(|it| it.files)),
            edit_recall: mean(all().filter_map(|it| it.edit_recall)),
            success: share(all().filter(|it| it.success).count(), all().count()),
            tokens: mean(all().map(|it| it.tokens as f64)).unwrap_or_default(),
            latency_ms: median.copied().unwrap_or_default(),
        }
    }
}

/// Zero of nothing is zero.
fn share(part: usize, whole: usize) -> f64 {
    rounded(part as f64 / whole.max(1) as f64)
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<_> = values.collect();
    (!values.is_empty()).then(|| rounded(values.iter().sum::<f64>() / values.len() as f64))
}

/// To four places.
fn rounded(value: f64) -> f64 {
    (value * 10_000.0).round() / 10_000.0
}
