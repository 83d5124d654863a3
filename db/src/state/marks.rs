//! Review marks: the changes that the user has looked at, each as it was then.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::State;

impl State {
    /// For each change that is marked as reviewed, the fingerprint that it had then.
    pub fn marks(&self) -> Result<BTreeMap<String, u64>> {
        self.read(|connection| {
            let mut statement = connection.prepare("SELECT change, fingerprint FROM marks")?;
            let rows = statement.query_map([], |row| {
                Ok((row.get(0)?, row.get::<_, i64>(1)?.cast_unsigned()))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }

    pub fn set_mark(&self, change: &str, fingerprint: u64) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "REPLACE INTO marks (change, fingerprint, marked_at) VALUES (?, ?, unixepoch())",
                params![change, fingerprint.cast_signed()],
            )?;
            Ok(())
        })
    }

    pub fn clear_mark(&self, change: &str) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        self.write(|connection| {
            connection.execute("DELETE FROM marks WHERE change = ?", [change])?;
            Ok(())
        })
    }
}
