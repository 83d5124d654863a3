//! One state of the stored graph, with the changes that are staged on top of it.

mod staging;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use rkg_graph::{Derived, FileFacts, SymbolFacts, Wire};
use rusqlite::{Connection, OpenFlags};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use crate::damage::Damaged;
use crate::pack::{EdgeTable, Section};
use crate::postings::Topic;
use crate::{FileId, Incoming, Link, StoredFile, Term, blob, disk, is_damage, schema};
use staging::Staged;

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

    /// The edges are in the order of their positions.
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
