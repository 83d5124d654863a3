//! The members of types, of extensions and of object expressions.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, SiteKind, Space, SymbolIndex, SymbolKind};
use rustc_hash::FxHashMap;

use super::Walker;
use super::bindings::Level;
use super::names::{self, last_name, plain};
use super::signatures::{Style, groups, parts, written_types};
use super::symbols::{attributes, string_text};
use super::testing::part_in_tests;
use crate::builder::{NewSymbol, Walk};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

/// What a list of members belongs to.
pub(super) struct Host {
    decl: DeclId,
    /// The receiver.
    this: ExprId,
    placement: Placement,
    /// What the ids of members carry that are written outside their type's symbol.
    pub qualifier: Option<Name>,
    /// In a signature file, what has the same members in the implementation.
    pub implemented: Option<ExprId>,
    /// By name and number of parameters, for a `default` to find.
    abstracts: FxHashMap<(Name, usize), DeclId>,
    /// How many members have each name, and each name with a number of parameters.
    namesakes: FxHashMap<(Name, Option<usize>), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Inside,
    Extension,
    /// They implement the members of this type, and can be called only through it.
    Implementing(ExprId, Name),
}

impl Host {
    pub fn new(decl: DeclId, this: ExprId, placement: Placement) -> Host {
        Host {
            decl,
            this,
            placement,
            qualifier: None,
            implemented: None,
            abstracts: FxHashMap::default(),
            namesakes: FxHashMap::default(),
        }
    }

    /// An overloaded member takes the parts of a tuple, whatever its name.
    fn style_of(&self, name: Name, node: Node<'_>) -> Style {
        let is_overloaded = self
            .namesakes
            .get(&(name, None))
            .is_some_and(|count| *count > 1);
        match Style::of(&name) {
            Style::Function if is_overloaded && groups(node).len() == 1 => Style::Overload,
            style => style,
        }
    }

    /// What tells an overload from the others, in a signature as in its implementation.
    fn overload_key(&self, name: Name, types: &[String]) -> Name {
        let count = |arity| self.namesakes.get(&(name, arity)).copied().unwrap_or(0);
        match (count(None), count(Some(types.len()))) {
            (..=1, _) if name != "new" => name,
            (_, ..=1) if name != "new" => Name::from(&format!("{name}/{}", types.len())),
            _ => Name::from(&format!("{name}/{}", types.concat().replace(' ', ""))),
        }
    }
}

/// `val Name: T`, which unlike a property has neither a value nor `member` before it.
pub(super) fn is_field(node: Node<'_>) -> bool {
    node.child("val").is_some() && node.child("member").is_none() && node.field("body").is_none()
}

impl Walker {
    /// Declares the parameters after a type's name, which all its members see.
    pub(super) fn primary_constructor(&mut self, class: DeclId, node: Node<'_>, this: ExprId) {
        // Every struct can be made without arguments.
        if self.b.facts[self.b.symbol].kind == SymbolKind::Struct {
            let decl = self.constructor_of(class);
            self.b.set_signature(decl, Vec::new(), this);
        }
        if node.field("parameter").is_none() {
            return;
        }
        let decl = self.constructor_of(class);
        let header = self.header(node, Style::of(&self.b.facts[class].name), ExprId::UNKNOWN);
        self.set_header(decl, header, this);
        self.declare_receiver(node, this);
    }

    /// A constructor that has no symbol but its class's.
    fn constructor_of(&mut self, class: DeclId) -> DeclId {
        let decl = self.b.decl(self.b.facts[class].name, DeclKind::Function);
        self.b.facts[decl].symbol = self.b.facts[class].symbol;
        self.add_member(class, CONSTRUCTOR.into(), decl);
        decl
    }

    fn declare_receiver(&mut self, node: Node<'_>, this: ExprId) {
        if let Some(name) = node.field("self").filter(|it| it.kind() == "identifier") {
            self.b.declare(plain(name), this);
        }
    }

    pub(super) fn members(&mut self, list: Option<Node<'_>>, host: &mut Host) {
        let nodes = || list.into_iter().flat_map(Node::children);
        for node in nodes().filter(|it| it.kind() == "member" && it.child("default").is_none()) {
            let name = node.field("name").map_or(Name::default(), plain);
            for arity in [None, Some(written_types(node).len())] {
                *host.namesakes.entry((name, arity)).or_default() += 1;
            }
        }
        let (class, computation) = (self.class, self.computation.take());
        if host.placement == Placement::Inside {
            self.class = Some(host.decl);
        }
        for node in nodes().filter(|it| it.role().is_empty()) {
            match node.kind() {
                "member" | "constructor" => self.member(node, host),
                "let" => self.bindings(node, Level::Class),
                "inherit" if node.child("new").is_none() => _ = self.supertype(host.decl, node),
                "implementation" => self.implementation(node, host),
                "case" | "fields" | "delegate" | "inherit" | "annotation" => {}
                _ => _ = self.expression(node),
            }
        }
        (self.class, self.computation) = (class, computation);
    }

