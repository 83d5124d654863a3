//! The graph's tables and their statements, and how any of the caches is opened and sealed.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rkg_graph::{FileRole, Language, Name};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;

use crate::damage::Damaged;
use crate::pack::Section;
use crate::postings::Holders;
use crate::{File, FileId, Stamp, StoredFile, Term};

/// Raise this when a table, a section or a term changes its form, or bytes become other text.
const VERSION: u32 = 6;

const TABLES: &str = "
    CREATE TABLE files (
        id        INTEGER PRIMARY KEY,
        path      TEXT NOT NULL,
        language  TEXT NOT NULL,
        role      TEXT NOT NULL,
        lines     INTEGER NOT NULL,
        symbols   INTEGER NOT NULL,
        problem   BLOB,
        stamp     INTEGER,
        content   INTEGER NOT NULL,
        interface INTEGER NOT NULL,
        git_blob  BLOB,
        edges     INTEGER NOT NULL,
        cells     BLOB,
        derived   INTEGER NOT NULL
    );
    CREATE TABLE sections (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE postings (term INTEGER PRIMARY KEY, files BLOB NOT NULL);
";

/// SQLite's own locks are held only for a moment, as when the last connection folds the log back
/// into the database. Writers queue on a file lock before they get here.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// SQLite's default size, of which any larger one is a multiple.
const SMALLEST_PAGE: u64 = 4096;

pub fn connect(path: &Path, extra: OpenFlags) -> Result<Connection> {
    // SQLite notices missing pages, but reads the missing end of the last one as zeros.
    if path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() % SMALLEST_PAGE != 0)
    {
        return Err(Damaged.into());
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304")?;
    Ok(connection)
}

/// Nobody reads a database until it is sealed, so its first write needs no journal.
pub fn create(connection: &Connection) -> Result<()> {
    connection.execute_batch("PRAGMA journal_mode = OFF; BEGIN")?;
    Ok(connection.execute_batch(TABLES)?)
}

/// Marks a database as whole, and as written by this schema and this extractor.
pub fn seal(connection: &Connection, extractor: &str) -> Result<()> {
    connection
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE seal (version, extractor)")?;
    connection.execute(
        "INSERT INTO seal VALUES (?, ?)",
        params![VERSION, extractor],
    )?;
    Ok(())
}

pub fn is_sealed(connection: &Connection, extractor: &str) -> Result<bool> {
    let mut statement =
        connection.prepare("SELECT 1 FROM seal WHERE version = ? AND extractor = ?")?;
    Ok(statement.exists(params![VERSION, extractor])?)
}

pub fn files(connection: &Connection) -> Result<Vec<StoredFile>> {
    let mut statement = connection.prepare("SELECT * FROM files")?;
    statement.query_and_then([], stored_file)?.collect()
}

fn stored_file(row: &Row<'_>) -> Result<StoredFile> {
    let text = |column| -> Result<&str> { Ok(row.get_ref(column)?.as_str().map_err(|_| Damaged)?) };
    Ok(StoredFile {
        id: FileId(row.get(0)?),
        file: File {
            path: Name::from(text(1)?),
            language: Language::parse(text(2)?).ok_or(Damaged)?,
            role: FileRole::parse(text(3)?).ok_or(Damaged)?,
            lines: row.get(4)?,
            symbols: row.get(5)?,
            problem: unpacked(row, 6)?,
            cells: unpacked(row, 12)?,
        },
        stamp: row
            .get::<_, Option<i64>>(7)?
            .map(|stamp| Stamp(stamp as u64)),
        content: row.get::<_, i64>(8)? as u64,
        interface: row.get::<_, i64>(9)? as u64,
        git_blob: row.get(10)?,
        edges: row.get(11)?,
        has_derived: row.get(13)?,
    })
}

fn unpacked<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<Option<T>> {
    let bytes: Option<Vec<u8>> = row.get(column)?;
    let value = bytes.map(|bytes| postcard::from_bytes(&bytes).map_err(|_| Damaged));
    Ok(value.transpose()?)
}

pub fn put_file(connection: &Connection, stored: &StoredFile) -> Result<()> {
    let file = &stored.file;
    let problem = file.problem.as_ref().map(postcard::to_stdvec).transpose()?;
    let cells = file.cells.as_ref().map(postcard::to_stdvec).transpose()?;
    connection
        .prepare_cached("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            stored.id.0,
            file.path.as_str(),
            file.language.as_str(),
            file.role.as_str(),
            file.lines,
            file.symbols,
            problem,
            stored.stamp.map(|stamp| stamp.0 as i64),
            stored.content as i64,
            stored.interface as i64,
            stored.git_blob,
            stored.edges,
            cells,
            stored.has_derived,
        ])?;
    Ok(())
}

