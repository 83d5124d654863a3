//! What the rule about Giraffe reads of one expression.

use std::collections::VecDeque;

use crate::frameworks::Scene;
use crate::frameworks::routes::{Named, Path};
use crate::fsharp::calls::{Operand, spine};
use crate::fsharp::names::last_name;
use crate::fsharp::operators::operator;
use crate::fsharp::patterns::without_brackets;
use crate::syntax::Node;

pub const PACKAGE: &str = "Giraffe";
const BINDERS: [&str; 11] = [
    "bindJson",
    "bindXml",
    "bindForm",
    "bindQuery",
    "bindModel",
    "tryBindForm",
    "tryBindQuery",
    "BindJsonAsync",
    "BindXmlAsync",
    "BindFormAsync",
    "BindModelAsync",
];

/// The types in `bindJson<T>`, `ctx.BindJsonAsync<T>()` and their like.
pub fn bound_in<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Vec<Named<'t>> {
    let generics = node.descendants().filter(|it| it.kind() == "generic");
    let binders =
        generics.filter(|it| last_name(*it).is_some_and(|name| BINDERS.contains(&name.text())));
    let types = binders
        .filter_map(|it| type_argument(scene, it).filter(|_| !word_of(scene, it).is_empty()));
    types.collect()
}

pub fn type_argument<'t>(scene: &Scene<'t, '_>, head: Node<'t>) -> Option<Named<'t>> {
    let list = head
        .children()
        .nth(1)
        .filter(|_| head.kind() == "generic")?;
    Some(scene.named_type(list.first_child()?))
}

/// The last name of `head`, if Giraffe has it and no other module stands before it.
pub fn word_of<'t>(scene: &mut Scene<'t, '_>, head: Node<'t>) -> &'t str {
    let name = last_name(head).filter(|name| {
        let is_elsewhere = name.text() == "choose" && !head.text().starts_with(['c', 'G']);
        !is_elsewhere && scene.trails_of(*name).is_from(PACKAGE)
    });
    name.map_or("", Node::text)
}

pub fn path_of<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Path<'t> {
    let node = without_brackets(node);
    match node.first_child().zip(node.field("right")) {
        Some((left, right)) if operator(node) == "+" => {
            let mut path = path_of(scene, left);
            path.push(path_of(scene, right));
            path
        }
        _ if node.kind() == "string" => {
            Path::literal(node.text().trim_start_matches('@').trim_matches('"'))
        }
        _ => Path::computed(scene.named(node)),
    }
}

/// A function and its arguments, those from pipes included.
pub fn applied(node: Node<'_>) -> (Node<'_>, Vec<Node<'_>>) {
    let mut operands = VecDeque::new();
    let head = spine(node, &mut operands);
    (
        head,
        operands.into_iter().filter_map(Operand::node).collect(),
    )
}
