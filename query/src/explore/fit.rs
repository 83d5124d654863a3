//! Decides which lines of the selected symbols are quoted.
//!
//! Lines come in *offers*, each taken whole or not at all: first every symbol's header and the
//! calls by which the flow leaves it, then the code around those, then whole bodies. So a tight
//! budget thins the steps of a flow before it drops one.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rkg_graph::Name;
use rustc_hash::FxHashSet;

use super::piece::Piece;
use super::relevance::Relevance;
use super::selection::{Item, Part, Selection};
use super::{Exploration, LEFT_OUT, MAX_HOPS, Place, Quoted, QuotedFile, first};
use crate::render::{Answer, Render};
use crate::{Detail, Format, Terminal, View, tokens};

/// The most symbols that are quoted, per 1,000 tokens and at the least.
const SYMBOLS: usize = 10;
const FEWEST_SYMBOLS: usize = 50;
/// The share of the budget, in per cent, that all but the source may take.
const FRAME_SHARE: usize = 40;
/// The longest doc that is quoted beyond its first sentence.
const DOC_LINES: usize = 12;
/// Lines that are further apart than this are separate runs, even with only blanks between.
const MAX_BLANKS: u32 = 3;
/// About what a symbol's name in a heading costs, and what a gap in the source does.
const NAME_TOKENS: usize = 10;
const GAP_TOKENS: usize = 2;

/// Lines of the piece at a position.
type Offer = (usize, Vec<u32>);

impl View {
    /// Fills in the source and what is left out, so that the whole fits the frame's budget.
    pub(super) fn fit(
        &self,
        mut frame: Exploration,
        selection: &Selection<'_>,
        relevance: &Relevance,
        format: Format,
    ) -> Result<Exploration> {
        let budget = frame.budget;
        let render = Render {
            hides_tests: false,
            notebooks: self.notebooks(),
            format,
            budget: None,
            terminal: Terminal::default(),
        };
        let cost =
            |answer: &Exploration| Ok::<_, anyhow::Error>(tokens::count(&render.answer(answer)?.0));
        let cut = |rows| {
            let mut shorter = frame.clone();
            shorter.cut(rows);
            shorter
        };
        let is_modest = |rows| cost(&cut(rows)).is_ok_and(|it| it <= budget * FRAME_SHARE / 100);
        let rows = match is_modest(MAX_HOPS) {
            true => MAX_HOPS,
            false => tokens::largest(MAX_HOPS, is_modest).unwrap_or_default(),
        };
        frame = cut(rows);

        let pieces = self.pieces(selection, &frame)?;
        let assemble = |taken: &[Offer]| {
            let files = quoted_files(&pieces, taken);
            let quoted = files.iter().flat_map(|file| &file.symbols);
            let mut quoted: FxHashSet<_> = quoted.map(|symbol| symbol.place.id).collect();
            let subjects = selection.subjects().map(|item| item.symbol);
            let passed = selection.items.iter().filter(|it| it.part == Part::Passed);
            let rest = subjects.chain(passed.map(|item| item.symbol));
            let rest = rest.chain(selection.runners_up.iter().copied());
            let rest = rest.filter(|symbol| quoted.insert(symbol.id));
            Exploration {
                files,
                left_out: first(LEFT_OUT.min(rows.max(1))).page(rest.map(Place::of).collect()),
                ..frame.clone()
            }
        };

        // Offers are taken by an estimate, which is then corrected by the real text.
        let mut taker = Taker::new(&pieces, relevance);
        let mut answer = assemble(&[]);
        let mut spent = cost(&answer)?;
        for stage in Stage::ALL {
            let before = taker.taken.len();
            taker.room = budget.saturating_sub(spent);
            taker.take(stage);
            while taker.taken.len() > before {
                let fuller = assemble(&taker.taken);
                let total = cost(&fuller)?;
                if total <= budget {
                    (answer, spent) = (fuller, total);
                    break;
                }
                taker.give_back(total - budget, before);
            }
        }
        Ok(answer)
    }

    /// The subjects, then the other symbols of the flow as far as it is listed.
    fn pieces<'a>(
        &'a self,
        selection: &'a Selection<'a>,
        frame: &Exploration,
    ) -> Result<Vec<Piece<'a>>> {
        let listed = frame.flow.items.iter().map(|step| step.hop);
        let listed: FxHashSet<_> = listed.flat_map(|hop| [hop.from, hop.to]).collect();
        let mut items: Vec<_> = selection.items.iter().collect();
        items.retain(|item| item.part != Part::Passed || listed.contains(&item.symbol.id));
        // Of the many matches of a name, those on the flow matter most.
        items.sort_by_key(|item| (!listed.contains(&item.symbol.id), item.part));
        items.truncate(FEWEST_SYMBOLS.max(frame.budget * SYMBOLS / 1000));
        items.sort_by_key(|item| item.part);
        let piece = |item: &'a Item<'a>| {
            let shapes = self.target(item.symbol.id)?;
            Ok(Piece { item, shapes })
        };
        items.into_iter().map(piece).collect()
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Skeletons,
    Surroundings,
    Bodies,
    /// Of a subject that is too long to be whole: its start, or its outline.
    Beginnings,
    /// The rest of a named symbol's doc if it is short, and its other signatures.
    Trimmings,
}

impl Stage {
    const ALL: [Stage; 5] = [
        Stage::Skeletons,
        Stage::Surroundings,
        Stage::Bodies,
        Stage::Beginnings,
        Stage::Trimmings,
    ];
}

