//! The plain data that goes into and comes out of an [`Index`](crate::Index).

use std::path::PathBuf;

use rkg_graph::{
    Arity, FileRole, Label, LabelKind, Language, Location, Name, SymbolId, SymbolKind, Visibility,
};

/// Which state of the repository a snapshot shows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Revision {
    #[default]
    WorkTree,
    /// Anything that `git rev-parse` takes and that leads to a commit.
    Commit(String),
    /// What `git commit` would record.
    Staged,
    /// No files: what comes before the first commit.
    Empty,
}

/// How far an update has come. Reported from any thread, and only when there is work to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub phase: Phase,
    pub done: usize,
    /// Zero where the phase has no steps to count.
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Another process is writing the index.
    Waiting,
    Reading,
    Resolving,
    Writing,
}

impl Phase {
    pub(crate) fn uncounted(self) -> Progress {
        Progress {
            phase: self,
            done: 0,
            total: 0,
        }
    }
}

/// What it took to bring a snapshot up to date, in files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Update {
    /// New, or with other text than before.
    pub read: usize,
    /// Those that were read, and those that depended on what changed.
    pub resolved: usize,
    pub removed: usize,
    /// Whether the index was built from nothing.
    pub cold: bool,
}

/// A file or folder that would be indexed, but is not.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Skipped {
    /// Relative to the root. Bytes that are not UTF-8 are replaced.
    pub path: String,
    pub reason: String,
}

impl Skipped {
    pub(crate) fn new(path: &str, reason: impl ToString) -> Skipped {
        Skipped {
            path: path.to_owned(),
            reason: reason.to_string(),
        }
    }
}

/// A declaration, with what its file adds to its [facts](rkg_graph::SymbolFacts).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub id: SymbolId,
    /// A file's own module has the file's stem, or the folder's name for `__init__.py` and the like.
    pub name: Name,
    pub kind: SymbolKind,
    /// Only a file's own module has none.
    pub parent: Option<SymbolId>,
    /// Never empty. The first is the one to show.
    pub locations: Vec<Location>,
    pub signature: String,
    pub doc: Option<String>,
    pub visibility: Visibility,
    pub member_arity: Option<Arity>,
    pub language: Language,
    /// The file's role, or [`FileRole::Test`] for test code inside a source file, or
    /// [`FileRole::Docs`] for a section of a notebook.
    pub role: FileRole,
    pub is_only_declared: bool,
    /// For a lesser place, such as a prototype, the main ones.
    pub part_of: Vec<SymbolId>,
    /// For a main place, the lesser ones.
    pub also_in: Vec<Place>,
    /// Whether a rule about a framework made it. Its lines are also those of a declared symbol.
    pub is_derived: bool,
    pub labels: Vec<Label>,
}

/// A lesser place of a symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub id: SymbolId,
    /// The line of the name.
    pub line: u32,
}

impl Symbol {
    /// Whether it has a place in another file.
    pub fn is_joined(&self) -> bool {
        !self.part_of.is_empty() || !self.also_in.is_empty()
    }

    /// A route stands for the code in it, as a declaration does. Other derived symbols only mark
    /// a place in a declaration, and a package spans its whole manifest.
    pub fn owns_its_lines(&self) -> bool {
        match self.kind {
            SymbolKind::Route => true,
            SymbolKind::Package => false,
            _ => !self.is_derived,
        }
    }

    pub fn labels_of(&self, kind: LabelKind) -> impl Iterator<Item = &Label> {
        self.labels.iter().filter(move |label| label.kind == kind)
    }

    /// The value of its first label of a kind.
    pub fn label(&self, kind: LabelKind) -> Option<&str> {
        self.labels_of(kind).next().map(|it| it.value.as_str())
    }

    /// The location to show.
    pub fn location(&self) -> Location {
        self.locations[0]
    }
}

/// Enough of a symbol to match, rank and list it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SymbolRow {
    pub id: SymbolId,
    pub name: Name,
    pub kind: SymbolKind,
    /// As [`Symbol::role`].
    pub role: FileRole,
    /// How many edges of any kind have it as their target.
    pub incoming: u32,
    /// For a lesser place, the first of the main ones.
    pub part_of: Option<SymbolId>,
}

/// A symbol that a full-text search found.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SearchHit {
    pub id: SymbolId,
    /// As [`Symbol::role`].
    pub role: FileRole,
    /// BM25: positive, and higher for a better match.
    pub score: f64,
}

/// The call sites of one language, by certainty. A site with several targets counts once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CallCounts {
    pub resolved: usize,
    pub possible: usize,
    pub external: usize,
    pub unknown: usize,
}

/// The stored index as it is, without bringing it up to date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DatabaseStatus {
    pub path: PathBuf,
    /// On disk, with the write-ahead log and the caches of search and history.
    pub bytes: u64,
    /// `None` where there is no usable index: the next query builds one.
    pub counts: Option<Counts>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub files: usize,
    /// The files' own modules aside.
    pub symbols: usize,
    pub edges: usize,
}
