//! Discovery, freshness and snapshots.
//!
//! An [`Index`] knows a repository's root and where its database is kept. Asking it for a
//! [`Snapshot`] *lists* the files that belong in the graph, *surveys* them against the stored ones,
//! and *updates* the graph by what differs. The work tree's update is written. A commit's update
//! is the same step over that commit's files, and is only ever held in memory.

mod callbacks;
mod channels;
mod commit;
mod coverage;
mod diff;
mod edges;
mod git_dir;
pub mod history;
mod ignores;
mod index;
mod lazy;
mod listing;
mod models;
mod options;
mod packages;
mod places;
mod positions;
mod records;
mod repository;
mod root;
mod search;
mod snapshot;
mod sparse;
mod state;
mod storage;
mod survey;
mod symbols;
mod text;
mod update;
mod upkeep;
mod watch;
mod work_tree;
mod world;

pub use channels::{Channel, Fate, LooseEnd};
pub use coverage::CoverageImport;
pub use diff::{ChangedFile, Comparison, Content, End, Head, Hunk, diff_lines};
pub use index::Index;
pub use models::{column_of, serialised_name};
pub use options::Options;
pub use records::{
    CallCounts, Counts, DatabaseStatus, Phase, Place, Progress, Revision, SearchHit, Skipped,
    Symbol, SymbolRow, Update,
};
pub use rkg_db::{Call, CallSymbol, File, LineCoverage, Link, Measured, describe};
pub use rkg_languages::Token;
pub use rkg_languages::packages::{Description, Lock, Need, Pin};
pub use search::words;
pub use snapshot::Snapshot;
pub use watch::{Activity, Listener};

/// Told how far an update has come. Pass `&|_| {}` to ignore it.
pub type OnProgress<'a> = dyn Fn(Progress) + Sync + 'a;
