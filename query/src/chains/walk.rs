//! The cheapest ways through the calls, from some symbols to all that they reach.
//!
//! A *move* is a hop in the direction of the walk. Whoever walks puts a price on each move, or
//! bars it, so `path` and `explore` share one search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::symbol::Declared;
use crate::uses::{Dispatch, strongest_per};
use crate::{Hop, Listing, Page, View};

/// How many moves a walk weighs for each symbol that it may visit.
const MOVES_PER_VISIT: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    ToCallees,
    ToCallers,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Move<'a> {
    pub hop: Hop,
    /// Where it arrives.
    pub symbol: &'a Declared,
    /// Among how many symbols its site chooses. Known only on the way to callees.
    pub choices: usize,
    /// Whether it leads from other code into a test, as a call does to a test's stand-in.
    pub enters_tests: bool,
}

impl Move<'_> {
    /// Whether it is a call that is no guess, and does not lead from other code into a test.
    pub(crate) fn is_sure_call(&self) -> bool {
        self.hop.is_call() && !self.hop.is_possible() && !self.enters_tests
    }
}

/// A start, and the moves from it in the order in which they were made.
pub(crate) type Way<'a> = (&'a Declared, Vec<Move<'a>>);

/// It remembers each symbol's moves, so that further walks over the same ground are cheap.
pub(crate) struct Walker<'a> {
    pub view: &'a View,
    moves: FxHashMap<(SymbolId, Direction), Rc<[Move<'a>]>>,
    dispatch: Dispatch,
    /// For each file, the functions that each of its functions declares.
    locals: FxHashMap<Name, FxHashMap<SymbolId, Vec<&'a Declared>>>,
}

/// What a walk visited, the cheapest first.
pub(crate) struct Trail<'a> {
    pub visits: Vec<Visit<'a>>,
    /// Whether it stopped at its limit, with more to visit.
    pub is_cut: bool,
}

pub(crate) struct Visit<'a> {
    pub symbol: &'a Declared,
    pub cost: u64,
    /// Each move that gets here at that cost, with the visit that it leaves, the most telling
    /// first. A start has none.
    pub ways: Vec<(usize, Move<'a>)>,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(view: &'a View) -> Walker<'a> {
        Walker {
            view,
            moves: FxHashMap::default(),
            dispatch: Dispatch::default(),
            locals: FxHashMap::default(),
        }
    }

    /// Visits up to `most` symbols, and none that costs more than the first goal. A price is
    /// never zero.
    pub(crate) fn walk(
        &mut self,
        starts: &[&'a Declared],
        direction: Direction,
        most: usize,
        price: impl Fn(&Move<'a>) -> Option<u64>,
        is_goal: impl Fn(SymbolId) -> bool,
    ) -> Result<Trail<'a>> {
        let mut sighted: Vec<Visit<'a>> = Vec::new();
        let mut positions = FxHashMap::default();
        let mut sight = |symbol: &'a Declared, sighted: &mut Vec<Visit<'a>>| {
            *positions.entry(symbol.id).or_insert_with(|| {
                let (cost, ways) = (u64::MAX, Vec::new());
                sighted.push(Visit { symbol, cost, ways });
                sighted.len() - 1
            })
        };
        let mut queue = BinaryHeap::new();
        for &start in starts {
            let position = sight(start, &mut sighted);
            if std::mem::replace(&mut sighted[position].cost, 0) > 0 {
                queue.push(Reverse((0, position)));
            }
        }

        let mut visits = Vec::new();
        let (mut ceiling, mut weighed) = (u64::MAX, 0);
        while let Some(Reverse((cost, position))) = queue.pop() {
            if cost > sighted[position].cost {
                continue;
            }
            if cost > ceiling {
                break;
            }
            if visits.len() >= most || weighed >= most * MOVES_PER_VISIT {
                let is_cut = true;
                return Ok(Trail { visits, is_cut });
            }
            let symbol = sighted[position].symbol;
            let mut ways = std::mem::take(&mut sighted[position].ways);
            ways.sort_by_key(|(from, Move { hop, .. })| {
                (hop.certainty, hop.via.is_some(), hop.kind, *from)
            });
            visits.push(Visit { symbol, cost, ways });
            if is_goal(symbol.id) {
                ceiling = cost;
            }
            if cost == ceiling {
                continue;
            }
            for way in self.moves(symbol, direction)?.iter() {
                let Some(total) = price(way).map(|price| cost + price) else {
                    continue;
                };
                weighed += 1;
                let next = sight(way.symbol, &mut sighted);
                if total < sighted[next].cost {
                    sighted[next].cost = total;
                    sighted[next].ways.clear();
                    queue.push(Reverse((total, next)));
                }
                if total == sighted[next].cost {
                    sighted[next].ways.push((visits.len() - 1, *way));
                }
            }
        }
        let is_cut = false;
        Ok(Trail { visits, is_cut })
    }

    /// One move to each symbol that this one uses, or that uses it.
    pub(crate) fn moves(
        &mut self,
        symbol: &'a Declared,
        direction: Direction,
    ) -> Result<Rc<[Move<'a>]>> {
        if let Some(known) = self.moves.get(&(symbol.id, direction)) {
            return Ok(Rc::clone(known));
        }
        let mut hops = match direction {
            Direction::ToCallees => self.hops_from(symbol)?,
            Direction::ToCallers => self.hops_into(symbol)?,
        };
        hops.retain(|hop| hop.kind != EdgeKind::Overrides && hop.from != hop.to);
        let site = |hop: &Hop| (hop.line, hop.certainty, hop.via);
        let mut choices: FxHashMap<_, usize> = FxHashMap::default();
        for hop in &hops {
            *choices.entry(site(hop)).or_default() += 1;
        }

        let mut moves = Vec::new();
        for hop in strongest_per(hops, |hop| (hop.from, hop.to, hop.is_call())) {
            let (other, choices) = match direction {
                Direction::ToCallers => (hop.from, 1),
                Direction::ToCallees
                    if hop.certainty != Certainty::Resolved || hop.via.is_some() =>
                {
                    (hop.to, choices[&site(&hop)])
                }
                Direction::ToCallees => (hop.to, 1),
            };
            let found = self.view.snapshot.symbol(other)?;
            moves.extend(found.map(|other| Move {
                hop,
                symbol: other,
                choices,
                enters_tests: other.role == FileRole::Test && symbol.role != FileRole::Test,
            }));
        }
        let moves: Rc<[_]> = moves.into();
        self.moves.insert((symbol.id, direction), Rc::clone(&moves));
        Ok(moves)
    }

    fn hops_from(&mut self, symbol: &'a Declared) -> Result<Vec<Hop>> {
        let mut edges = self.view.edges_of(symbol.id)?;
        edges.retain(|edge| edge.kind != EdgeKind::Mentions);
        let mut hops = self.view.follow(&edges)?;
        for edge in &edges {
            hops.extend(self.dispatch.hops(self.view, edge)?);
        }
        let named: FxHashSet<_> = hops.iter().map(|hop| hop.to).collect();
        let mut locals = self.locals_of(symbol)?;
        locals.retain(|local| !named.contains(&local.id));
        hops.extend(locals.iter().map(|local| declaration(symbol.id, local)));
        Ok(hops)
    }

    fn hops_into(&mut self, symbol: &'a Declared) -> Result<Vec<Hop>> {
        let mut hops = self.view.uses_of(symbol)?;
        if let Some(parent) = symbol.parent
            && symbol.kind.is_callable()
            && self.view.declared(parent)?.kind.is_callable()
            && hops.iter().all(|hop| hop.from != parent)
        {
            hops.push(declaration(parent, symbol));
        }
        Ok(hops)
    }

    fn locals_of(&mut self, symbol: &Declared) -> Result<Vec<&'a Declared>> {
        let path = symbol.id.path;
        if !symbol.kind.is_callable() {
            return Ok(Vec::new());
        }
        if !self.locals.contains_key(&path) {
            let mut by_parent: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for inner in self.view.snapshot.symbols_in(&path)? {
                if let Some(parent) = inner.parent.filter(|_| inner.kind.is_callable()) {
                    by_parent.entry(parent).or_default().push(inner);
                }
            }
            self.locals.insert(path, by_parent);
        }
        let locals = self.locals[&path].get(&symbol.id);
        Ok(locals.cloned().unwrap_or_default())
    }
}

