//! Lists of items and statements, the symbols that items get, and the simpler items.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, SiteKind, Space, SymbolIndex, SymbolKind,
    Visibility,
};

use super::attributes::{Preface, prefaced};
use super::inference::Expected;
use super::routes::Route;
use super::types::head_name;
use super::{SymbolKey, Walker};
use crate::builder::NewSymbol;
use crate::paths;
use crate::syntax::Node;

/// An item with a name.
#[derive(Clone, Copy)]
pub(super) struct Item<'a, 't> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    pub preface: &'a Preface<'t>,
}

impl Item<'_, '_> {
    pub fn exposure(self) -> Exposure {
        exposure(self.node)
    }
}

/// A private name can still be asked for, by the modules below its own.
pub(super) fn exposure(item: Node<'_>) -> Exposure {
    match item.child("visibility_modifier") {
        Some(_) => Exposure::PUBLIC,
        None => Exposure::UNLISTED,
    }
}

pub(super) fn is_item(node: Node<'_>) -> bool {
    let kind = node.kind();
    let is_declaration = matches!(
        kind,
        "use_declaration" | "extern_crate_declaration" | "macro_definition" | "associated_type"
    );
    is_declaration || kind.ends_with("_item") && !kind.ends_with("attribute_item")
}

impl Walker {
    pub(super) fn file(&mut self, root: Node<'_>) {
        let [own, parent] = [Route::This, Route::Parent].map(|route| self.route(route));
        self.module_body(root, own, parent);
        self.name_extensions();
        if !self.has_child_files {
            let symbols = self.b.facts.symbols.iter_mut();
            for symbol in symbols.filter(|symbol| symbol.visibility == Visibility::Folder) {
                symbol.visibility = Visibility::File;
            }
        }
    }

    fn module_body(&mut self, list: Node<'_>, own: ExprId, parent: ExprId) {
        let preface = Preface::within(list);
        let symbol = &mut self.b.facts[self.b.symbol];
        symbol.doc = symbol.doc.take().or_else(|| preface.doc());
        symbol.test_only |= preface.is_test_only();
        for (name, module) in [("self", own), ("super", parent)] {
            let (scope, name) = (self.b.scope, name.into());
            self.b
                .bind(scope, name, Space::TYPE, module, Exposure::UNLISTED);
        }
        self.statements(list, Expected::NOTHING);
    }

    /// Reads the children of any list, and returns the value of its tail.
    pub(super) fn statements(&mut self, list: Node<'_>, expected: Expected) -> ExprId {
        let entries = prefaced(list);
        let mut tail = None;
        for (position, (preface, node)) in (1..).zip(&entries) {
            let is_tail = position == entries.len() && node.child(";").is_none();
            let expected = if is_tail { expected } else { Expected::NOTHING };
            tail = self.statement(*node, preface, expected).filter(|_| is_tail);
        }
        tail.unwrap_or_else(|| self.b.expr(Expr::Null))
    }

