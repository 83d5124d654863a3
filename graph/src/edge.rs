//! Edges, which the resolver makes from a file's sites, and the keys that say when to remake them.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Name, SymbolId, SymbolIndex, vocabulary};

/// One use of a name, and where it leads. It belongs to the file that holds the use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The line of the name, counted from 1.
    pub line: u32,
    /// The name's offset in its line, in bytes. With `line`, it tells one site from another.
    pub column: u32,
    pub kind: EdgeKind,
    /// The innermost symbol around the use.
    pub from: SymbolIndex,
    /// As written at the site.
    pub name: Name,
    pub certainty: Certainty,
    /// Always present when resolved. A possible edge has one only where the resolver narrowed the
    /// candidates itself; without it, the candidates are the members called `name` that fit.
    pub target: Option<SymbolId>,
    /// For a call, how many arguments it passes, unless a spread hides their number.
    pub arguments: Option<u16>,
    /// A call that runs its target and no override of it, as one through `super` does. Or an
    /// [explicit](crate::SiteKind::Mention) mention.
    pub is_exact: bool,
    pub flaw: Option<Flaw>,
    /// The framework whose rule made it.
    pub rule: Option<Name>,
}

impl Edge {
    /// At a line and a column, and as yet leading nowhere.
    pub fn new(kind: EdgeKind, from: SymbolIndex, name: Name, (line, column): (u32, u32)) -> Edge {
        Edge {
            line,
            column,
            kind,
            from,
            name,
            certainty: Certainty::Unknown,
            target: None,
            arguments: None,
            is_exact: false,
            flaw: None,
            rule: None,
        }
    }
}

/// What seems to be wrong at a site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    /// The name is in none of the scopes, modules or types where it would have to be.
    Undeclared,
    TooManyArguments,
    /// The parameter of this name is required, and the call gives it nothing.
    MissingArgument(Name),
    /// The call labels an argument with a name that no parameter has.
    UnknownLabel(Name),
}

vocabulary! {
    EdgeKind {
        Calls = "calls",
        /// Uses a function or property without calling it by name: passes it as a value, reads
        /// the property, or calls whatever a field holds.
        References = "references",
        UsesType = "uses_type",
        /// Reads a field, variable, constant or variant.
        Reads = "reads",
        Writes = "writes",
        /// From a type to its base class, or to an interface or trait that it implements.
        Inherits = "inherits",
        /// From a member to the nearest one that it overrides or implements.
        Overrides = "overrides",
        /// From a declaration to its decorator, attribute or annotation.
        DecoratedBy = "decorated_by",
        /// From a section of the docs to what it names. It is stored without a target, under the
        /// written path with dots between its parts, after `module:` where one is current.
        Mentions = "mentions",
        /// From the importing code to a module, or to a symbol imported by name.
        Imports = "imports",
        /// From a test or a fixture to a fixture that the runner calls for it.
        UsesFixture = "uses_fixture",
        /// A call that the language makes for an operator or a statement. Kept only where it leads
        /// into the repository.
        CallsImplicitly = "calls_implicitly",
        /// From a call of something stored, or an emit, to a function that was registered for it.
        /// It is never stored, but made of [wires](crate::Wire) when it is asked for.
        CallsBack = "calls_back",
        /// From a lesser place of a symbol to the main one, which is what calls target: from a
        /// prototype to its definition, or from one part of a class to the first.
        PartOf = "part_of",
        /// From a route, a command or a component to the code that runs for it.
        HandledBy = "handled_by",
        /// From a route, a command or a mount to the router or the group that it is added to.
        MountedOn = "mounted_on",
        /// From a mount to the router or the group that it adds to another.
        Mounts = "mounts",
        /// From a package to another, or from a handler to what is injected into it.
        DependsOn = "depends_on",
        /// From a field or a model to a function that checks it.
        ValidatedBy = "validated_by",
        /// From a model or a field to its counterpart in another language. It is never stored.
        Mirrors = "mirrors",
        /// Stored without a target, under the name `table.column`. Where the column stands for a
        /// model's field, a read or a write of that is made of it when it is asked for.
        ReadsColumn = "reads_column",
        WritesColumn = "writes_column",
        /// From what holds a pipeline to the functions of its steps.
        Step = "step",
        /// To what is run as a task or a thread.
        Spawns = "spawns",
        /// To a channel.
        Sends = "sends",
        Receives = "receives",
        Closes = "closes",
        /// From what a program wrote to what it was written from.
        GeneratedFrom = "generated_from",
    }
}

vocabulary! {
    Certainty {
        /// Scope, imports or types lead to the declaration that a compiler would name.
        Resolved = "resolved",
        /// A rule about a framework or a library joins the two, at the site that wires them.
        Heuristic = "heuristic",
        /// The receiver's type is unknown, and declarations of this name fit. A possible edge
        /// that no declaration fits is shown as unknown.
        Possible = "possible",
        /// It leaves the repository.
        External = "external",
        /// A callback, or nothing fits.
        Unknown = "unknown",
    }
}

/// Something that resolving one file can learn about others: a file's interface, which files
/// make up a package, which extend a type. Files provide keys and read them, and a file is
/// resolved again when a key that it read changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// `topic` keeps one kind of key apart from another.
    pub fn new(topic: &str, parts: &[&str]) -> Key {
        let add = |seed, part: &&str| xxh3_64_with_seed(part.as_bytes(), seed);
        Key(parts.iter().fold(add(0, &topic), add))
    }

    /// Changes when a file appears at `path`, disappears, or changes its interface.
    pub fn file(path: &str) -> Key {
        Key::new("file", &[path])
    }
}