    /// Records the type that `node` names as a supertype of `of`, and gives an instance of it.
    fn supertype(&mut self, of: DeclId, node: Node<'_>) -> Option<(ExprId, Name)> {
        let (named, name) = self.named_type(node.field("type")?)?;
        self.b
            .named_site(SiteKind::Base { of }, named, name, plain(name));
        let instance = self.b.instance(named);
        let mut bases = std::mem::take(&mut self.b.facts[of].bases).into_vec();
        bases.insert(
            if node.kind() == "inherit" {
                0
            } else {
                bases.len()
            },
            instance,
        );
        self.b.facts[of].bases = bases.into();
        if let Some(arguments) = node.field("arguments") {
            self.construct(named, name, Some(arguments));
        }
        Some((instance, plain(name)))
    }

    /// A type without a name, which holds the members that implement `base`.
    fn implementer(&mut self, (base, name): (ExprId, Name), this: ExprId) -> Host {
        let decl = self.b.decl(Name::default(), DeclKind::Type);
        self.b.member_scope(decl);
        self.b.facts[decl].bases = [base].into();
        Host::new(decl, this, Placement::Implementing(base, name))
    }

    fn implementation(&mut self, node: Node<'_>, outer: &Host) {
        let interface = match outer.placement {
            Placement::Implementing(..) => {
                let name = node.field("type").and_then(last_name).map(plain);
                Some((self.field_type(node), name.unwrap_or_default()))
            }
            _ => self.supertype(outer.decl, node),
        };
        let mut host = self.implementer(
            interface.unwrap_or((ExprId::UNKNOWN, Name::default())),
            outer.this,
        );
        host.qualifier = outer.qualifier;
        self.members(Some(node), &mut host);
    }

    /// `{ new Base() with … }` has the type that it names.
    pub(super) fn object(&mut self, node: Node<'_>) -> ExprId {
        let Some(head) = node.child("inherit") else {
            return ExprId::UNKNOWN;
        };
        let base = match head.field("arguments") {
            Some(_) => self.creation(head),
            None => self.field_type(head),
        };
        let name = head.field("type").and_then(last_name).map(plain);
        let mut host = self.implementer((base, name.unwrap_or_default()), base);
        host.qualifier = name;
        let class = self.class.replace(host.decl);
        self.members(Some(node), &mut host);
        self.class = class;
        base
    }

    fn member(&mut self, node: Node<'_>, host: &mut Host) {
        let Some(at) = node.field("name") else {
            return;
        };
        let name = plain(at);
        let getter = node.children().find(|it| {
            it.kind() == "accessor" && it.field("name").is_some_and(|name| name.text() == "get")
        });
        // An indexed property is used as a method is.
        let is_indexed = |it: &Node<'_>| {
            it.field("parameter")
                .is_some_and(|it| !parts(it).is_empty())
        };
        let takes = getter.filter(is_indexed).unwrap_or(node);
        let is_method = !groups(takes).is_empty();
        let decl = self.b.decl(
            name,
            if is_method {
                DeclKind::Function
            } else {
                DeclKind::Data
            },
        );
        self.b.facts[decl].is_static = node.child("static").is_some();
        self.b.facts[decl].is_abstract = node.child("abstract").is_some();

        let types = written_types(takes);
        let slot = host.abstracts.get(&(name, types.len())).copied();
        let slot = slot.filter(|_| node.field("self").is_some() && node.child("member").is_none());
        let symbol = match slot.and_then(|slot| self.b.facts[slot].symbol) {
            Some(symbol) => self.default_of(symbol, decl, (node, at)),
            None => self.member_symbol(decl, (node, at), &types, host),
        };
        if node.child("abstract").is_some() {
            host.abstracts.insert((name, types.len()), decl);
        }
        let inherited = match (slot, host.placement) {
            (Some(slot), _) => self.b.named(slot),
            (_, Placement::Implementing(base, _)) => self.b.member(base, name, Space::VALUE),
            _ if node.child("override").is_some() || node.child("default").is_some() => {
                let base = self.b.expr(Expr::Super(host.decl));
                self.b.member(base, name, Space::VALUE)
            }
            _ => ExprId::UNKNOWN,
        };

