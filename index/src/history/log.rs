//! The walk from a commit back through its ancestors, reading only those that are not cached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;

use anyhow::Result;
use git2::{Oid, Repository};
use rkg_db::HistoryCache;
use rkg_graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::objects::ObjectId;
use super::source::Source;
use super::{End, LineageId, NoHistory, renames, trees};

/// A commit that changes more files than this is *sweeping*: a reformat or a new licence header
/// does not say that its files belong together.
pub(super) const SWEEPING: usize = 30;

/// A subject, a name or an address is cut to this many characters.
const LONGEST_TEXT: usize = 200;

/// Its texts are as the repository has them, and may hold anything.
#[derive(Debug, Serialize, Deserialize)]
pub struct Commit {
    pub(super) id: ObjectId,
    parents: Vec<ObjectId>,
    /// The committer's time, which orders the log.
    committed: i64,
    pub(super) author_name: String,
    pub(super) author_email: String,
    /// The author's time, in seconds since 1970.
    pub time: i64,
    pub utc_offset_minutes: i32,
    pub subject: String,
    pub edits: Vec<Edit>,
    /// How many commits of the log are newer.
    #[serde(skip)]
    pub(super) age: usize,
}

impl Commit {
    pub fn id(&self) -> String {
        self.id.to_string()
    }

    /// `None` for a first commit.
    pub fn parent(&self) -> Option<String> {
        self.parents.first().map(ObjectId::to_string)
    }

    pub fn is_sweeping(&self) -> bool {
        self.edits.len() > SWEEPING
    }

    fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// What a commit did to one file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Edit {
    pub(super) path: Name,
    pub(super) renamed_from: Option<Name>,
    /// `None` where the file was added.
    pub(super) old: Option<ObjectId>,
    /// `None` where the file was deleted.
    pub(super) new: Option<ObjectId>,
    /// Depends on the rest of the log, so it is not cached.
    #[serde(skip)]
    pub lineage: LineageId,
}

impl Edit {
    /// False for a change of name or mode alone.
    pub fn changes_content(&self) -> bool {
        self.old != self.new
    }

    /// As they were then: two for a rename.
    pub fn paths(&self) -> impl Iterator<Item = Name> {
        self.renamed_from.into_iter().chain([self.path])
    }

    pub(super) fn blobs(&self) -> impl Iterator<Item = ObjectId> {
        self.old.into_iter().chain(self.new)
    }

    /// The blob before and after, each with its path.
    pub(super) fn sides(&self) -> [Option<(ObjectId, Name)>; 2] {
        let before = self.renamed_from.unwrap_or(self.path);
        [self.old.zip(Some(before)), self.new.zip(Some(self.path))]
    }
}

/// The latest `bound` commits that are not merges.
pub fn read(source: &Source, tip: ObjectId, bound: usize) -> Result<(Vec<Commit>, End)> {
    let shallow = shallow_commits(&source.repository());
    let (mut met, end) = source.with_cache(|cache| {
        let walk = Walk {
            repository: &source.repository(),
            cache,
            shallow: &shallow,
        };
        walk.back_from(tip, bound)
    })?;

    let mut fresh: Vec<&mut Met> = met.iter_mut().filter(|met| !met.is_cached).collect();
    if !fresh.is_empty() {
        let compared = source.in_parallel(&fresh, |repository, met| {
            compare(repository, &met.commit).map_err(|error| unreadable(met.commit.id, &error))
        })?;
        let mut settled = Vec::new();
        for (met, compared) in fresh.iter_mut().zip(compared) {
            let renamed = compared?;
            met.commit.edits = renamed.edits;
            settled.extend(renamed.is_settled.then_some(&met.commit));
        }
        source.with_cache(|cache| {
            let mut commits = settled.iter();
            commits.try_for_each(|commit| cache.put(&key(commit.id), commit))
        })?;
    }

    let mut commits = children_first(met.into_iter().map(|met| met.commit).collect());
    commits.retain(|commit| !commit.is_merge());
    Ok((commits, end))
}

/// A commit that the walk came to. One that is not cached has no edits yet.
struct Met {
    commit: Commit,
    is_cached: bool,
}

struct Walk<'a> {
    repository: &'a Repository,
    cache: &'a HistoryCache,
    shallow: &'a FxHashSet<ObjectId>,
}

