//! Local variables, and the functions and blocks that they live in.
//!
//! A variable holds all that it is ever given, whichever branch or closure gives it. Only a second
//! assignment in the block of the first starts anew.

use rkg_graph::{Carry, Name, Part, SymbolId, SymbolIndex, SymbolKind, Terminal};
use rustc_hash::FxHashMap;

use super::{Flow, Held, contents};
use crate::syntax::Node;

/// How far a name may be below the block that its statement is in.
const MAX_CLIMB: usize = 6;

#[derive(Clone, Copy)]
struct Variable {
    terminal: Terminal,
    function: Option<SymbolIndex>,
    /// Where the block starts that first gave it a value.
    given_in: Option<usize>,
}

#[derive(Default)]
pub(super) struct Variables {
    visible: FxHashMap<Name, Variable>,
    /// What each declaration has hidden, to bring back when its block ends.
    hidden: Vec<(Name, Option<Variable>)>,
}

impl Flow<'_, '_, '_> {
    /// Runs `read`, and forgets the variables that it declares.
    pub fn block<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.variables.hidden.len();
        let value = read(self);
        let Variables { visible, hidden } = &mut self.variables;
        for (name, variable) in hidden.drain(count..).rev() {
            match variable {
                Some(variable) => visible.insert(name, variable),
                None => visible.remove(&name),
            };
        }
        value
    }

    /// Reads the function or the getter that `name` declares. What `read` gives, it returns.
    pub fn function(&mut self, name: Node<'_>, read: impl FnOnce(&mut Self) -> Held) {
        let declared = [name.name(), Name::default()].map(|it| (name.line(), it));
        let index = declared.iter().find_map(|key| self.declared.get(key));
        let index = index.copied().unwrap_or(self.scene.owner_of(name.line()));
        let (symbol, kind) = (self.scene.id_of(index), self.scene.symbol(index).kind);
        let part = Part::Result;
        let result = match kind.is_callable() && kind != SymbolKind::Property {
            true => Terminal { symbol, part },
            false => contents(symbol),
        };
        let outer = (self.function.replace(index), self.result.replace(result));
        let value = self.naming(None, |this| this.block(read));
        self.give_back(value, name);
        (self.function, self.result) = outer;
    }

    /// What a call of a class targets: the constructor on `line`, if that is a symbol, or the class.
    pub fn constructor_of(&self, class: Node<'_>, line: u32) -> Option<SymbolId> {
        let keys = [(line, Name::default()), (class.line(), class.name())];
        let index = keys.iter().find_map(|key| self.declared.get(key))?;
        Some(self.scene.id_of(*index))
    }

    /// Reads a lambda. Its value is what it returns, which is what `lazy` and its like give.
    pub fn lambda(&mut self, read: impl FnOnce(&mut Self) -> Held) -> Held {
        let result = self.local();
        let outer = self.result.replace(result);
        let value = self.block(read);
        self.result = outer;
        self.either([value, Some(result)])
    }

    /// What the callers of the current function give it for one parameter.
    pub fn parameter(&self, place: usize, name: Name) -> Held {
        Some(self.parameter_of(self.scene.id_of(self.function?), place, name))
    }

    pub fn parameter_of(&self, symbol: SymbolId, place: usize, name: Name) -> Terminal {
        let part = match self.dialect.is_untyped {
            true => Part::Parameter(name),
            false => Part::Argument(place as u32),
        };
        Terminal { symbol, part }
    }

    /// The field, the global or the local variable that a bare name reads.
    pub fn name(&self, name: Node<'_>) -> Held {
        self.field_read(name).or(self.variable(name.text()))
    }

    pub fn variable(&self, name: &str) -> Held {
        let variable = self.variables.visible.get(&Name::from(name));
        variable.map(|variable| variable.terminal)
    }

    /// Declares a field, a global or a local variable, as the adapter has taken it.
    pub fn declare(&mut self, name: Node<'_>, value: Held) {
        match self
            .field_declared(name)
            .filter(|_| self.function.is_none())
        {
            Some(field) => {
                self.store(value, Some(field), name);
                self.show(name.name(), field, None);
            }
            None => {
                let terminal = self.alias(value);
                self.show(name.name(), terminal, value.and(block_of(name)));
            }
        }
    }

    /// Declares a variable that is not written, such as `it`.
    pub fn imply(&mut self, name: &str, value: Held) {
        let terminal = self.alias(value);
        self.show(name.into(), terminal, None);
    }

    /// Whether the current function has declared a variable of this name.
    pub fn is_own(&self, name: Node<'_>) -> bool {
        let variable = self.variables.visible.get(&name.name());
        variable.is_some_and(|variable| variable.function == self.function)
    }

    /// Makes a variable of an outer function one of the current function's own.
    pub fn share(&mut self, name: Node<'_>) {
        if let Some(terminal) = self.variable(name.text()) {
            self.show(name.name(), terminal, None);
        }
    }

    pub fn assign(&mut self, name: Node<'_>, value: Held) {
        let variable = self.variables.visible.get(&name.name()).copied();
        let local = variable.filter(|it| matches!(it.terminal.part, Part::Local(_)));
        let Some(mut variable) = local else {
            let place = self.field_written(name).or(variable.map(|it| it.terminal));
            return self.store(value, place, name);
        };
        if variable.given_in.is_some() && variable.given_in == block_of(name) {
            variable.terminal = self.alias(value);
        } else {
            self.store(value, Some(variable.terminal), name);
        }
        self.variables.visible.insert(name.name(), variable);
    }

    fn alias(&mut self, value: Held) -> Terminal {
        let terminal = self.local();
        if let Some(value) = value {
            self.origins.insert(terminal, (value, None));
            self.wire(value, terminal, Carry::Same, (0, 0));
        }
        terminal
    }

    fn show(&mut self, name: Name, terminal: Terminal, given_in: Option<usize>) {
        let variable = Variable {
            terminal,
            function: self.function,
            given_in,
        };
        let hidden = self.variables.visible.insert(name, variable);
        self.variables.hidden.push((name, hidden));
    }
}

fn block_of(name: Node<'_>) -> Option<usize> {
    let is_block = |it: &Node<'_>| matches!(it.kind(), "block" | "statements" | "statement_list");
    let mut around = name.ancestors().take(MAX_CLIMB);
    // The arms of a branch need no braces.
    let block = around.find(|it| is_block(it) || it.kind().ends_with("_arm") || is_body(*it))?;
    Some(block.range().start)
}

fn is_body(node: Node<'_>) -> bool {
    matches!(node.kind(), "control_structure_body" | "closure_expression")
}
