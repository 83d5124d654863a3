//! What a capable agent gets from grep and read, within the same budget.
//!
//! It reads the seed's definition, then the lines that hold its name as a whole word, best first,
//! then ever wider windows around both until the budget is spent. The graph tells it only where
//! declarations are and which files are tests or docs, as an agent would see for itself.
//!
//! A pack lists many symbols by one line each, and one line is enough to find a symbol. An agent
//! that greps files for their declarations has the same advantage, so that [`Habit`] is scored too.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use anyhow::Result;
use rkg_graph::{FileRole, Name, SymbolId, SymbolKind};

use super::Retrieved;
use crate::docs::is_changelog;
use crate::paths::shared_parts;
use crate::source::{is_comment, shorten};
use crate::symbol::Declared;
use crate::view::module_of;
use crate::{Delivery, View, tokens};

/// The share of the budget, in per cent, that the definition gets before the hits.
const DEFINITION_SHARE: usize = 25;
/// The share that the definition and the hits may take before an outline.
const SHARE_BEFORE_OUTLINE: usize = 40;
/// How many hits one file gives before the others have their turn.
const HITS_PER_TURN: usize = 20;
/// A hit within this many lines of the one before is probably in the same function.
const ECHO: u32 = 5;
/// How many lines are read on each side of the definition for each one around the best hit.
const STRIDE: u32 = 40;
/// How far a window reaches on each side of a hit, in lines.
const WIDEST_WINDOW: u32 = 200;

/// A line of a file.
type Place = (Name, u32);

/// What the agent does once it has searched for the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Habit {
    Read,
    /// It first lists the declarations of the files, as `grep -n 'def \|class '` would.
    Outline,
}

impl View {
    pub(super) fn grep(&self, seed: SymbolId, habit: Habit, budget: usize) -> Result<Retrieved> {
        let seed = self.declared(seed)?;
        let path = seed.id.path;
        let definition = self.lines_of(path)?.extent(seed);
        let owner = self.owner(seed)?.filter(|owner| owner.kind.is_type());
        // Nobody calls a constructor or `__len__` by that name.
        let is_implicit = seed.kind == SymbolKind::Constructor || seed.name.ends_with("__");
        let word = owner.filter(|_| is_implicit).unwrap_or(seed).name;
        let hits = self.hits(&word, path, owner)?;

        let mut reading = Reading {
            view: self,
            budget,
            places: Vec::new(),
            seen: HashSet::new(),
        };
        let start = seed.location().span.start_line;
        let lines = (start..=*definition.end()).chain(*definition.start()..start);
        reading.add(lines.map(|line| (path, line)))?;
        reading.cut_to(budget * DEFINITION_SHARE / 100);
        let is_outside = |(file, line): &Place| *file != path || !definition.contains(line);
        let hits: Vec<_> = hits.into_iter().filter(is_outside).collect();
        reading.add(hits.iter().copied())?;
        if habit == Habit::Outline {
            reading.cut_to(budget * SHARE_BEFORE_OUTLINE / 100);
            reading.outline((path, start))?;
            reading.add(hits.iter().copied())?;
            let mut files = HashSet::from([path]);
            for &hit in hits.iter().filter(|(file, _)| files.insert(*file)) {
                reading.outline(hit)?;
            }
        }

        let best = &hits[..hits.len().min(1)];
        for reach in 1..=self.lines_of(path)?.line_count().div_ceil(STRIDE) {
            for step in (reach - 1) * STRIDE + 1..=reach * STRIDE {
                let above = definition.start().saturating_sub(step);
                reading.add([(path, definition.end() + step), (path, above)])?;
            }
            reading.widen(best, reach)?;
        }
        reading.add(definition.map(|line| (path, line)))?;
        // Where the name is rare and its file short, the name of its type or module leads further.
        let mut further = hits;
        if reading.has_room() {
            let around = owner.map_or_else(|| self.declared(module_of(path)), Ok)?;
            further.extend(self.hits(&around.name, path, None)?);
            reading.add(further.iter().copied())?;
        }
        for reach in 1..=WIDEST_WINDOW {
            reading.widen(&further, reach)?;
        }
        reading.cut_to(budget);

        let mut delivery = Delivery::default();
        for &(path, line) in &reading.places {
            delivery.quote(path, [line]);
        }
        Ok(Retrieved {
            text: reading.text(reading.places.len())?,
            delivery,
        })
    }

