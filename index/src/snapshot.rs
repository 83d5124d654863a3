//! One consistent state of the graph: its files and their text, and what was unpacked of them.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rkg_db::Store;
use xxhash_rust::xxh3::Xxh3Default;

use crate::channels::Channels;
use crate::edges::{FileLinks, Members};
use crate::lazy::PerFile;
use crate::models::Joins;
use crate::packages::PackageFolders;
use crate::places::Places;
use crate::storage::Storage;
use crate::survey::content_identity;
use crate::symbols::FileSymbols;
use crate::update::Current;
use crate::{File, Skipped, Update};

/// Nothing that happens after it is made shows through it, on disk or in the database.
///
/// It holds a read transaction, which keeps the write-ahead log from being reused: drop it soon.
/// Whatever it unpacks it keeps, so asking twice is cheap.
pub struct Snapshot {
    pub(crate) store: Store,
    pub(crate) storage: Storage,
    pub(crate) links: PerFile<FileLinks>,
    pub(crate) members: Members,
    pub(crate) places: Places,
    pub(crate) package_folders: OnceLock<PackageFolders>,
    pub(crate) joins: Joins,
    pub(crate) channels: OnceLock<Channels>,
    pub(crate) symbols: PerFile<FileSymbols>,
    sources: PerFile<Arc<str>>,
    skipped: Vec<Skipped>,
    update: Update,
    commit: Option<String>,
    identity: OnceLock<u64>,
}

impl Snapshot {
    pub(crate) fn new(current: Current, storage: Storage, commit: Option<String>) -> Snapshot {
        let store = current.store;
        Snapshot {
            links: PerFile::new(&store),
            members: Members::default(),
            places: Places::new(&store),
            package_folders: OnceLock::new(),
            joins: Joins::new(&store),
            channels: OnceLock::new(),
            symbols: PerFile::new(&store),
            sources: PerFile::new(&store),
            store,
            storage,
            skipped: current.skipped,
            update: current.update,
            commit,
            identity: OnceLock::new(),
        }
    }

    /// Equal for two snapshots exactly when their content is.
    pub fn identity(&self) -> u64 {
        *self.identity.get_or_init(|| {
            let mut hasher = Xxh3Default::new();
            (content_identity(&self.store), &self.skipped).hash(&mut hasher);
            hasher.finish()
        })
    }

    /// What it took to bring it up to date. For a commit, how that differs from the work tree.
    pub fn update(&self) -> Update {
        self.update
    }

    /// The full id of the commit shown, if it shows one.
    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    /// Sorted by path. Manifests are among them.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &File> {
        self.store.files().iter().map(|stored| &stored.file)
    }

    /// The file at exactly this path.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.store.file(path).map(|stored| &stored.file)
    }

    /// Sorted by path.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The text that was indexed: decoded, with `\n` line ends. For a notebook, its cells.
    pub fn source(&self, path: &str) -> Result<Arc<str>> {
        let stored = self.store.file(path);
        let stored = stored.with_context(|| format!("{path} is not indexed; see `rkg files`"))?;
        let load = || Ok(self.store.source(stored.id)?.into());
        self.sources.get(stored, load).cloned()
    }
}
