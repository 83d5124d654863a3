//! Each verb as a function to a typed answer, and its rendering.
//!
//! A [`Repository`] is the one entry point. It gives a [`View`] of the work tree or of a commit,
//! and every verb is a method of that view which returns plain data. Text inside an answer is as
//! the repository has it: whoever draws it must keep control characters from the terminal.
//!
//! A front end that only prints asks [`View::reply`] a [`Question`], and so gets the same bytes
//! as every other.

mod bench;
mod ceiling;
mod chains;
mod coverage;
mod docs;
mod ecosystem;
mod explore;
mod history;
mod journal;
mod listing;
mod lookup;
mod map;
mod marks;
mod notebooks;
mod owners;
mod pack;
mod paths;
mod prompt;
mod question;
mod render;
mod repository;
mod review;
mod secrets;
mod source;
mod symbol;
mod testing;
mod tokens;
mod uses;
mod verbs;
mod view;
mod wholes;

pub use bench::{BenchRequest, Benchmark, MINED_TASKS, SCORING, Tasks, WrittenTask};
pub use coverage::{Coverage, CoveringTest, DEFAULT_SUITE, Imported, Ratio};
pub use docs::{DocSection, Mention};
pub use ecosystem::Topic;
pub use ecosystem::entry_points::{EntryPoint, EntryPoints};
pub use ecosystem::packages::{AffectedPackage, PackageReason};
pub use history::HistoryQuestion;
pub use history::cochange::{CochangedFile, Cochanges};
pub use journal::{Call, CallSymbol, Standing, journal_time, local_time};
pub use listing::{Listing, Page};
pub use lookup::NoMatch;
pub use marks::{Mark, Marks};
pub use notebooks::Notebooks;
pub use pack::{DEFAULT_BUDGET, Detail, Pack, PackItem, PackRequest};
pub use paths::{file_name, folder_of};
pub use prompt::Prompt;
pub use question::{Output, Question, Reply};
pub use render::wording::{counted, verb};
pub use render::{Delivery, Format, Terminal, printable};
pub use repository::{OnProgress, Progress, Repository, Storage};
pub use review::{
    Affected, BlindSpots, Caller, Change, ChangeKind, DiffLine, Exposure, Finding, FindingKind,
    REVIEW_BUDGET, Review, ReviewPack, ReviewPackItem, ReviewRequest, Reviewed, Side, Spot,
    SpotKind,
};
pub use rkg_graph::{
    CellKind, CellLine, Cells, Certainty, EdgeKind, FileRole, Language, Name, Span, SymbolId,
    SymbolKind, Wiring,
};
pub use rkg_index::{Activity, describe};
pub use symbol::{OtherPlace, Symbol};
pub use testing::{RankedTest, Tests};
pub use tokens::MAX_BUDGET;
pub use uses::{Hop, Link};
pub use verbs::calls::{Callees, Callers};
pub use verbs::find::Found;
pub use verbs::impact::{DEFAULT_DEPTH, Impact, MAX_DEPTH, Reach, Reached};
pub use verbs::status::{FileProblem, Indexed, LanguageStatus, Status};
pub use view::View;
