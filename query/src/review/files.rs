//! The changed files in pairs, old with new, and which of them are named but not shown.

use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use rkg_graph::Name;
use rkg_index::{ChangedFile, Content, Hunk, diff_lines};
use xxhash_rust::xxh3::xxh3_64;

use super::likeness::{Pieces, best_pairs};
use super::sheet::Sheet;
use crate::paths::file_name;
use crate::{View, secrets};

/// As in git, a deleted file and an added one are one file if half their lines are the same.
const MOVED_FROM: usize = 50;
/// With more pairs of a deleted and an added file, only those of one name are compared.
const MOST_PAIRS: usize = 40_000;
/// A longer diff of a file that is not code is data, which nobody reads.
const LONGEST_DIFF: usize = 2_000;

pub(super) struct FilePair<'a> {
    pub old: Option<Rc<Sheet<'a>>>,
    pub new: Option<Rc<Sheet<'a>>>,
    /// The new path, or the old one of a deleted file.
    pub path: Name,
    pub hunks: Vec<Hunk>,
    /// What to call the file, if its lines are not to be shown.
    pub withheld: Option<&'static str>,
    /// What changed besides its lines.
    pub remark: Option<&'static str>,
    pub fingerprint: u64,
}

impl FilePair<'_> {
    /// The old number of a line of the new text, unless the change wrote that line.
    pub(super) fn old_line(&self, line: u32) -> Option<u32> {
        self.carry(line, |hunk| (&hunk.new, &hunk.old))
    }

    /// The new number of a line of the old text, unless the change took that line away.
    pub(super) fn new_line(&self, line: u32) -> Option<u32> {
        self.carry(line, |hunk| (&hunk.old, &hunk.new))
    }

    /// As [`Self::new_line`], or else the line that took its place. A deleted file has none.
    pub(super) fn nearest_new_line(&self, line: u32) -> Option<u32> {
        let last = self.new.as_ref()?.source.line_count().max(1);
        let replacing = || {
            let before = self.hunks.partition_point(|it| it.old.end < line as usize);
            let hunk = self.hunks.get(before)?;
            let offset = (line as usize).saturating_sub(hunk.old.start + 1);
            Some((hunk.new.start + offset.min(hunk.new.len().saturating_sub(1))) as u32 + 1)
        };
        Some(
            self.new_line(line)
                .or_else(replacing)
                .unwrap_or(last)
                .min(last),
        )
    }

    fn carry(&self, line: u32, sides: fn(&Hunk) -> (&Range<usize>, &Range<usize>)) -> Option<u32> {
        let at = (line as usize).checked_sub(1)?;
        let before = self.hunks.partition_point(|hunk| sides(hunk).0.start <= at);
        match self.hunks[..before].last().map(sides) {
            Some((from, to)) => Some((at.checked_sub(from.end)? + to.end + 1) as u32),
            None => Some(line),
        }
    }
}

pub(super) fn pair_files<'a>(
    files: &[ChangedFile],
    base: &'a View,
    new: &'a View,
) -> Result<Vec<FilePair<'a>>> {
    let moves = moves(files);
    let mut pairs = Vec::new();
    for (at, file) in files.iter().enumerate() {
        if moves.iter().any(|&(from, _)| from == at) {
            continue;
        }
        let origin = moves.iter().find(|&&(_, to)| to == at);
        let origin = origin.map_or(file, |&(from, _)| &files[from]);
        pairs.push(pair(origin, file, base, new)?);
    }
    Ok(pairs)
}

fn pair<'a>(
    before: &ChangedFile,
    after: &ChangedFile,
    base: &'a View,
    view: &'a View,
) -> Result<FilePair<'a>> {
    let sheet = |view, path: &str, content: Option<&Content>| {
        let sheet = content.map(|content| Sheet::new(view, path.into(), text(content)));
        sheet.map(|sheet| sheet.map(Rc::new)).transpose()
    };
    let (was, is) = (before.old.as_ref(), after.new.as_ref());
    let (old, new) = (
        sheet(base, &before.path, was)?,
        sheet(view, &after.path, is)?,
    );
    let [old_lines, new_lines] =
        [&old, &new].map(|sheet| sheet.as_deref().map(Sheet::lines).unwrap_or_default());
    let hunks = diff_lines(&old_lines, &new_lines)?;

    let opaque = is.into_iter().chain(was).find_map(|content| match content {
        Content::Opaque { what, .. } => Some(*what),
        Content::Text { .. } => None,
    });
    let is_code = old.iter().chain(&new).any(|sheet| sheet.is_indexed);
    let length: usize = hunks.iter().map(|it| it.old.len() + it.new.len()).sum();
    let named = unquoted(&after.path, is).or_else(|| unquoted(&before.path, was));
    let long = (!is_code && length > LONGEST_DIFF).then_some("large diff");
    let is_executable =
        |content| matches!(content, Some(&Content::Text { is_executable, .. }) if is_executable);
    Ok(FilePair {
        path: after.path.as_str().into(),
        withheld: opaque.or(named).or(long),
        remark: match (is_executable(was), is_executable(is)) {
            _ if was.is_none() || is.is_none() => None,
            (false, true) => Some("now executable"),
            (true, false) => Some("no longer executable"),
            _ => None,
        },
        fingerprint: xxh3_64(is.map_or("", identity).as_bytes()),
        hunks,
        old,
        new,
    })
}

fn text(content: &Content) -> &str {
    match content {
        Content::Text { text, .. } => text,
        Content::Opaque { .. } => "",
    }
}

fn identity(content: &Content) -> &str {
    match content {
        Content::Text { text, .. } => text,
        Content::Opaque { id, .. } => id,
    }
}

/// The files that it would be unsafe or useless to quote.
fn unquoted(path: &str, content: Option<&Content>) -> Option<&'static str> {
    const LOCK_ENDINGS: &[&str] = &[
        ".lock",
        ".lockfile",
        "-lock.json",
        "-lock.yaml",
        ".lock.json",
        "-shrinkwrap.json",
        "package.resolved",
        "go.sum",
    ];

    if secrets::is_credential_file(path, content.map_or("", text)) {
        return Some("credential file, not quoted");
    }
    let name = file_name(path).to_lowercase();
    let is_lockfile = LOCK_ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_lockfile.then_some("lockfile")
}

/// The positions of a deleted file and of the added one that it became.
fn moves(files: &[ChangedFile]) -> Vec<(usize, usize)> {
    let alone = |side: fn(&ChangedFile) -> Option<&Content>| -> Vec<_> {
        let files = files.iter().enumerate();
        let alone = files.filter(|(_, file)| file.old.is_none() || file.new.is_none());
        let pieces = |content| {
            let lines = identity(content).lines().map(str::trim);
            Pieces::of(lines.filter(|line| !line.is_empty()))
        };
        alone
            .filter_map(|(at, file)| Some((at, file_name(&file.path), pieces(side(file)?))))
            .collect()
    };
    let (deleted, added) = (alone(|it| it.old.as_ref()), alone(|it| it.new.as_ref()));
    let compares_all = deleted.len() * added.len() <= MOST_PAIRS;
    let mut scored = Vec::new();
    for (from, old_name, old) in &deleted {
        for (to, name, new) in &added {
            let is_namesake = old_name == name;
            let likeness = (compares_all || is_namesake).then(|| old.likeness(new));
            if let Some(likeness) = likeness.filter(|&likeness| likeness >= MOVED_FROM) {
                scored.push((likeness + usize::from(is_namesake), *from, *to));
            }
        }
    }
    best_pairs(scored)
}
