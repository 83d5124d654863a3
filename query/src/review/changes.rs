//! From paired parts to changes: what kind each is, and its lines.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, SymbolId};
use rkg_index::{Hunk, diff_lines};
use xxhash_rust::xxh3::xxh3_64;

use super::answer::{Change, ChangeKind, DiffLine};
use super::files::FilePair;
use super::likeness::words;
use super::pairing::Pairing;
use super::places::part_of;
use super::sheet::{Part, Sheet};
use crate::Symbol;
use crate::secrets::Policy;
use crate::symbol::{Declared, label};
use crate::view::module_of;

/// How many unchanged lines are kept on each side of a changed one.
const CONTEXT: usize = 3;

impl<'a> Pairing<'a> {
    /// In no order, and as yet without callers.
    pub(super) fn changes(&self) -> Result<Vec<Change>> {
        let edited = self.files.iter().filter(|file| !file.hunks.is_empty());
        let edited = edited.filter_map(|it| Some([it.old.as_deref()?, it.new.as_deref()?]));
        Sheet::parse_all(&Vec::from_iter(edited.flatten().filter(|it| it.is_indexed)))?;

        let mut changes = Vec::new();
        let mut explained = HashSet::new();
        for (old, new) in &self.parts {
            if let Some(change) = self.change(old.as_ref(), new.as_ref())? {
                explained.insert(change.path);
                explained.extend(old.as_ref().map(|old| old.sheet.path));
                changes.push(change);
            }
        }
        for file in self.files.iter().filter(|it| !explained.contains(&it.path)) {
            changes.push(of_whole_file(file));
        }
        Ok(changes)
    }

    fn change(&self, old: Option<&Part<'a>>, new: Option<&Part<'a>>) -> Result<Option<Change>> {
        let Some(part) = new.or(old) else {
            return Ok(None);
        };
        let [old_texts, new_texts] = [old, new].map(|it| it.map(Part::texts).unwrap_or_default());
        let hunks = diff_lines(&old_texts, &new_texts)?;
        let [before, after] = [old, new].map(|part| {
            let numbers = part.map_or(&[][..], |part| &part.lines).iter().copied();
            numbers.zip(part.map(Part::texts).unwrap_or_default())
        });
        let diff = interleave(
            &before.collect::<Vec<_>>(),
            &after.collect::<Vec<_>>(),
            &hunks,
        );

        let (kind, reason) = match (old, new) {
            (Some(old), Some(new)) => match self.kind(old, new, &diff)? {
                Some((kind, reason)) => (kind, reason.or_else(|| part_of(new.symbol?))),
                None => return Ok(None),
            },
            (None, _) if let Some(is) = part.symbol => self.gain(is)?,
            (_, None) if let Some(was) = part.symbol => self.loss(was)?,
            (None, _) => (ChangeKind::Added, None),
            (_, None) => (ChangeKind::Removed, None),
        };
        let symbol = |part: Option<&Part<'_>>| part?.symbol.map(Symbol::of);
        let id = new.map_or_else(|| self.id_of_removal(part.id()), Part::id);
        let mut change = Change {
            symbol: symbol(new),
            was: symbol(old),
            reasons: reason.into_iter().collect(),
            fingerprint: xxh3_64(new_texts.join("\n").as_bytes()),
            ..outline(id, kind, diff)
        };
        change.line = change.subject().map_or(change.line, |symbol| symbol.line);
        Ok(Some(change))
    }

    /// With a reason where the kind alone says too little. `None` if nothing happened to it.
    fn kind(
        &self,
        old: &Part<'a>,
        new: &Part<'a>,
        diff: &[DiffLine],
    ) -> Result<Option<(ChangeKind, Option<String>)>> {
        let is_written = |line: &DiffLine| line.sign() != ' ' && !line.text.trim().is_empty();
        let is_function = new.symbol.is_some_and(|symbol| symbol.kind.is_callable());
        // Blank lines come and go in a type or a file as its members do.
        let is_edited = diff.iter().any(is_written) || is_function && !diff.is_empty();
        let is_cosmetic = is_edited && old.code()?.is_some() && old.code()? == new.code()?;
        let file = self.new_file(new.sheet.path);

        let verdict = match (old.symbol, new.symbol) {
            (Some(was), Some(is)) if was.name != is.name => {
                let also = match header(was) == header(is) {
                    true => "",
                    false => ", with a new signature",
                };
                let reason = format!("was `{}`{also}", label(was.id));
                (ChangeKind::Renamed, Some(reason))
            }
            (Some(was), Some(is)) if is_edited && !is_cosmetic && header(was) != header(is) => {
                let origin = self.has_moved(was, is)?.then(|| moved_from(was, is));
                (ChangeKind::Signature, origin)
            }
            (Some(was), Some(is)) if self.has_moved(was, is)? => {
                (ChangeKind::Moved, Some(moved_from(was, is)))
            }
            (None, None) if old.sheet.path != new.sheet.path => (
                ChangeKind::Moved,
                Some(format!("from `{}`", old.sheet.path)),
            ),
            (None, None) if let Some(remark) = file.and_then(|file| file.remark) => {
                (ChangeKind::Other, Some(remark.to_owned()))
            }
            _ if is_cosmetic => (ChangeKind::Cosmetic, None),
            (None, None) if is_edited => (ChangeKind::Other, whereabouts(old, new, diff)?),
            _ if is_edited => (ChangeKind::Body, None),
            (Some(was), Some(is)) if self.is_reordered(was, is)? => {
                let line = was.location().name_line;
                let reason = format!("from {}", self.base.notebooks().words(was.id.path, line));
                (ChangeKind::Moved, Some(reason))
            }
            _ => return Ok(None),
        };
        Ok(Some(verdict))
    }

