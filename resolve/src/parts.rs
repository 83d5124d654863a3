//! Types that are declared in several parts, in one file or many.
//!
//! The *main* part stands for the whole: naming any part gives it, and it has the members and the
//! bases of them all. The type parameters of the other parts, which have their part as `owner`, are
//! those of the main one.

use std::rc::Rc;

use rkg_graph::{DeclKind, Name, Space};

use crate::evaluate::Evaluator;
use crate::names::Access;
use crate::ty::{Ty, Value};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Every part of a type, the main one first, if it has more than one.
    pub fn parts(&mut self, decl: DeclRef<'w>) -> Option<Rc<[DeclRef<'w>]>> {
        let rules = self.rules(decl.file.language);
        if !rules.semantics().partial_types || decl.file.is_prelude() {
            return None;
        }
        if let Some(known) = self.parts.get(&decl) {
            return known.clone();
        }
        let scopes = rules.parts_of_type(&mut self.reader, decl.members()?);
        let owner = |scope: crate::ScopeRef<'w>| Some(scope.file.decl(scope.get().owner?));
        let parts: Rc<[_]> = scopes.into_iter().filter_map(owner).collect();
        let parts = (parts.len() > 1).then_some(parts);
        for part in parts.iter().flat_map(|all| all.iter()).chain([&decl]) {
            self.parts.insert(*part, parts.clone());
        }
        parts
    }

    /// What stands for a type or for one of its type parameters.
    pub fn main_part(&mut self, decl: DeclRef<'w>) -> DeclRef<'w> {
        match decl.get().kind {
            DeclKind::Type | DeclKind::Interface => self.parts(decl).map_or(decl, |all| all[0]),
            DeclKind::TypeParameter => self.main_type_parameter(decl).unwrap_or(decl),
            _ => decl,
        }
    }

    fn main_type_parameter(&mut self, parameter: DeclRef<'w>) -> Option<DeclRef<'w>> {
        let part = parameter.owner()?;
        let main = self.parts(part)?[0];
        let place = written_parameters(part).position(|one| one == parameter)?;
        written_parameters(main).nth(place)
    }

    /// The bases of all the parts. A class comes before the interfaces, as in one declaration.
    pub fn bases_of_parts(&mut self, parts: &[DeclRef<'w>]) -> Vec<Ty<'w>> {
        let mut bases = Vec::new();
        if !self.guard.may_scan(parts.len()) {
            return vec![Ty::Unknown];
        }
        for part in parts {
            bases.extend(self.types(part.file, &part.get().bases));
        }
        bases.sort_by_key(|base| match base {
            Ty::Instance(decl, _) if decl.get().kind == DeclKind::Type => 0,
            Ty::Instance(..) => 2,
            _ => 1,
        });
        bases.dedup();
        bases
    }

    pub fn member_of_parts(
        &mut self,
        parts: &[DeclRef<'w>],
        name: Name,
        space: Space,
    ) -> Value<'w> {
        if !self.guard.may_scan(parts.len()) {
            return Value::UNSURE;
        }
        let scopes = parts.iter().filter_map(|part| part.members());
        let mut values: Vec<_> = scopes
            .map(|scope| self.bound(scope, name, space, Access::ByName))
            .collect();
        values.retain(Value::exists);
        let is_spread = values.len() > 1;
        let mut member = Value::overloads(values);
        if is_spread {
            self.drop_implemented(&mut member);
        }
        member
    }

    /// A method that one part declares and another implements is the implementation.
    fn drop_implemented(&mut self, member: &mut Value<'w>) {
        let Ty::Function(overloads) = &member.ty else {
            return;
        };
        let (declared, mut kept): (Vec<_>, Vec<_>) =
            (overloads.iter().cloned()).partition(|one| one.decl.get().is_abstract);
        if declared.is_empty() || !self.guard.may_scan(declared.len() * kept.len()) {
            return;
        }
        let implemented = kept.len();
        for method in declared {
            let mut others = kept[..implemented].iter();
            if !others.any(|other| self.same_parameters(other, &method)) {
                kept.push(method);
            }
        }
        *member = Value::functions(kept);
    }
}

/// A type's parameters as its own part declares them.
fn written_parameters(part: DeclRef<'_>) -> impl Iterator<Item = DeclRef<'_>> {
    use rkg_graph::Expr::{Decl, Instance};
    let facts = part.file.facts();
    let parameters = part.get().type_parameters.iter();
    parameters.filter_map(move |parameter| match facts[*parameter] {
        Instance(named) if let Decl(id) = facts[named] => Some(part.file.decl(id)),
        _ => None,
    })
}
