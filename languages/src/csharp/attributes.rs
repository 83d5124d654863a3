//! Attributes, and the tests and hooks that they mark.

use rkg_graph::{Name, SiteKind, Space, SymbolKind};

use super::{Walker, has_modifier, name_of};
use crate::dotnet::testing;
use crate::syntax::Node;

/// The second name that an attribute's class is bound under, which is the same whether or not it
/// is written with its ending.
pub(super) fn attribute_name(name: Name) -> Name {
    let (name, arity) = name.split_once('`').unwrap_or((&name, ""));
    let short = name.strip_suffix("Attribute").unwrap_or(name);
    Name::from(&format!("[{short}]{arity}"))
}

impl Walker<'_> {
    /// The attributes of a symbol are its decorators. Any others are plain uses of their types.
    pub(super) fn attributes(&mut self, holder: Node<'_>, kind: SiteKind) {
        for attribute in attributes_of(holder) {
            self.attribute(attribute, kind);
        }
    }

    pub(super) fn attribute(&mut self, node: Node<'_>, kind: SiteKind) {
        let Some(written) = node.field("name") else {
            return;
        };
        let Some(named) = self.type_bound_as(written, attribute_name) else {
            return;
        };
        self.b
            .named_site(kind, named.applied, named.name, written.name());

        for argument in node.children_under("attribute_argument_list") {
            if let Some(name) = argument
                .field("name")
                .filter(|_| argument.child("=").is_some())
            {
                let property = self.b.member(named.applied, name_of(name), Space::DATA);
                self.b.site(SiteKind::Write, property, name);
            }
            let value = argument.children().last();
            self.optional(value);
            if testing::names_a_source(written.text())
                && let Some(name) = value.and_then(|it| it.child("string_literal_content"))
            {
                let source = self.b.lookup(name.name(), Space::VALUE);
                self.b.site(SiteKind::Read, source, name);
            }
        }
    }

    /// What a runner makes of a method or a constructor, if anything.
    pub(super) fn part_in_tests(&self, function: Node<'_>) -> Option<SymbolKind> {
        let is_run_for_each = || {
            let name = function.field("name").map_or("", Node::text);
            self.classes.last().is_some_and(|class| class.has_tests)
                && has_modifier(function, "public")
                && (testing::is_lifetime_method(name)
                    || function.kind() == "constructor_declaration")
        };
        marked_part(function).or_else(|| is_run_for_each().then_some(SymbolKind::Fixture))
    }
}

pub(super) fn has_tests(class: Node<'_>) -> bool {
    let mut members = class.children_in("body");
    members.any(|member| marked_part(member) == Some(SymbolKind::Test))
}

fn marked_part(member: Node<'_>) -> Option<SymbolKind> {
    let attributes = attributes_of(member).filter(|_| member.kind() == "method_declaration");
    let mut names = attributes.filter_map(|attribute| attribute.field("name"));
    names.find_map(|name| testing::part_in_tests(name.text()))
}

fn attributes_of(holder: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = holder.children();
    let lists = lists.take_while(|one| one.kind() == "attribute_list");
    let all = lists.flat_map(Node::children);
    all.filter(|one| one.kind() == "attribute")
}
