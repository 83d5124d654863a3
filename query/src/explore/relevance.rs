//! How well each symbol fits the plain words of a query.
//!
//! A *term* is a word of the query, weighed by its rarity. A symbol's *fit* to a term runs from 0
//! to 1, and comes from its name, its owner's name, its path, and the text of its doc and body.

use anyhow::Result;
use rkg_graph::{FileRole, Name, SymbolId, SymbolKind};
use rkg_index::{SymbolRow, words};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::reading::is_filler;
use crate::View;
use crate::listing::Filter;

/// Further words are passed over.
pub(super) const MAX_TERMS: usize = 12;

/// What a term counts for in each place. A name that says nothing else counts in full.
const IN_NAME: f32 = 0.6;
const IN_OWNER: f32 = 0.45;
const IN_PATH: f32 = 0.3;
const IN_TEXT: f32 = 0.45;
/// From this fit on, a term is fully spoken of.
const SPOKEN_OF: f32 = 0.35;
/// What a shortened or a lengthened word counts for: `args` for "arguments".
const AKIN: f32 = 0.8;
/// The most letters by which a word may be longer: "printer" is akin to "print", "printable" is not.
const ENDING: usize = 3;
/// What code beside the product counts for, and the folders and files that hold it by convention.
const ASIDE: f32 = 0.3;
const ASIDE_PLACES: &str = "example examples bench benches benchmarks docs testing testutil";
/// What a symbol that does nothing counts for, and from how many uses of other things it counts in
/// full. A stub or a setter has the same words as the code that does the work.
const IDLE: f32 = 0.6;
const BUSY_USES: f32 = 20.0;
/// Of how many symbols, the best first, the uses are counted. The rest count as idle.
const WEIGHED: usize = 400;

/// The parts of a path that set its code beside the product.
pub(super) fn aside_places(path: &str) -> impl Iterator<Item = &str> {
    let stem = path.rsplit_once('.').map_or("", |(stem, _)| stem);
    stem.split('/')
        .filter(|part| ASIDE_PLACES.split(' ').any(|place| place == *part))
}

pub(super) type Fit = [f32; MAX_TERMS];

#[derive(Default)]
pub(super) struct Relevance {
    terms: Vec<Term>,
    /// Only of the symbols that fit some term.
    pub fits: FxHashMap<SymbolId, Fit>,
}

struct Term {
    word: String,
    stem: String,
    /// Together they make 1.
    weight: f32,
    is_found: bool,
}

impl View {
    pub(super) fn relevance(&self, words: &[String], filter: &Filter) -> Result<Relevance> {
        let mut relevance = Relevance::default();
        for word in words {
            let stem = stem(word);
            let is_new = relevance.terms.iter().all(|term| term.stem != stem);
            if is_new && relevance.terms.len() < MAX_TERMS {
                relevance.terms.push(Term {
                    word: word.clone(),
                    stem,
                    weight: 0.0,
                    is_found: false,
                });
            }
        }
        if relevance.terms.is_empty() {
            return Ok(relevance);
        }

        let catalog = self.catalog()?;
        let mut rows: Vec<_> = catalog.iter().collect();
        rows.retain(|row| filter.keeps(&row.id.path, row.role) && row.role != FileRole::Docs);
        // Tests repeat the words of what they test, so they count only where there is no source.
        let role = rows.iter().map(|row| row.role).min();
        rows.retain(|row| Some(row.role) == role && is_substantial(row.kind));
        rows.retain(|row| row.part_of.is_none());

        let mut in_text: FxHashMap<SymbolId, Fit> = FxHashMap::default();
        for (position, term) in relevance.terms.iter().enumerate() {
            let mut hits = self.snapshot.search(&term.word)?;
            hits.retain(|hit| Some(hit.role) == role);
            for hit in &hits {
                let share = (hit.score / hits[0].score) as f32;
                let fit = in_text.entry(self.snapshot.main_of(hit.id)?).or_default();
                fit[position] = fit[position].max(IN_TEXT * share);
            }
        }
        let mut matcher = Matcher::new(&relevance.terms);
        let mut counts = [0_usize; MAX_TERMS];
        for row in &rows {
            let (fit, is_own) = matcher.fit(row, in_text.get(&row.id));
            if is_own.contains(&true) {
                relevance.fits.insert(row.id, fit);
            }
            for (count, is_own) in counts.iter_mut().zip(is_own) {
                *count += usize::from(is_own);
            }
        }

        let rarity = |count: usize| (1.0 + rows.len() as f32 / count.max(1) as f32).ln();
        let counts = &counts[..relevance.terms.len()];
        let total: f32 = counts.iter().map(|&count| rarity(count)).sum();
        for (term, &count) in relevance.terms.iter_mut().zip(counts) {
            term.weight = rarity(count) / total.max(f32::MIN_POSITIVE);
            term.is_found = count > 0;
        }
        for (rank, id) in relevance.ranked(|_| 0.0).into_iter().enumerate() {
            let mut uses = 0.0;
            if rank < WEIGHED {
                uses = self.snapshot.edges_from(id)?.len() as f32;
            }
            let busyness = (uses / BUSY_USES).min(1.0).sqrt();
            for fit in relevance.fits.get_mut(&id).into_iter().flatten() {
                *fit *= IDLE + (1.0 - IDLE) * busyness;
            }
        }
        Ok(relevance)
    }
}

