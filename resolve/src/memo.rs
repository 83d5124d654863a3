//! Memoisation that survives cycles, and the limits on one site's work.
//!
//! A question that is asked again while it is being answered gets a fallback. Answers that rest on
//! that fallback, or on a limit, are provisional: they are reused until the question that began
//! the cycle is answered, and then forgotten.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::evaluate::Evaluator;

/// How many questions may be open at once.
const MAX_DEPTH: usize = 400;
/// Steps are saved up from site to site, so that a few hard sites cannot make a file slow.
const STEPS_PER_SITE: u32 = 1_000;
const MAX_SAVED_STEPS: u32 = 100_000;
/// What a site gets beyond `OWN_STEPS` comes from its file's reserve, so that thousands of hard
/// sites cannot make it slow either.
const OWN_STEPS: u32 = 30;
const FILE_RESERVE: u32 = 1_000_000;
/// How many entries of a list can be looked through for the price of a step.
pub(crate) const ENTRIES_PER_STEP: usize = 8;

pub(crate) struct Table<K, V>(FxHashMap<K, Slot<V>>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Table(FxHashMap::default())
    }
}

enum Slot<V> {
    Open { depth: usize },
    Provisional { answer: V, round: u64 },
    Final(V),
}

pub(crate) struct Guard {
    depth: usize,
    steps: u32,
    reserve: u32,
    /// The depth of the outermost open question that a provisional answer waits for.
    cycle_start: Option<usize>,
    /// Whether the current question has used a fallback or a provisional answer.
    provisional: bool,
    round: u64,
}

impl Guard {
    pub fn new() -> Guard {
        Guard {
            depth: 0,
            steps: MAX_SAVED_STEPS,
            reserve: FILE_RESERVE,
            cycle_start: None,
            provisional: false,
            round: 0,
        }
    }

    pub fn start_site(&mut self) {
        self.reserve = self.reserve.saturating_add(OWN_STEPS);
        let given = STEPS_PER_SITE.min(MAX_SAVED_STEPS - self.steps);
        let given = given.min(self.reserve);
        self.reserve -= given;
        self.steps += given;
        self.provisional = false;
        self.end_round();
    }

    /// Whether a limit was reached since the site was started.
    pub fn was_cut_short(&self) -> bool {
        self.cycle_start == Some(0)
    }

    /// Counts a look through a list, or says that the site has too few steps left for it. A loop
    /// over what a repository can make long needs this: a remembered answer costs no step.
    pub fn may_scan(&mut self, entries: usize) -> bool {
        let steps = u32::try_from(entries / ENTRIES_PER_STEP).unwrap_or(u32::MAX);
        match self.steps.checked_sub(steps) {
            Some(left) => self.steps = left,
            None => return self.refuse(),
        }
        true
    }

    /// Gives the site up, as past a limit. Always `false`.
    fn refuse(&mut self) -> bool {
        self.wait_for(0);
        false
    }

    /// Counts one step and goes a level deeper, or says that this site may take no more.
    pub fn enter(&mut self) -> bool {
        if self.steps == 0 || self.depth >= MAX_DEPTH {
            return self.refuse();
        }
        self.steps -= 1;
        self.depth += 1;
        true
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    fn wait_for(&mut self, depth: usize) {
        self.cycle_start = Some(self.cycle_start.map_or(depth, |start| start.min(depth)));
        self.provisional = true;
    }

    fn end_round(&mut self) {
        self.cycle_start = None;
        self.round += 1;
    }
}

/// Runs one level of a recursion, on a new piece of stack if this one is nearly used up.
pub(crate) fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, run)
}

impl<'w> Evaluator<'w> {
    /// Runs one level of a recursion, unless a limit has been reached.
    pub(crate) fn guarded<V>(&mut self, run: impl FnOnce(&mut Self) -> V) -> Option<V> {
        if !self.guard.enter() {
            return None;
        }
        let answer = with_stack(|| run(self));
        self.guard.leave();
        Some(answer)
    }

    /// The answer to `key` in `table`, or `None` in a cycle or past a limit.
    pub(crate) fn memoised<K: Hash + Eq + Clone, V: Clone>(
        &mut self,
        table: fn(&mut Self) -> &mut Table<K, V>,
        key: K,
        answer: impl FnOnce(&mut Self) -> V,
    ) -> Option<V> {
        let current = self.guard.round;
        match table(self).0.get(&key) {
            Some(Slot::Final(known)) => return Some(known.clone()),
            Some(Slot::Provisional { answer, round }) if *round == current => {
                let known = answer.clone();
                self.guard.provisional = true;
                return Some(known);
            }
            Some(&Slot::Open { depth }) => {
                self.guard.wait_for(depth);
                return None;
            }
            _ => {}
        }

        self.guarded(|this| {
            let depth = this.guard.depth;
            table(this).0.insert(key.clone(), Slot::Open { depth });
            let outer = std::mem::take(&mut this.guard.provisional);
            let found = answer(this);
            if this.guard.cycle_start == Some(depth) {
                this.guard.end_round();
                this.guard.provisional = false;
            }
            let slot = if this.guard.provisional {
                Slot::Provisional {
                    answer: found.clone(),
                    round: this.guard.round,
                }
            } else {
                Slot::Final(found.clone())
            };
            table(this).0.insert(key, slot);
            this.guard.provisional |= outer;
            found
        })
    }
}
