//! Members where types conform to interfaces, and extensions add to both.
//!
//! An interface's own members are *requirements*, and those of its extensions are *defaults*. A
//! concrete type's member comes before a default, and is the *witness* of a requirement that it
//! matches. A value that is only known to conform has the requirement first.

use std::rc::Rc;

use rkg_graph::{DeclKind, Expr, Name, Space};

use super::Fit;
use super::inherited::is_private;
use super::markers::CONDITIONS;
use crate::evaluate::Evaluator;
use crate::lineage::Layer;
use crate::members::Wanted;
use crate::ty::{Callable, Ty, Value};
use crate::world::DeclRef;

/// What a layer's members are to the value that has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Concrete,
    /// A prelude does not tell defaults from requirements, so all of its own count as these.
    Default,
    Requirement,
}

/// A declaration of the wanted name.
#[derive(Clone, Copy)]
pub(super) struct Found<'a, 'w> {
    pub member: DeclRef<'w>,
    pub space: Space,
    pub layer: &'a Layer<'w>,
    pub standing: Standing,
    /// Whether the receiver meets the conditions of its extension, if that has any and has rivals.
    meets: Option<Fit>,
}

impl<'w> Evaluator<'w> {
    pub fn has_conformance(&self) -> bool {
        self.nominal().conformance
    }

    /// A property and a function may share a name. A lookup that admits data prefers it, and any
    /// other takes it only for want of a function.
    pub fn conforming_member(&mut self, layers: &[Layer<'w>], wanted: Wanted<'_, 'w>) -> Value<'w> {
        let mut all = self.declarations(layers, wanted.name);
        if all.is_empty() {
            return Value::MISSING;
        }
        // The type arguments of what is being built are not known yet.
        let is_building = self
            .semantics()
            .constructors
            .contains(&wanted.name.as_str());
        if all.len() > 1 && wanted.space != Space::TYPE && !is_building {
            self.check_conditions(&mut all, wanted.receiver);
        }
        let is_concrete = self.standing(&layers[0]) == Standing::Concrete;
        all.sort_by_key(|one| match one.standing {
            Standing::Requirement if !is_concrete => Standing::Concrete,
            standing => standing,
        });
        let spaces = match wanted.space {
            space if !space.meets(Space::FUNCTION) => [space, space],
            space if space.meets(Space::DATA) => [space.without(Space::FUNCTION), space],
            space => [space, Space::DATA],
        };
        for any_side in [false, true] {
            for space in spaces {
                let is_meant = |one: &&Found<'_, 'w>| {
                    let is_on_side = one.member.get().is_static == wanted.on_type;
                    one.space.meets(space) && (any_side || is_on_side || one.space == Space::TYPE)
                };
                let meant: Vec<_> = all.iter().filter(is_meant).copied().collect();
                match meant.first() {
                    Some(first) if first.space == Space::FUNCTION => {
                        return self.visible_overloads(&meant, wanted, is_concrete);
                    }
                    Some(first) => return self.found_value(*first, layers, wanted),
                    None => {}
                }
            }
        }
        Value::MISSING
    }

    pub(super) fn declarations<'a>(
        &mut self,
        layers: &'a [Layer<'w>],
        name: Name,
    ) -> Vec<Found<'a, 'w>> {
        let mut all = Vec::new();
        for layer in layers {
            let file = layer.decl.file;
            let bindings = layer.decl.members().map(|scope| scope.get().named(name));
            let is_foreign = layer.decl.get().kind == DeclKind::Extension && file != self.file;
            for binding in bindings.unwrap_or_default() {
                if let Expr::Decl(id) = file.facts()[binding.value]
                    && !(is_foreign && is_private(file.decl(id)))
                {
                    all.push(Found {
                        member: file.decl(id),
                        space: binding.space,
                        layer,
                        standing: self.standing(layer),
                        meets: None,
                    });
                }
            }
        }
        if !self.guard.may_scan(all.len()) {
            all.clear();
        }
        all
    }

