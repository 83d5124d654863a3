//! How much is indexed, how surely its calls are resolved, and what could not be read.

use std::collections::BTreeMap;

use anyhow::Result;
use rkg_graph::{FileRole, Language, Name, Problem};
use serde::Serialize;

use crate::View;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Status {
    pub root: String,
    pub branch: Option<String>,
    /// The commit in view, or `None` for the work tree.
    pub commit: Option<String>,
    /// Source files: manifests and docs are not counted.
    pub files: usize,
    pub symbols: usize,
    pub languages: Vec<LanguageStatus>,
    /// How many files were not read at all.
    pub skipped: usize,
    pub partly_parsed: usize,
    /// The files that were skipped, then those that were partly parsed.
    pub problems: Vec<FileProblem>,
}

/// One language's size, and its call sites by certainty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LanguageStatus {
    pub language: Language,
    pub files: usize,
    pub symbols: usize,
    pub resolved: usize,
    pub possible: usize,
    pub external: usize,
    pub unknown: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FileProblem {
    pub path: Name,
    /// Whether nothing of it was read, as against a part.
    pub skipped: bool,
    pub reason: String,
}

/// What it took to bring a view up to date, and what it now holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Indexed {
    pub files: usize,
    pub symbols: usize,
    pub parsed: usize,
    pub resolved: usize,
    pub removed: usize,
    /// Whether the index was built from nothing.
    pub cold: bool,
    /// How many files were skipped or partly parsed.
    pub problems: usize,
}

impl View {
    /// This reads every call. [`View::indexed`] has the totals for less.
    pub fn status(&self) -> Result<Status> {
        let calls = self.snapshot.call_counts()?;
        let mut languages = BTreeMap::new();
        for file in self.source_files() {
            let counts = calls.get(&file.language).copied().unwrap_or_default();
            let status = languages.entry(file.language).or_insert(LanguageStatus {
                language: file.language,
                files: 0,
                symbols: 0,
                resolved: counts.resolved,
                possible: counts.possible,
                external: counts.external,
                unknown: counts.unknown,
            });
            status.files += 1;
            status.symbols += file.symbols as usize;
        }
        let indexed = self.indexed();
        let problems = self.problems();
        let skipped = problems.iter().filter(|file| file.skipped).count();
        Ok(Status {
            root: self.index.root().to_string_lossy().into_owned(),
            branch: self.index.branch(),
            commit: self.commit().map(str::to_owned),
            files: indexed.files,
            symbols: indexed.symbols,
            languages: languages.into_values().collect(),
            skipped,
            partly_parsed: problems.len() - skipped,
            problems,
        })
    }

    pub fn indexed(&self) -> Indexed {
        let update = self.snapshot.update();
        Indexed {
            files: self.source_files().count(),
            symbols: self.source_files().map(|file| file.symbols as usize).sum(),
            parsed: update.read,
            resolved: update.resolved,
            removed: update.removed,
            cold: update.cold,
            problems: self.problems().len(),
        }
    }

    fn source_files(&self) -> impl Iterator<Item = &rkg_index::File> {
        let files = self.snapshot.files();
        files.filter(|file| {
            // A notebook that is skipped may be in any language.
            let is_skipped = matches!(file.problem, Some(Problem::Skipped { .. }));
            let is_unread = is_skipped && file.cells.is_some();
            !is_unread && !matches!(file.role, FileRole::Manifest | FileRole::Docs)
        })
    }

    pub(crate) fn problem_of(&self, file: &rkg_index::File) -> Option<String> {
        Some(match file.problem.as_ref()? {
            Problem::Syntax { line } => {
                format!(
                    "syntax error at {}",
                    self.notebooks().words(file.path, *line)
                )
            }
            other => other.to_string(),
        })
    }

    fn problems(&self) -> Vec<FileProblem> {
        let unread = self.snapshot.skipped().iter().map(|file| FileProblem {
            path: file.path.as_str().into(),
            skipped: true,
            reason: file.reason.clone(),
        });
        let flawed = self.snapshot.files().filter_map(|file| {
            let problem = file.problem.as_ref()?;
            Some(FileProblem {
                path: file.path,
                skipped: matches!(problem, Problem::Skipped { .. }),
                reason: self.problem_of(file)?,
            })
        });
        let mut problems: Vec<_> = unread.chain(flawed).collect();
        problems.sort_by_key(|problem| (!problem.skipped, problem.path));
        problems
    }
}
