//! Who uses a symbol and what it uses: the edges of the index, with possible sites joined to
//! their candidates, callbacks joined to their calls, models joined to their mirrors and to
//! columns, and calls followed through overrides. Callers, impact and packs start here.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId, SymbolKind, Wiring};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::listing::Filter;
use crate::symbol::Declared;
use crate::view::is_within;
use crate::{Listing, Page, Symbol, View};

pub(crate) type Edge = rkg_index::Link;

/// One use, of `to` by `from`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Hop {
    pub from: SymbolId,
    pub to: SymbolId,
    pub kind: EdgeKind,
    /// `Resolved`, `Heuristic` or `Possible`.
    pub certainty: Certainty,
    /// The overridden method that the site names, where it does not name `to` itself.
    pub via: Option<SymbolId>,
    /// The rule that found it, and where the two are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    pub path: Name,
    pub line: u32,
}

impl Hop {
    pub(crate) fn new(edge: &Edge, to: SymbolId) -> Hop {
        Hop {
            from: edge.from,
            to,
            kind: edge.kind,
            certainty: edge.certainty,
            via: None,
            wiring: edge.wiring,
            path: edge.from.path,
            line: edge.line,
        }
    }

    pub(crate) fn is_possible(&self) -> bool {
        self.certainty == Certainty::Possible
    }

    /// Whether the use runs `to`, or hands it to something that will.
    pub(crate) fn is_call(&self) -> bool {
        runs(self.kind)
    }

    /// Orders uses by how many folders their two ends share, the most first: a library's own
    /// code comes before its examples.
    pub(crate) fn remoteness(&self) -> impl Ord + use<> {
        let pairs = self.path.split('/').zip(self.to.path.split('/'));
        Reverse(pairs.take_while(|(site, target)| site == target).count())
    }

    /// Orders the uses that join the same two symbols: the most telling first.
    pub(crate) fn strength(&self) -> impl Ord + use<> {
        (self.certainty, self.via.is_some(), self.kind, self.line)
    }
}

/// Whether a site may run an override of the member that it names.
pub(crate) fn is_dispatched(edge: &Edge) -> bool {
    runs(edge.kind) && !edge.is_exact
}

/// Follows calls to the overrides that they may run, and remembers those of each method.
#[derive(Default)]
pub(crate) struct Dispatch(FxHashMap<SymbolId, Vec<SymbolId>>);

impl Dispatch {
    pub(crate) fn hops(&mut self, view: &View, edge: &Edge) -> Result<Vec<Hop>> {
        let is_open = edge.certainty == Certainty::Resolved && is_dispatched(edge);
        let Some(base) = edge.target.filter(|_| is_open) else {
            return Ok(Vec::new());
        };
        let overriders = match self.0.entry(base) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match view.snapshot.symbol(base)? {
                Some(it) if it.kind != SymbolKind::Constructor => view.overriders(base)?,
                _ => Vec::new(),
            }),
        };
        let through = |&to: &SymbolId| Hop {
            via: Some(base),
            ..Hop::new(edge, to)
        };
        Ok(overriders.iter().map(through).collect())
    }
}

fn runs(kind: EdgeKind) -> bool {
    use EdgeKind::*;
    matches!(
        kind,
        Calls
            | References
            | DecoratedBy
            | UsesFixture
            | CallsImplicitly
            | CallsBack
            | HandledBy
            | ValidatedBy
            | Spawns
            | Step
    )
}

/// One use of a symbol, seen from one of its ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The other end: the caller in a list of callers, the callee in a list of callees.
    pub symbol: Symbol,
    pub kind: EdgeKind,
    /// `Resolved`, `Heuristic` or `Possible`.
    pub certainty: Certainty,
    /// The overridden method that the site names, where it does not name the target itself.
    pub via: Option<SymbolId>,
    /// The rule that found it, and where the two are joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    /// The site's file.
    pub path: Name,
    pub line: u32,
    /// The site's line of source, trimmed.
    pub text: String,
}

/// A hop, with the end of it that a list shows.
pub(crate) type Neighbour<'a> = (Hop, &'a Declared);

