//! clap's builder: `Command::new`, `subcommand`, and the arms of the same file that match on names.

use rkg_graph::{ExprId, SymbolId, SymbolIndex};
use rustc_hash::FxHashMap;

use super::syntax::{as_call, call_named, string_text};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign, WrittenCall};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "clap",
    signs: &[Sign::Use {
        package: "clap",
        words: &["Command", "App", "command", "subcommand", "subcommands"],
    }],
    derive,
};

fn derive(scene: &mut Scene<'_, '_>) {
    let returned = scene.root.descendants().filter_map(returned_by);
    let mut groups = Groups::new(scene, returned.flat_map(|it| [it, start_of(it)]));
    let mut by_word: FxHashMap<String, Vec<SymbolIndex>> = FxHashMap::default();
    for node in scene.root.descendants() {
        let Some(word) = created(scene, node) else {
            continue;
        };
        let links = links_after(node);
        let whole = links.last().map_or(node, |link| link.node);
        let argument = |name| {
            links
                .iter()
                .find(|it| it.name.text() == name)?
                .arguments
                .at(0)
        };
        let text = |name| argument(name).and_then(string_text).map(str::to_owned);
        let statement = whole.parent().filter(|it| it.kind() == "let_declaration");
        let variable = statement.and_then(|it| it.field("pattern"));
        let command = Command {
            word: text("bin_name").or_else(|| text("name")).or(word),
            stand_in: "line".to_owned(),
            help: text("about"),
            bearer: groups.bearer(scene, whole, variable),
            holders: Vec::new(),
        };
        let word = command.word.clone().unwrap_or_default();
        let added = scene.add_command(node, command);
        by_word.entry(word).or_default().push(added.symbol);
        groups.keep(scene, node, variable, vec![scene.id_of(added.holder)]);
    }
    for call in scene.calls_of("clap", &["subcommand", "subcommands"]) {
        if let Some(call) = call_named(call.name) {
            mount(scene, &groups, &call);
        }
    }
    for (word, body) in scene.root.descendants().filter_map(arm) {
        if let Some([only]) = by_word.get(word).map(Vec::as_slice) {
            scene.handle_inline(*only, body);
        }
    }
}

fn returned_by(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "function_item" => node.field("body")?.children().last(),
        "return_expression" => node.first_child(),
        _ => None,
    }
}

/// If `node` makes a command, its word. A program may have none that can be read.
fn created<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Option<Option<String>> {
    if let Some(name) = node.field("macro") {
        return scene.trails_of(name).is("clap", "command").then_some(None);
    }
    let call = as_call(node).filter(|it| it.receiver.is_none() && it.name.text() == "new")?;
    let trails = scene.trails_of(call.name);
    let name = call
        .arguments
        .at(0)
        .filter(|_| trails.is_any("clap", &["Command.new", "App.new"]))?;
    let constant = scene.expr_of(name).and_then(|expr| scene.text_of(expr));
    Some(string_text(name).or(constant).map(str::to_owned))
}

/// The methods that are called in turn on what `node` gives.
fn links_after<'t>(node: Node<'t>) -> Vec<WrittenCall<'t>> {
    let next =
        |node: Node<'t>| as_call(node.parent()?.parent()?).filter(|it| it.receiver == Some(node));
    std::iter::successors(next(node), |link| next(link.node)).collect()
}

/// What a chain of methods is called on.
fn start_of(node: Node<'_>) -> Node<'_> {
    let receivers = std::iter::successors(Some(node), |it| as_call(*it)?.receiver);
    receivers.last().unwrap_or(node)
}

fn mount<'t>(scene: &mut Scene<'t, '_>, groups: &Groups<'t>, call: &WrittenCall<'t>) -> Option<()> {
    let (given, parent) = (call.arguments.at(0)?, start_of(call.receiver?));
    let mut holders = named(scene, groups, parent);
    if holders.is_empty() {
        holders = groups.holders(scene, parent, ExprId::UNKNOWN);
    }
    let items = match given.kind() {
        "array_expression" => given.children().collect(),
        _ => vec![given],
    };
    for item in items.into_iter().map(start_of) {
        let commands = named(scene, groups, item);
        scene.mount_commands(item, &holders, commands, None);
    }
    Some(())
}

/// A command of this file, or the function that is called for one.
fn named<'t>(scene: &mut Scene<'t, '_>, groups: &Groups<'t>, node: Node<'t>) -> Vec<SymbolId> {
    let made = groups.made(scene, node);
    made.or_else(|| Some(scene.targets_of(as_call(node)?.name)))
        .unwrap_or_default()
}

/// `Some(("add", given)) => ..` under `match x.subcommand()`, or
/// `if let Some(given) = x.subcommand_matches("add")`.
fn arm(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let (asked, named, body) = match node.kind() {
        "match_arm" => {
            let asked = node.parent()?.parent()?.field("value")?;
            (asked, node.field("pattern")?, node.field("value")?)
        }
        "if_expression" => {
            let test = node.field("condition")?;
            (test.field("value")?, test, node.field("consequence")?)
        }
        _ => return None,
    };
    as_call(asked).filter(|it| it.name.text().starts_with("subcommand"))?;
    Some((named.descendants().find_map(string_text)?, body))
}
