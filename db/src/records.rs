//! The plain records that the database holds.

use rkg_graph::{
    Cells, Certainty, EdgeKind, FileRole, Flaw, Language, Name, Problem, SymbolId, Wiring,
};

/// One indexed file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Relative to the root, with `/` between its parts.
    pub path: Name,
    pub language: Language,
    pub role: FileRole,
    pub lines: u32,
    /// How many symbols it declares, its own module aside.
    pub symbols: u32,
    /// Why its facts are partial, if they are.
    pub problem: Option<Problem>,
    /// Present for a notebook.
    pub cells: Option<Cells>,
}

/// Stays with a path for as long as that path is indexed. It never reaches an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A hash of what the file system says about a file. While it holds, the bytes are the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(pub u64);

/// A file, with what it takes to tell whether it has changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredFile {
    pub id: FileId,
    pub file: File,
    /// `None` if the file was too new for its stamp to be trusted.
    pub stamp: Option<Stamp>,
    /// A hash of the text and of how it is read.
    pub content: u64,
    /// A hash of what other files can learn from it.
    pub interface: u64,
    /// The id that git gives a file with this text, which spares reading it from a commit.
    pub git_blob: Option<[u8; 20]>,
    pub edges: u32,
    /// Whether rules about frameworks gave it symbols or labels.
    pub has_derived: bool,
}

/// An [`Edge`](rkg_graph::Edge) with both ends named, so that it stands apart from its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    /// The innermost symbol around the use. Its path is the file that holds the use.
    pub from: SymbolId,
    pub line: u32,
    pub column: u32,
    pub kind: EdgeKind,
    /// As written at the site.
    pub name: Name,
    pub certainty: Certainty,
    pub target: Option<SymbolId>,
    /// For a call, how many arguments it passes, unless a spread hides their number.
    pub arguments: Option<u16>,
    /// A call that runs its target and no override of it, as one through `super` does.
    pub is_exact: bool,
    pub flaw: Option<Flaw>,
    /// Present on an edge that calls back, or that a rule about a framework made.
    pub wiring: Option<Wiring>,
}
