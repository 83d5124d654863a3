//! Follows each channel along the wires.
//!
//! A channel is followed from where it is made. On its way it may be put into containers and
//! tuples, and it sends or receives only once it is out of them all. What is sent on a channel
//! comes out wherever that is received, so an end may travel in a message too.
//!
//! A *factory* is a function that makes a channel and only returns it. Each call of one makes a
//! channel of its own, under the same id.

use std::rc::Rc;

use anyhow::Result;
use rkg_db::Lookup;
use rkg_graph::{
    Carry, Certainty, EdgeKind, LabelKind, Name, Part, Passage, Slot, SymbolId, Terminal, Wire,
    Wiring,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Channel, Fate, LooseEnd};
use crate::{Link, Snapshot, Symbol};

/// How many terminals one channel is followed to.
const MAX_VISITS: usize = 5_000;
/// How many containers an end may be inside.
const MAX_NESTING: usize = 3;
/// How many channels an end may be sent through, one after another.
const MAX_RELAYS: usize = 3;

pub(super) fn channels(snapshot: &Snapshot) -> Result<Vec<Channel>> {
    let mut joiner = Joiner {
        snapshot,
        by_file: FxHashMap::default(),
        by_terminal: FxHashMap::default(),
        relays: FxHashMap::default(),
    };
    let mut sources = Vec::new();
    for symbol in snapshot.symbols_labelled(LabelKind::Channel)? {
        sources.extend(joiner.sources_of(symbol)?);
    }
    let reaches = joiner.follow_all(&sources)?;
    let channels = sources.iter().zip(reaches).map(|(source, reach)| Channel {
        id: source.symbol.id,
        path: source.path,
        line: source.line,
        links: reach.links,
        loose_ends: reach.loose_ends,
    });
    Ok(channels.collect())
}

/// Where one channel comes from.
#[derive(Clone, Copy)]
struct Source<'a> {
    symbol: &'a Symbol,
    /// The result of its factory, which it leaves only by a call at the place below.
    exit: Option<Terminal>,
    path: Name,
    line: u32,
}

/// One way on from a terminal, and the place that takes it.
#[derive(Clone, Copy)]
struct Way {
    to: Terminal,
    carry: Carry,
    /// The only kinds of channel that it is open to.
    kind: Option<Name>,
    place: (Name, u32, u32),
}

/// What one channel reaches.
#[derive(Default)]
struct Reach {
    links: Vec<Link>,
    loose_ends: Vec<LooseEnd>,
    /// The terminals of its own messages, on their way in and on their way out.
    sent: Vec<Terminal>,
    received: Vec<Terminal>,
    /// The locals that it gets to and goes no further from. One may be another channel's message.
    stops: Vec<Terminal>,
    /// Whether it gets to its source's exit, and to anything else but locals.
    is_returned: bool,
    is_shared: bool,
}

type Ways = FxHashMap<Terminal, Vec<Way>>;

struct Joiner<'a> {
    snapshot: &'a Snapshot,
    by_file: FxHashMap<Name, Rc<Ways>>,
    by_terminal: FxHashMap<Terminal, Rc<[Way]>>,
    /// From what is sent to its channel's contents, and from there to what is received.
    relays: FxHashMap<Terminal, Vec<Terminal>>,
}

