//! Choosing the overload whose arguments need the fewest conversions: [`Ranking::ByConversions`].
//!
//! Nothing is more specific than anything else here, since no class inherits from another. What is
//! written between square brackets are arguments too, which may be values as well as types.
//!
//! [`Ranking::ByConversions`]: super::Ranking::ByConversions

use rkg_graph::{Argument, DeclKind, Expr, ExprId, Name, Space};

use super::Fit;
use super::markers::PARAMETERS;
use crate::calls::{Call, Callee, Route, Selection};
use crate::evaluate::Evaluator;
use crate::overloads::prefer;
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Foreign, Ty};
use crate::world::DeclRef;

/// The cost of a literal's becoming the type that a variable would give it.
const STORING: u32 = 1;
const CONVERTING: u32 = 2;

/// An overload that the arguments may fit.
struct Contender<'w> {
    callee: Callee<'w>,
    /// One for each argument, then one for each that is between square brackets.
    costs: Vec<(Ty<'w>, Cost)>,
    /// What decides between overloads that cost the same. Less is better.
    drawbacks: (bool, usize, bool),
}

/// What it takes to pass one argument, as far as its type is known.
#[derive(Clone, Copy)]
struct Cost {
    least: u32,
    /// `None` if it may not fit at all.
    most: Option<u32>,
    /// False if it is only known to be the right generic type, and not with which arguments.
    is_sure: bool,
}

impl Cost {
    fn exactly(cost: u32) -> Cost {
        Cost {
            least: cost,
            most: Some(cost),
            is_sure: true,
        }
    }

    fn at_least(least: u32) -> Cost {
        Cost {
            least,
            most: None,
            is_sure: false,
        }
    }

    fn likely(cost: u32) -> Cost {
        Cost {
            is_sure: false,
            ..Cost::exactly(cost)
        }
    }
}

impl<'w> Evaluator<'w> {
    /// Adds to `selection` the overloads that the call may run.
    pub(super) fn choose_by_conversions(
        &mut self,
        mut overloads: Vec<Callee<'w>>,
        call: Call<'w>,
        selection: &mut Selection<'w>,
    ) {
        let pairs = |one: &Callee<'w>| pair_arguments(&one.callable, call.arguments).complete;
        if overloads.iter().any(pairs) {
            overloads.retain(pairs);
        } else {
            prefer(&mut overloads, |one| !is_library(one));
        }
        if overloads.len() > 1 && self.guard.may_scan(overloads.len().pow(2)) {
            let contenders = overloads.iter().filter_map(|it| self.contender(it, call));
            let mut contenders: Vec<_> = contenders.collect();
            if contenders.iter().any(Contender::is_implementation) {
                contenders.retain(|one| !one.is_requirement());
            }
            let is_beaten = |one| contenders.iter().any(|other| other.beats(one));
            let best = contenders.iter().filter(|one| !is_beaten(one));
            let best: Vec<_> = best.map(|one| one.callee.clone()).collect();
            // A call that fits nothing is broken, and still means what it named.
            if !best.is_empty() {
                overloads = best;
            }
        }
        // A prelude has first what an argument of no known type should get.
        if overloads.iter().all(is_library) {
            overloads.truncate(1);
        }
        selection.ambiguous |= overloads.len() > 1;
        selection.callees.extend(overloads);
    }

    fn contender(&mut self, callee: &Callee<'w>, call: Call<'w>) -> Option<Contender<'w>> {
        let callable = &callee.callable;
        let mut costs = self.costs(callable, call.arguments, |this, wanted, argument| {
            let actual = this.ty(call.file, argument);
            this.cost_of_value(wanted, &actual)
        })?;

