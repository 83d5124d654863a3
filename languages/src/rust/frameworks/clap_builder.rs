//! clap's builder: `Command::new`, `subcommand`, and the arms that match on names.

use rkg_graph::{ExprId, SymbolId};
use rustc_hash::FxHashMap;

use super::syntax::{as_call, call_named, string_text};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign, WrittenCall};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "clap",
    signs: &[Sign::Use {
        package: "clap",
        words: &[
            "Command",
            "App",
            "command",
            "subcommand",
            "subcommands",
            "subcommand_matches",
        ],
    }],
    derive,
};

struct Reader<'t> {
    groups: Groups<'t>,
    /// What stands for each command that the file makes.
    by_word: FxHashMap<String, Vec<SymbolId>>,
    /// The arms around the place that is being read, each with its end.
    arms: Vec<(usize, SymbolId)>,
}

/// What is read in the order in which it runs, as variables are often shadowed.
enum Event<'t> {
    Let(Node<'t>),
    Mount(WrittenCall<'t>),
    Arm(Arm<'t>),
}

fn derive(scene: &mut Scene<'_, '_>) {
    let returned = scene.root.descendants().filter_map(returned_by);
    let mut reader = Reader {
        groups: Groups::new(scene, returned.flat_map(|it| [it, start_of(it)])),
        by_word: FxHashMap::default(),
        arms: Vec::new(),
    };
    let mut events = Vec::new();
    for node in scene.root.descendants() {
        if let Some(word) = created(scene, node) {
            reader.create(scene, node, word);
        } else if node.kind() == "let_declaration" {
            events.push((node.range().end, Event::Let(node)));
        } else if let Some(arm) = arm(node) {
            events.push((arm.body.range().start, Event::Arm(arm)));
        }
    }
    let mounts = scene.calls_of("clap", &["subcommand", "subcommands"]);
    let mounts = mounts.into_iter().filter_map(|it| call_named(it.name));
    events.extend(mounts.map(|call| (call.node.range().end, Event::Mount(call))));
    events.sort_by_key(|(at, _)| *at);
    for (_, event) in events {
        match event {
            Event::Let(node) => drop(reader.assign(scene, node)),
            Event::Mount(call) => drop(mount(scene, &reader.groups, &call)),
            Event::Arm(arm) => reader.dispatch(scene, &arm),
        }
    }
}

impl<'t> Reader<'t> {
    fn create(&mut self, scene: &mut Scene<'t, '_>, node: Node<'t>, word: Option<String>) {
        let links = links_after(node);
        let whole = links.last().map_or(node, |link| link.node);
        let text = |name| {
            let link = links.iter().find(|it| it.name.text() == name)?;
            Some(string_text(link.arguments.at(0)?)?.to_owned())
        };
        let statement = whole.parent().filter(|it| it.kind() == "let_declaration");
        let variable = statement.and_then(|it| it.field("pattern"));
        let command = Command {
            word: text("bin_name").or_else(|| text("name")).or(word),
            stand_in: "line".to_owned(),
            help: text("about"),
            bearer: self.groups.bearer(scene, whole, variable),
            holders: Vec::new(),
        };
        let word = command.word.clone().unwrap_or_default();
        let added = scene.add_command(node, command);
        let holder = scene.id_of(added.holder);
        self.by_word.entry(word).or_default().push(holder);
        self.groups.keep(scene, node, None, vec![holder]);
    }

    /// A variable stands for the command that its value starts from, as its matches do.
    fn assign(&mut self, scene: &mut Scene<'t, '_>, statement: Node<'t>) -> Option<()> {
        let (variable, value) = (statement.field("pattern")?, statement.field("value")?);
        let holders = named(scene, &self.groups, start_of(value));
        if !holders.is_empty() {
            self.groups.keep(scene, value, Some(variable), holders);
        }
        Some(())
    }

    /// An arm is for the file's only command of that word, or else for one below what is matched.
    fn dispatch(&mut self, scene: &mut Scene<'t, '_>, arm: &Arm<'t>) {
        let start = arm.body.range().start;
        self.arms.retain(|(end, _)| *end > start);
        let (word, holders) = match self.by_word.get(arm.word).map(Vec::as_slice) {
            Some([only]) => (None, vec![*only]),
            _ => (
                Some(arm.word.to_owned()),
                match self.arms.last() {
                    Some((_, outer)) => vec![*outer],
                    None => named(scene, &self.groups, start_of(arm.matches)),
                },
            ),
        };
        if holders.is_empty() {
            return;
        }
        let command = Command {
            word,
            stand_in: arm.word.to_owned(),
            holders,
            ..Command::default()
        };
        let symbol = scene.add_dispatch(arm.body, command);
        self.arms.push((arm.body.range().end, scene.id_of(symbol)));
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

struct Arm<'t> {
    word: &'t str,
    /// The call that asks which subcommand was given.
    matches: Node<'t>,
    body: Node<'t>,
}

/// `Some(("add", given)) => ..` under `match x.subcommand()`, or
/// `if let Some(given) = x.subcommand_matches("add")`.
fn arm(node: Node<'_>) -> Option<Arm<'_>> {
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
    Some(Arm {
        word: named.descendants().find_map(string_text)?,
        matches: asked,
        body,
    })
}
