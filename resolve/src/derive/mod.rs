//! The last phase of a file: rules about frameworks ask what its names mean, and add to its graph.
//!
//! This file has what a rule can ask, `trails` what a name is called in its library, and `output`
//! what a rule can add. The rules themselves are beside their languages.

mod output;
mod parameters;
mod records;
mod trails;

use std::cell::OnceCell;

use rkg_graph::{
    DeclId, DeclKind, Derived, Edge, Expr, ExprId, Name, ScopeId, Site, Space, SymbolFacts,
    SymbolId, SymbolIndex, Wire,
};
use rustc_hash::FxHashMap;

use crate::evaluate::Evaluator;
use crate::ty::Ty;
use crate::{FileRef, Reader, Resolution};
pub use output::{NewEdge, NewSymbol};
pub use parameters::Taker;
pub use records::Record;
pub use trails::Trails;

/// A line, counted from 1, and an offset in it, in bytes.
pub type Position = (u32, u32);

/// One resolved file. Each question about it has the allowance of work that a site has.
pub struct Deriver<'w> {
    evaluator: Evaluator<'w>,
    /// Those that the resolver made, sorted.
    edges: Vec<Edge>,
    added: Vec<Edge>,
    wires: Vec<Wire>,
    derived: Derived,
    adoptions: Vec<output::Adoption>,
    /// How many symbols have asked for each qualified name.
    taken: FxHashMap<Name, u32>,
    sites: OnceCell<Vec<&'w Site>>,
    owners: OnceCell<Vec<SymbolIndex>>,
}

impl<'w> Deriver<'w> {
    pub(crate) fn new(evaluator: Evaluator<'w>, edges: Vec<Edge>) -> Deriver<'w> {
        Deriver {
            evaluator,
            edges,
            added: Vec::new(),
            wires: Vec::new(),
            derived: Derived::default(),
            adoptions: Vec::new(),
            taken: FxHashMap::default(),
            sites: OnceCell::new(),
            owners: OnceCell::new(),
        }
    }

    pub(crate) fn finish(mut self, mut wires: Vec<Wire>) -> Resolution {
        wires.append(&mut self.wires);
        self.apply_adoptions();
        if !self.added.is_empty() {
            self.edges.append(&mut self.added);
            self.edges.sort_unstable();
            self.edges.dedup();
        }
        Resolution {
            edges: self.edges,
            wires,
            derived: self.derived,
            reads: self.evaluator.reader.into_keys(),
        }
    }

    pub fn add_wires(&mut self, wires: Vec<Wire>) {
        self.wires.extend(wires);
    }

    pub fn file(&self) -> FileRef<'w> {
        self.evaluator.file
    }

