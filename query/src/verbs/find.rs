//! Fuzzy search over the names of all symbols, quick enough for every keystroke.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use nucleo::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo::{Config, Matcher, Utf32Str};
use rayon::prelude::*;
use rkg_graph::{FileRole, Language, SymbolId, SymbolKind};
use rkg_index::SymbolRow;
use serde::Serialize;

use crate::lookup::check_length;
use crate::symbol::label;
use crate::{Listing, Page, Symbol, View};

/// How many symbols one thread matches at a time.
const CHUNK: usize = 8192;

/// Puts a match in a symbol's own name ahead of any in its owner's.
const IN_NAME_BONUS: u32 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Found {
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Which characters (not bytes) of the symbol's [label](Symbol::label) matched, in order.
    #[serde(skip)]
    pub positions: Vec<u32>,
}

/// Every symbol of the generation that was searched last. It outlives the view that loaded it.
pub(crate) type CatalogCache = Mutex<Option<(u64, Arc<Vec<SymbolRow>>)>>;

impl View {
    /// Fuzzy search with `kind:`, `lang:` and `path:` filters. No words give the most central.
    pub fn find(&self, query: &str, listing: &Listing) -> Result<Page<Found>> {
        let query = self.parse(query)?;
        let filter = self.filter(listing)?;
        let catalog = self.catalog()?;
        let mut ranked: Vec<_> = catalog
            .par_chunks(CHUNK)
            .flat_map_iter(|rows| {
                let mut scorer = Scorer::new(&query);
                let passes = |row: &SymbolRow| {
                    filter.keeps(&row.id.path, row.role) && self.passes(row, &query)
                };
                // A lesser place stands in for a main one that the filters hide.
                let kept = |&&row: &&SymbolRow| {
                    passes(&row)
                        && row
                            .part_of
                            .is_none_or(|id| !passes(&SymbolRow { id, ..row }))
                };
                let ranks = rows.iter().filter(kept).filter_map(|row| scorer.rank(row));
                ranks.collect::<Vec<_>>()
            })
            .collect();
        let total = ranked.len();
        let needed = listing
            .offset
            .saturating_add(listing.limit.unwrap_or(total));
        if needed < total {
            ranked.select_nth_unstable(needed);
            ranked.truncate(needed);
        }
        ranked.sort_unstable();

        let mut scorer = Scorer::new(&query);
        let page = listing.page(ranked).try_map(|rank| {
            Ok(Found {
                symbol: Symbol::of(self.declared(rank.id)?),
                positions: scorer.positions(label(rank.id)),
            })
        })?;
        Ok(Page { total, ..page })
    }

    pub(crate) fn catalog(&self) -> Result<Arc<Vec<SymbolRow>>> {
        let mut cache = self.catalog.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((generation, rows)) = &*cache
            && *generation == self.snapshot.identity()
        {
            return Ok(Arc::clone(rows));
        }
        let mut rows = self.snapshot.symbol_rows()?;
        // A thousand files called `package.json` are not what `package` looks for.
        rows.retain(|row| row.role != FileRole::Manifest || row.kind != SymbolKind::Module);
        let rows = Arc::new(rows);
        *cache = Some((self.snapshot.identity(), Arc::clone(&rows)));
        Ok(rows)
    }

    fn parse(&self, text: &str) -> Result<Query> {
        check_length(text)?;
        let mut query = Query::default();
        let mut words = Vec::new();
        for word in text.split_whitespace() {
            match word
                .split_once(':')
                .filter(|(_, rest)| !rest.starts_with(':'))
            {
                Some(("kind", kind)) => {
                    let kinds = choose("kind", kind, SymbolKind::ALL, SymbolKind::as_str)?;
                    query.kinds.extend(kinds);
                }
                Some(("lang", language)) => {
                    let languages = choose("lang", language, Language::ALL, Language::as_str)?;
                    query.languages.extend(languages);
                }
                Some(("path", path)) => query.paths.push(path.to_owned()),
                _ => words.push(word),
            }
        }
        let typed = words.join(" ");
        if typed.contains(['.', ':', '/']) {
            let named = self.try_named(&typed)?;
            query.named = named.iter().map(|symbol| symbol.id).collect();
        }
        query.words = typed.replace("::", ".");
        Ok(query)
    }

    fn passes(&self, row: &SymbolRow, query: &Query) -> bool {
        let path = row.id.path.as_str();
        let in_language = |file: &rkg_index::File| query.languages.contains(&file.language);
        (query.kinds.is_empty() || query.kinds.contains(&row.kind))
            && (query.paths.is_empty() || query.paths.iter().any(|part| path.contains(part)))
            && (query.languages.is_empty() || self.snapshot.file(path).is_some_and(in_language))
    }
}

/// A filter that is given twice takes either value.
#[derive(Default)]
struct Query {
    words: String,
    /// What the words name outright, as an id or a module-qualified name does.
    named: Vec<SymbolId>,
    kinds: Vec<SymbolKind>,
    languages: Vec<Language>,
    paths: Vec<String>,
}

