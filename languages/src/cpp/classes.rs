//! Classes, structs, unions and enums.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space, SymbolKind};

use super::calls::NAMESPACE;
use super::declarations::Prefix;
use super::names::Path;
use super::rules::ANYWHERE;
use super::symbols::Identity;
use super::{Home, Walker, joined};
use crate::builder::{NewSymbol, Walk};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

impl Walker<'_> {
    /// A class that no declarator follows.
    pub(super) fn lone_class(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let is_enum = node.kind() == "enum_specifier";
        match (node.field("name"), node.field("body"), self.at.home) {
            // The fields of a union without a name are those of the class around it.
            (None, Some(body), Home::Class(_)) if !is_enum => self.items(body),
            (Some(name), None, Home::Class(class)) => self.nested_forward(class, name),
            _ => _ = self.class(node, prefix, None),
        }
    }

    /// A nested class that is defined outside is in its namespace's table as `Outer::Inner`.
    fn nested_forward(&mut self, class: DeclId, name: Node<'_>) {
        let outside = joined(&self.b.facts[class].name, name.text());
        let namespaces = [self.namespace(), Name::default()];
        let [near, far] = namespaces.map(|path| {
            let namespace = self.module(ANYWHERE, &path);
            self.b.member(namespace, outside, Space::TYPE)
        });
        let found = self.b.first_of(&[near, far, ExprId::UNKNOWN]);
        self.bind(name.name(), Space::TYPE, found, name);
    }

    /// An instance of the type that a specifier defines or names. `alias` is the name that a
    /// `typedef` gives it.
    pub(super) fn class(
        &mut self,
        node: Node<'_>,
        prefix: &Prefix<'_>,
        alias: Option<Node<'_>>,
    ) -> ExprId {
        let path = node.field("name").or(alias).map(Path::of);
        let Some(body) = node.field("body") else {
            let is_forward = node
                .parent()
                .is_none_or(|parent| parent.field("type").is_none());
            return match (node.field("name"), self.at.home) {
                (Some(name), Home::Class(class)) if is_forward => {
                    self.nested_forward(class, name);
                    ExprId::UNKNOWN
                }
                (Some(name), _) if !is_forward => self.named_type(name, Space::TYPE),
                _ => ExprId::UNKNOWN,
            };
        };
        let name = path.as_ref().map(Path::name).unwrap_or_default();
        let decl = self.b.decl(name, DeclKind::Type);
        self.b.facts[decl].type_parameters = prefix.parameters.as_slice().into();
        let instance = self.b.instance_of(decl);
        self.open_local_scope();
        if let Some(path) = &path {
            self.bind_class(decl, path);
        }

        self.in_block(|this| {
            let outer = this.at;
            if let Some(path) = &path {
                this.class_symbol(decl, node, prefix, path);
                this.enter_qualifiers(path);
            }
            let outside = this.b.scope;
            this.b.scope = this.b.member_scope(decl);
            if !this.is_c {
                let namespace = this.module(ANYWHERE, &this.namespace());
                this.hidden_field(decl, NAMESPACE, namespace);
            }
            if node.kind() == "enum_specifier" {
                let is_scoped = node.child("class").or(node.child("struct")).is_some();
                let around = (!is_scoped).then_some((outer.home, outside));
                return this.enumerators(decl, body, around);
            }
            let written = path.as_ref().map(|it| joined(&it.outer("::"), &name));
            // The fields of types without names are not places of one another.
            let written = written.unwrap_or_else(|| format!("${}", decl.0).as_str().into());
            this.at.classes = Some(joined(&this.at.classes.unwrap_or_default(), &written));
            if path.as_ref().is_some_and(|it| it.arguments().is_some()) {
                this.at.specialised = Some(name);
            }
            this.in_scope(outside, |this| this.bases(decl, node));
            this.members(decl, body);
        });
        instance
    }

    /// A specialisation has members of its own, and is bound under its arguments as they are spelt.
    fn bind_class(&mut self, decl: DeclId, path: &Path<'_>) {
        let (name, at) = (path.name(), path.identifier());
        let bound = match (path.scopes.last(), path.arguments()) {
            (_, Some(_)) => path.specialised(),
            (Some(outer), None) => joined(&Path::of(*outer).name(), &name),
            (None, None) => name,
        };
        self.bind_decl_as(bound, decl, Space::TYPE, at);
    }

    fn class_symbol(&mut self, decl: DeclId, node: Node<'_>, prefix: &Prefix<'_>, path: &Path<'_>) {
        let kind = match node.kind() {
            "class_specifier" => SymbolKind::Class,
            "enum_specifier" => SymbolKind::Enum,
            _ => SymbolKind::Struct,
        };
        let holder = node
            .parent()
            .filter(|parent| parent.field("type") == Some(node));
        let is_alias = node.field("name").is_none();
        let new = NewSymbol {
            kind,
            name: path.identifier(),
            node: holder.filter(|_| is_alias).unwrap_or(node),
            body: node.field("body"),
            start: prefix.start.or(holder),
        };
        let arguments = path.arguments().map_or("", Node::text);
        let identity = Identity {
            outer: &path.outer("::"),
            shape: &format!("type{arguments}"),
            is_definition: true,
        };
        self.enter_symbol(decl, new, &identity);
        if let Some(arguments) = arguments
            .strip_prefix('<')
            .and_then(|it| it.strip_suffix('>'))
        {
            self.b.distinguish(self.b.symbol, arguments);
        }
        if is_alias {
            let symbol = self.b.symbol;
            let signature = &mut self.b.facts[symbol].signature;
            *signature = format!("{signature} {}", path.name());
        }
    }

    fn bases(&mut self, of: DeclId, node: Node<'_>) {
        let clause = node.children_under("base_class_clause");
        let mut bases = Vec::new();
        for base in
            clause.filter(|it| !matches!(it.kind(), "access_specifier" | "attribute_declaration"))
        {
            let path = Path::of(base);
            let named = self.path(&path, Space::TYPE);
            bases.push(self.b.supertype(of, named, path.identifier()));
        }
        self.b.facts[of].bases = bases.into();
    }

    fn members(&mut self, class: DeclId, body: Node<'_>) {
        let receiver = self.enter_class(class);
        // A class has only the constructors that it declares. Without any, it takes its fields.
        self.b.set_signature(class, Vec::new(), receiver).lenient = true;
        if !self.is_c {
            let named = self.b.named(class);
            let own = self
                .b
                .apply(named, &self.b.facts[class].type_parameters.clone());
            self.bind(self.b.facts[class].name, Space::TYPE, own, body);
        }
        let members = self.b.scope;
        self.items(body);

        let is_constructor = |it: &rkg_graph::Binding| it.name == CONSTRUCTOR;
        if self.b.facts[members].bindings.iter().any(is_constructor)
            && !declares_copy(self.b.facts[class].name, body)
        {
            let copy = self.b.decl(self.b.facts[class].name, DeclKind::Function);
            let source = Parameter::required(Name::default(), receiver);
            self.b.set_signature(copy, vec![source], ExprId::UNKNOWN);
            self.bind_decl_as(CONSTRUCTOR.into(), copy, Space::FUNCTION, body);
        }
    }

    /// Gives a class a field that is no symbol, unless it has it already.
    pub(super) fn hidden_field(&mut self, class: DeclId, name: &str, value: ExprId) {
        if let Some(members) = self.b.facts[class].members
            && !(self.b.facts[members].bindings.iter()).any(|it| it.name == name)
        {
            self.b.unwritten_field(members, name.into(), value);
        }
    }

    /// Makes the current scope, which is that of the class's members, the place of what follows.
    pub(super) fn enter_class(&mut self, class: DeclId) -> ExprId {
        let receiver = self.b.expr(Expr::This(class));
        (self.at.home, self.at.receiver) = (Home::Class(class), receiver);
        if !self.is_c {
            self.b.glob(receiver, Exposure::LOCAL);
        }
        receiver
    }

    /// `around` is where the names are too, unless the enum keeps them to itself.
    fn enumerators(
        &mut self,
        decl: DeclId,
        body: Node<'_>,
        around: Option<(Home, rkg_graph::ScopeId)>,
    ) {
        let instance = self.b.instance_of(decl);
        let base = self.builtin_type(if around.is_some() {
            "$int"
        } else {
            "$Primitive"
        });
        self.b.facts[decl].bases = Box::new([base]);
        for node in body.children() {
            let Some(name) = node.field("name") else {
                continue;
            };
            let variant = self.b.data(name.name(), instance);
            (self.b).bind_decl(self.b.scope, variant, Space::DATA, Exposure::PUBLIC);
            self.in_block(|this| {
                let shape = this.b.facts[decl].name;
                let new = NewSymbol::new(SymbolKind::Variant, name, node);
                this.enter_symbol(variant, new, &Identity::defining(&shape));
                this.optional(node.field("value"));
                if let Some(around) = around {
                    (this.at.home, this.b.scope) = around;
                    let value = this.b.named(variant);
                    this.bind(name.name(), Space::DATA, value, name);
                }
            });
        }
    }
}

/// Whether a class has a constructor of its own that takes one of its kind.
fn declares_copy(class: Name, body: Node<'_>) -> bool {
    let mut functions = body.children().filter_map(|it| it.field("declarator"));
    functions.any(|function| {
        let first = function.field("parameters").and_then(Node::first_child);
        let is_class = |name: Node<'_>| Path::of(name).name() == class;
        function.field("declarator").is_some_and(is_class)
            && first.and_then(|it| it.field("type")).is_some_and(is_class)
    })
}
