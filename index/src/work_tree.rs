//! The stat sweep: lists the files on disk, in parallel, without opening them.

use std::fs::{self, DirEntry, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rkg_db::{Stamp, StoredFile};
use xxhash_rust::xxh3::xxh3_64;

use crate::git_dir::GitDir;
use crate::ignores::Ignores;
use crate::listing::{self, Entry, EntryKind, Listing, Origin};
use crate::text::check_size;

/// File times advance in ticks, so a second write within a tick can leave a stamp as it was.
/// A stamp is kept only once its tick is surely over. Until then, every sweep reads the file.
const FINE_TICK: Duration = Duration::from_millis(100);
/// For times in whole seconds. FAT counts in twos.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// Files that tools leave in the folders that they own: a virtualenv, a Conda environment, and
/// any cache, Cargo's `target` among them.
pub const TOOL_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// Told of each folder that the sweep reads: its path, which is empty or ends in `/`, the rules
/// in force in it, and whether it holds a `.git`.
pub type OnFolder<'a> = dyn Fn(&str, &Ignores, bool) + Sync + 'a;

pub fn list(root: &Path, ignores: &Ignores, on_folder: &OnFolder<'_>) -> Result<Listing<DiskFile>> {
    let sweep = Sweep {
        root,
        on_folder,
        started: SystemTime::now(),
    };
    let entries = entries(root).with_context(|| format!("cannot read {}", root.display()))?;
    Ok(sweep.list_entries("", entries, ignores.clone()))
}

struct Sweep<'a> {
    root: &'a Path,
    on_folder: &'a OnFolder<'a>,
    started: SystemTime,
}

impl Sweep<'_> {
    fn list_entries(
        &self,
        prefix: &str,
        entries: Vec<Entry<DirEntry>>,
        ignores: Ignores,
    ) -> Listing<DiskFile> {
        let mut listing = Listing::default();
        let holds_git = entries.iter().any(|entry| entry.name == b".git");
        let below = listing::sift(&mut listing, prefix, entries, ignores, |path, entry| {
            Ok(DiskFile::new(
                self.root.join(path),
                &entry.metadata()?,
                self.started,
            ))
        });
        (self.on_folder)(prefix, &below.ignores, holds_git);
        // An entry keeps its folder open, and only so many may be.
        let folders: Vec<String> = below.folders.into_iter().map(|(path, _)| path).collect();
        let below = folders
            .par_iter()
            .map(|prefix| self.list_folder(prefix, below.ignores.clone()))
            .reduce(Listing::default, Listing::merge);
        below.merge(listing)
    }

    fn list_folder(&self, prefix: &str, mut ignores: Ignores) -> Listing<DiskFile> {
        let folder = self.root.join(prefix);
        let mut nothing = Listing::default();
        let entries = match entries(&folder) {
            Ok(entries) => entries,
            Err(error) if listing::is_gone(&error) => return nothing,
            Err(error) => {
                nothing.skip(prefix, listing::unreadable(&error));
                return nothing;
            }
        };

        let holds = |name: &str| entries.iter().any(|entry| entry.name == name.as_bytes());
        if holds(".git")
            && let Some(git) = GitDir::of(&folder)
        {
            if git.is_linked() {
                nothing.skip(prefix, "a git worktree, which has an index of its own");
                (self.on_folder)(prefix, &ignores, true);
                return nothing;
            }
            ignores.enter_repository(prefix, &folder, &git);
        } else if !ignores.in_repository() && TOOL_MARKS.into_iter().any(holds) {
            (self.on_folder)(prefix, &ignores, holds(".git"));
            return nothing;
        }
        self.list_entries(prefix, entries, ignores)
    }
}

fn entries(folder: &Path) -> io::Result<Vec<Entry<DirEntry>>> {
    let entries = fs::read_dir(folder)?.map(|entry| {
        let handle = entry?;
        let kind = match handle.file_type() {
            Ok(kind) if kind.is_dir() => EntryKind::Folder,
            Ok(kind) if kind.is_symlink() => EntryKind::Symlink,
            Ok(kind) if !kind.is_file() => EntryKind::Special,
            // If its type cannot be had, opening it will say why.
            _ => EntryKind::File,
        };
        let name = handle.file_name().into_encoded_bytes();
        Ok(Entry { name, kind, handle })
    });
    entries.collect()
}

pub struct DiskFile {
    path: PathBuf,
    bytes: u64,
    stamp: Option<Stamp>,
    /// Whether it is a hard link, and so can be written without a trace in its folder.
    pub has_other_names: bool,
}

impl DiskFile {
    /// `now` is a time from before `metadata` was taken.
    fn new(path: PathBuf, metadata: &Metadata, now: SystemTime) -> DiskFile {
        let modified = metadata.modified().unwrap_or(now);
        let (inode, changed) = inode_and_change_time(metadata).unwrap_or((0, modified));
        let nanoseconds = |time: SystemTime| since_epoch(time).as_nanos();
        let parts = [
            u128::from(metadata.len()),
            u128::from(inode),
            nanoseconds(modified),
            nanoseconds(changed),
        ];
        let stamp = Stamp(xxh3_64(parts.map(u128::to_le_bytes).as_flattened()));
        DiskFile {
            path,
            bytes: metadata.len(),
            stamp: has_settled(changed, now).then_some(stamp),
            #[cfg(unix)]
            has_other_names: std::os::unix::fs::MetadataExt::nlink(metadata) > 1,
            #[cfg(not(unix))]
            has_other_names: false,
        }
    }
}

impl Origin for DiskFile {
    fn is_same_as(&self, stored: &StoredFile) -> bool {
        self.stamp.is_some() && self.stamp == stored.stamp
    }

    fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        check_size(self.bytes, limit)?;
        let mut options = fs::File::options();
        // A checkout may have put a link there since the sweep.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW);

        let mut bytes = Vec::with_capacity(self.bytes as usize + 1);
        let file = options.read(true).open(&self.path)?;
        file.take(limit + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64, limit)?;
        Ok(bytes)
    }
}

fn has_settled(changed: SystemTime, now: SystemTime) -> bool {
    let tick = match since_epoch(changed).subsec_nanos() {
        0 => COARSE_TICK,
        _ => FINE_TICK,
    };
    now.duration_since(changed).is_ok_and(|age| age > tick)
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Unlike the time of modification, the time of change cannot be set back by a tool.
#[cfg(unix)]
pub fn inode_and_change_time(metadata: &Metadata) -> Option<(u64, SystemTime)> {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().ok()?;
    let changed = Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?);
    Some((metadata.ino(), UNIX_EPOCH.checked_add(changed)?))
}

#[cfg(not(unix))]
pub fn inode_and_change_time(_metadata: &Metadata) -> Option<(u64, SystemTime)> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(milliseconds: u64) -> SystemTime {
        UNIX_EPOCH + Duration::from_millis(milliseconds)
    }

    #[test]
    fn a_stamp_is_trusted_only_after_its_tick() {
        assert!(!has_settled(at(10_500), at(10_504)));
        assert!(has_settled(at(10_500), at(10_700)));
    }

    #[test]
    fn a_time_in_whole_seconds_has_a_long_tick() {
        assert!(!has_settled(at(10_000), at(11_900)));
        assert!(has_settled(at(10_000), at(13_100)));
    }

    #[test]
    fn a_time_in_the_future_is_never_trusted() {
        assert!(!has_settled(at(99_500), at(10_000)));
    }
}
