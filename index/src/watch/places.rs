//! Which folders are watched, and which file systems can be believed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use notify::PathOp;

use crate::git_dir::GitDir;
use crate::ignores::Ignores;
use crate::storage::{FOLDER, Storage};

/// inotify takes one folder at a time, and puts the events of all of them in one queue, in order.
/// The other systems watch a whole tree for the price of a folder, but promise no such order.
const IS_INOTIFY: bool = cfg!(target_os = "linux");

/// The folders that a sweep read, as its paths for them, with their rules. Parents come first.
pub type Folders = BTreeMap<String, Ignores>;

/// What is watched besides the folders of the work tree. Each exists, with its links resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Places {
    pub root: PathBuf,
    /// Where cookies are written. Without it there is no barrier, and every listing is a sweep.
    pub cookies: Option<PathBuf>,
    /// The folders of `HEAD`, the staged tree, packed refs, settings and excludes.
    pub git: Vec<PathBuf>,
    pub refs: Option<PathBuf>,
    /// The folder of `state.db`.
    pub state: Option<PathBuf>,
}

impl Places {
    /// Git and `state.db` do not change a listing, so they are watched only for a listener.
    pub fn find(root: &Path, storage: &Storage, has_listener: bool) -> Places {
        let is_own_storage = storage.notice().is_none();
        // A folder of their own keeps the database's many writes out of the queue.
        let cookies = root.join(FOLDER).join("cookies");
        let has_cookies = IS_INOTIFY
            && is_own_storage
            && is_local(root)
            && (cookies.is_dir() || fs::create_dir(&cookies).is_ok() || cookies.is_dir());
        let mut places = Places {
            root: root.to_owned(),
            cookies: has_cookies.then_some(cookies),
            git: Vec::new(),
            refs: None,
            state: None,
        };
        if !has_listener {
            return places;
        }

        let existing = |folder: PathBuf| folder.canonicalize().ok();
        let Some(git) = GitDir::of(root) else {
            places.state = existing(root.join(FOLDER)).filter(|_| is_own_storage);
            return places;
        };
        let (own, common) = (git.path(), git.common());
        let folders = [
            own.to_owned(),
            common.clone(),
            own.join("reftable"),
            common.join("reftable"),
            common.join("info"),
        ];
        places.git.extend(folders.into_iter().filter_map(existing));
        places.git.dedup();
        places.refs = existing(common.join("refs"));
        places.state = existing(git.own_folder());
        places
    }

    /// A parent is watched before its children, so that none is replaced unseen in between.
    pub fn watches(&self, folders: &Folders) -> Vec<PathOp> {
        let mut watches: Vec<PathOp> = match IS_INOTIFY {
            true => folders
                .keys()
                .map(|prefix| PathOp::watch_non_recursive(self.path_of(prefix)))
                .collect(),
            false => vec![PathOp::watch_recursive(&self.root)],
        };
        let flat = self.git.iter().chain(&self.state).chain(&self.cookies);
        let flat = flat.map(PathOp::watch_non_recursive);
        let others = flat.chain(self.refs.iter().map(PathOp::watch_recursive));
        watches.extend(others.filter(|it| IS_INOTIFY || !it.as_path().starts_with(&self.root)));
        watches
    }

    pub fn path_of(&self, prefix: &str) -> PathBuf {
        self.root.join(prefix).components().collect()
    }
}

/// Whether only this machine can write there. On a network or a virtual machine's shared folder,
/// a cookie's event arrives as usual, and another machine's writes cause none.
#[cfg(target_os = "linux")]
pub fn is_local(folder: &Path) -> bool {
    const XFS: u32 = 0x5846_5342;
    const ZFS: u32 = 0x2fc1_2fc1;
    const LOCAL: [u32; 8] = [
        libc::BCACHEFS_SUPER_MAGIC as u32,
        libc::BTRFS_SUPER_MAGIC as u32,
        libc::EXT4_SUPER_MAGIC as u32,
        libc::F2FS_SUPER_MAGIC as u32,
        libc::OVERLAYFS_SUPER_MAGIC as u32,
        libc::TMPFS_MAGIC as u32,
        XFS,
        ZFS,
    ];

    rustix::fs::statfs(folder).is_ok_and(|facts| LOCAL.contains(&(facts.f_type as u32)))
}

/// No listing is kept here, so a wrong guess only delays a listener.
#[cfg(not(target_os = "linux"))]
pub fn is_local(_folder: &Path) -> bool {
    true
}