    /// Drops what the receiver cannot have, and puts first what is made for it.
    fn check_conditions(&mut self, all: &mut Vec<Found<'_, 'w>>, receiver: &Ty<'w>) {
        let name = CONDITIONS.into();
        for one in all.iter_mut() {
            let conditions = self.own_member(one.layer.decl, name, Space::DATA).ty;
            let subst = callable(*one, receiver).subst;
            if let Ty::Tuple(pairs) = self.substitute(&conditions, &subst) {
                let fits = pairs.iter().map(|pair| match pair {
                    Ty::Tuple(pair) => self.is_assignable(&pair[1], &pair[0]),
                    _ => Fit::Maybe,
                });
                one.meets = fits.min();
            }
        }
        if all.iter().any(|one| one.meets != Some(Fit::No)) {
            all.retain(|one| one.meets != Some(Fit::No));
        }
        all.sort_by_key(|one| one.meets != Some(Fit::Yes));
    }

    pub(super) fn standing(&mut self, layer: &Layer<'w>) -> Standing {
        let is_interface = |decl: DeclRef<'w>| decl.get().kind == DeclKind::Interface;
        match layer.decl.get().kind {
            DeclKind::Interface if layer.decl.file.is_prelude() => Standing::Default,
            DeclKind::Interface => Standing::Requirement,
            DeclKind::Extension => match self.own_type(layer.decl) {
                Ty::Instance(extended, _) if is_interface(extended) => Standing::Default,
                _ => Standing::Concrete,
            },
            _ => Standing::Concrete,
        }
    }

    fn found_value(
        &mut self,
        found: Found<'_, 'w>,
        layers: &[Layer<'w>],
        wanted: Wanted<'_, 'w>,
    ) -> Value<'w> {
        let Found { member, layer, .. } = found;
        if member.get().kind == DeclKind::TypeParameter {
            // An interface that stands for itself has been given nothing.
            let is_given =
                |ty: &&Ty<'w>| found.standing == Standing::Concrete || **ty != Ty::Var(member);
            let given = layers.iter().find_map(|layer| layer.subst.get(member));
            let open = || Ty::Projection(Rc::new(wanted.receiver.clone()), wanted.name);
            let given = given.filter(is_given).cloned();
            let ty = given
                .or_else(|| self.implied_type(layers, wanted))
                .unwrap_or_else(open);
            return Value::named(ty.as_value(), member);
        }
        let declared = self.declared(member).ty.or_unknown();
        let subst = layer.subst.or([(layer.decl, wanted.receiver.clone())]);
        Value::named(self.substitute(&declared, &subst), member)
    }

    fn visible_overloads(
        &mut self,
        all: &[Found<'_, 'w>],
        wanted: Wanted<'_, 'w>,
        is_concrete: bool,
    ) -> Value<'w> {
        let mut kept: Vec<(Found<'_, 'w>, Callable<'w>)> = Vec::new();
        for &found in all.iter().filter(|one| one.space == Space::FUNCTION) {
            let mut method = callable(found, wanted.receiver);
            method.tier = if is_concrete {
                found.standing as u32
            } else {
                0
            };
            let mut nearer = kept.iter();
            let is_hidden = nearer.any(|(other, hider)| {
                // What one type declares in several places is told apart by constraints.
                let is_sibling = other.standing == found.standing
                    && other.layer.decl.get().name == found.layer.decl.get().name
                    && (other.meets, found.meets) != (Some(Fit::Yes), None);
                let is_witnessed = is_concrete && found.standing == Standing::Requirement;
                // A prelude's types are rough, so only its labels count.
                let is_refined = method.decl.file.is_prelude()
                    && (hider.decl.file.is_prelude() || labels(hider).any(|it| it.is_some()));
                !is_sibling
                    && labels(hider).eq(labels(&method))
                    && (is_witnessed || is_refined || self.same_parameters(hider, &method))
            });
            if !is_hidden {
                kept.push((found, method));
            }
        }
        Value::functions(kept.into_iter().map(|(_, method)| method).collect())
    }
}

pub(super) fn callable<'w>(found: Found<'_, 'w>, receiver: &Ty<'w>) -> Callable<'w> {
    let layer = found.layer;
    Callable::new(
        found.member,
        layer.subst.or([(layer.decl, receiver.clone())]),
    )
}

pub(super) fn labels<'w>(method: &Callable<'w>) -> impl Iterator<Item = Option<Name>> + use<'w> {
    let parameters = method.parameters().iter();
    parameters.map(|one| one.label_only.then_some(one.name))
}
