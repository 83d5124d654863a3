//! How many lines edits added and removed.

use anyhow::Result;
use git2::{DiffOptions, Patch, Repository};
use rkg_graph::Name;
use rkg_languages::notebook::is_notebook;

use super::objects::{self, ObjectId, Unread};
use super::{Edit, History};

/// Counting stops at the commit that would pass either of these.
const MOST_BYTES: usize = 64 << 20;
const MOST_EDITS: usize = 3_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LineCounts {
    pub added: usize,
    pub removed: usize,
}

impl History {
    /// The counts for as many of `commits`, each given as some of its edits, as the bounds allow.
    /// They also stop at a blob that the clone lacks. Binary and oversized files have no lines.
    pub fn count_lines(&self, commits: &[Vec<&Edit>]) -> Result<Vec<LineCounts>> {
        let commits = &commits[..self.countable(commits)];
        let counts = self.source.cached(&commits.concat(), key, count)?;
        let mut counts = counts.into_iter();
        let total = |edits: &Vec<&Edit>| {
            let mut own = counts.by_ref().take(edits.len());
            own.try_fold(LineCounts::default(), |total, count| {
                count.map(|(added, removed)| LineCounts {
                    added: total.added + added,
                    removed: total.removed + removed,
                })
            })
        };
        Ok(commits.iter().map_while(total).collect())
    }

    fn countable(&self, commits: &[Vec<&Edit>]) -> usize {
        let repository = self.source.repository();
        let size =
            |(id, path): (_, Name)| objects::blob_cost(&repository, id, &path).unwrap_or_default();
        let (mut edits, mut bytes) = (0, 0);
        let fits = |commit: &&Vec<&Edit>| {
            edits += commit.len();
            if edits > MOST_EDITS {
                return false;
            }
            let changed = commit.iter().filter(|edit| edit.changes_content());
            bytes += changed
                .flat_map(|edit| edit.sides())
                .flatten()
                .map(size)
                .sum::<usize>();
            bytes <= MOST_BYTES
        };
        commits.iter().take_while(fits).count()
    }
}

fn key(edit: &&Edit) -> Vec<u8> {
    let [old, new] = [edit.old, edit.new].map(|id| id.map(|id| id.0).unwrap_or_default());
    let readings = edit
        .sides()
        .map(|side| side.is_some_and(|(_, path)| is_notebook(&path)).into());
    [b"l".as_slice(), &old, &new, &readings].concat()
}

fn count(repository: &Repository, edit: &&Edit) -> Option<(usize, usize)> {
    if !edit.changes_content() {
        return Some((0, 0));
    }
    let read = |(id, path): (ObjectId, Name)| objects::blob(repository, id, &path);
    let [old, new] = edit.sides().map(|side| side.map_or(Ok(Vec::new()), read));
    let (old, new) = match (old, new) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(Unread::TooLarge), _) | (_, Err(Unread::TooLarge)) => return Some((0, 0)),
        _ => return None,
    };
    let mut options = DiffOptions::new();
    let patch = Patch::from_buffers(&old, None, &new, None, Some(options.context_lines(0)));
    let (_, added, removed) = patch.ok()?.line_stats().ok()?;
    Some((added, removed))
}
