//! `rkg import-coverage`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Ratio;
use super::contexts::test_name;
use crate::{Notebooks, Output, Reply, Repository, View};

pub const DEFAULT_SUITE: &str = "default";

const MAX_SUITE_CHARACTERS: usize = 100;

/// What an import stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Imported {
    pub suite: String,
    pub format: String,
    /// Whether it took the place of an earlier report of this suite.
    pub replaced: bool,
    pub files: usize,
    pub lines: Ratio,
    pub branches: Ratio,
    /// How many tests the report names, with the parameters of each taken together.
    pub tests: usize,
    /// The files that are newer than the report, or shorter than it says.
    pub stale: Vec<String>,
    /// The report's paths that no indexed file fits.
    pub unmatched: Vec<String>,
    /// The report's paths that several files fit.
    pub ambiguous: Vec<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct Removed {
    pub removed: String,
}

impl Repository {
    /// Forgets a suite's report. Fails if there is no such suite.
    pub fn remove_coverage(&self, suite: &str, output: &Output) -> Result<Reply> {
        let (state, suite) = (self.index.state_for_writing()?, suite.trim());
        ensure!(
            state.remove_suite(suite)?,
            "no suite is named \"{suite}\"; `rkg coverage` names those that are imported"
        );
        output.write(
            &Notebooks::default(),
            &Removed {
                removed: suite.to_owned(),
            },
        )
    }
}

impl View {
    /// Stores the report at `file` in place of the suite's earlier one, which stays if this fails.
    /// The view must be of the work tree. Take a new one to read the result.
    pub fn import_coverage(&self, file: &Path, suite: &str) -> Result<Imported> {
        let suite = suite.trim();
        ensure!(
            (1..=MAX_SUITE_CHARACTERS).contains(&suite.chars().count()),
            "the name of a suite takes 1 to {MAX_SUITE_CHARACTERS} characters"
        );
        let import = self
            .index
            .import_coverage(&self.snapshot, &self.folder, file, suite);
        let import = import.with_context(|| format!("cannot import {}", file.display()))?;

        let lines = || import.files.values().flat_map(|file| file.lines.values());
        let tests = import.files.values().flat_map(|file| file.tests.keys());
        let stale = import
            .files
            .iter()
            .filter(|(_, file)| file.text_hash.is_none());
        Ok(Imported {
            files: import
                .files
                .values()
                .filter(|file| !file.lines.is_empty())
                .count(),
            lines: lines().map(Ratio::of_statement).sum(),
            branches: lines().map(Ratio::of_branches).sum(),
            tests: tests
                .map(|context| test_name(context))
                .collect::<BTreeSet<_>>()
                .len(),
            stale: stale.map(|(path, _)| path.clone()).collect(),
            suite: import.suite.name,
            format: import.suite.format,
            replaced: import.replaced,
            unmatched: import.unmatched,
            ambiguous: import.ambiguous,
        })
    }
}

impl Imported {
    pub fn reply(&self, output: &Output) -> Result<Reply> {
        output.write(&Notebooks::default(), self)
    }
}
