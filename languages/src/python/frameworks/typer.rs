//! Typer: apps, their commands and callbacks, and `typer.run`.

use rkg_graph::{EdgeKind, ExprId, LabelKind};

use super::command_line::{Use, groups, uses};
use super::syntax::{argument, callee_name, keyword, receiver};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "typer",
    signs: &[Sign::Use {
        package: "typer",
        words: &["Typer", "command", "callback", "add_typer", "run"],
    }],
    derive,
};

const HELP: [&str; 2] = ["short_help", "help"];

fn derive(scene: &mut Scene<'_, '_>) {
    let mut groups = groups(scene);
    for it in uses(scene) {
        let trails = scene.trails(it.call.callee);
        let is_on_app = it.call.receiver.is_some_and(|app| is_app(scene, app));
        match it.call.name.text() {
            "command" | "callback" if is_on_app => register(scene, &groups, it),
            "add_typer" if is_on_app => mount(scene, &groups, it),
            _ if trails.is("typer", "Typer") && it.constructs(scene) => app(scene, &mut groups, it),
            _ if trails.is("typer", "run") && !is_on_app => run(scene, it),
            _ if trails.is_from("typer") && scene.targets(it.call.callee).is_empty() => {}
            _ => it.pass_on(scene, &groups, &[is_app]),
        }
    }
}

fn is_app(scene: &mut Scene<'_, '_>, expr: ExprId) -> bool {
    scene.trails(expr).is("typer", "Typer")
}

fn app<'t, 'w>(scene: &mut Scene<'t, 'w>, groups: &mut Groups<'t>, it: Use<'t, 'w>) {
    let callback = keyword(it.node, "callback");
    let help = it.help(scene, &HELP);
    let command = Command {
        word: it.word(scene, keyword(it.node, "name")),
        help,
        ..Command::default()
    };
    let added = it.make(scene, groups, command);
    match callback {
        Some(callback) => it.hand_to(scene, added.symbol, callback),
        None => scene.list(added.holder, LabelKind::Collapses, it.node),
    }
}

/// `@app.command()` or `app.command()(function)`. A callback has no word: it runs for the app.
fn register<'t, 'w>(scene: &mut Scene<'t, 'w>, groups: &Groups<'t>, it: Use<'t, 'w>) {
    let (name, handlers, doc) = match (it.function(scene), applied_to(it.node)) {
        (Some((function, name)), _) => {
            let doc = scene.symbol(function).doc.clone();
            (name, vec![scene.id_of(function)], doc)
        }
        (None, Some(path)) => (callee_name(path), scene.targets_of(path), None),
        (None, None) => return,
    };
    let given = it.word(scene, argument(it.node, 0, "name"));
    let word = given.unwrap_or_else(|| name.text().to_lowercase().replace('_', "-"));
    let command = Command {
        word: Some(word).filter(|_| it.call.name.text() == "command"),
        stand_in: receiver(it.node).unwrap_or(name).text().to_owned(),
        help: it.help(scene, &HELP).or(doc),
        holders: it.holders(scene, groups),
        bearer: None,
    };
    let added = scene.add_command(it.node, command);
    scene.link(added.symbol, EdgeKind::HandledBy, handlers, it.call.name);
}

/// The `f` of `decorator(f)`.
fn applied_to(decorator: Node<'_>) -> Option<Node<'_>> {
    let call = decorator
        .parent()
        .filter(|_| decorator.role() == "function");
    argument(call?, 0, "f")
}

fn mount<'t, 'w>(scene: &mut Scene<'t, 'w>, groups: &Groups<'t>, it: Use<'t, 'w>) {
    let Some(node) = argument(it.node, 0, "typer_instance") else {
        return;
    };
    let apps = groups.named(scene, node, it.expr_of(node));
    let word = it.word(scene, keyword(it.node, "name"));
    let holders = it.holders(scene, groups);
    let mount = scene.mount_commands(node, &holders, apps, word.as_deref());
    if let Some(mount) = mount.filter(|_| word.is_some()) {
        let help = it.help(scene, &HELP);
        scene.add_help(mount, help.as_deref(), it.node);
    }
}

fn run<'t, 'w>(scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
    if let Some(function) = argument(it.node, 0, "function") {
        let command = Command {
            stand_in: function.text().to_owned(),
            ..Command::default()
        };
        let added = scene.add_command(it.node, command);
        it.hand_to(scene, added.symbol, function);
    }
}