impl<'a> Joiner<'a> {
    fn sources_of(&mut self, symbol: &'a Symbol) -> Result<Vec<Source<'a>>> {
        let part = Part::Result;
        let exit = symbol.parent.map(|symbol| Terminal { symbol, part });
        let own = Source {
            symbol,
            exit: None,
            path: symbol.id.path,
            line: symbol.location().name_line,
        };
        let ways = exit.map(|it| self.ways_from(it)).transpose()?;
        let ways = ways.iter().flat_map(|it| it.iter());
        let mut calls = Vec::from_iter(ways.map(|way| (way.place.0, way.place.1)));
        calls.sort();
        calls.dedup();
        let call = |(path, line)| Source {
            exit,
            path,
            line,
            ..own
        };
        if calls.len() > 1 {
            // No call is on line 0, so this is what the function itself does with the channel.
            let inside = self.follow(call((own.path, 0)))?;
            if inside.is_returned && !inside.is_shared {
                return Ok(calls.into_iter().map(call).collect());
            }
        }
        Ok(vec![own])
    }

    fn follow_all(&mut self, sources: &[Source<'_>]) -> Result<Vec<Reach>> {
        let reaches = sources.iter().map(|source| self.follow(*source));
        let mut reaches = reaches.collect::<Result<Vec<_>>>()?;
        for _ in 0..MAX_RELAYS {
            self.relays.clear();
            for (source, reach) in sources.iter().zip(&reaches) {
                let (symbol, part) = (source.symbol.id, Part::Contents);
                let queued = Terminal { symbol, part };
                for sent in &reach.sent {
                    self.relays.entry(*sent).or_default().push(queued);
                }
                let receivers = self.relays.entry(queued).or_default();
                receivers.extend(&reach.received);
            }
            for (source, reach) in sources.iter().zip(&mut reaches) {
                if reach.stops.iter().any(|it| self.relays.contains_key(it)) {
                    *reach = self.follow(*source)?;
                }
            }
        }
        Ok(reaches)
    }

    fn follow(&mut self, source: Source<'_>) -> Result<Reach> {
        let (symbol, part) = (source.symbol.id, Part::Channel);
        let start = (source.path, source.line, 0);
        let mut pending = vec![(Terminal { symbol, part }, Vec::new(), start)];
        let (mut reach, mut seen) = (Reach::default(), FxHashSet::default());
        while let Some((at, nesting, place)) = pending.pop() {
            if seen.len() > MAX_VISITS {
                reach.lose(start, Fate::TooFar, symbol);
                break;
            }
            let ways = self.ways_from(at)?;
            let relays = self.relays.get(&at).map(Vec::as_slice);
            match at.part {
                _ if !ways.is_empty() => {}
                Part::Local(_) => reach.stops.push(at),
                Part::Channel => {}
                Part::Contents if relays.is_some() => {}
                Part::Contents => reach.lose(place, Fate::Kept, at.symbol),
                Part::Result => reach.lose(place, Fate::Returned, at.symbol),
                _ => reach.lose(place, Fate::Passed, at.symbol),
            }
            let relayed = relays.into_iter().flatten().map(|&to| Way {
                to,
                carry: Carry::Same,
                kind: None,
                place,
            });
            for way in ways.iter().copied().chain(relayed) {
                let is_open = source.may_take(at, way);
                let Some(nesting) = carried(&nesting, way.carry).filter(|_| is_open) else {
                    continue;
                };
                let is_exit = source.exit == Some(way.to);
                reach.is_returned |= is_exit;
                reach.is_shared |= !is_exit && !matches!(way.to.part, Part::Local(_));
                if way.to.operation().is_none() && !matches!(way.to.part, Part::Lost(_)) {
                    let is_new = seen.insert((way.to, nesting.clone()));
                    let place = if way.place.1 == 0 { place } else { way.place };
                    pending.extend(is_new.then_some((way.to, nesting, place)));
                } else if nesting.is_empty() {
                    reach.arrive(source, way);
                }
            }
        }
        let site = |link: &Link| (link.from.path, link.line, link.column, link.kind);
        reach.links.sort_by_key(site);
        reach.links.dedup_by_key(|link| site(link));
        reach.loose_ends.sort();
        reach.loose_ends.dedup();
        Ok(reach)
    }

    fn ways_from(&mut self, terminal: Terminal) -> Result<Rc<[Way]>> {
        if let Some(known) = self.by_terminal.get(&terminal) {
            return Ok(known.clone());
        }
        let (snapshot, symbol) = (self.snapshot, terminal.symbol);
        let mut paths = vec![symbol.path];
        let mut ways = Vec::new();
        if !matches!(terminal.part, Part::Local(_) | Part::Channel) {
            let holders = snapshot.store.holders(Lookup::Wires(symbol).term())?;
            paths.extend(holders.iter().map(|stored| stored.file.path));
            ways = self.dispatched(terminal)?;
        }
        paths.sort();
        for path in paths {
            ways.extend(self.ways_in(path)?.get(&terminal).into_iter().flatten());
        }
        let ways: Rc<[Way]> = ways.into();
        self.by_terminal.insert(terminal, ways.clone());
        Ok(ways)
    }

    /// An argument may arrive in a method's overrides, and a result may come from one.
    fn dispatched(&self, terminal: Terminal) -> Result<Vec<Way>> {
        let is_result = matches!(terminal.part, Part::Result | Part::Contents);
        let mut edges = match is_result {
            true => self.snapshot.edges_from(terminal.symbol)?,
            false => self.snapshot.edges_into(terminal.symbol)?,
        };
        edges.retain(|edge| edge.kind == EdgeKind::Overrides);
        let ways = edges.iter().filter_map(|edge| {
            let symbol = if is_result { edge.target? } else { edge.from };
            Some(Way {
                to: Terminal { symbol, ..terminal },
                carry: Carry::Same,
                kind: None,
                place: (edge.from.path, edge.line, edge.column),
            })
        });
        Ok(ways.collect())
    }

    /// A file that showed no sign of a channel may pass one on as it would a callback.
    fn ways_in(&mut self, path: Name) -> Result<Rc<Ways>> {
        if let Some(known) = self.by_file.get(&path) {
            return Ok(known.clone());
        }
        let stored = self.snapshot.store.file(&path);
        let wires = stored.map(|it| self.snapshot.wires_in(it)).transpose()?;
        let wires = wires.unwrap_or_default();
        let is_traced = wires.iter().any(Wire::is_of_a_channel);
        let mut ways = Ways::default();
        for wire in wires {
            let (carry, kind) = match (wire.passage, wire.to.part) {
                (Passage::Channel(carry), _) => (carry, wire.key),
                (_, Part::Parameter(_) | Part::Contents) if !is_traced => (Carry::Same, None),
                _ => continue,
            };
            ways.entry(wire.from).or_default().push(Way {
                to: wire.to,
                carry,
                kind,
                place: (path, wire.line, wire.column),
            });
        }
        Ok(self.by_file.entry(path).or_insert(Rc::new(ways)).clone())
    }
}

impl Source<'_> {
    fn may_take(self, from: Terminal, way: Way) -> bool {
        let own = self.symbol.label(LabelKind::Form);
        let has_own = |kinds: Name| kinds.split(' ').any(|it| Some(it) == own);
        let is_its_call = (way.place.0, way.place.1) == (self.path, self.line);
        way.kind.is_none_or(has_own) && (self.exit != Some(from) || is_its_call)
    }
}

impl Reach {
    fn arrive(&mut self, source: Source<'_>, way: Way) {
        if let Part::Lost(name) = way.to.part {
            self.lose(way.place, Fate::Given(name), way.to.symbol);
        }
        let Some((kind, name)) = way.to.operation() else {
            return;
        };
        match kind {
            EdgeKind::Receives => self.received.extend(way.to.message()),
            _ => self.sent.extend(way.to.message()),
        }
        self.links.push(Link {
            from: way.to.symbol,
            line: way.place.1,
            column: way.place.2,
            kind,
            name,
            certainty: Certainty::Heuristic,
            target: Some(source.symbol.id),
            arguments: None,
            is_exact: true,
            flaw: None,
            wiring: Some(Wiring {
                rule: "channel".into(),
                path: source.path,
                line: source.line,
            }),
        });
    }

    fn lose(&mut self, (path, line, _): (Name, u32, u32), fate: Fate, symbol: SymbolId) {
        self.loose_ends.push(LooseEnd {
            path,
            line,
            fate,
            symbol,
        });
    }
}

/// The containers that an end is in after a step, outermost last, if the step takes it along.
fn carried(nesting: &[Slot], carry: Carry) -> Option<Vec<Slot>> {
    match (carry, nesting) {
        (Carry::Same, _) => Some(nesting.to_vec()),
        (Carry::Wrap(slot), _) => {
            (nesting.len() < MAX_NESTING).then(|| [nesting, &[slot]].concat())
        }
        (Carry::Unwrap(slot), [inner @ .., outer]) => {
            (slot == *outer || [slot, *outer].contains(&Slot::Item)).then(|| inner.to_vec())
        }
        (Carry::Unwrap(_), []) => None,
    }
}
