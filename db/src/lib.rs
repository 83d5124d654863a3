//! The schema and every SQL statement.
//!
//! There are four databases. [`Store`], [`TextIndex`] and [`HistoryCache`] are caches, and [`State`]
//! holds what the user made.
//!
//! Whatever a store holds belongs to one file and is replaced with it. A file has a row, and a few
//! packed *sections*: its text, symbols, facts and edges. *Postings* lead the other way, from a
//! [`Lookup`] such as "calls this symbol" to the files that are worth unpacking.
//!
//! A [`Store`] takes changes in two steps. Staged changes are seen by every read of that store
//! and by nobody else, and [`Store::commit`] writes them. A commit's snapshot is a store whose
//! changes stay staged.

mod blob;
mod damage;
mod disk;
mod history;
mod pack;
mod postings;
mod records;
mod schema;
mod state;
mod store;
mod text;

pub use damage::{describe, is_damage};
pub use disk::{bytes_on_disk, delete};
pub use history::HistoryCache;
pub use pack::{PackedContent, PackedEdges};
pub use postings::{Incoming, Lookup, Term};
pub use records::{File, FileId, Link, Stamp, StoredFile};
pub use state::{Call, CallSymbol, LineCoverage, Measured, Measurement, State, Suite};
pub use store::Store;
pub use text::{Document, Fields, TextHit, TextIndex};
