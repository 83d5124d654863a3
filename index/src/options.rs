//! What opening an index takes from its caller and from the user's environment.

use std::path::PathBuf;

use etcetera::BaseStrategy;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Lets the root be the home folder or the top of the file system, as `rkg init` asks.
    pub allow_any_root: bool,
    pub home: Option<PathBuf>,
    /// Holds the indexes that cannot be kept in their repositories.
    pub cache: Option<PathBuf>,
    /// Holds the marks and coverage that cannot be kept in their repositories.
    pub data: Option<PathBuf>,
    /// The user's own ignore file for every repository: git's `core.excludesFile`.
    pub git_excludes: Option<PathBuf>,
}

impl Options {
    /// The folders and settings of the user who runs this process.
    pub fn from_environment() -> Options {
        let folders = etcetera::choose_base_strategy().ok();
        Options {
            allow_any_root: false,
            home: etcetera::home_dir().ok(),
            cache: folders.as_ref().map(|it| it.cache_dir().join("rkg")),
            data: folders.as_ref().map(|it| it.data_dir().join("rkg")),
            git_excludes: ignore::gitignore::gitconfig_excludes_path(),
        }
    }

    /// Takes nothing from the environment, so that a test never touches the real home folder.
    pub fn isolated() -> Options {
        Options::default()
    }
}
