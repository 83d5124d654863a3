//! One state of a repository, and the reads that every verb shares.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result};
use rkg_graph::{Name, SymbolId};
use rkg_index::{Index, Snapshot};

use crate::coverage::CoverageCache;
use crate::history::RecentHistory;
use crate::source::Source;
use crate::symbol::Declared;
use crate::verbs::find::CatalogCache;
use crate::{Notebooks, Symbol};

/// One state of the repository: no verb looks for changed files. It holds a read transaction,
/// so take a new one for each burst of work. `Send + Sync`.
pub struct View {
    pub(crate) snapshot: Snapshot,
    pub(crate) index: Index,
    pub(crate) folder: PathBuf,
    pub(crate) catalog: Arc<CatalogCache>,
    pub(crate) coverage: CoverageCache,
    pub(crate) history: RecentHistory,
    pub(crate) notebooks: OnceLock<Notebooks>,
    pub(crate) sources: Mutex<HashMap<Name, Arc<Source>>>,
}

impl View {
    /// Two views with the same generation give the same answers.
    pub fn generation(&self) -> u64 {
        self.snapshot.identity() ^ self.coverage_generation()
    }

    pub fn symbol(&self, id: SymbolId) -> Result<Option<Symbol>> {
        Ok(self.snapshot.symbol(id)?.map(Symbol::of))
    }

    /// A file's text in this view, with `\n` between its lines.
    pub fn source(&self, path: &str) -> Result<Arc<str>> {
        self.snapshot.source(path)
    }

    /// The short id of the commit in view, or `None` for the work tree.
    pub(crate) fn commit(&self) -> Option<&str> {
        let commit = self.snapshot.commit()?;
        Some(commit.get(..12).unwrap_or(commit))
    }

    pub(crate) fn declared(&self, id: SymbolId) -> Result<&Declared> {
        let declared = self.snapshot.symbol(id)?;
        declared.with_context(|| format!("{id} is no longer in the index: search for it again"))
    }

    pub(crate) fn lines_of(&self, path: Name) -> Result<Arc<Source>> {
        let sources = || self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = sources().get(&path) {
            return Ok(Arc::clone(source));
        }
        let mut text = self.snapshot.source(&path)?;
        if let Some(policy) = crate::secrets::Policy::of(&path) {
            text = policy.hide_in_all(&text).into();
        }
        let cells = self.snapshot.file(&path).and_then(|it| it.cells.clone());
        let source = Arc::new(Source::new(text).in_cells(cells));
        sources().insert(path, Arc::clone(&source));
        Ok(source)
    }

    pub(crate) fn readings_of(&self, typed: &str) -> Vec<String> {
        readings_of(self.index.root(), &self.folder, typed)
    }
}

/// What a typed path may mean, relative to the root, likeliest first. The root comes before
/// the current folder, so that a path which rkg printed means the same everywhere.
pub(crate) fn readings_of(root: &Path, folder: &Path, typed: &str) -> Vec<String> {
    let path = Path::new(typed);
    let is_dotted = matches!(
        path.components().next(),
        Some(Component::CurDir | Component::ParentDir)
    );
    let mut absolute = vec![folder.join(path)];
    if !is_dotted {
        absolute.insert(0, root.join(path));
    }
    if path.is_absolute() {
        absolute.extend(path.canonicalize());
    }
    let readings = absolute.iter().filter_map(|path| inside(root, path));
    readings.collect()
}

/// Whether `part` is declared in this place of `whole`, at any depth.
pub(crate) fn is_member(part: SymbolId, whole: SymbolId) -> bool {
    if part.path != whole.path || part == whole {
        return false;
    }
    let rest = part.qualified.strip_prefix(whole.qualified.as_str());
    whole.qualified.is_empty() || rest.is_some_and(|rest| rest.starts_with('.'))
}

/// Whether `part` is `whole` itself or one of its members.
pub(crate) fn is_within(part: SymbolId, whole: SymbolId) -> bool {
    part == whole || is_member(part, whole)
}

/// The id of a file's own module.
pub(crate) fn module_of(path: Name) -> SymbolId {
    SymbolId {
        path,
        qualified: Name::default(),
    }
}

/// `path` relative to `root`, worked out from its text alone: it may exist only in a commit.
fn inside(root: &Path, path: &Path) -> Option<String> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    let parts = plain.strip_prefix(root).ok()?.iter();
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
