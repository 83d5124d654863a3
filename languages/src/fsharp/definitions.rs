//! Type definitions: classes, interfaces, records, unions, enums, delegates, abbreviations,
//! exceptions, and `type T with`.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space, SymbolIndex, SymbolKind,
};

use super::members::{Host, Placement, is_field};
use super::names::{self, last_name, plain};
use super::patterns::PAYLOAD;
use super::signatures::{Style, parts};
use super::symbols::has_attribute;
use super::types::{type_parameters, variable_name};
use super::{PRELUDE, Walker};
use crate::builder::{NewSymbol, Walk};
use crate::dotnet::with_arity;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// A type whose name is bound, and whose body is still to be read.
struct Declared<'t> {
    node: Node<'t>,
    name: Node<'t>,
    decl: DeclId,
    symbol: SymbolIndex,
    variables: Vec<(Name, DeclId)>,
    /// The same type in the implementation, if this is a signature.
    implemented: Option<ExprId>,
}

fn contents(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children_in("body")
}

fn kinds_of(node: Node<'_>) -> (SymbolKind, DeclKind) {
    let is_marked = |keyword, attribute| {
        node.field("body")
            .is_some_and(|it| it.child(keyword).is_some())
            || has_attribute(node, attribute)
    };
    let is_abstract = |it: Node<'_>| it.kind() == "inherit" || it.child("abstract").is_some();
    let is_class = node.field("parameter").is_some()
        || is_marked("class", "Class")
        || has_attribute(node, "AbstractClass")
        || has_attribute(node, "Sealed");
    match contents(node).next() {
        Some(first) if first.role() == "alias" => (SymbolKind::TypeAlias, DeclKind::Alias),
        Some(first) if first.kind() == "delegate" => (SymbolKind::TypeAlias, DeclKind::Interface),
        Some(first) if first.kind() == "case" => (SymbolKind::Enum, DeclKind::Type),
        Some(first) if first.kind() == "fields" => (SymbolKind::Struct, DeclKind::Type),
        _ if is_marked("struct", "Struct") => (SymbolKind::Struct, DeclKind::Type),
        _ if is_marked("interface", "Interface") => (SymbolKind::Interface, DeclKind::Interface),
        Some(_) if !is_class && contents(node).all(is_abstract) => {
            (SymbolKind::Interface, DeclKind::Interface)
        }
        _ => (SymbolKind::Class, DeclKind::Type),
    }
}

/// Whether the type's bare name can be applied to arguments.
fn has_constructor(node: Node<'_>) -> bool {
    let builds = |it: Node<'_>| match it.kind() {
        "constructor" | "delegate" => true,
        "member" => is_field(it),
        _ => it.role() == "alias" && last_name(it).is_some(),
    };
    node.field("parameter").is_some() || contents(node).any(builds)
}

impl Walker {
    /// Types that are joined by `and` see one another, and one another's cases and fields.
    pub(super) fn type_group(&mut self, group: Node<'_>) {
        let (extensions, definitions): (Vec<_>, Vec<_>) = group
            .children()
            .partition(|it| it.field("extension").is_some());
        let declared = definitions
            .into_iter()
            .filter_map(|node| self.declare_type(node));
        let declared: Vec<_> = declared.collect();
        for one in &declared {
            self.type_variables.clone_from(&one.variables);
            self.in_symbol(one.symbol, one.node, |this| this.representation(one));
        }
        for one in &declared {
            self.type_variables.clone_from(&one.variables);
            let this = self.b.expr(Expr::This(one.decl));
            let mut host = Host::new(one.decl, this, Placement::Inside);
            host.implemented = one.implemented;
            self.as_symbol(one.symbol, |walker| {
                walker.primary_constructor(one.decl, one.node, this);
                walker.members(one.node.field("body"), &mut host);
            });
            if has_attribute(one.node, "AutoOpen") {
                let named = self.b.named(one.decl);
                self.open_automatically(named);
            }
        }
        for node in extensions {
            self.type_variables.clear();
            self.extension(node);
        }
    }

