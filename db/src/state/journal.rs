//! The journal of the MCP server's calls. It is bounded: the oldest calls make room for new ones.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rkg_graph::SymbolId;
use rusqlite::{Connection, ErrorCode, OpenFlags, params};

use super::{State, WRITE_PATIENCE, has_code};
use crate::damage::Damaged;

/// A writer that waits for readers keeps new ones out, and those may be calls.
const APPEND_PATIENCE: Duration = Duration::from_millis(20);

/// One call of a tool, and its reply.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Call {
    /// Given when it is stored. A later call has a higher one.
    pub id: i64,
    /// The same for all the calls to one run of the server.
    pub connection: i64,
    /// In seconds since 1970.
    pub time: i64,
    pub client: String,
    pub tool: String,
    /// As JSON.
    pub arguments: String,
    pub reply: String,
    pub failed: bool,
    /// Whether the reply counts towards what an agent has seen of a change.
    pub is_evidence: bool,
    pub tokens: u32,
    /// What the reply named or quoted, in its order.
    pub symbols: Vec<CallSymbol>,
}

impl Call {
    /// How many the journal keeps.
    pub const MOST: u32 = 1000;
    /// Every write checks the whole file, so this bounds the cost of a review mark too.
    pub const MOST_BYTES: u32 = 8 << 20;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallSymbol {
    pub id: SymbolId,
    /// Of its text at the time. `None` if it was not in the index.
    pub text_hash: Option<u64>,
    /// Each delivered line's number and the hash of its text, in order.
    pub lines: Vec<(u32, u32)>,
}

impl State {
    /// The calls from the time `since` on, oldest first. Those in `known` are not read again.
    pub fn calls(&self, since: i64, known: &[Arc<Call>]) -> Result<Vec<Arc<Call>>> {
        self.read(|connection| {
            if !connection.table_exists(None, "journal_calls")? {
                return Ok(Vec::new());
            }
            let mut statement = connection.prepare(
                "SELECT id, connection FROM journal_calls WHERE called_at >= ? ORDER BY id",
            )?;
            let calls = statement.query_and_then([since], |row| {
                // Ids begin again in a new file.
                let key: (i64, i64) = (row.get(0)?, row.get(1)?);
                match known.binary_search_by_key(&key, |call| (call.id, call.connection)) {
                    Ok(position) => Ok(Arc::clone(&known[position])),
                    Err(_) => read_call(connection, key.0).map(Arc::new),
                }
            })?;
            calls.collect()
        })
    }

    /// Stores all of `calls`, or else none and gives `false`, if another process holds the file.
    pub fn try_append_calls(&self, calls: &[Call]) -> Result<bool> {
        let append = |connection: &Connection| {
            calls.iter().try_for_each(|it| insert(connection, it))?;
            prune(connection)
        };
        let connection = self.connect(OpenFlags::SQLITE_OPEN_CREATE, APPEND_PATIENCE);
        match connection.and_then(|mut connection| self.transact(&mut connection, append)) {
            Ok(()) => Ok(true),
            Err(error) if has_code(&error, &[ErrorCode::DatabaseBusy]) => Ok(false),
            Err(error) => Err(self.explain(error, "write")),
        }
    }

    /// Returns how many calls there were.
    pub fn clear_calls(&self) -> Result<usize> {
        if !self.path.exists() {
            return Ok(0);
        }
        let count = self.write(|it| Ok(it.execute("DELETE FROM journal_calls", [])?))?;
        // Until then, the replies can still be read from the file's free pages.
        let vacuum = |connection: Connection| Ok(connection.execute_batch("VACUUM")?);
        self.connect(OpenFlags::empty(), WRITE_PATIENCE)
            .and_then(vacuum)
            .map_err(|error| self.explain(error, "write"))?;
        Ok(count)
    }
}

fn insert(connection: &Connection, call: &Call) -> Result<()> {
    let mut rows = Vec::new();
    let mut bytes = call.arguments.len() + call.reply.len();
    for symbol in &call.symbols {
        let runs = symbol.lines.chunk_by(|one, next| one.0 + 1 == next.0);
        let ranges: Vec<_> = runs.map(|run| [run[0].0, run[run.len() - 1].0]).collect();
        let hashes: Vec<_> = symbol.lines.iter().map(|&(_, hash)| hash).collect();
        let texts = [
            symbol.id.path.to_string(),
            symbol.id.qualified.to_string(),
            serde_json::to_string(&ranges)?,
            serde_json::to_string(&hashes)?,
        ];
        bytes += texts.iter().map(String::len).sum::<usize>();
        rows.push((symbol.text_hash.map(u64::cast_signed), texts));
    }

    let mut statement = connection
        .prepare_cached("INSERT INTO journal_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let id = statement.insert(params![
        call.connection,
        call.time,
        call.failed,
        call.is_evidence,
        call.tokens,
        i64::try_from(bytes)?,
        call.client,
        call.tool,
        call.arguments,
        call.reply,
    ])?;
    let mut statement =
        connection.prepare_cached("INSERT INTO journal_symbols VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for (position, (hash, [path, symbol, lines, hashes])) in (0..).zip(rows) {
        statement.execute(params![id, position, path, symbol, hash, lines, hashes])?;
    }
    Ok(())
}

/// The newest call stays, whatever its size.
fn prune(connection: &Connection) -> Result<()> {
    connection.execute(
        "DELETE FROM journal_calls WHERE id IN (
             SELECT id FROM (
                 SELECT id, row_number() OVER newest AS place, sum(bytes) OVER newest AS total
                 FROM journal_calls WINDOW newest AS (ORDER BY id DESC)
             ) WHERE place > ? OR place > 1 AND total > ?
         )",
        [Call::MOST, Call::MOST_BYTES],
    )?;
    Ok(())
}

fn read_call(connection: &Connection, id: i64) -> Result<Call> {
    let symbols = read_symbols(connection, id)?;
    let mut statement = connection.prepare_cached(
        "SELECT connection, called_at, client, tool, arguments, reply, failed, is_evidence, tokens
         FROM journal_calls WHERE id = ?",
    )?;
    Ok(statement.query_row([id], |row| {
        Ok(Call {
            id,
            connection: row.get(0)?,
            time: row.get(1)?,
            client: row.get(2)?,
            tool: row.get(3)?,
            arguments: row.get(4)?,
            reply: row.get(5)?,
            failed: row.get(6)?,
            is_evidence: row.get(7)?,
            tokens: row.get(8)?,
            symbols,
        })
    })?)
}

fn read_symbols(connection: &Connection, call: i64) -> Result<Vec<CallSymbol>> {
    let mut statement = connection.prepare_cached(
        "SELECT path, symbol, text_hash, lines, line_hashes
         FROM journal_symbols WHERE call = ? ORDER BY position",
    )?;
    let symbols = statement.query_and_then([call], |row| {
        let text = |column| Ok::<_, anyhow::Error>(row.get_ref(column)?.as_str().or(Err(Damaged))?);
        let ranges: Vec<[u32; 2]> = serde_json::from_str(text(3)?).or(Err(Damaged))?;
        let hashes: Vec<u32> = serde_json::from_str(text(4)?).or(Err(Damaged))?;
        let numbers = ranges.into_iter().flat_map(|[first, last]| first..=last);
        Ok(CallSymbol {
            id: SymbolId {
                path: text(0)?.into(),
                qualified: text(1)?.into(),
            },
            text_hash: row.get::<_, Option<i64>>(2)?.map(i64::cast_unsigned),
            lines: numbers.zip(hashes).collect(),
        })
    })?;
    symbols.collect()
}
