//! What the rules about Express and Hono share.

use crate::frameworks::routers::dialect::{Binding, Dialect, Invocation, Piece, Value, summands};
use crate::frameworks::routers::{RouterId, Routers};
use crate::frameworks::routes::{Path, Route};
use crate::syntax::Node;
use crate::typescript::expressions::{is_function, uncast};

pub static DIALECT: Dialect = Dialect {
    bare: uncast,
    is_lambda: is_function,
    pieces,
    binding_of,
};

fn pieces(node: Node<'_>) -> Option<Vec<Piece<'_>>> {
    let piece = |part| match (Node::kind(part), part.first_child()) {
        ("template_substitution", Some(value)) => Piece::Value(value),
        _ => Piece::Text(part.text()),
    };
    match node.kind() {
        "string" | "template_string" => Some(node.children().map(piece).collect()),
        "regex" => Some(vec![Piece::Text(node.text())]),
        _ => None,
    }
}

fn binding_of(value: Node<'_>) -> Option<Binding<'_>> {
    const BLOCKS: &[&str] = &["statement_block"];
    const FUNCTIONS: &[&str] = &["function_declaration", "method_definition"];

    let mut outwards = value.ancestors();
    let holder = outwards.find(|node| uncast(*node) != value)?;
    let (name, scopes) = match holder.kind() {
        "variable_declarator" | "public_field_definition" => (holder.field("name"), BLOCKS),
        "field_definition" => (holder.field("property"), BLOCKS),
        "assignment_expression" => (holder.field("left"), FUNCTIONS),
        "export_statement" => (holder.child("default"), BLOCKS),
        _ => return None,
    };
    name.map(|name| Binding { name, scopes })
}

/// Whether an argument is a path or a list of them, where it may also be a function.
pub fn is_path<'t>(routers: &mut Routers<'_, 't, '_>, value: Value<'t>) -> bool {
    let is_written = |node| pieces(node).is_some() || summands(node).is_some();
    match value.node.kind() {
        "array" => value.node.first_child().is_some_and(is_written),
        _ => {
            is_written(value.node)
                || routers
                    .scene
                    .trails(value.expr)
                    .iter()
                    .any(|it| it == "String")
        }
    }
}

/// One path, or those of a list. A lone slash adds nothing to a prefix.
pub fn paths<'t>(routers: &mut Routers<'_, 't, '_>, node: Node<'t>) -> Vec<Path<'t>> {
    let path = |node| match routers.path(node) {
        path if path.text == "/" => Path::default(),
        path => path,
    };
    one_or_more(node).into_iter().map(path).collect()
}

/// The items of a list, or else the node itself.
pub fn one_or_more(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        "array" => node.children().collect(),
        _ => vec![node],
    }
}

/// Adds a route for each path. `values` are the middleware and the handler.
pub fn add_routes<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    on: RouterId,
    route: &Route<'t>,
    paths: Vec<Path<'t>>,
    values: &[Value<'t>],
) {
    for path in paths {
        let route = Route {
            path,
            ..route.clone()
        };
        routers.route(call, on, route, values);
    }
}

/// Mounts the routers of the table that a call is given a row of, and says whether there is one.
pub fn mount_table<'t>(
    routers: &mut Routers<'_, 't, '_>,
    call: &Invocation<'t>,
    on: RouterId,
) -> bool {
    let rows = match call.arguments[..] {
        [path, router] => super::tables::rows(routers.scene, path.node, router.node),
        _ => None,
    };
    for &(path, router) in rows.iter().flatten() {
        for path in paths(routers, path) {
            routers.mount(call, on, path, router);
        }
    }
    rows.is_some()
}

/// The method that a call of `get`, `all` or the like answers.
pub fn methods_of(call: &Invocation<'_>) -> Vec<String> {
    let verb = Some(call.name.text()).filter(|verb| *verb != "all");
    Vec::from_iter(verb.map(str::to_owned))
}
