//! cobra: `Command` literals, and `AddCommand` in whichever file it is called.

use rkg_graph::{EdgeKind, ExprId, LabelKind, SymbolIndex};

use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Call, Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "cobra",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &["Command", "AddCommand"],
    }],
    derive,
};

const PACKAGE: &str = "github.com/spf13/cobra";

/// The fields of a handler. The first wins where both are set.
const HANDLERS: [&str; 2] = ["RunE", "Run"];

fn derive(scene: &mut Scene<'_, '_>) {
    let returns = scene.root.descendants().filter(|it| !is_in_lambda(*it));
    let mut groups = Groups::new(scene, returns.filter_map(returned_by));
    let kinds = [
        "composite_literal",
        "call_expression",
        "assignment_statement",
    ];
    let mut nodes = Vec::from_iter(scene.root.descendants());
    nodes.retain(|node| kinds.contains(&node.kind()));
    // Arguments run before their call.
    nodes.sort_by_key(|node| node.range().end);
    for node in nodes {
        match (node.field("type"), node.field("function")) {
            (Some(ty), _) => {
                if ty.kind() != "slice_type" && scene.trails_of(ty).is(PACKAGE, "Command") {
                    literal(scene, &mut groups, node);
                }
            }
            (_, Some(lambda)) if lambda.kind() == "func_literal" => {
                let result = lambda.descendants().filter_map(returned_by).last();
                if let Some(made) = result.and_then(|it| groups.made(scene, it)) {
                    groups.keep(scene, node, assigned_to(node), made);
                }
            }
            (_, Some(function)) => drop(call(scene, &groups, node, function)),
            _ => drop(handler_set_later(scene, &groups, node)),
        }
    }
}

fn returned_by(node: Node<'_>) -> Option<Node<'_>> {
    let values = node
        .first_child()
        .filter(|_| node.kind() == "return_statement")?;
    values.first_child().map(without_address)
}

/// Whether it is a `return` of a function literal that no variable keeps, and that is no symbol.
fn is_in_lambda(node: Node<'_>) -> bool {
    let lambda = || node.ancestors().find(|it| it.kind() == "func_literal");
    node.kind() == "return_statement" && lambda().is_some_and(|it| assigned_to(it).is_none())
}

/// The `cmd` of `&cmd`.
fn without_address(node: Node<'_>) -> Node<'_> {
    let operand = node.field("operand").filter(|it| it.kind() == "identifier");
    operand
        .filter(|_| node.kind() == "unary_expression")
        .unwrap_or(node)
}

fn literal<'t>(scene: &mut Scene<'t, '_>, groups: &mut Groups<'t>, node: Node<'t>) {
    let field = |name: &str| {
        let mut elements = node.field("body")?.children();
        let element = elements.find(|it| it.field("key").is_some_and(|key| key.text() == name))?;
        element.field("value")?.first_child()
    };
    let Some(usage) = field("Use") else {
        return;
    };
    // The rest of the line shows the arguments.
    let word = text(scene, usage).map(|it| it.split_whitespace().next().unwrap_or_default());
    let value = node.parent().filter(|it| it.kind() == "unary_expression");
    let value = value.unwrap_or(node);
    let variable = assigned_to(value);
    let command = Command {
        word: Some(word.map_or_else(|| format!("<{}>", usage.text()), str::to_owned)),
        help: field("Short")
            .and_then(|it| text(scene, it))
            .map(str::to_owned),
        bearer: groups.bearer(scene, value, variable),
        ..Command::default()
    };
    let added = scene.add_command(node, command);
    groups.keep(scene, value, variable, vec![scene.id_of(added.holder)]);
    if let Some(handler) = HANDLERS.into_iter().find_map(field) {
        hand_to(scene, added.symbol, handler);
    }
}

fn hand_to<'t>(scene: &mut Scene<'t, '_>, command: SymbolIndex, handler: Node<'t>) {
    if matches!(handler.kind(), "identifier" | "selector_expression") {
        let functions = scene.targets_of(handler);
        scene.link(command, EdgeKind::HandledBy, functions, handler);
    } else {
        scene.handle_inline(command, handler.field("body").unwrap_or(handler));
    }
}

