//! Variables that a macro declares for the code around its use.
//!
//! They are in a table of their own, which is searched for a name that nothing else declares.

use rkg_graph::{Exposure, ExprId, Name, Space};

use super::Walker;
use super::types::is_auto;
use crate::syntax::Node;

/// The path of that table, which no namespace can have.
pub(super) const LEAKED: &str = "#";

/// A variable's type, and how that is written.
pub(super) type Leak = (ExprId, String);

impl Walker<'_> {
    /// Notes what a macro's body declares outside any block: variables, the fields of its classes,
    /// and the parameters of a function whose body is to follow.
    pub(super) fn note_leaks(&mut self, body: Node<'_>) {
        let sites = self.b.facts.sites.len();
        let last = body.children().last();
        for node in body.children() {
            let class = node.field("type").unwrap_or(node);
            match class
                .field("body")
                .filter(|_| class.kind().ends_with("_specifier"))
            {
                Some(fields) => fields.children().for_each(|it| self.leak(it, false)),
                None => self.leak(node, last == Some(node)),
            }
        }
        // The body's own walk has made these.
        self.b.facts.sites.truncate(sites);
    }

    fn leak(&mut self, node: Node<'_>, is_last: bool) {
        let written = node.field("type").filter(|it| it.field("body").is_none());
        let Some(written) = written.filter(|_| node.kind().ends_with("declaration")) else {
            return;
        };
        let is_given = written.descendants().any(|it| self.b.is_local(it.name()));
        let ty = match is_given || is_auto(node) {
            true => ExprId::UNKNOWN,
            false => self.specified_type(node),
        };
        for declarator in node.fields("declarator") {
            let declared = self.declarator(Some(declarator), ty);
            match (declared.function, declared.name) {
                (Some(function), _) if is_last => {
                    function
                        .children_in("parameters")
                        .for_each(|it| self.leak(it, false));
                }
                (None, Some(name)) if !self.b.is_local(name.name()) => {
                    let spelt = format!("{} {}", written.text(), declared.is_indirect);
                    self.add_leak(name.name(), (declared.ty, spelt));
                }
                _ => {}
            }
        }
    }

    /// Where two macros disagree, the type is not known.
    fn add_leak(&mut self, name: Name, leak: Leak) {
        let known = self
            .leaks
            .entry(name.as_str())
            .or_insert_with(|| leak.clone());
        if known.1 != leak.1 {
            known.0 = ExprId::UNKNOWN;
        }
    }

    pub(super) fn bind_leaks(&mut self) {
        for (name, (ty, _)) in std::mem::take(&mut self.leaks) {
            let table = self.table(LEAKED.into());
            (self.b).bind(table, name.into(), Space::DATA, ty, Exposure::OUTWARD);
        }
    }
}
