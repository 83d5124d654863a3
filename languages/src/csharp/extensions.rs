//! Extension methods and extension blocks. Their members are offered wherever the namespace of
//! their class is in scope.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space};

use super::entries::Entry;
use super::{Walker, name_of};
use crate::builder::Walk;
use crate::dotnet::with_arity;
use crate::syntax::Node;

impl Walker<'_> {
    /// Declares a static method once more, as a member of what it extends.
    pub(super) fn extension_method(
        &mut self,
        method: DeclId,
        extended: ExprId,
        parameters: &[Parameter],
    ) {
        let mut member = self.b.facts[method].clone();
        member.is_static = false;
        if let Some(signature) = &mut member.signature {
            signature.parameters = parameters.to_vec();
        }
        let decl = self.b.decl(member.name, DeclKind::Function);
        self.b.facts[decl] = member;
        self.offer_extension(decl, extended);
    }

    /// Makes `decl` a member of `extended`, wherever the current class's namespace is in scope.
    fn offer_extension(&mut self, decl: DeclId, extended: ExprId) -> DeclId {
        let extension = self.b.decl(Name::default(), DeclKind::Extension);
        self.b.facts[extension].value = extended;
        self.b.facts[decl].owner = Some(extension);

        let class = self.classes.last().map(|class| class.full_name);
        let of_class = class.map(|name| self.listed(Entry::Extensions(&name)));
        let name = self.b.facts[decl].name;
        let mut names = vec![
            name,
            with_arity(name, self.b.facts[decl].type_parameters.len()),
        ];
        names.dedup();
        let value = self.b.named(decl);
        for scope in of_class.into_iter().chain([self.namespace.members]) {
            for &name in &names {
                self.b
                    .bind(scope, name, Space::EXTENSION, value, Exposure::OUTWARD);
            }
        }
        extension
    }

    /// `extension<T>(List<T> items) { ... }`, whose members are all of the one receiver.
    pub(super) fn extension_block(&mut self, node: Node<'_>) {
        let block = self.b.decl(Name::default(), DeclKind::Object);
        self.in_block(|this| {
            this.type_parameters(block, node);
            let generics = this.b.facts[block].type_parameters.clone();
            let receiver = node.child("receiver_parameter");
            let extended = receiver.map_or(ExprId::UNKNOWN, |it| this.field_type(it, "type"));
            if let Some(name) = receiver.and_then(|it| it.field("name")) {
                this.b.declare(name_of(name), extended);
            }
            // The members are bound where nothing looks, and then offered from there.
            let (around, members) = (this.b.scope, this.b.member_scope(block));
            this.b.scope = members;
            let body = node.child("extension_body");
            body.into_iter().for_each(|body| this.statements(body));
            this.b.scope = around;

            let mut offered = rustc_hash::FxHashSet::default();
            for binding in std::mem::take(&mut this.b.facts[members].bindings) {
                if let Expr::Decl(decl) = this.b.facts[binding.value]
                    && offered.insert(decl)
                {
                    let member = &mut this.b.facts[decl];
                    if member.kind == DeclKind::Function {
                        member.type_parameters =
                            [&generics[..], &member.type_parameters].concat().into();
                        this.offer_extension(decl, extended);
                    } else {
                        let extension = this.offer_extension(decl, extended);
                        this.b.facts[extension].type_parameters = generics.clone();
                    }
                }
            }
        });
    }
}
