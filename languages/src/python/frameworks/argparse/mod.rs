//! argparse: parsers, their subparsers, and what runs for each.

mod wrappers;

use rkg_graph::{EdgeKind, ExprId, LabelKind, SymbolId, SymbolIndex};
use rkg_resolve::Deriver;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command_line::{Use, groups, uses};
use super::syntax::{argument, assigned_to, keyword, positionals, receiver, string};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;
use wrappers::Wrappers;

pub const RULE: Rule = Rule {
    name: "argparse",
    signs: &[
        Sign::Use {
            package: "argparse",
            words: &["ArgumentParser", "add_subparsers", "set_defaults"],
        },
        Sign::Where(names_add_parser),
    ],
    derive,
};

fn names_add_parser(deriver: &mut Deriver<'_>) -> bool {
    let sites = &deriver.file().facts().sites;
    sites.iter().any(|site| site.name == "add_parser")
}

#[derive(Default)]
struct Reader<'t> {
    groups: Groups<'t>,
    parsers: Vec<Parser<'t>>,
    /// The holders of the parsers that something runs for.
    handled: FxHashSet<SymbolId>,
    /// The variables that arguments are parsed with or subparsers added to, by their scope.
    in_use: FxHashSet<(SymbolIndex, &'t str)>,
    /// The function that parses arguments with each holder.
    parsed_in: FxHashMap<SymbolId, SymbolIndex>,
    /// The attributes that say which subcommand was given.
    destinations: FxHashSet<String>,
}

struct Parser<'t> {
    symbol: SymbolIndex,
    holder: SymbolId,
    word: Option<String>,
    at: Node<'t>,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let uses = uses(scene);
    let wrappers = Wrappers::among(scene, &uses);
    let in_use = uses
        .iter()
        .filter(|it| parses(**it) || it.call.name.text() == "add_subparsers");
    let in_use = in_use.filter_map(|it| receiver(it.node));
    let mut reader = Reader {
        groups: groups(scene),
        in_use: in_use.map(|it| (scene.scope_of(it), it.text())).collect(),
        ..Reader::default()
    };
    for it in uses {
        let trails = scene.trails(it.call.callee);
        let made = receiver(it.node).and_then(|node| reader.groups.made(scene, node));
        let is_on_parser = trails.is_from("argparse") || made.is_some();
        match it.call.name.text() {
            "add_subparsers" if is_on_parser || is_unknown(scene, it) => {
                reader.subparsers(scene, it)
            }
            "add_parser" if wrappers.holds(scene, it) => reader.pass_over(scene, it),
            "add_parser" if is_on_parser || adds_parser(scene, it) => reader.sub(scene, it),
            "set_defaults" if is_on_parser => {
                let holders = it.holders(scene, &reader.groups);
                reader.handler(scene, it, holders);
            }
            _ if is_on_parser && parses(it) => {
                let function = scene.scope_of(it.node);
                let holders = it.holders(scene, &reader.groups).into_iter();
                reader.parsed_in.extend(holders.map(|it| (it, function)));
            }
            _ if trails.is("argparse", "ArgumentParser") && it.constructs(scene) => {
                reader.root(scene, it);
            }
            _ => match wrappers.command(scene, &reader.groups, it) {
                Some(command) => {
                    let holder = reader.add(scene, it, command);
                    reader.handler(scene, it, vec![holder]);
                }
                None => it.pass_on(scene, &reader.groups, &[is_subparsers, is_parser]),
            },
        }
    }
    reader.dispatches(scene);
    reader.handle_the_rest(scene);
}

fn parses(it: Use<'_, '_>) -> bool {
    let name = it.call.name.text();
    name.starts_with("parse_") && name.ends_with("_args")
}

fn is_subparsers(scene: &mut Scene<'_, '_>, expr: ExprId) -> bool {
    scene
        .trails(expr)
        .is_any("argparse", &["add_subparsers", "_SubParsersAction"])
}

fn is_parser(scene: &mut Scene<'_, '_>, expr: ExprId) -> bool {
    scene
        .trails(expr)
        .is_any("argparse", &["ArgumentParser", "add_parser"])
}

/// `def register(subparsers)` seldom says what it takes, so the call's own shape may have to.
fn adds_parser(scene: &mut Scene<'_, '_>, it: Use<'_, '_>) -> bool {
    let is_used = assigned_to(it.node).is_some() || keyword(it.node, "help").is_some();
    it.call.name.text() == "add_parser"
        && (scene.trails(it.call.callee).is_from("argparse")
            || is_used && positionals(it.node).count() == 1 && is_unknown(scene, it))
}