/// The value that is typed, or else those that begin so: a filter works while it is being typed.
fn choose<T: Copy>(
    key: &str,
    typed: &str,
    all: &[T],
    word: fn(T) -> &'static str,
) -> Result<Vec<T>> {
    let lower = typed.to_lowercase();
    let start = match lower.as_str() {
        "fn" => "function",
        "rs" => "rust",
        "ts" | "tsx" => "typescript",
        "js" | "jsx" => "javascript",
        "kt" => "kotlin",
        "c++" => "cpp",
        "c#" => "csharp",
        "f#" => "fsharp",
        other => other,
    };
    let mut chosen = all.to_vec();
    chosen.retain(|&value| word(value).starts_with(start));
    // `c` is not `cpp`, nor `java` `javascript`.
    if let Some(&whole) = chosen.iter().find(|&&value| word(value) == start) {
        chosen = vec![whole];
    }
    let words: Vec<_> = all.iter().map(|&value| word(value)).collect();
    ensure!(
        !chosen.is_empty(),
        "{key}:{typed} is not a filter: choose from {}",
        words.join(", ")
    );
    Ok(chosen)
}

/// Sorts the best match first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_doc: bool,
    closeness: Closeness,
    role: FileRole,
    score: Reverse<u32>,
    /// Fields and variables are used often, but are seldom what is looked for.
    is_minor: bool,
    incoming: Reverse<u32>,
    length: usize,
    id: SymbolId,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Exact,
    /// Each word stands unbroken in the qualified name, case and underscores aside.
    Whole,
    Scattered,
}

struct Scorer<'a> {
    query: &'a Query,
    fuzzy: Pattern,
    whole: Pattern,
    matcher: Matcher,
    /// The query's words, [squashed](squash).
    words: Vec<String>,
    buffer: Vec<char>,
    squashed: String,
}

impl<'a> Scorer<'a> {
    fn new(query: &'a Query) -> Scorer<'a> {
        let pattern = |kind| {
            Pattern::new(
                &query.words,
                CaseMatching::Ignore,
                Normalization::Smart,
                kind,
            )
        };
        let word = |typed| {
            let mut word = String::new();
            squash(typed, &mut word);
            word
        };
        Scorer {
            query,
            fuzzy: pattern(AtomKind::Fuzzy),
            whole: pattern(AtomKind::Substring),
            matcher: Matcher::new(Config::DEFAULT),
            words: query.words.split_whitespace().map(word).collect(),
            buffer: Vec::new(),
            squashed: String::new(),
        }
    }

    fn rank(&mut self, row: &SymbolRow) -> Option<Rank> {
        let label = label(row.id);
        let (closeness, score) = self.closeness(row, label)?;
        let is_doc = row.role == FileRole::Docs;
        // The letters of almost any name are scattered through a long title.
        if is_doc && closeness == Closeness::Scattered && !self.words.is_empty() {
            return None;
        }
        Some(Rank {
            is_doc,
            closeness,
            role: row.role,
            score: Reverse(score),
            is_minor: !row.kind.is_callable() && !row.kind.is_type(),
            incoming: Reverse(row.incoming),
            length: label.len(),
            id: row.id,
        })
    }

    fn closeness(&mut self, row: &SymbolRow, label: &str) -> Option<(Closeness, u32)> {
        let words = self.query.words.as_str();
        if words.is_empty() {
            return Some((Closeness::Scattered, 0));
        }
        if self.query.named.contains(&row.id) || row.name == words {
            return Some((Closeness::Exact, 1));
        }
        let text = Utf32Str::new(label, &mut self.buffer);
        let score = self.fuzzy.score(text, &mut self.matcher)?;

        squash(&row.name, &mut self.squashed);
        let holds_all = |text: &str| self.words.iter().all(|word| text.contains(word));
        if self.words == [self.squashed.as_str()] {
            return Some((Closeness::Exact, 0));
        }
        if holds_all(&self.squashed) {
            return Some((Closeness::Whole, score + IN_NAME_BONUS));
        }
        squash(label, &mut self.squashed);
        if holds_all(&self.squashed) {
            return Some((Closeness::Whole, score));
        }
        Some((Closeness::Scattered, score))
    }

    fn positions(&mut self, label: &str) -> Vec<u32> {
        // Characters, where the matcher's own conversion would count graphemes.
        let characters: Vec<_> = label.chars().collect();
        let text = if label.is_ascii() {
            Utf32Str::Ascii(label.as_bytes())
        } else {
            Utf32Str::Unicode(&characters)
        };
        let mut positions = Vec::new();
        for pattern in [&self.whole, &self.fuzzy] {
            if pattern
                .indices(text, &mut self.matcher, &mut positions)
                .is_some()
            {
                break;
            }
            positions.clear();
        }
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

/// A name without its case and underscores, so that `urlfor` is `url_for` and `urlFor`.
fn squash(name: &str, into: &mut String) {
    into.clear();
    into.extend(name.chars().filter(|&character| character != '_'));
    into.make_ascii_lowercase();
}
