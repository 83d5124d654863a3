//! Full-text search over the names, docs and bodies of a snapshot's symbols.
//!
//! The text index is brought to match whichever snapshot is searched, file by file. So the first
//! search builds it, an edit costs nothing until the next one, and a commit needs no second path.

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use rkg_db::{Document, Fields, StoredFile, TextHit, TextIndex};
use rkg_graph::{FileRole, SymbolFacts, SymbolKind};
use rustc_hash::FxHashMap;

use crate::survey::version;
use crate::symbols::module_name;
use crate::{SearchHit, Snapshot, Symbol};

const MAX_WORDS: usize = 100;

/// How many files' documents are in memory at once.
const BATCH: usize = 256;

impl Snapshot {
    /// Every symbol whose name, doc or own lines hold all the words of `text` (or else any of
    /// them), best first.
    pub fn search(&self, text: &str) -> Result<Vec<SearchHit>> {
        self.search_in(text, Fields::All)
    }

    /// The same, over the sections of docs and the symbols that have a doc comment.
    pub fn search_docs(&self, text: &str) -> Result<Vec<SearchHit>> {
        self.search_in(text, Fields::NameAndDoc)
    }

    fn search_in(&self, text: &str, fields: Fields) -> Result<Vec<SearchHit>> {
        let mut words = words(text);
        words.sort();
        words.dedup();
        if words.is_empty() {
            return Ok(Vec::new());
        }
        if words.len() > MAX_WORDS {
            bail!("the search has more than {MAX_WORDS} different words; give fewer");
        }

        let files = self.store.files().iter();
        let files: FxHashMap<u64, &StoredFile> =
            files.map(|stored| (version(stored), stored)).collect();
        let mut hits = Vec::new();
        for hit in self.text_hits(&files, &words, fields)? {
            let symbols = self.symbols_of(files[&hit.version])?;
            hits.extend(symbols.get(hit.position).map(|symbol| SearchHit {
                id: symbol.id,
                role: symbol.role,
                score: hit.score,
            }));
        }
        hits.sort_by(|one, other| {
            other
                .score
                .total_cmp(&one.score)
                .then(one.id.cmp(&other.id))
        });
        Ok(hits)
    }

    fn text_hits(
        &self,
        files: &FxHashMap<u64, &StoredFile>,
        words: &[String],
        fields: Fields,
    ) -> Result<Vec<TextHit>> {
        let path = self.storage.search_database();
        // `git clean` may have taken the folder since the snapshot was made.
        self.storage.prepare()?;
        let _searching = self.storage.lock_for_searching()?;
        let attempt = || {
            let mut index = TextIndex::open(&path)?;
            index.retain(|version| files.contains_key(&version))?;
            self.add_missing(&mut index)?;
            index.commit()?;
            index.search(words, fields, |hit| {
                fields == Fields::All || self.is_documented(files[&hit.version], hit.position)
            })
        };
        let hits = match attempt() {
            Err(error) if rkg_db::is_damage(&error) => {
                rkg_db::delete(&path).and_then(|()| attempt())
            }
            other => other,
        };
        hits.with_context(|| format!("cannot search {}", path.display()))
    }

    /// A file that cannot be unpacked is kept, for the caller to report.
    fn is_documented(&self, stored: &StoredFile, position: usize) -> bool {
        // What a notebook says above its first heading belongs to the file.
        let is_prose = |it: &Symbol| {
            it.role == FileRole::Docs || it.parent.is_none() && stored.file.cells.is_some()
        };
        let has_doc = |symbols: &[Symbol]| {
            let symbol = symbols.get(position);
            symbol.is_some_and(|it| it.doc.is_some() || is_prose(it))
        };
        stored.file.role == FileRole::Docs || self.symbols_of(stored).map_or(true, has_doc)
    }

    fn add_missing(&self, index: &mut TextIndex) -> Result<()> {
        let files = self.store.files().iter();
        let missing: Vec<&StoredFile> = files
            .filter(|stored| !index.holds(version(stored)))
            .collect();
        for batch in missing.chunks(BATCH) {
            let documents = batch.par_iter().map(|stored| self.documents_of(stored));
            for (stored, documents) in batch.iter().zip(documents.collect::<Result<Vec<_>>>()?) {
                index.add(version(stored), &documents)?;
            }
        }
        Ok(())
    }