        let key = host.overload_key(name, &types);
        self.in_symbol(symbol, node, |this| {
            if part_in_tests(node).is_some() {
                this.join_tests(decl, node, at);
            }
            let main = host.implemented.map(|it| match host.placement {
                Placement::Extension => this.b.member(it, key, Space::EXTENSION),
                _ => this.b.member(it, key, Space::VALUE),
            });
            this.join_implementation(main, at);
            this.declare_receiver(node, host.this);
            this.generic(decl, node, |this| {
                this.member_body(decl, node, takes, inherited, host)
            });
        });
        if slot.is_none() {
            self.bind_member(decl, node, key, host);
        }
    }

    /// A `default` is one symbol with its abstract member, which keeps the signature. Where one
    /// follows the other, they are one place.
    fn default_of(
        &mut self,
        symbol: SymbolIndex,
        decl: DeclId,
        (node, at): (Node<'_>, Node<'_>),
    ) -> SymbolIndex {
        let signature = self.b.facts[symbol].signature.clone();
        let new = NewSymbol::new(SymbolKind::Method, at, node);
        self.b.extend_symbol(symbol, decl, new, true);
        let previous = node.preceding().next().map(|it| it.span().end_line);
        let facts = &mut self.b.facts[symbol];
        facts.signature = signature;
        if let [body, header] = facts.locations[..]
            && previous == Some(header.span.end_line)
        {
            facts.locations = vec![header];
            facts.locations[0].span.end_line = body.span.end_line;
        }
        symbol
    }

    fn member_symbol(
        &mut self,
        decl: DeclId,
        (node, at): (Node<'_>, Node<'_>),
        types: &[String],
        host: &Host,
    ) -> SymbolIndex {
        let kind = match self.b.facts[decl].kind {
            _ if node.kind() == "constructor" => SymbolKind::Constructor,
            DeclKind::Function => part_in_tests(node).unwrap_or(SymbolKind::Method),
            _ if is_field(node) => SymbolKind::Field,
            _ => SymbolKind::Property,
        };
        let mut distinction = types.join(",");
        if let (Placement::Implementing(_, interface), None) = (host.placement, host.qualifier) {
            distinction = interface.to_string();
        }
        let mut new = NewSymbol::new(kind, at, node);
        let accessor = node
            .child("accessor")
            .filter(|it| it.field("body").is_some());
        new.body = new.body.or(accessor);
        let symbol = self.new_symbol(decl, new, &distinction);
        if let Some(qualifier) = host.qualifier {
            self.b.qualify(symbol, qualifier);
        }
        symbol
    }

    /// `takes` is the node that has the parameters: `node`, or its getter.
    fn member_body(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        takes: Node<'_>,
        inherited: ExprId,
        host: &Host,
    ) {
        if self.b.facts[decl].kind == DeclKind::Data {
            let written = self.field_type(node);
            let value = self.overriding(node.field("body"), written, inherited);
            self.b.facts[decl].value = value;
        } else {
            let is_constructor = node.kind() == "constructor";
            let named = if is_constructor { host.decl } else { decl };
            let style = host.style_of(self.b.facts[named].name, takes);
            let header = self.header(takes, style, inherited);
            let is_direct = !matches!(host.placement, Placement::Implementing(..));
            if is_direct && !is_constructor && !self.b.facts[decl].is_static {
                self.b.facts[self.b.symbol].member_arity = Some(header.arity());
            }
            let written = self.written_result(takes);
            let given = self.inherited_result(&header, inherited);
            let result = self.overriding(takes.field("body"), written, given);
            self.set_header(decl, header, result);
            if let Some(effects) = node.field("then") {
                self.expression(effects);
            }
        }
        for accessor in node
            .children()
            .filter(|it| it.kind() == "accessor" && *it != takes)
        {
            let result = self.in_block(|this| {
                this.header(accessor, Style::Function, ExprId::UNKNOWN);
                this.bound_value(accessor)
            });
            let is_getter = accessor.field("name").is_some_and(|it| it.text() == "get");
            if is_getter && accessor.field("body").is_some() {
                self.b.facts[decl].value = self.first_known(&[inherited, result]);
            }
        }
    }

    /// Walks a body, which has the type that is `written`, or else the one that it inherits.
    fn overriding(&mut self, body: Option<Node<'_>>, written: ExprId, inherited: ExprId) -> ExprId {
        if written != ExprId::UNKNOWN || inherited == ExprId::UNKNOWN {
            return self.annotated(body, written);
        }
        let value = body.map_or(ExprId::UNKNOWN, |body| self.expecting(body, inherited));
        self.first_known(&[inherited, value])
    }

    fn bind_member(&mut self, decl: DeclId, node: Node<'_>, key: Name, host: &Host) {
        let name = match node.kind() {
            "constructor" => CONSTRUCTOR.into(),
            _ => self.b.facts[decl].name,
        };
        let keys = [Some(name), Some(key).filter(|key| *key != name)];
        for key in keys.into_iter().flatten() {
            let value = self.add_member(host.decl, key, decl);
            if host.placement == Placement::Extension {
                self.define(key, Space::EXTENSION, value);
            }
        }
        if self.b.facts[decl].is_static {
            self.extension_function(decl, node);
        }
        for (_, attribute) in attributes(node).filter(|(name, _)| *name == "CustomOperation") {
            let keyword = attribute.descendants().find_map(string_text);
            self.custom_operation(decl, keyword.unwrap_or(&name), host);
        }
    }

    /// A custom operation is written as a function, and the builder supplies its first argument.
    fn custom_operation(&mut self, method: DeclId, keyword: &str, host: &Host) {
        let mut operation = self.b.facts[method].clone();
        if let Some(signature) = &mut operation.signature {
            signature.parameters = signature.parameters.iter().skip(1).copied().collect();
            (signature.lenient, signature.is_curried) = (true, false);
        }
        let decl = self.b.decl(operation.name, operation.kind);
        self.b.facts[decl] = operation;
        let key = names::of_operation(keyword);
        let value = self.add_member(host.decl, key, decl);
        if host.placement == Placement::Extension {
            self.define(key, Space::EXTENSION, value);
        }
    }
}
