//! Which table an expression is about. Columns of one table are evidence for each other.
//!
//! A table goes by the name of the variable that first held it: after `adults = people[grown]`,
//! both variables stand for `people`. A variable that is given something new holds a new table.

use std::fmt;

use rkg_resolve::Position;
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::is_among;
use crate::syntax::Node;

/// The name of a table that no variable holds.
const UNNAMED: &str = "(unnamed)";
/// How far a chain of calls is followed, inwards or outwards.
const MAX_STEPS: usize = 64;
/// What makes a table of a single column again.
const WIDENERS: &str = "agg aggregate apply describe merge reset_index to_frame unstack";

/// The variables of a file, as far as its text has been read.
pub struct Tables<'t> {
    /// Where the name of an attribute or a method of a table stands.
    members: FxHashSet<Position>,
    /// That of the module, then those of the functions around the node that was read last.
    scopes: Vec<Scope<'t>>,
    /// How many tables have had each name.
    counts: FxHashMap<&'t str, u32>,
}

struct Scope<'t> {
    end: usize,
    variables: FxHashMap<&'t str, Held<'t>>,
}

#[derive(Clone, Copy)]
pub struct Table<'t> {
    name: &'t str,
    /// What tells it from its namesakes in the file.
    ordinal: u32,
}

#[derive(Clone, Copy)]
struct Held<'t> {
    table: Table<'t>,
    is_column: bool,
}

impl<'t> Tables<'t> {
    pub fn new(members: FxHashSet<Position>) -> Tables<'t> {
        Tables {
            members,
            scopes: vec![Scope::until(usize::MAX)],
            counts: FxHashMap::default(),
        }
    }

    /// Takes note of the next node of the text, which may give variables their values.
    pub fn read(&mut self, node: Node<'t>) {
        let is_over = |scope: &mut Scope<'t>| scope.end <= node.range().start;
        while self.scopes.pop_if(is_over).is_some() {}
        match node.kind() {
            "function_definition" | "lambda" => {
                let given = self.around(node).filter(|_| node.kind() == "lambda");
                self.scopes.push(Scope::until(node.range().end));
                let list = node.field("parameters").into_iter();
                for parameter in list.flat_map(Node::children) {
                    self.bind(parameter.first_child().unwrap_or(parameter), given);
                }
            }
            "assignment" | "for_statement" => _ = self.assign(node),
            // Its variables are used before the clauses that give them their values.
            kind if kind.ends_with("_comprehension") || kind == "generator_expression" => {
                self.scopes.push(Scope::until(node.range().end));
                for clause in node.children_of("for_in_clause") {
                    self.assign(clause);
                }
            }
            _ => {}
        }
    }

    fn assign(&mut self, node: Node<'t>) -> Option<()> {
        let (left, value) = (node.field("left")?, node.field("right")?);
        if matches!(left.kind(), "attribute" | "subscript") {
            return None;
        }
        // After `people = clean(people)`, it is the same table.
        let remade = || {
            let mut parts = value.descendants().take(MAX_STEPS);
            parts.find(|it| it.kind() == "identifier" && it.text() == left.text())?;
            self.variable(left.text())
        };
        let held = self.held_by(value).or_else(remade);
        for name in [left].into_iter().chain(left.children()) {
            self.bind(name, held);
        }
        Some(())
    }

    fn bind(&mut self, name: Node<'t>, held: Option<Held<'t>>) {
        if let ("identifier", Some(scope)) = (name.kind(), self.scopes.last_mut()) {
            let held = held.unwrap_or_else(|| {
                let count = self.counts.entry(name.text()).or_default();
                *count += 1;
                Held::whole(name.text(), *count)
            });
            scope.variables.insert(name.text(), held);
        }
    }

    fn variable(&self, name: &str) -> Option<Held<'t>> {
        let mut outwards = self.scopes.iter().rev().take(MAX_STEPS);
        outwards.find_map(|scope| scope.variables.get(name).copied())
    }

    /// The table that a subscript, a call or an attribute works on.
    pub fn of(&self, node: Node<'t>) -> Table<'t> {
        let around = || node.ancestors().take(MAX_STEPS);
        let assigned = || {
            let left = around().find(|it| it.kind() == "assignment")?;
            self.held_by(left.field("left")?)
        };
        let unnamed = || {
            let statement = around().find(|it| it.kind().ends_with("_statement"));
            Held::whole(UNNAMED, statement.unwrap_or(node).line())
        };
        let held = self.held_by(node).or_else(|| self.around(node));
        held.or_else(assigned).unwrap_or_else(unnamed).table
    }

    /// Whether a value is one column, whose keys are the labels of rows.
    pub fn is_column(&self, value: Node<'t>) -> bool {
        self.held_by(value).is_some_and(|held| held.is_column)
    }

    /// What the call works on that `node` is an argument of.
    fn around(&self, node: Node<'t>) -> Option<Held<'t>> {
        let around = node.ancestors().take(MAX_STEPS);
        let calls = around.filter(|it| it.kind() == "argument_list");
        calls
            .filter_map(Node::parent)
            .find_map(|it| self.held_by(it))
    }

    /// Follows a chain to the variable or the field at its start. What a function gives, or a
    /// method of anything but a table, has none.
    fn held_by(&self, mut node: Node<'t>) -> Option<Held<'t>> {
        let mut is_column = None;
        for _ in 0..MAX_STEPS {
            let attribute = node.field("attribute");
            let member = attribute.filter(|name| self.members.contains(&name.position()));
            node = match node.kind() {
                "call" => node.field("function")?,
                "parenthesized_expression" | "await" => node.first_child()?,
                "attribute" if let Some(member) = member => {
                    if is_among(WIDENERS, member.text()) {
                        is_column.get_or_insert(false);
                    }
                    node.field("object")?
                }
                "subscript" => {
                    if node.fields("subscript").last()?.kind() == "string" {
                        is_column.get_or_insert(true);
                    }
                    node.field("value")?
                }
                "identifier" | "attribute" if node.role() != "function" => {
                    let name = attribute.unwrap_or(node).text();
                    // As in `DataFrame.from_records(..)`.
                    if is_among("DataFrame LazyFrame", name) {
                        return None;
                    }
                    let held = self.variable(node.text()).unwrap_or(Held::whole(name, 0));
                    let is_column = is_column.unwrap_or(held.is_column);
                    return Some(Held { is_column, ..held });
                }
                _ => return None,
            };
        }
        None
    }
}

impl Scope<'_> {
    fn until(end: usize) -> Self {
        let variables = FxHashMap::default();
        Scope { end, variables }
    }
}

impl<'t> Held<'t> {
    fn whole(name: &'t str, ordinal: u32) -> Held<'t> {
        Held {
            table: Table { name, ordinal },
            is_column: false,
        }
    }
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ordinal {
            0 | 1 => write!(out, "{}", self.name),
            ordinal => write!(out, "{}#{ordinal}", self.name),
        }
    }
}
