//! Overloads under [`Ranking::Instantiated`](crate::Ranking): which of two is the better.
//!
//! The code is taken to compile. So where one is better for some argument, and is not known to be
//! worse for another, it is not.

use std::cmp::Ordering;

use rkg_graph::DeclKind;

use super::fits::is_vague;
use super::{Applied, Slot, is_written_function};
use crate::calls::Call;
use crate::evaluate::Evaluator;
use crate::nominal::Fit;
use crate::nominal::markers::CONVERTER;
use crate::ty::Ty;

/// How one parameter suits an argument, compared with another.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suits {
    Better,
    Worse,
    Equally,
    Unsure,
}

impl<'w> Evaluator<'w> {
    /// Whether `one` applies whenever `other` does, and is then chosen.
    pub(super) fn is_better(
        &mut self,
        one: &Applied<'w>,
        other: &Applied<'w>,
        call: Call<'w>,
    ) -> bool {
        let tier = |it: &Applied<'w>| it.callee.callable.tier;
        if tier(one) > tier(other) || !applies_whenever(one, other) {
            return false;
        }
        if tier(one) < tier(other) {
            return true;
        }
        let pairs = || one.slots.iter().zip(&other.slots);
        let each: Vec<_> = pairs()
            .map(|(mine, theirs)| self.suits(&mine.wanted, &theirs.wanted, &mine.actual, call))
            .collect();
        if each.contains(&Suits::Worse) || each.contains(&Suits::Better) {
            return !each.contains(&Suits::Worse);
        }
        if each.contains(&Suits::Unsure) {
            return false;
        }
        let by_form = drawbacks(one).cmp(&drawbacks(other));
        let specific: Vec<_> = pairs()
            .map(|(mine, theirs)| self.openness(&mine.declared, &theirs.declared))
            .collect();
        let order = by_form.then(overall(&specific)).then_with(|| {
            let collections = one.collected.as_ref().zip(other.collected.as_ref());
            collections.map_or(Ordering::Equal, |(a, b)| self.collection_order(a, b))
        });
        order == Ordering::Less
    }

    fn suits(&mut self, one: &Ty<'w>, other: &Ty<'w>, actual: &Ty<'w>, call: Call<'w>) -> Suits {
        if let Ty::Function(functions) = actual
            && is_written_function(actual)
            && let (Some(mine), Some(theirs)) =
                (self.function_shape(one), self.function_shape(other))
        {
            let (mine, theirs) = (self.result(&mine), self.result(&theirs));
            return match (self.is_void(&mine), self.is_void(&theirs), &functions[..]) {
                _ if !call.reads_lambdas => Suits::Unsure,
                (false, true, _) => Suits::Better,
                (true, false, _) => Suits::Worse,
                (false, false, [only]) => {
                    let result = self.result(only);
                    let suits = self.guarded(|this| this.suits(&mine, &theirs, &result, call));
                    suits.unwrap_or(Suits::Unsure)
                }
                _ => Suits::Equally,
            };
        }
        // If a library's type were a function type too, the call would be ambiguous.
        match (one, other) {
            _ if !is_written_function(actual) => {}
            (Ty::Function(_), Ty::External(_)) => return Suits::Better,
            (Ty::External(_), Ty::Function(_)) => return Suits::Worse,
            _ => {}
        }
        // Both are type parameters that take the argument's own type, whatever it is.
        if one == other || self.is_same(one, other).min(self.is_same(other, one)) == Fit::Yes {
            return Suits::Equally;
        }
        if self.is_literal_collection(actual) {
            match self.collection_order(one, other) {
                Ordering::Less => return Suits::Better,
                Ordering::Greater => return Suits::Worse,
                Ordering::Equal => {}
            }
        }
        let exact = match self.lacks_type(actual) {
            true => (Fit::No, Fit::No),
            false => (self.is_same(one, actual), self.is_same(other, actual)),
        };
        match exact {
            (Fit::Yes, Fit::Yes) => return Suits::Equally,
            (Fit::Yes, _) if !is_vague(other) => return Suits::Better,
            (_, Fit::Yes) if !is_vague(one) => return Suits::Worse,
            _ if is_vague(one) || is_vague(other) => return Suits::Unsure,
            _ => {}
        }
        // Of two types, the better is the one that converts to the other.
        match (self.converts(other, one), self.converts(one, other)) {
            (Fit::Yes, Fit::No | Fit::Maybe) => Suits::Better,
            (Fit::No | Fit::Maybe, Fit::Yes) => Suits::Worse,
            (Fit::No, Fit::No) | (Fit::Yes, Fit::Yes) if exact == (Fit::No, Fit::No) => {
                self.nearer_number(one, other, actual)
            }
            _ => Suits::Unsure,
        }
    }

