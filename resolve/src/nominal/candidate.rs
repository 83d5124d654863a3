//! An overload together with the arguments of one call: whether it applies, and how well.

use rkg_graph::{Argument, DeclKind, ExprId, Passing};

use super::read_only::unmarked;
use super::{Fit, Ranking};
use crate::calls::Callee;
use crate::evaluate::Evaluator;
use crate::pairing::{Pairing, pair_arguments};
use crate::ty::{Callable, Ty};

/// The ways of applying an overload. One that applies in an earlier way always wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Subtyping,
    Conversion,
    /// Only under [`Ranking::Erased`]. Elsewhere, being variadic merely loses a tie.
    Variadic,
}

pub(super) struct Candidate<'w> {
    pub callee: Callee<'w>,
    phase: Phase,
    /// One for each argument.
    matches: Vec<Match<'w>>,
    /// For an extension, the value that it is called on.
    receiver: Option<Match<'w>>,
    /// The type of each argument that a variadic parameter collects, if it collects them.
    element: Option<Ty<'w>>,
    /// How many optional parameters get no argument.
    defaults: usize,
}

struct Match<'w> {
    wanted: Ty<'w>,
    actual: Ty<'w>,
    fit: Fit,
}

/// An argument's type, and how it is passed.
pub(super) type Given<'w> = (Ty<'w>, Passing);

