//! The edges from a call of something stored to the functions that were registered there.
//!
//! Each file stores its own [wires](Wire), and they meet here. So registering a function never
//! sends the file that calls it back to the resolver. A way that does not reach from a function
//! all the way to a call makes no edge.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use anyhow::Result;
use rkg_db::Lookup;
use rkg_graph::{
    Certainty, EdgeKind, Name, Part, Passage, Span, SymbolId, SymbolKind, Terminal, Wire, Wiring,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Link, Snapshot, Symbol};

/// How many wires may lie between a function and what holds it.
const MAX_STEPS: usize = 8;
/// What is called at more sites than this is another name for a function, and no registry.
const MAX_CALLS: usize = 50;

impl Snapshot {
    /// The edges to `id` from the calls that run it as a callback.
    pub fn callbacks_into(&self, id: SymbolId) -> Result<Vec<Link>> {
        let mut circuit = Circuit::new(self);
        let function = Terminal {
            symbol: id,
            part: Part::Function,
        };
        let mut links = Vec::new();
        for registration in &circuit.junction(function)?.leaving {
            links.extend(circuit.close(registration)?);
        }
        Ok(one_per_site(links))
    }

    /// The edges to callbacks from the calls in a file, in the symbols that are `wanted`.
    pub fn callbacks_from(
        &self,
        path: &str,
        wanted: impl Fn(SymbolId) -> bool,
    ) -> Result<Vec<Link>> {
        let Some(stored) = self.store.file(path) else {
            return Ok(Vec::new());
        };
        let wires = self.wires_in(stored)?.iter();
        let calls = wires.filter(|wire| is_call(wire) && wanted(wire.to.symbol));
        let mut circuit = Circuit::new(self);
        let mut links = Vec::new();
        for registration in circuit.registrations(calls.map(|wire| wire.from).collect())? {
            let closed = circuit.close(&registration)?.into_iter();
            links.extend(closed.filter(|link| link.from.path == path && wanted(link.from)));
        }
        Ok(one_per_site(links))
    }
}

/// A wire, with the file that it is in.
type Placed = (Name, Wire);

/// The wires at one terminal.
#[derive(Default)]
struct Junction {
    arriving: Vec<Placed>,
    leaving: Vec<Placed>,
}

/// The wires of a snapshot, as far as one question has looked them up.
struct Circuit<'a> {
    snapshot: &'a Snapshot,
    junctions: FxHashMap<Terminal, Rc<Junction>>,
    /// The outermost tests of each file, in the order of their lines.
    tests: FxHashMap<Name, Vec<(Span, SymbolId)>>,
    lineages: FxHashMap<SymbolId, Rc<FxHashSet<SymbolId>>>,
}

/// A function on its way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    at: Terminal,
    /// The last key that it was filed under.
    key: Option<Name>,
    is_exact: bool,
    /// The class of the last instance that it was built into.
    class: Option<SymbolId>,
}

impl Progress {
    fn after(wire: &Wire, earlier: Option<Progress>) -> Progress {
        Progress {
            at: wire.to,
            key: wire.key.or(earlier.and_then(|earlier| earlier.key)),
            class: wire.builds.or(earlier.and_then(|earlier| earlier.class)),
            is_exact: wire.passage == Passage::Exact,
        }
    }
}

impl<'a> Circuit<'a> {
    fn new(snapshot: &'a Snapshot) -> Circuit<'a> {
        Circuit {
            snapshot,
            junctions: FxHashMap::default(),
            tests: FxHashMap::default(),
            lineages: FxHashMap::default(),
        }
    }

    /// An edge from each call that the function of a registration reaches.
    fn close(&mut self, registration: &Placed) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        let mut level = vec![Progress::after(&registration.1, None)];
        let mut seen = FxHashSet::from_iter(level.clone());
        for _ in 0..MAX_STEPS {
            for progress in std::mem::take(&mut level) {
                let junction = self.junction(progress.at)?;
                for placed @ (_, wire) in &junction.leaving {
                    if let Part::Call(name) = wire.to.part {
                        let is_picked = wire.key.is_none() || wire.key == progress.key;
                        if is_picked
                            && !self.are_in_two_tests(registration, placed)?
                            && !self.is_in_other_subclass(progress, wire.to.symbol)?
                        {
                            links.push(link(registration, wire, name));
                        }
                    } else if !(progress.is_exact && wire.passage == Passage::Override) {
                        let next = Progress::after(wire, Some(progress));
                        level.extend(seen.insert(next).then_some(next));
                    }
                }
            }
        }
        Ok(links)
    }

    /// Whether `caller` inherits the field, and is of a class that the instance does not have.
    fn is_in_other_subclass(&mut self, progress: Progress, caller: SymbolId) -> Result<bool> {
        let Some(built) = progress.class else {
            return Ok(false);
        };
        let classes = (
            self.class_around(progress.at.symbol)?,
            self.class_around(caller)?,
        );
        let (Some(base), Some(calling)) = classes else {
            return Ok(false);
        };
        let built = self.lineage(built)?;
        Ok(built.contains(&base)
            && !built.contains(&calling)
            && self.lineage(calling)?.contains(&base))
    }

