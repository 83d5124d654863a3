//! Choosing among overloads: by the number and labels of the arguments, then by their types.

use rkg_graph::DeclKind;

use crate::calls::{Call, Callee, Selection};
use crate::evaluate::Evaluator;
use crate::lineage::could_be_same;
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Subst, Ty};

/// Keeps those that pass the test, unless none does.
pub(crate) fn prefer<'w>(overloads: &mut Vec<Callee<'w>>, test: impl Fn(&Callee<'w>) -> bool) {
    if overloads.iter().any(&test) {
        overloads.retain(test);
    }
}

/// How well an argument fits a parameter. Lower is better, and `None` is not at all.
type Cost = Option<u32>;

const EXACT: Cost = Some(0);
/// An unknown argument fits everything equally, so it decides nothing.
const UNDECIDED: Cost = Some(40);
/// A parameter that takes anything loses to one that names a supertype.
const ANYTHING: Cost = Some(50);
/// Nothing shows that it fits, but there are supertypes that cannot be seen.
const DOUBTFUL: Cost = Some(500);

impl<'w> Evaluator<'w> {
    /// Adds to `selection` the overload that the call runs.
    pub fn choose_overload(
        &mut self,
        mut overloads: Vec<Callee<'w>>,
        call: Call<'w>,
        selection: &mut Selection<'w>,
    ) {
        if overloads.len() > 1 {
            let fits = |one: &Callee<'w>| pair_arguments(&one.callable, call.arguments).complete;
            prefer(&mut overloads, fits);
        }
        if overloads.len() > 1 {
            let costs = overloads.iter().map(|one| self.cost(&one.callable, call));
            let costs: Vec<Cost> = costs.collect();
            if let Some(best) = costs.iter().flatten().min() {
                let mut costs = costs.iter();
                overloads.retain(|_| costs.next() == Some(&Some(*best)));
            }
        }

        // Among the signatures of one function, the first that fits is the one.
        let declaration = |one: &Callee<'w>| {
            let decl = one.callable.decl;
            (decl.file, decl.get().symbol)
        };
        overloads.dedup_by_key(|one| declaration(one));
        // Twins for different platforms take the same parameters, and the call runs each of them.
        if let [first, others @ ..] = overloads.as_slice()
            && !others.is_empty()
        {
            let parameters = self.parameter_types(&first.callable);
            let mut others = others.iter();
            selection.ambiguous |= others.any(|other| {
                let theirs = self.parameter_types(&other.callable);
                !same_names(&parameters, &theirs)
                    || self.are_rivals(first.callable.decl, other.callable.decl)
            });
        }
        selection.callees.extend(overloads);
    }

    pub fn parameter_types(&mut self, callable: &Callable<'w>) -> Vec<Ty<'w>> {
        let parameters = callable.declared().iter();
        parameters
            .map(|parameter| self.in_callable(callable, parameter.value))
            .collect()
    }

    /// Whether the arguments fit, if their types are known well enough to say.
    pub fn arguments_fit(&mut self, callable: &Callable<'w>, call: Call<'w>) -> Option<bool> {
        match self.cost(callable, call) {
            None => Some(false),
            cost => (cost < UNDECIDED).then_some(true),
        }
    }

    fn cost(&mut self, callable: &Callable<'w>, call: Call<'w>) -> Cost {
        let pairing = pair_arguments(callable, call.arguments);
        let mut total = 0;
        for (index, parameter) in pairing.parameters.iter().enumerate() {
            if let Some(parameter) = parameter {
                let wanted = self.in_callable(callable, parameter.value);
                total += match call.lambda(index) {
                    Some(_) => self.function_fit(&wanted),
                    None => {
                        let actual = self.ty(call.file, call.arguments[index].value);
                        self.fit(&wanted, &actual)
                    }
                }?;
            }
        }
        Some(total)
    }

    fn fit(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Cost {
        let fit = self.guarded(|this| match (wanted, actual) {
            (_, Ty::Missing | Ty::Unknown) => UNDECIDED,
            (_, Ty::External(foreign)) if foreign.name.is_empty() => this.library_fit(wanted),
            _ if wanted == actual => EXACT,
            (_, Ty::Null) => UNDECIDED,
            (Ty::Null, _) => None,
            (_, Ty::Union(parts)) => parts.iter().filter_map(|one| this.fit(wanted, one)).max(),
            (Ty::Union(parts), _) => parts.iter().filter_map(|one| this.fit(one, actual)).min(),
            (Ty::Intersection(parts), _) => this.fit_all(parts, actual),
            (Ty::Var(var), _) if var.get().kind == DeclKind::TypeParameter => {
                let bounds = this.bases(*var, &Subst::default());
                this.fit_all(&bounds, actual)
            }
            (Ty::Missing | Ty::Unknown | Ty::Projection(..), _) => ANYTHING,
            (_, Ty::Function(_)) => this.function_fit(wanted),
            (Ty::Function(_), _) => ANYTHING.filter(|_| !this.overloads_of(actual).is_empty()),
            (Ty::Type(wanted), Ty::Type(actual)) => this.fit(wanted, actual),
            (Ty::Tuple(wanted), Ty::Tuple(actual)) => {
                EXACT.filter(|_| wanted.len() == actual.len())
            }
            _ => this.subtype_fit(wanted, actual),
        });
        fit.unwrap_or(UNDECIDED)
    }

    fn fit_all(&mut self, bounds: &[Ty<'w>], actual: &Ty<'w>) -> Cost {
        let mut worst = ANYTHING;
        for bound in bounds {
            worst = worst.max(Some(self.fit(bound, actual)?));
        }
        worst
    }

    /// How well something unnamed from a library fits: anywhere but in one of our own types.
    fn library_fit(&mut self, wanted: &Ty<'w>) -> Cost {
        match wanted {
            Ty::Instance(decl, _) if decl.get().kind == DeclKind::Type => {
                UNDECIDED.filter(|_| decl.file.is_prelude())
            }
            _ => UNDECIDED,
        }
    }

    fn function_fit(&mut self, wanted: &Ty<'w>) -> Cost {
        if !self.overloads_of(wanted).is_empty() {
            return EXACT;
        }
        let is_closed = |one: &Ty<'w>| matches!(one, Ty::Instance(..) | Ty::Tuple(_) | Ty::Null);
        ANYTHING.filter(|_| !wanted.alternatives().iter().all(is_closed))
    }

    fn subtype_fit(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Cost {
        let lineage = self.lineage(actual);
        match wanted {
            Ty::Instance(decl, _) => {
                if let Some(layer) = lineage.layer(*decl) {
                    let same = could_be_same(wanted, &Ty::Instance(*decl, layer.subst.clone()));
                    return Some(layer.distance + u32::from(!same) * 10);
                }
                if Some(decl.get().name.as_str()) == self.semantics().root_type {
                    return ANYTHING;
                }
                // An interface may be met by shape alone.
                let unseen = decl.get().kind != DeclKind::Type
                    || lineage.has_unknown_base()
                    || decl.file.is_prelude() && !lineage.opaque.is_empty();
                DOUBTFUL.filter(|_| unseen)
            }
            Ty::External(_) if lineage.opaque.iter().any(|base| same_name(base, wanted)) => {
                Some(u32::from(!lineage.layers.is_empty()))
            }
            Ty::External(_) => DOUBTFUL,
            _ => DOUBTFUL.filter(|_| !lineage.opaque.is_empty()),
        }
    }
}

/// Whether two lists of types are spelt alike, though each may name its own declarations.
fn same_names<'w>(one: &[Ty<'w>], other: &[Ty<'w>]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| same_name(a, b))
}

fn same_name<'w>(one: &Ty<'w>, other: &Ty<'w>) -> bool {
    match (one, other) {
        (Ty::Instance(one, _), Ty::Instance(other, _)) => one.get().name == other.get().name,
        (Ty::External(one), Ty::External(other)) => one.name == other.name,
        (Ty::Union(twins), single @ Ty::Instance(..))
        | (single @ Ty::Instance(..), Ty::Union(twins)) => {
            twins.iter().all(|twin| same_name(twin, single))
        }
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}
