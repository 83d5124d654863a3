//! The entry point: a repository on disk, its stored index, and views of it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rkg_index::{Activity, Comparison, Index, Options, Phase, Revision, Snapshot};
use serde::Serialize;

use crate::verbs::find::CatalogCache;
use crate::{Call, View};

/// A repository on disk. Opening one reads nothing but the way to its root. `Send + Sync`.
pub struct Repository {
    pub(crate) index: Index,
    /// Where it was opened, for paths that are typed relative to the current folder.
    pub(crate) folder: PathBuf,
    catalog: Arc<CatalogCache>,
    /// The journal as it was last read.
    pub(crate) calls: Mutex<Vec<Arc<Call>>>,
}

impl Repository {
    /// Opens the repository around `folder`, without indexing it.
    pub fn open(folder: &Path) -> Result<Repository> {
        Repository::open_with(folder, Options::from_environment())
    }

    /// As [`Repository::open`], but the root may be the home folder or the top of the file system.
    pub fn open_anywhere(folder: &Path) -> Result<Repository> {
        let options = Options {
            allow_any_root: true,
            ..Options::from_environment()
        };
        Repository::open_with(folder, options)
    }

    /// As [`Repository::open`], but blind to the user's own folders and settings: for tests.
    pub fn open_isolated(folder: &Path) -> Result<Repository> {
        Repository::open_with(folder, Options::isolated())
    }

    fn open_with(folder: &Path, options: Options) -> Result<Repository> {
        Ok(Repository {
            index: Index::open(folder, options)?,
            folder: folder.canonicalize()?,
            catalog: Arc::default(),
            calls: Mutex::default(),
        })
    }

    /// For a process that asks many questions: a watcher spares it most looks for changed files.
    pub fn watched(self) -> Repository {
        let index = self.index.watched(None);
        Repository { index, ..self }
    }

    /// As [`Repository::watched`]. From the first view on, `listener` is told on another thread
    /// of whatever may change an answer, often many times for one change. It must not block.
    pub fn watched_by(self, listener: impl Fn(Activity) + Send + Sync + 'static) -> Repository {
        let index = self.index.watched(Some(Arc::new(listener)));
        Repository { index, ..self }
    }

    /// Whether every change to the work tree can be expected to reach the listener.
    pub fn is_live(&self) -> bool {
        self.index.is_live()
    }

    /// Changes with each import or removal of coverage. Zero where `state.db` cannot be read.
    pub fn coverage_generation(&self) -> u64 {
        let read = || self.index.state()?.coverage_generation();
        read().unwrap_or_default()
    }

    pub fn root(&self) -> &Path {
        self.index.root()
    }

    /// The name of the root folder.
    pub fn name(&self) -> String {
        let name = self.root().file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        self.index.branch()
    }

    pub fn is_git(&self) -> bool {
        self.index.is_git()
    }

    pub fn is_indexed(&self) -> bool {
        self.index.exists()
    }

    /// Why the index is not kept in `.rkg`, as one line to show, if it is not.
    pub fn notice(&self) -> Option<String> {
        self.index.notice()
    }

    /// Brings the index up to date, then views the work tree, or the commit that `at` names.
    pub fn view(&self, at: Option<&str>, progress: &OnProgress<'_>) -> Result<View> {
        let revision = at.map_or(Revision::WorkTree, |at| Revision::Commit(at.to_owned()));
        let report = |step| progress(Progress::of(step));
        Ok(self.view_of(self.index.snapshot(&revision, &report)?))
    }

    /// A view of the work tree for a caller that cannot wait. `None` where the index is missing,
    /// outdated, far behind or being written.
    pub fn view_if_ready(&self) -> Result<Option<View>> {
        let snapshot = self.index.snapshot_if_ready()?;
        Ok(snapshot.map(|snapshot| self.view_of(snapshot)))
    }

    /// The old end, then the new.
    pub(crate) fn views_of(
        &self,
        ends: &Comparison,
        progress: &OnProgress<'_>,
    ) -> Result<[View; 2]> {
        let report = |step| progress(Progress::of(step));
        Ok(self
            .index
            .snapshots(ends, &report)?
            .map(|end| self.view_of(end)))
    }

    /// A view of a commit, made from that of a commit near it.
    pub(crate) fn view_from(&self, near: View, at: &str) -> Result<View> {
        Ok(self.view_of(self.index.snapshot_from(near.snapshot, at)?))
    }

    /// Builds the index from nothing, then views the work tree.
    pub fn rebuild(&self, progress: &OnProgress<'_>) -> Result<View> {
        let report = |step| progress(Progress::of(step));
        Ok(self.view_of(self.index.rebuild(&report)?))
    }

    fn view_of(&self, snapshot: Snapshot) -> View {
        View {
            snapshot,
            index: self.index.clone(),
            folder: self.folder.clone(),
            catalog: Arc::clone(&self.catalog),
            coverage: Default::default(),
            history: Default::default(),
            notebooks: Default::default(),
            sources: Default::default(),
        }
    }

    /// Deletes the stored index. Returns whether there was one.
    pub fn reset(&self) -> Result<bool> {
        self.index.reset()
    }

    /// The stored index as it is, without bringing it up to date.
    pub fn storage(&self) -> Result<Storage> {
        let status = self.index.database_status()?;
        let counts = status.counts.unwrap_or_default();
        Ok(Storage {
            path: status.path.to_string_lossy().into_owned(),
            built: status.counts.is_some(),
            bytes: status.bytes,
            files: counts.files,
            symbols: counts.symbols,
            edges: counts.edges,
        })
    }
}

/// Told how far indexing has come, from any thread. Pass `&|_| {}` to ignore it.
pub type OnProgress<'a> = dyn Fn(Progress) + Sync + 'a;

/// How far indexing has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as "parsing".
    pub phase: &'static str,
    pub done: usize,
    /// Zero where the phase has no steps to count.
    pub total: usize,
}

impl Progress {
    fn of(step: rkg_index::Progress) -> Progress {
        let phase = match step.phase {
            Phase::Waiting => "waiting for another rkg",
            Phase::Reading => "parsing",
            Phase::Resolving => "resolving",
            Phase::Writing => "saving",
        };
        Progress {
            phase,
            done: step.done,
            total: step.total,
        }
    }
}

/// The database on disk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Storage {
    pub path: String,
    /// Whether there is a usable index. If not, the next query builds one.
    pub built: bool,
    pub bytes: u64,
    pub files: usize,
    pub symbols: usize,
    pub edges: usize,
}
