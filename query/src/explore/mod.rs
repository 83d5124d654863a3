//! `explore`: a few names or plain words in; the flow that joins them, its source and its
//! dependents out.
//!
//! [`reading`] parts the query into names and words. The names are joined by the shortest chains
//! ([`named`]). The words give each symbol a [`relevance`], and [`flows`] picks the chains that
//! gather the most of it, which [`branches`] rounds off. Both add to one [`Selection`], whose
//! source [`fit`] cuts to the budget, [`piece`] by piece.

mod branches;
mod fit;
mod flows;
mod named;
mod piece;
mod reading;
mod relevance;
mod render;
mod selection;

use anyhow::Result;
use rkg_graph::{FileRole, Language, Name, SymbolId};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::chains::walk::Walker;
use crate::chains::{Step, keep_ends};
use crate::listing::Filter;
use crate::source::SourceLine;
use crate::uses::strongest_per;
use crate::{Detail, Listing, NoMatch, Output, Page, Reply, View};
use selection::{Item, Part, Selection};

/// The most hops of a flow that are listed.
const MAX_HOPS: usize = 40;
/// How many dependents, callees and left-out symbols are named.
const DEPENDENTS: usize = 8;
const CALLEES: usize = 8;
const LEFT_OUT: usize = 12;
/// For how many subjects dependents and callees are sought.
const SUBJECTS_WITH_NEIGHBOURS: usize = 20;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Exploration {
    pub query: String,
    pub budget: usize,
    /// The names and words of the query that match nothing.
    pub unmatched: Vec<String>,
    /// The names that no chain joins to the others.
    pub unconnected: Vec<String>,
    /// Each hop after the one that leads to it. A cut flow lacks its middle.
    pub flow: Page<Step>,
    pub files: Vec<QuotedFile>,
    pub dependents: Dependents,
    /// What the subjects surely call outside the answer.
    pub callees: Page<Place>,
    /// What matches, and has no source here.
    pub left_out: Page<Place>,
}

/// The uses from outside the answer, one for each user.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Dependents {
    #[serde(flatten)]
    pub uses: Page<Step>,
    /// How many of the whole list are in tests.
    pub tests: usize,
    /// How many the filters hide.
    pub hidden: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct QuotedFile {
    pub path: Name,
    pub language: Language,
    pub symbols: Vec<Quoted>,
    /// Runs of lines without a gap.
    #[serde(serialize_with = "render::as_runs")]
    pub source: Vec<Vec<SourceLine>>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Quoted {
    #[serde(flatten)]
    pub place: Place,
    pub end_line: u32,
    /// `Body` where all of its code is there, even if not all of its doc.
    pub detail: Detail,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Place {
    pub id: SymbolId,
    pub line: u32,
}

impl View {
    /// Fails with [`NoMatch`] where nothing fits the query.
    pub(crate) fn explore(&self, query: &str, output: &Output) -> Result<Reply> {
        let filter = self.filter(&output.listing)?;
        let reading = self.read(query, &filter)?;
        let mut walker = Walker::new(self);
        let mut selection = Selection::default();
        let unconnected = walker.join_names(&reading.names, &filter, &mut selection)?;
        let relevance = self.relevance(&reading.words, &filter)?;
        walker.follow_words(&relevance, &filter, &mut selection)?;
        let mut unmatched = reading.unknown.clone();
        unmatched.extend(relevance.unmatched());
        if selection.items.is_empty() {
            return Err(self
                .nothing_fits(query, &reading.unknown, &unmatched)?
                .into());
        }

        let mut hops = selection.flow();
        let total = hops.len();
        keep_ends(&mut hops, MAX_HOPS);
        let flow = Page {
            total,
            offset: 0,
            items: self.steps(&hops)?,
        };
        let frame = Exploration {
            query: query.to_owned(),
            budget: output.budget.unwrap_or_else(|| self.explore_budget()),
            unmatched,
            unconnected,
            flow,
            files: Vec::new(),
            dependents: self.dependents(&selection, &filter)?,
            callees: first(CALLEES).page(walker.other_callees(&selection, &filter)?),
            left_out: first(LEFT_OUT).page(Vec::new()),
        };
        let output = Output {
            budget: Some(frame.budget),
            ..output.clone()
        };
        output.write(
            self.notebooks(),
            &self.fit(frame, &selection, &relevance, output.format)?,
        )
    }

    /// A larger repository has longer flows, and costs more to search by other means.
    fn explore_budget(&self) -> usize {
        match self.snapshot.files().len() {
            ..500 => 4500,
            500..5000 => 7000,
            5000..15_000 => 8500,
            _ => 9500,
        }
    }

    fn nothing_fits(&self, query: &str, names: &[String], unmatched: &[String]) -> Result<NoMatch> {
        if let Some(name) = names.first() {
            return self.no_symbol(name);
        }
        let mut message = format!("Nothing in the code fits \"{query}\"");
        if !unmatched.is_empty() {
            message += &format!(". It never says \"{}\"", unmatched.join("\" or \""));
        }
        let is_one_word = query.split_whitespace().count() == 1;
        Ok(NoMatch {
            query: query.to_owned(),
            message,
            nearest: match is_one_word {
                true => self.no_symbol(query.trim())?.nearest,
                false => Vec::new(),
            },
        })
    }

    /// Of the subjects, and of the symbols at which the flow begins.
    fn dependents(&self, selection: &Selection<'_>, filter: &Filter) -> Result<Dependents> {
        let items = selection.items.iter();
        let used =
            items.filter(|it| it.part != Part::Passed || !selection.is_entered(it.symbol.id));
        let mut hops = Vec::new();
        for Item { symbol, .. } in used.take(SUBJECTS_WITH_NEIGHBOURS) {
            hops.extend(match symbol.parent {
                Some(_) => self.uses_of(symbol)?,
                None => self.uses_of_whole(symbol)?,
            });
        }
        let mut hops = strongest_per(hops, |hop| hop.from);
        hops.retain(|hop| !selection.covers(hop.from));
        let lines: FxHashSet<_> = hops.iter().map(|hop| (hop.path, hop.line)).collect();
        let mut users = self.users(hops, filter)?;
        users.sort_by_key(|(hop, user)| (user.role, hop.certainty, !hop.is_call()));
        let in_tests = users.iter().filter(|(_, user)| user.role == FileRole::Test);
        let shown: Vec<_> = users.iter().take(DEPENDENTS).map(|user| user.0).collect();
        Ok(Dependents {
            tests: in_tests.count(),
            hidden: lines.len() - users.len(),
            uses: Page {
                total: users.len(),
                offset: 0,
                items: self.steps(&shown)?,
            },
        })
    }
}

fn first(count: usize) -> Listing {
    Listing {
        limit: Some(count),
        ..Listing::default()
    }
}
