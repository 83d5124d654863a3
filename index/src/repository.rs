//! A repository as libgit2 opens it: why it may not, and what is staged in it.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use git2::{ErrorCode, Oid, Repository, RepositoryOpenFlags};

pub const FETCH_ALL: &str = "in a partial clone, run `git fetch --refetch --no-filter`";

pub fn open(top: &Path) -> Result<Repository, git2::Error> {
    // Like git, trust that an object has the id that it is filed under. Hashing each one again
    // would take as long as unpacking it.
    git2::opts::strict_hash_verification(false);
    Repository::open_ext(top, RepositoryOpenFlags::NO_SEARCH, [] as [&Path; 0])
}

pub fn open_or_explain(root: &Path) -> Result<Repository> {
    open(root).map_err(|error| {
        let cause = why_closed(root, &error);
        anyhow!("cannot read commits in {}: {cause}", root.display())
    })
}

/// Why [`open`] failed, and what to do about it.
pub fn why_closed(root: &Path, error: &git2::Error) -> String {
    match error.message() {
        _ if error.code() == ErrorCode::Owner => format!(
            "it belongs to another user; if you trust them, run \
             `git config --global --add safe.directory {}`",
            shlex::try_quote(&root.to_string_lossy()).unwrap_or_default()
        ),
        cause if cause.contains("refstorage") => "rkg cannot read reftables; use a clone that \
             was made with `--ref-format=files`"
            .to_owned(),
        cause if cause.contains("sha256") => {
            "rkg cannot read SHA-256 repositories; queries of the work tree still work".to_owned()
        }
        cause => cause.to_owned(),
    }
}

/// The tree that `git commit` would record. It is held in the memory of `repository` alone.
pub fn staged_tree(repository: &Repository) -> Result<Oid> {
    let mut index = repository.index().map_err(|error| {
        let cause = match error.message() {
            cause if cause.contains("'link'") => "git's index is split (core.splitIndex)",
            cause if cause.contains("'sdir'") => "git's index is sparse (index.sparse)",
            cause => cause,
        };
        anyhow!("cannot read the staged files: {cause}; review the work tree instead")
    })?;
    ensure!(
        !index.has_conflicts(),
        "some staged files are in conflict; resolve them and `git add` them first"
    );
    let intended: Vec<_> = index.iter().filter(is_only_intended).collect();
    for entry in intended {
        index.remove(Path::new(&*String::from_utf8_lossy(&entry.path)), 0)?;
    }
    // Objects are written to the backend with the highest priority.
    repository.odb()?.add_new_mempack_backend(1000)?;
    Ok(index.write_tree()?)
}

/// Whether `git add -N` made the entry, which then stands for no content.
pub fn is_only_intended(entry: &git2::IndexEntry) -> bool {
    git2::IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add()
}

/// The id that git gives a file with these bytes.
pub fn blob_id(bytes: &[u8]) -> Option<[u8; 20]> {
    let id = Oid::hash_object(git2::ObjectType::Blob, bytes).ok()?;
    id.as_bytes().try_into().ok()
}
