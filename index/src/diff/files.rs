//! The files that differ between two states, in whatever language, with their contents.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use git2::{FileMode, Oid, Repository};

use super::{Comparison, sweep};
use crate::text::{Text, size_limit};
use crate::{Index, Revision, repository};

/// Once this much text that is not code has been read, only small files of that kind still are.
/// A folder of data that git does not ignore would otherwise be held whole.
const MAX_DATA_BYTES: usize = 16 << 20;
const SMALL_FILE_BYTES: u64 = 64 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    /// Bytes that are not UTF-8 are replaced.
    pub path: String,
    /// `None` where the file does not exist.
    pub old: Option<Content>,
    pub new: Option<Content>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// Decoded as the index decodes it.
    Text { text: String, is_executable: bool },
    /// Something with no lines to show, such as a "binary file", and the id of its bytes.
    Opaque { what: &'static str, id: String },
}

/// What git records for one path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Version {
    pub id: Oid,
    pub mode: i32,
    /// Whether its bytes are in the work tree, and maybe not among git's objects.
    pub is_on_disk: bool,
}

pub(super) type Versions = BTreeMap<Vec<u8>, Version>;

impl Index {
    /// Sorted by path. A file whose line endings, encoding or outputs alone differ is not among them.
    pub fn changed_files(&self, comparison: &Comparison) -> Result<Vec<ChangedFile>> {
        let git = self.repository()?;
        let old = self.versions(&git, &comparison.old, &Versions::new())?;
        let new = self.versions(&git, &comparison.new, &old)?;

        let mut changed = Vec::new();
        let mut data_bytes = 0;
        for path in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let (old, new) = (old.get(path), new.get(path));
            if old.map(|it| (it.id, it.mode)) == new.map(|it| (it.id, it.mode)) {
                continue;
            }
            let file = self.root().join(on_disk(path));
            let path = String::from_utf8_lossy(path).into_owned();
            let is_code = rkg_languages::file_type(&path).is_some();
            let limit = match is_code || data_bytes < MAX_DATA_BYTES {
                true => size_limit(&path),
                false => SMALL_FILE_BYTES,
            };
            let read = |version| content(&git, &file, version, limit);
            let (old, new) = (old.map(read), new.map(read));
            if old != new {
                for content in old.iter().chain(&new).filter(|_| !is_code) {
                    if let Content::Text { text, .. } = content {
                        data_bytes += text.len();
                    }
                }
                changed.push(ChangedFile { path, old, new });
            }
        }
        Ok(changed)
    }

    fn versions(&self, git: &Repository, end: &super::End, base: &Versions) -> Result<Versions> {
        let tree = match &end.revision {
            Revision::Empty => return Ok(Versions::new()),
            Revision::WorkTree => return sweep::versions(git, self.root(), self.ignores(), base),
            Revision::Staged => repository::staged_tree(git)?,
            Revision::Commit(id) => git.find_commit(id.parse()?)?.tree_id(),
        };
        in_tree(git, tree).map_err(|error| {
            let cause = error.message();
            anyhow!(
                "cannot read `{}`: {cause}; {}",
                end.name,
                repository::FETCH_ALL
            )
        })
    }
}

fn in_tree(git: &Repository, top: Oid) -> Result<Versions, git2::Error> {
    let mut versions = Versions::new();
    let mut folders = vec![(Vec::new(), top)];
    while let Some((prefix, id)) = folders.pop() {
        for entry in &git.find_tree(id)? {
            let (id, mode) = (entry.id(), entry.filemode());
            let mut path = [&prefix, entry.name_bytes()].concat();
            if mode == i32::from(FileMode::Tree) {
                path.push(b'/');
                folders.push((path, id));
            } else {
                let is_on_disk = false;
                versions.insert(
                    path,
                    Version {
                        id,
                        mode,
                        is_on_disk,
                    },
                );
            }
        }
    }
    Ok(versions)
}

/// By its very bytes: with some replaced, it could be the name of a link that leads outside.
#[cfg(unix)]
fn on_disk(path: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into()
}

#[cfg(not(unix))]
fn on_disk(path: &[u8]) -> PathBuf {
    String::from_utf8_lossy(path).into_owned().into()
}

fn content(git: &Repository, path: &Path, version: &Version, limit: u64) -> Content {
    let is = |mode: FileMode| version.mode == i32::from(mode);
    let text = if is(FileMode::Commit) {
        Err("submodule")
    } else if is(FileMode::Link) {
        Err("symbolic link")
    } else {
        text(git, path, version, limit)
    };
    match text {
        Ok(text) => Content::Text {
            text,
            is_executable: is(FileMode::BlobExecutable),
        },
        Err(what) => Content::Opaque {
            what,
            id: version.id.to_string(),
        },
    }
}

/// Fails with what to call the file instead.
fn text(
    git: &Repository,
    path: &Path,
    version: &Version,
    limit: u64,
) -> Result<String, &'static str> {
    const UNREADABLE: &str = "unreadable file";
    let size = match version.is_on_disk {
        true => fs::metadata(path).map_err(|_| UNREADABLE)?.len(),
        false => {
            let header = git.odb().and_then(|odb| odb.read_header(version.id));
            header.map_err(|_| "file that is not fetched")?.0 as u64
        }
    };
    if size > limit {
        return Err("large file");
    }
    let text_of = |bytes: &[u8]| Text::of(&path.to_string_lossy(), bytes).text;
    let text = match version.is_on_disk {
        true => text_of(&fs::read(path).map_err(|_| UNREADABLE)?),
        false => text_of(git.find_blob(version.id).map_err(|_| UNREADABLE)?.content()),
    };
    let text = text.ok_or("unreadable notebook")?;
    match text.contains('\0') {
        true => Err("binary file"),
        false => Ok(text),
    }
}