    fn statement<'t>(
        &mut self,
        node: Node<'t>,
        preface: &Preface<'t>,
        expected: Expected,
    ) -> Option<ExprId> {
        match node.kind() {
            "let_declaration" => self.variable(node),
            "expression_statement" => return Some(self.optional(node.first_child(), expected)),
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(node),
            "impl_item" => self.implementation(node, preface),
            "foreign_mod_item" => self.item_list(node.field("body")),
            _ => match node.field("name").filter(|_| is_item(node)) {
                Some(name) => self.item(Item {
                    node,
                    name,
                    preface,
                }),
                None => return Some(self.expression(node, expected)),
            },
        }
        None
    }

    pub(super) fn item_list(&mut self, list: Option<Node<'_>>) {
        if let Some(list) = list {
            self.statements(list, Expected::NOTHING);
        }
    }

    fn item(&mut self, item: Item<'_, '_>) {
        self.isolated(|this| match item.node.kind() {
            "function_item" | "function_signature_item" => this.function(item),
            "struct_item" | "union_item" => this.structure(item),
            "enum_item" => this.enumeration(item),
            "trait_item" => this.trait_item(item),
            "type_item" | "associated_type" => this.alias(item),
            "const_item" | "static_item" => this.constant(item),
            "macro_definition" => this.macro_definition(item),
            _ => this.module(item),
        });
    }

    /// Reads an item, which sees no local variable and may move to a scope and symbol of its own.
    pub(super) fn isolated(&mut self, read: impl FnOnce(&mut Self)) {
        let (scope, symbol, holder) = (self.b.scope, self.b.symbol, self.holder);
        let flow = std::mem::take(&mut self.b.flow);
        let body = std::mem::take(&mut self.body);
        let implementing = self.implementing.take();
        read(self);
        self.implementing = implementing;
        (self.b.scope, self.b.symbol, self.holder) = (scope, symbol, holder);
        (self.b.flow, self.body) = (flow, body);
    }

    /// Declares an item in the current scope, and moves into its symbol.
    pub(super) fn declare(
        &mut self,
        item: Item<'_, '_>,
        kinds: (DeclKind, SymbolKind),
        space: Space,
    ) -> DeclId {
        let decl = self.b.decl(item.name.name(), kinds.0);
        let is_member = matches!(kinds.1, SymbolKind::Field | SymbolKind::Variant);
        let exposure = match self.holder.is_some() || is_member {
            true => Exposure::OUTWARD,
            false => item.exposure(),
        };
        self.b.bind_decl(self.b.scope, decl, space, exposure);
        // In a macro's definition, an item may have no name until the macro is used.
        if item.name.kind() != "metavariable" {
            self.b.symbol = self.item_symbol(item, decl, kinds.1);
        }
        self.decorate(item.preface);
        decl
    }

    fn item_symbol(&mut self, item: Item<'_, '_>, decl: DeclId, kind: SymbolKind) -> SymbolIndex {
        let mut new = NewSymbol::new(kind, item.name, item.node);
        new.start = item.preface.start();
        new.body = match kind {
            SymbolKind::Macro => item.name.parent().and_then(|node| node.tokens().nth(2)),
            SymbolKind::Constant | SymbolKind::Variable => item.node.field("value"),
            SymbolKind::Variant => None,
            _ => new.body.filter(|body| body.text().starts_with('{')),
        };
        let key = self.symbol_key(item.name.name(), kind);
        if let Some(twin) = self.symbols.get(&key) {
            return self.b.extend_symbol(*twin, decl, new, false);
        }

        let index = self.b.symbol(decl, new);
        self.symbols.insert(key, index);
        let follows_parent = matches!(kind, SymbolKind::Variant | SymbolKind::Macro)
            || self.holder.is_some_and(|holder| holder.is_of_trait);
        let symbol = &mut self.b.facts[index];
        symbol.doc = item.preface.doc();
        symbol.test_only |= item.preface.is_test_only();
        let is_private = !follows_parent && item.exposure() != Exposure::PUBLIC;
        if is_private && symbol.visibility == Visibility::Public {
            symbol.visibility = Visibility::Folder;
        }
        match self.holder {
            Some(holder) => {
                let member = (self.b.symbol, holder.qualifier, item.name.name());
                let is_first = !holder.is_of_trait && self.own_members.insert(member);
                holder.describe(&mut self.b, index, is_first);
            }
            None if !kind.is_type() && (!kind.is_callable() || kind == SymbolKind::Macro) => {
                self.b.distinguish(index, kind.as_str());
            }
            None => {}
        }
        index
    }

    pub(super) fn symbol_key(&self, name: Name, kind: SymbolKind) -> SymbolKey {
        let in_function = self.b.facts[self.b.symbol].kind.is_callable();
        SymbolKey {
            parent: self.b.symbol,
            block: in_function.then_some(self.b.scope),
            header: self.holder.map(|holder| holder.header).unwrap_or_default(),
            name,
            kind,
        }
    }

    fn module(&mut self, item: Item<'_, '_>) {
        let Some(body) = item.node.field("body") else {
            return self.file_module(item);
        };
        let parent = self.b.lookup("self".into(), Space::TYPE);
        let decl = self.declare(item, (DeclKind::Module, SymbolKind::Module), Space::TYPE);
        self.b.scope = self.b.member_scope(decl);
        self.b.facts[self.b.scope].parent = None;

        let given = item.preface.paths().first().copied();
        let folder = paths::join(&self.inline_folder, given.unwrap_or(plain(item.name)));
        let outer = std::mem::replace(&mut self.inline_folder, folder);
        let own = self.b.named(decl);
        self.module_body(body, own, parent);
        self.inline_folder = outer;
    }

    /// `mod name;`, which is an import of the module's file.
    fn file_module(&mut self, item: Item<'_, '_>) {
        self.has_child_files = true;
        let mut files = item.preface.paths();
        if item.preface.find("path").is_none() {
            files.push(plain(item.name));
        }
        let mut twins = Vec::new();
        for file in files {
            let within = paths::join(&self.inline_folder, file);
            let module = self.route(match self.inline_folder.is_empty() && file.contains('.') {
                true => Route::Beside(file),
                false => Route::Child(&within),
            });
            let (scope, name) = (self.b.scope, item.name.name());
            self.b
                .bind(scope, name, Space::TYPE, module, item.exposure());
            twins.push(module);
        }
        let module = self.b.union(twins);
        self.b.site(SiteKind::Import, module, item.name);
    }

    pub(super) fn route(&mut self, route: Route<'_>) -> ExprId {
        self.b.file_module(route.spelling())
    }

    fn alias(&mut self, item: Item<'_, '_>) {
        let scope = self.b.scope;
        let in_trait = self.holder.is_some_and(|holder| holder.is_trait(&self.b));
        let kind = match in_trait {
            true => DeclKind::TypeParameter,
            false => DeclKind::Alias,
        };
        let decl = self.declare(item, (kind, SymbolKind::TypeAlias), Space::TYPE);
        let aliased = item.node.field("type");
        if self.holder.is_some() && !in_trait {
            let (name, value) = (own_associated(item.name), self.b.named(decl));
            self.b
                .bind(scope, name, Space::TYPE, value, Exposure::LOCAL);
        } else if let Some(aliased) = aliased {
            self.renames
                .insert((scope, item.name.name()), head_name(aliased));
        }
        self.generics(decl, item.node);
        self.b.facts[decl].bases = self.bounds(item.node.field("bounds")).into();
        self.b.facts[decl].value = self.optional_type(aliased);
    }

    fn constant(&mut self, item: Item<'_, '_>) {
        let kind = match item.node.kind() {
            "static_item" => SymbolKind::Variable,
            _ => SymbolKind::Constant,
        };
        let is_named = item.name.text() != "_";
        let decl = is_named.then(|| self.declare(item, (DeclKind::Data, kind), Space::VALUE));
        self.holder = None;
        let ty = self.optional_type(item.node.field("type"));
        self.optional(item.node.field("value"), Expected::of(ty));
        if let Some(decl) = decl {
            self.b.facts[decl].value = match self.macros.in_thread_local {
                true => self.b.builtin_instance("__LocalKey", &[ty]),
                false => ty,
            };
        }
    }
}

/// The name under which an `impl` finds its own `Self::Name`, whatever other `impl`s declare.
pub(super) fn own_associated(name: Node<'_>) -> Name {
    Name::from(&format!("Self::{}", name.text()))
}

/// An identifier without the `r#` that lets it be a keyword.
fn plain(name: Node<'_>) -> &str {
    name.text().trim_start_matches("r#")
}
