//! The commits that changed a symbol, and the other symbols that they changed.
//!
//! Each edit's two blobs are extracted and their symbols compared. That is the costly part of
//! history, so it is bounded in bytes, and each blob's outline is cached.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rkg_graph::{Name, SymbolId};
use rkg_languages::FileType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::log::SWEEPING;
use super::objects::{self, ObjectId};
use super::outline::{Changed, Outline};
use super::{Commit, Edit, History, LineageId, Trail};
use crate::text::decode;

#[derive(Debug, Clone, Copy)]
pub struct SymbolBounds {
    /// How much is extracted of the symbol's own file, and again of the other files.
    pub bytes: usize,
    /// A file in fewer of the symbol's commits than this is not worth extracting.
    pub least_support: usize,
}

#[derive(Default)]
pub struct SymbolLog<'a> {
    /// Newest first, without the sweeping ones.
    pub commits: Vec<SymbolCommit<'a>>,
    /// How many more changed it along with too many files, or too many symbols of its file.
    pub sweeping: usize,
    /// How many commits changed the symbol's file, and how many of them were looked into.
    pub file_commits: usize,
    pub compared_commits: usize,
    /// The other files whose symbols are missing, for the bound or for want of their blobs.
    pub files_not_compared: usize,
}

pub struct SymbolCommit<'a> {
    pub commit: &'a Commit,
    /// What changed in itself, by its latest name. It may since have been deleted.
    pub symbols: Vec<SymbolId>,
}

/// A blob, how to read it, and the path that it had.
type Version = (ObjectId, FileType, Name);

type Outlines = FxHashMap<Version, Outline>;

impl History {
    pub fn symbol_log(&self, id: SymbolId, bounds: SymbolBounds) -> Result<SymbolLog<'_>> {
        let Some(file) = self.lineage_at(&id.path) else {
            return Ok(SymbolLog::default());
        };
        let own = self.trail([file]);
        // Sweeping commits are compared too, since that is where symbols get renamed.
        let all = self.commits.iter();
        let mut touching: Vec<(&Commit, &Edit)> = all
            .flat_map(|commit| commit.edits.iter().map(move |edit| (commit, edit)))
            .filter(|(commit, edit)| own.has(commit, edit) && edit.changes_content())
            .collect();
        let file_commits = touching.len();
        let mut allowance = Allowance::new(self, bounds.bytes);
        let affordable = touching
            .iter()
            .take_while(|(_, it)| allowance.admits(&[it]));
        touching.truncate(affordable.count());

        let outlines = self.outlines(&allowance.admitted)?;
        let mut comparison = Comparison::new(&outlines);
        let mut commits = Vec::new();
        let mut sweeping = 0;
        for &(commit, edit) in &touching {
            let changed = comparison.changes(edit);
            let mut names = changed.iter().map(|symbol| symbol.qualified);
            if !names.any(|name| is_within(name, id.qualified)) {
                continue;
            }
            let symbols: Vec<SymbolId> = ids_of(id.path, changed).collect();
            if commit.is_sweeping() || symbols.len() > SWEEPING {
                sweeping += 1;
            } else {
                commits.push(SymbolCommit { commit, symbols });
            }
        }
        Ok(SymbolLog {
            files_not_compared: self.add_other_files(&mut commits, &own, bounds)?,
            commits,
            sweeping,
            file_commits,
            compared_commits: touching.len(),
        })
    }

    /// A file is compared in all of the commits or in none, so that every count is exact.
    /// Returns how many are left out.
    fn add_other_files(
        &self,
        commits: &mut [SymbolCommit<'_>],
        own: &Trail,
        bounds: SymbolBounds,
    ) -> Result<usize> {
        let mut by_file: BTreeMap<LineageId, Vec<(usize, &Edit)>> = BTreeMap::new();
        for (at, SymbolCommit { commit, .. }) in commits.iter().enumerate() {
            let others = commit.edits.iter().filter(|edit| !own.has(commit, edit));
            for edit in others.filter(|edit| edit.changes_content()) {
                by_file.entry(edit.lineage).or_default().push((at, edit));
            }
        }
        by_file.retain(|&file, edits| {
            let path = self.lineage(file).path;
            let has_symbols = || rkg_languages::file_type(&path).is_some() && self.is_current(file);
            edits.len() >= bounds.least_support && has_symbols()
        });

        let wanted = by_file.len();
        let mut files: Vec<_> = by_file.into_iter().collect();
        files.sort_by_key(|(_, edits)| Reverse(edits.len()));
        let mut allowance = Allowance::new(self, bounds.bytes);
        files.retain(|(_, edits)| {
            let edits: Vec<&Edit> = edits.iter().map(|&(_, edit)| edit).collect();
            allowance.admits(&edits)
        });

        let outlines = self.outlines(&allowance.admitted)?;
        for (file, edits) in &files {
            let mut comparison = Comparison::new(&outlines);
            let path = self.lineage(*file).path;
            for &(at, edit) in edits {
                let changed = comparison.changes(edit);
                commits[at].symbols.extend(ids_of(path, changed));
            }
        }
        Ok(wanted - files.len())
    }

    pub(super) fn outlines(&self, versions: &[Version]) -> Result<Outlines> {
        let key = |(id, FileType { language, syntax }, _): &Version| {
            [b"o", &id.0[..], format!("{language} {syntax}").as_bytes()].concat()
        };
        let outlines = self.source.cached(versions, key, |repository, version| {
            let bytes = objects::blob(repository, version.0, &version.2).ok()?;
            Some(Outline::of(version.1, &decode(&bytes)))
        })?;
        let outlines = outlines.into_iter().map(Option::unwrap_or_default);
        Ok(versions.iter().copied().zip(outlines).collect())
    }
}

