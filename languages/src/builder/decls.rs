//! Declarations: what has members, parameters or a type.

use rkg_graph::{
    Decl, DeclId, DeclKind, Exposure, ExprId, Name, Parameter, ScopeId, Signature, Space,
};

use super::Builder;

impl Builder {
    pub fn decl(&mut self, name: Name, kind: DeclKind) -> DeclId {
        self.facts.decls.push(Decl::new(name, kind));
        DeclId(self.facts.decls.len() as u32 - 1)
    }

    /// Declares a type parameter in the current scope. Returns it, with the expression that
    /// stands for it in [`Decl::type_parameters`].
    pub fn type_parameter(&mut self, name: Name) -> (DeclId, ExprId) {
        let decl = self.decl(name, DeclKind::TypeParameter);
        let named = self.named(decl);
        self.bind(self.scope, name, Space::TYPE, named, Exposure::LOCAL);
        (decl, self.instance(named))
    }

    pub fn set_signature(
        &mut self,
        decl: DeclId,
        parameters: Vec<Parameter>,
        result: ExprId,
    ) -> &mut Signature {
        self.facts[decl].signature.insert(Box::new(Signature {
            parameters,
            result,
            takes_receiver: false,
            lenient: false,
            is_curried: false,
            is_disfavoured: false,
            is_async: false,
        }))
    }

    /// A variable, a field or a constant that has `value`.
    pub fn data(&mut self, name: Name, value: ExprId) -> DeclId {
        let decl = self.decl(name, DeclKind::Data);
        self.facts[decl].value = value;
        decl
    }

    /// A field that is no symbol, of the type whose members are in `scope`.
    pub fn unwritten_field(&mut self, scope: ScopeId, name: Name, value: ExprId) -> DeclId {
        let field = self.data(name, value);
        self.bind_decl(scope, field, Space::DATA, Exposure::OUTWARD);
        field
    }

    /// A value whose type has no name: it has these fields in `space`, and what `base` has.
    pub fn object(
        &mut self,
        fields: impl IntoIterator<Item = (Name, ExprId)>,
        space: Space,
        base: Option<ExprId>,
    ) -> ExprId {
        let object = self.decl(Name::default(), DeclKind::Object);
        self.add_bases(object, base);
        let members = self.member_scope(object);
        for (name, value) in fields {
            let field = self.data(name, value);
            self.bind_decl(members, field, space, Exposure::OUTWARD);
        }
        self.named(object)
    }

    /// Gives a type more supertypes, or a type parameter more bounds, after those that it has.
    pub fn add_bases(&mut self, of: DeclId, more: impl IntoIterator<Item = ExprId>) {
        let bases = self.facts[of].bases.iter().copied();
        self.facts[of].bases = bases.chain(more).collect();
    }
}
