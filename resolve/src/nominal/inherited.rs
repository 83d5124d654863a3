//! What a type inherits: every overload that nothing nearer overrides, and nothing private.

use rkg_graph::{DeclKind, ExprId, Space, SymbolKind, Visibility};

use super::{Hiding, Ranking};
use crate::evaluate::Evaluator;
use crate::lineage::{Layer, Lineage, could_be_same};
use crate::members::{Wanted, keep_matching_side};
use crate::ty::{Callable, Subst, Ty, Value};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// The nearest field or type of the name in `layers`, or all the methods.
    pub fn nominal_member(&mut self, layers: &[Layer<'w>], wanted: Wanted<'_, 'w>) -> Value<'w> {
        // What a class declares wins over what an interface does, however far up the class is.
        let mut order: Vec<_> = layers.iter().enumerate().collect();
        let is_interface = |layer: &Layer<'w>| layer.decl.get().kind == DeclKind::Interface;
        order.sort_by_key(|(_, layer)| is_interface(layer));
        if self.nominal().explicit_interfaces && !layers.first().is_some_and(is_interface) {
            order.retain(|(_, layer)| !is_interface(layer));
        }

        let mut methods: Vec<Callable<'w>> = Vec::new();
        for (place, layer) in order {
            let mut own = self.own_member(layer.decl, wanted.name, wanted.space);
            let is_own = place == 0
                || layer.decl.get().kind == DeclKind::Extension
                    && layer.distance == layers[0].distance;
            let is_visible = |decl: DeclRef<'w>| is_own || is_inherited(decl);
            if !own.decls().iter().copied().any(is_visible) {
                continue;
            }
            let is_function = matches!(own.ty, Ty::Function(_));
            if self.ranking() != Ranking::Erased && (wanted.on_type || !is_function) {
                keep_matching_side(&mut own, wanted.on_type);
            }
            let subst = layer.subst.or([(layer.decl, wanted.receiver.clone())]);
            own.ty = self.substitute(&own.ty, &subst);
            let is_data = |decl: &DeclRef<'w>| decl.get().kind == DeclKind::Data;
            match &own.ty {
                Ty::Function(overloads) if !own.decls().iter().all(is_data) => {
                    let visible = overloads.iter().filter(|one| is_visible(one.decl));
                    self.add_unless_hidden(&mut methods, visible, layer.distance);
                }
                _ if methods.is_empty() => {
                    own.ty = self.as_field_of(wanted.receiver, wanted.name, own.ty);
                    return own;
                }
                _ => {}
            }
        }
        if methods.is_empty() {
            return Value::MISSING;
        }
        if let Ty::Function(universal) = self.root_method(wanted).ty {
            let beyond = layers.iter().map(|layer| layer.distance + 1).max();
            self.add_unless_hidden(&mut methods, universal.iter(), beyond.unwrap_or_default());
        }
        Value::functions(methods)
    }

    /// Whether a library may give the type members that no prelude lists.
    pub fn has_unlisted_members(&self, lineage: &Lineage<'w>) -> bool {
        let Some(nominal) = self.semantics().nominal else {
            return lineage.has_library_base();
        };
        let is_partial = |layer: &Layer<'w>| {
            let members = layer
                .decl
                .members()
                .filter(|_| layer.decl.file.is_prelude());
            members
                .is_some_and(|scope| scope.get().named(nominal.complete_member.into()).is_empty())
        };
        lineage.opaque.iter().any(Ty::is_known) || lineage.layers.iter().any(is_partial)
    }

    /// Whether nothing is known of a type but that it is the root, as when inference falls short.
    pub fn is_bare_root(&self, lineage: &Lineage<'w>) -> bool {
        let semantics = self.semantics();
        matches!(&lineage.layers[..], [only] if semantics.nominal.is_some()
            && self.ranking() != Ranking::Instantiated
            && only.decl.file.is_prelude()
            && Some(only.decl.get().name.as_str()) == semantics.root_type)
    }

    /// The methods of the wanted name that every instance has.
    pub(super) fn root_method(&mut self, wanted: Wanted<'_, 'w>) -> Value<'w> {
        match self.builtin_instance(self.file.language, self.semantics().root_type, None) {
            Ty::Instance(root, _) => self.own_member(root, wanted.name, wanted.space),
            _ => Value::MISSING,
        }
    }

    fn add_unless_hidden<'a>(
        &mut self,
        methods: &mut Vec<Callable<'w>>,
        inherited: impl Iterator<Item = &'a Callable<'w>>,
        distance: u32,
    ) where
        'w: 'a,
    {
        let nearer = methods.len();
        let tier = match self.nominal().hiding {
            Hiding::ByName if nearer > 0 => return,
            Hiding::ByFit => distance,
            _ => 0,
        };
        for method in inherited {
            let mut others = methods[..nearer].iter();
            match others.position(|other| self.same_parameters(other, method)) {
                Some(_) if is_in_interface(method.decl) => {}
                // An override competes from where the method was first declared.
                Some(overriding) => {
                    methods[overriding].tier = tier;
                    if method.declared().iter().any(|one| one.optional) {
                        methods[overriding].defaults_from = Some(method.decl);
                    }
                }
                None => methods.push(Callable {
                    tier,
                    ..method.clone()
                }),
            }
        }
    }

    /// The method of `base` that `method` overrides.
    pub fn overridden_in(&mut self, method: DeclRef<'w>, base: &Ty<'w>) -> Option<DeclRef<'w>> {
        let decl = method.get();
        if is_property(method) {
            let found = self.member(base, decl.name, Space::DATA);
            let mut inherited = found.decls().iter().copied();
            return inherited.find(|one| *one != method && is_property(*one));
        }
        if decl.kind != DeclKind::Function || decl.is_static || !is_inherited(method) {
            return None;
        }
        let wanted = Wanted::method(base, decl.name);
        let lineage = self.lineage(base);
        let Ty::Function(overloads) = self.nominal_member(&lineage.layers, wanted).ty else {
            return None;
        };
        let method = Callable::new(method, Subst::default());
        let mut inherited = overloads.iter().filter(|one| is_inherited(one.decl));
        let has_receiver = |one: &&Callable<'w>| {
            (one.decl.get().value == ExprId::UNKNOWN) == (decl.value == ExprId::UNKNOWN)
        };
        let read_only = self.nominal().read_only;
        let found = inherited
            .find(|one| (!read_only || has_receiver(one)) && self.same_parameters(&method, one))?
            .decl;
        (found != method.decl && self.is_virtual(found)).then_some(found)
    }

    fn is_virtual(&mut self, method: DeclRef<'w>) -> bool {
        if !self.nominal().explicit_virtuals || method.get().is_abstract {
            return true;
        }
        let bases = method
            .owner()
            .map(|owner| self.bases(owner, &Subst::default()));
        bases.iter().flatten().any(|base| {
            let overridden = self.guarded(|this| this.overridden_in(method, base));
            overridden.flatten().is_some()
        })
    }

    pub fn same_parameters(&mut self, one: &Callable<'w>, other: &Callable<'w>) -> bool {
        let labels = |method: &Callable<'w>| {
            let parameters = method.declared().iter();
            parameters.map(|one| one.label_only.then_some(one.name))
        };
        if !labels(one).eq(labels(other))
            || self.erased_parameters(one) != self.erased_parameters(other)
        {
            return false;
        }
        if self.ranking() == Ranking::Instantiated {
            return self.has_same_signature(one, other);
        }
        self.ranking() == Ranking::Erased || self.could_take_the_same(one, other)
    }

    pub(super) fn could_take_the_same(&mut self, one: &Callable<'w>, other: &Callable<'w>) -> bool {
        let (mine, theirs) = (self.parameter_types(one), self.parameter_types(other));
        let mut pairs = mine.iter().zip(&theirs);
        pairs.all(|(one, other)| could_be_same(one, other))
    }

    /// A variadic parameter is given as the array that it is.
    fn erased_parameters(&mut self, method: &Callable<'w>) -> Vec<Ty<'w>> {
        let mut types = Vec::new();
        for parameter in method.declared() {
            let declared = self.in_callable(method, parameter.value);
            let erased = self.erased(&declared);
            types.push(match parameter.variadic {
                Some(_) => self.array_of(erased),
                None => erased,
            });
        }
        types
    }
}

pub(crate) fn is_private(decl: DeclRef<'_>) -> bool {
    decl.symbol()
        .is_some_and(|symbol| symbol.visibility == Visibility::File)
}

/// Whether it is data that a subtype can override.
fn is_property(decl: DeclRef<'_>) -> bool {
    let kind = decl.symbol().map(|symbol| symbol.kind);
    let is_instance_data = decl.get().kind == DeclKind::Data && !decl.get().is_static;
    is_instance_data && kind == Some(SymbolKind::Property) && !is_private(decl)
}

fn is_inherited(decl: DeclRef<'_>) -> bool {
    let is_static_method = decl.get().is_static && decl.get().kind == DeclKind::Function;
    !(is_private(decl) || is_in_interface(decl) && is_static_method)
}

fn is_in_interface(decl: DeclRef<'_>) -> bool {
    decl.owner().map(|owner| owner.get().kind) == Some(DeclKind::Interface)
}
