//! What the panes ask of the query layer, and how each question is answered.

use std::sync::Arc;

use anyhow::Result;
use rkg_query::{
    Call, Format, Found, Impact, Indexed, Listing, Name, NoMatch, Pack, PackRequest, Page,
    ReviewPack, Standing, Symbol, SymbolId,
};
use rkg_widgets::Document;

use super::branches::{Branch, BranchId};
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
