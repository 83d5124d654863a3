//! The whole path of a route, or all the words of a command, through what it is mounted on.
//!
//! Each file knows only its own part: a symbol's [segment](LabelKind::Segment), what the symbol is
//! [mounted on](EdgeKind::MountedOn), and what a mount [mounts](EdgeKind::Mounts). Any symbol can
//! hold routes or commands: a variable, a class, a module, a function that builds or takes a router.

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, SymbolId};

use crate::View;
use crate::symbol::Declared;

/// How many symbols are visited for one answer. Routers that are each mounted twice double the ways.
const MAX_VISITS: usize = 500;
const MAX_DEPTH: usize = 32;

impl View {
    /// The segments of each way to a symbol, outermost first. There is at least one way.
    pub(crate) fn nestings<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<Vec<&'v str>>> {
        let mut walk = Walk {
            view: self,
            open: Vec::new(),
            visits: 0,
        };
        let mut ways = walk.ways_to(symbol)?;
        ways.sort();
        ways.dedup();
        Ok(ways)
    }
}

struct Walk<'v> {
    view: &'v View,
    open: Vec<SymbolId>,
    visits: usize,
}

impl<'v> Walk<'v> {
    fn ways_to(&mut self, symbol: &'v Declared) -> Result<Vec<Vec<&'v str>>> {
        let snapshot = &self.view.snapshot;
        let mut outer = snapshot.edges_from(symbol.id)?;
        outer.retain(|edge| edge.kind == EdgeKind::MountedOn);
        let mut mounts = snapshot.edges_into(symbol.id)?;
        mounts.retain(|edge| edge.kind == EdgeKind::Mounts);
        let outer = outer.iter().filter_map(|edge| edge.target);

        let own = symbol.label(LabelKind::Segment);
        let mut ways = Vec::new();
        self.open.push(symbol.id);
        for id in outer.chain(mounts.iter().map(|edge| edge.from)) {
            self.visits += 1;
            let is_too_far = self.visits > MAX_VISITS || self.open.len() > MAX_DEPTH;
            let Some(holder) = snapshot.symbol(id)?.filter(|_| !is_too_far) else {
                continue;
            };
            // A test that mounts a router elsewhere does not move it.
            if self.open.contains(&id) || holder.role > symbol.role && holder.is_derived {
                continue;
            }
            let own = own.filter(|_| holder.label(LabelKind::Replaces).is_none());
            for mut way in self.ways_to(holder)? {
                way.extend(own);
                ways.push(way);
            }
        }
        self.open.pop();
        if ways.is_empty() {
            ways.push(Vec::from_iter(own));
        }
        Ok(ways)
    }
}
