//! The stored index as a whole: building it anew, deleting it, and what it holds.

use anyhow::Result;
use rkg_db::Store;
use rkg_languages::FINGERPRINT;

use crate::{Counts, DatabaseStatus, Index, OnProgress, Snapshot};

impl Index {
    /// Builds the index from nothing and gives a view of the work tree.
    pub fn rebuild(&self, progress: &OnProgress<'_>) -> Result<Snapshot> {
        let storage = self.storage()?;
        storage.prepare()?;
        let _writing = storage.lock_for_writing(progress)?;
        let current = self.sweep_and_write(&storage, None, progress)?;
        Ok(Snapshot::new(current, storage, None))
    }

    /// Deletes the stored index. Returns whether there was one.
    pub fn reset(&self) -> Result<bool> {
        let storage = self.storage()?;
        let had_history = storage.delete_history()?;
        if !storage.database().exists() && !storage.search_database().exists() {
            return Ok(had_history);
        }
        let _writing = storage.lock_for_writing(&|_| {})?;
        storage.delete_databases()?;
        Ok(true)
    }

    /// The stored index as it is.
    pub fn database_status(&self) -> Result<DatabaseStatus> {
        let storage = self.storage()?;
        let path = storage.database();
        let mut counts = None;
        if path.exists() {
            let _reading = storage.lock_for_reading(&|_| {})?;
            counts = Store::open(&path, FINGERPRINT)?.map(|store| count(&store));
        }
        Ok(DatabaseStatus {
            path,
            bytes: storage.bytes_on_disk(),
            counts,
        })
    }
}

fn count(store: &Store) -> Counts {
    let files = store.files();
    Counts {
        files: files.len(),
        symbols: files
            .iter()
            .map(|stored| stored.file.symbols as usize)
            .sum(),
        edges: files.iter().map(|stored| stored.edges as usize).sum(),
    }
}
