//! argparse: parsers, their subparsers, and what runs for each.

use rkg_graph::{EdgeKind, ExprId, SymbolId, SymbolIndex};
use rkg_resolve::Deriver;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command_line::{Use, groups, uses};
use super::syntax::{argument, assigned_to, keyword, positionals, receiver, string};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "argparse",
    signs: &[
        Sign::Use {
            package: "argparse",
            words: &["ArgumentParser", "add_subparsers", "set_defaults"],
        },
        Sign::Where(adds_parser),
    ],
    derive,
};

fn adds_parser(deriver: &mut Deriver<'_>) -> bool {
    let sites = &deriver.file().facts().sites;
    sites.iter().any(|site| site.name == "add_parser")
}

#[derive(Default)]
struct Reader<'t> {
    groups: Groups<'t>,
    parsers: Vec<Parser<'t>>,
    by_holder: FxHashMap<SymbolId, SymbolIndex>,
    handled: FxHashSet<SymbolIndex>,
    /// The attributes that say which subcommand was given.
    destinations: FxHashSet<String>,
}

struct Parser<'t> {
    symbol: SymbolIndex,
    word: Option<String>,
    at: Node<'t>,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let mut reader = Reader {
        groups: groups(scene),
        ..Reader::default()
    };
    for it in uses(scene) {
        let trails = scene.trails(it.call.callee);
        let made = receiver(it.node).and_then(|node| reader.groups.made(scene, node));
        let is_on_parser = trails.is_from("argparse") || made.is_some();
        match it.call.name.text() {
            "add_subparsers" if is_on_parser || is_unknown(scene, it) => {
                reader.subparsers(scene, it)
            }
            "add_parser" if is_on_parser || is_on_parameter(scene, it) => reader.sub(scene, it),
            "set_defaults" if is_on_parser => reader.defaults(scene, it),
            _ if trails.is("argparse", "ArgumentParser") && it.constructs(scene) => {
                reader.root(scene, it);
            }
            _ => it.pass_on(scene, &reader.groups, is_parser),
        }
    }
    reader.dispatches(scene);
    for parser in &reader.parsers {
        if !reader.handled.contains(&parser.symbol) {
            let function = scene.id_of(scene.scope_of(parser.at));
            scene.link(parser.symbol, EdgeKind::HandledBy, [function], parser.at);
        }
    }
}

fn is_parser(scene: &mut Scene<'_, '_>, expr: ExprId) -> bool {
    let endings = [
        "ArgumentParser",
        "add_subparsers",
        "add_parser",
        "_SubParsersAction",
    ];
    scene.trails(expr).is_any("argparse", &endings)
}

/// `def register(subparsers)` seldom says what it takes, so the call's own shape must.
fn is_on_parameter(scene: &mut Scene<'_, '_>, it: Use<'_, '_>) -> bool {
    let is_used = assigned_to(it.node).is_some() || keyword(it.node, "help").is_some();
    is_used && positionals(it.node).count() == 1 && is_unknown(scene, it)
}

/// Whether the callee is neither ours nor another library's.
fn is_unknown(scene: &mut Scene<'_, '_>, it: Use<'_, '_>) -> bool {
    scene.trails(it.call.callee).iter().next().is_none() && scene.targets(it.call.callee).is_empty()
}

impl<'t> Reader<'t> {
    fn root<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        // One without help only lends its options to others, as their parent.
        let has_no_help = keyword(it.node, "add_help").is_some_and(|it| it.kind() == "false");
        let prog = it.word(scene, argument(it.node, 0, "prog"));
        let word = prog.filter(|word| !word.starts_with('<'));
        let help = it.help(scene, &["description"]);
        if has_no_help && word.is_none() && help.is_none() {
            return;
        }
        let command = Command {
            word,
            help,
            ..Command::default()
        };
        self.add(scene, it, command);
    }

    fn sub<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        let command = Command {
            word: it.word(scene, argument(it.node, 0, "name")),
            help: it.help(scene, &["help", "description"]),
            holders: it.holders(scene, &self.groups),
            ..Command::default()
        };
        self.add(scene, it, command);
    }

    fn add<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>, command: Command) {
        let word = command.word.clone();
        let added = it.make(scene, &mut self.groups, command);
        self.by_holder
            .insert(scene.id_of(added.holder), added.symbol);
        self.parsers.push(Parser {
            symbol: added.symbol,
            word,
            at: it.call.name,
        });
    }

    /// What it gives stands for the same command as its parser.
    fn subparsers<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        let holders = it.holders(scene, &self.groups);
        let variable = assigned_to(it.node);
        if let Some(bearer) = self.groups.bearer(scene, it.node, variable) {
            scene.link_holders(bearer, &holders, it.node);
        }
        self.groups.keep(scene, it.node, variable, holders);
        self.destinations.extend(it.help(scene, &["dest"]));
    }

    fn defaults<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        let mut values = it.arguments().map(|(node, _)| node);
        let is_handler =
            |node: &Node<'t>| node.kind() == "lambda" || !it.functions(scene, *node).is_empty();
        let Some(handler) = values.find(is_handler) else {
            return;
        };
        let holders = it.holders(scene, &self.groups);
        let own = holders.iter().find_map(|holder| self.by_holder.get(holder));
        let symbol = own.copied().unwrap_or_else(|| {
            let command = Command {
                stand_in: receiver(it.node).unwrap_or(handler).text().to_owned(),
                holders,
                ..Command::default()
            };
            scene.add_command(it.node, command).symbol
        });
        it.hand_to(scene, symbol, handler);
        self.handled.insert(symbol);
    }

    /// `if args.command == "init":`, and the same as a `match`.
    fn dispatches(&mut self, scene: &mut Scene<'t, '_>) {
        let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for parser in &self.parsers {
            by_word
                .entry(parser.word.as_deref())
                .or_default()
                .push(parser.symbol);
        }
        for (subject, value, body) in scene.root.descendants().filter_map(branch) {
            let attribute = subject.field("attribute").map_or("", Node::text);
            if self.destinations.contains(attribute)
                && let Some(word) = string(value)
                && let Some([only]) = by_word.get(&Some(word.as_str())).map(Vec::as_slice)
                && let Some((at, functions)) = scene.last_call_in(body)
            {
                scene.link(*only, EdgeKind::HandledBy, functions, at);
                self.handled.insert(*only);
            }
        }
    }
}

/// What a branch compares, with what, and what it then runs.
fn branch(node: Node<'_>) -> Option<(Node<'_>, Node<'_>, Node<'_>)> {
    let body = node.field("consequence")?;
    if node.kind() == "case_clause" {
        let subject = node.parent()?.parent()?.field("subject")?;
        return Some((subject, node.first_child()?.first_child()?, body));
    }
    let test = node
        .field("condition")
        .filter(|it| it.child("==").is_some())?;
    Some((test.first_child()?, test.children().nth(1)?, body))
}
