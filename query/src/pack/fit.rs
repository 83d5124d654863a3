//! Shares a budget among the candidates.
//!
//! Every item starts as a name and grows, one offer at a time, for as long as the budget lasts.
//! Seen from a shrinking budget, that is body, excerpt, signature, name, gone. A line belongs to
//! the first item that takes it, so none is repeated. Some room is kept back for the leads, which
//! come last and get a row each.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{Certainty, Name};

use super::Detail;
use super::gather::{Candidate, Role};
use super::layout::{Layout, Written};
use crate::tokens;
use crate::view::is_member;

/// The share of the budget, in per cent, that the targets may take in order to show all their code.
const WHOLE_SHARE: usize = 90;
/// The share that they get at first for anything else: a long doc, an outline or a beginning.
const CUT_SHARE: usize = 65;
/// About what a neighbour costs with its signature. It decides how many are let in at first.
const NEIGHBOUR_TOKENS: usize = 80;
/// How many neighbours of one role are shown in depth, per 2,000 tokens.
const IN_DEPTH: usize = 8;
/// The same for tests, docs, and for neighbours that are only possible.
const SAMPLES: usize = 3;
/// The longest neighbour that is shown whole, in lines per 2,000 tokens.
const SHORT_BODY: usize = 20;
/// The share of the room after the targets, in per cent, that neighbours leave for the leads.
const LEADS_SHARE: usize = 70;
/// About what a lead's row costs, with its part of its file's heading.
const ROW_TOKENS: usize = 24;

/// An item: what a candidate has been given.
#[derive(Debug, Clone)]
pub(super) struct Slot {
    pub detail: Detail,
    pub lines: BTreeSet<u32>,
    pub tokens: usize,
    /// Whether it is a lead's row: the line of its name, in a list under its file.
    pub is_row: bool,
}

/// The slot of each candidate, or none where it is left out, and the text that they make.
pub(super) fn fit(
    candidates: &[Candidate<'_>],
    layout: &Layout<'_>,
    budget: usize,
) -> Result<(Vec<Option<Slot>>, Written)> {
    let mut fitter = Fitter {
        candidates,
        layout,
        slots: vec![None; candidates.len()],
        taken: HashSet::new(),
        history: Vec::new(),
        spent: layout.frame_tokens()?,
        budget,
    };
    fitter.share()?;
    // Tokens can merge or split where two parts meet, so only the final text's count is trusted.
    loop {
        if let Some(written) = layout.write(&fitter.slots)? {
            return Ok((fitter.slots, written));
        }
        match fitter.history.pop() {
            Some((position, earlier)) => fitter.slots[position] = earlier,
            None => return Ok((fitter.slots, layout.nothing())),
        }
    }
}

pub(super) struct Fitter<'a> {
    pub candidates: &'a [Candidate<'a>],
    pub layout: &'a Layout<'a>,
    pub slots: Vec<Option<Slot>>,
    pub taken: HashSet<(Name, u32)>,
    /// Each slot as it was before each offer that was accepted.
    pub history: Vec<(usize, Option<Slot>)>,
    pub spent: usize,
    budget: usize,
}

