//! Compares a listing with the stored files. It reads only the files that may differ, parses
//! none, and needs no lock.

use rayon::prelude::*;
use rkg_db::{Stamp, Store, StoredFile};
use rkg_graph::Name;
use rkg_languages::{FileType, notebook};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::listing::{self, Listed, Listing, Origin};
use crate::text::{Text, size_limit};
use crate::{Skipped, repository};

/// How a listing differs from a store.
pub struct Survey<'a, O> {
    /// New, or with other text. Sorted by path.
    pub changed: Vec<Changed<'a, O>>,
    /// With the same text under a new stamp.
    pub restamped: Vec<(Name, Stamp)>,
    pub removed: Vec<Name>,
    /// Sorted by path.
    pub skipped: Vec<Skipped>,
}

pub struct Changed<'a, O> {
    pub listed: &'a Listed<O>,
    pub text: String,
    /// Why nothing is to be extracted. The file is stored all the same, so that it is read once.
    pub refusal: Option<String>,
    /// As [`StoredFile::git_blob`].
    pub git_blob: Option<[u8; 20]>,
    /// As [`StoredFile::content`].
    pub content: u64,
}

enum Finding<'a, O> {
    Same,
    Restamped(Stamp),
    Changed(Changed<'a, O>),
    Gone,
    Unreadable(String),
}

impl<'a, O: Origin> Survey<'a, O> {
    /// Without a store, every file is new.
    pub fn take(listing: &'a Listing<O>, store: Option<&Store>) -> Survey<'a, O> {
        let findings: Vec<Finding<'a, O>> = listing
            .files
            .par_iter()
            .map(|listed| examine(listed, store.and_then(|store| store.file(&listed.path))))
            .collect();

        let mut survey = Survey {
            changed: Vec::new(),
            restamped: Vec::new(),
            removed: Vec::new(),
            skipped: listing.skipped.clone(),
        };
        let mut present = FxHashSet::default();
        for (listed, finding) in listing.files.iter().zip(findings) {
            match finding {
                Finding::Same => {}
                Finding::Restamped(stamp) => survey.restamped.push((listed.path, stamp)),
                Finding::Changed(changed) => survey.changed.push(changed),
                Finding::Gone => continue,
                Finding::Unreadable(reason) => {
                    survey.skipped.push(Skipped::new(&listed.path, reason));
                    continue;
                }
            }
            present.insert(listed.path);
        }

        let stored = store.map_or(&[][..], Store::files);
        let paths = stored.iter().map(|stored| stored.file.path);
        survey.removed = paths.filter(|path| !present.contains(path)).collect();
        survey.changed.sort_by_key(|changed| changed.listed.path);
        survey.skipped.sort();
        survey
    }

    /// Whether there is nothing to write.
    pub fn is_quiet(&self) -> bool {
        self.changed.is_empty() && self.restamped.is_empty() && self.removed.is_empty()
    }
}

fn examine<'a, O: Origin>(listed: &'a Listed<O>, stored: Option<&StoredFile>) -> Finding<'a, O> {
    if stored.is_some_and(|stored| listed.origin.is_same_as(stored)) {
        return Finding::Same;
    }
    let bytes = match listed.origin.read(size_limit(&listed.path)) {
        Ok(bytes) => bytes,
        Err(error) if listing::is_gone(&error) => return Finding::Gone,
        Err(error) => return Finding::Unreadable(listing::unreadable(&error)),
    };

    let Text { text, refusal } = Text::of(&listed.path, &bytes);
    let text = text.unwrap_or_default();
    let content = content_hash(listed.file_type, &text, refusal.as_deref());
    if stored.is_some_and(|stored| stored.content == content) {
        return listed
            .origin
            .stamp()
            .map_or(Finding::Same, Finding::Restamped);
    }
    // Git has most files with the line ends of their text, and a notebook with its outputs.
    let committed = match listed.file_type == notebook::FILE_TYPE {
        true => &bytes,
        false => text.as_bytes(),
    };
    Finding::Changed(Changed {
        git_blob: repository::blob_id(committed),
        listed,
        refusal,
        text,
        content,
    })
}

fn content_hash(file_type: FileType, text: &str, refusal: Option<&str>) -> u64 {
    let mut hasher = Xxh3Default::new();
    let parts = [file_type.language.as_str(), file_type.syntax, text];
    for part in parts.into_iter().chain(refusal) {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    }
    hasher.digest()
}

/// A hash of a file's path and content.
pub fn version(stored: &StoredFile) -> u64 {
    xxh3_64_with_seed(stored.file.path.as_bytes(), stored.content)
}

/// A hash of every file's path and content, from which all else in a store follows.
pub fn content_identity(store: &Store) -> u64 {
    let mut hasher = Xxh3Default::new();
    for stored in store.files() {
        hasher.update(&version(stored).to_le_bytes());
    }
    hasher.digest()
}
