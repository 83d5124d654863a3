//! click, the libraries that stand in for it, and Flask's commands, which are click's.

use rkg_graph::{EdgeKind, Expr, ExprId, LabelKind, SymbolId, SymbolIndex, SymbolKind};
use rkg_resolve::{Deriver, FileRef, Trails};

use super::command_line::{Use, groups, uses};
use super::syntax::{argument, keyword, string};
use crate::frameworks::commands::{Command, Groups};
use crate::frameworks::{Rule, Scene, Sign, last_word};

pub const RULE: Rule = Rule {
    name: "click",
    signs: &[Sign::Where(is_used)],
    derive,
};

const PACKAGES: [&str; 4] = ["click", "rich_click", "asyncclick", "cloup"];
const CLASSES: [&str; 3] = ["Command", "Group", "CommandCollection"];
const METHODS: [&str; 3] = ["command", "group", "add_command"];
/// How many groups, each made by the one before, are followed back to click.
const MAX_DEPTH: usize = 8;
const HELP: [&str; 2] = ["short_help", "help"];

fn is_used(deriver: &mut Deriver<'_>) -> bool {
    let file = deriver.file();
    file.facts().sites.iter().any(|site| {
        let word = last_word(&site.name);
        if !METHODS.contains(&word) && !word.ends_with("Group") && word != "Command" {
            return false;
        }
        let trails = deriver.trails(site.expr);
        is_clicks(&trails, &METHODS)
            || is_class(&trails)
            || matches!(file.facts()[site.expr], Expr::Member { of, .. } if is_group(deriver, file, of, 0))
            || word == "add_command"
    })
}

fn is_clicks(trails: &Trails, endings: &[&str]) -> bool {
    PACKAGES.iter().any(|it| trails.is_any(it, endings))
}

fn is_class(trails: &Trails) -> bool {
    is_clicks(trails, &CLASSES) || trails.is_any("flask", &["AppGroup", "FlaskGroup"])
}

fn is_flasks(trails: &Trails) -> bool {
    trails.is_any("flask", &["Flask.cli", "current_app.cli"])
}

/// An instance of a group, or a function that a decorator has made one.
fn is_group<'w>(deriver: &mut Deriver<'w>, file: FileRef<'w>, expr: ExprId, depth: usize) -> bool {
    let trails = deriver.trails_in(file, expr);
    if is_class(&trails) || is_flasks(&trails) || trails.is("flask", "Blueprint.cli") {
        return true;
    }
    let Some((file, decl)) = deriver.declarations(file, expr).pop() else {
        return false;
    };
    let mut outer = None;
    for decorator in &file.facts()[decl].decorators {
        if is_clicks(&deriver.trails_in(file, *decorator), &["group"]) {
            return true;
        }
        if let Expr::Member { of, name, .. } = file.facts()[*decorator] {
            outer = outer.or(Some(of).filter(|_| name == "group"));
        }
    }
    outer.is_some_and(|outer| depth < MAX_DEPTH && is_group(deriver, file, outer, depth + 1))
}

fn derive(scene: &mut Scene<'_, '_>) {
    let mut reader = Reader {
        groups: groups(scene),
        flask: None,
    };
    let file = scene.file();
    for it in uses(scene) {
        let trails = scene.trails(it.call.callee);
        let is_method = METHODS.contains(&it.call.name.text())
            && (it.call.receiver).is_some_and(|receiver| is_group(scene, file, receiver, 0));
        if is_method && it.call.name.text() == "add_command" {
            reader.mount(scene, it);
        } else if is_method {
            let holders = reader.holders(scene, it);
            decorate(scene, it, holders);
        } else if is_clicks(&trails, &["command", "group"]) {
            decorate(scene, it, Vec::new());
        } else if is_class(&trails) && it.constructs(scene) {
            reader.construct(scene, it);
        }
    }
}

/// The function becomes the command, so it is the bearer too.
fn decorate<'t, 'w>(scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>, holders: Vec<SymbolId>) {
    let Some((function, name)) = it.function(scene) else {
        return;
    };
    let word = it.word(scene, argument(it.node, 0, "name"));
    let help = it.help(scene, &HELP);
    let command = Command {
        word: word.or_else(|| Some(word_for(name.text()))),
        help: help.or_else(|| scene.symbol(function).doc.clone()),
        holders,
        bearer: Some(function),
        ..Command::default()
    };
    let added = scene.add_command(it.node, command);
    let handler = scene.id_of(function);
    scene.link(added.symbol, EdgeKind::HandledBy, [handler], it.call.name);
}

/// As click has it since 8.2.
fn word_for(function: &str) -> String {
    let word = function.to_lowercase().replace('_', "-");
    match word.rsplit_once('-') {
        Some((stem, "command" | "cmd" | "group" | "grp")) => stem.to_owned(),
        _ => word,
    }
}

struct Reader<'t> {
    groups: Groups<'t>,
    /// What stands in this file for the `flask` program.
    flask: Option<SymbolIndex>,
}

impl<'t> Reader<'t> {
    fn holders<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) -> Vec<SymbolId> {
        if !it
            .call
            .receiver
            .is_some_and(|it| is_flasks(&scene.trails(it)))
        {
            return it.holders(scene, &self.groups);
        }
        let flask = *self.flask.get_or_insert_with(|| {
            let flask = scene.derive(
                SymbolKind::Mount,
                "mount flask",
                SymbolIndex::MODULE,
                it.node,
            );
            scene.label(flask, LabelKind::Segment, "flask", it.node);
            flask
        });
        vec![scene.id_of(flask)]
    }

    fn mount<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        if let Some(node) = argument(it.node, 0, "cmd") {
            let commands = self.groups.named(scene, node, it.expr_of(node));
            let word = it.word(scene, argument(it.node, 1, "name"));
            let holders = self.holders(scene, it);
            scene.mount_commands(node, &holders, commands, word.as_deref());
        }
    }

    fn construct<'w>(&mut self, scene: &mut Scene<'t, 'w>, it: Use<'t, 'w>) {
        let command = Command {
            word: it.word(scene, argument(it.node, 0, "name")),
            help: it.help(scene, &HELP),
            ..Command::default()
        };
        let added = it.make(scene, &mut self.groups, command);
        if let Some(callback) = keyword(it.node, "callback") {
            it.hand_to(scene, added.symbol, callback);
        }
        // A subclass may add commands to itself.
        let class = scene.targets(it.call.callee);
        scene.link(added.symbol, EdgeKind::Mounts, class, it.call.name);

        let holders = [scene.id_of(added.holder)];
        let given = argument(it.node, 1, "commands").into_iter();
        for item in given.flat_map(|it| it.children()) {
            let node = item.field("value").unwrap_or(item);
            let word = item.field("key").and_then(string);
            let commands = scene.targets_of(node);
            scene.mount_commands(node, &holders, commands, word.as_deref());
        }
    }
}
