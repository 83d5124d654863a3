//! What all declarations have: a home, a symbol, modifiers, annotations and docs.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Name, Parameter, ScopeId, SiteKind, Space, SymbolKind,
    Visibility,
};

use super::{Home, SCRIPT, THIS, Walker, name_of};
use crate::builder::{NewSymbol, Walk};
use crate::comments::{block_above, block_doc};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

impl Walker {
    /// Walks the declarations of a file or a class.
    pub(super) fn members(&mut self, body: Node<'_>, home: Home) {
        let nodes: Vec<_> = body.children().collect();
        for (index, node) in nodes.iter().enumerate() {
            match node.kind() {
                "property_declaration" if node.child("variable_declaration").is_some() => {
                    // Accessors on lines of their own are parsed as the property's siblings.
                    let rest = nodes[index + 1..].iter().copied();
                    let inside = node.children().filter(is_accessor);
                    let accessors: Vec<_> = inside.chain(rest.take_while(is_accessor)).collect();
                    self.property(*node, &accessors, home);
                }
                "getter" | "setter" | "package_header" => {}
                "import_header" => self.import(*node),
                "import_list" | "ERROR" => self.members(*node, home),
                "file_annotation" => self.annotation(*node, SiteKind::Read),
                "enum_entry" => self.enum_entry(*node, home),
                "anonymous_initializer" => self.initializer(|this| this.block(*node)),
                _ if self.declaration(*node, home) => {}
                _ => {
                    self.expression(*node);
                }
            }
        }
    }

    /// Walks a declaration that may stand in a block too, or says that the node is none.
    pub(super) fn declaration(&mut self, node: Node<'_>, home: Home) -> bool {
        match node.kind() {
            "class_declaration" | "object_declaration" | "companion_object" => {
                self.class(node, home);
            }
            "function_declaration" => self.function(node, home),
            "secondary_constructor" => self.constructor(node, home),
            "type_alias" => self.alias(node, home),
            _ => return false,
        }
        true
    }

    /// Binds a declaration where it is written. A local one is in scope to the end of its block.
    pub(super) fn house(&mut self, decl: DeclId, node: Node<'_>, home: Home, space: Space) {
        let is_shared = self.file_type != SCRIPT && !has_modifier(node, "private");
        let (scope, exposure) = match home {
            Home::File if is_shared => (ScopeId::FILE, Exposure::PUBLIC),
            Home::File => (ScopeId::FILE, Exposure::LOCAL),
            Home::Class(class) if space.meets(Space::TYPE) => (class.members, Exposure::PUBLIC),
            // A bare name reaches it through the receiver, where inherited overloads join it.
            Home::Class(class) => (class.members, Exposure::OUTWARD),
            Home::Block => {
                self.b.enter_scope();
                (self.b.scope, Exposure::LOCAL)
            }
        };
        self.b.bind_decl(scope, decl, space, exposure);

        // `Type.NAME` is sought in the type itself, since it may well be a nested one.
        let name = self.b.facts[decl].name;
        if let Home::Class(class) = home
            && let Some(host) = class.host.filter(|_| is_capitalised(&name))
        {
            let value = self.b.named(decl);
            self.b.bind(host, name, space, value, Exposure::OUTWARD);
        }
    }