    /// Of another file, a rule may use only what its [interface](crate::interface_hash) holds.
    pub fn reader(&mut self) -> &mut Reader<'w> {
        &mut self.evaluator.reader
    }

    /// Sorted by position.
    pub fn sites(&self) -> &[&'w Site] {
        self.sites.get_or_init(|| {
            let mut sites = Vec::from_iter(&self.file().facts().sites);
            sites.sort_by_key(|site| (site.line, site.column));
            sites
        })
    }

    /// The sites whose names start from `first` to `last`, both included.
    pub fn sites_between(&self, first: Position, last: Position) -> &[&'w Site] {
        between(self.sites(), first, last, |site| (site.line, site.column))
    }

    /// The resolver's edges whose names start from `first` to `last`, both included.
    pub fn edges_between(&self, first: Position, last: Position) -> &[Edge] {
        between(&self.edges, first, last, |edge| (edge.line, edge.column))
    }

    /// A declared or a derived symbol of this file.
    pub fn symbol(&self, index: SymbolIndex) -> &SymbolFacts {
        let declared = &self.file().facts().symbols;
        match (index.0 as usize).checked_sub(declared.len()) {
            Some(beyond) => &self.derived.symbols[beyond],
            None => &declared[index.0 as usize],
        }
    }

    pub fn id_of(&self, index: SymbolIndex) -> SymbolId {
        SymbolId {
            path: self.file().path,
            qualified: self.symbol(index).qualified,
        }
    }

    /// The innermost declared symbol around a line.
    pub fn owner_of(&self, line: u32) -> SymbolIndex {
        let owners = self.owners.get_or_init(|| {
            let mut owners = Vec::new();
            // Each symbol comes after its parent, so the last to claim a line is the innermost.
            for (index, symbol) in (0..).zip(&self.file().facts().symbols) {
                for span in symbol.locations.iter().map(|location| location.span) {
                    let end = span.end_line as usize + 1;
                    owners.resize(owners.len().max(end), SymbolIndex::MODULE);
                    owners[(span.start_line as usize).min(end)..end].fill(SymbolIndex(index));
                }
            }
            owners
        });
        let owner = owners.get(line as usize).copied();
        owner.unwrap_or(SymbolIndex::MODULE)
    }

    /// What an expression of this file is called in the libraries that it may come from.
    pub fn trails(&mut self, expr: ExprId) -> Trails {
        self.trails_in(self.file(), expr)
    }

    pub fn trails_in(&mut self, file: FileRef<'w>, expr: ExprId) -> Trails {
        self.ask(|evaluator| evaluator.trails(file, expr))
    }

    /// The repository's symbols that an expression names, modules among them.
    pub fn targets(&mut self, expr: ExprId) -> Vec<SymbolId> {
        self.ask(|evaluator| {
            let value = evaluator.value(evaluator.file, expr);
            let mut targets: Vec<_> = value.decls().iter().filter_map(|it| it.target()).collect();
            if let (Ty::Module(module), true) = (&value.ty, targets.is_empty()) {
                let files = module.parts.iter().map(|part| part.file);
                let files = files.filter(|file| !file.is_prelude());
                targets.extend(files.map(|file| file.symbol_id(SymbolIndex::MODULE)));
            }
            targets.dedup();
            targets
        })
    }

    /// The repository's declarations that an expression of `file` names.
    pub fn declarations(&mut self, file: FileRef<'w>, expr: ExprId) -> Vec<(FileRef<'w>, DeclId)> {
        self.ask(|evaluator| {
            let value = evaluator.value(file, expr);
            let ours = value.decls().iter().filter(|decl| !decl.file.is_prelude());
            ours.map(|decl| (decl.file, decl.id)).collect()
        })
    }

    /// The repository's declarations that a name would mean, were it written in a scope of this file.
    pub fn lookup(
        &mut self,
        scope: ScopeId,
        name: Name,
        space: Space,
    ) -> Vec<(FileRef<'w>, DeclId)> {
        self.ask(|evaluator| {
            let value = evaluator.lookup(evaluator.file.scope(scope), name, space);
            let ours = value.decls().iter().filter(|decl| !decl.file.is_prelude());
            ours.map(|decl| (decl.file, decl.id)).collect()
        })
    }

    /// The repository's types in the type of an expression of `file`: `Cart` for a list of carts.
    /// The arguments of a library's type are lost, unless a prelude describes it.
    pub fn types_in(&mut self, file: FileRef<'w>, expr: ExprId) -> Vec<SymbolId> {
        self.ask(|evaluator| {
            let mut found = Vec::new();
            evaluator.ty(file, expr).any(&mut |ty| {
                if let Ty::Instance(decl, _) | Ty::Var(decl) = ty
                    && decl.symbol().is_some_and(|symbol| symbol.kind.is_type())
                {
                    found.extend(decl.target().filter(|id| !found.contains(id)));
                }
                false
            });
            found
        })
    }

    /// The text of a short string literal, or of a constant that is one, in any file.
    pub fn text_of(&mut self, expr: ExprId) -> Option<&'w str> {
        let (file, expr) = match self.file().facts()[expr] {
            Expr::Text(_) => (self.file(), expr),
            _ => match self.declarations(self.file(), expr)[..] {
                [(file, decl)] if file.facts()[decl].kind == DeclKind::Data => {
                    (file, file.facts()[decl].value)
                }
                _ => return None,
            },
        };
        match &file.facts()[expr] {
            Expr::Text(text) => Some(text),
            _ => None,
        }
    }

    /// An answer that a limit cut short is no answer.
    fn ask<T: Default>(&mut self, question: impl FnOnce(&mut Evaluator<'w>) -> T) -> T {
        self.evaluator.guard.start_site();
        let answer = question(&mut self.evaluator);
        match self.evaluator.guard.was_cut_short() {
            true => T::default(),
            false => answer,
        }
    }
}

pub(crate) fn between<T>(
    sorted: &[T],
    first: Position,
    last: Position,
    at: fn(&T) -> Position,
) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| at(item) < first)..];
    &rest[..rest.partition_point(|item| at(item) <= last)]
}
