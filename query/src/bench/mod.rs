//! Scores context packs against grep, at one budget.
//!
//! A *task* gives a *seed* symbol, and expects other symbols and files. It is [`mined`] from a
//! commit or [`written`] by the user. Each *side* answers with a text, rkg with its pack and each
//! [`baseline`] with a search, and one rule [`score`]s the lines that the texts quote.

mod baseline;
mod mined;
mod report;
mod score;
mod written;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::Result;
use rkg_graph::{Name, SymbolId};
use serde::Serialize;

use crate::{Delivery, OnProgress, PackRequest, Progress, Repository, View, tokens};
use baseline::Habit;
use score::{Judge, Score, Summary};
pub use written::WrittenTask;

/// How many tasks are mined where nobody has chosen.
pub const MINED_TASKS: NonZeroUsize = NonZeroUsize::new(50).unwrap();

/// The phase of a [`Progress`] that counts tasks.
pub const SCORING: &str = "scoring";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BenchRequest {
    pub tasks: Tasks,
    pub budget: usize,
    /// The commit whose history is mined, or at which written tasks are read unless they name one.
    pub at: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tasks {
    /// At most this many, from the latest commit back.
    Mined(NonZeroUsize),
    Written(Vec<WrittenTask>),
}

#[derive(Debug, Clone, Serialize)]
pub struct Benchmark {
    budget: usize,
    /// `None` for written tasks.
    mining: Option<mined::Mining>,
    summary: Summary,
    tasks: Vec<Outcome>,
}

#[derive(Debug, Clone, Serialize)]
struct Task {
    /// For a mined task, its commit's subject.
    name: String,
    /// The commit that it was mined from.
    commit: Option<String>,
    seed: SymbolId,
    expected: Expected,
}

/// None of it is the seed, a member of the seed or the seed's file.
#[derive(Debug, Clone, Default, Serialize)]
struct Expected {
    symbols: BTreeSet<SymbolId>,
    files: BTreeSet<Name>,
    /// The lines that a mined task's commit went on to change.
    #[serde(skip)]
    sites: Option<BTreeSet<(Name, u32)>>,
}

#[derive(Debug, Clone, Serialize)]
struct Outcome {
    #[serde(flatten)]
    task: Task,
    /// The commit that all sides read, or `None` for the work tree.
    at: Option<String>,
    rkg: Score,
    /// Grep and read.
    baseline: Score,
    /// Grep and outline.
    outline: Score,
}

/// What one side delivered.
struct Retrieved {
    text: String,
    delivery: Delivery,
}

impl Repository {
    pub fn bench(&self, request: &BenchRequest, progress: &OnProgress<'_>) -> Result<Benchmark> {
        let BenchRequest { budget, .. } = *request;
        tokens::check_budget(budget)?;
        // Loading the tokenizer is no part of any side's latency.
        tokens::count("");

        let mut outcomes = Vec::new();
        let total = match &request.tasks {
            Tasks::Mined(count) => count.get(),
            Tasks::Written(tasks) => tasks.len(),
        };
        let mut run = |view: &View, task: Task| {
            progress(Progress {
                phase: SCORING,
                done: outcomes.len() + 1,
                total,
            });
            outcomes.push(view.attempt(task, budget)?);
            Ok(())
        };
        let at = request.at.as_deref();
        let mining = match &request.tasks {
            Tasks::Mined(_) => Some(self.mine(at, total, progress, &mut run)?),
            Tasks::Written(tasks) => {
                self.read_tasks(tasks, at, progress, &mut run)?;
                None
            }
        };
        Ok(Benchmark {
            budget,
            mining,
            summary: Summary::of(&outcomes),
            tasks: outcomes,
        })
    }
}

impl View {
    /// No side is told more than the seed.
    fn attempt(&self, task: Task, budget: usize) -> Result<Outcome> {
        let mut judge = Judge::new(self);
        let mut score = |side: &dyn Fn() -> Result<Retrieved>| {
            let started = Instant::now();
            let retrieved = side()?;
            judge.score(&task, &retrieved, started.elapsed())
        };
        let rkg = score(&|| {
            let pack = self.pack(&PackRequest::new(vec![task.seed.to_string()], budget))?;
            Ok(Retrieved {
                text: pack.text,
                delivery: pack.delivery,
            })
        })?;
        let baseline = score(&|| self.grep(task.seed, Habit::Read, budget))?;
        let outline = score(&|| self.grep(task.seed, Habit::Outline, budget))?;
        Ok(Outcome {
            task,
            at: self.snapshot.commit().map(str::to_owned),
            rkg,
            baseline,
            outline,
        })
    }
}
