//! Functions that add a parser under the name that they are given. Each call of one is a command.

use rkg_graph::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frameworks::Scene;
use crate::frameworks::commands::{Command, Groups};
use crate::python::frameworks::command_line::Use;
use crate::python::frameworks::syntax::{argument, keyword, receiver};
use crate::syntax::Node;

/// Those that their own file calls, each with its call of `add_parser`.
pub struct Wrappers<'t, 'w>(FxHashMap<SymbolId, Use<'t, 'w>>);

impl<'t, 'w> Wrappers<'t, 'w> {
    pub fn among(scene: &mut Scene<'t, 'w>, uses: &[Use<'t, 'w>]) -> Self {
        let mut found = FxHashMap::default();
        for it in uses {
            let name = argument(it.node, 0, "name");
            if name.and_then(place_of).is_some() && super::adds_parser(scene, *it) {
                found.insert(scene.id_of(scene.scope_of(it.node)), *it);
            }
        }
        if !found.is_empty() {
            let called = uses.iter().flat_map(|it| scene.targets(it.call.callee));
            let called: FxHashSet<_> = called.collect();
            found.retain(|function, _| called.contains(function));
        }
        Wrappers(found)
    }

    /// Whether this is the call of `add_parser` in one.
    pub fn holds(&self, scene: &Scene<'t, 'w>, it: Use<'t, 'w>) -> bool {
        let own = self.0.get(&scene.id_of(scene.scope_of(it.node)));
        own.is_some_and(|own| own.node == it.node)
    }

    /// The command that `call` adds, if it calls one.
    pub fn command(
        &self,
        scene: &mut Scene<'t, 'w>,
        groups: &Groups<'t>,
        call: Use<'t, 'w>,
    ) -> Option<Command> {
        let inner = *self.0.get(scene.targets(call.call.callee).first()?)?;
        let given = |parameter: Option<Node<'t>>| {
            argument(call.node, place_of(parameter?)?, parameter?.text())
        };
        Some(Command {
            word: Some(call.word(scene, given(argument(inner.node, 0, "name")))?),
            help: given(keyword(inner.node, "help")).and_then(|it| call.text(scene, it)),
            holders: match given(receiver(inner.node)) {
                Some(node) => groups.holders(scene, node, call.expr_of(node)),
                None => inner.holders(scene, groups),
            },
            ..Command::default()
        })
    }
}

/// Where a call gives the parameter that `name` is, if it is one.
fn place_of(name: Node<'_>) -> Option<usize> {
    let function = name
        .ancestors()
        .find(|it| it.kind() == "function_definition")?;
    let parameters = function.field("parameters")?.children();
    let names = parameters.map(|it| it.first_child().unwrap_or(it).text());
    let mut names = names.filter(|it| !matches!(*it, "self" | "cls" | "/"));
    names.position(|it| it == name.text())
}
