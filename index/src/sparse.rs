//! What a sparse checkout leaves out. Such a file is not on disk, yet it is not deleted.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use git2::Repository;
use ignore::gitignore::Gitignore;

use crate::git_dir::GitDir;
use crate::ignores::compile;
use crate::{Index, repository};

pub struct Sparse {
    root: PathBuf,
    /// These match what is checked out. Git's index says the same, but libgit2 cannot read a
    /// sparse one.
    patterns: Arc<Gitignore>,
}

impl Sparse {
    /// `None` for a whole checkout.
    pub fn of(git: &Repository, root: &Path) -> Option<Sparse> {
        let bytes = fs::read(GitDir::of(root)?.sparse_patterns_file()).ok()?;
        if !git.config().ok()?.get_bool("core.sparseCheckout").ok()? {
            return None;
        }
        Some(Sparse {
            root: root.to_owned(),
            patterns: compile(&bytes).unwrap_or_else(|| Gitignore::empty().into()),
        })
    }

    pub fn leaves_out(&self, path: &str) -> bool {
        let mut nearest_first = Path::new(path).ancestors().enumerate();
        let is_wanted = nearest_first.find_map(|(level, path)| {
            let verdict = self.patterns.matched(path, level > 0);
            (!verdict.is_none() && !path.as_os_str().is_empty()).then(|| verdict.is_ignore())
        });
        is_wanted != Some(true) && self.root.join(path).symlink_metadata().is_err()
    }
}

impl Index {
    /// Whether the work tree holds only a part of its commit.
    pub fn is_sparse(&self) -> bool {
        repository::open(self.root()).is_ok_and(|git| Sparse::of(&git, self.root()).is_some())
    }
}
