//! The entry point: from a folder to an up-to-date snapshot, under the right locks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use rkg_db::Store;
use rkg_languages::FINGERPRINT;

use crate::git_dir::GitDir;
use crate::ignores::Ignores;
use crate::listing::Listing;
use crate::storage::Storage;
use crate::survey::{Survey, content_identity};
use crate::update::Current;
use crate::watch::{Listener, Watch};
use crate::work_tree::DiskFile;
use crate::{
    Comparison, OnProgress, Options, Phase, Revision, Snapshot, Update, commit, root, update,
    work_tree,
};

/// With more changed files than this, an update is too close to a cold one to be made in passing.
const MOST_CHANGES_IN_PASSING: usize = 100;

/// A repository and the place where its index is kept. It holds no database open.
#[derive(Debug, Clone)]
pub struct Index {
    root: PathBuf,
    pub(crate) options: Options,
    watch: Option<Arc<Watch>>,
}

/// What a commit is laid over. Any stored state gives the same view, and a near one gives it sooner.
#[derive(Clone, Copy)]
enum Ground {
    Refreshed,
    AsStored,
}

impl Index {
    /// Finds the root for the folder `start`. Indexes nothing and writes nothing.
    pub fn open(start: &Path, options: Options) -> Result<Index> {
        let root = root::find(start, &options)?;
        Ok(Index {
            root,
            options,
            watch: None,
        })
    }

    /// For a process that takes many snapshots: from its first one on, the work tree is watched,
    /// and is swept only where it may have changed. `listener` is told when something does.
    pub fn watched(self, listener: Option<Listener>) -> Index {
        let watch = Watch::new(&self.root, self.options.git_excludes.as_deref(), listener);
        Index {
            watch: Some(Arc::new(watch)),
            ..self
        }
    }

