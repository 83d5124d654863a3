//! What differs between the languages: how their syntax is read, and their libraries' words.

use rkg_graph::{Certainty, Expr, ExprId, FileFacts, Name};
use rkg_resolve::{Deriver, Trails};

use super::{Flow, Held};
use crate::syntax::Node;

/// Each list of words has spaces between them.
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
    pub closes: &'static str,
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
    /// Functions and methods whose result stands for all their operands.
    pub mergers: &'static str,
    /// What may be given an end without passing it on.
    pub inert: &'static str,
}

pub fn has(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|it| it == word)
}

/// Whether `word` is among these methods, and the kind of channel that it is limited to.
pub(super) fn operation(words: &'static str, word: &str) -> Option<Option<&'static str>> {
    let mut words = words.split_ascii_whitespace();
    words.find_map(|it| match it.strip_prefix(word)? {
        "" => Some(None),
        rest => rest.strip_prefix(':').map(Some),
    })
}

impl Dialect {
    /// One that knows no library.
    pub const BARE: Dialect = Dialect {
        read: |_, _| None,
        lambdas: "",
        read_lambda: |_, _, _| None,
        is_untyped: false,
        ends: "",
        sends: "",
        receives: "",
        closes: "",
        same: "",
        takes: "",
        keeps: "",
        lends: "",
        visits: "",
        wrappers: "",
        collectors: "",
        mergers: "",
        inert: "",
    };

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
            // The method is one member, and the field that holds the end another.
            let may_be_one = self.is_untyped && fits && is_open && may_be_given(facts, *callee, 2);
            may_be_one || self.is_through_an_end(&deriver.trails(*callee))
        })
    }

    fn is_through_an_end(&self, trails: &Trails) -> bool {
        let mut words = trails.iter().flat_map(|trail| trail.split('.'));
        words.any(|word| has(self.ends, word))
    }

    pub(super) fn is_of_an_end(&self, trails: &Trails) -> bool {
        let mut owners = trails.iter().filter_map(|it| it.rsplit('.').nth(1));
        owners.any(|word| has(self.ends, word))
    }
}

/// Whether a value may be one that its function was given, or lie within `fields` members of that.
/// What a class or a call gives is not, as in `Book.objects.get()`, which would have most of some
/// programs read twice.
fn may_be_given(facts: &FileFacts, value: ExprId, fields: u8) -> bool {
    let within = |inner: &ExprId| fields > 0 && may_be_given(facts, *inner, fields - 1);
    match &facts[value] {
        Expr::Member { of, .. } => within(of),
        Expr::Union(values) => values.iter().any(within),
        Expr::Call { .. } => false,
        Expr::Name { name, .. } => !name.starts_with(char::is_uppercase),
        _ => true,
    }
}
