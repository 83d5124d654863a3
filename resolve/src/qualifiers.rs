//! Names before a dot, where one name stands for every module, namespace and type that has it.
//!
//! In F#, `List.last` may be in a module `List` of the repository and `List.map` in the library's,
//! and `Shape.area` in a module beside the type `Shape`. A qualifier's type is the union of its
//! meanings, in the order that they are tried.

use rkg_graph::{DeclKind, Expr, ExprId, Name, ScopeId, Space, SymbolKind};

use crate::evaluate::Evaluator;
use crate::names::{Access, located};
use crate::ty::{Origin, Ty, Value};
use crate::world::DeclRef;
use crate::{FileRef, ScopeRef};

impl<'w> Evaluator<'w> {
    /// What [`Expr::Qualifier`] means.
    pub fn qualifier(&mut self, file: FileRef<'w>, of: ExprId, with_types: bool) -> Value<'w> {
        let plain = self.value(file, of);
        let is_data = |decl: &DeclRef<'w>| {
            decl.get().kind == DeclKind::Data
                && decl
                    .symbol()
                    .is_none_or(|it| it.kind != SymbolKind::Variant)
        };
        if plain.decls().iter().any(is_data) {
            return plain;
        }
        let mut found = Vec::new();
        match file.facts()[of] {
            Expr::Name { name, scope, .. } => {
                self.add_in_scope(&mut found, file.scope(scope), name)
            }
            Expr::Member { of, name, .. } => {
                let outer = self.value(file, of).ty;
                self.add_inside(&mut found, &outer, name);
            }
            _ => {}
        }
        let all = Value::union(found);
        let meanings = all.ty.alternatives().iter().filter(|one| one.is_known());
        let (modules, types): (Vec<_>, Vec<_>) =
            meanings.partition(|one| matches!(one, Ty::Module(_)));
        let kept = modules
            .into_iter()
            .chain(types.into_iter().filter(|_| with_types));
        match Ty::union(kept.cloned()) {
            Ty::Missing if plain.is_declared() && !with_types => Value::external(Name::default()),
            Ty::Missing => plain,
            ty if with_types => Value { ty, ..all },
            ty => {
                let decls = all.decls().iter().copied();
                let modules = decls.filter(|decl| decl.get().kind == DeclKind::Module);
                let origin = Origin::Decls(modules.collect());
                Value { ty, origin }
            }
        }
    }

    fn add_in_scope(&mut self, found: &mut Vec<Value<'w>>, from: ScopeRef<'w>, name: Name) {
        for (passed, scope) in from.outwards().enumerate() {
            found.push(self.bound(scope, name, Space::QUALIFIER, Access::Inside));
            if !self.may_pass_scope(passed) || !self.may_search_globs(scope) {
                return;
            }
            for glob in &scope.get().globs {
                let opened = self.value(scope.file, glob.of).ty;
                self.add_inside(found, &opened, name);
            }
            found.retain(Value::is_declared);
        }
        found.push(self.builtin(from.file.language, name, Space::QUALIFIER));
    }

    fn add_inside(&mut self, found: &mut Vec<Value<'w>>, outer: &Ty<'w>, name: Name) {
        for one in outer.alternatives() {
            if let Ty::Module(module) = one {
                let member = self.module_member(module, name, Space::QUALIFIER, Access::ByName);
                let rules = self.rules(module.language);
                let inner = located(rules.submodule(&mut self.reader, module, name), name);
                found.extend([member, inner].into_iter().filter(Value::is_declared));
            }
        }
    }

    /// The member as the first of a qualifier's meanings to declare it has it.
    pub fn qualified_member(
        &mut self,
        file: FileRef<'w>,
        qualifier: ExprId,
        (name, space): (Name, Space),
        extended_in: Option<ScopeId>,
    ) -> Value<'w> {
        let head = self.value(file, qualifier);
        let mut absences = Vec::new();
        for meaning in head.ty.alternatives() {
            let member = match extended_in {
                Some(scope) => self.extended_member(meaning, name, space, file.scope(scope)),
                None => self.member(meaning, name, space),
            };
            if member.is_declared() {
                return member;
            }
            // An abbreviation of a function or a tuple has no members that a library could supply.
            if !matches!(meaning, Ty::Type(of) if matches!(**of, Ty::Function(_) | Ty::Tuple(_))) {
                absences.push(member);
            }
        }
        // A library may have a module of the same name, which cannot be seen.
        let mut absent = Value::union(absences);
        if matches!(absent.origin, Origin::Unnamed) {
            absent.ty = Ty::external(
                Some(name)
                    .filter(|_| space != Space::DATA)
                    .unwrap_or_default(),
            );
        }
        if matches!(absent.origin, Origin::Unnamed) || matches!(head.origin, Origin::Undeclared) {
            absent.origin = Origin::Undeclared;
        }
        absent
    }

    /// Whether the first import to have a name in `space` hides what the others have.
    pub fn imports_shadow(&self, space: Space) -> bool {
        self.semantics().shadowing_imports && !space.meets(Space::QUALIFIER.with(Space::EXTENSION))
    }
}
