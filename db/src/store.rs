//! One state of the stored graph, with the changes that are staged on top of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rkg_graph::{Derived, FileFacts, Problem, SymbolFacts, Wire};
use rusqlite::{Connection, OpenFlags};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use crate::damage::Damaged;
use crate::pack::{EdgeTable, Section};
use crate::postings::{Change, Held, Holders, Topic};
use crate::{
    FileId, Incoming, Link, PackedContent, PackedEdges, Stamp, StoredFile, Term, blob, disk,
    is_damage, schema,
};

/// SQLite reuses its log only at a moment without readers, which busy processes never leave. So a
/// write that takes the log past a multiple of this size waits for them, while its caller's lock
/// keeps new ones out. A reader that lingers thus delays few writes.
const LOG_STEP: u64 = 8 << 20;
const WAIT_FOR_READERS: Duration = Duration::from_secs(1);

/// Holds a read transaction from the moment it is opened, so later writes never show through.
///
/// The caller keeps writers apart: it holds a lock from before it opens a store that it will
/// commit until after the commit, and lets nobody open one meanwhile.
pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// The extractor to seal the database with, until its first commit.
    unsealed: Option<String>,
    /// Sorted by path, with the staged changes applied.
    files: Vec<StoredFile>,
    positions: FxHashMap<FileId, usize>,
    by_path: FxHashMap<&'static str, usize>,
    staged: Staged,
}

#[derive(Default)]
struct Staged {
    /// The files whose rows have changed or gone.
    rows: BTreeSet<FileId>,
    sections: BTreeMap<(FileId, Section), Vec<u8>>,
    /// Sorted, and at most one for a term and a file.
    postings: Vec<Change>,
}

impl Store {
    /// `None` if the database is missing, half built, damaged, foreign or from another extractor.
    pub fn open(path: &Path, extractor: &str) -> Result<Option<Store>> {
        if !path.exists() || disk::damage_mark(path).exists() {
            return Ok(None);
        }
        match Store::open_sealed(path, extractor) {
            Err(error) if is_damage(&error) => Ok(None),
            other => other.with_context(|| format!("cannot open {}", path.display())),
        }
    }

    fn open_sealed(path: &Path, extractor: &str) -> Result<Option<Store>> {
        let connection = schema::connect(path, OpenFlags::empty())?;
        schema::begin(&connection)?;
        if !schema::is_sealed(&connection, extractor)? {
            return Ok(None);
        }
        let files = schema::files(&connection)?;
        Ok(Some(Store::new(path, connection, files)))
    }

    /// An empty store in place of whatever is at `path`. Nobody can open it until it commits.
    pub fn create(path: &Path, extractor: &str) -> Result<Store> {
        disk::delete(path)?;
        let connection = schema::connect(path, OpenFlags::SQLITE_OPEN_CREATE)
            .and_then(|connection| schema::create(&connection).map(|()| connection))
            .with_context(|| format!("cannot create {}", path.display()))?;
        let mut store = Store::new(path, connection, Vec::new());
        store.unsealed = Some(extractor.to_owned());
        Ok(store)
    }

    fn new(path: &Path, connection: Connection, files: Vec<StoredFile>) -> Store {
        let mut store = Store {
            path: path.to_owned(),
            connection: Mutex::new(connection),
            unsealed: None,
            files,
            positions: FxHashMap::default(),
            by_path: FxHashMap::default(),
            staged: Staged::default(),
        };
        store.arrange_files();
        store
    }

    fn arrange_files(&mut self) {
        self.files.sort_by_key(|stored| stored.file.path);
        let ids = self.files.iter().map(|stored| stored.id);
        self.positions = ids.zip(0..).collect();
        let paths = self.files.iter().map(|stored| stored.file.path.as_str());
        self.by_path = paths.zip(0..).collect();
    }

    /// Sorted by path.
    pub fn files(&self) -> &[StoredFile] {
        &self.files
    }

    pub fn file(&self, path: &str) -> Option<&StoredFile> {
        Some(&self.files[*self.by_path.get(path)?])
    }

    /// The ids that no file has, lowest first.
    pub fn free_ids(&self) -> impl Iterator<Item = FileId> {
        (0..=u32::MAX)
            .map(FileId)
            .filter(|id| !self.positions.contains_key(id))
    }

