//! A review as plain data.

use rkg_graph::{Name, SymbolId};
use serde::Serialize;

use crate::{AffectedPackage, EntryPoints, Link, Symbol, Tests, View};

/// Which two states to compare. The default is the work tree against its merge base with the
/// default branch.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReviewRequest {
    /// Compare with the merge base of this ref.
    pub base: Option<String>,
    /// `A..B`, or `A...B` for B against their merge base.
    pub range: Option<String>,
    /// Review the staged tree, by default against `HEAD`.
    pub staged: bool,
    /// Review this commit in place of the work tree.
    pub at: Option<String>,
}

/// A review, with the two states that it compares. Like any [`View`], drop it soon.
pub struct Reviewed {
    pub review: Review,
    pub new: View,
    pub base: View,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Review {
    #[serde(skip)]
    pub request: ReviewRequest,
    pub base: Side,
    pub head: Side,
    /// How many files differ.
    pub files: usize,
    /// The riskiest first.
    pub changes: Vec<Change>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// Chains of calls that run through several changed symbols, each from its outermost caller.
    pub flows: Vec<Vec<SymbolId>>,
    /// The routes and commands that reach what changed in source.
    pub entry_points: EntryPoints,
    /// Those that hold the changed source, and those that depend on them. Empty if there is only one.
    pub packages: Vec<AffectedPackage>,
    pub tests: Tests,
    /// What could not be looked at, and why.
    pub notes: Vec<String>,
}

impl Review {
    /// How many findings are certain, and so fail `--check`.
    pub fn broken(&self) -> usize {
        let kinds = self.findings.iter().map(|finding| finding.kind);
        kinds.filter(|kind| kind.is_certain()).count()
    }

    pub fn findings_of(&self, change: &Change) -> impl Iterator<Item = &Finding> {
        let id = change.id;
        self.findings.iter().filter(move |it| it.change == Some(id))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Side {
    /// The ref as it was given or found, `work tree` or `staged`.
    pub name: String,
    pub commit: Option<String>,
}

/// What happened to one symbol, or to the part of a file that is outside every symbol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    /// Unique in a review. It is the base's id for what was removed, and the bare path for the
    /// changes that have no symbol.
    pub id: SymbolId,
    pub path: Name,
    /// The line of the name, or the first changed line. In the base for what was removed.
    pub line: u32,
    pub change: ChangeKind,
    /// In the new state.
    pub symbol: Option<Symbol>,
    /// In the base.
    pub was: Option<Symbol>,
    /// Why it ranks where it does, the weightiest first.
    pub reasons: Vec<String>,
    pub added: usize,
    pub removed: usize,
    /// The changed lines among their context. Where the numbers jump, lines are left out. Empty
    /// for a file that is only named, such as a binary one: `reasons` then says why.
    pub diff: Vec<DiffLine>,
    /// A hash of its new content, wherever in the file that lies.
    #[serde(skip)]
    pub fingerprint: u64,
    /// Its uses in the new state: broken ones first, then those that the change left alone.
    pub callers: Vec<Caller>,
}

impl Change {
    /// Whether its lines are only in the base: it was removed, or it is a place that a symbol lost.
    pub fn is_gone(&self) -> bool {
        self.change == ChangeKind::Removed || self.symbol.is_none() && self.was.is_some()
    }

    /// The symbol as it is now, or as it was if it is gone. `None` outside any symbol.
    pub fn subject(&self) -> Option<&Symbol> {
        self.symbol.as_ref().or(self.was.as_ref())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Removed,
    Renamed,
    Signature,
    Moved,
    Body,
    Added,
    /// Lines outside any symbol, a file that has none, or a place that a symbol gains or loses.
    Other,
    /// Only layout, comments or docs.
    Cosmetic,
}

impl ChangeKind {
    pub fn as_str(self) -> &'static str {
        match self {
            ChangeKind::Removed => "removed",
            ChangeKind::Renamed => "renamed",
            ChangeKind::Signature => "signature",
            ChangeKind::Moved => "moved",
            ChangeKind::Body => "body",
            ChangeKind::Added => "added",
            ChangeKind::Other => "other",
            ChangeKind::Cosmetic => "cosmetic",
        }
    }
}

/// An added line has no old number, and a removed one has no new number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DiffLine {
    pub old: Option<u32>,
    pub new: Option<u32>,
    pub text: String,
}

impl DiffLine {
    /// `+`, `-`, or a space for context.
    pub fn sign(&self) -> char {
        match (self.old, self.new) {
            (None, _) => '+',
            (_, None) => '-',
            _ => ' ',
        }
    }
}

/// One use of a changed symbol, at its site in the new state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Caller {
    #[serde(flatten)]
    pub link: Link,
    /// Whether the change edits the caller.
    pub edited: bool,
    pub broken: bool,
    /// What is or may be wrong at the site, in a few words, such as "misses `region`".
    pub problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// In the new state.
    pub path: Name,
    pub line: u32,
    /// Names in it are between backticks.
    pub message: String,
    /// The line of source at that place, trimmed. Empty where the place is a whole file.
    pub text: String,
    /// The id of the change that it follows from.
    pub change: Option<SymbolId>,
}

/// From the gravest down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    BrokenCall,
    BrokenImport,
    /// A supertype that is gone.
    BrokenBase,
    SyntaxError,
    PossiblyBroken,
    /// A column, a mirror or generated code that still follows what a model was.
    StaleCounterpart,
    OverrideMismatch,
    /// A method and a full path that the base served.
    LostRoute,
    /// Unsafe code or FFI that was added, removed or edited.
    TouchesUnsafe,
    /// A safe function was edited outside the unsafe blocks that it holds.
    TouchesWrapper,
    StaleDoc,
    UneditedCaller,
    NotCovered,
    NoTestFound,
    UsuallyChanges,
}

impl FindingKind {
    pub fn is_certain(self) -> bool {
        self <= FindingKind::BrokenBase
    }

    /// Whether such a finding means that something is broken, or may be.
    pub fn is_grave(self) -> bool {
        self <= FindingKind::OverrideMismatch
    }
}
