//! One version of a file as its symbols' hashes, and what differs between two versions.

use rkg_graph::{Name, Span, SymbolFacts};
use rkg_languages::FileType;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

/// By qualified name. The file's own module is left out.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline(FxHashMap<Name, Hashes>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Hashes {
    /// Of its doc and all its lines, but not its name, so that a rename can be told.
    whole: u64,
    /// As `whole`, without its members. `None` for what is local to a function.
    own: Option<u64>,
}

/// A symbol that an edit added or changed.
pub struct Changed {
    pub qualified: Name,
    pub renamed_from: Option<Name>,
    /// False where only its members changed, or it is local to a function.
    pub in_itself: bool,
}

impl Outline {
    pub fn of(file_type: FileType, text: &str) -> Outline {
        let symbols = rkg_languages::extract(file_type, text).symbols;
        let lines: Vec<&str> = text.lines().collect();

        let mut is_local = vec![false; symbols.len()];
        let mut member_spans: Vec<Vec<Span>> = vec![Vec::new(); symbols.len()];
        for (at, symbol) in symbols.iter().enumerate() {
            if let Some(parent) = symbol.parent.map(|parent| parent.0 as usize) {
                is_local[at] = is_local[parent] || symbols[parent].kind.is_callable();
                member_spans[parent].extend(symbol.locations.iter().map(|it| it.span));
            }
        }

        let entries = symbols.iter().enumerate().skip(1).map(|(at, symbol)| {
            let whole = hash(symbol, lines_of(symbol, &lines, &[]));
            let own = match &member_spans[at][..] {
                members if members.is_empty() || symbol.kind.is_callable() => whole,
                // The comments between a type's members are theirs, though outside their spans.
                _ if symbol.kind.is_type() => hash(symbol, symbol.signature.lines()),
                members => hash(symbol, lines_of(symbol, &lines, members)),
            };
            let own = (!is_local[at]).then_some(own);
            (symbol.qualified, Hashes { whole, own })
        });
        Outline(entries.collect())
    }

    /// The symbols that `new` lacks or has changed in themselves, sorted.
    pub fn altered_in(&self, new: &Outline) -> Vec<Name> {
        let is_altered = |(name, before): &(&Name, &Hashes)| {
            before.own.is_some() && before.own != new.0.get(name).and_then(|now| now.own)
        };
        let altered = self.0.iter().filter(is_altered);
        let mut names: Vec<Name> = altered.map(|(&name, _)| name).collect();
        names.sort_unstable();
        names
    }

    pub fn changes_since(&self, old: &Outline) -> Vec<Changed> {
        // `None` where several with the same text are gone, so that no rename is certain.
        let mut gone: FxHashMap<u64, Option<Name>> = FxHashMap::default();
        for (&name, hashes) in old.0.iter().filter(|(name, _)| !self.0.contains_key(name)) {
            let entry = gone.entry(hashes.whole);
            entry.and_modify(|it| *it = None).or_insert(Some(name));
        }

        let changed = self.0.iter().filter_map(|(&qualified, now)| {
            let before = old.0.get(&qualified);
            (before != Some(now)).then(|| Changed {
                qualified,
                renamed_from: match before {
                    Some(_) => None,
                    None => gone.get(&now.whole).copied().flatten(),
                },
                in_itself: now.own.is_some() && now.own != before.and_then(|it| it.own),
            })
        });
        let mut changed: Vec<Changed> = changed.collect();
        changed.sort_unstable_by_key(|symbol| symbol.qualified);
        changed
    }
}

fn lines_of<'a>(
    symbol: &'a SymbolFacts,
    lines: &'a [&str],
    without: &'a [Span],
) -> impl Iterator<Item = &'a str> {
    let spans = symbol.locations.iter().map(|location| location.span);
    spans
        .flat_map(|span| span.start_line..=span.end_line)
        .filter(|&line| !without.iter().any(|span| span.contains(line)))
        .filter_map(|line| lines.get((line as usize).checked_sub(1)?).copied())
}

/// Blank lines and the spaces that end a line are no change.
fn hash<'a>(symbol: &SymbolFacts, lines: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = Xxh3Default::new();
    hasher.update(symbol.doc.as_deref().unwrap_or_default().as_bytes());
    let mut name = Some(symbol.name.as_str());
    for line in lines.map(str::trim_end).filter(|line| !line.is_empty()) {
        let mut parts = (line, "");
        if let Some(around) = name.and_then(|name| around_word(line, name)) {
            (parts, name) = (around, None);
        }
        for part in [parts.0, parts.1, "\n"] {
            hasher.update(part.as_bytes());
        }
    }
    hasher.digest()
}

/// What comes before and after `word`, where it first stands by itself.
fn around_word<'a>(line: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    line.match_indices(word)
        .map(|(at, _)| (&line[..at], &line[at + word.len()..]))
        .find(|(before, after)| !before.ends_with(continues) && !after.starts_with(continues))
}
