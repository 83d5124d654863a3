//! A type's lineage: every declaration that gives it members, in the order that they are searched.

use std::rc::Rc;

use rkg_graph::{DeclKind, ExprId, Name, Space};
use rustc_hash::FxHashMap;

use crate::evaluate::Evaluator;
use crate::memo::Guard;
use crate::ty::{Subst, Ty};
use crate::world::DeclRef;

/// How many steps of inheritance are followed. What lies further up counts as an unknown base.
const MAX_DISTANCE: u32 = 64;

#[derive(Debug, Default)]
pub(crate) struct Lineage<'w> {
    /// The type, its extensions, then its supertypes.
    pub layers: Vec<Layer<'w>>,
    /// The supertypes that have no declaration: a library's, unknown ones, and function types.
    pub opaque: Vec<Ty<'w>>,
    /// The parts of the tuple that the type is a subtype of, if it is.
    pub tuple: Option<Rc<[Ty<'w>]>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Layer<'w> {
    pub decl: DeclRef<'w>,
    pub subst: Subst<'w>,
    /// How many steps of inheritance lead to it.
    pub distance: u32,
}

impl<'w> Lineage<'w> {
    pub fn layer(&self, decl: DeclRef<'w>) -> Option<&Layer<'w>> {
        self.layers.iter().find(|layer| layer.decl == decl)
    }

    pub fn has_unknown_base(&self) -> bool {
        self.opaque.contains(&Ty::Unknown)
    }

    /// Whether a library may give the type members that cannot be seen here.
    pub fn has_library_base(&self) -> bool {
        let mut layers = self.layers.iter();
        self.opaque.iter().any(Ty::is_known) || layers.any(|layer| layer.decl.file.is_prelude())
    }
}

impl<'w> Evaluator<'w> {
    pub fn lineage(&mut self, ty: &Ty<'w>) -> Rc<Lineage<'w>> {
        let trace = |this: &mut Self| Rc::new(this.trace_lineage(ty));
        self.memoised(|this| &mut this.lineages, ty.clone(), trace)
            .unwrap_or_default()
    }

    fn trace_lineage(&mut self, ty: &Ty<'w>) -> Lineage<'w> {
        let mut lineage = Lineage::default();
        let language = self.file.language;
        let mut bases = match ty {
            Ty::Instance(decl, subst) => {
                lineage.layers.push(Layer {
                    decl: *decl,
                    subst: subst.clone(),
                    distance: 0,
                });
                self.bases(*decl, subst)
            }
            Ty::Var(decl) if decl.get().kind != DeclKind::TypeParameter => {
                vec![self.own_type(*decl)]
            }
            Ty::Var(decl) => self.bounds(*decl, &Subst::default()),
            Ty::Projection(of, name) => self.projection_bounds(of, *name),
            Ty::Intersection(parts) => parts.to_vec(),
            Ty::Tuple(parts) => {
                lineage.tuple = Some(parts.clone());
                let element = Ty::union(parts.iter().cloned()).or_unknown();
                vec![self.builtin_instance(language, self.semantics().tuple_type, Some(element))]
            }
            Ty::External(_) | Ty::Function(_) => {
                lineage.opaque.push(ty.clone());
                Vec::new()
            }
            _ => {
                lineage.opaque.push(Ty::Unknown);
                Vec::new()
            }
        };

        if self.semantics().embedding
            && matches!(ty, Ty::Instance(decl, _) if decl.get().kind == DeclKind::Type)
        {
            // An embedded type may be declared once for each platform.
            bases = bases.iter().flat_map(Ty::alternatives).cloned().collect();
        }
        let extensions = self.extensions_of(ty);
        for layer in &extensions {
            bases.extend(self.bases(layer.decl, &layer.subst));
        }
        if self.has_conformance() {
            // An interface may be declared on each side of a condition.
            bases = bases.iter().flat_map(Ty::alternatives).cloned().collect();
        }
        lineage.layers.extend(extensions);
        self.inherit(&mut lineage, &bases);
        if self.semantics().embedding {
            self.take_underlying(&mut lineage, ty);
            lineage.layers.sort_by_key(|layer| layer.distance);
        }
        lineage
    }

    /// Gives a type that is defined from another all that the other has, but for its extensions.
    fn take_underlying(&mut self, lineage: &mut Lineage<'w>, ty: &Ty<'w>) {
        if let Ty::Instance(decl, subst) = ty
            && decl.get().kind == DeclKind::Type
            && decl.get().value != ExprId::UNKNOWN
        {
            let underlying = self.ty(decl.file, decl.get().value);
            let underlying = self.substitute(&underlying, subst);
            let is_kept = |layer: &&Layer<'w>| {
                layer.distance > 0 || layer.decl.get().kind != DeclKind::Extension
            };
            for twin in underlying.alternatives() {
                let inner = self.lineage(twin);
                if !self.guard.may_scan(inner.layers.len() + inner.opaque.len()) {
                    return;
                }
                let kept = inner.layers.iter().filter(is_kept);
                lineage.layers.extend(kept.cloned());
                lineage.opaque.extend(inner.opaque.iter().cloned());
            }
        }
    }

    /// Adds the lineages of `bases` to `lineage`.
    pub fn inherit(&mut self, lineage: &mut Lineage<'w>, bases: &[Ty<'w>]) {
        let inherited: Vec<_> = bases.iter().map(|base| self.lineage(base)).collect();
        for base in &inherited {
            if !self
                .guard
                .may_scan(base.opaque.len() * lineage.opaque.len())
            {
                return;
            }
            for opaque in &base.opaque {
                if !lineage.opaque.contains(opaque) {
                    lineage.opaque.push(opaque.clone());
                }
            }
            lineage.tuple = lineage.tuple.take().or(base.tuple.clone());
        }
        let mut orders: Vec<_> = inherited.iter().map(|base| &base.layers[..]).collect();
        if !self
            .guard
            .may_scan(orders.iter().map(|order| order.len()).sum())
        {
            return;
        }
        let mut layers = linearise(&mut orders, &mut self.guard);
        let all = layers.len();
        layers.retain(|layer| layer.distance <= MAX_DISTANCE);
        if layers.len() < all && !lineage.has_unknown_base() {
            lineage.opaque.push(Ty::Unknown);
        }
        lineage.layers.extend(layers);
    }

    pub fn bases(&mut self, decl: DeclRef<'w>, subst: &Subst<'w>) -> Vec<Ty<'w>> {
        let bases = match self.parts(decl) {
            Some(parts) => self.bases_of_parts(&parts),
            None => self.types(decl.file, &decl.get().bases),
        };
        let bases = bases.iter().map(|base| self.substitute(base, subst));
        bases.collect()
    }

    /// What is known of a type parameter: its bounds or, without any, its default or the root type.
    pub fn bounds(&mut self, parameter: DeclRef<'w>, subst: &Subst<'w>) -> Vec<Ty<'w>> {
        if parameter.get().bases.is_empty() {
            let semantics = self.semantics();
            if semantics.nominal.is_some() {
                return vec![self.builtin_instance(self.file.language, semantics.root_type, None)];
            }
            return vec![self.ty(parameter.file, parameter.get().value)];
        }
        self.bases(parameter, subst)
    }

    fn projection_bounds(&mut self, of: &Ty<'w>, name: Name) -> Vec<Ty<'w>> {
        let lineage = self.lineage(of);
        for layer in &lineage.layers {
            if let [associated] = self.own_member(layer.decl, name, Space::TYPE).decls() {
                return self.bounds(*associated, &layer.subst.or([(layer.decl, of.clone())]));
            }
        }
        vec![Ty::Unknown]
    }

    /// The type as its own members see it, with each type parameter standing for itself.
    pub fn own_type(&mut self, decl: DeclRef<'w>) -> Ty<'w> {
        if decl.get().kind == DeclKind::Extension {
            return self.ty(decl.file, decl.get().value);
        }
        let parameters = self.type_parameters(decl).into_iter();
        Ty::Instance(decl, parameters.map(|var| (var, Ty::Var(var))).collect())
    }
}

/// Whether two types can be one and the same, for all that is known of them.
pub(crate) fn could_be_same<'w>(one: &Ty<'w>, other: &Ty<'w>) -> bool {
    match (one, other) {
        (Ty::Instance(decl, subst), Ty::Instance(other_decl, other_subst)) => {
            let mut entries = subst.entries().iter();
            decl == other_decl
                && entries.all(|(var, ty)| {
                    let other = other_subst.get(*var);
                    other.is_none_or(|other| could_be_same(ty, other))
                })
        }
        (Ty::External(one), Ty::External(other)) => {
            one.name == other.name || one.name.is_empty() || other.name.is_empty()
        }
        (Ty::Instance(decl, _), Ty::External(foreign))
        | (Ty::External(foreign), Ty::Instance(decl, _)) => {
            foreign.name.is_empty() && decl.file.is_prelude()
        }
        (Ty::Tuple(one), Ty::Tuple(other)) => {
            let mut pairs = one.iter().zip(other.iter());
            one.len() == other.len() && pairs.all(|(one, other)| could_be_same(one, other))
        }
        (Ty::Tuple(_), Ty::Instance(decl, _)) | (Ty::Instance(decl, _), Ty::Tuple(_)) => {
            decl.file.is_prelude()
        }
        _ => true,
    }
}

/// Merges the orders of several bases so that a type comes before its supertypes, and otherwise
/// as written: Python's C3, which gives the right order for the other languages too.
fn linearise<'w>(mut orders: &mut [&[Layer<'w>]], guard: &mut Guard) -> Vec<Layer<'w>> {
    #[derive(Default)]
    struct Standing {
        /// How often it still comes after the head of an order.
        waiting: usize,
        merged_at: Option<usize>,
    }

    let mut standings: FxHashMap<DeclRef<'w>, Standing> = FxHashMap::default();
    for layer in orders.iter().flat_map(|order| order.iter().skip(1)) {
        standings.entry(layer.decl).or_default().waiting += 1;
    }
    let mut merged: Vec<Layer<'w>> = Vec::new();
    while let Some(first) = orders.first() {
        if first.is_empty() {
            orders = &mut orders[1..];
            continue;
        }
        let is_ready =
            |head: &Layer<'w>| standings.get(&head.decl).is_none_or(|it| it.waiting == 0);
        let ready = orders
            .iter()
            .position(|order| order.first().is_some_and(is_ready));
        if !guard.may_scan(ready.unwrap_or(orders.len())) {
            break;
        }
        let order = &mut orders[ready.unwrap_or(0)];
        let next = &order[0];
        *order = &order[1..];
        if let Some(head) = order.first() {
            standings.entry(head.decl).or_default().waiting -= 1;
        }
        let distance = next.distance + 1;
        match &mut standings.entry(next.decl).or_default().merged_at {
            Some(place) => merged[*place].distance = merged[*place].distance.min(distance),
            place @ None => {
                *place = Some(merged.len());
                merged.push(Layer {
                    distance,
                    ..next.clone()
                });
            }
        }
    }
    merged
}
