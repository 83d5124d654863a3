//! One resolver for every language: facts to edges.
//!
//! [`resolve`] gives each site of a file its declaration by evaluating the site's expression on
//! demand: through scopes and imports (`names`), members and supertypes (`members`, `lineage`),
//! calls and overloads (`calls`, `pairing`, `overloads`, `nominal`, `results`) and type arguments
//! (`generics`, `inference`). It never asks which language a file is in. What differs between
//! languages comes through [`Rules`].
//!
//! Each file is resolved with a memo of its own. So a file's edges depend on the world alone, not
//! on which files went before it, and the keys that it read are exactly what they depend on.

mod callees;
mod calls;
mod currying;
mod derive;
mod edges;
mod evaluate;
mod extended;
mod fixtures;
mod flaws;
mod generics;
mod implementations;
mod implicit;
mod inference;
mod interface;
mod lineage;
mod members;
mod memo;
mod names;
mod narrow;
mod nominal;
mod overloads;
mod overrides;
mod pairing;
mod parts;
mod prototypes;
mod qualifiers;
mod results;
mod rules;
mod ty;
mod unwritten;
mod wires;
mod world;

use rkg_graph::{DeclKind, Derived, Edge, Key, Wire};

pub use derive::{Deriver, NewEdge, NewSymbol, Position, Record, Taker, Trails};
pub use interface::interface_hash;
pub use nominal::{COPY, Hiding, Nominal, READ_ONLY, REFERENCE, Ranking, TEMPORARY, markers};
pub use rules::{Events, Located, Module, Rules, Semantics};
pub use world::{FileRef, Inclusions, PRELUDE_ROOT, Reader, ScopeRef, SourceFile, World};

/// What one file resolves to.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Resolution {
    /// Sorted, without repeats.
    pub edges: Vec<Edge>,
    /// In an order that the file alone decides.
    pub wires: Vec<Wire>,
    pub derived: Derived,
    /// Sorted, without repeats. The edges hold until one of these keys, or the file, changes.
    pub reads: Vec<Key>,
}

/// The files of a world may be resolved in any order, and from any number of threads. `derive`
/// runs the rules about frameworks, once the file's own edges are known.
pub fn resolve<'w>(
    world: &'w dyn World,
    file: &'w SourceFile,
    derive: impl FnOnce(&mut Deriver<'w>),
) -> Resolution {
    let mut evaluator = evaluate::Evaluator::new(world, FileRef(file));
    let mut edges = evaluator.site_edges();
    edges.extend(evaluator.override_edges());
    edges.extend(evaluator.implicit_edges());
    evaluator.lead_to_main_places(&mut edges);
    edges.sort_unstable();
    edges.dedup();
    let wires = evaluator.wires(&edges);
    let mut deriver = Deriver::new(evaluator, edges);
    derive(&mut deriver);
    deriver.finish(wires)
}

/// The keys that `file` is a provider of, sorted. A key changes when its set of providers does.
pub fn provided_keys(file: &SourceFile, rules: &dyn Rules) -> Vec<Key> {
    let mut keys = rules.provides(file);
    keys.extend(file.facts.packaging.iter().flat_map(|it| it.provided_key()));
    let decls = file.facts.decls.iter();
    let extensions = decls.filter(|decl| decl.kind == DeclKind::Extension);
    keys.extend(extensions.map(|decl| extended::extension_key(file.language, decl.name)));
    if rules.semantics().lends_members {
        keys.extend(implementations::provided_keys(file));
    }
    if rules.semantics().nominal.is_some_and(|it| it.conformance) {
        keys.extend(nominal::additions::provided_keys(file));
    }
    if rules.semantics().implicit_interfaces {
        keys.extend(implicit::provided_keys(file));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
