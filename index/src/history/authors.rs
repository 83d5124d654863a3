//! Authors' names, as `.mailmap` corrects them.

use std::fs;

use git2::{Mailmap, Signature, Time};

use super::{Commit, History, objects};
use crate::text::{MAX_FILE_BYTES, decode};

const MAILMAP: &str = ".mailmap";

pub struct Authors(Option<Mailmap>);

impl History {
    /// By the revision's own `.mailmap`.
    pub fn authors(&self) -> Authors {
        let text = self.mailmap().map(|bytes| fold_addresses(&decode(&bytes)));
        Authors(text.and_then(|text| Mailmap::from_buffer(&text).ok()))
    }

    fn mailmap(&self) -> Option<Vec<u8>> {
        if self.is_work_tree {
            let path = self.source.root.join(MAILMAP);
            // Like git, this does not follow a link.
            let found = path.symlink_metadata().ok()?;
            let is_fit = found.is_file() && found.len() <= MAX_FILE_BYTES;
            return is_fit.then(|| fs::read(path))?.ok();
        }
        let repository = self.source.repository();
        let tree = repository.find_tree(self.tree.into()).ok()?;
        let id = tree.get_name(MAILMAP)?.id();
        objects::blob(&repository, id.into(), ".mailmap").ok()
    }
}

impl Authors {
    pub fn of(&self, commit: &Commit) -> String {
        let corrected = self.0.as_ref().and_then(|mailmap| {
            let email = commit.author_email.to_ascii_lowercase();
            let written = Signature::new(&commit.author_name, &email, &Time::new(0, 0)).ok()?;
            let real = mailmap.resolve_signature(&written).ok()?;
            Some(String::from_utf8_lossy(real.name_bytes()).into_owned())
        });
        corrected.unwrap_or_else(|| commit.author_name.clone())
    }
}

/// Git matches addresses whatever their case, and libgit2 does not.
fn fold_addresses(mailmap: &str) -> String {
    let mut in_address = false;
    let fold = |character: char| {
        in_address = character == '<' || in_address && !matches!(character, '>' | '\n');
        match in_address {
            true => character.to_ascii_lowercase(),
            false => character,
        }
    };
    mailmap.chars().map(fold).collect()
}
