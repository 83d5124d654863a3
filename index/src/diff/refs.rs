//! From the names that a user types to the two states to compare.

use anyhow::{Context, Result, bail, ensure};
use git2::{ErrorCode, Oid, Repository};

use crate::{Index, Revision, repository};

/// The usual names of a default branch, for a clone that does not record its own.
const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];

/// The newer state of a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Head<'a> {
    WorkTree,
    Staged,
    Commit(&'a str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    pub old: End,
    pub new: End,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct End {
    /// What to call it.
    pub name: String,
    /// A commit here has its full id, so a ref that moves does not move it.
    pub revision: Revision,
}

impl End {
    fn new(name: &str, revision: Revision) -> End {
        let name = name.to_owned();
        End { name, revision }
    }

    fn commit(name: &str, id: Oid) -> End {
        End::new(name, Revision::Commit(id.to_string()))
    }
}

impl Index {
    /// `head` against its merge base with `base`. Without one, the staged tree is compared with
    /// `HEAD`, and anything else with the default branch.
    pub fn compare(&self, base: Option<&str>, head: Head<'_>) -> Result<Comparison> {
        let git = self.repository()?;
        let (new, tip) = match head {
            Head::WorkTree => (End::new("work tree", Revision::WorkTree), None),
            Head::Staged => (End::new("staged", Revision::Staged), None),
            Head::Commit(name) => (End::commit(name, find(&git, name)?), Some(name)),
        };
        let is_unborn = git
            .head()
            .is_err_and(|error| error.code() == ErrorCode::UnbornBranch);
        let old = match (base, tip) {
            (None, None) if is_unborn => End::new("nothing", Revision::Empty),
            (None, _) if head == Head::Staged => End::commit("HEAD", find(&git, "HEAD")?),
            (None, _) => fork_from_default(&git, tip.unwrap_or("HEAD"))?,
            (Some(base), _) => End::commit(base, fork(&git, base, tip.unwrap_or("HEAD"))?),
        };
        Ok(Comparison { old, new })
    }

    /// `A..B` or `A...B`, as `git diff` reads them.
    pub fn compare_range(&self, range: &str) -> Result<Comparison> {
        if let Some((base, tip)) = range.split_once("...") {
            return self.compare(Some(or_head(base)), Head::Commit(or_head(tip)));
        }
        let (old, new) = range.split_once("..").with_context(|| {
            format!("`{range}` is not a range: write A..B, or {range}~..{range} for one commit")
        })?;
        let git = self.repository()?;
        let end = |name| find(&git, name).map(|id| End::commit(name, id));
        Ok(Comparison {
            old: end(or_head(old))?,
            new: end(or_head(new))?,
        })
    }

    /// When a commit was made, in seconds since 1970.
    pub fn commit_time(&self, id: &str) -> Result<i64> {
        let git = self.repository()?;
        Ok(git.find_commit(find(&git, id)?)?.time().seconds())
    }

    pub(super) fn repository(&self) -> Result<Repository> {
        let root = self.root().display();
        ensure!(
            self.is_git(),
            "{root} is not a git work tree, so there is nothing to compare it with; run `git init`"
        );
        repository::open_or_explain(self.root())
    }
}

fn or_head(name: &str) -> &str {
    if name.is_empty() { "HEAD" } else { name }
}

fn find(git: &Repository, name: &str) -> Result<Oid> {
    let found = git.revparse_single(name);
    match found.and_then(|object| object.peel_to_commit()) {
        Ok(commit) => Ok(commit.id()),
        Err(_) if git.is_shallow() => bail!(
            "`{name}` is not a commit in this shallow clone; fetch it with \
             `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
        ),
        Err(error) => bail!(
            "`{name}` is not a commit: {}; give a branch, a tag or a commit id",
            error.message()
        ),
    }
}

fn fork(git: &Repository, base: &str, tip: &str) -> Result<Oid> {
    match git.merge_base(find(git, base)?, find(git, tip)?) {
        Ok(id) => Ok(id),
        Err(_) if git.is_shallow() => bail!(
            "this shallow clone does not reach the merge base of `{base}` and `{tip}`; \
             fetch it with `git fetch --unshallow`"
        ),
        Err(_) => bail!(
            "`{base}` and `{tip}` share no history; give another --base, \
             or compare them with --range {base}..{tip}"
        ),
    }
}

fn fork_from_default(git: &Repository, tip: &str) -> Result<End> {
    let mut forks = Vec::new();
    for branch in default_branch(git) {
        forks.push((fork(git, &branch, tip)?, branch));
    }
    // Work may have branched from commits that are not pushed yet, or not pulled yet.
    let newest = forks.into_iter().reduce(|best, other| {
        let is_newer = git.graph_descendant_of(other.0, best.0).unwrap_or(false);
        if is_newer { other } else { best }
    });
    match newest {
        Some((id, branch)) => Ok(End::commit(&branch, id)),
        // Comparing a commit with itself would pass any check.
        None if git.is_shallow() => bail!(
            "this shallow clone has no default branch to compare with; fetch it with \
             `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or give --base"
        ),
        None => Ok(End::commit(tip, find(git, tip)?)),
    }
}

/// The default branch's copies, remote and local. While it is checked out only the remote one
/// counts, so that commits which are not pushed are under review.
fn default_branch(git: &Repository) -> Vec<String> {
    let target = |name: &str, prefix: &str| {
        let reference = git.find_reference(name).ok()?;
        let target = reference.symbolic_target().ok()??;
        Some(target.strip_prefix(prefix)?.to_owned())
    };
    let recorded = target("refs/remotes/origin/HEAD", "refs/remotes/origin/");
    let current = target("HEAD", "refs/heads/");
    let exists = |name: String| git.find_reference(&name).is_ok();
    for name in recorded.as_deref().into_iter().chain(TRUNKS) {
        let mut copies = Vec::new();
        if exists(format!("refs/remotes/origin/{name}")) {
            copies.push(format!("origin/{name}"));
        }
        let is_wanted = copies.is_empty() || current.as_deref() != Some(name);
        if is_wanted && exists(format!("refs/heads/{name}")) {
            copies.push(name.to_owned());
        }
        if !copies.is_empty() {
            return copies;
        }
    }
    Vec::new()
}
