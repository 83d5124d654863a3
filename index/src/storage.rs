//! The folder that holds a repository's databases, and the locks on them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rkg_db::Store;
use rkg_languages::FINGERPRINT;
use xxhash_rust::xxh3::xxh3_64;

use crate::git_dir::GitDir;
use crate::{OnProgress, Phase};

pub const FOLDER: &str = ".rkg";

pub struct Storage {
    folder: PathBuf,
    /// Why the folder is not the repository's own.
    obstacle: Option<&'static str>,
}

/// The system releases it when it is dropped, and when its process dies.
pub struct Lock {
    _file: File,
}

impl Storage {
    /// Writes nothing.
    pub fn choose(root: &Path, cache: Option<&Path>) -> Result<Storage> {
        let obstacle = obstacle(root);
        let folder = match (obstacle, cache) {
            (None, _) => root.join(FOLDER),
            (Some(_), Some(cache)) => folder_elsewhere(root, cache),
            (Some(obstacle), None) => bail!(
                "{} {obstacle}, and there is no cache folder to use instead; set HOME",
                root.join(FOLDER).display()
            ),
        };
        Ok(Storage { folder, obstacle })
    }

    pub fn notice(&self) -> Option<String> {
        let obstacle = self.obstacle?;
        let folder = self.folder.display();
        Some(format!(
            "{FOLDER} {obstacle}, so the index is kept in {folder}"
        ))
    }

    /// Makes the folder, which ignores itself in git.
    pub fn prepare(&self) -> Result<()> {
        let ignore = self.folder.join(".gitignore");
        if ignore.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(&ignore, "*\n"))
            .with_context(|| format!("cannot create the folder {}", self.folder.display()))
    }

    pub fn database(&self) -> PathBuf {
        self.folder.join("rkg.db")
    }

    pub fn search_database(&self) -> PathBuf {
        self.folder.join("search.db")
    }

    pub fn history_database(&self) -> PathBuf {
        self.folder.join("history.db")
    }

    pub fn bytes_on_disk(&self) -> u64 {
        let all = [
            self.database(),
            self.search_database(),
            self.history_database(),
        ];
        all.iter().map(|path| rkg_db::bytes_on_disk(path)).sum()
    }

    /// Returns whether there was any. It does not depend on the graph, so a rebuild leaves it.
    pub fn delete_history(&self) -> Result<bool> {
        if !self.history_database().exists() {
            return Ok(false);
        }
        let _alone = self.lock_for_history()?;
        rkg_db::delete(&self.history_database())?;
        Ok(true)
    }

    /// The caller holds the writer's lock.
    pub fn start_afresh(&self) -> Result<Store> {
        self.delete_databases()?;
        Store::create(&self.database(), FINGERPRINT)
    }

    /// The caller holds the writer's lock.
    pub fn delete_databases(&self) -> Result<()> {
        let _searching = self.lock_for_searching()?;
        rkg_db::delete(&self.search_database())?;
        rkg_db::delete(&self.database())
    }

    /// Held only while opening the database, which a writer may be in the middle of replacing.
    pub fn lock_for_reading(&self, progress: &OnProgress<'_>) -> Result<Lock> {
        self.lock(
            "rkg.lock",
            File::try_lock_shared,
            File::lock_shared,
            progress,
        )
    }

    /// Makes no file and waits for nobody: `None` if there was never a writer, or is one now.
    pub fn try_lock_for_reading(&self) -> Option<Lock> {
        let file = File::open(self.folder.join("rkg.lock")).ok()?;
        file.try_lock_shared().ok()?;
        Some(Lock { _file: file })
    }

    pub fn lock_for_writing(&self, progress: &OnProgress<'_>) -> Result<Lock> {
        self.lock("rkg.lock", File::try_lock, File::lock, progress)
    }

    pub fn lock_for_searching(&self) -> Result<Lock> {
        self.lock("search.lock", File::try_lock, File::lock, &|_| {})
    }

    pub fn lock_for_history(&self) -> Result<Lock> {
        self.lock("history.lock", File::try_lock, File::lock, &|_| {})
    }

    fn lock(
        &self,
        name: &str,
        try_now: fn(&File) -> Result<(), TryLockError>,
        wait: fn(&File) -> io::Result<()>,
        progress: &OnProgress<'_>,
    ) -> Result<Lock> {
        let path = self.folder.join(name);
        let acquire = || -> io::Result<Lock> {
            let mut options = File::options();
            let file = options.read(true).append(true).create(true).open(&path)?;
            match try_now(&file) {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    progress(Phase::Waiting.uncounted());
                    wait(&file)?;
                }
            }
            Ok(Lock { _file: file })
        };
        acquire().with_context(|| format!("cannot lock {}", path.display()))
    }
}

/// The repository's place in one of the user's folders.
pub fn folder_elsewhere(root: &Path, parent: &Path) -> PathBuf {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let name: String = name.chars().take(40).collect();
    let hash = xxh3_64(root.as_os_str().as_encoded_bytes());
    parent.join(format!("{name}-{hash:016x}"))
}

/// Why the repository's own folder cannot be used. A tracked or linked one is a stranger's to
/// fill: it could hold a forged graph, or lead our writes to any file of the user's.
fn obstacle(root: &Path) -> Option<&'static str> {
    const UNWRITABLE: &str = "cannot be written";

    let folder = root.join(FOLDER);
    let found = fs::symlink_metadata(&folder).ok();
    if found.as_ref().is_some_and(fs::Metadata::is_symlink) {
        return Some("is a symbolic link");
    }
    if GitDir::of(root).is_some_and(|git| git.tracks_folder(FOLDER)) {
        return Some("is tracked by git");
    }
    let Some(metadata) = found else {
        return (!is_writable(root)).then_some(UNWRITABLE);
    };
    if !metadata.is_dir() {
        return Some("is not a folder");
    }

    let (true, Ok(entries)) = (is_writable(&folder), fs::read_dir(&folder)) else {
        return Some(UNWRITABLE);
    };
    entries.flatten().find_map(|entry| {
        if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
            return Some("holds a symbolic link");
        }
        (!is_writable(&entry.path())).then_some(UNWRITABLE)
    })
}

/// A file that has gone counts as writable: SQLite's side files come and go.
#[cfg(unix)]
pub fn is_writable(path: &Path) -> bool {
    let access = rustix::fs::access(path, rustix::fs::Access::WRITE_OK);
    matches!(access, Ok(()) | Err(rustix::io::Errno::NOENT))
}

/// Windows gives the read-only attribute of a folder another meaning.
#[cfg(not(unix))]
pub fn is_writable(path: &Path) -> bool {
    !fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().readonly())
}
