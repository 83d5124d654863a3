//! Pipes, compositions and binds: `x |> f |> Result.bind g`, `f >> g`, `m >>= f >>= g`.

use crate::frameworks::pipelines::FEWEST_STEPS;
use crate::frameworks::{Rule, Scene, Sign};
use crate::fsharp::operators::operator;
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "pipe",
    signs: &[
        Sign::Text("|>"),
        Sign::Text(">>"),
        Sign::Text("<<"),
        Sign::Text(">=>"),
    ],
    derive,
};

#[derive(Clone, Copy, PartialEq)]
enum Join {
    /// The left is a value.
    Pipe,
    Compose,
    /// The right runs first.
    Backward,
}

fn join_of(node: Node<'_>) -> Option<Join> {
    if node.kind() != "infix" {
        return None;
    }
    match operator(node) {
        "|>" | "||>" | "|||>" | ">>=" | "|>>" => Some(Join::Pipe),
        ">>" | ">=>" => Some(Join::Compose),
        "<<" => Some(Join::Backward),
        _ => None,
    }
}

/// The left operand of `node`, if it is an earlier part of the same pipeline.
fn earlier(node: Node<'_>) -> Option<Node<'_>> {
    let left = node.first_child()?;
    let (own, other) = (join_of(node)?, join_of(left)?);
    ((own == Join::Backward) == (other == Join::Backward)).then_some(left)
}

fn derive(scene: &mut Scene<'_, '_>) {
    for node in scene.root.descendants() {
        if join_of(node).is_none() || node.parent().and_then(earlier) == Some(node) {
            continue;
        }
        let joins: Vec<_> = std::iter::successors(Some(node), |it| earlier(*it)).collect();
        let first = joins[joins.len() - 1];
        let mut parts: Vec<_> = joins.iter().filter_map(|it| it.field("right")).collect();
        let (mut input, mut fewest) = (first.first_child(), FEWEST_STEPS);
        if join_of(first) != Some(Join::Pipe) {
            parts.extend(input.take());
            // `List.map (fst >> string)` is how a short lambda is spelt.
            fewest += usize::from(node.parent().is_some_and(|it| it.kind() == "parentheses"));
        }
        if join_of(first) != Some(Join::Backward) {
            parts.reverse();
        }
        // That only says that the result is not wanted.
        if parts.iter().filter(|it| it.text() != "ignore").count() >= fewest {
            let input = input.map(|it| scene.step(it));
            let steps = parts.into_iter().map(|it| scene.step(it)).collect();
            scene.add_pipeline(node, input, steps);
        }
    }
}
