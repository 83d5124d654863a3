//! `state.db`: what the user made, and rkg cannot make again.
//!
//! It is the opposite of the graph's database. Nothing here deletes or rebuilds it, and a file that
//! is newer, foreign or damaged is refused as it is. It keeps SQLite's rollback journal, so that it
//! is one file at rest and reading it creates none. Each call is one transaction.

mod coverage;
mod journal;
mod marks;
mod migrations;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::damage::{Damaged, describe, is_damage};
pub use coverage::{LineCoverage, Measured, Measurement, Suite};
pub use journal::{Call, CallSymbol};
use migrations::STEPS;

/// Long enough to outlast another process's import of the largest report.
const WRITE_PATIENCE: Duration = Duration::from_secs(60);
/// A reader is kept out only while a writer commits. Past this, an answer does without.
const READ_PATIENCE: Duration = Duration::from_secs(2);

const UNWRITABLE: &[ErrorCode] = &[
    ErrorCode::ReadOnly,
    ErrorCode::CannotOpen,
    ErrorCode::DatabaseBusy,
    ErrorCode::DiskFull,
];

/// The place of a `state.db`, which need not exist. It holds nothing open.
pub struct State {
    path: PathBuf,
    steps: &'static [&'static str],
}

impl State {
    pub fn at(path: &Path) -> State {
        State {
            path: path.to_owned(),
            steps: STEPS,
        }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Puts a whole copy at `path`, unless there is nothing to copy or another process came first.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        let draft = path.with_extension(std::process::id().to_string());
        let copy = || {
            let name = draft.to_str().context("the new path is not UTF-8")?;
            self.connect(OpenFlags::empty(), WRITE_PATIENCE)?
                .execute("VACUUM INTO ?", [name])?;
            // Unlike a rename, a link never replaces what is there.
            match fs::hard_link(&draft, path) {
                Err(error) if !path.exists() => Err(error.into()),
                _ => Ok(()),
            }
        };
        let copied = copy().map_err(|error| self.explain(error, "copy"));
        let _ = fs::remove_file(&draft);
        copied
    }

    /// Gives the default where nothing has been stored yet.
    fn read<T: Default>(&self, query: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        if !self.path.exists() {
            return Ok(T::default());
        }
        let attempt = || {
            let mut connection = self.connect(OpenFlags::empty(), READ_PATIENCE)?;
            let transaction = connection.transaction()?;
            match migrations::version(&transaction, self.steps)? {
                0 => Ok(T::default()),
                version if version == self.steps.len() => query(&transaction),
                _ => {
                    drop(transaction);
                    match self.transact(&mut connection, &query) {
                        // Every step so far only adds tables, so a file that cannot be
                        // migrated can still be read.
                        Err(error) if has_code(&error, UNWRITABLE) => {
                            query(&*connection.transaction()?)
                        }
                        outcome => outcome,
                    }
                }
            }
        };
        attempt().map_err(|error| self.explain(error, "read"))
    }

    fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.connect(OpenFlags::SQLITE_OPEN_CREATE, WRITE_PATIENCE)
            .and_then(|mut connection| self.transact(&mut connection, change))
            .map_err(|error| self.explain(error, "write"))
    }

    /// Takes the write lock first: the version that it reads is then the one that it migrates.
    fn transact<T>(
        &self,
        connection: &mut Connection,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version = migrations::version(&transaction, self.steps)?;
        // Writing to a damaged file could destroy what can still be saved from it.
        let verdict: String =
            transaction.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Damaged.into());
        }
        migrations::apply(&transaction, self.steps, version)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    /// A reader asks for write access too, to roll back what a killed writer left. SQLite settles
    /// for reading where the file is write-protected.
    fn connect(&self, extra: OpenFlags, patience: Duration) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | extra;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(patience)?;
        // A writer that spills its cache keeps readers out from then on.
        connection.execute_batch(
            "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF; PRAGMA cache_spill = OFF",
        )?;
        Ok(connection)
    }

    /// Flattens the cause, so that no caller takes it for damage to the graph, and rebuilds that.
    fn explain(&self, error: anyhow::Error, action: &str) -> anyhow::Error {
        let path = self.path.display();
        if is_damage(&error) {
            return anyhow::anyhow!(
                "{path} is damaged ({error}), and was left as it is; it holds review marks and \
                 imported coverage: restore it from a backup, or move it away to start anew"
            );
        }
        anyhow::anyhow!("cannot {action} {path}: {}", describe(&error))
    }
}

fn has_code(error: &anyhow::Error, codes: &[ErrorCode]) -> bool {
    let code = error
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    code.is_some_and(|code| codes.contains(&code))
}
