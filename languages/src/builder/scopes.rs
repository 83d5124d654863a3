//! Scopes, and the names and globs in them.

use rkg_graph::{Binding, DeclId, DeclKind, Exposure, ExprId, Glob, Name, Scope, ScopeId, Space};

use super::Builder;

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
        let value = self.named(decl);
        self.bind(scope, self.facts[decl].name, space, value, exposure);
    }

    /// Brings the members of `of` into the current scope.
    pub fn glob(&mut self, of: ExprId, exposure: Exposure) -> &mut Glob {
        self.glob_in(self.scope, of, exposure)
    }

    /// The same, into any scope.
    pub fn glob_in(&mut self, scope: ScopeId, of: ExprId, exposure: Exposure) -> &mut Glob {
        self.facts[scope].globs.push_mut(Glob {
            of,
            exposure,
            privileged: false,
        })
    }

    /// Puts a new scope around the file's top one, for the names that its own declarations hide.
    pub fn surround_file(&mut self) -> ScopeId {
        let around = self.new_scope(None);
        self.facts[ScopeId::FILE].parent = Some(around);
        around
    }

    /// A scope, and those around it.
    pub fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.facts[*scope].parent)
    }
}
