//! Tasks from history: given one symbol that a commit changed, find the rest of what it changed.
//!
//! A task is set in a view of the commit's parent. That view's history ends there too, and it has
//! no coverage, so no side can learn anything from the commit or from later ones.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rkg_graph::{FileRole, SymbolId};
use rkg_index::history::{Alteration, Commit, End};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::score::Judge;
use super::{Expected, Task};
use crate::coverage::CoverageCache;
use crate::render::wording::counted;
use crate::{OnProgress, Repository, View};

/// A commit that changes more files or symbols than these is *bulk*: no one symbol leads to it all.
pub(super) const MOST_FILES: usize = 10;
pub(super) const MOST_SYMBOLS: usize = 20;
/// How many commits are looked at: this many for each task, and at least the second number.
const COMMITS_PER_TASK: usize = 20;
const LEAST_COMMITS: usize = 1000;

/// What became of the commits that were looked at. Merges are not among them.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Mining {
    pub commits: usize,
    pub bulk: usize,
    /// Those without a seed and another symbol to find.
    pub unsuitable: usize,
    /// Whether the clone lacks older commits, which packs would otherwise learn from.
    pub shallow: bool,
}

impl Repository {
    /// Gives `run` a task from each suitable commit, newest first, until it has had `wanted`.
    pub(super) fn mine(
        &self,
        at: Option<&str>,
        wanted: usize,
        progress: &OnProgress<'_>,
        run: &mut dyn FnMut(&View, Task) -> Result<()>,
    ) -> Result<Mining> {
        let bound = wanted.saturating_mul(COMMITS_PER_TASK).max(LEAST_COMMITS);
        let history = match self.index.history(at, bound) {
            Err(error) if !self.is_git() => bail!("{error}; give tasks with --config instead"),
            other => other?,
        };
        let mut mining = Mining {
            shallow: history.end() == End::ShallowClone,
            ..Mining::default()
        };
        let mut near = None;
        let mut found = 0;
        for commit in history.commits() {
            if found == wanted {
                break;
            }
            mining.commits += 1;
            if commit.edits.len() > MOST_FILES {
                mining.bulk += 1;
                continue;
            }
            let alterations = history.alterations(commit)?;
            let symbols: usize = alterations.iter().map(|file| file.symbols.len()).sum();
            if symbols > MOST_SYMBOLS {
                mining.bulk += 1;
                continue;
            }
            let Some(parent) = commit.parent().filter(|_| symbols >= 2) else {
                continue;
            };
            let mut view = match near.take() {
                Some(near) => self.view_from(near, &parent)?,
                None => self.view(Some(&parent), progress)?,
            };
            view.coverage = CoverageCache::withheld();
            if let Some(task) = view.task_of(commit, &alterations)? {
                run(&view, task)?;
                found += 1;
            }
            near = Some(view);
        }
        mining.unsuitable = mining.commits - mining.bulk - found;
        match found {
            0 if mining.shallow => bail!(
                "this shallow clone has too little history to mine a task from; \
                 run `git fetch --unshallow`, or give tasks with --config"
            ),
            0 => bail!(
                "no task can be mined from {}: one must change a function or a type and another \
                 existing symbol, in at most {MOST_FILES} files and {MOST_SYMBOLS} symbols; \
                 give tasks with --config instead",
                counted(mining.commits, "commit")
            ),
            _ => Ok(mining),
        }
    }
}

impl View {
    /// This is the view of the commit's parent.
    fn task_of(&self, commit: &Commit, alterations: &[Alteration]) -> Result<Option<Task>> {
        let mut judge = Judge::new(self);
        let mut expected = Expected::default();
        let mut sites = BTreeSet::new();
        for file in alterations {
            let path = file.path;
            if !judge.counts(path) {
                continue;
            }
            expected.files.insert(path);
            sites.extend(file.lines.iter().map(|&line| (path, line)));
            for &qualified in &file.symbols {
                expected
                    .symbols
                    .extend(judge.findable(SymbolId { path, qualified })?);
            }
        }
        expected.sites = Some(sites);

        let mut seeds = Vec::new();
        for &id in &expected.symbols {
            let symbol = self.declared(id)?;
            let is_code = symbol.kind.is_callable() || symbol.kind.is_type();
            seeds.extend((is_code && symbol.role == FileRole::Source).then_some(id));
        }
        // A draw that is the same on every run, and knows nothing of any side.
        let draw = |id: &&SymbolId| xxh3_64(format!("{} {id}", commit.id()).as_bytes());
        let Some(&seed) = seeds.iter().min_by_key(draw) else {
            return Ok(None);
        };
        let whole = self.whole(seed)?;
        expected.symbols.retain(|&id| !whole.contains(id));
        expected.files.remove(&seed.path);
        Ok((!expected.symbols.is_empty()).then(|| Task {
            name: commit.subject.clone(),
            commit: Some(commit.id()),
            seed,
            expected,
        }))
    }
}
