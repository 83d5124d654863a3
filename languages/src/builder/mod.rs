//! Builds a file's facts. An adapter walks its syntax and says what each piece means.
//!
//! | module | is for |
//! |---|---|
//! | `scopes`, `decls`, `exprs`, `lambdas`, `sites`, `symbols` | making each part of the facts |
//! | `signatures`, `ids` | spelling out what people see of a symbol |
//! | `flow` | following local variables through branches |
//! | `handovers` | noting where values go |
//! | `fixtures` | joining tests to what runs for them |
//! | `walk`, `declared` | what walkers do alike, and the records that several keep |

pub mod declared;
mod decls;
mod exprs;
mod fixtures;
mod flow;
mod handovers;
mod ids;
mod lambdas;
mod scopes;
mod signatures;
mod sites;
mod symbols;
mod walk;

use rkg_graph::{Expr, ExprId, FileFacts, Manifest, Name, Problem, ScopeId, SymbolIndex};
use rustc_hash::{FxHashMap, FxHashSet};

pub use flow::{Block, Flow, Place, Test};
pub use handovers::Origin;
pub use symbols::{NewSymbol, arity};
pub use walk::Walk;

use crate::syntax::{Node, Tree};

pub struct Builder {
    pub facts: FileFacts,
    /// The scope in which names are looked up.
    pub scope: ScopeId,
    /// The symbol that sites and new symbols belong to.
    pub symbol: SymbolIndex,
    pub flow: Flow,
    /// Equal expressions are stored once, so the resolver evaluates them once.
    shared: FxHashMap<Expr, ExprId>,
    /// The names that were looked up and were not local variables at the time.
    free_names: FxHashSet<Name>,
    /// How to qualify each symbol, by its index.
    naming: Vec<ids::Naming>,
}

/// The facts that `walk` finds in a parsed file, or the reason that there are none.
pub fn build(
    tree: Result<Tree<'_>, Problem>,
    walk: impl FnOnce(Builder, Node<'_>) -> Builder,
) -> FileFacts {
    let built = tree.and_then(|tree| build_within_limits(&tree, walk));
    built.unwrap_or_else(|problem| FileFacts {
        problem: Some(problem),
        ..FileFacts::default()
    })
}

fn build_within_limits(
    tree: &Tree<'_>,
    walk: impl FnOnce(Builder, Node<'_>) -> Builder,
) -> Result<FileFacts, Problem> {
    let mut builder = Builder {
        facts: FileFacts::default(),
        scope: ScopeId::FILE,
        symbol: SymbolIndex::MODULE,
        flow: Flow::default(),
        shared: FxHashMap::default(),
        free_names: FxHashSet::default(),
        naming: Vec::new(),
    };
    builder.expr(Expr::Unknown);
    builder.new_scope(None);
    builder.module_symbol(tree.root());

    let mut builder = tree.walk(|root| walk(builder, root));
    builder.check_length_of_ids()?;
    builder.qualify_symbols();
    let mut facts = builder.facts;
    for scope in &mut facts.scopes {
        scope.bindings.sort_by_key(|binding| binding.name);
    }
    facts.exprs.shrink_to_fit();
    facts.sites.shrink_to_fit();
    facts.problem = tree.error_line.map(|line| Problem::Syntax { line });
    Ok(facts)
}

/// The facts of a manifest, or of one that does not parse, with the parser's first line as reason.
pub fn manifest_facts(read: Result<Manifest, impl ToString>) -> FileFacts {
    let problem = read.as_ref().err().map(|error| {
        let message = error.to_string();
        let reason = message.lines().next().unwrap_or_default().to_owned();
        Problem::Skipped { reason }
    });
    FileFacts {
        manifest: Some(read.unwrap_or_default()),
        problem,
        ..FileFacts::default()
    }
}