impl View {
    /// Every use of one symbol, imports aside. A type is used wherever its constructor is.
    pub(crate) fn uses_of(&self, symbol: &Declared) -> Result<Vec<Hop>> {
        let mut hops = self.uses_by_name(symbol)?;
        let messages = self.messages_into(symbol)?;
        hops.extend(messages.iter().map(|edge| Hop::new(edge, symbol.id)));
        if symbol.kind.is_type() {
            hops.extend(self.constructions(symbol)?);
        } else if symbol.kind == SymbolKind::Mount {
            hops.extend(self.uses_through_mount(symbol)?);
        } else if symbol.kind != SymbolKind::Constructor {
            for base in self.transitively(symbol.id, EdgeKind::Overrides)? {
                hops.extend(self.uses_through(base, symbol)?);
            }
        }
        self.without_echoes(hops)
    }

    /// A prototype repeats what its definition says, which is no second use.
    pub(crate) fn without_echoes(&self, hops: Vec<Hop>) -> Result<Vec<Hop>> {
        if !self.snapshot.has_places()? {
            return Ok(hops);
        }
        let said: HashSet<_> = hops.iter().map(|it| (it.from, it.to, it.kind)).collect();
        let mut kept = Vec::new();
        for hop in hops {
            let main = self.snapshot.main_of(hop.from)?;
            if main == hop.from || hop.is_call() || !said.contains(&(main, hop.to, hop.kind)) {
                kept.push(hop);
            }
        }
        Ok(kept)
    }

    /// The uses of a symbol or of any of its members, from outside it.
    pub(crate) fn uses_of_whole(&self, whole: &Declared) -> Result<Vec<Hop>> {
        let mut hops = self.uses_of(whole)?;
        for part in self.outline(whole)? {
            hops.extend(self.uses_of(part)?);
        }
        let inside = self.whole(whole.id)?;
        hops.retain(|hop| !inside.contains(hop.from));
        Ok(hops)
    }

