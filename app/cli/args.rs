//! The commands and their own arguments. Help, man pages, completions and the reference are derived from these.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use rkg_query::{DEFAULT_DEPTH, Detail, MAX_DEPTH};

use super::ecosystem::Ecosystem;
use super::flags::{Formatted, Listed, Query, Snapshot};
use super::setup::Setup;

/// A terminal code-graph explorer: what does this change touch?
#[derive(Debug, Parser)]
#[command(name = "rkg", version)]
pub struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR", display_order = 100)]
    pub folder: Option<PathBuf>,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Explore the graph in the terminal (bare `rkg` does the same)
    Tui(Tui),

    /// Find symbols by a fuzzy name, with kind:, lang: and path: filters
    Find {
        /// Part of a name, and any filters: `rkg find total kind:method lang:python`
        #[arg(required = true, value_name = "NAME")]
        words: Vec<String>,
        #[command(flatten)]
        flags: Listed,
    },
    /// Search the words in names, docs and bodies
    Search {
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        #[command(flatten)]
        flags: Listed,
    },
    /// Show a symbol's source, with its callers and callees
    Show(About),
    /// List the symbols of a file, a folder or the repository
    Symbols(Under),
    /// List the indexed files
    Files(Under),

    /// List the call sites of a symbol
    Callers(About),
    /// List what a symbol calls
    Callees(About),
    /// List a symbol's bases and subtypes, and where types are used
    Types(About),
    /// List the decorators in use, or the uses of one
    Decorators {
        /// A decorator, or a symbol whose decorators to list
        name: Option<String>,
        #[command(flatten)]
        flags: Listed,
    },
    /// List what a file imports
    Imports(AboutFile),
    /// List the files that import a file or a symbol
    ImportedBy(AboutFile),
    /// Show the shortest chains of calls from one symbol to another
    Path {
        /// Where the chains begin: an id, a name, path:line or a file
        from: String,
        /// Where they end
        to: String,
        #[command(flatten)]
        flags: Listed,
    },
    /// Show what a change to a symbol may affect, and what the symbol relies on
    Impact {
        /// How many hops to follow
        #[arg(short, long, value_name = "N", default_value_t = DEFAULT_DEPTH)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
        depth: u32,
        #[command(flatten)]
        about: About,
    },

    /// Pack symbols and the code around them into a prompt, within a token budget
    Context(Pack),
    /// Answer names or a question with the flow that joins them, its source and its dependents
    Explore {
        /// Names of symbols or plain words: `rkg explore how does a request reach the view`
        #[arg(required = true, value_name = "WORDS")]
        words: Vec<String>,
        /// Only the code in this file or folder
        #[arg(long)]
        path: Option<String>,
        /// Leave tests out
        #[arg(long)]
        no_tests: bool,
        #[command(flatten)]
        query: Query,
    },
    /// Show the most central symbols as signatures, by folder
    Map {
        /// A file or a folder to centre on
        path: Option<String>,
        #[command(flatten)]
        query: Query,
    },

    /// Review a change: what it breaks, what it leaves untouched, and which tests to run
    Review(Review),

    /// Show a symbol's doc comment, and the sections of the docs that name it
    Docs(About),
    /// Search the words in doc comments and in the sections of the docs
    DocSearch {
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
        #[command(flatten)]
        flags: Listed,
    },

    /// Rank the tests that reach a symbol, with a command line that runs them
    Tests(About),
    /// List a test's fixtures and helpers, and the code that it exercises
    TestDeps(About),
    /// List the fixtures, or those of a test, or the users of one
    Fixtures {
        /// A fixture or a test
        name: Option<String>,
        #[command(flatten)]
        flags: Listed,
    },
    /// Show the imported coverage of a symbol, a file, a folder or the repository
    Coverage {
        #[arg(value_name = "SYMBOL|PATH")]
        subject: Option<String>,
        #[command(flatten)]
        flags: Listed,
    },
    /// Import a coverage report: LCOV, Cobertura, JaCoCo, coverage.py JSON or a Go profile
    ImportCoverage {
        #[arg(required_unless_present = "remove")]
        file: Option<PathBuf>,
        /// The suite that the report is of. Importing a suite again replaces it
        #[arg(long, value_name = "NAME", default_value = rkg_query::DEFAULT_SUITE)]
        test_suite: String,
        /// Forget the suite's report
        #[arg(long, conflicts_with = "file")]
        remove: bool,
        #[command(flatten)]
        format: Formatted,
    },

    /// Show a file's or a folder's churn, authors and last change
    Git {
        /// A file in any language, or a folder
        #[arg(value_name = "PATH")]
        place: String,
        #[command(flatten)]
        flags: Listed,
    },
    /// List what changes in the same commits as a file or a symbol
    Cochange {
        /// A file in any language, a folder, or a symbol
        #[arg(value_name = "PATH|SYMBOL")]
        subject: String,
        #[command(flatten)]
        flags: Listed,
    },

    #[command(flatten)]
    Ecosystem(Ecosystem),

    /// Serve the graph to coding agents
    #[command(subcommand)]
    Mcp(Mcp),
    /// Register the server with coding agents, or with no name list those that are found
    Install {
        #[command(flatten)]
        setup: Setup,
        /// Also have Claude Code run `rkg hook` on each prompt
        #[arg(long)]
        hook: bool,
    },
    /// Take the server and the hook out of coding agents' settings: with no name, out of all
    Uninstall {
        #[command(flatten)]
        setup: Setup,
        /// Changes nothing. It lets the flags of an installation be given again
        #[arg(long, hide = true)]
        hook: bool,
    },
    /// Add a small pack to a prompt that names a symbol (for Claude Code to run)
    Hook,

    /// Build the index here, even in a folder that rkg would not index unasked
    Init(Formatted),
    /// Bring the index up to date (every query does so by itself)
    Index {
        /// Build it again from nothing
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        format: Formatted,
    },
    /// Show what is indexed, how surely its calls resolve, and what could not be read
    Status(Query),
    /// Inspect or delete the stored index
    #[command(subcommand)]
    Db(Db),
    /// Print the calls or the whole graph as JSON lines
    #[command(subcommand)]
    Export(Export),
    /// Score context packs against grep and read, on tasks from history or from a file
    Bench(super::bench::Bench),
    /// Print the completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command into a folder
    Man {
        /// Such as ~/.local/share/man/man1
        #[arg(value_name = "FOLDER")]
        pages: Option<PathBuf>,
    },
}