    pub fn source(&self, file: FileId) -> Result<String> {
        self.section(file, Section::Source)
    }

    pub fn symbols(&self, file: FileId) -> Result<Vec<SymbolFacts>> {
        self.section(file, Section::Symbols)
    }

    pub fn facts(&self, file: FileId) -> Result<FileFacts> {
        Ok(FileFacts {
            symbols: self.symbols(file)?,
            ..self.section(file, Section::Facts)?
        })
    }

    pub fn derived(&self, stored: &StoredFile) -> Result<Derived> {
        match stored.has_derived {
            true => self.section(stored.id, Section::Derived),
            false => Ok(Derived::default()),
        }
    }

    /// In the order of their positions.
    pub fn links(&self, stored: &StoredFile) -> Result<(Vec<Link>, Vec<Wire>)> {
        let table: EdgeTable = self.section(stored.id, Section::Edges)?;
        Ok((table.links(stored.file.path), table.wires()))
    }

    /// The files that may hold `term`, sorted by path.
    pub fn holders(&self, term: Term) -> Result<Vec<&StoredFile>> {
        let mut holders = self.read(|connection| schema::holders(connection, term))?;
        holders.apply(self.staged.changes(term));

        let positions = holders.0.iter().map(|&(file, _)| {
            let position = self.positions.get(&FileId(file));
            position.copied().ok_or_else(|| Damaged.into())
        });
        let mut positions: Vec<usize> = self.noting_damage(positions.collect())?;
        positions.sort_unstable();
        Ok(positions.iter().map(|&at| &self.files[at]).collect())
    }

    pub fn incoming(&self) -> Result<Incoming> {
        let targets = Topic::Targets.terms();
        // A term that is only staged has no row to visit.
        let mut totals = FxHashMap::default();
        for change in &self.staged.postings {
            if targets.contains(&change.term) {
                *totals.entry(change.term).or_default() += change.times;
            }
        }
        self.read(|connection| {
            schema::each_holders(connection, targets, |term, mut holders| {
                holders.apply(self.staged.changes(term));
                totals.insert(term, holders.total());
            })
        })?;
        Ok(Incoming(totals))
    }

    fn section<T: DeserializeOwned>(&self, file: FileId, section: Section) -> Result<T> {
        if let Some(data) = self.staged.sections.get(&(file, section)) {
            return blob::decode(data);
        }
        let data = self.read(|connection| schema::section(connection, file, section))?;
        self.noting_damage(blob::decode(&data))
    }

    fn read<T>(&self, statement: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let connection = self.connection.lock();
        let result = statement(&connection.unwrap_or_else(PoisonError::into_inner));
        self.noting_damage(result)
    }

    /// Damage that is met after opening fails this one answer, and has the next one rebuild.
    fn noting_damage<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| {
            let path = self.path.display();
            if !is_damage(&error) {
                return error.context(format!("cannot use the index {path}"));
            }
            let cure = match fs::File::create(disk::damage_mark(&self.path)) {
                Ok(_) => "ask again to rebuild it",
                Err(_) => "run `rkg db reset`",
            };
            error.context(format!("the index {path} is damaged; {cure}"))
        })
    }
}

/// Changes. A file's content is staged first, and then its edges. Both may be staged again.
impl Store {
    /// Adds, replaces and removes files. The new ones need their edges staged next.
    ///
    /// Returns the terms of the files that read a key whose providers this changes.
    pub fn stage_files(
        &mut self,
        contents: Vec<(StoredFile, PackedContent)>,
        removed: &[FileId],
    ) -> Result<Vec<Term>> {
        let nothing = Held::default();
        let new = contents
            .iter()
            .map(|(stored, content)| (stored.id, Section::ContentTerms, &content.terms));
        let gone = removed.iter().flat_map(|&file| {
            [Section::ContentTerms, Section::EdgeTerms].map(|section| (file, section, &nothing))
        });
        let changes = self.posting_changes(new.chain(gone).collect())?;
        let readers = changes.iter().filter_map(|change| change.term.readers());
        let readers = readers.collect();
        self.staged.add_postings(changes);

        let mut outdated: BTreeSet<FileId> = removed.iter().copied().collect();
        outdated.extend(contents.iter().map(|(stored, _)| stored.id));
        self.files.retain(|stored| !outdated.contains(&stored.id));
        self.staged.rows.append(&mut outdated);
        for (stored, content) in contents {
            let id = stored.id;
            if !self.positions.contains_key(&id) {
                // A new file has had no edges, whatever the last holder of its id had.
                let terms = blob::encode(&nothing)?;
                self.staged.add_sections(id, [(Section::EdgeTerms, terms)]);
            }
            self.staged.add_sections(id, content.sections);
            self.files.push(stored);
        }
        self.arrange_files();
        Ok(readers)
    }

