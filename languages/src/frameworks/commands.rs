//! What the rules about command lines share: the symbols of a command and of a mount.
//!
//! A command is added to *holders*: the symbols that stand for a group. Other files know a group
//! only by the variable that keeps it or the function that returns it. That symbol is its *bearer*,
//! and has its word and its holders. Each file states its own part, and queries join the parts.

use std::ops::Range;

use rkg_graph::{EdgeKind, Expr, ExprId, LabelKind, SymbolId, SymbolIndex, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Scene;
use crate::syntax::Node;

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

    /// Links a command to what an inline handler hands over to, or else to the symbol around it.
    pub fn handle_inline(&mut self, command: SymbolIndex, body: Node<'t>) {
        let (at, targets) = self.last_call_in(body).unwrap_or_else(|| {
            let first_token = body.starting_at(body.position()).unwrap_or(body);
            (first_token, vec![self.id_of(self.owner_of(body.line()))])
        });
        self.link(command, EdgeKind::HandledBy, targets, at);
    }

    /// The call of one of our functions that ends last, which is the outermost of its statement.
    /// One under a condition or in a lambda counts only if there is no other.
    pub fn last_call_in(&mut self, body: Node<'t>) -> Option<(Node<'t>, Vec<SymbolId>)> {
        let mut found = Vec::new();
        let sites = self
            .sites_between(body.position(), body.last_position())
            .to_vec();
        for site in sites {
            let Some(name) = body.starting_at((site.line, site.column)) else {
                continue;
            };
            let targets = self.functions_at(site);
            if targets.is_empty() || self.call_at(name).is_none() {
                continue;
            }
            let around = || name.ancestors().take_while(|node| *node != body);
            let call = around().find(|node| node.kind().starts_with("call"));
            let is_sure = !around().any(is_conditional);
            found.push(((is_sure, call.unwrap_or(body).range().end), name, targets));
        }
        let (_, name, targets) = found.into_iter().max_by_key(|(rank, ..)| *rank)?;
        Some((name, targets))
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

/// In any of the grammars that have commands.
fn is_conditional(node: Node<'_>) -> bool {
    let is_branch = matches!(node.role(), "consequence" | "alternative");
    is_branch
        || matches!(
            node.kind(),
            "closure_expression" | "func_literal" | "lambda"
        )
}

fn is_data(kind: SymbolKind) -> bool {
    use SymbolKind::*;
    matches!(kind, Variable | Constant | Field)
}

/// The groups that a file has made so far, by where they are kept. Facts know no local variables.
#[derive(Default)]
pub struct Groups<'t> {
    variables: FxHashMap<(SymbolIndex, &'t str), Vec<SymbolId>>,
    values: FxHashMap<Range<usize>, Vec<SymbolId>>,
    returned: FxHashSet<(SymbolIndex, &'t str)>,
    bearers: FxHashSet<SymbolIndex>,
}

impl<'t> Groups<'t> {
    /// `returned` are the expressions that the file's functions return.
    pub fn new(scene: &Scene<'t, '_>, returned: impl Iterator<Item = Node<'t>>) -> Groups<'t> {
        let returned = returned.map(|node| (scene.scope_of(node), node.text()));
        Groups {
            returned: returned.collect(),
            ..Groups::default()
        }
    }

    /// The bearer of the group that `value` makes. A symbol bears only its first.
    pub fn bearer(
        &mut self,
        scene: &mut Scene<'t, '_>,
        value: Node<'t>,
        variable: Option<Node<'t>>,
    ) -> Option<SymbolIndex> {
        let kept = variable.unwrap_or(value);
        let owner = scene.owner_of(kept.line());
        let is_variable = variable.is_some() && is_data(scene.symbol(owner).kind);
        let bearer = match is_variable || self.returned.contains(&(owner, kept.text())) {
            true => owner,
            false => {
                let (file, expr) = (scene.file(), scene.expr_of(variable?)?);
                let (holder, decl) = scene.declarations(file, expr).pop()?;
                let own = holder.facts()[decl].symbol;
                own.filter(|_| holder.path == file.path)?
            }
        };
        self.bearers.insert(bearer).then_some(bearer)
    }

    pub fn keep(
        &mut self,
        scene: &Scene<'t, '_>,
        value: Node<'t>,
        variable: Option<Node<'t>>,
        holders: Vec<SymbolId>,
    ) {
        if let Some(variable) = variable {
            let key = (scene.scope_of(variable), variable.text());
            self.variables.insert(key, holders.clone());
        }
        self.values.insert(value.range(), holders);
    }

    /// Those that this file made for `node`, which is a variable or what made them.
    pub fn made(&self, scene: &Scene<'t, '_>, node: Node<'t>) -> Option<Vec<SymbolId>> {
        let outer = |scope: &SymbolIndex| scene.symbol(*scope).parent;
        let mut scopes = std::iter::successors(Some(scene.scope_of(node)), outer);
        let variable = || scopes.find_map(|scope| self.variables.get(&(scope, node.text())));
        self.values.get(&node.range()).or_else(variable).cloned()
    }

    /// What stands for the group that `node`, whose expression is `expr`, gives.
    pub fn named(&self, scene: &mut Scene<'t, '_>, node: Node<'t>, expr: ExprId) -> Vec<SymbolId> {
        if let Some(made) = self.made(scene, node) {
            return made;
        }
        let facts = scene.file().facts();
        let mut expr = expr;
        // Each of these wraps an earlier expression.
        while let Expr::Narrow { value: inner, .. } | Expr::Element { of: inner, .. } = facts[expr]
            && inner.0 < expr.0
        {
            expr = inner;
        }
        match facts[expr] {
            Expr::Call { callee, .. } | Expr::Result(callee) => scene.targets(callee),
            _ => scene.targets(expr),
        }
    }

    /// As [`named`](Self::named). A function that is given a group holds what it adds to it.
    pub fn holders(
        &self,
        scene: &mut Scene<'t, '_>,
        node: Node<'t>,
        expr: ExprId,
    ) -> Vec<SymbolId> {
        let (named, scope) = (self.named(scene, node, expr), scene.scope_of(node));
        match named.is_empty() && scene.symbol(scope).kind.is_callable() {
            true => vec![scene.id_of(scope)],
            false => named,
        }
    }
}