    /// The lines that hold `word`, best first, for a seed in the file `home`.
    fn hits(&self, word: &str, home: Name, owner: Option<&Declared>) -> Result<Vec<Place>> {
        let mut hits = Vec::new();
        for file in self.snapshot.files() {
            let text = self.snapshot.source(&file.path)?;
            if !has_word(&text, word) {
                continue;
            }
            let is_noise = file.role > FileRole::Docs
                || file.role == FileRole::Docs && is_changelog(&file.path);
            let is_stranger = owner.is_some_and(|owner| !has_word(&text, &owner.name));
            let nearness = Reverse(shared_parts(&file.path, &home));

            let source = self.lines_of(file.path)?;
            let (mut turn, mut previous) = (0, None);
            for line in 1..=source.line_count() {
                let text = source.line(line);
                if !has_word(text, word) {
                    continue;
                }
                let is_echo = previous.is_some_and(|previous| line - previous <= ECHO);
                let is_weak = is_echo || file.role != FileRole::Docs && is_comment(text);
                let round = turn / HITS_PER_TURN;
                let rank = (is_noise, is_weak, is_stranger, round, file.role, nearness);
                hits.push((rank, file.path, line));
                if !is_weak {
                    (turn, previous) = (turn + 1, Some(line));
                }
            }
        }
        hits.sort_unstable();
        Ok(hits
            .into_iter()
            .map(|(_, path, line)| (path, line))
            .collect())
    }
}

/// The lines that are wanted, the most wanted first.
struct Reading<'a> {
    view: &'a View,
    budget: usize,
    places: Vec<Place>,
    seen: HashSet<Place>,
}

impl Reading<'_> {
    /// Blank lines are free to skip, since every line has its number.
    fn add(&mut self, places: impl IntoIterator<Item = Place>) -> Result<()> {
        for (path, line) in places {
            if self.is_full() {
                break;
            }
            if !self.view.lines_of(path)?.is_blank(line) && self.seen.insert((path, line)) {
                self.places.push((path, line));
            }
        }
        Ok(())
    }

    /// Adds the line of each declaration in a file, the nearest to `from` first. No keyword
    /// tells a field or a variant, so grep cannot list those.
    fn outline(&mut self, (path, from): Place) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        let mut symbols = self.view.outline_here(module_of(path))?;
        symbols.retain(|it| !matches!(it.kind, SymbolKind::Field | SymbolKind::Variant));
        let mut lines = Vec::from_iter(symbols.iter().map(|it| it.location().name_line));
        lines.sort_by_key(|line| line.abs_diff(from));
        self.add(lines.into_iter().map(|line| (path, line)))
    }

    /// Adds the lines that are `reach` away from each hit.
    fn widen(&mut self, hits: &[Place], reach: u32) -> Result<()> {
        let sides =
            |&(path, line): &Place| [line.saturating_sub(reach), line + reach].map(|it| (path, it));
        self.add(hits.iter().flat_map(sides))
    }

    /// A line costs three tokens at the least: its number, its colon and its text.
    fn is_full(&self) -> bool {
        self.places.len() * 3 > self.budget
    }

    fn has_room(&self) -> bool {
        let fits = |text: String| tokens::fits(&text, self.budget);
        !self.is_full() && self.text(self.places.len()).is_ok_and(fits)
    }

    fn cut_to(&mut self, budget: usize) {
        let fits = |count| self.text(count).is_ok_and(|it| tokens::fits(&it, budget));
        let count = tokens::largest(self.places.len(), fits).unwrap_or_default();
        for place in self.places.drain(count..) {
            self.seen.remove(&place);
        }
    }

    /// The first `count` lines as `rg --heading -n` prints them, with nothing else to pay for.
    fn text(&self, count: usize) -> Result<String> {
        let mut files: BTreeMap<Name, BTreeSet<u32>> = BTreeMap::new();
        for &(path, line) in &self.places[..count] {
            files.entry(path).or_default().insert(line);
        }
        let mut text = String::new();
        for (path, lines) in files {
            let source = self.view.lines_of(path)?;
            writeln!(text, "{path}")?;
            for line in lines {
                writeln!(text, "{line}:{}", shorten(source.line(line).trim_end()))?;
            }
        }
        Ok(text)
    }
}

/// As `grep -w` matches.
fn has_word(text: &str, word: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(continues) && !text[at + word.len()..].starts_with(continues)
    })
}
