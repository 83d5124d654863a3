//! The names of what `layer`, `wrap` or `guard` is given.

use crate::frameworks::Scene;
use crate::frameworks::routes::Named;
use crate::rust::frameworks::syntax::as_call;
use crate::syntax::Node;

/// Each layer of a tuple or of a `ServiceBuilder`, or else the one that `node` is. A closure has no
/// name, and is left out.
pub fn named<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Vec<Named<'t>> {
    let layers = match node.kind() {
        "tuple_expression" => node.children().collect(),
        _ => layers_of_builder(node),
    };
    if layers.is_empty() {
        return Vec::from_iter(name_of(node).map(|name| scene.named(name)));
    }
    let each = layers.into_iter().flat_map(|layer| named(scene, layer));
    each.collect()
}

fn layers_of_builder(node: Node<'_>) -> Vec<Node<'_>> {
    let chain = std::iter::successors(as_call(node), |call| as_call(call.receiver?));
    let added = chain.filter(|call| call.name.text() == "layer");
    let mut layers: Vec<_> = added.filter_map(|call| call.arguments.at(0)).collect();
    layers.reverse();
    layers
}

/// The function that `from_fn` wraps, or else what starts the expression: `Cors`, of
/// `Cors::default().max_age(60)`.
fn name_of(mut node: Node<'_>) -> Option<Node<'_>> {
    while let Some(call) = as_call(node) {
        node = match call.receiver {
            Some(receiver) => receiver,
            None if call.name.text().starts_with("from_fn") => {
                call.arguments.positional().last()?
            }
            None => {
                let function = node.field("function")?;
                let is_type = |path: &Node<'_>| path.text().contains(char::is_uppercase);
                return function.field("path").filter(is_type).or(Some(function));
            }
        };
    }
    match node.kind() {
        "closure_expression" => None,
        "struct_expression" => node.field("name"),
        _ => Some(node),
    }
}