/// Takes the file's sections with it.
pub fn delete_file(connection: &Connection, file: FileId) -> Result<()> {
    connection
        .prepare_cached("DELETE FROM files WHERE id = ?")?
        .execute([file.0])?;
    let first = section_id(file, Section::Source);
    connection
        .prepare_cached("DELETE FROM sections WHERE id >= ? AND id < ?")?
        .execute([first, first + Section::COUNT])?;
    Ok(())
}

fn section_id(file: FileId, section: Section) -> i64 {
    i64::from(file.0) * Section::COUNT + section as i64
}

pub fn section(connection: &Connection, file: FileId, section: Section) -> Result<Vec<u8>> {
    let mut statement = connection.prepare_cached("SELECT data FROM sections WHERE id = ?")?;
    Ok(statement.query_row([section_id(file, section)], |row| row.get(0))?)
}

pub fn put_section(
    connection: &Connection,
    file: FileId,
    section: Section,
    data: &[u8],
) -> Result<()> {
    connection
        .prepare_cached("REPLACE INTO sections VALUES (?, ?)")?
        .execute(params![section_id(file, section), data])?;
    Ok(())
}

pub fn holders(connection: &Connection, term: Term) -> Result<Holders> {
    let mut statement = connection.prepare_cached("SELECT files FROM postings WHERE term = ?")?;
    let bytes: Option<Vec<u8>> = statement.query_row([term.0], |row| row.get(0)).optional()?;
    bytes.map_or(Ok(Holders::default()), |bytes| decode_holders(&bytes))
}

pub fn each_holders(
    connection: &Connection,
    terms: RangeInclusive<Term>,
    mut visit: impl FnMut(Term, Holders),
) -> Result<()> {
    let mut statement =
        connection.prepare("SELECT term, files FROM postings WHERE term BETWEEN ? AND ?")?;
    let mut rows = statement.query([terms.start().0, terms.end().0])?;
    while let Some(row) = rows.next()? {
        let bytes = row.get_ref(1)?.as_blob().map_err(|_| Damaged)?;
        visit(Term(row.get(0)?), decode_holders(bytes)?);
    }
    Ok(())
}

fn decode_holders(bytes: &[u8]) -> Result<Holders> {
    Ok(postcard::from_bytes(bytes).map_err(|_| Damaged)?)
}

/// Takes the terms in order, which makes each insertion into a new table an append.
pub fn put_holders(
    connection: &Connection,
    postings: impl Iterator<Item = Result<(Term, Holders)>>,
) -> Result<()> {
    let mut replace = connection.prepare("REPLACE INTO postings VALUES (?, ?)")?;
    let mut delete = connection.prepare("DELETE FROM postings WHERE term = ?")?;
    for posting in postings {
        let (term, holders) = posting?;
        if holders.0.is_empty() {
            delete.execute([term.0])?;
        } else {
            replace.execute(params![term.0, postcard::to_stdvec(&holders)?])?;
        }
    }
    Ok(())
}

/// Folds the log into the database and empties it, unless a reader outlasts `patience`.
pub fn empty_log(connection: &Connection, patience: Duration) -> Result<()> {
    connection.busy_timeout(patience)?;
    connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
    Ok(connection.busy_timeout(BUSY_TIMEOUT)?)
}

/// Until it ends, the connection sees the state of its first read, whatever others write.
pub fn begin(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("BEGIN")?)
}

pub fn end(connection: &Connection) -> Result<()> {
    Ok(connection.execute_batch("COMMIT")?)
}
