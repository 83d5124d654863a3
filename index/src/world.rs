//! A store as the resolver sees it. Facts are unpacked when they are first asked for, so the
//! cost of an update follows the edit and not the repository.

use std::sync::{Mutex, PoisonError, RwLock};

use anyhow::Result;
use rkg_db::{Lookup, Store, StoredFile};
use rkg_graph::{Key, Language, Name};
use rkg_resolve::{Rules, SourceFile, World};
use rustc_hash::FxHashMap;

use crate::lazy::PerFile;

pub struct StoredWorld<'a> {
    store: &'a Store,
    sources: PerFile<SourceFile>,
    /// Most files ask for the same keys, and the store answers one thread at a time.
    providers: RwLock<FxHashMap<Key, Vec<Name>>>,
    /// The resolver cannot be handed a failure, so the first one waits here.
    failure: Mutex<Option<anyhow::Error>>,
}

impl<'a> StoredWorld<'a> {
    /// `loaded` are facts that are already at hand.
    pub fn new(store: &'a Store, loaded: Vec<SourceFile>) -> StoredWorld<'a> {
        let sources = PerFile::new(store);
        for source in loaded {
            if let Some(stored) = store.file(&source.path) {
                sources.fill(stored, source);
            }
        }
        StoredWorld {
            store,
            sources,
            providers: RwLock::default(),
            failure: Mutex::default(),
        }
    }

    pub fn load(&self, stored: &StoredFile) -> Result<&SourceFile> {
        self.sources.get(stored, || {
            Ok(SourceFile {
                path: stored.file.path,
                language: stored.file.language,
                facts: self.store.facts(stored.id)?,
            })
        })
    }

    pub fn text(&self, stored: &StoredFile) -> String {
        let text = self.noting_failure(self.store.source(stored.id));
        text.unwrap_or_default()
    }

    /// Fails if the resolver was ever given less than the store should hold.
    pub fn finish(self) -> Result<()> {
        // Freeing every file's facts takes about as long as the write that comes next.
        let sources = self.sources;
        rayon::spawn(move || drop(sources));
        let failure = self.failure.into_inner();
        failure
            .unwrap_or_else(PoisonError::into_inner)
            .map_or(Ok(()), Err)
    }

    fn noting_failure<T>(&self, result: Result<T>) -> Option<T> {
        let note = |error| {
            let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
            failure.get_or_insert(error);
        };
        result.map_err(note).ok()
    }
}

impl World for StoredWorld<'_> {
    fn file(&self, path: &str) -> Option<&SourceFile> {
        self.noting_failure(self.load(self.store.file(path)?))
    }

    fn providers(&self, key: Key) -> Vec<Name> {
        let known = self.providers.read();
        if let Some(paths) = known.unwrap_or_else(PoisonError::into_inner).get(&key) {
            return paths.clone();
        }
        let holders = self.store.holders(Lookup::Provides(key).term());
        let holders = self.noting_failure(holders).unwrap_or_default();
        let paths: Vec<Name> = holders.iter().map(|stored| stored.file.path).collect();
        let known = self.providers.write();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        known.insert(key, paths.clone());
        paths
    }

    fn rules(&self, language: Language) -> &'static dyn Rules {
        rkg_languages::rules(language)
    }
}