    fn uses_by_name(&self, symbol: &Declared) -> Result<Vec<Hop>> {
        let mut edges = self.snapshot.edges_into(symbol.id)?;
        edges.extend(self.snapshot.possible_edges_into(symbol)?);
        edges.extend(self.snapshot.model_edges_into(symbol)?);
        if matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method) {
            edges.extend(
                self.snapshot
                    .callbacks_into(self.snapshot.main_of(symbol.id)?)?,
            );
        }
        edges.retain(|edge| edge.kind != EdgeKind::Imports);
        Ok(edges.iter().map(|edge| Hop::new(edge, symbol.id)).collect())
    }

    /// The calls of `base` that may be dispatched to `to`, which overrides it.
    fn uses_through(&self, base: SymbolId, to: &Declared) -> Result<Vec<Hop>> {
        let mut edges = match to.kind {
            SymbolKind::Fixture => self.inherited_uses(base, to)?,
            _ => self.snapshot.edges_into(base)?,
        };
        edges.retain(is_dispatched);
        let through = |edge| Hop {
            via: Some(base),
            ..Hop::new(edge, to.id)
        };
        Ok(edges.iter().map(through).collect())
    }

    /// A class's fixture runs for the tests that the class inherits, and not for those of every
    /// other class with the same base.
    fn inherited_uses(&self, base: SymbolId, fixture: &Declared) -> Result<Vec<Edge>> {
        let Some(class) = self.owner(fixture)? else {
            return Ok(Vec::new());
        };
        let mut edges = Vec::new();
        for ancestor in self.ancestors(class.id)? {
            edges.extend(self.edges_of_whole(self.declared(ancestor)?)?);
        }
        edges.retain(|edge| edge.target == Some(base));
        Ok(edges)
    }

    /// The calls that make an instance of a type by running a constructor, its own or a base's.
    fn constructions(&self, class: &Declared) -> Result<Vec<Hop>> {
        let mut hops = Vec::new();
        let own = self.constructors(class)?;
        for constructor in &own {
            hops.extend(self.uses_by_name(constructor)?);
        }
        if own.is_empty() {
            for base in self.ancestors(class.id)? {
                for constructor in self.constructors(self.declared(base)?)? {
                    for edge in self.snapshot.edges_into(constructor.id)? {
                        if edge.name == class.name && self.sees(&edge, class)? {
                            hops.push(Hop::new(&edge, class.id));
                        }
                    }
                }
            }
        }
        hops.retain(Hop::is_call);
        Ok(hops)
    }

    fn constructors<'a>(&'a self, class: &'a Declared) -> Result<Vec<&'a Declared>> {
        let main = self.snapshot.main_of(class.id)?;
        let mut constructors = Vec::new();
        for member in self.with_members(class)? {
            let is_constructor = member.kind == SymbolKind::Constructor;
            if is_constructor
                && member.part_of.is_empty()
                && self.owner(member)?.is_some_and(|owner| owner.id == main)
            {
                constructors.push(member);
            }
        }
        Ok(constructors)
    }

    /// Whether the name at a site can mean this type, and not another of the same name.
    fn sees(&self, site: &Edge, class: &Declared) -> Result<bool> {
        let namesakes = self.snapshot.symbols_named(&class.name)?;
        if namesakes
            .iter()
            .filter(|other| other.kind.is_type())
            .count()
            == 1
        {
            return Ok(true);
        }
        if site.from.path == class.id.path {
            let is_around = |scope| is_within(site.from, scope);
            return Ok(class.parent.is_some_and(is_around));
        }
        let edges = self.snapshot.edges_into(class.id)?;
        Ok(edges.iter().any(|edge| edge.from.path == site.from.path))
    }

    /// The edges that leave a symbol or its members, imports aside: the written ones in the order
    /// of the source, and then those to callbacks and channels.
    pub(crate) fn edges_of_whole(&self, whole: &Declared) -> Result<Vec<Edge>> {
        let whole = self.whole(whole.id)?;
        let is_inside = |from| whole.contains(from);
        let mut edges = Vec::new();
        for path in whole.paths() {
            let written = self.snapshot.edges_in(&path)?.into_iter();
            edges.extend(written.filter(|it| is_inside(it.from) && it.kind != EdgeKind::Imports));
            edges.extend(self.snapshot.callbacks_from(&path, is_inside)?);
            edges.extend(self.snapshot.model_edges_from(&path, is_inside)?);
            edges.extend(self.messages_from(&path, is_inside)?);
        }
        Ok(edges)
    }

    /// As [`edges_of_whole`](Self::edges_of_whole), without those of the symbols inside it.
    pub(crate) fn edges_of(&self, id: SymbolId) -> Result<Vec<Edge>> {
        let mut edges = self.snapshot.edges_from(id)?;
        edges.retain(|edge| edge.kind != EdgeKind::Imports);
        edges.extend(self.snapshot.callbacks_from(&id.path, |from| from == id)?);
        edges.extend(
            self.snapshot
                .model_edges_from(&id.path, |from| from == id)?,
        );
        edges.extend(self.messages_from(&id.path, |from| from == id)?);
        Ok(edges)
    }

    /// Whether source code calls back a test's function, which it runs only during that test.
    pub(crate) fn calls_back_a_test(&self, hop: &Hop) -> Result<bool> {
        let is_test = |id| Ok::<_, anyhow::Error>(self.declared(id)?.role == FileRole::Test);
        Ok(hop.kind == EdgeKind::CallsBack && is_test(hop.to)? && !is_test(hop.from)?)
    }

    /// A hop to each symbol that these edges may lead to.
    pub(crate) fn follow(&self, edges: &[Edge]) -> Result<Vec<Hop>> {
        let mut hops = Vec::new();
        for edge in edges {
            let targets = self.snapshot.candidates(edge)?;
            hops.extend(targets.iter().map(|target| Hop::new(edge, target.id)));
        }
        Ok(hops)
    }

    /// A type's bases and theirs, nearest first.
    pub(crate) fn ancestors(&self, id: SymbolId) -> Result<Vec<SymbolId>> {
        self.transitively(id, EdgeKind::Inherits)
    }

    /// Everything that edges of one kind lead to from `start`, nearest first.
    fn transitively(&self, start: SymbolId, kind: EdgeKind) -> Result<Vec<SymbolId>> {
        closure(start, |id| {
            let mut edges = self.snapshot.edges_from(id)?;
            edges.retain(|edge| edge.kind == kind);
            Ok(edges.iter().filter_map(|edge| edge.target).collect())
        })
    }

    /// The members that override this one, and those that override them.
    pub(crate) fn overriders(&self, start: SymbolId) -> Result<Vec<SymbolId>> {
        closure(start, |id| {
            let mut edges = self.snapshot.edges_into(id)?;
            edges.retain(|edge| edge.kind == EdgeKind::Overrides);
            edges
                .iter()
                .map(|edge| self.snapshot.main_of(edge.from))
                .collect()
        })
    }

    /// The users in `hops`, one for each line: resolved first, source before tests, near before far.
    pub(crate) fn users(&self, mut hops: Vec<Hop>, filter: &Filter) -> Result<Vec<Neighbour<'_>>> {
        // Where a route or a command names its handler, it says more than the code around it.
        let handling = hops.iter().filter(|hop| hop.kind == EdgeKind::HandledBy);
        let handled: HashSet<_> = handling.map(|hop| (hop.path, hop.line)).collect();
        hops.retain(|hop| {
            hop.kind != EdgeKind::References || !handled.contains(&(hop.path, hop.line))
        });
        let hops = strongest_per(hops, |hop| (hop.path, hop.line));
        let mut users = self.neighbours(hops, |hop| hop.from, filter)?;
        users.sort_by_key(|(hop, user)| {
            let rank = (standing(hop.certainty, user.role), hop.via.is_some());
            (rank, hop.remoteness(), hop.path, hop.line)
        });
        Ok(users)
    }

    /// What `hops` use, each once: resolved first, then in the order of the source.
    pub(crate) fn used(&self, hops: Vec<Hop>, filter: &Filter) -> Result<Vec<Neighbour<'_>>> {
        let hops = strongest_per(hops, |hop| hop.to);
        let mut used = self.neighbours(hops, |hop| hop.to, filter)?;
        used.sort_by_key(|(hop, symbol)| {
            (hop.certainty, hop.path, hop.line, symbol.role, symbol.id)
        });
        Ok(used)
    }

    fn neighbours(
        &self,
        hops: Vec<Hop>,
        end: fn(&Hop) -> SymbolId,
        filter: &Filter,
    ) -> Result<Vec<Neighbour<'_>>> {
        let mut kept = Vec::new();
        for hop in hops {
            let symbol = self.snapshot.symbol(end(&hop))?;
            let symbol = symbol.filter(|symbol| filter.keeps(&symbol.id.path, symbol.role));
            kept.extend(symbol.map(|symbol| (hop, symbol)));
        }
        Ok(kept)
    }

    /// One page of neighbours, each with its line of source.
    pub(crate) fn links(&self, all: Vec<Neighbour<'_>>, listing: &Listing) -> Result<Page<Link>> {
        listing.page(all).try_map(|(hop, symbol)| {
            Ok(Link {
                symbol: Symbol::of(symbol),
                kind: hop.kind,
                certainty: hop.certainty,
                via: hop.via,
                wiring: hop.wiring,
                path: hop.path,
                line: hop.line,
                text: self.lines_of(hop.path)?.quote(hop.line),
            })
        })
    }
}

