//! What the panes ask of the query layer, and the lanes that track each answer.
//!
//! A pane never sends a request. It says which [`Question`] it needs answered now, and its
//! [`Lane`] asks when that differs from the last one. So no change of state can forget to ask.

use std::sync::Arc;

use anyhow::Result;
use rkg_query::{
    Call, Caller, Format, Found, Impact, Indexed, Link, Listing, Name, NoMatch, Pack, PackRequest,
    Page, ReviewPack, Standing, Symbol, SymbolId,
};
use rkg_widgets::Document;

use super::bulky::Bulky;
use super::compared::{Compared, Era, Views, document};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    Search(String, Listing),
    /// The symbols that a command-line argument names.
    Named(String),
    Branches(Vec<(BranchId, Listing)>),
    Impact(Era, SymbolId, u32, Listing),
    Pack(PackRequest),
    /// The pack of the whole change, in this budget.
    ReviewPack(usize),
    Source(Era, Name),
    /// The innermost declaration at a line.
    Enclosing(Era, Name, usize),
    /// Whether these still exist, and where they are now.
    Symbols(Vec<SymbolId>),
    /// How the code that each of these calls showed stands now.
    Standings(Vec<Arc<Call>>),
    Status,
}

pub enum Answer {
    Search(Page<Found>),
    Named(Result<Vec<Symbol>, NoMatch>),
    Branches(Vec<(BranchId, Listing, Result<Branch>)>),
    Impact(Bulky<Impact>),
    Pack(Pack),
    ReviewPack(ReviewPack),
    Source((Era, Name), Arc<Document>),
    Enclosing(Era, Vec<Symbol>),
    Symbols(Vec<(SymbolId, Option<Symbol>)>),
    Standings(Vec<Arc<Call>>, Vec<Vec<Standing>>),
    Status(Indexed),
}

impl Question {
    /// Whether the view of the new state is not enough to answer it.
    pub fn needs_review(&self) -> bool {
        match self {
            Question::Branches(wanted) => wanted.iter().any(|(id, _)| id.era == Era::Base),
            Question::Impact(era, ..) | Question::Source(era, _) | Question::Enclosing(era, ..) => {
                *era == Era::Base
            }
            Question::ReviewPack(_) => true,
            _ => false,
        }
    }