pub(super) fn pair_given<'w>(callable: &Callable<'w>, given: &[Given<'w>]) -> Pairing<'w> {
    let arguments = given.iter().map(|&(_, passing)| Argument {
        value: ExprId::UNKNOWN,
        passing,
    });
    pair_arguments(callable, &arguments.collect::<Vec<_>>())
}

impl<'w> Evaluator<'w> {
    /// The overload in the first phase in which the arguments may fit it.
    pub(super) fn applied(
        &mut self,
        callee: &Callee<'w>,
        given: &[Given<'w>],
    ) -> Option<Candidate<'w>> {
        let callable = &callee.callable;
        let pairing = pair_given(callable, given);
        if !pairing.complete {
            return None;
        }
        let declared = callable.declared();
        let variadic = declared.iter().find(|one| one.variadic.is_some());
        let paired = pairing.parameters.iter().flatten();
        let collected = paired.clone().filter(|one| one.variadic.is_some()).count();
        let fixed = declared.iter().filter(|one| one.variadic.is_none()).count();
        let defaults = fixed.saturating_sub(paired.count() - collected);

        // The one argument of a variadic parameter may be the array of them all.
        let mut ways = Vec::new();
        if variadic.is_none() || collected == 1 {
            ways.extend([(Phase::Subtyping, None), (Phase::Conversion, None)]);
        }
        match variadic {
            None => {}
            Some(_) if self.ranking() == Ranking::Erased => ways.push((Phase::Variadic, variadic)),
            Some(_) => ways.extend([(Phase::Subtyping, variadic), (Phase::Conversion, variadic)]),
        }

        for (phase, collector) in ways {
            let mut matches = Vec::new();
            for (parameter, (actual, _)) in pairing.parameters.iter().zip(given) {
                let Some(parameter) = parameter else {
                    matches.push(Match::unchecked());
                    continue;
                };
                let mut wanted = self.ranked_type(callable, parameter.value);
                if parameter.variadic.is_some() && collector.is_none() {
                    wanted = self.array_of(wanted);
                }
                let matched = self.matched(callable, wanted, actual, phase);
                if matched.fit == Fit::No {
                    break;
                }
                matches.push(matched);
            }
            if matches.len() == given.len() {
                let receiver = self.receiver_match(callable);
                let is_converted = receiver.as_ref().is_some_and(|it| {
                    it.fit == Fit::Yes && self.is_assignable(&it.wanted, &it.actual) == Fit::No
                });
                return Some(Candidate {
                    callee: callee.clone(),
                    phase: match is_converted {
                        true => phase.max(Phase::Conversion),
                        false => phase,
                    },
                    matches,
                    receiver,
                    element: collector.map(|one| self.ranked_type(callable, one.value)),
                    defaults,
                });
            }
        }
        None
    }

    /// A parameter's type, as overloads are compared by it.
    fn ranked_type(&mut self, callable: &Callable<'w>, declared: ExprId) -> Ty<'w> {
        let mut ty = self.ty(callable.decl.file, declared);
        // What an extension's receiver has shown of its type parameters, an argument may widen.
        if self.extended_value(callable).is_none() {
            ty = self.substitute(&ty, &callable.subst);
        }
        self.ranked(ty)
    }

    pub(super) fn ranked(&mut self, ty: Ty<'w>) -> Ty<'w> {
        match &ty {
            _ if self.ranking() == Ranking::Erased => self.erased(&ty),
            Ty::Var(var) if var.get().kind != DeclKind::TypeParameter => self.erased(&ty),
            Ty::External(_) => self.erased(&ty),
            _ => unmarked(&ty),
        }
    }

    fn matched(
        &mut self,
        callable: &Callable<'w>,
        mut wanted: Ty<'w>,
        actual: &Ty<'w>,
        phase: Phase,
    ) -> Match<'w> {
        let fit = match phase {
            Phase::Subtyping => self.is_assignable(&wanted, actual),
            _ => self.is_convertible(&wanted, actual),
        };
        if let (Ty::Var(var), Ranking::AsInferred) = (&wanted, self.ranking())
            && matches!(actual, Ty::Instance(..) | Ty::Var(_) | Ty::External(_))
            && self.type_parameters(callable.decl).contains(var)
            && let exact = self.ranked(actual.clone())
            && exact.is_known()
        {
            wanted = exact;
        }
        Match {
            wanted,
            actual: actual.clone(),
            fit,
        }
    }

    fn receiver_match(&mut self, callable: &Callable<'w>) -> Option<Match<'w>> {
        let (extension, actual) = self.extended_value(callable)?;
        let wanted = self.extended_type(extension);
        Some(self.matched(callable, wanted, &actual, Phase::Conversion))
    }

    /// Whether `one` applies whenever `other` does, and is then the better.
    pub(super) fn beats(&mut self, one: &Candidate<'w>, other: &Candidate<'w>) -> bool {
        if std::ptr::eq(one, other) || !one.applies_whenever(other) {
            return false;
        }
        let order = |it: &Candidate<'w>| (it.callee.callable.tier, it.phase);
        if order(one) != order(other) {
            return order(one) < order(other);
        }
        if !self.is_as_specific(one, other) {
            return false;
        }
        let is_tie = other.applies_whenever(one) && self.is_as_specific(other, one);
        !is_tie || self.ranking() != Ranking::Erased && one.drawbacks() < other.drawbacks()
    }

    fn is_as_specific(&mut self, one: &Candidate<'w>, other: &Candidate<'w>) -> bool {
        if let (Some(mine), Some(theirs), Phase::Variadic) =
            (&one.element, &other.element, one.phase)
            && mine != theirs
            && self.is_assignable(theirs, mine) != Fit::Yes
        {
            return false;
        }
        let receivers = one.receiver.iter().zip(&other.receiver);
        let mut pairs = one.matches.iter().zip(&other.matches).chain(receivers);
        pairs.all(|(mine, theirs)| {
            mine.wanted == theirs.wanted
                || self.is_assignable(&theirs.wanted, &mine.wanted) == Fit::Yes
                // Nothing that a value fits is more specific than its own type.
                || mine.actual.is_known() && self.ranked(mine.actual.clone()) == mine.wanted
                || self.keeps_result(&mine.wanted, &theirs.wanted, &mine.actual)
        })
    }
}

impl Match<'_> {
    /// For a receiver that is passed first, or a spread.
    fn unchecked() -> Self {
        Match {
            wanted: Ty::Unknown,
            actual: Ty::Unknown,
            fit: Fit::Yes,
        }
    }

    fn holds_whenever(&self, other: Option<&Self>) -> bool {
        self.fit == Fit::Yes || other.is_some_and(|other| other.wanted == self.wanted)
    }
}

impl Candidate<'_> {
    fn applies_whenever(&self, other: &Self) -> bool {
        let mut pairs = self.matches.iter().zip(&other.matches);
        let mut receiver = self.receiver.iter();
        self.matches.len() == other.matches.len()
            && pairs.all(|(mine, theirs)| mine.holds_whenever(Some(theirs)))
            && receiver.all(|mine| mine.holds_whenever(other.receiver.as_ref()))
    }

    /// What decides between overloads that take the same types. Less is better.
    fn drawbacks(&self) -> impl Ord + use<> {
        let decl = self.callee.callable.decl.get();
        let is_generic = !decl.type_parameters.is_empty();
        let is_expanded = self.element.is_some();
        (is_generic, is_expanded, self.defaults, decl.is_static)
    }

    /// Whether a parameter has one of the repository's types, and its argument has that type too.
    pub fn takes_one_of_ours(&self) -> bool {
        self.matches
            .iter()
            .any(|one| match (&one.wanted, &one.actual) {
                (Ty::Instance(wanted, _), Ty::Instance(actual, _) | Ty::Var(actual)) => {
                    wanted == actual && !wanted.file.is_prelude()
                }
                _ => false,
            })
    }

    pub fn surely_applies(&self) -> bool {
        self.matches.iter().all(|one| one.fit == Fit::Yes)
    }

    /// Whether it is an extension of a type that the receiver is not known to have.
    pub fn has_doubtful_receiver(&self) -> bool {
        self.receiver.as_ref().is_some_and(|it| {
            // No library extends a type of ours, so its type arguments need not be known.
            let is_ours = matches!((&it.wanted, &it.actual), (Ty::Instance(one, _), Ty::Instance(other, _))
                if one == other && !one.file.is_prelude());
            it.fit < Fit::Yes && !is_ours
        })
    }
}