/// `cmd.RunE = ..`, on a command of this file.
fn handler_set_later<'t>(
    scene: &mut Scene<'t, '_>,
    groups: &Groups<'t>,
    node: Node<'t>,
) -> Option<()> {
    let (place, handler) = (
        node.field("left")?.first_child()?,
        node.field("right")?.first_child()?,
    );
    place
        .field("field")
        .filter(|it| HANDLERS.contains(&it.text()))?;
    let variable = place.field("operand")?;
    let command = Command {
        stand_in: variable.text().to_owned(),
        holders: groups.made(scene, variable)?,
        ..Command::default()
    };
    let symbol = scene.add_command(node, command).symbol;
    scene.list(symbol, LabelKind::Dispatch, node);
    hand_to(scene, symbol, handler);
    Some(())
}

/// Of a string or a constant. Of a sum, that of its first term.
fn text<'t, 'w: 't>(scene: &mut Scene<'t, 'w>, mut node: Node<'t>) -> Option<&'t str> {
    while let Some(left) = node.field("left") {
        node = left;
    }
    match node.kind() {
        "interpreted_string_literal" | "raw_string_literal" => {
            node.text().get(1..node.text().len().saturating_sub(1))
        }
        _ => scene.expr_of(node).and_then(|expr| scene.text_of(expr)),
    }
}

fn assigned_to(value: Node<'_>) -> Option<Node<'_>> {
    let list = value.parent().filter(|it| it.kind() == "expression_list")?;
    let at = list.children().position(|it| it == value)?;
    let statement = list.parent()?;
    match statement.field("left") {
        Some(left) => left.children().nth(at),
        None => statement.fields("name").nth(at),
    }
}

/// `AddCommand`, or a function of ours that is given a command and then more to add to it.
fn call<'t>(
    scene: &mut Scene<'t, '_>,
    groups: &Groups<'t>,
    node: Node<'t>,
    function: Node<'t>,
) -> Option<()> {
    let call = scene.call_at(function.field("field").unwrap_or(function))?;
    let mut commands = commands_given(scene, groups, node, call);
    let (parent, expr) = match scene.trails(call.callee).is(PACKAGE, "AddCommand") {
        true => function.field("operand").zip(call.receiver)?,
        false if commands.is_empty() || scene.targets(call.callee).is_empty() => return None,
        false => commands.remove(0),
    };
    let holders = groups.holders(scene, parent, expr);
    let is_setup = commands.is_empty() && node.parent()?.kind() == "expression_statement";
    // `addServe(root)`. What a handler is given is the command that runs, and was made elsewhere.
    if is_setup && call.name.text() != "AddCommand" && !groups.named(scene, parent, expr).is_empty()
    {
        let functions = scene.targets(call.callee);
        scene.mount_commands(node, &holders, functions, None);
    }
    for (node, expr) in commands {
        let commands = groups.named(scene, node, expr);
        scene.mount_commands(node, &holders, commands, None);
    }
    Some(())
}

fn commands_given<'t>(
    scene: &mut Scene<'t, '_>,
    groups: &Groups<'t>,
    node: Node<'t>,
    call: Call<'t, '_>,
) -> Vec<(Node<'t>, ExprId)> {
    let written = node.field("arguments").into_iter().flat_map(Node::children);
    let pairs = written
        .map(without_address)
        .zip(call.arguments.iter().map(|it| it.value));
    let is_command = |(node, expr): &(Node<'t>, ExprId)| {
        let is_made = node.kind() != "identifier" && groups.made(scene, *node).is_some();
        is_made || scene.trails(*expr).is(PACKAGE, "Command")
    };
    pairs.filter(is_command).collect()
}