    pub fn answer(self, views: &Views, compared: Option<&Compared>) -> Result<Answer> {
        let view = views.current();
        Ok(match self {
            Question::Search(query, listing) => Answer::Search(view.find(&query, &listing)?),
            Question::Named(text) => Answer::Named(match view.lookup(&text) {
                Ok(symbols) => Ok(symbols),
                Err(error) => Err(error.downcast()?),
            }),
            Question::Branches(wanted) => {
                let read = |(id, listing)| {
                    let branch = Branch::read(views, compared, id, &listing);
                    (id, listing, branch)
                };
                Answer::Branches(wanted.into_iter().map(read).collect())
            }
            Question::Impact(era, id, depth, listing) => {
                Answer::Impact(Bulky::new(views.of(era)?.impact(id, depth, &listing)?))
            }
            Question::Pack(request) => Answer::Pack(view.pack(&request)?),
            Question::ReviewPack(budget) => {
                Answer::ReviewPack(views.reviewed()?.pack(budget, Format::Markdown)?)
            }
            Question::Source(era, path) => {
                let document = document(views.of(era)?, path)?;
                Answer::Source((era, path), Arc::new(document))
            }
            Question::Enclosing(era, path, line) => {
                Answer::Enclosing(era, views.of(era)?.lookup(&format!("{path}:{line}"))?)
            }
            Question::Symbols(ids) => {
                let symbols = ids.into_iter().map(|id| Ok((id, view.symbol(id)?)));
                Answer::Symbols(symbols.collect::<Result<_>>()?)
            }
            Question::Standings(calls) => {
                let standings = view.standings(&calls)?;
                Answer::Standings(calls, standings)
            }
            Question::Status => Answer::Status(view.indexed()),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Callers,
    Callees,
    /// Its places in other files.
    Places,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BranchId {
    pub side: Side,
    pub symbol: SymbolId,
    pub era: Era,
}

impl BranchId {
    pub fn new(side: Side, symbol: SymbolId, era: Era) -> BranchId {
        BranchId { side, symbol, era }
    }
}

/// One symbol's callers or callees.
#[derive(Default)]
pub struct Branch {
    /// The first of them, each with what the review says of it.
    pub links: Vec<Caller>,
    pub total: usize,
    /// Whether these are the callers of a symbol that the review changes.
    pub is_of_change: bool,
    /// The names of the calls that leave the repository.
    pub external: Vec<Name>,
    /// The names of the calls that could not be followed.
    pub unknown: Vec<Name>,
    pub places: Vec<Symbol>,
}

impl Branch {
    fn read(
        views: &Views,
        compared: Option<&Compared>,
        id: BranchId,
        listing: &Listing,
    ) -> Result<Branch> {
        let view = views.of(id.era)?;
        let compared = compared.filter(|_| id.era == Era::New);
        let of_links = |page: Page<Link>| {
            let marked = |link: Link| Caller {
                edited: compared.is_some_and(|compared| compared.edits(link.symbol.id)),
                broken: false,
                problem: None,
                link,
            };
            Branch {
                links: page.items.into_iter().map(marked).collect(),
                total: page.total,
                ..Branch::default()
            }
        };
        let change = compared.and_then(|compared| compared.change(id.symbol));
        Ok(
            match (id.side, change.filter(|it| it.subject().is_some())) {
                // Only the review knows the calls that no longer reach the symbol.
                (Side::Callers, Some(change)) => {
                    let is_listed = |it: &&Caller| !(listing.no_tests && it.link.symbol.is_test());
                    let callers = change.callers.iter().filter(is_listed);
                    let limit = listing.limit.unwrap_or(usize::MAX);
                    Branch {
                        total: callers.clone().count(),
                        links: callers.take(limit).cloned().collect(),
                        is_of_change: true,
                        ..Branch::default()
                    }
                }
                (Side::Callers, None) => of_links(view.callers(id.symbol, listing)?.callers),
                (Side::Places, _) => {
                    let places = view.other_places(id.symbol)?;
                    Branch {
                        total: places.len(),
                        places,
                        ..Branch::default()
                    }
                }
                (Side::Callees, _) => {
                    let callees = view.callees(id.symbol, listing)?;
                    Branch {
                        external: callees.external,
                        unknown: callees.unknown,
                        ..of_links(callees.callees)
                    }
                }
            },
        )
    }
}

/// Each topic has a lane and a worker of its own, so that a slow answer delays no other kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Index,
    Search,
    Graph,
    Impact,
    Pack,
    Source,
    Site,
    Enclosing,
    Symbols,
    Standings,
    Status,
}

impl Topic {
    pub const ALL: [Topic; 11] = [
        Topic::Index,
        Topic::Search,
        Topic::Graph,
        Topic::Impact,
        Topic::Pack,
        Topic::Source,
        Topic::Site,
        Topic::Enclosing,
        Topic::Symbols,
        Topic::Standings,
        Topic::Status,
    ];
}

/// Names one request, so that the answer to an earlier one can be told from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Generation {
    pub topic: Topic,
    number: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Wanted,
    Asked,
    Settled,
}

/// The latest question of one topic, and how far it has come.
pub struct Lane {
    question: Option<Question>,
    generation: Generation,
    stage: Stage,
    /// Why the latest question has no answer.
    pub error: Option<String>,
}

impl Lane {
    pub fn new(topic: Topic) -> Lane {
        Lane {
            question: None,
            generation: Generation { topic, number: 0 },
            stage: Stage::Settled,
            error: None,
        }
    }

    pub fn want(&mut self, question: Option<Question>) {
        if question != self.question {
            self.question = question;
            self.repeat();
        }
    }

    /// Asks again, and disowns any answer that is on its way.
    pub fn repeat(&mut self) {
        self.generation.number += 1;
        self.error = None;
        self.stage = match self.question.is_some() || self.generation.topic == Topic::Index {
            true => Stage::Wanted,
            false => Stage::Settled,
        };
    }

    /// The request to send, once.
    pub fn take_request(&mut self) -> Option<(Generation, Option<Question>)> {
        (self.stage == Stage::Wanted).then(|| {
            self.stage = Stage::Asked;
            (self.generation, self.question.clone())
        })
    }

    pub fn is_latest(&self, generation: Generation) -> bool {
        generation == self.generation
    }

    /// Whether `generation` answers the latest question, which is then settled.
    pub fn accept(&mut self, generation: Generation) -> bool {
        let is_latest = self.is_latest(generation);
        if is_latest {
            self.stage = Stage::Settled;
        }
        is_latest
    }

    pub fn needs_review(&self) -> bool {
        self.question.as_ref().is_some_and(Question::needs_review)
    }

    pub fn is_pending(&self) -> bool {
        self.stage != Stage::Settled
    }

    pub fn is_asked(&self) -> bool {
        self.stage == Stage::Asked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_is_refused_and_the_same_question_is_asked_once() {
        let question = |text: &str| Some(Question::Named(text.to_owned()));
        let mut lane = Lane::new(Topic::Search);
        lane.want(question("to"));
        let (first, _) = lane.take_request().unwrap();
        lane.want(question("total"));
        let (second, _) = lane.take_request().unwrap();
        lane.want(question("total"));
        assert!(lane.take_request().is_none());

        assert!(!lane.accept(first));
        assert!(lane.is_pending());
        assert!(lane.accept(second));
        assert!(!lane.is_pending());
    }
}
