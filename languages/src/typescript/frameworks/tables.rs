//! Routers that a loop mounts from a table, as in `table.forEach((row) => app.use(row.path, row.router))`.

use crate::frameworks::Scene;
use crate::frameworks::routers::dialect::{Value, receiver_of};
use crate::syntax::Node;
use crate::typescript::expressions::{key_name, uncast};

/// Each loop over a table reads all of it.
const MAX_ROWS: usize = 200;
/// How far above a call its loop may be.
const MAX_DEPTH: usize = 8;

/// The path and the router of each row, if a call's two arguments are a row's properties. The table
/// is a list of objects in a variable at the top of the file.
pub fn rows<'t>(
    scene: &mut Scene<'t, '_>,
    path: Node<'t>,
    router: Node<'t>,
) -> Option<Vec<(Node<'t>, Value<'t>)>> {
    let list = list_named(scene, looped_over(path)?)?;
    let row = |object| {
        let (path, node) = (property(object, path)?, property(object, router)?);
        let expr = scene.expr_of(node)?;
        Some((path, Value { node, expr }))
    };
    let rows: Vec<_> = list.children().take(MAX_ROWS).filter_map(row).collect();
    (!rows.is_empty()).then_some(rows)
}

fn looped_over(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().take(MAX_DEPTH).find_map(|around| {
        let method = around.field("function").and_then(|it| it.field("property"));
        match around.kind() {
            "for_in_statement" => around.field("right"),
            _ if method?.text() == "forEach" => receiver_of(around),
            _ => None,
        }
    })
}

fn list_named<'t>(scene: &mut Scene<'t, '_>, name: Node<'t>) -> Option<Node<'t>> {
    let (here, expr) = (scene.file(), scene.expr_of(name)?);
    let (file, decl) = scene.declarations(here, expr).pop()?;
    let symbol = file.facts()[decl]
        .symbol
        .filter(|_| file.path == here.path)?;
    let line = scene.symbol(symbol).locations.first()?.span.start_line;
    let statement = scene.root.starting_at((line, 0))?.parent()?;
    let mut parts = statement.descendants();
    let declarator = parts.find(|node| node.kind() == "variable_declarator")?;
    Some(uncast(declarator.field("value")?)).filter(|value| value.kind() == "array")
}

/// The value in `object` of what `row.key`, or a `key` that was taken from a row, reads.
fn property<'t>(object: Node<'t>, read: Node<'t>) -> Option<Node<'t>> {
    let key = read.field("property").unwrap_or(read).name();
    let entry = object
        .children()
        .find(|entry| key_name(entry.field("key").unwrap_or(*entry)) == key)?;
    Some(entry.field("value").unwrap_or(entry))
}