    fn declare_type<'t>(&mut self, node: Node<'t>) -> Option<Declared<'t>> {
        let at = last_name(node.field("name")?)?;
        let (name, (kind, decl_kind)) = (plain(at), kinds_of(node));
        let decl = self.b.decl(name, decl_kind);
        self.b.facts[decl].is_abstract = has_attribute(node, "AbstractClass");
        self.type_variables.clear();
        self.declare_type_parameters(node);
        let variables = std::mem::take(&mut self.type_variables);
        self.set_type_parameters(decl, &variables);
        if decl_kind != DeclKind::Alias {
            self.b.member_scope(decl);
            self.b
                .set_signature(decl, Vec::new(), ExprId::UNKNOWN)
                .lenient = true;
        }

        let mut new = NewSymbol::new(kind, at, node);
        new.body = new.body.filter(|_| kind != SymbolKind::TypeAlias);
        let written: Vec<_> = type_parameters(node).map(Node::text).collect();
        let symbol = self.new_symbol(decl, new, &written.join(","));

        let (key, value) = (with_arity(name, variables.len()), self.b.named(decl));
        self.types.insert((self.container.members, key), decl);
        self.define(key, Space::TYPE, value);
        self.define(name, Space::QUALIFIER, value);
        // Of `Cache` and `Cache<'T>`, the bare name builds the former if it can.
        let plainer = self
            .types
            .get(&(self.container.members, name))
            .filter(|it| **it != decl);
        let is_built = |it: &DeclId| {
            self.b.facts[*it].kind == DeclKind::Type && !self.b.facts[*it].is_abstract
        };
        let is_taken = plainer.is_some_and(is_built)
            && self
                .places
                .contains_key(&(self.container.members, name, Space::VALUE));
        let is_keyword = decl_kind == DeclKind::Alias && !is_capitalised(&name);
        if has_constructor(node) && !is_taken && !is_keyword {
            self.define(name, Space::VALUE, value);
        }
        let mut bases = contents(node).filter(|it| it.kind() == "inherit");
        let is_attribute = |it: Node<'_>| it.text().ends_with("Attribute");
        if is_attribute(at) || bases.any(|it| it.field("type").is_some_and(is_attribute)) {
            self.define(names::of_attribute(&name), Space::TYPE, value);
        }
        // The adapter and the resolver know the prelude's own generic types by their bare names.
        if self.file_type == PRELUDE && key != name && !is_capitalised(&name) {
            self.define(name, Space::TYPE, value);
        }
        let implemented = self.container.implemented;
        Some(Declared {
            node,
            name: at,
            decl,
            symbol,
            variables,
            implemented: implemented.map(|module| self.b.member(module, key, Space::TYPE)),
        })
    }

    fn representation(&mut self, declared: &Declared<'_>) {
        let Declared { node, decl, .. } = *declared;
        self.join_implementation(declared.implemented, declared.name);
        self.constrain_type_parameters(node);
        let is_open = !has_attribute(node, "RequireQualifiedAccess");
        for part in contents(node) {
            match part.kind() {
                _ if part.role() == "alias" => self.b.facts[decl].value = self.ty(part),
                "fields" => self.record_fields(decl, part, is_open, declared.implemented),
                "case" => self.case(declared, part, is_open),
                "delegate" => self.delegate(decl, part),
                _ => {}
            }
        }
    }

    /// Makes `member` one of the type `owner`, under `name`.
    pub(super) fn add_member(&mut self, owner: DeclId, name: Name, member: DeclId) -> ExprId {
        let value = self.b.named(member);
        self.b.facts[member].owner = Some(owner);
        if let Some(scope) = self.b.facts[owner].members {
            self.b
                .bind(scope, name, Space::VALUE, value, Exposure::OUTWARD);
        }
        value
    }

    fn case(&mut self, union: &Declared<'_>, node: Node<'_>, is_open: bool) {
        let Some(at) = node.field("name") else {
            return;
        };
        let name = plain(at);
        let decl = self.b.decl(name, DeclKind::Variant);
        self.b.facts[decl].is_static = true;
        let symbol = self.new_symbol(decl, NewSymbol::new(SymbolKind::Variant, at, node), "");
        let signature = &mut self.b.facts[symbol].signature;
        *signature = signature.trim_start_matches(['|', ' ']).to_owned();
        self.in_symbol(symbol, node, |this| {
            let main = union
                .implemented
                .map(|it| this.b.member(it, name, Space::VALUE));
            this.join_implementation(main, at);
            this.case_fields(union.decl, decl, node);
        });
        // The cases of an enum are never in scope by themselves.
        self.bind_case(union.decl, decl, is_open && node.field("value").is_none());
    }

    fn bind_case(&mut self, owner: DeclId, case: DeclId, is_open: bool) {
        let name = self.b.facts[case].name;
        for key in [name, names::of_pattern(&name)] {
            let value = self.add_member(owner, key, case);
            if is_open {
                self.define(key, Space::VALUE, value);
            }
        }
    }

    fn case_fields(&mut self, owner: DeclId, case: DeclId, node: Node<'_>) {
        let Some(written) = node.field("type") else {
            // Without fields it is a value, whose type arguments are left open.
            self.b.facts[case].kind = DeclKind::Data;
            self.b.facts[case].value = self.b.instance_of(owner);
            return;
        };
        let fields = match written.kind() {
            "tuple_type" => parts(written),
            _ => vec![written],
        };
        let fields: Vec<Parameter> = fields
            .iter()
            .map(|it| self.declared_parameter(*it))
            .collect();
        let scope = self.b.member_scope(case);
        let payload = self.tuple(fields.iter().map(|field| field.value).collect());
        let named = fields.iter().filter(|field| !field.name.is_empty());
        for (name, value) in named
            .map(|it| (it.name, it.value))
            .chain([(PAYLOAD.into(), payload)])
        {
            self.b
                .bind(scope, name, Space::DATA, value, Exposure::OUTWARD);
        }
        self.b.set_signature(case, fields, ExprId::UNKNOWN).lenient = true;
    }

    /// A delegate is an interface with one method, and is made from a function.
    fn delegate(&mut self, decl: DeclId, node: Node<'_>) {
        let invoke = self.b.decl("Invoke".into(), DeclKind::Function);
        self.b.facts[invoke].is_abstract = true;
        let header = self.header(node, Style::Method, ExprId::UNKNOWN);
        let result = self.written_result(node);
        let types: Vec<_> = header.parameters.iter().map(|it| it.value).collect();
        let function = Parameter::required(Name::default(), self.curried_type(&types, result));
        self.b
            .set_signature(decl, vec![function], ExprId::UNKNOWN)
            .lenient = true;
        self.set_header(invoke, header, result);
        self.add_member(decl, "Invoke".into(), invoke);
    }

    /// An exception is a class and its one case.
    pub(super) fn exception(&mut self, node: Node<'_>) {
        let Some(at) = node.field("name") else {
            return;
        };
        let name = plain(at);
        let class = self.b.decl(name, DeclKind::Type);
        self.b.member_scope(class);
        self.b.facts[class].bases = [self.b.builtin_instance("Exception", &[])].into();
        let mut new = NewSymbol::new(SymbolKind::Class, at, node);
        new.body = node.child("with");
        let symbol = self.new_symbol(class, new, "");
        let case = self.b.decl(name, DeclKind::Variant);
        self.b.facts[case].symbol = Some(symbol);
        let value = self.b.named(class);
        self.define(name, Space::TYPE, value);
        self.bind_case(class, case, true);
        self.in_symbol(symbol, node, |this| {
            let main = this
                .container
                .implemented
                .map(|it| this.b.member(it, name, Space::TYPE));
            this.join_implementation(main, at);
            this.case_fields(class, case, node);
            let receiver = this.b.expr(Expr::This(class));
            this.members(
                Some(node),
                &mut Host::new(class, receiver, Placement::Inside),
            );
        });
    }

    /// In the module of its type, `type T with` is more of that type. Elsewhere its members apply
    /// only where its module is open.
    fn extension(&mut self, node: Node<'_>) {
        let Some((path, at)) = node.field("name").and_then(|it| Some((it, last_name(it)?))) else {
            return;
        };
        let key = with_arity(plain(at), type_parameters(node).count());
        let own = self.types.get(&(self.container.members, key)).copied();
        let implemented = self.container.implemented;
        let mut host = match own.filter(|_| path == at) {
            Some(decl) => {
                self.borrow_type_parameters(decl, node);
                let this = self.b.expr(Expr::This(decl));
                let mut host = Host::new(decl, this, Placement::Inside);
                host.implemented = implemented.map(|it| self.b.member(it, key, Space::TYPE));
                host
            }
            None => {
                let decl = self.b.decl(plain(at), DeclKind::Extension);
                self.declare_type_parameters(node);
                let variables = self.type_variables.clone();
                self.set_type_parameters(decl, &variables);
                let arguments = self.b.facts[decl].type_parameters.clone();
                let generic = self.qualified(path, key, Space::TYPE);
                let applied = self.b.apply(generic, &arguments);
                self.read(applied, at);
                self.b.facts[decl].value = self.b.instance(applied);
                let mut host = Host::new(decl, self.b.facts[decl].value, Placement::Extension);
                host.implemented = implemented;
                host
            }
        };
        host.qualifier = Some(plain(at));
        self.in_block(|this| this.members(node.field("extension"), &mut host));
    }

    /// Gives the type parameters of `decl` the names that `node` has for them.
    fn borrow_type_parameters(&mut self, decl: DeclId, node: Node<'_>) {
        let facts = &self.b.facts;
        for (written, own) in type_parameters(node).zip(&facts[decl].type_parameters) {
            if let Expr::Instance(named) = facts[*own]
                && let Expr::Decl(variable) = facts[named]
            {
                self.type_variables.push((variable_name(written), variable));
            }
        }
    }
}
