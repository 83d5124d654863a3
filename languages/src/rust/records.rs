//! Structs, unions and enums. Each record has its fields as parameters too, so that a literal is a
//! call and infers type arguments as one.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Name, Parameter, Space, SymbolKind, Visibility,
};

use super::attributes::prefaced;
use super::inference::Expected;
use super::items::Item;
use super::{PATHS, Walker};
use crate::syntax::Node;

/// The member of an enum that holds its variants and nothing else, for a glob import to take.
pub(super) const VARIANTS: &str = "__variants";

impl Walker {
    pub(super) fn structure(&mut self, item: Item<'_, '_>) {
        let (scope, body) = (self.b.scope, item.node.field("body"));
        let space = match body.map(Node::kind) {
            Some("ordered_field_declaration_list") => Space::TYPE.with(PATHS),
            _ => Space::TYPE,
        };
        let (decl, own) = self.record(item, SymbolKind::Struct, space);
        self.fields(decl, body);
        if body.is_none() {
            let unit = self.b.data(item.name.name(), own);
            self.b.facts[unit].symbol = Some(self.b.symbol);
            self.b.bind_decl(scope, unit, Space::VALUE, item.exposure());
        }
    }

    pub(super) fn enumeration(&mut self, item: Item<'_, '_>) {
        let (decl, _) = self.record(item, SymbolKind::Enum, Space::TYPE);
        let variants = self.b.decl(VARIANTS.into(), DeclKind::Module);
        let listing = self.b.member_scope(variants);
        self.b.scope = self.b.member_scope(decl);
        self.b
            .bind_decl(self.b.scope, variants, Space::TYPE, Exposure::OUTWARD);

        let space = Space::TYPE.with(Space::VALUE);
        self.members(item.node.field("body"), |this, item| {
            let variant = this.declare(item, (DeclKind::Variant, SymbolKind::Variant), space);
            let named = this.b.named(variant);
            this.b
                .bind(listing, item.name.name(), space, named, Exposure::OUTWARD);
            this.optional(item.node.field("value"), Expected::NOTHING);
            this.fields(variant, item.node.field("body"));
        });
    }

    /// Declares a type, and moves into the scope of its type parameters. Returns its instance too.
    fn record(&mut self, item: Item<'_, '_>, kind: SymbolKind, space: Space) -> (DeclId, ExprId) {
        let decl = self.declare(item, (DeclKind::Type, kind), space);
        self.generics(decl, item.node);
        let named = self.b.named(decl);
        let parameters = self.b.facts[decl].type_parameters.clone();
        let applied = self.b.apply(named, &parameters);
        self.bind_self(applied);
        let own = self.b.instance(named);
        self.b.facts[decl].bases = self.derives(item.preface, own, item.name.name()).into();
        (decl, own)
    }

    fn members(&mut self, list: Option<Node<'_>>, mut read: impl FnMut(&mut Self, Item<'_, '_>)) {
        for (preface, node) in list.map(prefaced).unwrap_or_default() {
            if let Some(name) = node.field("name") {
                let item = Item {
                    node,
                    name,
                    preface: &preface,
                };
                self.isolated(|this| read(this, item));
            }
        }
    }

    fn fields(&mut self, record: DeclId, list: Option<Node<'_>>) {
        let Some(list) = list else { return };
        self.b.scope = self.b.member_scope(record);
        let is_variant = self.b.facts[record].kind == DeclKind::Variant;
        let mut parameters = Vec::new();
        for (index, ty) in list.fields("type").enumerate() {
            let field = self.b.decl(Name::from(&index.to_string()), DeclKind::Data);
            self.b
                .bind_decl(self.b.scope, field, Space::DATA, Exposure::OUTWARD);
            parameters.push(self.typed_field(field, Some(ty)));
        }
        let named = Some(list).filter(|list| list.kind() == "field_declaration_list");
        self.members(named, |this, item| {
            let field = this.declare(item, (DeclKind::Data, SymbolKind::Field), Space::DATA);
            if is_variant {
                this.b.facts[this.b.symbol].visibility = Visibility::Public;
            }
            parameters.push(this.typed_field(field, item.node.field("type")));
        });
        self.b.set_signature(record, parameters, ExprId::UNKNOWN);
    }

    fn typed_field(&mut self, field: DeclId, ty: Option<Node<'_>>) -> Parameter {
        let value = self.optional_type(ty);
        self.b.facts[field].value = value;
        Parameter::required(self.b.facts[field].name, value)
    }
}
