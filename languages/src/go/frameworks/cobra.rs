//! cobra: `Command` literals, and `AddCommand` in whichever file it is called.

use rkg_graph::{EdgeKind, ExprId};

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

fn derive(scene: &mut Scene<'_, '_>) {
    let all = scene.root.descendants();
    let returns = all.filter(|node| node.kind() == "return_statement");
    let mut groups = Groups::new(
        scene,
        returns.filter_map(|it| it.first_child()?.first_child()),
    );
    let is_wanted =
        |node: &Node<'_>| matches!(node.kind(), "composite_literal" | "call_expression");
    let mut nodes: Vec<_> = scene.root.descendants().filter(is_wanted).collect();
    // Arguments run before their call.
    nodes.sort_by_key(|node| node.range().end);
    for node in nodes {
        match node.field("type") {
            Some(ty) if ty.kind() != "slice_type" => {
                if scene.trails_of(ty).is(PACKAGE, "Command") {
                    literal(scene, &mut groups, node);
                }
            }
            _ => drop(call(scene, &groups, node)),
        }
    }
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
    match field("RunE").or_else(|| field("Run")) {
        Some(handler) if matches!(handler.kind(), "identifier" | "selector_expression") => {
            let functions = scene.targets_of(handler);
            scene.link(added.symbol, EdgeKind::HandledBy, functions, handler);
        }
        Some(handler) => {
            scene.handle_inline(added.symbol, handler.field("body").unwrap_or(handler))
        }
        None => {}
    }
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
fn call<'t>(scene: &mut Scene<'t, '_>, groups: &Groups<'t>, node: Node<'t>) -> Option<()> {
    let function = node.field("function")?;
    let call = scene.call_at(function.field("field").unwrap_or(function))?;
    let mut commands = commands_given(scene, node, call);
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
    node: Node<'t>,
    call: Call<'t, '_>,
) -> Vec<(Node<'t>, ExprId)> {
    let written = node.field("arguments").into_iter().flat_map(Node::children);
    let pairs = written.zip(call.arguments.iter().map(|it| it.value));
    pairs
        .filter(|(_, expr)| scene.trails(*expr).is(PACKAGE, "Command"))
        .collect()
}