/// A function that is declared inside another and never named there, as in `return function
/// handle() {}`, is a value that the outer one hands on.
fn declaration(outer: SymbolId, inner: &Declared) -> Hop {
    Hop {
        from: outer,
        to: inner.id,
        kind: EdgeKind::References,
        certainty: Certainty::Resolved,
        via: None,
        wiring: None,
        path: outer.path,
        line: inner.location().name_line,
    }
}

impl<'a> Trail<'a> {
    /// The best of the cheapest ways to one of the visits.
    pub(crate) fn way_to(&self, end: usize) -> Way<'a> {
        self.trace(end, |_| true)
    }

    /// The cheapest ways to these visits. They are counted, and only the page is spelled out.
    pub(crate) fn ways_to(&self, ends: &[usize], listing: &Listing) -> Page<Way<'a>> {
        let mut counts: Vec<usize> = Vec::new();
        for visit in &self.visits {
            let before = visit.ways.iter().map(|(from, _)| counts[*from]);
            counts.push(before.fold(0, usize::saturating_add).max(1));
        }
        let total = ends.iter().map(|&end| counts[end]);
        let total = total.fold(0, usize::saturating_add);

        let ranks = (listing.offset..total).take(listing.limit.unwrap_or(total));
        let items = ranks.filter_map(|mut rank| {
            let mut holds_it = |position: usize| {
                let later = rank.checked_sub(counts[position]);
                rank = later.unwrap_or(rank);
                later.is_none()
            };
            let end = ends.iter().copied().find(|&end| holds_it(end))?;
            Some(self.trace(end, holds_it))
        });
        Page {
            total,
            offset: listing.offset,
            items: items.collect(),
        }
    }

    /// Goes back from a visit, each time to the first earlier one that is chosen.
    fn trace(&self, mut position: usize, mut is_chosen: impl FnMut(usize) -> bool) -> Way<'a> {
        let mut moves = Vec::new();
        while let Some((from, way)) = self.visits[position].ways.iter().find(|it| is_chosen(it.0)) {
            moves.push(*way);
            position = *from;
        }
        moves.reverse();
        (self.visits[position].symbol, moves)
    }
}