struct Taker<'a> {
    pieces: &'a [Piece<'a>],
    relevance: &'a Relevance,
    /// The offers that were taken, each with only the lines that were new, and what each cost.
    taken: Vec<Offer>,
    costs: Vec<usize>,
    lines: FxHashSet<(Name, u32)>,
    room: usize,
}

impl<'a> Taker<'a> {
    fn new(pieces: &'a [Piece<'a>], relevance: &'a Relevance) -> Taker<'a> {
        Taker {
            pieces,
            relevance,
            taken: Vec::new(),
            costs: Vec::new(),
            lines: FxHashSet::default(),
            room: 0,
        }
    }

    fn take(&mut self, stage: Stage) {
        let present: FxHashSet<_> = self.taken.iter().map(|(position, _)| *position).collect();
        let pieces = self.pieces.iter().enumerate();
        let mut pieces: Vec<_> = match stage {
            Stage::Skeletons => pieces.collect(),
            _ => pieces.filter(|(at, _)| present.contains(at)).collect(),
        };
        if matches!(stage, Stage::Beginnings) {
            pieces.retain(|(_, piece)| piece.item.part != Part::Passed && !self.is_whole(piece));
        }
        for (done, &(position, piece)) in pieces.iter().enumerate() {
            let Piece { item, shapes } = piece;
            match stage {
                Stage::Skeletons => drop(self.offer(position, piece.skeleton(), NAME_TOKENS)),
                Stage::Surroundings => {
                    self.offer(position, piece.surroundings(self.relevance), 0);
                }
                Stage::Bodies => drop(self.offer(position, piece.body(), 0)),
                Stage::Beginnings => {
                    let kept_back = self.room - self.room / (pieces.len() - done);
                    self.room -= kept_back;
                    for step in piece.steps() {
                        if !self.offer(position, step, 0) {
                            break;
                        }
                    }
                    self.room += kept_back;
                }
                Stage::Trimmings if item.part == Part::Named => {
                    self.offer(position, piece.other_places(), 0);
                    let is_short = shapes.source.doc_lines(item.symbol).len() <= DOC_LINES;
                    if is_short && self.is_whole(piece) && shapes.members.is_empty() {
                        self.offer(position, shapes.body(), 0);
                    }
                }
                Stage::Trimmings => {}
            }
        }
    }

    fn is_whole(&self, piece: &Piece<'_>) -> bool {
        piece.is_whole(|line| self.lines.contains(&(piece.path(), line)))
    }

    /// Takes the lines if there is room for them and for `extra` tokens.
    fn offer(&mut self, position: usize, mut lines: Vec<u32>, extra: usize) -> bool {
        let piece = &self.pieces[position];
        lines.sort_unstable();
        lines.dedup();
        lines.retain(|&line| !self.lines.contains(&(piece.path(), line)));
        let mut cost = extra + GAP_TOKENS;
        for &line in &lines {
            if cost > self.room {
                break;
            }
            let text = piece.shapes.source.numbered(line).text;
            cost += tokens::count(&format!("{line}  {text}\n"));
        }
        if cost > self.room {
            return false;
        }
        if extra > 0 || !lines.is_empty() {
            self.room -= cost;
            self.lines
                .extend(lines.iter().map(|&line| (piece.path(), line)));
            self.taken.push((position, lines));
            self.costs.push(cost);
        }
        true
    }

    /// Undoes the latest offers until they make up `excess` tokens or only `kept` remain.
    fn give_back(&mut self, mut excess: usize, kept: usize) {
        while excess > 0 && self.taken.len() > kept {
            if let (Some((position, lines)), Some(cost)) = (self.taken.pop(), self.costs.pop()) {
                for line in lines {
                    self.lines.remove(&(self.pieces[position].path(), line));
                }
                excess = excess.saturating_sub(cost);
            }
        }
    }
}

/// The files in the order of their first piece, each with its lines in runs.
fn quoted_files(pieces: &[Piece<'_>], taken: &[Offer]) -> Vec<QuotedFile> {
    let mut by_file: BTreeMap<Name, (BTreeSet<usize>, BTreeSet<u32>)> = BTreeMap::new();
    for (position, lines) in taken {
        let (positions, quoted) = by_file.entry(pieces[*position].path()).or_default();
        positions.insert(*position);
        quoted.extend(lines);
    }
    let mut by_file = Vec::from_iter(by_file.into_values());
    by_file.sort();

    let mut files = Vec::new();
    for (positions, lines) in by_file {
        let mut inside: Vec<_> = positions.iter().map(|&at| &pieces[at]).collect();
        inside.sort_by_key(|piece| piece.item.symbol.location().name_line);
        let source = &inside[0].shapes.source;
        let mut lines = Vec::from_iter(lines);
        lines.retain(|&line| !source.is_blank(line));
        let is_gapless =
            |a: &u32, b: &u32| b - a <= MAX_BLANKS && (a + 1..*b).all(|line| source.is_blank(line));
        let numbered = |run: &[u32]| {
            (run[0]..=run[run.len() - 1])
                .map(|line| source.numbered(line))
                .collect()
        };
        let quoted = |piece: &&Piece<'_>| Quoted {
            place: Place::of(piece.item.symbol),
            end_line: piece.item.symbol.location().span.end_line,
            detail: match piece.is_whole(|line| lines.binary_search(&line).is_ok()) {
                true => Detail::Body,
                false => Detail::Excerpt,
            },
        };
        files.push(QuotedFile {
            path: inside[0].path(),
            language: inside[0].item.symbol.language,
            symbols: inside.iter().map(quoted).collect(),
            source: lines.chunk_by(is_gapless).map(numbered).collect(),
        });
    }
    files
}
