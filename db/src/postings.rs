//! Postings: for each thing that can be looked up, the files that hold it.
//!
//! A lookup is stored as a hash, its *term*. A term only narrows down which files to unpack, and
//! the caller checks what it finds there, so a collision costs time and changes no answer.

use std::ops::RangeInclusive;

use rkg_graph::{EdgeKind, Key, LabelKind, SymbolId};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::FileId;

/// A question whose answer is a set of files.
#[derive(Debug, Clone, Copy)]
pub enum Lookup<'a> {
    /// Declares a symbol of this name.
    Declares(&'a str),
    /// Declares a symbol of this name that `receiver.name` can reach.
    DeclaresMember(&'a str),
    Provides(Key),
    Reads(Key),
    /// Has an edge to this symbol.
    Targets(SymbolId),
    /// Has an edge to a symbol of this file.
    TargetsFile(&'a str),
    /// Has a possible edge of this name, without a target.
    Possibly(&'a str),
    /// Has a decorator whose written name ends in the same word as this one.
    Decorates(&'a str),
    /// Has a mention whose written name ends in the same word as this one.
    Mentions(&'a str),
    /// Uses a column whose name ends in the same word as this one.
    Column(&'a str),
    /// Has a wire to or from this symbol, and is not the symbol's own file.
    Wires(SymbolId),
    /// Has a lesser place of a symbol whose main one is in this file.
    PartOfFile(&'a str),
    /// Has a lesser place of any symbol.
    PartOfAny,
    /// Has a derived symbol of this name.
    Derives(&'a str),
    /// Has a label of this kind.
    Labels(LabelKind),
}

/// The top bits of a term, which keep the terms of one kind of lookup together in the table.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Topic {
    Declares,
    DeclaresMember,
    Provides,
    Reads,
    Targets,
    TargetsFile,
    Possibly,
    Decorates,
    Mentions,
    Column,
    Wires,
    PartOf,
    Derives,
    Labels,
}

const HASH_BITS: u32 = 58;
const HASH_MASK: i64 = (1 << HASH_BITS) - 1;

impl Topic {
    fn term(self, hash: u64) -> Term {
        Term((self as i64) << HASH_BITS | hash as i64 & HASH_MASK)
    }

    pub(crate) fn terms(self) -> RangeInclusive<Term> {
        self.term(0)..=self.term(u64::MAX)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(pub(crate) i64);

impl<'a> Lookup<'a> {
    /// The lookup that finds edges of `kind` by their written name, for the kinds that have one.
    pub fn written(kind: EdgeKind, name: &'a str) -> Option<Lookup<'a>> {
        match kind {
            EdgeKind::DecoratedBy => Some(Lookup::Decorates(name)),
            EdgeKind::Mentions => Some(Lookup::Mentions(name)),
            EdgeKind::ReadsColumn | EdgeKind::WritesColumn => Some(Lookup::Column(name)),
            _ => None,
        }
    }

    pub fn term(self) -> Term {
        let hash = |parts: &[&str]| Key::new("", parts).0;
        let last = |name: &str| hash(&[name.rsplit(['.', ':']).next().unwrap_or(name)]);
        match self {
            Lookup::Declares(name) => Topic::Declares.term(hash(&[name])),
            Lookup::DeclaresMember(name) => Topic::DeclaresMember.term(hash(&[name])),
            Lookup::Provides(key) => Topic::Provides.term(key.0),
            Lookup::Reads(key) => Topic::Reads.term(key.0),
            Lookup::Targets(id) => Topic::Targets.term(hash(&[&id.path, &id.qualified])),
            Lookup::TargetsFile(path) => Topic::TargetsFile.term(hash(&[path])),
            Lookup::Possibly(name) => Topic::Possibly.term(hash(&[name])),
            Lookup::Decorates(name) => Topic::Decorates.term(last(name)),
            Lookup::Mentions(name) => Topic::Mentions.term(last(name)),
            Lookup::Column(name) => Topic::Column.term(last(name)),
            Lookup::Wires(id) => Topic::Wires.term(hash(&[&id.path, &id.qualified])),
            Lookup::PartOfFile(path) => Topic::PartOf.term(hash(&[path])),
            Lookup::PartOfAny => Topic::PartOf.term(0),
            Lookup::Derives(name) => Topic::Derives.term(hash(&[name])),
            Lookup::Labels(kind) => Topic::Labels.term(kind as u64),
        }
    }
}

impl Term {
    /// For the term of a provided key, the term of the files that read that key.
    pub(crate) fn readers(self) -> Option<Term> {
        let provided = Topic::Provides.terms().contains(&self);
        provided.then(|| Topic::Reads.term(self.0 as u64))
    }
}

/// How many edges lead to each symbol.
pub struct Incoming(pub(crate) FxHashMap<Term, u32>);

impl Incoming {
    pub fn of(&self, id: SymbolId) -> u32 {
        let term = Lookup::Targets(id).term();
        self.0.get(&term).copied().unwrap_or(0)
    }
}

/// The terms that one file holds, sorted, each with the number of times that it holds it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Held(Vec<(Term, u32)>);

impl Held {
    pub fn count(mut terms: Vec<Term>) -> Held {
        terms.sort_unstable();
        let runs = terms.chunk_by(|left, right| left == right);
        Held(runs.map(|run| (run[0], run.len() as u32)).collect())
    }

    /// What turns the postings of `old` into those of `self`.
    pub fn changes_from(&self, old: &Held, file: FileId) -> Vec<Change> {
        let gone = old.0.iter().filter(|(term, _)| self.times(*term) == 0);
        let gone = gone.map(|&(term, _)| (term, 0));
        let differing = self.0.iter().copied();
        let differing = differing.filter(|&(term, times)| old.times(term) != times);
        gone.chain(differing)
            .map(|(term, times)| Change { term, file, times })
            .collect()
    }

    fn times(&self, term: Term) -> u32 {
        let found = self.0.binary_search_by_key(&term, |&(other, _)| other);
        found.map_or(0, |position| self.0[position].1)
    }
}

/// `file` now holds `term` this many times. Zero takes the posting away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Change {
    pub term: Term,
    pub file: FileId,
    pub times: u32,
}

/// The files that hold one term, by id, each with the number of times that it holds it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Holders(pub Vec<(u32, u32)>);

impl Holders {
    /// `changes` are those of this term, sorted by file.
    pub fn apply(&mut self, changes: &[Change]) {
        self.0.retain(|&(file, _)| {
            let found = changes.binary_search_by_key(&file, |change| change.file.0);
            found.is_err()
        });
        let kept = changes.iter().filter(|change| change.times > 0);
        self.0
            .extend(kept.map(|change| (change.file.0, change.times)));
        self.0.sort_unstable();
    }

    pub fn total(&self) -> u32 {
        self.0.iter().map(|&(_, times)| times).sum()
    }
}
