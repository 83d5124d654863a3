//! Git's objects, by id.

use std::fmt;

use git2::{Oid, Repository};
use rkg_languages::notebook::is_notebook;
use serde::{Deserialize, Serialize};

use crate::text::{Text, size_limit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(pub [u8; 20]);

impl From<Oid> for ObjectId {
    fn from(id: Oid) -> ObjectId {
        // libgit2 opens only repositories whose ids have this length.
        ObjectId(id.as_bytes().try_into().unwrap_or_default())
    }
}

impl From<ObjectId> for Oid {
    fn from(id: ObjectId) -> Oid {
        Oid::from_bytes(&id.0).unwrap_or(Oid::ZERO_SHA1)
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Oid::from(*self).fmt(formatter)
    }
}

/// Why a blob is not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unread {
    TooLarge,
    /// As in a partial clone, which may fetch it later.
    Absent,
}

/// The work of reading a blob of the file at `path`, in bytes of source. Most of a notebook is
/// outputs, which are passed over far faster than source is parsed.
pub fn blob_cost(repository: &Repository, id: ObjectId, path: &str) -> Result<usize, Unread> {
    const OUTPUTS_PER_SOURCE: usize = 16;

    let header = repository.odb().and_then(|all| all.read_header(id.into()));
    let (bytes, _) = header.map_err(|_| Unread::Absent)?;
    match is_notebook(path) {
        _ if bytes as u64 > size_limit(path) => Err(Unread::TooLarge),
        true => Ok(bytes / OUTPUTS_PER_SOURCE),
        false => Ok(bytes),
    }
}

/// The bytes of a blob of the file at `path`, or for a notebook those of its text.
pub fn blob(repository: &Repository, id: ObjectId, path: &str) -> Result<Vec<u8>, Unread> {
    blob_cost(repository, id, path)?;
    let blob = repository.find_blob(id.into());
    let blob = blob.map_err(|_| Unread::Absent)?;
    if !is_notebook(path) {
        return Ok(blob.content().to_owned());
    }
    let text = Text::of(path, blob.content()).text;
    Ok(text.unwrap_or_default().into_bytes())
}