    /// Whether the file's diff has an unedited symbol leave one place and turn up in another,
    /// other than along with its owner.
    fn is_reordered(&self, was: &Declared, is: &Declared) -> Result<bool> {
        let is_rewritten = |symbol: &Declared| {
            let file = self.new_file(symbol.id.path);
            file.is_some_and(|file| file.old_line(symbol.location().name_line).is_none())
        };
        let is_in_place = self.old_file(was.id.path).map(|file| file.path) == Some(is.id.path);
        Ok(is_in_place
            && is_rewritten(is)
            && !self.new.owner_here(is.id)?.is_some_and(is_rewritten))
    }
}

/// What the changed lines outside every symbol are, if the file is code.
fn whereabouts(old: &Part<'_>, new: &Part<'_>, diff: &[DiffLine]) -> Result<Option<String>> {
    if new.code()?.is_none() {
        return Ok(None);
    }
    let [old_imports, new_imports] = [old, new].map(|part| -> Result<HashSet<u32>> {
        let edges = part.sheet.view.snapshot.edges_in(&part.sheet.path)?;
        let imports = edges.iter().filter(|edge| edge.kind == EdgeKind::Imports);
        Ok(imports.map(|edge| edge.line).collect())
    });
    let (old_imports, new_imports) = (old_imports?, new_imports?);
    let mut worded = diff
        .iter()
        .filter(|line| words(&line.text).next().is_some());
    let are_imports = worded.all(|line| match (line.old, line.new) {
        (Some(line), None) => old_imports.contains(&line),
        (None, Some(line)) => new_imports.contains(&line),
        _ => true,
    });
    let place = if are_imports {
        "imports"
    } else {
        "outside any symbol"
    };
    Ok(Some(place.to_owned()))
}

fn moved_from(was: &Declared, is: &Declared) -> String {
    match was.id.qualified == is.id.qualified {
        true => format!("from `{}`", was.id.path),
        false if was.id.path == is.id.path => format!("from `{}`", label(was.id)),
        false => format!("from `{}`", was.id),
    }
}

/// What a symbol's users rely on, apart from its name. The value of data is its body.
pub(super) fn header(symbol: &Declared) -> String {
    let is_data = !symbol.kind.is_callable() && !symbol.kind.is_type();
    let signature = match symbol.signature.split_once('=') {
        Some((declaration, _)) if is_data => declaration,
        _ => &symbol.signature,
    };
    let mut header = signature.replace(symbol.name.as_str(), "");
    header.retain(|letter| !letter.is_whitespace());
    header.replace(",)", ")")
}

/// A file that is only named, or in which no part changed: only the space between them did.
fn of_whole_file(file: &FilePair<'_>) -> Change {
    let [old, new] = [&file.old, &file.new].map(|sheet| {
        let lines = sheet.iter().flat_map(|sheet| sheet.lines());
        (1..).zip(lines).collect::<Vec<_>>()
    });
    let origin = file.old.as_ref().filter(|old| old.path != file.path);
    let kind = match (&file.old, &file.new) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Removed,
        _ if origin.is_some() => ChangeKind::Moved,
        _ if file.withheld.is_some() => ChangeKind::Other,
        _ => ChangeKind::Cosmetic,
    };
    let diff = interleave(&old, &new, &file.hunks);
    let mut change = outline(module_of(file.path), kind, diff);
    change.fingerprint = file.fingerprint;
    change
        .reasons
        .extend(origin.map(|old| format!("from `{}`", old.path)));
    if let Some(what) = file.withheld {
        change.reasons.push(what.to_owned());
        change.diff = Vec::new();
    }
    change
}

fn outline(id: SymbolId, change: ChangeKind, mut diff: Vec<DiffLine>) -> Change {
    if let Some(policy) = Policy::of(&id.path) {
        for line in &mut diff {
            line.text = policy.hide(&line.text);
        }
    }
    let count = |sign| diff.iter().filter(|line| line.sign() == sign).count();
    let mut from_first = diff.iter().skip_while(|line| line.sign() == ' ');
    Change {
        id,
        path: id.path,
        line: from_first.find_map(|line| line.new).unwrap_or(1),
        change,
        symbol: None,
        was: None,
        reasons: Vec::new(),
        added: count('+'),
        removed: count('-'),
        fingerprint: 0,
        callers: Vec::new(),
        diff,
    }
}

/// The hunks' lines, each with its context.
fn interleave(old: &[(u32, &str)], new: &[(u32, &str)], hunks: &[Hunk]) -> Vec<DiffLine> {
    let line = |old: Option<&(u32, &str)>, new: Option<&(u32, &str)>| DiffLine {
        old: old.map(|(number, _)| *number),
        new: new.map(|(number, _)| *number),
        text: new.or(old).map_or("", |(_, text)| text).to_owned(),
    };
    let mut lines = Vec::new();
    let mut shown = 0;
    for (at, hunk) in hunks.iter().enumerate() {
        let lead = CONTEXT.min(hunk.new.start - shown);
        let before = old[hunk.old.start - lead..].iter();
        let before = before.zip(&new[hunk.new.start - lead..hunk.new.start]);
        lines.extend(before.map(|(old, new)| line(Some(old), Some(new))));
        lines.extend(old[hunk.old.clone()].iter().map(|it| line(Some(it), None)));
        lines.extend(new[hunk.new.clone()].iter().map(|it| line(None, Some(it))));

        let next = hunks.get(at + 1).map_or(new.len(), |next| next.new.start);
        shown = next.min(hunk.new.end + CONTEXT);
        let after = old[hunk.old.end..].iter().zip(&new[hunk.new.end..shown]);
        lines.extend(after.map(|(old, new)| line(Some(old), Some(new))));
    }
    lines
}
