//! The symbols that are likely to change along with the targets, likeliest first.
//!
//! A *lead* gets one line of a pack. Its score is a weighted sum of its [ties](super::ties), and
//! reads as log odds. The weights were fitted to the tasks that `rkg bench` mines from Flask,
//! ripgrep and Hono, and rounded.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{FileRole, SymbolId};

use super::gather::TARGETS_WITH_NEIGHBOURS;
use super::likeness::{Words, likeness};
use super::ties::{Tie, Ties};
use crate::docs::is_changelog;
use crate::owners::LineOwners;
use crate::symbol::Declared;
use crate::{RankedTest, View};

/// Under this budget there are no leads: the targets and their neighbours need the room.
pub(super) const LEADS_FROM: usize = 1200;
/// How many targets get leads.
const TARGETS_WITH_LEADS: usize = 3;
/// How much old code is parsed for all of them, of their own files and again of others.
const HISTORY_BYTES: usize = 512 << 10;
/// The most lines of one symbol that are compared.
const COMPARED_LINES: usize = 400;

/// What a symbol with no tie at all starts from, and what it must reach.
const PRIOR: f64 = -9.4;
const LEAST_SCORE: f64 = -5.5;
/// History of this strength makes a lead whatever the score, as nothing else would show the tie.
const TELLING_HISTORY: f64 = 0.5;
const SAME_FILE: f64 = 1.3;
/// For each factor of e in its lines: a long function changes more often than a short one.
const LENGTH: f64 = 0.6;
/// A field, a constant or a section changes more often than its length suggests.
const DATA: f64 = 1.2;
/// For the rate at which its file changes with the target's.
const FILE_RATE: f64 = 0.8;

impl Tie {
    /// What a tie of this strength adds to a score.
    fn worth(self, strength: f64) -> f64 {
        let strength = strength.min(1.0);
        match self {
            Tie::Words => 6.5 * strength.sqrt(),
            Tie::Test => 2.6 * strength,
            Tie::History => 1.7 * strength.sqrt(),
            Tie::Nearness => 1.3 * strength,
            Tie::SharedUse => strength.sqrt(),
            Tie::User | Tie::Used => 0.7 * strength,
        }
    }

    /// Whether a tie of this strength is a fair reason to give for a lead.
    fn explains(self, strength: f64) -> bool {
        match self {
            Tie::SharedUse => strength >= 0.2,
            Tie::Words => strength >= 0.08,
            _ => strength > 0.0,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Lead {
    pub id: SymbolId,
    /// The most concrete of its ties.
    pub tie: Tie,
    score: f64,
}

impl View {
    /// `tests` are the ranked ones, each with the targets that it reaches.
    pub(super) fn leads(&self, targets: &[&Declared], tests: &[RankedTest]) -> Result<Vec<Lead>> {
        let served = targets.iter().filter(|target| target.parent.is_some());
        let served: Vec<_> = served.take(TARGETS_WITH_LEADS).collect();
        let mut owners = LineOwners::new(self);
        let mut leads = Vec::new();
        for target in &served {
            let own = tests.iter().filter(|it| it.reaches.contains(&target.id));
            let own: Vec<_> = own.map(|test| test.id).collect();
            let ties = self.ties_of(target, &own, HISTORY_BYTES / served.len())?;
            leads.extend(self.scored(target, ties, &mut owners)?);
        }
        for target in targets.iter().take(TARGETS_WITH_NEIGHBOURS) {
            let whole = self.whole(target.id)?;
            leads.retain(|lead| !whole.contains(lead.id));
        }
        leads.sort_by(|one, other| other.score.total_cmp(&one.score));
        let mut seen = HashSet::new();
        leads.retain(|lead| seen.insert(lead.id));
        Ok(leads)
    }

    fn scored(
        &self,
        target: &Declared,
        ties: Ties,
        owners: &mut LineOwners<'_>,
    ) -> Result<Vec<Lead>> {
        let mut merged: BTreeMap<SymbolId, BTreeMap<Tie, f64>> = BTreeMap::new();
        for (id, strengths) in ties.0 {
            let Some(holder) = self
                .holder(id, owners)?
                .filter(|&holder| holder != target.id)
            else {
                continue;
            };
            let known = merged.entry(holder).or_default();
            for (tie, strength) in strengths {
                // To use what a function declares, such as a field that it sets, is not to use it.
                let tie = if tie == Tie::Used && holder != id {
                    Tie::SharedUse
                } else {
                    tie
                };
                let best = known.entry(tie).or_default();
                *best = best.max(strength);
            }
        }
        let (mut texts, mut lengths) = (Vec::new(), Vec::new());
        for &id in merged.keys() {
            let (words, length) = self.own_words(id, owners)?;
            texts.push(words);
            lengths.push(length);
        }
        let source = self.lines_of(target.id.path)?;
        let text = source.extent(target).take(COMPARED_LINES);
        let subject = Words::of(text.map(|line| source.line(line)));
        let alike = likeness(&subject, &texts);
        let partners = self.cochanged_files(&target.id.path)?.items;
        let rates: HashMap<_, _> = partners.iter().map(|it| (it.path, it.rate)).collect();

        let mut leads = Vec::new();
        for (at, (id, mut strengths)) in merged.into_iter().enumerate() {
            strengths.insert(Tie::Words, alike[at]);
            let symbol = self.declared(id)?;
            let is_data = !symbol.kind.is_callable() && !symbol.kind.is_type();
            let worth = strengths.iter().map(|(tie, &strength)| tie.worth(strength));
            let score = PRIOR
                + worth.sum::<f64>()
                + LENGTH * (lengths[at].max(1) as f64).ln()
                + DATA * f64::from(is_data)
                + SAME_FILE * f64::from(id.path == target.id.path)
                + FILE_RATE * rates.get(&id.path).copied().unwrap_or_default();
            let history = strengths.get(&Tie::History);
            let is_habit = history.is_some_and(|&strength| strength >= TELLING_HISTORY);
            let reason = strengths.iter().find(|(tie, it)| tie.explains(**it));
            if let Some((&tie, _)) = reason.filter(|_| score >= LEAST_SCORE || is_habit) {
                leads.push(Lead { id, tie, score });
            }
        }
        Ok(leads)
    }

    /// The symbol itself, or the function that it is declared in. `None` for what is no lead.
    fn holder(&self, id: SymbolId, owners: &mut LineOwners<'_>) -> Result<Option<SymbolId>> {
        let symbol = self.snapshot.symbol(id)?.filter(|it| match it.role {
            _ if it.parent.is_none() => false,
            FileRole::Source | FileRole::Test => true,
            FileRole::Docs => !is_changelog(&id.path),
            _ => false,
        });
        let Some(symbol) = symbol else {
            return Ok(None);
        };
        let owner = owners.of(id.path, symbol.location().name_line)?;
        Ok(owner.map(|owner| owner.id))
    }

    /// The words of a symbol's own lines, and how many lines those are.
    fn own_words(&self, id: SymbolId, owners: &mut LineOwners<'_>) -> Result<(Words, usize)> {
        let source = self.lines_of(id.path)?;
        let mut lines = Vec::new();
        for line in source.extent(self.declared(id)?).take(COMPARED_LINES) {
            if owners.of(id.path, line)?.is_some_and(|it| it.id == id) {
                lines.push(source.line(line));
            }
        }
        Ok((Words::of(lines.iter().copied()), lines.len()))
    }
}