    pub fn stage_edges(&mut self, resolved: Vec<(FileId, PackedEdges)>) -> Result<()> {
        let terms = resolved
            .iter()
            .map(|(file, edges)| (*file, Section::EdgeTerms, &edges.terms));
        let changes = self.posting_changes(terms.collect())?;
        self.staged.add_postings(changes);

        for (file, edges) in resolved {
            let row = self.row_to_change(file);
            (row.edges, row.has_derived) = (edges.count, edges.has_derived);
            self.staged.add_sections(file, edges.sections);
        }
        Ok(())
    }

    /// For a file whose text is as it was.
    pub fn stage_stamp(&mut self, file: FileId, stamp: Stamp) {
        self.row_to_change(file).stamp = Some(stamp);
    }

    pub fn stage_problem(&mut self, file: FileId, problem: Option<Problem>) {
        self.row_to_change(file).file.problem = problem;
    }

    fn row_to_change(&mut self, file: FileId) -> &mut StoredFile {
        self.staged.rows.insert(file);
        &mut self.files[self.positions[&file]]
    }

    fn posting_changes(&self, terms: Vec<(FileId, Section, &Held)>) -> Result<Vec<Change>> {
        let changes = terms.into_par_iter().map(|(file, section, new)| {
            let old = match self.positions.contains_key(&file) {
                true => self.section(file, section)?,
                false => Held::default(),
            };
            Ok(new.changes_from(&old, file))
        });
        Ok(changes.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Writes all that is staged, or none of it. The store then reads the state that it wrote.
    pub fn commit(&mut self) -> Result<()> {
        let staged = mem::take(&mut self.staged);
        let unsealed = self.unsealed.take();
        let log_steps = || disk::log_bytes(&self.path) / LOG_STEP;
        let steps_before = log_steps();
        self.read(|connection| {
            for &file in &staged.rows {
                match self.positions.get(&file) {
                    Some(&position) => schema::put_file(connection, &self.files[position])?,
                    None => schema::delete_file(connection, file)?,
                }
            }
            for ((file, section), data) in staged.sections {
                schema::put_section(connection, file, section, &data)?;
            }

            let by_term = staged.postings.chunk_by(|one, next| one.term == next.term);
            let postings = by_term.map(|changes| {
                let term = changes[0].term;
                let mut holders = match unsealed {
                    Some(_) => Holders::default(),
                    None => schema::holders(connection, term)?,
                };
                holders.apply(changes);
                Ok((term, holders))
            });
            schema::put_holders(connection, postings)?;
            schema::end(connection)?;
            if log_steps() > steps_before {
                schema::empty_log(connection, WAIT_FOR_READERS)?;
            }

            if let Some(extractor) = &unsealed {
                schema::seal(connection, extractor)?;
            }
            // A transaction takes its state at its first read, which must not wait for later.
            schema::begin(connection)?;
            schema::holders(connection, Term(0)).map(drop)
        })
    }
}

impl Staged {
    fn changes(&self, term: Term) -> &[Change] {
        let start = self.postings.partition_point(|change| change.term < term);
        let end = self.postings.partition_point(|change| change.term <= term);
        &self.postings[start..end]
    }

    /// A later change of a posting replaces an earlier one.
    fn add_postings(&mut self, mut changes: Vec<Change>) {
        let key = |change: &Change| (change.term, change.file);
        changes.par_sort_unstable();
        if !self.postings.is_empty() {
            changes.append(&mut self.postings);
            // A stable sort merges the two sorted runs, and keeps the later changes in front.
            changes.sort_by_key(key);
            changes.dedup_by_key(|change| key(change));
        }
        self.postings = changes;
    }

    fn add_sections(
        &mut self,
        file: FileId,
        sections: impl IntoIterator<Item = (Section, Vec<u8>)>,
    ) {
        for (section, data) in sections {
            self.sections.insert((file, section), data);
        }
    }
}
