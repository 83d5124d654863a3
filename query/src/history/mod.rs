//! What the commits say: who changed a file and how much, and what changes along with it.
//!
//! A question about a path is answered without the graph, so it never waits for an index.

pub(crate) mod churn;
pub(crate) mod cochange;
mod place;

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use rkg_index::history::{End, History};
use serde::Serialize;

use self::place::Place;
use crate::lookup::check_length;
use crate::question::Matches;
use crate::view::module_of;
use crate::{Format, Listing, NoMatch, Notebooks, Output, Reply, Repository, View, tokens};

/// How many commits a question about history reads.
const MOST_COMMITS: usize = 10_000;
/// The same for an answer that only adds history, and must not be slow the first time.
const RECENT_COMMITS: usize = 1_000;

/// A view's recent history once it has been asked for, or why it has none.
pub(crate) type RecentHistory = OnceLock<Result<History, String>>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HistoryQuestion {
    /// About a file or a folder.
    Churn(String),
    /// About a file, a folder, or anything that [`View::lookup`] takes.
    Cochange(String),
}

/// How much history an answer rests on.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Extent {
    pub commits: usize,
    /// Whether there are older commits than the bound lets in.
    pub bounded: bool,
    pub shallow: bool,
}

/// One history, and what it takes to find a typed path in it.
struct Past<'a> {
    history: &'a History,
    root: &'a Path,
    folder: &'a Path,
}

impl Past<'_> {
    fn extent(&self) -> Extent {
        Extent {
            commits: self.history.commits().len(),
            bounded: self.history.end() == End::Bound,
            shallow: self.history.end() == End::ShallowClone,
        }
    }
}

impl Repository {
    /// Calls `view`, which must give the view of `at`, only where the question names no path.
    pub fn reply_from_history(
        &self,
        question: &HistoryQuestion,
        at: Option<&str>,
        output: &Output,
        view: impl FnOnce() -> Result<View>,
    ) -> Result<Reply> {
        /// Each symbol has a history of its own to parse.
        const USUAL_MATCHES: usize = 5;
        const USUAL_ROWS: usize = 10;

        let (HistoryQuestion::Churn(text) | HistoryQuestion::Cochange(text)) = question;
        check_length(text)?;
        output.budget.map(tokens::check_budget).transpose()?;
        let usual = (output.format != Format::Json).then_some(USUAL_ROWS);
        let listing = &Listing {
            limit: output.listing.limit.or(usual).filter(|&limit| limit > 0),
            ..output.listing.clone()
        };
        let past = Past {
            history: &self.index.history(at, MOST_COMMITS)?,
            root: self.root(),
            folder: &self.folder,
        };

        // Only an answer about symbols has places, and only that needs a view.
        let mut notebooks = Notebooks::default();
        let cochanges = || {
            let of_place = |place: Place| {
                let ids = vec![module_of(place.path)];
                Ok((vec![past.cochange(&place, listing)?], ids))
            };
            let place = match past.place(text) {
                Ok(place) if past.is_surely_a_path(text) => return of_place(place),
                other => other,
            };
            let view = view()?;
            notebooks = view.notebooks().clone();
            let ids: Vec<_> = match (view.named(text), place) {
                (Ok(symbols), _) => symbols.iter().map(|symbol| symbol.id).collect(),
                (Err(error), Ok(place)) if error.is::<NoMatch>() => return of_place(place),
                (Err(_), Err(several)) if past.paths_ending_with(text).len() > 1 => {
                    return Err(several.into());
                }
                (Err(error), _) => return Err(error),
            };
            let answered = match output.listing.limit {
                Some(0) => ids.len(),
                limit => limit.unwrap_or_default().max(USUAL_MATCHES),
            };
            let matches = ids.iter().take(answered);
            let matches = matches.map(|&id| past.cochange_of_symbol(&view, id, listing));
            anyhow::Ok((matches.collect::<Result<_>>()?, ids))
        };
        let reply = match question {
            HistoryQuestion::Churn(_) => past
                .churn(text, listing)
                .and_then(|churn| output.write(&notebooks, &churn)),
            HistoryQuestion::Cochange(_) => cochanges().and_then(|(matches, mut ids)| {
                let rest = Listing {
                    limit: listing.limit,
                    ..Listing::default()
                };
                output.write(
                    &notebooks,
                    &Matches {
                        query: text.clone(),
                        left_out: rest.page(ids.split_off(matches.len())),
                        matches,
                        ids,
                    },
                )
            }),
        };
        output.or_nearest(&notebooks, reply)
    }
}

impl View {
    /// An answer that only adds history goes on without it, whatever the cause.
    fn recent_past(&self) -> Result<Past<'_>, String> {
        let history = self.history.get_or_init(|| {
            let at = self.snapshot.commit();
            let history = self.index.history(at, RECENT_COMMITS);
            history.map_err(|error| format!("{error:#}"))
        });
        Ok(Past {
            history: history.as_ref().map_err(String::clone)?,
            root: self.index.root(),
            folder: &self.folder,
        })
    }
}