impl Relevance {
    /// The share of the query that a fit stands for, from 0 to 1.
    pub(super) fn share(&self, fit: &Fit) -> f32 {
        let pairs = self.terms.iter().zip(fit);
        pairs.map(|(term, fit)| term.weight * fit).sum()
    }

    /// The share of the query that a fit speaks of at all, however it does.
    pub(super) fn breadth(&self, fit: &Fit) -> f32 {
        self.share(&fit.map(|fit| (fit / SPOKEN_OF).min(1.0)))
    }

    pub(super) fn of(&self, id: SymbolId) -> f32 {
        self.fits.get(&id).map_or(0.0, |fit| self.share(fit))
    }

    /// The symbols that fit, the best first once each has its bonus.
    pub(super) fn ranked(&self, bonus: impl Fn(&Fit) -> f32) -> Vec<SymbolId> {
        let score = |(&id, fit)| (self.share(fit) + bonus(fit), id);
        let mut scored: Vec<_> = self.fits.iter().map(score).collect();
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        scored.into_iter().map(|(_, id)| id).collect()
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn unmatched(&self) -> impl Iterator<Item = String> {
        let missing = self.terms.iter().filter(|term| !term.is_found);
        missing.map(|term| term.word.clone())
    }

    /// The share of the query that a line of source speaks of.
    pub(super) fn of_line(&self, line: &str) -> f32 {
        if self.terms.is_empty() {
            return 0.0;
        }
        self.share(&Matcher::new(&self.terms).text(line).0)
    }
}

/// The better of two fits, term by term.
pub(super) fn best_of(one: &Fit, other: &Fit) -> Fit {
    std::array::from_fn(|term| one[term].max(other[term]))
}

/// Whether a symbol of this kind can be the answer to a question. A field is read with its type.
fn is_substantial(kind: SymbolKind) -> bool {
    !matches!(
        kind,
        SymbolKind::Module | SymbolKind::Field | SymbolKind::Variant
    )
}

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// It remembers the words and paths that it has seen: a repository has few, many times over.
struct Matcher<'a> {
    terms: &'a [Term],
    words: FxHashMap<String, Fit>,
    paths: FxHashMap<Name, (Fit, f32)>,
}

impl<'a> Matcher<'a> {
    fn new(terms: &'a [Term]) -> Matcher<'a> {
        Matcher {
            terms,
            words: FxHashMap::default(),
            paths: FxHashMap::default(),
        }
    }

    /// A symbol's fit, and for each term whether the symbol has it, and not only its file.
    fn fit(&mut self, row: &SymbolRow, in_text: Option<&Fit>) -> (Fit, [bool; MAX_TERMS]) {
        let (name, matched) = self.text(&row.name);
        let owners = row.id.qualified.rsplit_once('.');
        let (owner, _) = self.text(owners.map_or("", |(owners, _)| owners));
        let (path, standing) = self.path(row.id.path);
        let text = in_text.copied().unwrap_or_default();
        let in_name = IN_NAME + (1.0 - IN_NAME) * matched;
        let fit = std::array::from_fn(|term| {
            let around = (owner[term] * IN_OWNER).max(path[term] * IN_PATH);
            let signs = [name[term] * in_name, around, text[term]];
            standing * (1.0 - signs.iter().map(|sign| 1.0 - sign).product::<f32>())
        });
        let is_own = std::array::from_fn(|term| name[term] + owner[term] + text[term] > 0.0);
        (fit, is_own)
    }

    fn path(&mut self, path: Name) -> (Fit, f32) {
        if let Some(known) = self.paths.get(&path) {
            return *known;
        }
        let stem = path.rsplit_once('.').map_or("", |(stem, _)| stem);
        let is_aside = aside_places(&path).any(|place| self.text(place).1 == 0.0);
        let found = (self.text(stem).0, if is_aside { ASIDE } else { 1.0 });
        self.paths.insert(path, found);
        found
    }

    /// The terms in a text, and the share of its words that are terms.
    fn text(&mut self, text: &str) -> (Fit, f32) {
        let words = words(text);
        let count = words.len().max(1) as f32;
        let (mut fit, mut matched) = (Fit::default(), 0.0);
        for word in words {
            let found = self.words.entry(word);
            let found = found.or_insert_with_key(|word| likeness(word, self.terms));
            matched += found.iter().copied().fold(0.0, f32::max);
            fit = best_of(&fit, found);
        }
        (fit, matched / count)
    }
}

fn likeness(word: &str, terms: &[Term]) -> Fit {
    let stem = stem(word);
    let mut fit = Fit::default();
    for (fit, term) in fit.iter_mut().zip(terms) {
        let is_shortened = stem.len() >= 3 && term.word.starts_with(&stem) && !is_filler(word);
        let ending = stem.strip_prefix(&term.stem);
        let is_lengthened = term.stem.len() >= 4 && ending.is_some_and(|it| it.len() <= ENDING);
        if stem == term.stem {
            *fit = 1.0;
        } else if is_shortened || is_lengthened {
            *fit = AKIN;
        }
    }
    fit
}
