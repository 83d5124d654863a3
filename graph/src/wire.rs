//! The ways that a function travels from where it is registered to where it is called, and those
//! of a channel from where it is made to its senders and receivers.
//!
//! A *wire* is one step of such a way, and belongs to the file that takes the step. A *terminal*
//! is what a wire starts or ends at. Wires that lead from a function to a call make an edge.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{EdgeKind, ExprId, Name, SymbolId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wire {
    pub line: u32,
    pub column: u32,
    pub from: Terminal,
    pub to: Terminal,
    /// The literal or constant that the function is filed under, or is looked up by. For a send or
    /// a receive, the only kinds of channel that have it, with spaces between them.
    pub key: Option<Name>,
    pub passage: Passage,
    /// The class that the step builds an instance of, if it is to a constructor.
    pub builds: Option<SymbolId>,
}

impl Wire {
    pub fn is_of_a_channel(&self) -> bool {
        matches!(self.passage, Passage::Channel(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Terminal {
    pub symbol: SymbolId,
    pub part: Part,
}

impl Terminal {
    pub fn local(path: Name, number: u32) -> Terminal {
        let qualified = Name::default();
        Terminal {
            symbol: SymbolId { path, qualified },
            part: Part::Local(number),
        }
    }

    /// What it does to a channel that gets there, and its written name.
    pub fn operation(self) -> Option<(EdgeKind, Name)> {
        match self.part {
            Part::Send(name, _) => Some((EdgeKind::Sends, name)),
            Part::Receive(name, _) => Some((EdgeKind::Receives, name)),
            Part::Close(name) => Some((EdgeKind::Closes, name)),
            _ => None,
        }
    }

    /// For a send or a receive, the local that holds its message.
    pub fn message(self) -> Option<Terminal> {
        match self.part {
            Part::Send(_, number) | Part::Receive(_, number) => {
                Some(Terminal::local(self.symbol.path, number))
            }
            _ => None,
        }
    }
}

/// What a terminal is of its symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Part {
    /// The function itself, as a value. Every way starts at one.
    Function,
    Parameter(Name),
    /// What the decorator that a function returns is applied to.
    Decorated,
    /// What a field or a variable holds, itself or in containers.
    Contents,
    /// The listeners for one event of a field, a variable, or the instances of a class.
    Event(Name),
    /// The same for an object that a function makes, and keeps in a local variable.
    LocalEvent(ExprId, Name),
    /// A call in the symbol's body, under its written name. Every way ends at one.
    Call(Name),

    /// The channel itself. The rest are only on the ways of channels too.
    Channel,
    /// A parameter, by its place.
    Argument(u32),
    Result,
    /// A variable or a value in the file that the symbol is.
    Local(u32),
    /// In the symbol's body, under its written name, with the local that holds its message.
    Send(Name, u32),
    Receive(Name, u32),
    Close(Name),
    /// Whatever has this name in the symbol's body, and cannot be followed.
    Lost(Name),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passage {
    Plain,
    /// To a decorator, from what it stands on.
    Decorator,
    /// To a method and to no override of it, as through `super`.
    Exact,
    /// From a method to an override.
    Override,
    /// On the way of a channel, which no function takes.
    Channel(Carry),
}

/// What a step does with the end of a channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Carry {
    Same,
    Wrap(Slot),
    Unwrap(Slot),
}

/// Where in a container or a tuple something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slot {
    Item,
    Part(u32),
}

/// The rule that joins two symbols, where no compiler would.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Wiring {
    /// A framework's name, or for a callback `callback`, `decorator` or `event`.
    pub rule: Name,
    /// Where they are joined. For a callback, where it is registered.
    pub path: Name,
    pub line: u32,
}

impl fmt::Display for Wiring {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {}:{}", self.rule, self.path, self.line)
    }
}