    /// One document for each symbol. A line belongs to the innermost symbol around it.
    fn documents_of(&self, stored: &StoredFile) -> Result<Vec<Document>> {
        let symbols = self.store.symbols(stored.id)?;
        if symbols.is_empty() {
            return Ok(Vec::new());
        }
        let mut documents: Vec<Document> = symbols
            .iter()
            .map(|symbol| heading(symbol, module_name(&stored.file.path)))
            .collect();

        let file = &stored.file;
        let is_prose = |line: u32| match &file.cells {
            Some(cells) => cells.is_prose(line),
            None => file.role == FileRole::Docs,
        };
        // Each symbol comes after its parent, so the last to claim a line is the innermost.
        let mut owners = vec![0; stored.file.lines as usize];
        for (position, symbol) in symbols.iter().enumerate() {
            for location in &symbol.locations {
                let span = location.span;
                for line in span.start_line.max(1)..=span.end_line.min(file.lines) {
                    if symbol.kind != SymbolKind::Section || is_prose(line) {
                        owners[line as usize - 1] = position;
                    }
                }
            }
        }
        let source = self.store.source(stored.id)?;
        for ((number, line), owner) in (1..).zip(source.lines()).zip(owners) {
            let document = &mut documents[owner];
            match is_prose(number) {
                _ if file.cells.as_ref().is_some_and(|it| it.is_marker(number)) => {}
                true => append_words(&mut document.doc, line),
                false => append_words(&mut document.body, line),
            }
        }
        Ok(documents)
    }
}

/// A symbol's document, without its body.
fn heading(symbol: &SymbolFacts, module: &str) -> Document {
    let mut document = Document::default();
    let name = symbol.parent.map_or(module, |_| symbol.name.as_str());
    append_words(&mut document.name, name);
    // `urlfor` finds `url_for`.
    if parts(name).count() > 1 {
        document.name.extend(parts(name));
    }
    // The types around it describe it too: `session save` finds `Session.save`.
    let owners = symbol.qualified.strip_suffix(name).unwrap_or_default();
    append_words(&mut document.doc, owners);
    append_words(&mut document.doc, symbol.doc.as_deref().unwrap_or_default());
    document
}

fn append_words(words: &mut String, text: &str) {
    for part in parts(text) {
        words.push_str(part);
        words.push(' ');
    }
}

/// The lower-case words that search sees in `text`, with identifiers split into their parts.
pub fn words(text: &str) -> Vec<String> {
    parts(text).map(str::to_lowercase).collect()
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    runs.flat_map(|mut run| {
        std::iter::from_fn(move || {
            let (part, rest) = run.split_at(first_part_length(run));
            run = rest;
            (!part.is_empty()).then_some(part)
        })
    })
}

/// A part ends where a capital starts a word: `parse|HTTP|Header`. Each Chinese or Japanese
/// character is a part, as those scripts put no spaces between words.
fn first_part_length(run: &str) -> usize {
    let is_unspaced = |letter| matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let mut letters = run.char_indices().peekable();
    let Some((_, mut previous)) = letters.next() else {
        return 0;
    };
    while let Some((offset, letter)) = letters.next() {
        let mut next_is_small = || letters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let starts_word = letter.is_uppercase() && (!previous.is_uppercase() || next_is_small());
        if starts_word || is_unspaced(letter) || is_unspaced(previous) {
            return offset;
        }
        previous = letter;
    }
    run.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_into_their_words() {
        assert_eq!(words("parseHTTPHeader"), ["parse", "http", "header"]);
        assert_eq!(words("__do_teardown__(x)"), ["do", "teardown", "x"]);
        assert_eq!(
            words("utf8Decode MAX_SIZE"),
            ["utf8", "decode", "max", "size"]
        );
        assert_eq!(
            words("größeÄndern 合計id"),
            ["größe", "ändern", "合", "計", "id"]
        );
        assert!(words("\"* ^ - ()").is_empty());
    }
}
