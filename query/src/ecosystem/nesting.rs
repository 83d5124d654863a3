//! The whole path of a route, or all the words of a command, through what it is mounted on.
//!
//! Each file knows only its own part: a symbol's [segment](LabelKind::Segment), what the symbol is
//! [mounted on](EdgeKind::MountedOn), and what a mount [mounts](EdgeKind::Mounts). Any symbol can
//! hold routes or commands: a variable, a class, a module, a function that builds or takes a router.

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, SymbolId};

use crate::symbol::Declared;
use crate::{Hop, View};

/// How many symbols are visited for one answer. Routers that are each mounted twice double the ways.
const MAX_VISITS: usize = 500;
const MAX_DEPTH: usize = 32;

/// One chain of holders and mounts that leads to a symbol.
#[derive(Clone)]
pub(crate) struct Way<'v> {
    /// Outermost first.
    pub segments: Vec<&'v str>,
    /// Outermost first, and the symbol itself last. Not each has a segment.
    pub symbols: Vec<&'v Declared>,
}

impl View {
    /// The ways to a symbol, sorted by their segments. There is at least one.
    pub(crate) fn ways<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<Way<'v>>> {
        let mut walk = Walk {
            view: self,
            open: Vec::new(),
            visits: 0,
        };
        let mut ways = walk.ways_to(symbol, None)?;
        let ids = |way: &Way<'_>| Vec::from_iter(way.symbols.iter().map(|symbol| symbol.id));
        ways.sort_by_cached_key(|way| (way.segments.clone(), ids(way)));
        Ok(ways)
    }

    /// What is on the routers that a mount adds, as uses of the mount.
    pub(crate) fn uses_through_mount(&self, mount: &Declared) -> Result<Vec<Hop>> {
        let mut hops = Vec::new();
        for mounted in self.snapshot.edges_from(mount.id)? {
            let Some(router) = mounted.target.filter(|_| mounted.kind == EdgeKind::Mounts) else {
                continue;
            };
            for edge in self.snapshot.edges_into(router)? {
                if edge.kind == EdgeKind::MountedOn
                    && gives(
                        mount,
                        self.declared(edge.from)?.label(LabelKind::FromParameter),
                    )
                {
                    let via = Some(router);
                    hops.push(Hop {
                        via,
                        ..Hop::new(&edge, mount.id)
                    });
                }
            }
        }
        Ok(hops)
    }
}

impl Hop {
    /// Whether a change that came by `previous` goes on by this. A router's routes have nothing to
    /// do with one another: they share only its middleware.
    pub(crate) fn carries_on(&self, previous: &Hop) -> bool {
        match self.kind {
            EdgeKind::MountedOn => {
                matches!(previous.kind, EdgeKind::DependsOn | EdgeKind::MountedOn)
            }
            kind => kind != EdgeKind::Mounts,
        }
    }
}

/// Whether a mount of a function gives its router to this parameter, as far as is known.
fn gives(mount: &Declared, parameter: Option<&str>) -> bool {
    let given = parameter.zip(mount.label(LabelKind::ToParameter));
    given.is_none_or(|(wanted, given)| wanted == given)
}

struct Walk<'v> {
    view: &'v View,
    open: Vec<SymbolId>,
    visits: usize,
}

impl<'v> Walk<'v> {
    /// `parameter` says which of a function's routers is meant.
    fn ways_to(&mut self, symbol: &'v Declared, parameter: Option<&str>) -> Result<Vec<Way<'v>>> {
        let own = symbol.label(LabelKind::Segment);
        let mut ways = Vec::new();
        self.open.push(symbol.id);
        for id in self.holders_of(symbol)? {
            self.visits += 1;
            let is_too_far = self.visits > MAX_VISITS || self.open.len() > MAX_DEPTH;
            let Some(holder) = self.view.snapshot.symbol(id)?.filter(|_| !is_too_far) else {
                continue;
            };
            // A test that mounts a router elsewhere does not move it.
            if self.open.contains(&id) || holder.role > symbol.role && holder.is_derived {
                continue;
            }
            if !gives(holder, parameter) {
                continue;
            }
            let own = own.filter(|_| holder.label(LabelKind::Replaces).is_none());
            for mut way in self.ways_to(holder, symbol.label(LabelKind::FromParameter))? {
                way.segments.extend(own);
                way.symbols.push(symbol);
                ways.push(way);
            }
        }
        self.open.pop();
        if ways.is_empty() {
            ways.push(Way {
                segments: Vec::from_iter(own),
                symbols: vec![symbol],
            });
        }
        Ok(ways)
    }

    /// A router that is given to an interface's method reaches those that implement it.
    fn holders_of(&self, symbol: &Declared) -> Result<Vec<SymbolId>> {
        let snapshot = &self.view.snapshot;
        let mut holders = Vec::new();
        let mut mounts = snapshot.edges_into(symbol.id)?;
        for edge in snapshot.edges_from(symbol.id)? {
            match (edge.kind, edge.target) {
                (EdgeKind::MountedOn, Some(holder)) => holders.push(holder),
                (EdgeKind::Overrides, Some(base)) => mounts.extend(snapshot.edges_into(base)?),
                _ => {}
            }
        }
        mounts.retain(|edge| edge.kind == EdgeKind::Mounts);
        holders.extend(mounts.iter().map(|edge| edge.from));
        Ok(holders)
    }
}
