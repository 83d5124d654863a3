//! What is listed: channels, their sends and receives, spawns and selects.

use rkg_graph::{Carry, EdgeKind, LabelKind, Name, Part, Slot, SymbolIndex, SymbolKind, Terminal};
use rkg_resolve::{NewEdge, NewSymbol};

use super::{Flow, Held};
use crate::syntax::Node;

pub struct NewChannel<'a> {
    pub framework: &'a str,
    /// As its library calls it: `mpsc`, `Queue`, `chan`.
    pub kind: &'a str,
    /// Both as written.
    pub capacity: Option<&'a str>,
    pub message: Option<&'a str>,
    pub at: Node<'a>,
}

/// What a spawn runs.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// A lambda or a block.
    Inline(Node<'a>),
    /// The last name of a function that is called or named, or else whatever is written.
    Named(Node<'a>),
}

impl Flow<'_, '_, '_> {
    /// It is named after what it is first assigned to, unless it is written inside that.
    pub fn channel(&mut self, new: NewChannel<'_>) -> Held {
        let (parent, line) = (self.owner(new.at), new.at.line());
        let holder = self.scene.symbol(parent);
        let is_holder = |name| name == holder.name && !holder.kind.is_callable();
        let name = self.naming.filter(|it| *it != "_" && !is_holder(*it));
        let mut signature = new.kind.to_owned();
        signature.extend(new.message.map(|it| format!(" of {it}")));
        signature.extend(new.capacity.map(|it| format!(", capacity {it}")));
        let symbol = self.scene.add_symbol(NewSymbol {
            kind: SymbolKind::Channel,
            name: name.map_or("channel", |name| name.as_str()),
            parent,
            span: new.at.span(),
            signature: &signature,
        });
        let labels = [
            (LabelKind::Channel, Some(new.framework)),
            (LabelKind::Form, Some(new.kind)),
            (LabelKind::Capacity, new.capacity),
            (LabelKind::Type, new.message),
        ];
        for (kind, value) in labels {
            if let Some(value) = value {
                self.scene.add_label(symbol, kind, value, line);
            }
        }
        Some(Terminal {
            symbol: self.scene.id_of(symbol),
            part: Part::Channel,
        })
    }

    /// `is_sure` where types or syntax show it to be a send, whether or not a channel gets here.
    pub fn send(
        &mut self,
        end: Held,
        message: Held,
        at: Node<'_>,
        kind: Option<&str>,
        is_sure: bool,
    ) {
        let sent = self.local();
        self.store(message, Some(sent), at);
        self.operate(end, Part::Send(word_of(at), self.locals), at, kind);
        self.note(EdgeKind::Sends, at, is_sure);
    }

    /// Gives the message.
    pub fn receive(&mut self, end: Held, at: Node<'_>, kind: Option<&str>, is_sure: bool) -> Held {
        let received = self.local();
        self.operate(end, Part::Receive(word_of(at), self.locals), at, kind);
        self.note(EdgeKind::Receives, at, is_sure);
        end.and(Some(received))
    }

    pub fn close(&mut self, end: Held, at: Node<'_>, is_sure: bool) {
        self.operate(end, Part::Close(word_of(at)), at, None);
        self.note(EdgeKind::Closes, at, is_sure);
    }

    /// What a loop is given: the messages of a channel, or the items of a container.
    pub fn each(&mut self, source: Held, at: Node<'_>) -> Held {
        let message = self.receive(source, at, None, false);
        let item = self.unwrap(source, Slot::Item);
        self.either([item, message])
    }

    /// Says that a value goes where it cannot be followed.
    pub fn lose(&mut self, value: Held, to: Node<'_>) {
        self.operate(value, Part::Lost(word_of(to)), to, None);
    }

    fn operate(&mut self, end: Held, part: Part, at: Node<'_>, kind: Option<&str>) {
        let Some(end) = end else { return };
        let symbol = self.scene.id_of(self.owner(at));
        self.wire(end, Terminal { symbol, part }, Carry::Same, at.position());
        if let Some(wire) = self.wires.last_mut() {
            wire.key = kind.map(Name::from);
        }
    }

    fn note(&mut self, kind: EdgeKind, at: Node<'_>, is_sure: bool) {
        if is_sure {
            let owner = self.owner(at);
            self.scene
                .add_label(owner, LabelKind::Operation, kind.as_str(), at.line());
        }
    }

    /// `form` is the library's word for it, and `at` is where that is written.
    pub fn spawn(&mut self, framework: &str, form: &str, at: Node<'_>, task: Task<'_>) {
        let from = self.owner(at);
        let line = match task {
            Task::Inline(_) => at.line(),
            Task::Named(name) => name.line(),
        };
        self.scene
            .add_label(from, LabelKind::Spawn, framework, line);
        self.scene.add_label(from, LabelKind::Form, form, line);
        match task {
            Task::Inline(body) => {
                for (line, column) in [body.position(), body.last_position()] {
                    let column = column.to_string();
                    self.scene.add_label(from, LabelKind::Bound, &column, line);
                }
            }
            Task::Named(name) => self.spawn_named(framework, from, name),
        }
    }

    fn spawn_named(&mut self, framework: &str, from: SymbolIndex, name: Node<'_>) {
        let mut targets = self.targets_at(name, &[EdgeKind::Calls, EdgeKind::References]);
        targets.retain(|_| name.first_child().is_none());
        // A library's `get` says little without what it is called on.
        let is_member = matches!(name.role(), "attribute" | "field" | "name");
        let path = name.parent().filter(|_| is_member && targets.is_empty());
        let whole = path.filter(|it| word_of(*it) == it.text());
        let text = word_of(whole.unwrap_or(name));
        self.scene
            .add_label(from, LabelKind::Runs, &text, name.line());
        for target in targets {
            self.scene.add_edge(NewEdge {
                kind: EdgeKind::Spawns,
                from,
                target: Some(target),
                name: &text,
                at: name.position(),
                rule: framework.into(),
            });
        }
    }

    /// Each arm is its line, and its text up to what it does.
    pub fn select(&mut self, framework: &str, form: &str, at: Node<'_>, arms: &[(u32, &str)]) {
        let (owner, line) = (self.owner(at), at.line());
        self.scene
            .add_label(owner, LabelKind::Select, framework, line);
        self.scene.add_label(owner, LabelKind::Form, form, line);
        for (line, text) in arms {
            self.scene.add_label(owner, LabelKind::Arm, text, *line);
        }
    }
}

/// The start of a node's first line.
fn word_of(node: Node<'_>) -> Name {
    const LONGEST: usize = 60;

    let start = &node.text()[..node.text().floor_char_boundary(LONGEST)];
    start.lines().next().unwrap_or_default().trim().into()
}