#[derive(Debug, Default, Args)]
pub struct Tui {
    /// The symbol to open on
    pub symbol: Option<String>,
    /// Review against the merge base of this ref, not of the default branch
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Review and explore the commits A..B without a checkout
    #[arg(long, value_name = "A..B", conflicts_with_all = ["base", "staged", "at"])]
    pub range: Option<String>,
    /// Review and explore what is staged
    #[arg(long, conflicts_with = "at")]
    pub staged: bool,
    #[command(flatten)]
    pub snapshot: Snapshot,
    /// Use this theme, whatever the config says
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    /// Serve MCP on stdin and stdout instead, as `rkg mcp serve` does
    #[arg(long, conflicts_with_all = ["symbol", "at", "theme", "base", "range", "staged"])]
    pub mcp: bool,
}

#[derive(Debug, Subcommand)]
pub enum Mcp {
    /// Serve MCP on stdin and stdout
    Serve,
}

#[derive(Debug, Subcommand)]
pub enum Db {
    /// Show where the index is and how large, without updating it
    Status(Formatted),
    /// Delete the index. The next query builds it again
    Reset,
    /// Delete the journal of agents' calls. Review marks and coverage stay
    ClearJournal,
}

#[derive(Debug, Subcommand)]
pub enum Export {
    /// One line for each call site and target
    Calls(Snapshot),
    /// One line for each file, symbol and edge, in a fixed order
    Graph(Snapshot),
}

#[derive(Debug, Args)]
pub struct About {
    /// An id, a name (`run`, `Flask.run`, `Walk::next`, `helpers.url_for`), path:line or a file
    pub symbol: String,
    #[command(flatten)]
    pub flags: Listed,
}

#[derive(Debug, Args)]
pub struct AboutFile {
    /// A file, or a module's or a symbol's name
    #[arg(value_name = "PATH")]
    pub file: String,
    #[command(flatten)]
    pub flags: Listed,
}

#[derive(Debug, Args)]
pub struct Under {
    /// A file or a folder
    #[arg(value_name = "PATH", conflicts_with = "path")]
    place: Option<String>,
    #[command(flatten)]
    flags: Listed,
}

impl Under {
    pub fn into_flags(self) -> Listed {
        self.flags.under(self.place)
    }
}

#[derive(Debug, Args)]
pub struct Pack {
    /// The targets: ids, names, path:line or files
    #[arg(required = true, value_name = "SYMBOL")]
    pub symbols: Vec<String>,
    /// Leave a symbol out (may be repeated)
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true)]
    pub exclude: Vec<String>,
    /// Show a symbol as its name, signature, excerpt or body (may be repeated)
    #[arg(long, value_name = "SYMBOL=DETAIL", allow_hyphen_values = true)]
    #[arg(value_parser = Detail::parse_choice)]
    pub detail: Vec<(String, Detail)>,
    /// Copy the pack to the clipboard instead of printing it
    #[arg(long)]
    pub copy: bool,
    #[command(flatten)]
    pub query: Query,
}

#[derive(Debug, Args)]
pub struct Review {
    /// Compare with the merge base of this ref, not of the default branch
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    /// Review the commits A..B without a checkout; A...B starts from their merge base
    #[arg(long, value_name = "A..B", conflicts_with_all = ["base", "staged", "at"])]
    pub range: Option<String>,
    /// Review what is staged, against HEAD unless --base is given
    #[arg(long, conflicts_with = "at")]
    pub staged: bool,
    /// Exit with 1 if a call, an import or a supertype is certainly broken
    #[arg(long)]
    pub check: bool,
    /// Pack the diff and the call sites, tests and docs that matter most into a prompt
    #[arg(long)]
    pub pack: bool,
    /// Show at most this many of each list; 0 shows all
    #[arg(long, value_name = "N", conflicts_with = "pack")]
    pub limit: Option<usize>,
    #[command(flatten)]
    pub query: Query,
}
