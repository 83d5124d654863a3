//! Each channel with its senders and receivers, joined from the [wires](Wire) of every file.
//!
//! A channel is followed from where it is made. On its way it may be put into containers and
//! tuples, and it sends or receives only once it is out of them all. What is sent on a channel
//! comes out wherever that is received, so an end may travel in a message too.

use std::rc::Rc;

use anyhow::Result;
use rkg_db::Lookup;
use rkg_graph::{
    Carry, Certainty, EdgeKind, LabelKind, Name, Part, Passage, Slot, SymbolId, Terminal, Wire,
    Wiring,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Link, Snapshot, Symbol};

/// How many terminals one channel is followed to.
const MAX_VISITS: usize = 5_000;
/// How many containers an end may be inside.
const MAX_NESTING: usize = 3;
/// How many channels an end may be sent through, one after another.
const MAX_RELAYS: usize = 3;

#[derive(Debug, Clone)]
pub struct Channel {
    pub id: SymbolId,
    /// Its `sends` and `receives` edges, by path and position.
    pub links: Vec<Link>,
    pub loose_ends: Vec<LooseEnd>,
}

/// A place from which an end could not be followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LooseEnd {
    pub path: Name,
    pub line: u32,
    pub fate: Fate,
    /// The symbol that it was last seen in or given to.
    pub symbol: SymbolId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// To a library, or to something unresolved, of this name.
    Given(Name),
    /// To a function, as a result, or into a field, and nothing is seen to take it from there.
    Passed,
    Returned,
    Kept,
    TooFar,
}

#[derive(Default)]
pub(crate) struct Channels {
    list: Vec<Channel>,
    /// For each file, the channels that it sends to or receives from.
    by_file: FxHashMap<Name, Vec<usize>>,
    by_id: FxHashMap<SymbolId, usize>,
}

impl Snapshot {
    /// By path and line.
    pub fn channels(&self) -> Result<&[Channel]> {
        Ok(&self.joined()?.list)
    }

    pub fn channel(&self, id: SymbolId) -> Result<Option<&Channel>> {
        let Channels { list, by_id, .. } = self.joined()?;
        Ok(by_id.get(&id).map(|&at| &list[at]))
    }

    /// The edges to channels from the symbols of a file that are `wanted`.
    pub fn channel_edges_from(
        &self,
        path: &str,
        wanted: impl Fn(SymbolId) -> bool,
    ) -> Result<Vec<Link>> {
        let Some(stored) = self.store.file(path) else {
            return Ok(Vec::new());
        };
        let operates = |wire: &Wire| wire.to.message().is_some() && wanted(wire.to.symbol);
        if !self.wires_in(stored)?.iter().any(operates) {
            return Ok(Vec::new());
        }
        let Channels { list, by_file, .. } = self.joined()?;
        let channels = by_file.get(&stored.file.path).into_iter().flatten();
        let links = channels.flat_map(|&at| &list[at].links).copied();
        Ok(links
            .filter(|it| it.from.path == path && wanted(it.from))
            .collect())
    }

    fn joined(&self) -> Result<&Channels> {
        if let Some(known) = self.channels.get() {
            return Ok(known);
        }
        let mut channels = Channels {
            list: Joiner::new(self).join_all()?,
            ..Channels::default()
        };
        for (at, channel) in channels.list.iter().enumerate() {
            channels.by_id.insert(channel.id, at);
            for same in channel
                .links
                .chunk_by(|one, next| one.from.path == next.from.path)
            {
                channels
                    .by_file
                    .entry(same[0].from.path)
                    .or_default()
                    .push(at);
            }
        }
        Ok(self.channels.get_or_init(|| channels))
    }
}

/// One way on from a terminal, and the place that takes it.
#[derive(Clone, Copy)]
struct Way {
    to: Terminal,
    carry: Carry,
    /// The only kind of channel that it is open to.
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
    fn new(snapshot: &'a Snapshot) -> Joiner<'a> {
        Joiner {
            snapshot,
            by_file: FxHashMap::default(),
            by_terminal: FxHashMap::default(),
            relays: FxHashMap::default(),
        }
    }

    fn join_all(mut self) -> Result<Vec<Channel>> {
        let symbols = self.snapshot.symbols_labelled(LabelKind::Channel)?;
        let reaches = symbols.iter().map(|symbol| self.follow(symbol));
        let mut reaches = reaches.collect::<Result<Vec<_>>>()?;
        for _ in 0..MAX_RELAYS {
            self.relays.clear();
            for (symbol, reach) in symbols.iter().zip(&reaches) {
                let (symbol, part) = (symbol.id, Part::Contents);
                let queued = Terminal { symbol, part };
                for sent in &reach.sent {
                    self.relays.entry(*sent).or_default().push(queued);
                }
                self.relays.insert(queued, reach.received.clone());
            }
            for (symbol, reach) in symbols.iter().zip(&mut reaches) {
                if reach.stops.iter().any(|it| self.relays.contains_key(it)) {
                    *reach = self.follow(symbol)?;
                }
            }
        }
        let channels = symbols.iter().zip(reaches).map(|(symbol, reach)| Channel {
            id: symbol.id,
            links: reach.links,
            loose_ends: reach.loose_ends,
        });
        Ok(channels.collect())
    }

    fn follow(&mut self, channel: &Symbol) -> Result<Reach> {
        let (symbol, part) = (channel.id, Part::Channel);
        let start = (symbol.path, channel.location().name_line, 0);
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
                let is_open = way
                    .kind
                    .is_none_or(|it| channel.label(LabelKind::Form) == Some(it.as_str()));
                let Some(nesting) = carried(&nesting, way.carry).filter(|_| is_open) else {
                    continue;
                };
                if !matches!(
                    way.to.part,
                    Part::Send(..) | Part::Receive(..) | Part::Lost(_)
                ) {
                    let is_new = seen.insert((way.to, nesting.clone()));
                    let place = if way.place.1 == 0 { place } else { way.place };
                    pending.extend(is_new.then_some((way.to, nesting, place)));
                } else if nesting.is_empty() {
                    reach.arrive(channel, way);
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

impl Reach {
    fn arrive(&mut self, channel: &Symbol, way: Way) {
        let (kind, name, messages) = match way.to.part {
            Part::Send(name, _) => (EdgeKind::Sends, name, &mut self.sent),
            Part::Receive(name, _) => (EdgeKind::Receives, name, &mut self.received),
            Part::Lost(name) => return self.lose(way.place, Fate::Given(name), way.to.symbol),
            _ => return,
        };
        messages.extend(way.to.message());
        self.links.push(Link {
            from: way.to.symbol,
            line: way.place.1,
            column: way.place.2,
            kind,
            name,
            certainty: Certainty::Heuristic,
            target: Some(channel.id),
            arguments: None,
            is_exact: true,
            flaw: None,
            wiring: Some(Wiring {
                rule: "channel".into(),
                path: channel.id.path,
                line: channel.location().name_line,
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