/// Whether the callee is neither ours nor another library's.
fn is_unknown(scene: &mut Scene<'_, '_>, it: Use<'_, '_>) -> bool {
    scene.trails(it.call.callee).iter().next().is_none() && scene.targets(it.call.callee).is_empty()
}

impl<'t> Reader<'t> {
    fn root<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        // One without help that parses nothing only lends its options to others, as their parent.
        let has_no_help = keyword(it.node, "add_help").is_some_and(|it| it.kind() == "false");
        let prog = it.word(scene, argument(it.node, 0, "prog"));
        let word = prog.filter(|word| !word.starts_with('<'));
        let help = it.help(scene, &["description"]);
        let variable = assigned_to(it.node).map(|it| (scene.scope_of(it), it.text()));
        let is_in_use = variable.is_some_and(|it| self.in_use.contains(&it));
        if has_no_help && word.is_none() && help.is_none() && !is_in_use {
            return self.pass_over(scene, it);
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

    /// Notes that what the call gives stands for no command.
    fn pass_over<'w>(&mut self, scene: &Scene<'t, 'w>, it: Use<'t, 'w>) {
        self.groups
            .keep(scene, it.node, assigned_to(it.node), Vec::new());
    }

    /// Gives its holder.
    fn add<'w>(
        &mut self,
        scene: &mut Scene<'t, 'w>,
        it: Use<'t, 'w>,
        command: Command,
    ) -> SymbolId {
        let word = command.word.clone();
        let added = it.make(scene, &mut self.groups, command);
        let holder = scene.id_of(added.holder);
        self.parsers.push(Parser {
            symbol: added.symbol,
            holder,
            word,
            at: it.call.name,
        });
        holder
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

    /// The first argument that is a function runs for `holders`.
    fn handler<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>, holders: Vec<SymbolId>) {
        let mut values = it.arguments().map(|(node, _)| node);
        let is_handler =
            |node: &Node<'t>| node.kind() == "lambda" || !it.functions(scene, *node).is_empty();
        let Some(handler) = values.find(is_handler).filter(|_| !holders.is_empty()) else {
            return;
        };
        self.handled.extend(&holders);
        let own = self.parsers.last().filter(|last| holders == [last.holder]);
        let symbol = match own.filter(|_| handler.kind() != "lambda") {
            Some(own) => own.symbol,
            None => {
                let command = Command {
                    stand_in: receiver(it.node).unwrap_or(it.call.name).text().to_owned(),
                    holders,
                    ..Command::default()
                };
                let symbol = scene.add_command(handler, command).symbol;
                scene.list(symbol, LabelKind::Dispatch, handler);
                symbol
            }
        };
        it.hand_to(scene, symbol, handler);
    }

    /// `if args.command == "init":`, and the same as a `match`.
    fn dispatches(&mut self, scene: &mut Scene<'t, '_>) {
        let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for parser in &self.parsers {
            by_word.entry(&parser.word).or_default().push(parser.holder);
        }
        for (subject, value, body) in scene.root.descendants().filter_map(branch) {
            let attribute = subject.field("attribute").map_or("", Node::text);
            if self.destinations.contains(attribute)
                && let Some(word) = string(value)
                && let Some([only]) = by_word.get(&Some(word.clone())).map(Vec::as_slice)
            {
                let command = Command {
                    stand_in: word,
                    holders: vec![*only],
                    ..Command::default()
                };
                scene.add_dispatch(body, command);
                self.handled.insert(*only);
            }
        }
    }

    /// What has no handler of its own is left to the function that parses the arguments.
    fn handle_the_rest(&self, scene: &mut Scene<'t, '_>) {
        let parsing: FxHashSet<_> = self.parsed_in.values().collect();
        for parser in self
            .parsers
            .iter()
            .filter(|it| !self.handled.contains(&it.holder))
        {
            let own = scene.scope_of(parser.at);
            let function = self.parsed_in.get(&parser.holder);
            if let Some(function) = function.or(parsing.get(&own).copied()) {
                let function = scene.id_of(*function);
                scene.link(parser.symbol, EdgeKind::HandledBy, [function], parser.at);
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
