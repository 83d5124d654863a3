//! Who uses a symbol and what it uses: the edges of the index, with possible sites joined to
//! their candidates, callbacks joined to their calls, models joined to their mirrors and to
//! columns, and calls followed through overrides. Callers, impact and packs start here.

mod hop;
mod lineage;
mod neighbours;

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, SymbolId, SymbolKind};

use crate::View;
use crate::symbol::Declared;
use crate::view::is_within;
pub use hop::Hop;
use hop::is_dispatched;
pub(crate) use hop::strongest_per;
pub(crate) use lineage::Dispatch;
pub use neighbours::Link;
pub(crate) use neighbours::{Neighbour, standing};

pub(crate) type Edge = rkg_index::Link;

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
}
