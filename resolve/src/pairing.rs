//! Which parameter each argument of a call goes to, by place and label. Types play no part.

use rkg_graph::{Argument, Expr, Parameter, Passing, Variadic};

use crate::ty::Callable;

pub(crate) struct Pairing<'w> {
    /// One for each argument. A receiver, a spread and an argument too many have none.
    pub parameters: Vec<Option<&'w Parameter>>,
    /// Whether every argument has a place, and every required parameter an argument.
    pub complete: bool,
}

pub(crate) fn pair_arguments<'w>(callable: &Callable<'w>, arguments: &[Argument]) -> Pairing<'w> {
    let declared = callable.parameters();
    let collector = |kind| declared.iter().position(|one| one.variadic == Some(kind));
    let is_positional = |one: &Parameter| !one.label_only && one.variadic.is_none();
    let mut positional = (0..declared.len()).filter(|place| is_positional(&declared[*place]));

    let mut given = vec![false; declared.len()];
    let mut parameters = Vec::new();
    let mut complete = true;
    let mut spread = false;
    let mut closed = None;
    for (index, argument) in arguments.iter().enumerate() {
        let is_receiver = index == 0 && callable.unbound;
        let place = match argument.passing {
            Passing::Spread | Passing::Forwarded | Passing::Result | Passing::Async => {
                spread = true;
                None
            }
            Passing::Positional if is_receiver || spread => None,
            // A variadic parameter that is given by a label which it does not need takes no more.
            Passing::Positional if let Some(closed) = closed => {
                (closed..declared.len()).find(|place| !given[*place])
            }
            Passing::Positional => {
                // One that follows labelled arguments takes the place after theirs.
                let free = positional.find(|place| !given[*place]);
                free.or(collector(Variadic::Positional))
            }
            Passing::Labelled(label) => {
                let named = declared.iter().position(|one| one.name == label);
                let closes = |place: &usize| {
                    named == collector(Variadic::Positional) && !declared[*place].label_only
                };
                closed = closed.or(named.filter(closes));
                named.or(collector(Variadic::Labelled))
            }
            Passing::Last => declared.len().checked_sub(1).filter(|last| !given[*last]),
            Passing::Trailing => trailing_place(callable, declared, &given),
        };
        match place {
            Some(place) => {
                let is_repeated = std::mem::replace(&mut given[place], true);
                complete &= !is_repeated || declared[place].variadic.is_some();
            }
            None => complete &= is_receiver || spread,
        }
        parameters.push(place.map(|place| &declared[place]));
    }
    let is_satisfied = |(place, one): (usize, &Parameter)| {
        given[place]
            || spread
            || one.variadic.is_some()
            || callable.has_default(place + callable.applied as usize)
    };
    Pairing {
        parameters,
        complete: complete && declared.iter().enumerate().all(is_satisfied),
    }
}

/// Of the parameters after those given: the first that is required, else the first that is
/// written as a function type, else the last.
fn trailing_place(
    callable: &Callable<'_>,
    declared: &[Parameter],
    given: &[bool],
) -> Option<usize> {
    let facts = callable.decl.file.facts();
    let is_required = |one: &Parameter| !one.optional && one.variadic.is_none();
    let is_function = |one: &Parameter| matches!(facts[one.value], Expr::Decl(_));
    let start = given
        .iter()
        .rposition(|given| *given)
        .map_or(0, |last| last + 1);
    let rest = &declared[start..];
    let place = rest.iter().position(is_required);
    let place = place.or_else(|| rest.iter().position(is_function));
    place
        .or(rest.len().checked_sub(1))
        .map(|place| start + place)
}

/// How many entries [`pair_arguments`] looks through: each label is sought among the parameters.
pub(crate) fn pairing_work(callable: &Callable<'_>, arguments: &[Argument]) -> usize {
    let parameters = callable.declared().len();
    let is_labelled = |one: &&Argument| matches!(one.passing, Passing::Labelled(_));
    // Names compare by address, many to an entry.
    let labels = arguments.iter().filter(is_labelled).count() / 32;
    1 + arguments.len() + parameters * (1 + labels)
}
