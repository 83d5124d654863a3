//! What the rules about command lines share: the symbols of a command and of a mount.
//!
//! A command is added to *holders*: the symbols that stand for a group. Other files know a group
//! only by the variable that keeps it or the function that returns it. That symbol is its *bearer*,
//! and has its word and its holders. Each file states its own part, and queries join the parts.

mod groups;
mod handlers;

use rkg_graph::{EdgeKind, LabelKind, SymbolId, SymbolIndex, SymbolKind};

use super::Scene;
use crate::syntax::Node;
pub use groups::Groups;

#[derive(Default)]
pub struct Command {
    /// With none, it says more about its holder, or is a program that is called after its file.
    pub word: Option<String>,
    /// What to call its symbol if it has no word.
    pub stand_in: String,
    pub help: Option<String>,
    pub holders: Vec<SymbolId>,
    pub bearer: Option<SymbolIndex>,
}

#[derive(Clone, Copy)]
pub struct Added {
    pub symbol: SymbolIndex,
    /// What its own subcommands are added to.
    pub holder: SymbolIndex,
}

impl<'t> Scene<'t, '_> {
    /// Adds a command that spans `node`.
    pub fn add_command(&mut self, node: Node<'t>, command: Command) -> Added {
        let name = command.word.as_deref().unwrap_or(&command.stand_in);
        let symbol = self.derive_beside(SymbolKind::Command, &format!("command {name}"), node);
        self.list(symbol, LabelKind::Command, node);
        self.add_help(symbol, command.help.as_deref(), node);
        let holder = command.bearer.unwrap_or(symbol);
        if holder != symbol {
            self.link_holders(symbol, &[self.id_of(holder)], node);
        }
        match &command.word {
            Some(word) => self.label(holder, LabelKind::Segment, word, node),
            None if command.holders.is_empty() => self.list(holder, LabelKind::Program, node),
            None => {}
        }
        self.link_holders(holder, &command.holders, node);
        Added { symbol, holder }
    }

    /// Adds the place where `commands`, written as `node`, join `holders`, perhaps under a new word.
    pub fn mount_commands(
        &mut self,
        node: Node<'t>,
        holders: &[SymbolId],
        commands: Vec<SymbolId>,
        word: Option<&str>,
    ) -> Option<SymbolIndex> {
        let first = commands.first().filter(|_| !holders.is_empty())?;
        let own = super::last_word(&first.qualified).trim_start_matches("command ");
        let name = format!("mount {}", word.unwrap_or(own));
        let mount = self.derive_beside(SymbolKind::Mount, &name, node);
        if let Some(word) = word {
            self.label(mount, LabelKind::Segment, word, node);
            self.list(mount, LabelKind::Replaces, node);
        }
        self.link_holders(mount, holders, node);
        self.link(mount, EdgeKind::Mounts, commands, node);
        Some(mount)
    }

    /// Keeps the first paragraph, which is what lists of subcommands show.
    pub fn add_help(&mut self, symbol: SymbolIndex, text: Option<&str>, at: Node<'t>) {
        let text = text.unwrap_or_default().replace("\\n", "\n");
        let lines = text.lines().map(|line| line.trim().trim_end_matches('\\'));
        // To click, `\b` keeps a paragraph's lines as they are, and `\f` ends the help.
        let lines = lines.skip_while(|line| matches!(*line, "" | "\\b"));
        let lines: Vec<_> = lines.take_while(|it| !matches!(*it, "" | "\\f")).collect();
        if !lines.is_empty() {
            self.label(symbol, LabelKind::Help, &lines.join(" "), at);
        }
    }

    /// A decorated function or a variable is no parent: its impact would leave its command out.
    fn derive_beside(&mut self, kind: SymbolKind, name: &str, node: Node<'t>) -> SymbolIndex {
        let mut parent = self.scope_of(node);
        let around = self.symbol(parent);
        if around.locations.iter().any(|it| node.line() < it.name_line) {
            parent = around.parent.unwrap_or(parent);
        }
        self.derive(kind, name, parent, node)
    }

    /// The function, the type or the module whose variables `node` sees first.
    pub fn scope_of(&self, node: Node<'t>) -> SymbolIndex {
        let owner = self.owner_of(node.line());
        let symbol = self.symbol(owner);
        symbol
            .parent
            .filter(|_| is_data(symbol.kind))
            .unwrap_or(owner)
    }
}

fn is_data(kind: SymbolKind) -> bool {
    use SymbolKind::*;
    matches!(kind, Variable | Constant | Field)
}