impl Walk<'_> {
    /// libgit2's own walk would read every ancestor in order to sort them.
    fn back_from(&self, tip: ObjectId, bound: usize) -> Result<(Vec<Met>, End)> {
        let mut end = End::FirstCommit;
        let mut seen = FxHashSet::default();
        let mut waiting = FxHashMap::default();
        let mut newest = BinaryHeap::new();
        let mut walked = Vec::new();
        let mut counted = 0;
        let mut parents = vec![tip];
        loop {
            for id in parents {
                // What such a commit changed cannot be known: it seems to add every file.
                if self.shallow.contains(&id) {
                    end = End::ShallowClone;
                } else if seen.insert(id) {
                    let met = self.meet(id)?;
                    newest.push((met.commit.committed, Reverse(seen.len()), id));
                    waiting.insert(id, met);
                }
            }
            let Some(met) = newest.pop().and_then(|(.., id)| waiting.remove(&id)) else {
                return Ok((walked, end));
            };
            if counted == bound {
                return Ok((walked, End::Bound));
            }
            counted += usize::from(!met.commit.is_merge());
            parents = met.commit.parents.clone();
            walked.push(met);
        }
    }

    fn meet(&self, id: ObjectId) -> Result<Met> {
        let cached = self.cache.get(&key(id))?;
        let is_cached = cached.is_some();
        let commit = match cached {
            Some(commit) => commit,
            None => header(self.repository, id).map_err(|error| unreadable(id, &error))?,
        };
        Ok(Met { commit, is_cached })
    }
}

fn key(id: ObjectId) -> Vec<u8> {
    [b"c".as_slice(), &id.0].concat()
}

fn header(repository: &Repository, id: ObjectId) -> Result<Commit, git2::Error> {
    let commit = repository.find_commit(id.into())?;
    let label = commit.message_encoding().ok().flatten().unwrap_or_default();
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
    let text = |bytes| {
        encoding
            .decode(bytes)
            .0
            .chars()
            .take(LONGEST_TEXT)
            .collect()
    };
    let author = commit.author();
    Ok(Commit {
        id,
        parents: commit.parent_ids().map(ObjectId::from).collect(),
        committed: commit.time().seconds(),
        author_name: text(author.name_bytes()),
        author_email: text(author.email_bytes()),
        time: author.when().seconds(),
        utc_offset_minutes: author.when().offset_minutes(),
        subject: text(commit.summary_bytes().unwrap_or_default()),
        edits: Vec::new(),
        age: 0,
    })
}

/// A merge has no edits of its own: they belong to the commits that it brings in.
fn compare(repository: &Repository, commit: &Commit) -> Result<renames::Paired, git2::Error> {
    let tree_of = |id: ObjectId| repository.find_commit(id.into()).map(|it| it.tree_id());
    let edits = match commit.parents[..] {
        [] => trees::edits(repository, None, tree_of(commit.id)?)?,
        [parent] => trees::edits(repository, Some(tree_of(parent)?), tree_of(commit.id)?)?,
        _ => Vec::new(),
    };
    Ok(renames::pair(repository, edits))
}

fn unreadable(id: ObjectId, error: &git2::Error) -> NoHistory {
    NoHistory(format!(
        "cannot read the commit {id}: {}; \
         in a partial clone, run `git fetch --refetch --no-filter`",
        error.message()
    ))
}

/// The commits whose parents a shallow clone lacks.
fn shallow_commits(repository: &Repository) -> FxHashSet<ObjectId> {
    let listed = fs::read_to_string(repository.commondir().join("shallow")).unwrap_or_default();
    let ids = listed.lines().filter_map(|line| Oid::from_str(line).ok());
    ids.map(ObjectId::from).collect()
}

/// Keeps the order, except that a commit waits for its children: clocks can be wrong, and a
/// rebase gives many commits the same second.
fn children_first(commits: Vec<Commit>) -> Vec<Commit> {
    let positions: FxHashMap<ObjectId, usize> =
        commits.iter().map(|commit| commit.id).zip(0..).collect();
    let mut children = vec![0_u32; commits.len()];
    for parent in commits.iter().flat_map(|commit| &commit.parents) {
        if let Some(&at) = positions.get(parent) {
            children[at] += 1;
        }
    }

    let mut unplaced: Vec<Option<Commit>> = commits.into_iter().map(Some).collect();
    let mut ready = BinaryHeap::from([Reverse(0)]);
    let mut ordered = Vec::new();
    while let Some(commit) = ready.pop().and_then(|at| unplaced.get_mut(at.0)?.take()) {
        for &at in commit.parents.iter().filter_map(|id| positions.get(id)) {
            children[at] -= 1;
            if children[at] == 0 {
                ready.push(Reverse(at));
            }
        }
        ordered.push(commit);
    }
    ordered
}