/// By name, since a type's members may be declared outside it.
fn is_within(part: Name, whole: Name) -> bool {
    let rest = part.strip_prefix(whole.as_str());
    whole.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn ids_of(path: Name, changed: Vec<Changed>) -> impl Iterator<Item = SymbolId> {
    let changed = changed.into_iter().filter(|symbol| symbol.in_itself);
    changed.map(move |Changed { qualified, .. }| SymbolId { path, qualified })
}

/// The file before and after. `None` where there was none, or it was in no known language.
pub(super) fn versions(edit: &Edit) -> [Option<Version>; 2] {
    let version = |(blob, path): (_, Name)| Some((blob, rkg_languages::file_type(&path)?, path));
    edit.sides().map(|side| side.and_then(version))
}

/// Chooses what to extract. What is cached counts too, so an answer does not depend on the cache.
struct Allowance<'a> {
    history: &'a History,
    bytes_left: usize,
    admitted: Vec<Version>,
    seen: FxHashSet<Version>,
}

impl<'a> Allowance<'a> {
    fn new(history: &'a History, bytes: usize) -> Allowance<'a> {
        Allowance {
            history,
            bytes_left: bytes,
            admitted: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    /// Takes in all the versions of `edits`, or none.
    fn admits(&mut self, edits: &[&Edit]) -> bool {
        let mut new: Vec<Version> = edits.iter().flat_map(|it| versions(it)).flatten().collect();
        new.retain(|version| !self.seen.contains(version));
        new.dedup();

        let repository = self.history.source.repository();
        let bytes_left = new
            .iter()
            .try_fold(self.bytes_left, |left, &(id, _, path)| {
                left.checked_sub(objects::blob_cost(&repository, id, &path).ok()?)
            });
        let Some(bytes_left) = bytes_left else {
            return false;
        };
        self.bytes_left = bytes_left;
        new.retain(|&version| self.seen.insert(version));
        self.admitted.extend(new);
        true
    }
}

/// Compares the edits of one file, which must come newest first.
struct Comparison<'a> {
    outlines: &'a Outlines,
    /// From a name that a symbol had to its latest one.
    renamed: FxHashMap<Name, Name>,
}

impl<'a> Comparison<'a> {
    fn new(outlines: &'a Outlines) -> Comparison<'a> {
        Comparison {
            outlines,
            renamed: FxHashMap::default(),
        }
    }

    /// Under the symbols' latest names.
    fn changes(&mut self, edit: &Edit) -> Vec<Changed> {
        let nothing = Outline::default();
        let [old, new] = versions(edit).map(|version| {
            let outline = version.and_then(|version| self.outlines.get(&version));
            outline.unwrap_or(&nothing)
        });
        let mut changed = new.changes_since(old);
        for symbol in &mut changed {
            let latest = self.renamed.get(&symbol.qualified);
            symbol.qualified = latest.copied().unwrap_or(symbol.qualified);
            if let Some(before) = symbol.renamed_from {
                self.renamed.insert(before, symbol.qualified);
            }
        }
        changed
    }
}