    fn class_around(&self, id: SymbolId) -> Result<Option<SymbolId>> {
        let mut next = Some(id);
        while let Some(id) = next
            && let Some(symbol) = self.snapshot.symbol(id)?
        {
            if symbol.kind.is_type() {
                return Ok(Some(id));
            }
            next = symbol.parent;
        }
        Ok(None)
    }

    /// A class and all that it inherits from.
    fn lineage(&mut self, class: SymbolId) -> Result<Rc<FxHashSet<SymbolId>>> {
        if let Some(known) = self.lineages.get(&class) {
            return Ok(known.clone());
        }
        let mut found = FxHashSet::from_iter([class]);
        let mut pending = vec![class];
        while let Some(id) = pending.pop() {
            let edges = self.snapshot.edges_from(id)?.into_iter();
            let bases = edges.filter(|edge| edge.kind == EdgeKind::Inherits);
            pending.extend(
                bases
                    .filter_map(|edge| edge.target)
                    .filter(|&base| found.insert(base)),
            );
        }
        Ok(self.lineages.entry(class).or_insert(Rc::new(found)).clone())
    }

    /// Tests share a class's fields in the graph, but no instances when they run.
    fn are_in_two_tests(&mut self, registration: &Placed, call: &Placed) -> Result<bool> {
        let Some(calling) = self.test_around(call)? else {
            return Ok(false);
        };
        Ok(self
            .test_around(registration)?
            .is_some_and(|test| test != calling))
    }

    fn test_around(&mut self, &(path, wire): &Placed) -> Result<Option<SymbolId>> {
        let tests = match self.tests.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(outermost_tests(self.snapshot.symbols_in(&path)?)),
        };
        let next = tests.get(tests.partition_point(|(span, _)| span.end_line < wire.line));
        Ok(next
            .filter(|(span, _)| span.contains(wire.line))
            .map(|&(_, id)| id))
    }

    /// The first wires of the ways that may lead to these holders.
    fn registrations(&mut self, mut seen: FxHashSet<Terminal>) -> Result<Vec<Placed>> {
        let mut found = Vec::new();
        let mut level = Vec::from_iter(seen.iter().copied());
        for _ in 0..MAX_STEPS {
            for terminal in std::mem::take(&mut level) {
                for &(path, wire) in &self.junction(terminal)?.arriving {
                    if wire.from.part == Part::Function {
                        found.push((path, wire));
                    } else if seen.insert(wire.from) {
                        level.push(wire.from);
                    }
                }
            }
        }
        Ok(found)
    }

    fn junction(&mut self, terminal: Terminal) -> Result<Rc<Junction>> {
        if let Some(known) = self.junctions.get(&terminal) {
            return Ok(known.clone());
        }
        let store = &self.snapshot.store;
        let mut files = store.holders(Lookup::Wires(terminal.symbol).term())?;
        files.extend(store.file(&terminal.symbol.path));

        let mut junction = Junction::default();
        for stored in files {
            let placed = |wire: Wire| (!wire.is_of_a_channel()).then_some((stored.file.path, wire));
            let [arriving, leaving] = self.snapshot.wires_at(stored, terminal)?;
            junction
                .arriving
                .extend(arriving.into_iter().filter_map(placed));
            junction
                .leaving
                .extend(leaving.into_iter().filter_map(placed));
        }
        let calls = junction.leaving.iter().filter(|(_, wire)| is_call(wire));
        if terminal.part == Part::Contents && calls.count() > MAX_CALLS {
            junction = Junction::default();
        }
        let junction = Rc::new(junction);
        self.junctions.insert(terminal, junction.clone());
        Ok(junction)
    }
}

fn outermost_tests(symbols: &[Symbol]) -> Vec<(Span, SymbolId)> {
    let tests = symbols.iter().filter(|it| it.kind == SymbolKind::Test);
    let mut tests: Vec<_> = tests.map(|it| (it.location().span, it.id)).collect();
    tests.sort_by_key(|(span, _)| span.start_line);
    tests.dedup_by(|(inner, _), (outer, _)| inner.end_line <= outer.end_line);
    tests
}

fn is_call(wire: &Wire) -> bool {
    matches!(wire.to.part, Part::Call(_))
}

fn link(&(path, first): &Placed, call: &Wire, name: Name) -> Link {
    let rule = Name::from(match (call.from.part, first.passage) {
        (Part::Event(_) | Part::LocalEvent(..), _) => "event",
        (_, Passage::Decorator) => "decorator",
        _ => "callback",
    });
    let line = first.line;
    Link {
        from: call.to.symbol,
        line: call.line,
        column: call.column,
        kind: EdgeKind::CallsBack,
        name,
        certainty: Certainty::Heuristic,
        target: Some(first.from.symbol),
        arguments: None,
        is_exact: true,
        flaw: None,
        wiring: Some(Wiring { rule, path, line }),
    }
}

/// Sorts the edges. Of a function's registrations, each call keeps the first by path and line.
fn one_per_site(mut links: Vec<Link>) -> Vec<Link> {
    let ends = |link: &Link| (link.from.path, link.line, link.column, link.target);
    let place = |wiring: Wiring| (wiring.path, wiring.line, wiring.rule);
    links.sort_unstable_by_key(|link| (ends(link), link.wiring.map(place), link.from, link.name));
    links.dedup_by_key(|link| ends(link));
    links
}
