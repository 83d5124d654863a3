//! What changes in the same commits as a file or a symbol.
//!
//! A partner's *support* is the number of those commits that changed it too, and its *rate* is
//! their share of them all. Sweeping commits count for neither.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rkg_graph::{FileRole, Name, SymbolId};
use rkg_index::history::{Commit, Edit, SymbolBounds, SymbolLog};
use serde::Serialize;

use super::place::Place;
use super::{Extent, Past};
use crate::view::is_member;
use crate::{Listing, Page, Symbol, View};

/// One shared commit may be chance.
const LEAST_SUPPORT: usize = 2;
/// How much old code a question about a symbol may parse.
const PARSED_BYTES: usize = 5 << 20;

/// The partners of a file in recent history.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Cochanges {
    /// How many commits changed the file.
    pub commits: usize,
    /// Best first. All of them still exist.
    pub items: Vec<CochangedFile>,
    /// Why there is no history to read, if there is none.
    pub unavailable: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CochangedFile {
    pub path: Name,
    pub role: FileRole,
    pub support: usize,
    pub rate: f64,
}

impl CochangedFile {
    /// Whether it is worth a remark when the subject changes without it.
    pub fn is_usual(&self) -> bool {
        self.support >= 3 && self.rate >= 0.5
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct CochangedSymbol {
    pub symbol: Symbol,
    pub support: usize,
    pub rate: f64,
}

/// The answer of `cochange` for one subject.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Cochange {
    pub path: Name,
    pub symbol: Option<Symbol>,
    pub commits: usize,
    /// How many sweeping commits changed it, besides those.
    pub sweeping: usize,
    pub files: Page<CochangedFile>,
    pub symbols: Option<Page<CochangedSymbol>>,
    pub compared: Option<Compared>,
    pub history: Extent,
}

/// How far the comparison of symbols went.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Compared {
    /// The latest this many of the `file_commits`.
    pub commits: usize,
    pub file_commits: usize,
    pub files_left_out: usize,
}

impl View {
    /// The files that change with the one at `path`, in recent history. After a view's first
    /// call, it reads nothing.
    pub fn cochanged_files(&self, path: &str) -> Result<Cochanges> {
        let past = match self.recent_past() {
            Ok(past) => past,
            Err(reason) => {
                return Ok(Cochanges {
                    unavailable: Some(reason),
                    ..Cochanges::default()
                });
            }
        };
        let place = past.place_at(path);
        let (commits, _) = past.commits_of(&place);
        Ok(Cochanges {
            commits: commits.len(),
            items: past.partner_files(&place, &commits),
            unavailable: None,
        })
    }

    /// The recent commits of a symbol, for a caller to whom one shared commit is worth knowing.
    /// `bytes` bounds the old code that is parsed. Empty where there is no history.
    pub(crate) fn precedents(&self, id: SymbolId, bytes: usize) -> SymbolLog<'_> {
        let bounds = SymbolBounds {
            bytes,
            least_support: 1,
        };
        let past = self.recent_past().ok();
        let log = past.and_then(|past| past.history.symbol_log(id, bounds).ok());
        log.unwrap_or_default()
    }

    fn partner_symbols(&self, id: SymbolId, log: &SymbolLog<'_>) -> Result<Vec<CochangedSymbol>> {
        let commits = log.commits.iter();
        let changed = commits.map(|commit| commit.symbols.iter().copied());
        let mut partners = Vec::new();
        for (other, support) in supported(changed) {
            if other == id || is_member(other, id) || is_member(id, other) {
                continue;
            }
            partners.extend(self.symbol(other)?.map(|symbol| CochangedSymbol {
                symbol,
                support,
                rate: rate(support, log.commits.len()),
            }));
        }
        partners.sort_by_key(|it| (Reverse(it.support), it.symbol.role, it.symbol.id));
        Ok(partners)
    }
}

impl Past<'_> {
    pub(super) fn cochange(&self, place: &Place, listing: &Listing) -> Result<Cochange> {
        let (commits, sweeping) = self.commits_of(place);
        Ok(Cochange {
            sweeping,
            ..self.cochange_in(place, &commits, listing)?
        })
    }

    pub(super) fn cochange_of_symbol(
        &self,
        view: &View,
        id: SymbolId,
        listing: &Listing,
    ) -> Result<Cochange> {
        let place = self.place_at(&id.path);
        if id.qualified.is_empty() {
            return self.cochange(&place, listing);
        }
        let bounds = SymbolBounds {
            bytes: PARSED_BYTES,
            least_support: LEAST_SUPPORT,
        };
        let log = self.history.symbol_log(id, bounds)?;
        let commits: Vec<&Commit> = log.commits.iter().map(|it| it.commit).collect();
        let filter = self.filter(listing)?;
        let mut symbols = view.partner_symbols(id, &log)?;
        symbols.retain(|it| filter.keeps(&it.symbol.path, it.symbol.role));
        Ok(Cochange {
            symbol: view.symbol(id)?,
            sweeping: log.sweeping,
            symbols: Some(listing.page(symbols)),
            compared: Some(Compared {
                commits: log.compared_commits,
                file_commits: log.file_commits,
                files_left_out: log.files_not_compared,
            }),
            ..self.cochange_in(&place, &commits, listing)?
        })
    }

    fn cochange_in(
        &self,
        place: &Place,
        commits: &[&Commit],
        listing: &Listing,
    ) -> Result<Cochange> {
        let filter = self.filter(listing)?;
        let mut files = self.partner_files(place, commits);
        files.retain(|file| filter.keeps(&file.path, file.role));
        Ok(Cochange {
            path: place.label(),
            symbol: None,
            commits: commits.len(),
            sweeping: 0,
            files: listing.page(files),
            symbols: None,
            compared: None,
            history: self.extent(),
        })
    }

    /// The ordinary commits that changed the place, and the number of sweeping ones.
    fn commits_of(&self, place: &Place) -> (Vec<&Commit>, usize) {
        let all = self.history.commits().iter();
        let changing = all.filter(|commit| place.edits_in(commit).any(Edit::changes_content));
        let (sweeping, ordinary): (Vec<_>, Vec<_>) = changing.partition(|it| it.is_sweeping());
        (ordinary, sweeping.len())
    }

    fn partner_files(&self, place: &Place, commits: &[&Commit]) -> Vec<CochangedFile> {
        let changed = commits.iter().map(|commit| {
            let edits = commit.edits.iter().filter(|edit| edit.changes_content());
            let others = edits.filter(|edit| !place.has(commit, edit));
            others.map(|edit| edit.lineage)
        });
        let mut partners = Vec::new();
        for (id, support) in supported(changed) {
            let file = self.history.lineage(id);
            if self.history.is_current(id) {
                partners.push(CochangedFile {
                    path: file.path,
                    role: file.role(),
                    support,
                    rate: rate(support, commits.len()),
                });
            }
        }
        partners.sort_by_key(|file| (Reverse(file.support), file.role, file.path));
        partners
    }
}

/// What enough of the commits changed, with its support.
fn supported<T: Ord>(commits: impl Iterator<Item = impl Iterator<Item = T>>) -> BTreeMap<T, usize> {
    let mut support = BTreeMap::new();
    for changed in commits.flat_map(BTreeSet::from_iter) {
        *support.entry(changed).or_default() += 1;
    }
    support.retain(|_, count| *count >= LEAST_SUPPORT);
    support
}

/// To three places.
fn rate(support: usize, commits: usize) -> f64 {
    (support as f64 / commits as f64 * 1000.0).round() / 1000.0
}
