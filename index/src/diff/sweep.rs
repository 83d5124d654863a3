//! What a commit of the whole work tree would record, untracked files included.
//!
//! libgit2's own status fails on a sparse or split index and reports false changes in a sparse
//! checkout. Here git's index only spares the hashing of files that it vouches for.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use git2::{FileMode, IndexEntry, IndexEntryExtendedFlag, IndexTime, ObjectType, Oid, Repository};

use super::files::{Version, Versions};
use crate::ignores::{GIT_IGNORE, Ignores};
use crate::repository;
use crate::sparse::Sparse;
use crate::storage::FOLDER;
use crate::text::MAX_FILE_BYTES;
use crate::work_tree::inode_and_change_time;

pub(super) fn versions(
    git: &Repository,
    root: &Path,
    ignores: Ignores,
    base: &Versions,
) -> Result<Versions> {
    let config = git.config()?;
    let index = git.index().ok();
    let entries = index.iter().flat_map(|index| index.iter());
    let written = fs::metadata(git.path().join("index")).and_then(|it| it.modified());
    let mut sweep = Sweep {
        base,
        staged: entries.map(|entry| (entry.path.clone(), entry)).collect(),
        staged_at: written.unwrap_or(UNIX_EPOCH),
        has_modes: config.get_bool("core.fileMode").unwrap_or(cfg!(unix)),
        found: Versions::new(),
    };
    sweep.walk(root, ignores);

    // What is not checked out is not in the graph either, so it counts as unchanged.
    let Sweep {
        staged, mut found, ..
    } = sweep;
    let sparse = Sparse::of(git, root);
    let is_left_out = |path: &[u8]| match &sparse {
        Some(sparse) => sparse.leaves_out(&String::from_utf8_lossy(path)),
        None => staged.get(path).is_some_and(|entry| {
            IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
        }),
    };
    for (path, version) in base {
        if !found.contains_key(path) && is_left_out(path) {
            found.insert(path.clone(), *version);
        }
    }
    Ok(found)
}

struct Sweep<'a> {
    base: &'a Versions,
    staged: BTreeMap<Vec<u8>, IndexEntry>,
    staged_at: SystemTime,
    /// Whether the file system can be believed about which files are executable.
    has_modes: bool,
    found: Versions,
}

impl Sweep<'_> {
    fn walk(&mut self, root: &Path, ignores: Ignores) {
        // A folder that is ignored has no rules: only what git tracks is taken from it.
        let mut folders: Vec<(PathBuf, Vec<u8>, _)> =
            vec![(root.into(), Vec::new(), Some(ignores))];
        while let Some((folder, prefix, mut ignores)) = folders.pop() {
            let rules = folder.join(GIT_IGNORE);
            if let Some(ignores) = &mut ignores
                && rules
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)
                && let Ok(bytes) = fs::read(rules)
            {
                ignores.add(&String::from_utf8_lossy(&prefix), GIT_IGNORE, &bytes);
            }
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let Some(kind) = entry.file_type().ok().filter(|_| name != ".git") else {
                    continue;
                };
                let path = [&prefix, name.as_encoded_bytes()].concat();
                let allowing = || {
                    ignores.as_ref().filter(|ignores| {
                        let path = String::from_utf8_lossy(&path);
                        name != FOLDER && ignores.verdict(&path, kind.is_dir()) != Some(true)
                    })
                };
                let tracked = self.tracked(&path);
                let is_submodule = tracked.is_some_and(|it| it.mode == i32::from(FileMode::Commit));
                if kind.is_dir() && !is_submodule {
                    let allowing = allowing();
                    let inside = [&path[..], b"/"].concat();
                    let is_ours = || !entry.path().join(".git").exists();
                    if self.tracks_inside(&inside) || allowing.is_some() && is_ours() {
                        folders.push((entry.path(), inside, allowing.cloned()));
                    }
                } else if (tracked.is_some() || allowing().is_some())
                    && let Ok(metadata) = entry.metadata()
                {
                    let version = self.version(&path, &entry.path(), &metadata);
                    self.found.extend(version.map(|version| (path, version)));
                }
            }
        }
    }

    fn tracked(&self, path: &[u8]) -> Option<Version> {
        let staged = self.staged.get(path).map(recorded);
        staged.or_else(|| self.base.get(path).copied())
    }

    fn tracks_inside(&self, folder: &[u8]) -> bool {
        let in_base = self.base.range(folder.to_vec()..).next();
        let staged = self.staged.range(folder.to_vec()..).next();
        in_base.is_some_and(|(path, _)| path.starts_with(folder))
            || staged.is_some_and(|(path, _)| path.starts_with(folder))
    }

    fn version(&self, path: &[u8], file: &Path, metadata: &Metadata) -> Option<Version> {
        let tracked = self.tracked(path);
        let (id, mode) = if metadata.is_dir() {
            let checked_out = repository::open(file).and_then(|git| git.refname_to_id("HEAD"));
            (checked_out.unwrap_or(tracked?.id), FileMode::Commit.into())
        } else if let Some(entry) = self
            .staged
            .get(path)
            .filter(|it| self.vouches(it, metadata))
        {
            return Some(recorded(entry));
        } else if metadata.is_symlink() {
            let target = fs::read_link(file).ok()?;
            let id = Oid::hash_object(ObjectType::Blob, target.as_os_str().as_encoded_bytes());
            (id.ok()?, FileMode::Link.into())
        } else if metadata.is_file() {
            let mode = match tracked {
                Some(tracked) if !self.has_modes => tracked.mode,
                _ if is_executable(metadata) => FileMode::BlobExecutable.into(),
                _ => FileMode::Blob.into(),
            };
            let id = Oid::hash_file(ObjectType::Blob, file);
            (id.unwrap_or(Oid::ZERO_SHA1), mode)
        } else {
            return None;
        };
        let is_on_disk = true;
        Some(Version {
            id,
            mode,
            is_on_disk,
        })
    }

    /// Whether the file is as it was when it was staged. One that was written in the same tick
    /// as the index may have been written twice.
    fn vouches(&self, entry: &IndexEntry, metadata: &Metadata) -> bool {
        let time = |time: IndexTime| {
            UNIX_EPOCH + Duration::new(u64::from(time.seconds() as u32), time.nanoseconds())
        };
        let changed = inode_and_change_time(metadata).map(|(_, changed)| changed);
        metadata.len() == u64::from(entry.file_size)
            && metadata.modified().is_ok_and(|it| it == time(entry.mtime))
            && changed.is_none_or(|changed| changed == time(entry.ctime))
            && time(entry.mtime) < self.staged_at
            && !repository::is_only_intended(entry)
    }
}

fn recorded(entry: &IndexEntry) -> Version {
    Version {
        id: entry.id,
        mode: entry.mode as i32,
        is_on_disk: false,
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_metadata: &Metadata) -> bool {
    false
}
