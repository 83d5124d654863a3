//! Query expressions. Their variables are typed as those of loops are, whatever the provider.

use rkg_graph::ExprId;

use super::{Walker, name_of};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn query(&mut self, node: Node<'_>) -> ExprId {
        let selected = self.in_block(|this| {
            let clauses = node.children();
            clauses.fold(ExprId::UNKNOWN, |selected, it| this.clause(it, selected))
        });
        self.b.builtin_instance("_Query`1", &[selected])
    }

    /// Gives what the query selects so far.
    fn clause(&mut self, node: Node<'_>, selected: ExprId) -> ExprId {
        let mut values = node.children().filter(|part| part.role().is_empty());
        match node.kind() {
            "from_clause" | "join_clause" => {
                let source = self.optional(values.next());
                let item = self.declared_type(node);
                let item = item.unwrap_or_else(|| self.item_of(source));
                self.designation(node, item);
                for part in values {
                    if part.kind() == "join_into_clause" {
                        let matches = self.b.builtin_instance("_Query`1", &[item]);
                        self.designation(part, matches);
                    } else {
                        self.expression(part);
                    }
                }
            }
            "let_clause" => {
                let value = self.optional(values.next());
                self.designation(node, value);
            }
            "select_clause" => return self.optional(values.next()),
            "group_clause" => {
                let item = self.optional(values.next());
                let key = self.optional(values.next());
                return self.b.builtin_instance("_Group`2", &[key, item]);
            }
            // The name after `into`.
            "identifier" => {
                let ty = self.b.like(selected);
                self.b.declare(name_of(node), ty);
            }
            _ => self.statement(node),
        }
        selected
    }
}
