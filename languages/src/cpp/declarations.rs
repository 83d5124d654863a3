//! What a file, a namespace, a class or a block declares: variables, fields and aliases here, and
//! the way to all the rest.

use rkg_graph::{DeclKind, ExprId, Space, SymbolKind, Visibility};

use super::declarators::Declared;
use super::linking::link_name;
use super::names::Path;
use super::symbols::Identity;
use super::types::{has_word, is_auto};
use super::{Home, Walker};
use crate::builder::{NewSymbol, Walk};
use crate::syntax::Node;

/// What stands before a declaration and is part of it.
#[derive(Default, Clone)]
pub(super) struct Prefix<'t> {
    pub start: Option<Node<'t>>,
    /// Those of the innermost `template <...>`.
    pub parameters: Vec<ExprId>,
    pub is_friend: bool,
}

impl Walker<'_> {
    pub(super) fn items(&mut self, list: Node<'_>) {
        let mut nodes = list.children().peekable();
        self.note_landmark(list.range().start);
        while let Some(node) = nodes.next() {
            let is_block = |next: &Node<'_>| next.kind() == "compound_statement";
            match self
                .macro_use(node)
                .filter(|_| self.at.home == Home::Namespace)
            {
                Some(name) if let Some(body) = nodes.next_if(is_block) => {
                    self.macro_with_body(name, body)
                }
                _ => self.item(node, &Prefix::default()),
            }
            self.note_landmark(node.range().end);
        }
    }

    pub(super) fn item(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        match node.kind() {
            "function_definition" | "declaration" | "field_declaration" => {
                self.declaration(node, prefix)
            }
            "type_definition" => self.typedef(node),
            "alias_declaration" | "concept_definition" => self.alias_declaration(node, prefix),
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                self.class(node, prefix, None);
            }
            "template_declaration" => self.template(node, prefix),
            "friend_declaration" => self.friend(node, prefix),
            "namespace_definition" => self.namespace_definition(node),
            "namespace_alias_definition" => self.namespace_alias(node),
            "using_declaration" => self.using(node),
            "linkage_specification" | "declaration_list" | "field_declaration_list" | "ERROR" => {
                self.items(node);
            }
            _ => self.statement(node),
        }
    }

    fn template(&mut self, node: Node<'_>, outer: &Prefix<'_>) {
        self.in_block(|this| {
            let prefix = Prefix {
                start: outer.start.or(Some(node)),
                parameters: this.template_parameters(node.field("parameters")),
                is_friend: outer.is_friend,
            };
            for inner in node.children().filter(|it| it.role() != "parameters") {
                this.item(inner, &prefix);
            }
        });
    }

    /// A friend that is defined in a class belongs to the namespace. Any other declares nothing.
    fn friend(&mut self, node: Node<'_>, outer: &Prefix<'_>) {
        let Some(definition) = node.child("function_definition") else {
            return;
        };
        let prefix = Prefix {
            start: outer.start.or(Some(node)),
            is_friend: true,
            ..outer.clone()
        };
        self.in_block(|this| {
            (this.at.home, this.at.classes) = (Home::Namespace, None);
            this.declaration(definition, &prefix);
        });
    }

    fn declaration(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        if node.field("declarator").is_none() {
            match node.field("type") {
                Some(class) if class.kind().ends_with("_specifier") => {
                    self.lone_class(class, prefix)
                }
                _ => self.statements(node),
            }
            return;
        }
        let is_local = self.at.home == Home::Block && node.kind() != "function_definition";
        if is_local {
            return self.local_declaration(node);
        }
        let defines_type = node
            .field("type")
            .is_some_and(|it| it.field("body").is_some());
        let shared = defines_type.then(|| self.specified_type(node));
        let mut parts = node.children().peekable();
        while let Some(declarator) = parts.find(|it| it.role() == "declarator") {
            // The symbol is made before its type is read, so that it owns the uses of that type.
            let sites = self.b.facts.sites.len();
            let ty = shared.unwrap_or_else(|| self.specified_type(node));
            let mut declared = self.declarator(Some(declarator), ty);
            declared.value = declared
                .value
                .or(parts.next_if(|it| it.role() == "default_value"));
            let Some(name) = declared.name else {
                continue;
            };
            // `static Handler on_open;` is a prototype, where `Handler` is a function's type.
            let is_bare = declarator == name
                && self.at.home == Home::Namespace
                && self.namespace().is_empty();
            if is_bare && self.defined.contains(&name.name()) && self.is_c {
                continue;
            }
            let read = sites..self.b.facts.sites.len();
            self.in_block(|this| {
                match declared.function {
                    Some(function) => this.function(node, prefix, declared, (name, function)),
                    None => this.variable(node, prefix, declared, name),
                }
                this.b.give_sites(read, this.b.symbol);
            });
        }
    }

    fn variable(
        &mut self,
        node: Node<'_>,
        prefix: &Prefix<'_>,
        declared: Declared<'_>,
        name: Node<'_>,
    ) {
        let path = Path::of(name);
        let is_static = has_word(node, "static");
        let is_member = matches!(self.at.home, Home::Class(_));
        let is_fixed = has_word(node, "const") || has_word(node, "constexpr");
        let kind = match () {
            () if is_member && !(is_static && is_fixed) => SymbolKind::Field,
            () if is_fixed && (declared.value.is_some() || !declared.is_indirect) => {
                SymbolKind::Constant
            }
            () => SymbolKind::Variable,
        };
        let decl = self.b.data(path.name(), declared.ty);
        self.b.facts[decl].type_parameters = prefix.parameters.as_slice().into();
        if path.is_bare() {
            self.bind_decl(decl, Space::DATA, name);
        }

        let outer = path.outer("::");
        let is_elsewhere = has_word(node, "extern") || is_member && is_static;
        let identity = Identity {
            outer: &outer,
            shape: "",
            is_definition: declared.value.is_some() || !is_elsewhere,
        };
        let new = NewSymbol {
            kind,
            name: path.identifier(),
            node,
            body: declared
                .value
                .or(node.field("type").and_then(|it| it.field("body"))),
            start: prefix.start,
        };
        self.enter_symbol(decl, new, &identity);
        if is_static && !is_member {
            self.keep_to_file();
        }
        if is_member == is_static && self.is_linked() {
            let link_name = link_name(&self.full_path(&outer), "");
            self.link(decl, &link_name, identity.is_definition, new.name);
        }

        self.enter_qualifiers(&path);
        let place = self.b.named(decl);
        let value = self.initialiser(node, &declared, place);
        if is_auto(node) {
            self.b.facts[decl].value = self.deduced(node, &declared, value);
        }
    }

    /// Whether other files can have the current symbol too.
    pub(super) fn is_linked(&self) -> bool {
        self.b.facts[self.b.symbol].visibility != Visibility::File
            && !self.at.is_anonymous
            && self.at.function == rkg_graph::SymbolIndex::MODULE
    }

    fn typedef(&mut self, node: Node<'_>) {
        let Some(written) = node.field("type") else {
            return self.statements(node);
        };
        // `typedef struct { ... } point;` gives the struct its name.
        let is_unnamed = written.field("body").is_some() && written.field("name").is_none();
        let mut declarators = node.fields("declarator");
        let own = declarators.find(|it| is_unnamed && it.kind() == "type_identifier");
        let ty = match own {
            Some(_) => self.class(written, &Prefix::default(), own),
            None => self.specified_type(node),
        };
        for declarator in node.fields("declarator").filter(|it| Some(*it) != own) {
            let declared = self.declarator(Some(declarator), ty);
            let Some(name) = declared.name else {
                continue;
            };
            // In `typedef struct point point;` the two names are one.
            let tag = written
                .field("name")
                .filter(|_| written.kind().ends_with("_specifier"));
            if tag.is_none_or(|tag| tag.text() != name.text()) {
                let new = NewSymbol {
                    body: written.field("body"),
                    ..NewSymbol::new(SymbolKind::TypeAlias, name, node)
                };
                self.alias(new, &[], |this| declared.value_type(this));
            }
        }
    }

    fn alias_declaration(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let new = NewSymbol {
            start: prefix.start,
            ..NewSymbol::new(SymbolKind::TypeAlias, name, node)
        };
        self.alias(new, &prefix.parameters, |this| match node.field("type") {
            Some(ty) => this.type_specifier(ty),
            None => {
                this.optional(node.children().last());
                ExprId::UNKNOWN
            }
        });
    }

    fn alias(
        &mut self,
        new: NewSymbol<'_>,
        parameters: &[ExprId],
        ty: impl FnOnce(&mut Self) -> ExprId,
    ) {
        let decl = self.b.decl(new.name.name(), DeclKind::Alias);
        self.b.facts[decl].type_parameters = parameters.into();
        self.in_block(|this| {
            if this.at.home != Home::Block {
                this.enter_symbol(decl, new, &Identity::defining("type"));
            }
            this.b.facts[decl].value = ty(this);
        });
        self.open_local_scope();
        self.bind_decl(decl, Space::TYPE, new.name);
    }
}
