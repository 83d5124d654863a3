//! Types, protocols, extensions, aliases and the cases of enums.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Space, SymbolKind};
use rkg_resolve::markers;

use super::symbols::is_private;
use super::types::is_type;
use super::{Holder, Walker, name_of, tokens_of};
use crate::builder::{NewSymbol, Walk, arity};
use crate::syntax::Node;

impl Walker {
    /// The top of a file, or the body of a type.
    pub(super) fn members(&mut self, list: Node<'_>) {
        for member in list.children() {
            match member.kind() {
                "ERROR" | "statements" => self.members(member),
                "property_declaration" | "protocol_property_declaration" => self.properties(member),
                _ => _ = self.statement(member, ExprId::UNKNOWN),
            }
        }
    }

    pub(super) fn type_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.members(node);
        };
        let (kind, decl_kind) = match node.field("declaration_kind").map_or("", Node::kind) {
            "extension" => return self.extension(node, name),
            "protocol" => (SymbolKind::Interface, DeclKind::Interface),
            "struct" => (SymbolKind::Struct, DeclKind::Type),
            "enum" => (SymbolKind::Enum, DeclKind::Type),
            _ => (SymbolKind::Class, DeclKind::Type),
        };
        let decl = self.b.decl(name_of(name), decl_kind);
        self.bind(decl, Space::TYPE, node);
        self.declaration(decl, NewSymbol::new(kind, name, node), |this| {
            let parameters = match kind {
                SymbolKind::Interface => Vec::new(),
                _ => this.type_parameters(decl, node),
            };
            this.bases(decl, node);
            if let (SymbolKind::Enum, Some(&value)) = (kind, this.b.facts[decl].bases.first()) {
                // The first name after the colon may be the type of the raw values.
                this.b.facts[decl].bases[0] = this.b.unwrapped(value, "$raw");
            }
            let holder = Holder {
                decl,
                this: this.b.expr(Expr::This(decl)),
                qualifier: None,
                is_private: false,
                is_static: false,
            };
            this.enter_type(holder);
            // An extension in any file names them as members.
            for parameter in parameters {
                this.b
                    .bind_decl(this.b.scope, parameter, Space::TYPE, Exposure::OUTWARD);
            }
            let body = node.field("body");
            this.members(body.unwrap_or(name));
            match (kind, body) {
                (SymbolKind::Struct, Some(body)) => {
                    this.declares_initialiser(decl);
                    this.memberwise_initialiser(body);
                }
                (SymbolKind::Interface, _) => this.primary_associated_types(decl, node),
                _ => {}
            }
        });
    }

    fn enter_type(&mut self, holder: Holder) {
        self.holder = Some(holder);
        self.b.scope = self.b.member_scope(holder.decl);
        self.b.glob(holder.this, Exposure::LOCAL);
    }

    fn bases(&mut self, of: DeclId, node: Node<'_>) {
        let mut bases = Vec::new();
        for specifier in node.children_of("inheritance_specifier") {
            let written = specifier.children().filter(is_type);
            for (name, applied) in written
                .filter_map(|ty| self.named_type(ty))
                .collect::<Vec<_>>()
            {
                bases.push(self.b.supertype(of, applied, name));
            }
        }
        // `protocol Page where Self: View`
        if self.b.facts[of].kind == DeclKind::Interface {
            bases.extend(self.bounds_in(node, "Self"));
        }
        self.b.facts[of].bases = bases.into();
    }

    fn extension(&mut self, node: Node<'_>, written: Node<'_>) {
        let extended = self.ty(written);
        let names: Vec<_> = match written.kind() {
            "array_type" => vec!["Array".into()],
            "dictionary_type" => vec!["Dictionary".into()],
            "optional_type" => vec![super::types::OPTIONAL.into()],
            _ => written
                .children_of("type_identifier")
                .map(name_of)
                .collect(),
        };
        let name = names.last().copied().unwrap_or_else(|| written.name());
        let decl = self.b.decl(name, DeclKind::Extension);
        self.b.facts[decl].value = extended;
        self.bases(decl, node);

        let path: Vec<_> = names.iter().map(Name::as_str).collect();
        let outer = self.holder;
        self.in_block(|this| {
            let plain = this.b.expr(Expr::This(decl));
            let mut holder = Holder {
                decl,
                this: plain,
                qualifier: Some(path.join(".").as_str().into()),
                is_private: is_private(node),
                is_static: false,
            };
            if node.child("type_constraints").is_some() {
                this.holder = Some(holder);
                this.b.enter_scope();
                this.b.glob(plain, Exposure::LOCAL);
                holder.this = this.constrained_self(node, extended, plain);
            }
            let conditions = this.conditions_of(node, plain);
            this.enter_type(holder);
            if let Some(conditions) = conditions {
                this.implicit_field(markers::CONDITIONS, conditions);
            }
            this.members(node.field("body").unwrap_or(written));
        });
        self.holder = outer;
    }

    /// Gives the current type a field that no one writes.
    pub(super) fn implicit_field(&mut self, name: &str, value: ExprId) -> DeclId {
        self.b.unwritten_field(self.b.scope, name.into(), value)
    }

    pub(super) fn alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child("type_identifier") else {
            return;
        };
        let is_associated = node.kind() == "associatedtype_declaration";
        let kind = match is_associated {
            true => DeclKind::TypeParameter,
            false => DeclKind::Alias,
        };
        let decl = self.b.decl(name_of(name), kind);
        self.bind(decl, Space::TYPE, node);
        let new = NewSymbol::new(SymbolKind::TypeAlias, name, node);
        self.declaration(decl, new, |this| {
            this.type_parameters(decl, node);
            let mut bounds = Vec::new();
            for written in node.children().filter(is_type) {
                let ty = this.ty(written);
                match written.preceding().any(|token| token.kind() == "=") {
                    true => this.b.facts[decl].value = ty,
                    false => bounds.push(ty),
                }
            }
            if is_associated {
                this.b.facts[decl].bases = bounds.into();
            }
        });
    }

    /// Makes the names in `protocol Source<Item>` its type parameters.
    fn primary_associated_types(&mut self, protocol: DeclId, node: Node<'_>) {
        let list = node.child("type_parameters").into_iter();
        let mut parameters = Vec::new();
        for name in list.flat_map(Node::children).map(name_of) {
            let mut bindings = self.b.facts[self.b.scope].bindings.iter();
            let declared = bindings.find(|one| one.name == name).map(|one| one.value);
            let named = declared.unwrap_or_else(|| {
                let inherited = self.b.decl(name, DeclKind::TypeParameter);
                self.b
                    .bind_decl(self.b.scope, inherited, Space::TYPE, Exposure::OUTWARD);
                self.b.named(inherited)
            });
            parameters.push(self.b.instance(named));
        }
        self.b.facts[protocol].type_parameters = parameters.into();
    }

    pub(super) fn cases(&mut self, node: Node<'_>) {
        let tokens = tokens_of(node);
        for case in tokens.split(|token| token.kind() == ",") {
            let Some(&name) = case.iter().find(|token| token.role() == "name") else {
                continue;
            };
            let decl = self.b.decl(name_of(name), DeclKind::Variant);
            self.b.facts[decl].is_static = true;
            let mut payloads = case.iter().filter(|one| one.role() == "data_contents");
            let payload = payloads.next();
            self.bind(decl, payload.map_or(Space::DATA, |_| Space::FUNCTION), node);
            let new = NewSymbol {
                kind: SymbolKind::Variant,
                name,
                node,
                body: None,
                start: None,
            };
            self.declaration(decl, new, |this| {
                if let Some(payload) = payload {
                    this.associated_values(decl, *payload);
                }
            });
        }
    }

    /// They are the case's parameters, and by their positions, its fields.
    fn associated_values(&mut self, case: DeclId, list: Node<'_>) {
        let parameters = self.parameters_in(&tokens_of(list));
        self.b.scope = self.b.member_scope(case);
        for (index, parameter) in parameters.iter().enumerate() {
            self.implicit_field(&index.to_string(), parameter.inside);
        }
        let outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
        self.b.facts[self.b.symbol].member_arity = Some(arity(&outside));
        self.b.set_signature(case, outside, ExprId::UNKNOWN);
    }
}
