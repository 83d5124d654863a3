//! What one commit did to the files that were there before it, in their old names and lines.

use anyhow::{Result, anyhow};
use rkg_graph::Name;

use super::objects::{self, Unread};
use super::outline::Outline;
use super::symbols::versions;
use super::{Commit, Edit, History};
use crate::diff_lines;
use crate::repository::FETCH_ALL;
use crate::text::decode;

/// A file of the parent commit that was changed or deleted.
#[derive(Debug)]
pub struct Alteration {
    pub path: Name,
    /// The qualified names of the symbols that were removed or changed in themselves, sorted.
    pub symbols: Vec<Name>,
    /// The lines that were replaced, and those on both sides of an insertion.
    pub lines: Vec<u32>,
}

impl History {
    /// One for each file in a known language. What the commit added is in none of them.
    pub fn alterations(&self, commit: &Commit) -> Result<Vec<Alteration>> {
        let nothing = Outline::default();
        let mut alterations = Vec::new();
        for edit in commit.edits.iter().filter(|edit| edit.changes_content()) {
            let [Some(old), new] = versions(edit) else {
                continue;
            };
            let Some([before, after]) = self.texts(commit, edit)? else {
                continue;
            };
            let outlines = self.outlines(&Vec::from_iter(new.into_iter().chain([old])))?;
            let outline = |version| outlines.get(&version).unwrap_or(&nothing);
            alterations.push(Alteration {
                path: old.2,
                symbols: outline(old).altered_in(new.map_or(&nothing, outline)),
                lines: touched_lines(&before, &after)?,
            });
        }
        Ok(alterations)
    }

    /// The file before and after, or `None` if it is too large to be indexed.
    fn texts(&self, commit: &Commit, edit: &Edit) -> Result<Option<[String; 2]>> {
        let repository = self.source.repository();
        let read = |(id, path): (_, Name)| objects::blob(&repository, id, &path);
        match edit.sides().map(|side| side.map_or(Ok(Vec::new()), read)) {
            [Ok(old), Ok(new)] => Ok(Some([decode(&old), decode(&new)])),
            [Err(Unread::TooLarge), _] | [_, Err(Unread::TooLarge)] => Ok(None),
            _ => Err(anyhow!(
                "cannot read {} in the commit {}; {FETCH_ALL}",
                edit.path,
                commit.id
            )),
        }
    }
}

fn touched_lines(before: &str, after: &str) -> Result<Vec<u32>> {
    let (old, new) = (
        Vec::from_iter(before.lines()),
        Vec::from_iter(after.lines()),
    );
    let mut lines = Vec::new();
    for hunk in diff_lines(&old, &new)? {
        if hunk.old.is_empty() {
            let has_words = |at: &usize| old[*at].contains(char::is_alphanumeric);
            lines.extend((0..hunk.old.start).rfind(has_words));
            lines.extend((hunk.old.start..old.len()).find(has_words));
        }
        lines.extend(hunk.old);
    }
    Ok(lines.into_iter().map(|at| at as u32 + 1).collect())
}
