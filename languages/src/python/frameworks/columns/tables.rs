//! Which table an expression is about. Columns of one table are evidence for each other.
//!
//! A table goes by the name of the variable that first held it: after `adults = people[grown]`,
//! both variables stand for `people`.

use rkg_graph::{Expr, FileFacts, ScopeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::is_among;
use crate::syntax::Node;

/// The name of a table that no variable holds.
const UNNAMED: &str = "table";
/// How far a chain of calls is followed, inwards or outwards.
const MAX_STEPS: usize = 64;
/// What makes a table of a single column again.
const WIDENERS: &str = "agg aggregate apply describe reset_index to_frame unstack";

/// The variables of a file, as far as its text has been read.
pub struct Tables<'t> {
    modules: FxHashSet<&'static str>,
    variables: FxHashMap<&'t str, Held<'t>>,
}

#[derive(Clone, Copy)]
struct Held<'t> {
    table: &'t str,
    is_column: bool,
}

impl<'t> Tables<'t> {
    pub fn new(facts: &FileFacts) -> Tables<'t> {
        let bindings = facts[ScopeId::FILE].bindings.iter();
        let modules = bindings.filter(|it| matches!(facts[it.value], Expr::Module { .. }));
        Tables {
            modules: modules.map(|binding| binding.name.as_str()).collect(),
            variables: FxHashMap::default(),
        }
    }

    /// Takes note of a node that gives variables their values.
    pub fn read(&mut self, node: Node<'t>) {
        let (names, held) = match node.kind() {
            "assignment" | "for_statement" | "for_in_clause" => {
                let value = node.field("right");
                (node.field("left"), value.and_then(|it| self.held_by(it)))
            }
            "lambda" => (node.field("parameters"), self.around(node)),
            _ => return,
        };
        let Some(names) = names.filter(|it| !matches!(it.kind(), "attribute" | "subscript")) else {
            return;
        };
        let all = [names].into_iter().chain(names.children());
        for name in all.filter(|it| it.kind() == "identifier").map(Node::text) {
            match held {
                Some(held) => self.variables.insert(name, held),
                None => self.variables.remove(name),
            };
        }
    }

    /// The table that a subscript, a call or an attribute works on.
    pub fn name_of(&self, node: Node<'t>) -> &'t str {
        let assigned = || {
            let mut around = node.ancestors().take(MAX_STEPS);
            let left = around.find(|it| it.kind() == "assignment")?.field("left")?;
            self.held_by(left)
        };
        let held = self.held_by(node).or_else(|| self.around(node));
        held.or_else(assigned).map_or(UNNAMED, |held| held.table)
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

    /// Follows a chain to the variable at its start. A module or a function is none.
    fn held_by(&self, mut node: Node<'t>) -> Option<Held<'t>> {
        let mut is_column = None;
        for _ in 0..MAX_STEPS {
            node = match node.kind() {
                "call" => node.field("function")?,
                "parenthesized_expression" | "await" => node.first_child()?,
                "attribute" => {
                    if is_among(WIDENERS, node.field("attribute")?.text()) {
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
                "identifier"
                    if node.role() != "function" && !self.modules.contains(node.text()) =>
                {
                    let held = self.variables.get(node.text());
                    return Some(Held {
                        table: held.map_or(node.text(), |held| held.table),
                        is_column: is_column.unwrap_or(held.is_some_and(|held| held.is_column)),
                    });
                }
                _ => return None,
            };
        }
        None
    }
}
