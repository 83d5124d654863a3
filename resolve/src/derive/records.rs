//! What a rule can ask about a type that holds data: its fields, and what it conforms to.

use rkg_graph::{DeclId, DeclKind, ExprId, Name, Space, SymbolId};

use super::Deriver;
use crate::FileRef;
use crate::ty::Ty;

/// A type that the repository declares.
pub type Record<'w> = (FileRef<'w>, DeclId);

impl<'w> Deriver<'w> {
    /// The repository's type that an expression of this file names, or is an instance of.
    pub fn record_of(&mut self, expr: ExprId) -> Option<Record<'w>> {
        self.ask(|evaluator| {
            let ty = match evaluator.ty(evaluator.file, expr) {
                Ty::Type(instance) => (*instance).clone(),
                other => other,
            };
            let (Ty::Instance(decl, _) | Ty::Var(decl)) = ty else {
                return None;
            };
            let is_ours = decl.get().kind == DeclKind::Type && !decl.file.is_prelude();
            is_ours.then_some((decl.file, decl.id))
        })
    }

    /// Its own or inherited data member of this name.
    pub fn field_of(&mut self, (file, decl): Record<'w>, name: Name) -> Option<SymbolId> {
        self.ask(|evaluator| {
            let own = evaluator.own_type(file.decl(decl));
            let member = evaluator.member(&own, name, Space::DATA);
            let mut decls = member.decls().iter();
            decls.find(|it| it.get().kind == DeclKind::Data)?.target()
        })
    }

    /// Whether a supertype, given in any file, is one of these types of the prelude.
    pub fn conforms(&mut self, (file, decl): Record<'w>, built_in: &[&str]) -> bool {
        self.ask(|evaluator| {
            let own = evaluator.own_type(file.decl(decl));
            let lineage = evaluator.lineage(&own);
            let mut supertypes = lineage.layers.iter().map(|layer| layer.decl);
            supertypes.any(|it| it.file.is_prelude() && built_in.contains(&&*it.get().name))
        })
    }

    /// What a path would name, were it written inside the type: for paths that are given as text.
    pub fn named_within(&mut self, (file, decl): Record<'w>, path: &[&str]) -> Option<SymbolId> {
        let scope = file.scope(file.facts()[decl].members?);
        let (first, rest) = path.split_first()?;
        self.ask(|evaluator| {
            let mut value = evaluator.lookup(scope, Name::from(first), Space::ANY);
            for name in rest {
                value = evaluator.member(&value.ty, Name::from(name), Space::ANY);
            }
            value.decls().first()?.target()
        })
    }
}
