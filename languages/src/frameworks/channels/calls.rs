//! What a call does with its receiver and its arguments.

use rkg_graph::{Certainty, EdgeKind, Expr, Name, Part, Slot, SymbolId, Terminal};
use rkg_resolve::{Deriver, Taker, Trails};

use super::{Flow, Held, contents};
use crate::frameworks::WrittenCall;
use crate::syntax::Node;

/// A language's syntax, and its libraries' words. Each list of words has spaces between them.
pub struct Dialect {
    pub read: fn(&mut Flow<'_, '_, '_>, Node<'_>) -> Held,
    /// The kinds of node that are lambdas, and how one is read that is given a value.
    pub lambdas: &'static str,
    pub read_lambda: fn(&mut Flow<'_, '_, '_>, Node<'_>, Held) -> Held,
    /// Its parameters go by their names, as those in the wires of callbacks do. Any file has those,
    /// and here a file need show no sign of a channel to pass one on.
    pub is_untyped: bool,
    /// The types of ends.
    pub ends: &'static str,
    /// Methods of an end. One that only a single kind of channel has is `method:kind`.
    pub sends: &'static str,
    pub receives: &'static str,
    /// Methods that give their receiver, or something that stands for it.
    pub same: &'static str,
    /// Methods that give an item of a container, and those that store their last argument in one.
    pub takes: &'static str,
    pub keeps: &'static str,
    /// Methods that give a lambda their receiver, and those that give it each item.
    pub lends: &'static str,
    pub visits: &'static str,
    /// Functions that give their argument, and those that give a container of their arguments.
    pub wrappers: &'static str,
    pub collectors: &'static str,
    /// What may be given an end without passing it on.
    pub inert: &'static str,
}

pub fn has(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|it| it == word)
}