    /// Of two value types that a value widens to, the first among its bases: for a number, signed
    /// before unsigned.
    fn nearer_number(&mut self, one: &Ty<'w>, other: &Ty<'w>, actual: &Ty<'w>) -> Suits {
        let [one, other, actual] = [one, other, actual].map(|ty| self.wrapped(ty));
        let is_number = matches!(&one, Ty::Instance(decl, _) if decl.file.is_prelude())
            && self.is_value_type(&one)
            && self.is_value_type(&other);
        match self.order_among_bases(&actual, &one, &other) {
            Ordering::Less if is_number => Suits::Better,
            Ordering::Greater if is_number => Suits::Worse,
            _ => Suits::Equally,
        }
    }

    /// The type that a library's wrapper is made from, or else the type itself.
    fn wrapped(&mut self, ty: &Ty<'w>) -> Ty<'w> {
        let converters = self.converters(ty, CONVERTER);
        let source = match &converters[..] {
            [only] if only.decl.file.is_prelude() => self.parameter_types(only).pop(),
            _ => None,
        };
        source.unwrap_or_else(|| ty.clone())
    }

    /// By their places among the bases of a literal collection, which the prelude lists best first.
    fn collection_order(&mut self, one: &Ty<'w>, other: &Ty<'w>) -> Ordering {
        let literal =
            self.builtin_instance(self.file.language, self.nominal().collection_type, None);
        self.order_among_bases(&literal, one, other)
    }

    fn order_among_bases(&mut self, of: &Ty<'w>, one: &Ty<'w>, other: &Ty<'w>) -> Ordering {
        let lineage = self.lineage(of);
        let place = |ty: &Ty<'w>| match ty {
            Ty::Instance(decl, _) => lineage.layers.iter().position(|it| it.decl == *decl),
            _ => None,
        };
        let places = place(one).zip(place(other));
        places.map_or(Ordering::Equal, |(one, other)| one.cmp(&other))
    }

    /// Which of two written types leaves less to type parameters.
    fn openness(&mut self, one: &Ty<'w>, other: &Ty<'w>) -> Ordering {
        let is_open =
            |ty: &Ty<'w>| matches!(ty, Ty::Var(it) if it.get().kind == DeclKind::TypeParameter);
        let parts = |this: &mut Self, ty: &Ty<'w>| match ty {
            Ty::Instance(_, arguments) => {
                arguments.entries().iter().map(|it| it.1.clone()).collect()
            }
            Ty::Function(overloads) => {
                let mut types = this.parameter_types(&overloads[0]);
                types.push(this.result(&overloads[0]));
                types
            }
            _ => Vec::new(),
        };
        let within = self.guarded(|this| {
            let (mine, theirs) = (parts(this, one), parts(this, other));
            let pairs = mine.iter().zip(&theirs).filter(|(one, other)| one != other);
            overall(&pairs.map(|(a, b)| this.openness(a, b)).collect::<Vec<_>>())
        });
        let own = is_open(one).cmp(&is_open(other));
        own.then(within.unwrap_or(Ordering::Equal))
    }
}

fn applies_whenever<'w>(one: &Applied<'w>, other: &Applied<'w>) -> bool {
    // A member has no slot for its receiver, so they are paired from the end.
    let mut theirs = other.slots.iter().rev();
    let holds = |mine: &Slot<'w>| {
        let rival = theirs.next();
        mine.fit == Fit::Yes
            || rival.is_some_and(|it| it.fit < Fit::Yes && it.wanted == mine.wanted)
    };
    one.bounds == Fit::Yes && one.slots.iter().rev().all(holds)
}

/// What decides between overloads that suit the arguments equally. Less is better.
fn drawbacks(one: &Applied<'_>) -> impl Ord + use<> {
    let callable = &one.callee.callable;
    let declared = callable.declared().len();
    let is_generic = !callable.decl.get().type_parameters.is_empty();
    let collected_after = one.collected.as_ref().map(|_| std::cmp::Reverse(declared));
    (is_generic, collected_after, one.uses_defaults)
}

/// Less or greater, if some part is and no part is the opposite.
fn overall(parts: &[Ordering]) -> Ordering {
    let has = |order| parts.contains(&order);
    has(Ordering::Greater).cmp(&has(Ordering::Less))
}
