//! Flows: a source, its operators, and the collector.

use rkg_resolve::Trails;

use super::syntax::as_call;
use crate::frameworks::pipelines::FEWEST_STEPS;
use crate::frameworks::{Rule, Scene, Sign, WrittenCall, last_word};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "flow",
    signs: &[
        Sign::Text(PACKAGE),
        Sign::Use {
            package: COMPOSE,
            words: &["snapshotFlow"],
        },
    ],
    derive,
};

const PACKAGE: &str = "kotlinx.coroutines.flow";
const COMPOSE: &str = "androidx.compose.runtime";
/// After these, the value is no flow.
const COLLECTORS: [&str; 16] = [
    "collect",
    "collectLatest",
    "collectIndexed",
    "launchIn",
    "first",
    "firstOrNull",
    "last",
    "lastOrNull",
    "single",
    "singleOrNull",
    "toList",
    "toSet",
    "toCollection",
    "fold",
    "reduce",
    "count",
];
/// No collection has these, so they show a flow where its source's type is not known.
const ONLY_FOR_FLOWS: [&str; 18] = [
    "distinctUntilChanged",
    "distinctUntilChangedBy",
    "transformLatest",
    "retryWhen",
    "stateIn",
    "shareIn",
    "launchIn",
    "flowOn",
    "collectLatest",
    "flatMapLatest",
    "mapLatest",
    "flatMapConcat",
    "flatMapMerge",
    "onStart",
    "onCompletion",
    "catch",
    "debounce",
    "conflate",
];

fn derive(scene: &mut Scene<'_, '_>) {
    for node in scene.root.descendants() {
        if node.kind() == "call_expression" && !is_continued(node) {
            chain(scene, node);
        }
    }
}

/// Whether a lambda follows the call, or a method is called on what it gives.
fn is_continued(call: Node<'_>) -> bool {
    let heads = |node: Node<'_>| {
        let parent = node.parent().filter(|it| it.kind() == "call_expression");
        parent.and_then(Node::first_child) == Some(node)
    };
    let member = call
        .parent()
        .filter(|it| it.kind() == "navigation_expression");
    heads(call) || member.is_some_and(heads)
}

fn chain<'t>(scene: &mut Scene<'t, '_>, last: Node<'t>) {
    let before = |call: &WrittenCall<'t>| as_call(call.receiver?);
    let mut links: Vec<_> = std::iter::successors(as_call(last), before).collect();
    links.reverse();
    if links.len() < FEWEST_STEPS {
        return;
    }
    let typed = links.iter().position(|link| starts_flow(scene, link));
    let proof = links.iter().position(|link| {
        ONLY_FOR_FLOWS.contains(&link.name.text()) && scene.trails_of(link.name).is_from(PACKAGE)
    });
    let first = match (typed, proof) {
        (Some(typed), Some(proof)) if typed <= proof => Some(typed),
        (_, None) => typed,
        (_, Some(_)) => {
            let mut operators = links.iter().map(|it| scene.trails_of(it.name));
            operators.position(|trails| trails.is_from(PACKAGE))
        }
    };
    let Some(links) = first.map(|first| &links[first..]) else {
        return;
    };
    let collector = links
        .iter()
        .position(|it| COLLECTORS.contains(&it.name.text()));
    let links = &links[..collector.map_or(links.len(), |at| at + 1)];
    if links.len() >= FEWEST_STEPS {
        let input = links[0].receiver.map(|source| scene.step(source));
        let steps = links.iter().map(|it| scene.step_from(it.name, it.node));
        let steps = steps.collect();
        scene.add_pipeline(last, input, steps);
    }
}

/// Whether the call is made on a flow, or is the library's own way to build one.
fn starts_flow<'t>(scene: &mut Scene<'t, '_>, link: &WrittenCall<'t>) -> bool {
    let Some(call) = scene.call_at(link.name) else {
        return false;
    };
    match call.receiver.filter(|_| link.receiver.is_some()) {
        Some(receiver) => is_flow(&scene.trails(receiver)),
        None => scene.targets(call.callee).is_empty() && is_flow(&scene.trails(call.expr)),
    }
}

/// The library's types and builders end in the word. The prelude's trails have no package.
fn is_flow(trails: &Trails) -> bool {
    let is_builder = |name: &str| name.ends_with("Flow") || matches!(name, "flow" | "flowOf");
    trails.within(PACKAGE).map(last_word).any(is_builder)
        || trails.is(COMPOSE, "snapshotFlow")
        || trails.iter().any(|trail| {
            let kinds = ["Flow", "StateFlow", "SharedFlow"];
            kinds.contains(&trail.trim_start_matches("Mutable"))
        })
}
