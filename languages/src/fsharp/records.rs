//! Records: their fields, and the expressions and patterns that name a record by its labels.

use rkg_graph::{DeclId, DeclKind, Exposure, ExprId, SiteKind, Space, SymbolKind};

use super::Walker;
use super::names::{self, last_name, plain};
use crate::builder::NewSymbol;
use crate::syntax::Node;

/// The paths of the labels in a record's expression or pattern.
fn labels(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let fields = node.children().filter(|it| it.kind().starts_with("field_"));
    fields.filter_map(|field| field.field("name"))
}

impl Walker {
    /// The labels of a record that `is_open` are in scope by themselves.
    pub(super) fn record_fields(
        &mut self,
        record: DeclId,
        list: Node<'_>,
        is_open: bool,
        implemented: Option<ExprId>,
    ) {
        let value = self.b.named(record);
        let mut all = Vec::new();
        for node in list.children() {
            let Some(at) = node.field("name") else {
                continue;
            };
            let name = plain(at);
            let decl = self.b.decl(name, DeclKind::Data);
            self.add_member(record, name, decl);
            let symbol = self.new_symbol(decl, NewSymbol::new(SymbolKind::Field, at, node), "");
            self.b.facts[decl].value = self.in_symbol(symbol, node, |this| {
                let main = implemented.map(|it| this.b.member(it, name, Space::VALUE));
                this.join_implementation(main, at);
                this.field_type(node)
            });
            all.push(name);
        }
        for key in all.iter().map(|name| names::of_label(*name)) {
            if let Some(members) = self.b.facts[record].members {
                self.b
                    .bind(members, key, Space::TYPE, value, Exposure::OUTWARD);
            }
            if is_open {
                self.define(key, Space::TYPE, value);
            }
        }
        if is_open {
            self.define(names::of_labels(all), Space::TYPE, value);
        }
    }

    /// The type of a record that is written with the labels in `node`, unless it is `known`.
    pub(super) fn record_type(&mut self, node: Node<'_>, known: ExprId) -> ExprId {
        let mut choices = Vec::new();
        let qualified = labels(node).find(|path| path.kind() == "dot");
        if qualified.is_none() && node.kind() == "record" && node.child("with").is_none() {
            let all = names::of_labels(labels(node).map(plain).collect());
            let record = self.lookup(all, Space::TYPE);
            choices.push(self.b.instance(record));
        }
        if let Some(path) = qualified.or(labels(node).next())
            && let Some(name) = last_name(path)
        {
            let record = self.qualified(path, names::of_label(plain(name)), Space::TYPE);
            choices.push(self.b.instance(record));
        }
        // The labels of a library's record say nothing of its type.
        choices.push(ExprId::UNKNOWN);
        let labelled = self.first_known(&choices);
        self.note(known, |_| labelled);
        let record = self.first_known(&[known, labelled]);
        self.b.like(record)
    }

    pub(super) fn record(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let original = node.first_child().filter(|_| node.child("with").is_some());
        let original = original.map(|it| self.expression(it));
        if node.kind() == "anonymous_record" {
            let mut fields = Vec::new();
            for field in node.children_of("field_value") {
                let value = field.field("value").map(|it| self.expression(it));
                fields.extend(field.field("name").map(plain).zip(value));
            }
            return self.b.object(fields, Space::VALUE, original);
        }

        let record = self.record_type(node, original.unwrap_or(expected));

        for field in node.children() {
            match (
                field.field("name").and_then(last_name),
                field.field("value"),
            ) {
                (Some(name), Some(value)) if field.kind() == "field_value" => {
                    let member = self.b.member(record, plain(name), Space::DATA);
                    let given = self.expecting(value, member);
                    self.note(given, |this| this.b.like(member));
                    self.b.store(value, given, member);
                    self.b
                        .named_site(SiteKind::Write, member, name, plain(name));
                }
                _ if field.kind() == "inherit" => _ = self.creation(field),
                _ => {}
            }
        }
        record
    }
}
