//! The branches of the Graph pane's tree, each read when it is first wanted.

use anyhow::Result;
use rkg_query::{Caller, Link, Listing, Name, Page, Symbol, SymbolId};

use super::compared::{Compared, Era, Views};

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
    pub fn read(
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