    /// Whether every change to the work tree can be expected to reach the listener.
    pub fn is_live(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.is_live())
    }

    /// Brings the index up to date and gives a view of `revision`.
    pub fn snapshot(&self, revision: &Revision, progress: &OnProgress<'_>) -> Result<Snapshot> {
        self.snapshot_over(Ground::Refreshed, revision, progress)
    }

    /// A view of the work tree, unless that means waiting for a lock or building much of the index.
    /// What has changed is laid over the stored graph, which is not written.
    pub fn snapshot_if_ready(&self) -> Result<Option<Snapshot>> {
        let storage = self.storage()?;
        let store = match storage.try_lock_for_reading() {
            Some(_reading) => Store::open(&storage.database(), FINGERPRINT)?,
            None => None,
        };
        let Some(store) = store else {
            return Ok(None);
        };
        let listing = self.list(&storage)?;
        let survey = Survey::take(&listing, Some(&store));
        if survey.changed.len() + survey.removed.len() > MOST_CHANGES_IN_PASSING {
            return Ok(None);
        }
        let current = update::stage(store, survey, &|_| {})?;
        Ok(Some(Snapshot::new(current, storage, None)))
    }

    /// Views of both ends, old and new, for one look at the work tree.
    pub fn snapshots(&self, ends: &Comparison, progress: &OnProgress<'_>) -> Result<[Snapshot; 2]> {
        let new = self.snapshot(&ends.new.revision, progress)?;
        let old = self.snapshot_over(Ground::AsStored, &ends.old.revision, progress)?;
        Ok([old, new])
    }

    /// A view of a commit, laid over `near`. It costs what differs between the two, however far
    /// both are from the work tree.
    pub fn snapshot_from(&self, near: Snapshot, name: &str) -> Result<Snapshot> {
        let (id, listing) = commit::list(&self.root, name, &self.ignores())?;
        let store = near.store;
        let survey = Survey::take(&listing, Some(&store));
        let current = update::stage(store, survey, &|_| {})?;
        Ok(Snapshot::new(current, near.storage, Some(id)))
    }

    fn snapshot_over(
        &self,
        ground: Ground,
        revision: &Revision,
        progress: &OnProgress<'_>,
    ) -> Result<Snapshot> {
        let attempt = || self.try_snapshot(ground, revision, progress);
        match attempt() {
            // The store has marked itself as damaged, so the second try starts from nothing.
            Err(error) if rkg_db::is_damage(&error) => attempt(),
            other => other,
        }
    }

    fn try_snapshot(
        &self,
        ground: Ground,
        revision: &Revision,
        progress: &OnProgress<'_>,
    ) -> Result<Snapshot> {
        let storage = self.storage()?;
        // Before the refresh, so that a mistyped name does not wait for a cold index.
        let (id, listing) = match revision {
            Revision::WorkTree => {
                let current = self.refresh(&storage, progress)?;
                return Ok(Snapshot::new(current, storage, None));
            }
            Revision::Commit(name) if !self.is_git() => {
                let root = self.root.display();
                bail!("cannot read `{name}`: {root} is not a git work tree, so it has no commits");
            }
            Revision::Commit(name) => {
                let (id, listing) = commit::list(&self.root, name, &self.ignores())?;
                (Some(id), listing)
            }
            Revision::Staged => (None, commit::list_staged(&self.root, &self.ignores())?),
            Revision::Empty => (None, Listing::default()),
        };
        let stored = match ground {
            Ground::Refreshed => None,
            Ground::AsStored => open(&storage, progress)?,
        };
        let (store, cold) = match stored {
            Some(store) => (store, false),
            None => {
                let current = self.refresh(&storage, progress)?;
                (current.store, current.update.cold)
            }
        };
        let survey = Survey::take(&listing, Some(&store));
        let mut current = update::stage(store, survey, progress)?;
        current.update.cold = cold;
        Ok(Snapshot::new(current, storage, id))
    }

    /// Most calls find nothing to write, and then never wait for each other.
    fn refresh(&self, storage: &Storage, progress: &OnProgress<'_>) -> Result<Current> {
        let Some(store) = open(storage, progress)? else {
            let _writing = storage.lock_for_writing(progress)?;
            let store = Store::open(&storage.database(), FINGERPRINT)?;
            return self.sweep_and_write(storage, store, progress);
        };

        let listing = self.list(storage)?;
        let survey = Survey::take(&listing, Some(&store));
        if survey.is_quiet() {
            return Ok(Current {
                store,
                skipped: survey.skipped,
                update: Update::default(),
            });
        }

        let surveyed = content_identity(&store);
        drop(store);
        let _writing = storage.lock_for_writing(progress)?;
        match Store::open(&storage.database(), FINGERPRINT)? {
            Some(store) if content_identity(&store) == surveyed => write(store, survey, progress),
            // Another writer came first, and may have seen files that are newer than our listing.
            other => self.sweep_and_write(storage, other, progress),
        }
    }

    /// The caller holds the writer's lock.
    pub(crate) fn sweep_and_write(
        &self,
        storage: &Storage,
        store: Option<Store>,
        progress: &OnProgress<'_>,
    ) -> Result<Current> {
        let listing = self.list(storage)?;
        let survey = Survey::take(&listing, store.as_ref());
        let cold = store.is_none();
        let store = match store {
            Some(store) => store,
            None => storage.start_afresh()?,
        };
        let mut current = write(store, survey, progress)?;
        current.update.cold = cold;
        Ok(current)
    }

    fn list(&self, storage: &Storage) -> Result<Arc<Listing<DiskFile>>> {
        let sweep = |on_folder: &work_tree::OnFolder<'_>| {
            work_tree::list(&self.root, &self.ignores(), on_folder).map(Arc::new)
        };
        match &self.watch {
            Some(watch) => watch.list(storage, sweep),
            None => sweep(&|_, _, _| {}),
        }
    }

    pub(crate) fn ignores(&self) -> Ignores {
        Ignores::at_root(&self.root, self.options.git_excludes.as_deref())
    }

    /// Chosen anew each time: checking out a branch can bring a tracked `.rkg` with it.
    pub(crate) fn storage(&self) -> Result<Storage> {
        Storage::choose(&self.root, self.options.cache.as_deref())
    }

    /// Absolute, with symbolic links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether the root is the top of a git work tree.
    pub fn is_git(&self) -> bool {
        GitDir::of(&self.root).is_some()
    }

    /// The branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        GitDir::of(&self.root)?.branch()
    }

    /// Whether an index has been started for this root, in whatever state.
    pub fn exists(&self) -> bool {
        self.storage()
            .is_ok_and(|storage| storage.database().exists())
    }

    /// Why the index is not kept in `.rkg`, as one line to show, if it is not.
    pub fn notice(&self) -> Option<String> {
        self.storage().ok()?.notice()
    }
}

fn open(storage: &Storage, progress: &OnProgress<'_>) -> Result<Option<Store>> {
    storage.prepare()?;
    let _reading = storage.lock_for_reading(progress)?;
    Store::open(&storage.database(), FINGERPRINT)
}

fn write(store: Store, survey: Survey<'_, DiskFile>, progress: &OnProgress<'_>) -> Result<Current> {
    let mut current = update::stage(store, survey, progress)?;
    if current.update != Update::default() {
        progress(Phase::Writing.uncounted());
    }
    current.store.commit()?;
    Ok(current)
}
