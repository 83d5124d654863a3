//! The path of a route, as Kotlin writes it.

use crate::frameworks::Scene;
use crate::frameworks::routes::Path;
use crate::syntax::Node;

/// A string with templates, a sum of strings, or a constant.
pub fn path_of<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Path<'t> {
    match node.kind() {
        "string_content" => Path::literal(&node.text().replace("\\$", "$")),
        "string_literal"
        | "additive_expression"
        | "interpolated_expression"
        | "parenthesized_expression" => {
            let mut path = Path::default();
            let parts = node
                .children()
                .filter(|it| !it.kind().starts_with("interpolation_"));
            parts.for_each(|part| path.push(path_of(scene, part)));
            path
        }
        _ => Path::computed(scene.named(node)),
    }
}
