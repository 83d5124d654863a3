//! Builds a file's facts. An adapter walks its syntax and says what each piece means.
//!
//! This file makes scopes, declarations and sites. `exprs` makes expressions, `symbols` makes
//! symbols and their ids, `flow` follows local variables through branches, and `handovers` notes
//! where values go. `declared` has the records that several walkers keep.

pub mod declared;
mod exprs;
mod fixtures;
mod flow;
mod handovers;
mod lambdas;
mod symbols;

use rkg_graph::{
    Binding, Decl, DeclId, DeclKind, Exposure, Expr, ExprId, FileFacts, Glob, Manifest, Name,
    Problem, Scope, ScopeId, Site, SiteKind, Space, SymbolIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub use flow::{Block, Flow, Place, Test};
pub use handovers::Origin;
pub use symbols::{NewSymbol, arity, clean_doc};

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
    naming: Vec<symbols::Naming>,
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

impl Builder {
    pub fn new_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.facts.scopes.push(Scope {
            parent,
            ..Scope::default()
        });
        ScopeId(self.facts.scopes.len() as u32 - 1)
    }

    /// Moves into a new scope inside the current one. Returns the scope to go back to.
    pub fn enter_scope(&mut self) -> ScopeId {
        let inner = self.new_scope(Some(self.scope));
        std::mem::replace(&mut self.scope, inner)
    }

    /// Gives a declaration a scope for its members, inside the current scope.
    pub fn member_scope(&mut self, decl: DeclId) -> ScopeId {
        let scope = self.new_scope(Some(self.scope));
        self.facts[scope].owner = Some(decl);
        self.facts[decl].members = Some(scope);
        scope
    }

    pub fn decl(&mut self, name: Name, kind: DeclKind) -> DeclId {
        self.facts.decls.push(Decl::new(name, kind));
        DeclId(self.facts.decls.len() as u32 - 1)
    }

    pub fn bind(
        &mut self,
        scope: ScopeId,
        name: Name,
        space: Space,
        value: ExprId,
        exposure: Exposure,
    ) {
        self.facts[scope].bindings.push(Binding {
            name,
            space,
            value,
            exposure,
        });
    }

    /// Binds a declaration under its own name. In a type's scope, that makes it a member.
    pub fn bind_decl(&mut self, scope: ScopeId, decl: DeclId, space: Space, exposure: Exposure) {
        let owner = self.facts[scope].owner;
        self.facts[decl].owner = owner.filter(|owner| self.facts[*owner].kind != DeclKind::Module);
        let value = self.expr(Expr::Decl(decl));
        self.bind(scope, self.facts[decl].name, space, value, exposure);
    }

    /// Brings the members of `of` into the current scope.
    pub fn glob(&mut self, of: ExprId, exposure: Exposure) -> &mut Glob {
        self.facts[self.scope].globs.push_mut(Glob {
            of,
            exposure,
            privileged: false,
        })
    }

    /// Declares a type parameter in the current scope. Returns it, with the expression that
    /// stands for it in [`Decl::type_parameters`].
    pub fn type_parameter(&mut self, name: Name) -> (DeclId, ExprId) {
        let decl = self.decl(name, DeclKind::TypeParameter);
        let named = self.expr(Expr::Decl(decl));
        self.bind(self.scope, name, Space::TYPE, named, Exposure::LOCAL);
        (decl, self.instance(named))
    }

    /// A site at the name `at`.
    pub fn site(&mut self, kind: SiteKind, expr: ExprId, at: Node<'_>) {
        self.named_site(kind, expr, at, at.name());
    }

    pub fn named_site(&mut self, kind: SiteKind, expr: ExprId, at: Node<'_>, name: Name) {
        self.facts.sites.push(Site {
            kind,
            expr,
            name,
            line: at.line(),
            column: at.column(),
            from: self.symbol,
        });
    }

    /// A site for a use of `expr`, unless it is a local value that cannot name a declaration.
    pub fn read(&mut self, expr: ExprId, at: Node<'_>) -> ExprId {
        if matches!(
            self.facts[expr],
            Expr::Name { .. }
                | Expr::Member { .. }
                | Expr::Decl(_)
                | Expr::FirstOf(_)
                | Expr::Narrow { .. }
                | Expr::Exclude { .. }
                | Expr::Destructure { .. }
        ) {
            self.site(SiteKind::Read, expr, at);
        }
        expr
    }

    /// The value of the bare name `at`, with a site for its use. A local variable that holds a
    /// field's value is not one more use of the field.
    pub fn read_name(&mut self, at: Node<'_>, space: Space) -> ExprId {
        let name = at.name();
        let value = self.name(name, space);
        if self.is_local(name) && !self.is_alias(value) {
            return value;
        }
        self.read(value, at)
    }

    /// Whether a local name stands for a declaration or an import.
    fn is_alias(&self, value: ExprId) -> bool {
        match self.facts[value] {
            Expr::Decl(_) => true,
            Expr::Member { space, .. } => space == Space::ANY,
            _ => false,
        }
    }
}