impl Fitter<'_> {
    fn share(&mut self) -> Result<()> {
        let targets = self.positions(|candidate| candidate.is_target());
        let pinned = self.positions(|candidate| candidate.pinned.is_some());
        let mut free_targets = targets.clone();
        free_targets.retain(|position| !pinned.contains(position));
        let (neighbours, spares) = self.neighbours();
        let mut ceiling = self.budget;

        self.offer_each(&targets, Detail::Name, ceiling)?;
        // Saying what is left out comes before any source, but after the targets' names.
        ceiling = ceiling.saturating_sub(self.layout.footer_tokens()?);
        self.offer_each(&free_targets, Detail::Signature, ceiling)?;
        for &position in &pinned {
            self.honour_pin(position, ceiling)?;
        }
        self.start_targets(&free_targets, ceiling)?;

        let mut leads = self.positions(|it| it.lead.is_some() && it.pinned.is_none());
        leads.sort_by_key(|&position| self.candidates[position].lead);
        let room = ceiling.saturating_sub(self.spent);
        let for_leads = (leads.len() * ROW_TOKENS).min(room * LEADS_SHARE / 100);

        let count = ((room - for_leads) / NEIGHBOUR_TOKENS).min(neighbours.len());
        let (first, later) = neighbours.split_at(count);
        self.offer_each(first, Detail::Name, ceiling)?;
        if self.layout.left_out(&self.slots).next().is_none() {
            ceiling = self.budget;
        }
        self.offer_each(first, Detail::Signature, ceiling)?;
        let deepen = |fitter: &mut Self, ceiling| {
            for &position in &free_targets {
                fitter.grow(position, ceiling)?;
            }
            fitter.let_in(later, ceiling)?;
            fitter.offer_each(&neighbours, Detail::Excerpt, ceiling)?;
            fitter.let_in(&spares, ceiling)?;
            fitter.complete_short_ones(&neighbours, ceiling)
        };
        if !leads.is_empty() {
            deepen(self, ceiling.saturating_sub(for_leads))?;
            self.list(&leads, ceiling)?;
        }
        deepen(self, ceiling)
    }

    /// Lets candidates in, each with its signature if that fits, until not even a name does.
    fn let_in(&mut self, positions: &[usize], ceiling: usize) -> Result<()> {
        for &position in positions {
            if !self.offer(position, Detail::Name, Vec::new(), ceiling)? {
                break;
            }
            self.offer_each(&[position], Detail::Signature, ceiling)?;
        }
        Ok(())
    }

    fn positions(&self, test: impl Fn(&Candidate<'_>) -> bool) -> Vec<usize> {
        let positions = 0..self.candidates.len();
        positions.filter(|&at| test(&self.candidates[at])).collect()
    }

    /// The neighbours that are worth showing in depth, and the spares that get the room which is
    /// then left. A budget is not a quota, so there are no spare tests: a tenth one adds little.
    fn neighbours(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut neighbours, mut spares) = (Vec::new(), Vec::new());
        let mut counts = HashMap::new();
        let is_free = |other: &Candidate<'_>| {
            !matches!(other.role, Role::Target | Role::Related) && other.pinned.is_none()
        };
        for position in self.positions(is_free) {
            let Candidate {
                role,
                certainty,
                symbol,
                ..
            } = self.candidates[position];
            if role.puts_last(symbol) {
                spares.push(position);
                continue;
            }
            let is_sample =
                matches!(role, Role::Test | Role::Doc) || certainty == Certainty::Possible;
            let count = counts.entry((role, is_sample)).or_insert(0);
            *count += 1;
            if *count <= self.scaled(if is_sample { SAMPLES } else { IN_DEPTH }) {
                neighbours.push(position);
            } else if !is_sample {
                spares.push(position);
            }
        }
        (neighbours, spares)
    }

    fn scaled(&self, per_2000: usize) -> usize {
        per_2000.max(per_2000 * self.budget / 2000)
    }

    fn honour_pin(&mut self, position: usize, ceiling: usize) -> Result<()> {
        let candidate = &self.candidates[position];
        let pinned = candidate.pinned.unwrap_or(Detail::Name);
        for detail in Detail::ALL.into_iter().filter(|&detail| detail <= pinned) {
            self.offer_each(&[position], detail, ceiling)?;
        }
        if pinned == Detail::Body && candidate.is_target() {
            self.grow(position, ceiling)?;
        }
        Ok(())
    }

    /// Gives the targets their bodies if those fit, and else an even share each, the shortest
    /// first so that what it does not need goes to the others.
    fn start_targets(&mut self, targets: &[usize], ceiling: usize) -> Result<()> {
        let room = ceiling.saturating_sub(self.spent);
        let whole = self.spent + room * WHOLE_SHARE / 100;
        let cut = self.spent + room * CUT_SHARE / 100;
        let mut targets = targets.to_vec();
        targets.sort_by_cached_key(|&position| self.candidates[position].body().len());
        for (done, &position) in targets.iter().enumerate() {
            let waiting = targets.len() - done;
            let spent = self.spent;
            let share = |limit: usize| spent + limit.saturating_sub(spent) / waiting;
            let candidate = &self.candidates[position];
            self.offer_each(&[position], Detail::Body, share(cut))?;
            // A whole type says less about its use than its outline and its callers do.
            if candidate.members.is_empty() {
                for lines in [candidate.bare_code(), candidate.code()] {
                    self.offer_more(position, Detail::Excerpt, lines, share(whole))?;
                }
            }
            self.grow(position, share(cut))?;
        }
        Ok(())
    }

    /// Gives a target its body, or else as many of its steps as fit.
    fn grow(&mut self, position: usize, ceiling: usize) -> Result<()> {
        self.offer_each(&[position], Detail::Body, ceiling)?;
        let slot = self.slots[position].as_ref();
        if slot.is_none_or(|slot| slot.detail == Detail::Body) {
            return Ok(());
        }
        let steps = self.candidates[position].steps();
        let fits = |count: usize| {
            let slot = self.propose(position, Detail::Excerpt, steps[..count].concat());
            slot.is_ok_and(|slot| self.spent_with(position, &slot) <= ceiling)
        };
        if let Some(count) = tokens::largest(steps.len(), fits) {
            self.offer_more(position, Detail::Excerpt, steps[..count].concat(), ceiling)?;
        }
        Ok(())
    }

    fn complete_short_ones(&mut self, neighbours: &[usize], ceiling: usize) -> Result<()> {
        for &position in neighbours {
            let candidate = &self.candidates[position];
            let code = candidate.code();
            if candidate.symbol.parent.is_some() && code.len() <= self.scaled(SHORT_BODY) {
                self.offer_more(position, Detail::Excerpt, code, ceiling)?;
            }
        }
        Ok(())
    }

    /// Offers one detail to each candidate in turn. Only a name lets a new one in.
    fn offer_each(&mut self, positions: &[usize], detail: Detail, ceiling: usize) -> Result<()> {
        for &position in positions {
            let candidate = &self.candidates[position];
            match detail {
                Detail::Name => drop(self.offer(position, detail, Vec::new(), ceiling)?),
                Detail::Signature => {
                    self.offer_more(position, detail, candidate.signature(), ceiling)?
                }
                Detail::Excerpt => {
                    let lines = [candidate.signature(), candidate.excerpt()].concat();
                    self.offer_more(position, detail, lines, ceiling)?;
                }
                Detail::Body => self.offer_more(position, detail, candidate.body(), ceiling)?,
            }
        }
        Ok(())
    }

    /// Offers lines to a candidate that is already in the pack.
    fn offer_more(
        &mut self,
        position: usize,
        detail: Detail,
        lines: Vec<u32>,
        ceiling: usize,
    ) -> Result<()> {
        if self.slots[position].is_some() {
            self.offer(position, detail, lines, ceiling)?;
        }
        Ok(())
    }

    /// Adds lines to a candidate if the pack then stays under `ceiling`, and says whether it did.
    fn offer(
        &mut self,
        position: usize,
        detail: Detail,
        lines: Vec<u32>,
        ceiling: usize,
    ) -> Result<bool> {
        if self.slots[position].as_ref().is_some_and(|it| it.is_row) {
            return Ok(true);
        }
        // Each line costs a token at the least, so a huge body need not be counted.
        if lines.len() > ceiling * 2 {
            return Ok(false);
        }
        let slot = self.propose(position, detail, lines)?;
        let spent = self.spent_with(position, &slot);
        if spent > ceiling.max(self.spent) {
            return Ok(false);
        }
        let path = self.candidates[position].symbol.id.path;
        self.taken
            .extend(slot.lines.iter().map(|&line| (path, line)));
        self.spent = spent;
        let earlier = self.slots[position].replace(slot);
        self.history.push((position, earlier));
        Ok(true)
    }

    fn spent_with(&self, position: usize, slot: &Slot) -> usize {
        let before = self.slots[position].as_ref().map_or(0, |slot| slot.tokens);
        self.spent - before + slot.tokens
    }

    /// A candidate's slot as it would be with those of `wanted` that are still to be had.
    fn propose(&self, position: usize, detail: Detail, wanted: Vec<u32>) -> Result<Slot> {
        let candidate = &self.candidates[position];
        let mut slot = self.slots[position].clone().unwrap_or(Slot {
            detail: Detail::Name,
            lines: BTreeSet::new(),
            tokens: 0,
            is_row: false,
        });
        let mut holes = candidate.holes.clone();
        holes.extend(
            self.nested_in(candidate)
                .map(|inner| inner.source.extent(inner.symbol)),
        );
        let is_free = |line: &u32| {
            (1..=candidate.source.line_count()).contains(line)
                && !self.taken.contains(&(candidate.symbol.id.path, *line))
                && !holes.iter().any(|hole| hole.contains(line))
        };
        let before = slot.lines.len();
        slot.lines.extend(wanted.into_iter().filter(is_free));
        if slot.lines.len() > before || candidate.pinned.is_some() {
            slot.detail = slot.detail.max(detail);
        } else if slot.tokens > 0 {
            return Ok(slot);
        }
        let is_shown = |line: &u32| slot.lines.contains(line) || candidate.source.is_blank(*line);
        let has_grown = candidate.pinned.is_none() && slot.lines.len() > before;
        if has_grown && candidate.body().iter().all(is_shown) {
            slot.detail = Detail::Body;
        }
        slot.tokens = tokens::count(&self.layout.item(candidate, &slot)?);
        Ok(slot)
    }

    /// The items inside a candidate, which show their own lines.
    fn nested_in<'a>(
        &'a self,
        outer: &'a Candidate<'a>,
    ) -> impl Iterator<Item = &'a Candidate<'a>> {
        let items = self.candidates.iter().zip(&self.slots);
        let present = items
            .filter(|(_, slot)| slot.as_ref().is_some_and(|slot| !slot.is_row))
            .map(|(item, _)| item);
        present.filter(|inner| is_member(inner.symbol.id, outer.symbol.id))
    }
}