    /// Makes `decl` a symbol, and walks what is inside it.
    pub(super) fn in_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'_>,
        home: Home,
        walk: impl FnOnce(&mut Self),
    ) {
        let symbol = self.b.symbol(decl, new);
        self.b.facts[symbol].doc = kdoc(new.node);
        // A class can use what its companion keeps to itself.
        self.b.facts[decl].is_restricted = matches!(home, Home::Class(it) if it.host.is_none())
            && (has_modifier(new.node, "private") || has_modifier(new.node, "protected"));
        if has_modifier(new.node, "private") {
            self.b.facts[symbol].visibility = Visibility::File;
        }
        if let Home::Class(class) = home
            && let Some(qualifier) = class.qualifier
        {
            self.b.qualify(symbol, qualifier);
        }
        self.inside(symbol, |this| {
            this.annotations(new.node, SiteKind::Decorator);
            this.in_body(walk);
        });
    }

    /// Makes `decl`, the current symbol, an extension of the type in its header, if it has one.
    /// Returns that type.
    pub(super) fn extend(&mut self, decl: DeclId, node: Node<'_>) -> Option<ExprId> {
        let written = node.field("receiver")?;
        let receiver = self.ty(written);
        let extension = self.b.decl(Name::default(), DeclKind::Extension);
        self.b.facts[extension].value = receiver;
        self.b.facts[decl].owner = Some(extension);
        if let Some(name) = super::types::head_name(written) {
            self.b.qualify(self.b.symbol, name);
        }
        Some(receiver)
    }

    /// An extension in a class overrides as a method would that took its receiver first. That
    /// method's name is one which no call can spell.
    pub(super) fn let_override(&mut self, written: DeclId, home: Home) {
        let (Home::Class(class), Some(receiver)) = (home, self.extended_type(written)) else {
            return;
        };
        let written = self.b.facts[written].clone();
        let mut parameters = written.signature.map_or(Vec::new(), |it| it.parameters);
        parameters.insert(0, Parameter::required(THIS.into(), receiver));
        let name = Name::from(&format!(".{}", written.name));
        let method = self.b.decl(name, DeclKind::Function);
        self.b.facts[method].symbol = written.symbol;
        self.b.set_signature(method, parameters, ExprId::UNKNOWN);
        self.b
            .bind_decl(class.members, method, Space::FUNCTION, Exposure::OUTWARD);
    }

    fn alias(&mut self, node: Node<'_>, home: Home) {
        let Some(name) = node.child("type_identifier") else {
            return;
        };
        let decl = self.b.decl(name_of(name), DeclKind::Alias);
        self.house(decl, node, home, Space::TYPE);
        let new = NewSymbol::new(SymbolKind::TypeAlias, name, node);
        self.in_symbol(decl, new, home, |this| {
            this.b.facts[decl].type_parameters = this.type_parameters(node);
            this.b.facts[decl].value = this.type_after(node, "=").unwrap_or(ExprId::UNKNOWN);
        });
    }

    pub(super) fn annotations(&mut self, node: Node<'_>, kind: SiteKind) {
        let list = node.child("modifiers").unwrap_or(node);
        // A modifier may have been disguised as one.
        for annotation in list
            .children_of("annotation")
            .filter(|it| it.text().starts_with('@'))
        {
            self.annotation(annotation, kind);
        }
    }

    pub(super) fn annotation(&mut self, node: Node<'_>, kind: SiteKind) {
        for (ty, arguments) in annotation_parts(node) {
            let Some(named) = self.named_type(ty) else {
                continue;
            };
            let written = Name::from(ty.text());
            self.b.named_site(kind, named.applied, named.name, written);
            for argument in arguments.into_iter().flat_map(Node::children) {
                if let Some(label) = super::calls::label_of(argument) {
                    let element = self.b.member(named.applied, name_of(label), Space::VALUE);
                    self.b.read(element, label);
                }
                self.optional(argument.children().last());
            }
        }
    }
}

fn is_accessor(node: &Node<'_>) -> bool {
    matches!(node.kind(), "getter" | "setter")
}

pub(super) fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    let mut modifiers = node.children_under("modifiers");
    modifiers.any(|modifier| modifier.text() == keyword)
}

/// Whether a declaration is kept only for code that is compiled already.
pub(super) fn is_hidden(node: Node<'_>) -> bool {
    let deprecations = annotations_of(node).filter(|(name, _)| *name == "Deprecated");
    let lists = deprecations.filter_map(|(_, arguments)| arguments);
    let mut arguments = lists.flat_map(Node::children);
    arguments.any(|argument| argument.text().ends_with("HIDDEN"))
}

/// The type and the arguments of each annotation that follows one `@`.
fn annotation_parts(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, Option<Node<'_>>)> {
    node.children().filter_map(|part| match part.kind() {
        "user_type" => Some((part, None)),
        _ => Some((part.child("user_type")?, part.child("value_arguments"))),
    })
}

/// The last name and the arguments of each annotation on a declaration or a file.
pub(super) fn annotations_of(node: Node<'_>) -> impl Iterator<Item = (&str, Option<Node<'_>>)> {
    let all = node.child("modifiers").unwrap_or(node).children();
    let all = all.filter(|one| matches!(one.kind(), "annotation" | "file_annotation"));
    all.flat_map(annotation_parts)
        .filter_map(|(ty, arguments)| Some((ty.children().last()?.text(), arguments)))
}

fn kdoc(node: Node<'_>) -> Option<String> {
    block_above(node).and_then(block_doc).or_else(|| {
        // A comment may be parsed as the end of whatever comes before it.
        let previous = node.preceding().next()?;
        let mut ends = std::iter::successors(Some(previous), |inner| inner.tokens().last());
        block_doc(ends.find(|end| end.is_comment())?.text())
    })
}
