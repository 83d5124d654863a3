//! What a call does with its receiver and its arguments.

use rkg_graph::{EdgeKind, Part, Slot, SymbolId, Terminal};
use rkg_resolve::{Taker, Trails};

use super::dialect::{has, operation};
use super::{Flow, Held, contents};
use crate::frameworks::{Arguments, WrittenArgument, WrittenCall};
use crate::syntax::Node;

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
        let callees = self.targets_at(name, &[EdgeKind::Calls]);
        let is = |words| callees.is_empty() && has(words, word);
        let (sends, receives) = (
            operation(dialect.sends, word),
            operation(dialect.receives, word),
        );
        let is_operation = callees.is_empty() && sends.or(receives).is_some() || is(dialect.closes);
        let is_sure = is_operation && dialect.is_of_an_end(&self.trails_at(name));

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
        if !callees.is_empty() {
            let results = callees.iter().map(|it| self.enter(*it, name, &given));
            let results = Vec::from_iter(results.chain([message]));
            return self.either(results);
        }

        let last = given.last().and_then(|it| it.value);
        let mut results = vec![message, receiver.filter(|_| is(dialect.same))];
        results.push(self.unwrap(receiver.filter(|_| is(dialect.takes)), Slot::Item));
        if is(dialect.closes) {
            self.close(receiver, name, is_sure);
        } else if is(dialect.mergers) {
            results.extend(plain.chain([receiver]));
        } else if is(dialect.keeps) {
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

    /// As [`call`](Self::call), for a language whose calls have no shape of their own here.
    pub fn call_with<'n>(
        &mut self,
        name: Node<'n>,
        values: impl IntoIterator<Item = Node<'n>>,
        receiver: Held,
    ) -> Held {
        let values = values.into_iter();
        let arguments = values.map(|value| WrittenArgument { label: None, value });
        self.call(&call_of(name, arguments.collect()), receiver)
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
        // This wire has the call's place, by which the channels of one factory are told apart.
        let (part, result) = (Part::Result, Some(self.local()));
        self.store(Some(Terminal { symbol, part }), result, name);
        result
    }
}

/// A call that is known only by its name and its arguments.
pub fn call_of<'t>(name: Node<'t>, arguments: Arguments<'t>) -> WrittenCall<'t> {
    WrittenCall {
        node: name,
        name,
        receiver: None,
        type_arguments: None,
        arguments,
        trailing: None,
    }
}