        // Those after the name of a type are the type's, and the same for all its constructors.
        let bracketed = match (&call.file.facts()[call.callee], &callee.route) {
            (Expr::Apply { arguments, .. }, Route::Direct) => &arguments[..],
            _ => &[],
        };
        let member = PARAMETERS.into();
        match self
            .own_member(callable.decl, member, Space::FUNCTION)
            .decls()
        {
            [list] => {
                let list = Callable::new(*list, callable.subst.clone());
                costs.extend(self.costs(&list, bracketed, |this, wanted, argument| {
                    let (actual, is_type) = this.bracketed(call, argument);
                    match this.cost_of_value(wanted, &actual) {
                        // The compiler grants some interfaces without their being listed.
                        None if is_type && is_interface(wanted) => Some(Cost::at_least(0)),
                        cost => cost,
                    }
                })?);
            }
            _ if bracketed.is_empty() => {}
            _ => return None,
        }

        let decl = callable.decl.get();
        let unwritten = costs.iter().map(|(wanted, _)| open_parameters(wanted));
        let generality = decl.type_parameters.len() + unwritten.sum::<usize>();
        Some(Contender {
            callee: callee.clone(),
            costs,
            drawbacks: (callable.is_variadic(), generality, decl.is_static),
        })
    }

    /// For each argument, the type that is wanted and its cost. `None` if one does not fit.
    fn costs(
        &mut self,
        callable: &Callable<'w>,
        arguments: &[Argument],
        cost: impl Fn(&mut Self, &Ty<'w>, ExprId) -> Option<Cost>,
    ) -> Option<Vec<(Ty<'w>, Cost)>> {
        let pairing = pair_arguments(callable, arguments);
        let mut costs = pairing.complete.then(Vec::new)?;
        for (parameter, argument) in pairing.parameters.iter().zip(arguments) {
            costs.push(match parameter {
                Some(parameter) => {
                    let wanted = self.in_callable(callable, parameter.value);
                    let wanted = self.ranked(wanted);
                    let cost = cost(self, &wanted, argument.value)?;
                    (wanted, cost)
                }
                None => (Ty::Unknown, Cost::at_least(0)),
            });
        }
        Some(costs)
    }

    /// The type of a value between square brackets, or a type there and that it is one.
    fn bracketed(&mut self, call: Call<'w>, argument: ExprId) -> (Ty<'w>, bool) {
        match call.file.facts()[argument] {
            Expr::Instance(written) => match self.ty(call.file, written) {
                Ty::Type(instance) => ((*instance).clone(), true),
                value => (value, false),
            },
            _ => (self.ty(call.file, argument), true),
        }
    }

    fn cost_of_value(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Option<Cost> {
        let stored = self.converted(actual);
        let is_itself = stored.is_none() || named_type(wanted) == named_type(actual);
        let (plain, cost) = match &stored {
            Some(stored) if !is_itself => (stored, STORING),
            _ => (actual, 0),
        };
        let fit = match self.fit_as_it_is(wanted, plain) {
            Fit::Yes if is_function_type(wanted) => return Some(Cost::likely(cost)),
            Fit::Yes => return Some(Cost::exactly(cost)),
            fit => fit,
        };
        if named_type(wanted).is_some() && named_type(wanted) == named_type(plain) {
            // The elements of a display become whatever is wanted of them.
            let is_display = plain.any(&mut |part| self.converted(part).is_some());
            if fit == Fit::Maybe || is_display {
                return Some(Cost::likely(cost));
            }
        }

        let sources = std::iter::once(actual).chain(&stored);
        let conversion = sources.map(|it| self.converts_to(wanted, it)).max();
        let least = if fit == Fit::Maybe { cost } else { CONVERTING };
        match conversion {
            Some(Fit::Yes) => Some(Cost {
                least,
                ..Cost::exactly(CONVERTING)
            }),
            // A library's type has conversions, and other names, that cannot be seen.
            Some(Fit::No) if fit == Fit::No && !is_foreign(wanted) && !is_foreign(actual) => None,
            _ => Some(Cost::at_least(least)),
        }
    }

    fn fit_as_it_is(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        match (wanted, actual) {
            (Ty::Function(wanted), Ty::Function(overloads)) => {
                let mut overloads = overloads.iter();
                Fit::certain(overloads.any(|one| self.has_shape_of(&wanted[0], one)))
            }
            (_, Ty::Null) => {
                let void = Some(self.nominal().void_type);
                let nothing = self.builtin_instance(self.file.language, void, None);
                self.is_assignable(wanted, &nothing)
            }
            (Ty::Tuple(wanted), Ty::Tuple(parts)) if wanted.len() == parts.len() => {
                let mut pairs = wanted.iter().zip(parts.iter());
                let fits = self.guarded(|this| {
                    pairs.all(|(wanted, part)| this.cost_of_value(wanted, part).is_some())
                });
                fits.map_or(Fit::Maybe, Fit::certain)
            }
            // A library's constant or function is known only by its own name.
            (_, Ty::External(foreign)) if !is_type_name(&foreign.name) => {
                let unnamed = Ty::External(Foreign {
                    name: Name::default(),
                    ..*foreign
                });
                self.is_assignable(wanted, &unnamed)
            }
            _ => self.is_assignable(wanted, actual),
        }
    }

    /// Whether two functions take and give the same types, their type arguments aside.
    fn has_shape_of(&mut self, wanted: &Callable<'w>, actual: &Callable<'w>) -> bool {
        let mut shape = |callable: &Callable<'w>| {
            let mut types = self.parameter_types(callable);
            let result = callable.signature().map(|it| it.result);
            types.extend(result.map(|result| self.in_callable(callable, result)));
            types.iter().map(named_type).collect::<Vec<_>>()
        };
        let (wanted, actual) = (shape(wanted), shape(actual));
        let mut pairs = wanted.iter().zip(&actual);
        wanted.len() == actual.len()
            && pairs.all(|(one, other)| one.is_none() || other.is_none() || one == other)
    }
}

