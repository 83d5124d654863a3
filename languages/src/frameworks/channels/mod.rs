//! What the rules about spawns, channels and selects share.
//!
//! A rule reads its file from top to bottom, and says of each expression which terminal *holds* its
//! value. Each step from one terminal to another is a [`Wire`], and `index` joins the wires of all
//! files. Nothing here knows whether a value is an end of a channel: only a channel that gets as
//! far as a `send` makes it a sender. `dialect` is what a language supplies, `variables` has the
//! names, `calls` what a call does with its operands, and `sites` what is listed.

mod calls;
mod dialect;
mod sites;
mod variables;

use rkg_graph::{
    Carry, Certainty, EdgeKind, Name, Part, Passage, Slot, SymbolId, SymbolIndex, SymbolKind,
    Terminal, Wire,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use crate::syntax::Node;
pub use calls::call_of;
pub use dialect::{Dialect, has};
pub use sites::{NewChannel, Task};

/// What holds the value of an expression, unless that cannot be an end.
pub type Held = Option<Terminal>;

/// How many variables and containers a store is followed back through.
const MAX_ALIASES: usize = 8;
/// Nested macros parse the same text once for each level, so a file has only so many rereadings.
const MAX_REREADINGS: usize = 8;

pub struct Flow<'s, 't, 'w> {
    pub scene: &'s mut Scene<'t, 'w>,
    dialect: &'static Dialect,
    wires: Vec<Wire>,
    locals: u32,
    /// What each local was taken from, and how. What is put into the local is put there too.
    origins: FxHashMap<Terminal, (Terminal, Option<Slot>)>,
    variables: variables::Variables,
    /// By the line and the text of their names. A constructor is under the empty name too.
    declared: FxHashMap<(u32, Name), SymbolIndex>,
    function: Option<SymbolIndex>,
    /// Where a `return` puts its value.
    result: Held,
    /// What the value that is being read is about to be called.
    naming: Option<Name>,
    bytes_left: usize,
}

/// Reads a whole file, and adds its wires.
pub fn trace(scene: &mut Scene<'_, '_>, dialect: &'static Dialect) {
    let mut declared = FxHashMap::default();
    for (index, symbol) in (0..).zip(&scene.file().facts().symbols).skip(1) {
        for line in symbol.locations.iter().map(|it| it.name_line) {
            declared.insert((line, symbol.name), SymbolIndex(index));
            if symbol.kind == SymbolKind::Constructor {
                declared.insert((line, Name::default()), SymbolIndex(index));
            }
        }
    }
    let root = scene.root;
    let mut flow = Flow {
        scene,
        dialect,
        wires: Vec::new(),
        locals: 0,
        origins: FxHashMap::default(),
        variables: variables::Variables::default(),
        declared,
        function: None,
        result: None,
        naming: None,
        bytes_left: root.text().len() * MAX_REREADINGS,
    };
    flow.read_all(root);
    let wires = without_loose_ends(flow.wires);
    scene.add_wires(wires);
}

