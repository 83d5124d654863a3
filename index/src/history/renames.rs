//! Pairs the files that a commit deleted with those that it added.
//!
//! No blob is read unless the commit does both, and ids alone have left some of each unpaired.

use std::cmp::Reverse;

use git2::Repository;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Edit;
use super::objects::{self, ObjectId, Unread};

/// The share of the larger file that both must have, in percent. Git's default is the same.
const LEAST_LIKENESS: usize = 50;

/// With more pairs than this, only files with the same name are compared, and no more than this.
const MOST_PAIRS: usize = 2_500;

/// The id of the empty blob. That two files are empty does not relate them.
const EMPTY: ObjectId =
    ObjectId(*b"\xe6\x9d\xe2\x9b\xb2\xd1\xd6\x43\x4b\x8b\x29\xae\x77\x5a\xd8\xc2\xe4\x8c\x53\x91");

pub struct Paired {
    pub edits: Vec<Edit>,
    /// False if a blob was absent, so that a later try may find more.
    pub is_settled: bool,
}

/// A deleted file and an added one, as positions in the edits.
type Pair = (usize, usize);

pub fn pair(repository: &Repository, edits: Vec<Edit>) -> Paired {
    let mut pairing = Pairing {
        is_taken: vec![false; edits.len()],
        edits,
    };
    pairing.join_equal(|edit| Some((edit.blobs().next(), file_name(edit))));
    pairing.join_equal(|edit| edit.blobs().find(|&id| id != EMPTY));
    let is_settled = pairing.join_alike(repository);

    let mut edits = pairing.edits;
    let mut is_taken = pairing.is_taken.into_iter();
    edits.retain(|_| is_taken.next() == Some(false));
    Paired { edits, is_settled }
}

struct Pairing {
    edits: Vec<Edit>,
    /// Marks the deletions that have become part of a rename.
    is_taken: Vec<bool>,
}

impl Pairing {
    fn is_deletion(&self, at: usize) -> bool {
        self.edits[at].new.is_none() && !self.is_taken[at]
    }

    fn is_addition(&self, at: usize) -> bool {
        self.edits[at].old.is_none()
    }

    fn join(&mut self, (deleted, added): Pair) {
        if self.is_deletion(deleted) && self.is_addition(added) {
            self.is_taken[deleted] = true;
            self.edits[added].renamed_from = Some(self.edits[deleted].path);
            self.edits[added].old = self.edits[deleted].old;
        }
    }

    /// The deletions and additions that are left, gathered by `key`, in the order of the edits.
    fn groups<K: Eq + std::hash::Hash>(
        &self,
        key: impl Fn(&Edit) -> Option<K>,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: FxHashMap<K, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        for (at, edit) in self.edits.iter().enumerate() {
            match key(edit) {
                Some(key) if self.is_deletion(at) => groups.entry(key).or_default().0.push(at),
                Some(key) if self.is_addition(at) => groups.entry(key).or_default().1.push(at),
                _ => {}
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_unstable();
        groups
    }

    fn join_equal<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(&Edit) -> Option<K>) {
        for (deleted, added) in self.groups(key) {
            deleted.into_iter().zip(added).for_each(|it| self.join(it));
        }
    }

    fn candidates(&self) -> Vec<Pair> {
        let mut groups = self.groups(|_| Some(()));
        let is_large =
            |(deleted, added): &(Vec<_>, Vec<_>)| deleted.len() * added.len() > MOST_PAIRS;
        if groups.iter().any(is_large) {
            groups = self.groups(|edit| Some(file_name(edit)));
            groups.sort_by_key(|(deleted, added)| deleted.len() * added.len());
        }
        let pairs = groups.iter().flat_map(|(deleted, added)| {
            let with_each = |&one| added.iter().map(move |&other| (one, other));
            deleted.iter().flat_map(with_each)
        });
        pairs.take(MOST_PAIRS).collect()
    }

    /// Returns whether every blob was there.
    fn join_alike(&mut self, repository: &Repository) -> bool {
        let mut contents: FxHashMap<usize, Result<Content, Unread>> = FxHashMap::default();
        let mut alike = Vec::new();
        for (deleted, added) in self.candidates() {
            for at in [deleted, added] {
                contents.entry(at).or_insert_with(|| {
                    let id = self.edits[at].blobs().next().ok_or(Unread::Absent)?;
                    let bytes = objects::blob(repository, id, &self.edits[at].path);
                    bytes.map(|bytes| Content::of(&bytes))
                });
            }
            if let (Ok(old), Ok(new)) = (&contents[&deleted], &contents[&added]) {
                let has_other_name =
                    file_name(&self.edits[deleted]) != file_name(&self.edits[added]);
                alike.push((Reverse(old.likeness(new)), has_other_name, (deleted, added)));
            }
        }
        alike.retain(|(likeness, ..)| likeness.0 >= LEAST_LIKENESS);
        alike.sort_unstable();
        for (.., pair) in alike {
            self.join(pair);
        }
        let mut contents = contents.values();
        !contents.any(|content| matches!(content, Err(Unread::Absent)))
    }
}

fn file_name(edit: &Edit) -> &'static str {
    let path = edit.path.as_str();
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A file as a bag of lines, without the spaces around them.
struct Content {
    /// From a line's hash to the bytes of all the lines that have it.
    lines: FxHashMap<u64, usize>,
    bytes: usize,
}

impl Content {
    fn of(text: &[u8]) -> Content {
        let mut lines: FxHashMap<u64, usize> = FxHashMap::default();
        for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
            *lines.entry(xxh3_64(line)).or_default() += line.len();
        }
        Content {
            bytes: lines.values().sum(),
            lines,
        }
    }

    /// In percent.
    fn likeness(&self, other: &Content) -> usize {
        let larger = self.bytes.max(other.bytes).max(1);
        if self.bytes.min(other.bytes) * 100 / larger < LEAST_LIKENESS {
            return 0;
        }
        let lines = self.lines.iter();
        let shared = lines.filter_map(|(line, bytes)| Some(bytes.min(other.lines.get(line)?)));
        shared.sum::<usize>() * 100 / larger
    }
}