/// Whether `word` is among these methods, and the kind of channel that it is limited to.
fn operation(words: &'static str, word: &str) -> Option<Option<&'static str>> {
    let mut words = words.split_ascii_whitespace();
    words.find_map(|it| match it.strip_prefix(word)? {
        "" => Some(None),
        rest => rest.strip_prefix(':').map(Some),
    })
}

impl Dialect {
    /// The sign of a file that sends or receives, and need name no library to do so.
    pub fn is_used(&self, deriver: &mut Deriver<'_>) -> bool {
        let facts = deriver.file().facts();
        let words = self.sends.split(' ').chain(self.receives.split(' '));
        let words: Vec<Name> = words
            .filter_map(|it| it.split(':').next())
            .map(Name::from)
            .collect();
        let mut sites = facts.sites.iter().filter(|site| words.contains(&site.name));
        sites.any(|site| {
            let Expr::Call { callee, arguments } = &facts[site.expr] else {
                return false;
            };
            // With arguments, `get` is most likely that of a dictionary.
            let fits = arguments.is_empty() == has(self.receives, &site.name);
            let at = (site.line, site.column);
            let mut edges = deriver.edges_between(at, at).iter();
            let is_open =
                edges.any(|it| matches!(it.certainty, Certainty::Possible | Certainty::Unknown));
            self.is_untyped && fits && is_open || self.is_through_an_end(&deriver.trails(*callee))
        })
    }

    fn is_through_an_end(&self, trails: &Trails) -> bool {
        let mut words = trails.iter().flat_map(|trail| trail.split('.'));
        words.any(|word| has(self.ends, word))
    }

    fn is_of_an_end(&self, trails: &Trails) -> bool {
        let mut owners = trails.iter().filter_map(|it| it.rsplit('.').nth(1));
        owners.any(|word| has(self.ends, word))
    }
}

/// An argument that has been read.
#[derive(Clone, Copy)]
struct Given {
    value: Held,
    is_lambda: bool,
}

impl Flow<'_, '_, '_> {
    /// What a name, or the callee at it, is called in its library.
    pub fn trails_at(&mut self, name: Node<'_>) -> Trails {
        let callee = self.scene.call_at(name).map(|call| call.callee);
        let callee = callee.or_else(|| self.scene.expr_of(name));
        callee.map(|it| self.scene.trails(it)).unwrap_or_default()
    }

    /// Reads the arguments of a call whose receiver is read already, and gives its result.
    pub fn call(&mut self, call: &WrittenCall<'_>, receiver: Held) -> Held {
        let (dialect, name, word) = (self.dialect, call.name, call.name.text());
        let callee = self.target_at(name, &[EdgeKind::Calls]);
        let is = |words| callee.is_none() && has(words, word);
        let (sends, receives) = (
            operation(dialect.sends, word),
            operation(dialect.receives, word),
        );
        let is_sure = sends.or(receives).is_some() && dialect.is_of_an_end(&self.trails_at(name));

        let message =
            receives.and_then(|kind| self.receive(receiver, name, kind, is_sure && kind.is_none()));
        let item = self.unwrap(receiver.filter(|_| is(dialect.visits)), Slot::Item);
        let lent = self.either([message, item, receiver.filter(|_| is(dialect.lends))]);
        let is_transparent = is(dialect.wrappers) || is(dialect.collectors) || is(dialect.keeps);
        let given = match is_transparent {
            true => self.arguments(call, lent),
            false => self.naming(None, |this| this.arguments(call, lent)),
        };
        let plain = given.iter().filter(|it| !it.is_lambda).map(|it| it.value);
        if let Some(kind) = sends {
            let message = plain.clone().next().flatten();
            self.send(receiver, message, name, kind, is_sure);
        }
        if let Some(symbol) = callee {
            let result = self.enter(symbol, name, &given);
            return self.either([message, result]);
        }

        let last = given.last().and_then(|it| it.value);
        let mut results = vec![message, receiver.filter(|_| is(dialect.same))];
        results.push(self.unwrap(receiver.filter(|_| is(dialect.takes)), Slot::Item));
        if is(dialect.keeps) {
            self.store_item(last, receiver, name);
        } else if is(dialect.wrappers) {
            results.push(last);
        } else if is(dialect.collectors) {
            let item = self.either(given.iter().map(|it| it.value));
            results.push(self.wrap(item, Slot::Item));
        } else if is(dialect.lends) && !self.is_on_iterator(name) {
            results.push(last);
        } else if is(dialect.visits) {
            results.push(self.wrap(last, Slot::Item));
        } else if sends.is_none() && !is(dialect.inert) {
            let is_known = receives.is_some() || is(dialect.same) || is(dialect.takes);
            for value in plain.chain([receiver.filter(|_| !is_known)]) {
                self.lose(value, name);
            }
        }
        self.either(results)
    }

    fn is_on_iterator(&mut self, name: Node<'_>) -> bool {
        let trails = self.trails_at(name);
        trails.iter().any(|trail| trail.contains("Iterator."))
    }

    fn arguments(&mut self, call: &WrittenCall<'_>, lent: Held) -> Vec<Given> {
        let nodes = call.arguments.0.iter().map(|argument| argument.value);
        let read = |node: Node<'_>| {
            let is_lambda = has(self.dialect.lambdas, node.kind());
            let value = match is_lambda {
                true => (self.dialect.read_lambda)(self, node, lent),
                false => self.read(node),
            };
            Given { value, is_lambda }
        };
        nodes.chain(call.trailing).map(read).collect()
    }

    /// Gives the arguments to a function or a record of the repository.
    fn enter(&mut self, symbol: SymbolId, name: Node<'_>, given: &[Given]) -> Held {
        let is_worth_it = |given: &Given| given.value.is_some() && !given.is_lambda;
        let call = self.scene.call_at(name).map(|call| call.expr);
        let call = call.filter(|_| given.iter().any(is_worth_it));
        let takers = call.map(|it| self.scene.takers(it)).unwrap_or_default();
        for (at, given) in given.iter().enumerate().filter(|(_, it)| is_worth_it(it)) {
            match takers.get(at).copied().flatten() {
                Some(Taker::Field(field)) => self.store(given.value, Some(contents(field)), name),
                Some(Taker::Parameter {
                    place,
                    name: called,
                    is_variadic,
                }) => {
                    let parameter = Some(self.parameter_of(symbol, place, called));
                    match is_variadic {
                        true => self.store_item(given.value, parameter, name),
                        false => self.store(given.value, parameter, name),
                    }
                }
                None => self.lose(given.value, name),
            }
        }
        let part = Part::Result;
        Some(Terminal { symbol, part })
    }
}
