//! Where history comes from: the repository, and the cache of what was worked out from it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use git2::Repository;
use rayon::prelude::*;
use rkg_db::HistoryCache;
use rkg_languages::FINGERPRINT;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::NoHistory;
use super::objects::ObjectId;
use crate::git_dir::GitDir;
use crate::repository;
use crate::storage::Storage;

/// Raise this when a cached value changes its form or its meaning.
const VERSION: u32 = 2;

pub struct Source {
    pub root: PathBuf,
    repository: Mutex<Repository>,
    storage: Storage,
}

impl Source {
    pub fn open(root: &Path, storage: Storage) -> Result<Source, NoHistory> {
        if GitDir::of(root).is_none() {
            let root = root.display();
            let message = format!("there is no history, as {root} is not a git work tree");
            return Err(NoHistory(message));
        }
        Ok(Source {
            root: root.to_owned(),
            repository: Mutex::new(open(root)?),
            storage,
        })
    }

    pub fn repository(&self) -> MutexGuard<'_, Repository> {
        let locked = self.repository.lock();
        locked.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tree_has(&self, tree: ObjectId, path: &str) -> bool {
        let repository = self.repository();
        let tree = repository.find_tree(tree.into());
        tree.is_ok_and(|tree| tree.get_path(Path::new(path)).is_ok())
    }

    /// The value for each of `inputs`: from the cache, or else worked out and put there.
    /// What `work` cannot give is tried again the next time.
    pub fn cached<I: Sync, T: Serialize + DeserializeOwned + Send>(
        &self,
        inputs: &[I],
        key: impl Fn(&I) -> Vec<u8>,
        work: impl Fn(&Repository, &I) -> Option<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let mut values: Vec<Option<T>> =
            self.with_cache(|cache| inputs.iter().map(|input| cache.get(&key(input))).collect())?;
        let missing: Vec<usize> = (0..inputs.len())
            .filter(|&at| values[at].is_none())
            .collect();
        if missing.is_empty() {
            return Ok(values);
        }

        let worked = self.in_parallel(&missing, |repository, &at| work(repository, &inputs[at]))?;
        self.with_cache(|cache| {
            for (&at, value) in missing.iter().zip(&worked) {
                if let Some(value) = value {
                    cache.put(&key(&inputs[at]), value)?;
                }
            }
            Ok(())
        })?;
        for (at, value) in missing.into_iter().zip(worked) {
            values[at] = value;
        }
        Ok(values)
    }

    /// Others wait for `action`, so slow work belongs outside it. It may be run twice.
    pub fn with_cache<T>(&self, action: impl Fn(&HistoryCache) -> Result<T>) -> Result<T> {
        let path = self.storage.history_database();
        self.storage.prepare()?;
        let _alone = self.storage.lock_for_history()?;
        let attempt = || {
            let cache = HistoryCache::open(&path, &format!("{VERSION} {FINGERPRINT}"))?;
            let value = action(&cache)?;
            cache.commit()?;
            Ok(value)
        };
        let value = match attempt() {
            Err(error) if rkg_db::is_damage(&error) => {
                rkg_db::delete(&path).and_then(|()| attempt())
            }
            other => other,
        };
        value.with_context(|| format!("cannot use {}", path.display()))
    }

    /// Each thread takes runs of `inputs` through a handle of its own, since neighbours in history
    /// share most of their objects.
    pub fn in_parallel<I: Sync, T: Send>(
        &self,
        inputs: &[I],
        work: impl Fn(&Repository, &I) -> T + Sync,
    ) -> Result<Vec<T>> {
        const RUNS_PER_THREAD: usize = 4;

        let runs = rayon::current_num_threads() * RUNS_PER_THREAD;
        let root = &self.root;
        let runs = inputs.par_chunks(inputs.len().div_ceil(runs).max(1));
        let worked = runs.map(|run| -> Result<Vec<T>> {
            let repository = open(root)?;
            Ok(run.iter().map(|input| work(&repository, input)).collect())
        });
        let worked: Vec<Vec<T>> = worked.collect::<Result<_>>()?;
        Ok(worked.into_iter().flatten().collect())
    }
}

fn open(root: &Path) -> Result<Repository, NoHistory> {
    repository::open(root).map_err(|error| {
        let (cause, root) = (repository::why_closed(root, &error), root.display());
        NoHistory(format!("cannot read the history of {root}: {cause}"))
    })
}
