//! What the rules about click, Typer and argparse share.

use rkg_graph::{DeclKind, EdgeKind, Expr, ExprId, SymbolId, SymbolIndex};

use super::syntax::{assigned_to, call_around, decorated, keyword, receiver, string};
use crate::frameworks::commands::{Added, Command, Groups};
use crate::frameworks::{Call, Scene};
use crate::python::expressions::passing_of;
use crate::syntax::Node;

/// A call, both as it is written and as it is resolved.
#[derive(Clone, Copy)]
pub struct Use<'t, 'w> {
    pub node: Node<'t>,
    pub call: Call<'t, 'w>,
}

/// In the order in which they run: a receiver and the arguments before their call.
pub fn uses<'t, 'w>(scene: &Scene<'t, 'w>) -> Vec<Use<'t, 'w>> {
    let with_node = |call: Call<'t, 'w>| {
        let bare_decorator = || {
            let path = call.name.parent().filter(|it| it.kind() == "attribute");
            Some(path.unwrap_or(call.name)).filter(|it| decorated(*it).is_some())
        };
        let node = call_around(call.name).or_else(bare_decorator)?;
        Some(Use { node, call })
    };
    let mut all: Vec<_> = scene.calls().into_iter().filter_map(with_node).collect();
    all.sort_by_key(|it| it.node.range().end);
    all
}

pub fn groups<'t>(scene: &Scene<'t, '_>) -> Groups<'t> {
    let all = scene.root.descendants();
    let returns = all.filter(|node| node.kind() == "return_statement");
    Groups::new(scene, returns.filter_map(Node::first_child))
}

impl<'t, 'w> Use<'t, 'w> {
    /// Each argument's value, with its expression.
    pub fn arguments(self) -> impl Iterator<Item = (Node<'t>, ExprId)> {
        let written = self.node.field("arguments").into_iter();
        let pairs = written.flat_map(Node::children).zip(self.call.arguments);
        pairs.filter_map(|(node, argument)| Some((passing_of(node).1?, argument.value)))
    }

    pub fn expr_of(self, argument: Node<'t>) -> ExprId {
        let found = self.arguments().find(|(node, _)| *node == argument);
        found.map_or(ExprId::UNKNOWN, |(_, expr)| expr)
    }

    /// Whether a class is called, and not an instance, which has the same trail.
    pub fn constructs(self, scene: &mut Scene<'t, 'w>) -> bool {
        let file = scene.file();
        let mut named = scene.declarations(file, self.call.callee).into_iter();
        matches!(
            file.facts()[self.call.callee],
            Expr::Name { .. } | Expr::Member { .. }
        ) && named.all(|(file, decl)| file.facts()[decl].kind == DeclKind::Type)
    }

    /// What stands for the group before the dot.
    pub fn holders(self, scene: &mut Scene<'t, 'w>, groups: &Groups<'t>) -> Vec<SymbolId> {
        match receiver(self.node).zip(self.call.receiver) {
            Some((_, expr)) if matches!(scene.file().facts()[expr], Expr::This(_)) => {
                let file = scene.file();
                scene.types_in(file, expr)
            }
            Some((node, expr)) => groups.holders(scene, node, expr),
            None => Vec::new(),
        }
    }

    /// A command's name. One that only running would tell is given as `<expression>`.
    pub fn word(self, scene: &mut Scene<'t, 'w>, argument: Option<Node<'t>>) -> Option<String> {
        let node = argument.filter(|node| node.kind() != "none")?;
        let text = self.text(scene, node);
        let word = text.unwrap_or_else(|| format!("<{}>", node.text()));
        Some(word).filter(|word| !word.is_empty())
    }

    /// The first of these keyword arguments that is a text.
    pub fn help(self, scene: &mut Scene<'t, 'w>, keywords: &[&str]) -> Option<String> {
        let mut values = keywords.iter().filter_map(|it| keyword(self.node, it));
        values.find_map(|node| self.text(scene, node))
    }

    /// That of a string, or of a constant that is one.
    pub fn text(self, scene: &mut Scene<'t, 'w>, argument: Node<'t>) -> Option<String> {
        string(argument).or_else(|| Some(scene.text_of(self.expr_of(argument))?.to_owned()))
    }

    /// Adds the command that this call makes, and notes where it is kept.
    pub fn make(
        self,
        scene: &mut Scene<'t, 'w>,
        groups: &mut Groups<'t>,
        mut command: Command,
    ) -> Added {
        let variable = assigned_to(self.node);
        command.bearer = groups.bearer(scene, self.node, variable);
        variable
            .unwrap_or(self.call.name)
            .text()
            .clone_into(&mut command.stand_in);
        let added = scene.add_command(self.node, command);
        groups.keep(scene, self.node, variable, vec![scene.id_of(added.holder)]);
        added
    }

    /// Links a command to the function or the lambda that is given as `argument`.
    pub fn hand_to(self, scene: &mut Scene<'t, 'w>, command: SymbolIndex, argument: Node<'t>) {
        match (argument.kind(), argument.field("body")) {
            ("lambda", Some(body)) => scene.handle_inline(command, body),
            _ => {
                let functions = self.functions(scene, argument);
                scene.link(command, EdgeKind::HandledBy, functions, argument);
            }
        }
    }

    /// The repository's functions that an argument names.
    pub fn functions(self, scene: &mut Scene<'t, 'w>, argument: Node<'t>) -> Vec<SymbolId> {
        let (file, expr) = (scene.file(), self.expr_of(argument));
        let mut named = scene.declarations(file, expr).into_iter();
        match named.any(|(file, decl)| file.facts()[decl].kind == DeclKind::Function) {
            true => scene.targets(expr),
            false => Vec::new(),
        }
    }

    /// The function that this decorates, and the token of its name.
    pub fn function(self, scene: &Scene<'t, 'w>) -> Option<(SymbolIndex, Node<'t>)> {
        let name = decorated(self.node)?.field("name")?;
        Some((scene.owner_of(name.line()), name))
    }

    /// Mounts the function that is called on a group that it is given: the first that passes the
    /// first of `tests` that any passes, or else the first that this file made.
    pub fn pass_on(
        self,
        scene: &mut Scene<'t, 'w>,
        groups: &Groups<'t>,
        tests: &[fn(&mut Scene<'_, '_>, ExprId) -> bool],
    ) {
        let functions = scene.targets(self.call.callee);
        if functions.is_empty() || decorated(self.node).is_some() {
            return;
        }
        let mut tests = tests.iter();
        let typed = tests.find_map(|test| self.arguments().find(|(_, expr)| test(scene, *expr)));
        let made = || {
            self.arguments()
                .find(|(node, _)| groups.made(scene, *node).is_some())
        };
        if let Some((node, expr)) = typed.or_else(made) {
            let holders = groups.holders(scene, node, expr);
            scene.mount_commands(self.node, &holders, functions, None);
        }
    }
}
