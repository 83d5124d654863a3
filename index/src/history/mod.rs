//! The commits that led to a revision, and what each changed.
//!
//! The *log* is the latest commits without the merges, each with its *edits*: the files in which
//! it differs from its parent. A *lineage* is one file through all its names. What is costly to
//! work out is cached under the ids of the objects that it came from. None of this needs the graph.

mod alterations;
mod authors;
mod lineage;
mod lines;
mod log;
mod objects;
mod outline;
mod renames;
mod source;
mod symbols;
mod trees;

use std::fmt;

use anyhow::Result;
use git2::ErrorCode;
use rkg_graph::Name;

use crate::Index;
use crate::sparse::Sparse;
pub use alterations::Alteration;
pub use authors::Authors;
use lineage::Lineages;
pub use lineage::{Lineage, LineageId, Trail};
pub use lines::LineCounts;
pub use log::{Commit, Edit};
use objects::ObjectId;
use source::Source;
pub use symbols::{SymbolBounds, SymbolCommit, SymbolLog};

/// The log of one revision. `Send + Sync`.
pub struct History {
    source: Source,
    tree: ObjectId,
    is_work_tree: bool,
    sparse: Option<Sparse>,
    commits: Vec<Commit>,
    lineages: Lineages,
    end: End,
}

/// Why a log goes no further back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    FirstCommit,
    Bound,
    ShallowClone,
}

/// The error of a repository that has no history to read.
#[derive(Debug)]
pub struct NoHistory(String);

impl fmt::Display for NoHistory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NoHistory {}

impl Index {
    /// The latest `bound` commits that lead to `at`, or to the work tree. Indexes nothing.
    pub fn history(&self, at: Option<&str>, bound: usize) -> Result<History> {
        let source = Source::open(self.root(), self.storage()?)?;
        let (tip, tree) = find_tip(&source, at)?;
        let (mut commits, end) = log::read(&source, tip, bound)?;
        let sparse = Sparse::of(&source.repository(), self.root());
        Ok(History {
            lineages: Lineages::trace(&mut commits, |path| source.tree_has(tree, path)),
            source,
            tree,
            is_work_tree: at.is_none(),
            sparse,
            commits,
            end,
        })
    }
}

/// The commit that `at` names, and its tree.
fn find_tip(source: &Source, at: Option<&str>) -> Result<(ObjectId, ObjectId), NoHistory> {
    let repository = source.repository();
    let found = match at {
        Some(name) => repository
            .revparse_single(name)
            .and_then(|object| object.peel_to_commit()),
        None => repository.head().and_then(|head| head.peel_to_commit()),
    };
    let commit = found.map_err(|error| {
        NoHistory(match at {
            None if error.code() == ErrorCode::UnbornBranch => {
                "there is no history, as this branch has no commit yet".to_owned()
            }
            _ => format!(
                "`{}` is not a commit: {}; give a branch, a tag or a commit id",
                at.unwrap_or("HEAD"),
                error.message()
            ),
        })
    })?;
    Ok((commit.id().into(), commit.tree_id().into()))
}

impl History {
    /// Newest first, and never one before its children.
    pub fn commits(&self) -> &[Commit] {
        &self.commits
    }

    pub fn end(&self) -> End {
        self.end
    }

    pub fn lineages(&self) -> impl Iterator<Item = (LineageId, &Lineage)> {
        self.lineages.iter()
    }

    pub fn lineage(&self, id: LineageId) -> &Lineage {
        self.lineages.get(id)
    }

    pub fn trail(&self, files: impl IntoIterator<Item = LineageId>) -> Trail {
        self.lineages.trail(files)
    }

    /// The file that has this path, or else the last one that had it.
    pub fn lineage_at(&self, path: &str) -> Option<LineageId> {
        let id = self.lineages.named(Name::from(path))?;
        let has_moved = self.lineage(id).path != path;
        let is_newcomer = has_moved && self.is_on_disk(path) && !self.is_committed(path);
        (!is_newcomer).then_some(id)
    }

    /// Whether the revision still has this file, and not another under its path.
    pub fn is_current(&self, id: LineageId) -> bool {
        let path = self.lineage(id).path;
        self.lineages.named(path) == Some(id) && self.exists(&path)
    }

    /// Whether the revision has a file or a folder at `path`.
    pub fn exists(&self, path: &str) -> bool {
        match self.is_work_tree {
            true => self.is_on_disk(path) || self.is_left_out(path),
            false => path.is_empty() || self.is_committed(path),
        }
    }

    fn is_on_disk(&self, path: &str) -> bool {
        self.is_work_tree && self.source.root.join(path).symlink_metadata().is_ok()
    }

    fn is_left_out(&self, path: &str) -> bool {
        let sparse = self.sparse.as_ref();
        sparse.is_some_and(|sparse| sparse.leaves_out(path)) && self.is_committed(path)
    }

    fn is_committed(&self, path: &str) -> bool {
        self.source.tree_has(self.tree, path)
    }
}
