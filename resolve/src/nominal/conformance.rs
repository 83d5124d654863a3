//! Members where types conform to interfaces, and extensions add to both.
//!
//! An interface's own members are *requirements*, and those of its extensions are *defaults*. A
//! concrete type's member comes before a default, and is the *witness* of a requirement that it
//! matches. A value that is only known to conform has the requirement first.

use std::rc::Rc;

use rkg_graph::{
    DeclId, DeclKind, Expr, ExprId, Key, Name, Space, SymbolFacts, SymbolId, SymbolKind,
};

use super::inherited::is_private;
use crate::SourceFile;
use crate::evaluate::Evaluator;
use crate::lineage::{Layer, Lineage, could_be_same};
use crate::members::Wanted;
use crate::ty::{Callable, Origin, Subst, Ty, Value};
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
struct Found<'a, 'w> {
    member: DeclRef<'w>,
    space: Space,
    layer: &'a Layer<'w>,
    standing: Standing,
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

    fn declarations<'a>(&mut self, layers: &'a [Layer<'w>], name: Name) -> Vec<Found<'a, 'w>> {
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
                    });
                }
            }
        }
        if !self.guard.may_scan(all.len()) {
            all.clear();
        }
        all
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

    /// An associated type that a concrete type does not name: the type of its witness to a
    /// requirement that has the associated type.
    fn implied_type(&mut self, layers: &[Layer<'w>], wanted: Wanted<'_, 'w>) -> Option<Ty<'w>> {
        if self.standing(&layers[0]) != Standing::Concrete {
            return None;
        }
        let is_wanted = |member: DeclRef<'w>| {
            let facts = member.file.facts();
            matches!(facts[type_or_result(member)], Expr::Instance(named)
                if matches!(facts[named], Expr::Name { name, .. } if name == wanted.name))
        };
        let interfaces = layers.iter().map(|layer| layer.decl);
        for interface in interfaces.filter(|decl| decl.get().kind == DeclKind::Interface) {
            for binding in &interface.members()?.get().bindings {
                let Expr::Decl(id) = interface.file.facts()[binding.value] else {
                    continue;
                };
                let required = Callable::new(interface.file.decl(id), Subst::default());
                if !is_wanted(required.decl) {
                    continue;
                }
                let mut witnesses = self.declarations(layers, binding.name);
                witnesses.retain(|one| {
                    one.standing == Standing::Concrete
                        && one.space == binding.space
                        && labels(&callable(*one, wanted.receiver)).eq(labels(&required))
                });
                if let [only] = witnesses[..]
                    && !is_wanted(only.member)
                {
                    let witness = callable(only, wanted.receiver);
                    return Some(self.in_callable(&witness, type_or_result(only.member)));
                }
            }
        }
        None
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
                    && other.layer.decl.get().name == found.layer.decl.get().name;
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
        Value {
            origin: Origin::Decls(kept.iter().map(|(found, _)| found.member).collect()),
            ty: Ty::Function(kept.into_iter().map(|(_, method)| method).collect()),
        }
    }

    /// The superclass's member that `member` overrides, or else the requirements that it meets.
    /// `None` stands for a library's.
    pub fn witnessed(&mut self, member: DeclRef<'w>, owner: DeclRef<'w>) -> Vec<Option<SymbolId>> {
        let receiver = Ty::Var(owner);
        let lineage = self.lineage(&receiver);
        let all = self.declarations(&lineage.layers, member.get().name);
        let Some(own) = all.iter().find(|one| one.member == member) else {
            return Vec::new();
        };
        let mine = callable(*own, &receiver);
        let mut targets = Vec::new();
        for &other in all.iter().filter(|one| one.space == own.space) {
            let is_above = match other.standing {
                Standing::Requirement => other.layer.decl != owner,
                Standing::Default => other.member.file.is_prelude(),
                Standing::Concrete => {
                    own.standing == Standing::Concrete && other.layer.distance > own.layer.distance
                }
            };
            let theirs = callable(other, &receiver);
            if is_above
                && other.member.get().is_static == member.get().is_static
                && !is_private(other.member)
                && self.could_override(&mine, &theirs)
            {
                if other.standing == Standing::Concrete {
                    return vec![other.member.target()];
                }
                targets.push(other.member.target());
            }
        }
        targets
    }

    fn could_override(&mut self, one: &Callable<'w>, other: &Callable<'w>) -> bool {
        labels(one).eq(labels(other)) && {
            let (mine, theirs) = (self.parameter_types(one), self.parameter_types(other));
            let mut pairs = mine.iter().zip(&theirs);
            pairs.all(|(one, other)| could_be_same(one, other))
        }
    }

    /// Whether a value with this lineage may have a member `name` from an extension of a library's
    /// type: because its own type is unknown, or because it may be a subtype of that one.
    pub fn may_have_addition(&mut self, lineage: &Lineage<'w>, name: Name) -> bool {
        let is_unnamed = matches!(lineage.opaque[..], [Ty::External(it)] if it.name.is_empty());
        self.has_conformance()
            && !lineage.opaque.is_empty()
            && !self.library_additions(name, !is_unnamed).is_empty()
    }

    /// The members called `name` that the repository adds to libraries' types, or only to those
    /// that may have subtypes.
    pub(super) fn library_additions(&mut self, name: Name, only_open: bool) -> Vec<DeclRef<'w>> {
        let rules = self.rules(self.file.language);
        let mut added = Vec::new();
        for path in self.reader.provider_paths(added_member_key(name)) {
            let is_seen = rules.sees_extensions(&mut self.reader, self.file, path);
            let file = is_seen.then(|| self.reader.file(&path)).flatten();
            for member in file.into_iter().flat_map(|file| file.decls()) {
                if member.get().name == name
                    && (member.file == self.file || !is_private(member))
                    && self.extends_library(member)
                    && (!only_open || self.extends_open_type(member))
                {
                    added.push(member);
                }
            }
        }
        added
    }

    fn extends_open_type(&mut self, member: DeclRef<'w>) -> bool {
        match member.owner().map(|owner| self.own_type(owner)) {
            Some(Ty::Instance(extended, _)) => {
                let is_class = |it: &SymbolFacts| it.kind == SymbolKind::Class;
                extended.get().kind == DeclKind::Interface
                    || extended.symbol().is_some_and(is_class)
            }
            _ => true,
        }
    }

    /// Whether this is a member of the repository's that an extension adds to a library's type.
    pub(super) fn extends_library(&mut self, member: DeclRef<'w>) -> bool {
        let owner = member.owner();
        let extension = owner.filter(|owner| owner.get().kind == DeclKind::Extension);
        extension.is_some_and(|extension| match self.own_type(extension) {
            Ty::Instance(extended, _) => extended.file.is_prelude(),
            _ => true,
        })
    }
}

/// The keys of the members that the file's extensions add.
pub(crate) fn provided_keys(file: &SourceFile) -> impl Iterator<Item = Key> {
    let facts = &file.facts;
    let is_extension = |owner: DeclId| facts[owner].kind == DeclKind::Extension;
    let members = facts.decls.iter();
    let added = members.filter(move |decl| decl.owner.is_some_and(is_extension));
    added.map(|member| added_member_key(member.name))
}

fn added_member_key(name: Name) -> Key {
    Key::new("added member", &[&name])
}

fn type_or_result(member: DeclRef<'_>) -> ExprId {
    let signature = member.get().signature.as_ref();
    signature.map_or(member.get().value, |it| it.result)
}

fn callable<'w>(found: Found<'_, 'w>, receiver: &Ty<'w>) -> Callable<'w> {
    let layer = found.layer;
    Callable::new(
        found.member,
        layer.subst.or([(layer.decl, receiver.clone())]),
    )
}

fn labels<'w>(method: &Callable<'w>) -> impl Iterator<Item = Option<Name>> + use<'w> {
    let parameters = method.parameters().iter();
    parameters.map(|one| one.label_only.then_some(one.name))
}
