//! Lists the files of a commit or of the staged tree, with those of their submodules' commits.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow, ensure};
use git2::{FileMode, OdbLookupFlags, Oid, Repository};
use rkg_db::{Stamp, StoredFile};

use crate::git_dir::GitDir;
use crate::ignores::Ignores;
use crate::listing::{self, Entry, EntryKind, Listing, Origin};
use crate::repository::{FETCH_ALL, open, open_or_explain, staged_tree};
use crate::sparse::Sparse;
use crate::text::check_size;

/// The full id of the commit that `name` leads to, and its files.
pub fn list(root: &Path, name: &str, ignores: &Ignores) -> Result<(String, Listing<Blob>)> {
    let repository = open_or_explain(root)?;
    let (id, tree) = repository
        .revparse_single(name)
        .and_then(|object| object.peel_to_commit())
        .map(|commit| (commit.id(), commit.tree_id()))
        .map_err(|error| {
            let cause = error.message();
            anyhow!("`{name}` is not a commit: {cause}; give a branch, a tag or a commit id")
        })?;

    let mut walk = Walk {
        root,
        listing: Listing::default(),
    };
    let objects = Objects::new(repository);
    walk.list_tree(&objects, tree, "", ignores.clone())
        .map_err(|error| anyhow!("cannot read `{name}`: {}; {FETCH_ALL}", error.message()))?;
    check_fetched(&objects, root, &walk.listing, name)?;
    Ok((id.to_string(), walk.listing))
}

/// A graph without the files that a partial clone lacks would give wrong answers. Those that a
/// sparse checkout leaves out are skipped and named instead, as the work tree lacks them too.
fn check_fetched(
    objects: &Objects,
    root: &Path,
    listing: &Listing<Blob>,
    name: &str,
) -> Result<()> {
    let sparse = {
        let repository = objects.lock();
        let config = repository.config()?;
        let mut promisors = config.entries(Some(r"^remote\..*\.promisor$"))?;
        if promisors.next().is_none() {
            return Ok(());
        }
        Sparse::of(&repository, root)
    };
    for file in &listing.files {
        let is_left_out = || sparse.as_ref().is_some_and(|it| it.leaves_out(&file.path));
        ensure!(
            file.origin.is_fetched() || is_left_out(),
            "this partial clone lacks {} as it is in `{name}`; \
             `git diff --stat {name}` fetches what is needed",
            file.path
        );
    }
    Ok(())
}

/// The files that are staged.
pub fn list_staged(root: &Path, ignores: &Ignores) -> Result<Listing<Blob>> {
    let repository = open_or_explain(root)?;
    let tree = staged_tree(&repository)?;
    let mut walk = Walk {
        root,
        listing: Listing::default(),
    };
    walk.list_tree(&Objects::new(repository), tree, "", ignores.clone())?;
    Ok(walk.listing)
}

/// A repository that threads take turns to read.
#[derive(Clone)]
struct Objects(Arc<Mutex<Repository>>);

impl Objects {
    fn new(repository: Repository) -> Objects {
        Objects(Arc::new(Mutex::new(repository)))
    }

    fn lock(&self) -> MutexGuard<'_, Repository> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn entries(&self, tree: Oid) -> Result<Vec<Entry<Object>>, git2::Error> {
        let repository = self.lock();
        let tree = repository.find_tree(tree)?;
        let entries = tree.iter().map(|entry| {
            let is = |mode: FileMode| entry.filemode() == i32::from(mode);
            let is_submodule = is(FileMode::Commit);
            let kind = if is_submodule || is(FileMode::Tree) {
                EntryKind::Folder
            } else if is(FileMode::Link) {
                EntryKind::Symlink
            } else {
                EntryKind::File
            };
            Entry {
                name: entry.name_bytes().to_owned(),
                kind,
                handle: Object {
                    id: entry.id(),
                    is_submodule,
                },
            }
        });
        // Git refuses to check these out, and they would give paths that lead out of the root.
        let is_plain = |name: &[u8]| name != b"." && name != b".." && !name.contains(&b'/');
        let mut entries: Vec<_> = entries.filter(|entry| is_plain(&entry.name)).collect();
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        entries.dedup_by(|one, other| one.name == other.name);
        Ok(entries)
    }
}

struct Object {
    id: Oid,
    is_submodule: bool,
}

struct Walk<'a> {
    root: &'a Path,
    listing: Listing<Blob>,
}

impl Walk<'_> {
    fn list_tree(
        &mut self,
        objects: &Objects,
        tree: Oid,
        prefix: &str,
        ignores: Ignores,
    ) -> Result<(), git2::Error> {
        let entries = objects.entries(tree)?;
        let below = listing::sift(&mut self.listing, prefix, entries, ignores, |_, object| {
            Ok(Blob {
                objects: objects.clone(),
                id: object.id,
            })
        });
        for (prefix, object) in below.folders {
            let ignores = below.ignores.clone();
            if object.is_submodule {
                self.list_submodule(object.id, &prefix, ignores)?;
            } else {
                self.list_tree(objects, object.id, &prefix, ignores)?;
            }
        }
        Ok(())
    }

    fn list_submodule(
        &mut self,
        commit: Oid,
        prefix: &str,
        mut ignores: Ignores,
    ) -> Result<(), git2::Error> {
        let top = self.root.join(prefix);
        let is_inside = top.canonicalize().is_ok_and(|real| real == top);
        let found = GitDir::of(&top).filter(|_| is_inside).and_then(|git| {
            let repository = open(&top).ok()?;
            let tree = repository.find_commit(commit).ok()?.tree_id();
            Some((git, repository, tree))
        });
        let Some((git, repository, tree)) = found else {
            let reason = "a submodule whose commit is not here; run `git submodule update --init`";
            self.listing.skip(prefix, reason);
            return Ok(());
        };
        ignores.enter_repository(prefix, &top, &git);
        self.list_tree(&Objects::new(repository), tree, prefix, ignores)
    }
}

pub struct Blob {
    objects: Objects,
    id: Oid,
}

impl Blob {
    fn is_fetched(&self) -> bool {
        let repository = self.objects.lock();
        // By default each miss has the folder of packs read again.
        let as_known = OdbLookupFlags::NO_REFRESH;
        repository
            .odb()
            .is_ok_and(|it| it.exists_ext(self.id, as_known))
    }
}

impl Origin for Blob {
    fn is_same_as(&self, stored: &StoredFile) -> bool {
        stored.git_blob.is_some_and(|id| id == self.id.as_bytes())
    }

    fn stamp(&self) -> Option<Stamp> {
        None
    }

    fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let failed = |error: git2::Error| io::Error::other(error.message().to_owned());
        let repository = self.objects.lock();
        let objects = repository.odb().map_err(failed)?;
        let (bytes, _) = objects.read_header(self.id).map_err(failed)?;
        check_size(bytes as u64, limit)?;
        Ok(objects.read(self.id).map_err(failed)?.data().to_owned())
    }
}
