//! What is wrong at a site: a name that nothing declares, or arguments that do not fit.
//!
//! A flaw is what the resolver sees, and code that it does not fully understand has some. What
//! shows that a change broke something is a flaw that was not there before.

use rkg_graph::{Flaw, Passing};

use crate::calls::{Call, Selection};
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Origin, Value};

pub(crate) fn naming_flaw(value: &Value<'_>) -> Option<Flaw> {
    let is_undeclared = !value.exists() || matches!(value.origin, Origin::Undeclared);
    is_undeclared.then_some(Flaw::Undeclared)
}

/// Why the arguments fit nothing that the call may run, if they do not.
pub(crate) fn argument_flaw<'w>(selection: &Selection<'w>, call: Call<'w>) -> Option<Flaw> {
    let mut flaws = Vec::new();
    for callee in &selection.callees {
        flaws.push(misfit(&callee.callable, call)?);
    }
    flaws.first().copied()
}

fn misfit<'w>(callable: &Callable<'w>, call: Call<'w>) -> Option<Flaw> {
    let signature = callable.signature().filter(|one| !one.lenient)?;
    let pairing = pair_arguments(callable, call.arguments);
    if pairing.complete || callable.decl.file.is_prelude() {
        return None;
    }
    let arguments = call.arguments.iter().zip(&pairing.parameters);
    let mut arguments = arguments.skip(callable.unbound.into());
    if let Some((argument, _)) = arguments.find(|(_, parameter)| parameter.is_none()) {
        return match argument.passing {
            Passing::Labelled(label) => Some(Flaw::UnknownLabel(label)),
            Passing::Positional | Passing::Last | Passing::Trailing => Some(Flaw::TooManyArguments),
            Passing::Spread | Passing::Forwarded | Passing::Result | Passing::Async => None,
        };
    }
    let is_given = |wanted| {
        let mut given = pairing.parameters.iter().flatten();
        given.any(|parameter| std::ptr::eq(*parameter, wanted))
    };
    let mut required = signature.parameters.iter();
    let missing =
        required.find(|one| !one.optional && one.variadic.is_none() && !is_given(*one))?;
    Some(Flaw::MissingArgument(missing.name))
}
