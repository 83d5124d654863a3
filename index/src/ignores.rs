//! The ignore rules in force in one folder.
//!
//! `.rkgignore` outranks git's rules, so `!name` there brings back what git ignores. Within each
//! of the two, the nearest file that has something to say about a path decides.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::git_dir::GitDir;
use crate::text::decode;

pub const GIT_IGNORE: &str = ".gitignore";
pub const RKG_IGNORE: &str = ".rkgignore";

#[derive(Clone, Default)]
pub struct Ignores {
    /// Outermost first.
    git: Vec<Rules>,
    own: Vec<Rules>,
    /// The user's rules, which hold from the top of each repository.
    user: Option<Arc<Gitignore>>,
    in_repository: bool,
}

#[derive(Clone)]
struct Rules {
    /// The length of the path of the folder that they hold from, with its final `/`.
    prefix: usize,
    patterns: Arc<Gitignore>,
}

impl Ignores {
    pub fn at_root(root: &Path, user_excludes: Option<&Path>) -> Ignores {
        let user = user_excludes.and_then(read);
        let mut ignores = Ignores {
            user: user.clone(),
            ..Ignores::default()
        };
        match GitDir::of(root) {
            Some(git) => ignores.enter_repository("", root, &git),
            None => ignores.git.extend(user.map(|patterns| Rules {
                prefix: 0,
                patterns,
            })),
        }
        ignores
    }

    /// Git's rules stop at the edge of a repository, and those of `.rkgignore` do not.
    pub fn enter_repository(&mut self, prefix: &str, top: &Path, git: &GitDir) {
        let user = match git.configured_excludes() {
            Some(path) => read(&top.join(path)),
            None => self.user.clone(),
        };
        let prefix = prefix.len();
        let rules = user.into_iter().chain(read(&git.exclude_file()));
        self.git = rules.map(|patterns| Rules { prefix, patterns }).collect();
        self.in_repository = true;
    }

    /// Adds the ignore file `name` of the folder at `prefix`.
    pub fn add(&mut self, prefix: &str, name: &str, bytes: &[u8]) {
        let list = match name {
            RKG_IGNORE => &mut self.own,
            _ => &mut self.git,
        };
        let prefix = prefix.len();
        list.extend(compile(bytes).map(|patterns| Rules { prefix, patterns }));
    }

    /// Whether the folder is inside a git work tree, where people say what to ignore.
    pub fn in_repository(&self) -> bool {
        self.in_repository
    }

    /// `Some(true)` if a rule ignores `path`, and `Some(false)` if one asks for it with `!`.
    pub fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let mut nearest_first = self.own.iter().rev().chain(self.git.iter().rev());
        nearest_first.find_map(|rules| {
            match rules.patterns.matched(&path[rules.prefix..], is_folder) {
                Match::None => None,
                Match::Ignore(_) => Some(true),
                Match::Whitelist(_) => Some(false),
            }
        })
    }
}

fn read(path: &Path) -> Option<Arc<Gitignore>> {
    compile(&fs::read(path).ok()?)
}

/// `None` if the text has no pattern.
pub fn compile(bytes: &[u8]) -> Option<Arc<Gitignore>> {
    // With "." as its root, the matcher takes paths as they are given.
    let mut builder = GitignoreBuilder::new(".");
    for line in decode(bytes).lines() {
        // Git too lets a malformed pattern match nothing.
        let _ = builder.add_line(None, line);
    }
    let patterns = builder.build().ok()?;
    (!patterns.is_empty()).then(|| Arc::new(patterns))
}