impl Contender<'_> {
    fn is_implementation(&self) -> bool {
        let decl = self.callee.callable.decl;
        let owner = decl.owner().map(|owner| owner.get().kind);
        !decl.file.is_prelude() && matches!(owner, Some(DeclKind::Type | DeclKind::Extension))
    }

    /// Whether an interface asks for it, so that it runs only as a type has implemented it.
    fn is_requirement(&self) -> bool {
        self.callee.callable.decl.get().is_abstract
    }

    /// Whether it applies whenever `other` does, and is then the better.
    fn beats(&self, other: &Self) -> bool {
        let pairs = self.costs.iter().zip(&other.costs);
        let (mut most, mut least, mut is_sure) = (0, 0, true);
        for ((wanted, mine), (rival, theirs)) in pairs {
            if wanted != rival {
                let Some(cost) = mine.most else { return false };
                most += cost;
                least += theirs.least;
                is_sure &= mine.is_sure;
            }
        }
        most < least || most == least && is_sure && self.drawbacks < other.drawbacks
    }
}

fn is_library(callee: &Callee<'_>) -> bool {
    callee.callable.decl.file.is_prelude()
}

/// The declaration of a type that is neither an interface nor a type parameter.
fn named_type<'w>(ty: &Ty<'w>) -> Option<DeclRef<'w>> {
    match ty {
        Ty::Instance(decl, _) | Ty::Var(decl) if decl.get().kind == DeclKind::Type => Some(*decl),
        _ => None,
    }
}

/// How many of a generic type's parameters are left to be inferred, or are not known.
fn open_parameters(ty: &Ty<'_>) -> usize {
    let Ty::Instance(decl, subst) = ty else {
        return 0;
    };
    let given = subst.entries().iter().filter(|(_, it)| it.is_known());
    decl.get()
        .type_parameters
        .len()
        .saturating_sub(given.count())
}

fn is_interface(ty: &Ty<'_>) -> bool {
    match ty {
        Ty::Instance(decl, _) => decl.get().kind == DeclKind::Interface,
        other => matches!(other, Ty::Intersection(_)),
    }
}

fn is_function_type(ty: &Ty<'_>) -> bool {
    matches!(ty, Ty::Function(_))
}

fn is_foreign(ty: &Ty<'_>) -> bool {
    matches!(ty, Ty::External(foreign) if !foreign.name.is_empty())
}

fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