impl Flow<'_, '_, '_> {
    pub fn read<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> Held {
        (self.dialect.read)(self, node.into()?)
    }

    /// Reads each child, and gives the value of the last.
    pub fn read_all(&mut self, node: Node<'_>) -> Held {
        node.children().fold(None, |_, child| self.read(child))
    }

    /// Any one of these.
    pub fn read_either<'n>(&mut self, nodes: impl IntoIterator<Item = Node<'n>>) -> Held {
        let values: Vec<_> = nodes.into_iter().map(|node| self.read(node)).collect();
        self.either(values)
    }

    /// Runs `read`, in which a new channel is called `name`.
    pub fn naming<T>(&mut self, name: Option<Node<'_>>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.naming, name.map(Node::name));
        let value = read(self);
        self.naming = outer;
        value
    }

    pub fn may_reread(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        self.bytes_left > 0
    }

    pub fn either(&mut self, values: impl IntoIterator<Item = Held>) -> Held {
        let mut values: Vec<_> = values.into_iter().flatten().collect();
        values.dedup();
        let [first, _, ..] = values[..] else {
            return values.pop();
        };
        let joined = self.local();
        self.origins.insert(joined, (first, None));
        for value in values {
            self.wire(value, joined, Carry::Same, (0, 0));
        }
        Some(joined)
    }

    /// A container or a tuple that has `value` in `slot`.
    pub fn wrap(&mut self, value: Held, slot: Slot) -> Held {
        let (value, wrapped) = (value?, self.local());
        self.wire(value, wrapped, Carry::Wrap(slot), (0, 0));
        Some(wrapped)
    }

    pub fn unwrap(&mut self, whole: Held, slot: Slot) -> Held {
        let (whole, part) = (whole?, self.local());
        self.origins.insert(part, (whole, Some(slot)));
        self.wire(whole, part, Carry::Unwrap(slot), (0, 0));
        Some(part)
    }

    pub fn tuple(&mut self, parts: Vec<Held>) -> Held {
        let parts = (0..).zip(parts);
        let parts = parts.map(|(place, part)| self.wrap(part, Slot::Part(place)));
        let parts: Vec<_> = parts.collect();
        self.either(parts)
    }

    pub fn read_tuple<'n>(&mut self, nodes: impl IntoIterator<Item = Node<'n>>) -> Held {
        let parts = nodes.into_iter().map(|node| self.read(node)).collect();
        self.tuple(parts)
    }

    pub fn read_items<'n>(&mut self, nodes: impl IntoIterator<Item = Node<'n>>) -> Held {
        let item = self.read_either(nodes);
        self.wrap(item, Slot::Item)
    }

    /// The part at `place` of a tuple that has `count`. A map keeps no keys here, so the last part
    /// of one of its entries is the entry itself.
    pub fn part(&mut self, whole: Held, place: usize, count: usize, is_entry: bool) -> Held {
        let part = self.unwrap(whole, Slot::Part(place as u32));
        self.either([part, whole.filter(|_| is_entry && place + 1 == count)])
    }

    pub fn store(&mut self, value: Held, place: Held, at: Node<'_>) {
        if let (Some(value), Some(place)) = (value, place) {
            self.wire(value, place, Carry::Same, at.position());
        }
    }

    /// Puts a value into `place`, and so into whatever that was taken from.
    pub fn store_through(&mut self, mut value: Held, mut place: Held, at: Node<'_>) {
        for _ in 0..MAX_ALIASES {
            self.store(value, place, at);
            let Some(&(origin, slot)) = place.and_then(|it| self.origins.get(&it)) else {
                return;
            };
            value = slot.map_or(value, |slot| self.wrap(value, slot));
            place = Some(origin);
        }
    }

    pub fn store_item(&mut self, value: Held, container: Held, at: Node<'_>) {
        let item = self.wrap(value, Slot::Item);
        self.store_through(item, container, at);
    }

    pub fn give_back(&mut self, value: Held, at: Node<'_>) {
        self.store(value, self.result, at);
    }

    /// Assigns to the member `name` of something.
    pub fn store_in_field(&mut self, value: Held, name: Node<'_>) {
        match self.field_written(name) {
            None => self.lose(value, name),
            field => self.store(value, field, name),
        }
    }

    /// The field, property or global variable that a name reads.
    pub fn field_read(&self, name: Node<'_>) -> Held {
        let target = self.target_at(name, &[EdgeKind::Reads, EdgeKind::References]);
        target.map(contents)
    }

    /// The one that a name writes or declares.
    pub fn field_written(&self, name: Node<'_>) -> Held {
        let target = self.target_at(name, &[EdgeKind::Writes, EdgeKind::References]);
        target.map(contents).or_else(|| self.field_declared(name))
    }

    fn field_declared(&self, name: Node<'_>) -> Held {
        use SymbolKind::{Constant, Field, Property, Variable};
        let symbol = *self.declared.get(&(name.line(), name.name()))?;
        let kind = self.scene.symbol(symbol).kind;
        matches!(kind, Constant | Field | Property | Variable)
            .then(|| contents(self.scene.id_of(symbol)))
    }

    pub fn target_at(&self, name: Node<'_>, kinds: &[EdgeKind]) -> Option<SymbolId> {
        self.targets_at(name, kinds).first().copied()
    }

    /// What the resolver leads a name to, by edges of these kinds. A function that is written once
    /// for each platform is several.
    pub fn targets_at(&self, name: Node<'_>, kinds: &[EdgeKind]) -> Vec<SymbolId> {
        let edges = self.scene.edges_between(name.position(), name.position());
        let sure = edges
            .iter()
            .filter(|it| it.certainty == Certainty::Resolved);
        let wanted = sure.filter(|it| kinds.contains(&it.kind));
        wanted.filter_map(|it| it.target).collect()
    }

    /// The symbol that what is written at a node belongs to.
    pub fn owner(&self, at: Node<'_>) -> SymbolIndex {
        self.function.unwrap_or(self.scene.owner_of(at.line()))
    }

    fn local(&mut self) -> Terminal {
        self.locals += 1;
        Terminal::local(self.scene.file().path, self.locals)
    }

    fn wire(&mut self, from: Terminal, to: Terminal, carry: Carry, (line, column): (u32, u32)) {
        self.wires.push(Wire {
            line,
            column,
            from,
            to,
            key: None,
            passage: Passage::Channel(carry),
            builds: None,
        });
    }
}

fn contents(symbol: SymbolId) -> Terminal {
    Terminal {
        symbol,
        part: Part::Contents,
    }
}

/// Most locals are given nothing that could be an end, or pass it on to nothing.
fn without_loose_ends(mut wires: Vec<Wire>) -> Vec<Wire> {
    let is_local = |terminal: Terminal| matches!(terminal.part, Part::Local(_));
    for is_forward in [true, false] {
        let ends = |wire: &Wire| match is_forward {
            true => (wire.from, wire.to),
            false => (wire.to, wire.from),
        };
        let mut next: FxHashMap<Terminal, Vec<Terminal>> = FxHashMap::default();
        let mut pending = Vec::new();
        for wire in &wires {
            let (near, far) = ends(wire);
            next.entry(near).or_default().push(far);
            pending.extend((!is_local(near)).then_some(near));
            // A message comes out of a receive, and goes into a send.
            let is_message = matches!(wire.to.part, Part::Receive(..)) == is_forward;
            pending.extend(wire.to.message().filter(|_| is_message));
        }
        let mut reached = FxHashSet::default();
        while let Some(terminal) = pending.pop() {
            if reached.insert(terminal) {
                pending.extend(next.get(&terminal).into_iter().flatten());
            }
        }
        wires.retain(|wire| reached.contains(&ends(wire).0));
    }
    wires
}
