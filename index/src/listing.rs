//! Which files belong in the graph. The work tree and a commit are walked by the same rules, so
//! that a commit lists exactly what a checkout of it would.

use std::io;

use rkg_db::{Stamp, StoredFile};
use rkg_graph::Name;
use rkg_languages::FileType;

use crate::Skipped;
use crate::ignores::{GIT_IGNORE, Ignores, RKG_IGNORE};
use crate::storage::FOLDER;
use crate::text::MAX_FILE_BYTES;

/// A deeper folder is skipped, which bounds the walk's recursion.
const MAX_DEPTH: usize = 128;

/// Where Jupyter keeps a copy of each file that it saves.
const CHECKPOINTS: &str = ".ipynb_checkpoints";

/// Where the bytes of a listed file come from.
pub trait Origin: Sync {
    /// Whether it is known, without reading, to have the text of `stored`.
    fn is_same_as(&self, stored: &StoredFile) -> bool;

    /// What will vouch for the bytes that are read next, if anything can.
    fn stamp(&self) -> Option<Stamp>;

    /// Fails for a file over `limit` bytes.
    fn read(&self, limit: u64) -> io::Result<Vec<u8>>;
}

pub struct Listing<O> {
    pub files: Vec<Listed<O>>,
    pub skipped: Vec<Skipped>,
}

pub struct Listed<O> {
    pub path: Name,
    pub file_type: FileType,
    pub origin: O,
}

impl<O> Default for Listing<O> {
    fn default() -> Listing<O> {
        Listing {
            files: Vec::new(),
            skipped: Vec::new(),
        }
    }
}

impl<O> Listing<O> {
    pub fn skip(&mut self, path: &str, reason: impl ToString) {
        let path = path.trim_end_matches('/');
        self.skipped.push(Skipped::new(path, reason));
    }

    pub fn merge(mut self, mut other: Listing<O>) -> Listing<O> {
        self.files.append(&mut other.files);
        self.skipped.append(&mut other.skipped);
        self
    }
}

/// One name in a folder, with whatever `handle` its tree needs to open it.
pub struct Entry<H> {
    pub name: Vec<u8>,
    pub kind: EntryKind,
    pub handle: H,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Symlink,
    /// A pipe, a socket or a device.
    Special,
}

/// The folders to walk next.
pub struct Subfolders<H> {
    /// Each with its path, which ends in `/`.
    pub folders: Vec<(String, H)>,
    pub ignores: Ignores,
}

/// Lists the files among the `entries` of the folder at `prefix`, which is empty or ends in `/`.
pub fn sift<H, O: Origin>(
    listing: &mut Listing<O>,
    prefix: &str,
    entries: Vec<Entry<H>>,
    mut ignores: Ignores,
    open: impl Fn(&str, &H) -> io::Result<O>,
) -> Subfolders<H> {
    for name in [GIT_IGNORE, RKG_IGNORE] {
        // Like git, this does not follow an ignore file that is a link.
        let is_rules =
            |entry: &&Entry<H>| entry.kind == EntryKind::File && entry.name == name.as_bytes();
        let Some(entry) = entries.iter().find(is_rules) else {
            continue;
        };
        let path = format!("{prefix}{name}");
        match open(&path, &entry.handle).and_then(|origin| origin.read(MAX_FILE_BYTES)) {
            Ok(bytes) => ignores.add(prefix, name, &bytes),
            Err(error) => listing.skip(&path, unreadable(&error)),
        }
    }

    let mut folders = Vec::new();
    for entry in entries {
        let name = String::from_utf8_lossy(&entry.name);
        let path = [prefix, &name].concat();
        let is_folder = entry.kind == EntryKind::Folder;
        let file_type = (!is_folder)
            .then(|| rkg_languages::file_type(&path))
            .flatten();
        if !is_folder && file_type.is_none() || name == ".git" || name == FOLDER {
            continue;
        }
        let is_dependency = || !ignores.in_repository() && holds_dependencies(&name);
        let is_left_out = || is_folder && (name == CHECKPOINTS || is_dependency());
        if ignores
            .verdict(&path, is_folder)
            .unwrap_or_else(is_left_out)
        {
            continue;
        }

        if name.as_bytes() != entry.name {
            listing.skip(&path, "its name is not UTF-8");
            continue;
        }
        match (entry.kind, file_type) {
            (EntryKind::Symlink, _) => listing.skip(&path, "symbolic links are not followed"),
            (EntryKind::Special, _) => listing.skip(&path, "not a regular file"),
            (_, Some(file_type)) => match open(&path, &entry.handle) {
                Ok(origin) => listing.files.push(Listed {
                    path: Name::from(&path),
                    file_type,
                    origin,
                }),
                Err(error) if is_gone(&error) => {}
                Err(error) => listing.skip(&path, unreadable(&error)),
            },
            _ if prefix.matches('/').count() >= MAX_DEPTH => {
                listing.skip(&path, format!("more than {MAX_DEPTH} folders deep"));
            }
            _ => folders.push((path + "/", entry.handle)),
        }
    }
    Subfolders { folders, ignores }
}

fn holds_dependencies(folder: &str) -> bool {
    matches!(folder, "node_modules" | "site-packages" | "__pycache__")
}

/// A file that was deleted after its folder was read is simply not there.
pub fn is_gone(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}

pub fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::FileTooLarge => error.to_string(),
        _ => format!("cannot be read: {error}"),
    }
}