/// Orders the users of a symbol. Generated code comes after all else that surely is one.
pub(crate) fn standing(certainty: Certainty, role: FileRole) -> impl Ord + use<> {
    let is_possible = certainty == Certainty::Possible;
    (is_possible, role == FileRole::Generated, certainty, role)
}

/// Keeps the most telling hop of each group.
pub(crate) fn strongest_per<K: Hash + Eq>(mut hops: Vec<Hop>, group: fn(&Hop) -> K) -> Vec<Hop> {
    hops.sort_by_key(|hop| (hop.strength(), hop.from, hop.to));
    let mut seen = HashSet::new();
    hops.retain(|hop| seen.insert(group(hop)));
    hops
}

/// Everything that `next` reaches from `start` within the depth of inheritance that the resolver
/// follows, breadth first. It ends on a cycle too.
fn closure(
    start: SymbolId,
    next: impl Fn(SymbolId) -> Result<Vec<SymbolId>>,
) -> Result<Vec<SymbolId>> {
    const MAX_LEVELS: usize = 64;

    let mut seen = HashSet::from([start]);
    let mut found = vec![start];
    let mut done = 0;
    for _ in 0..MAX_LEVELS {
        for at in std::mem::replace(&mut done, found.len())..found.len() {
            found.extend(next(found[at])?.into_iter().filter(|&it| seen.insert(it)));
        }
    }
    found.remove(0);
    Ok(found)
}
