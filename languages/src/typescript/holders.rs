//! What an assignment can add a member to: an object, a function, a class or its prototype. Before
//! `class`, this is also how JavaScript has constructors and inheritance.

use rkg_graph::{Argument, DeclId, DeclKind, Expr, ExprId, Name, Space, SymbolIndex};

use super::expressions::unparenthesised;
use super::{Context, Walker};
use crate::syntax::Node;

/// A declaration of this file that an assignment can add a member to.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub decl: DeclId,
    /// The declaration that gives it its name: itself, or the variable that holds it.
    pub named: DeclId,
    pub is_static: bool,
}

impl<'t> Walker<'t> {
    /// Moves into the holder's symbol. Returns the one to go back to, and its members' context.
    pub(super) fn enter_holder(&mut self, holder: Holder) -> (SymbolIndex, Context) {
        let outer = self.b.symbol;
        let named = &self.b.facts[holder.named];
        let qualifier = Some(named.name).filter(|_| named.symbol.is_none());
        self.b.symbol = named.symbol.unwrap_or(outer);
        let this = match self.b.facts[holder.decl].kind {
            DeclKind::Function | DeclKind::Lambda => self.b.named(holder.decl),
            _ => self.b.expr(Expr::This(holder.decl)),
        };
        let this = if holder.is_static {
            self.b.type_of(this)
        } else {
            this
        };
        (
            outer,
            Context {
                this,
                qualifier,
                ..Context::NONE
            },
        )
    }

    /// Gives a holder the members of `source`, which is assigned to its prototype.
    pub(super) fn extend(&mut self, holder: Holder, source: Node<'t>) -> ExprId {
        if source.kind() == "object" {
            let (outer, context) = self.enter_holder(holder);
            self.properties(holder.decl, source, context);
            self.b.symbol = outer;
        } else {
            let base = self.expression(source);
            self.b.add_bases(holder.decl, [base]);
        }
        self.b.instance_of(holder.decl)
    }

    /// The calls by which JavaScript without classes inherits: `inherits(Child, Parent)`, and any
    /// call that is given two prototypes, or a prototype and the object to mix into it.
    pub(super) fn note_inheritance(
        &mut self,
        function: Node<'t>,
        list: Option<Node<'t>>,
        arguments: &[Argument],
    ) {
        let (Some(first), [_, parent]) = (list.and_then(Node::first_child), arguments) else {
            return;
        };
        let base = match function.field("property").unwrap_or(function).text() {
            _ if !self.is_javascript => return,
            "inherits" => self.b.instance(parent.value),
            "setPrototypeOf" | "assign" if is_prototype(first) => parent.value,
            _ => return,
        };
        if let Some(holder) = self.holder(first) {
            self.b.add_bases(holder.decl, [base]);
        }
    }

    pub(super) fn holder(&mut self, node: Node<'t>) -> Option<Holder> {
        let node = unparenthesised(node);
        if is_prototype(node) {
            let class = self.holder(node.field("object")?)?;
            return class.is_static.then_some(Holder {
                is_static: false,
                ..class
            });
        }
        let value = match node.kind() {
            "this" => self.frame.this,
            "identifier" => self.b.name(node.name(), Space::VALUE),
            _ => return None,
        };
        let holder = self.holder_of(value)?;
        // TypeScript lets only functions gain properties.
        let is_function = matches!(
            self.b.facts[holder.decl].kind,
            DeclKind::Function | DeclKind::Lambda
        );
        (self.is_javascript || is_function || node.kind() == "this").then_some(holder)
    }

    pub(super) fn holder_of(&mut self, value: ExprId) -> Option<Holder> {
        let named = match self.b.facts[value] {
            Expr::This(decl) => {
                return Some(Holder {
                    decl,
                    named: decl,
                    is_static: false,
                });
            }
            Expr::Decl(decl) => decl,
            Expr::Name { name, .. } => self.declared_value(name)?,
            _ => return None,
        };
        let held = self.b.facts[named].value;
        let decl = match (self.b.facts[named].kind, &self.b.facts[held]) {
            (DeclKind::Data, Expr::Decl(decl)) => *decl,
            // `var proto = Type.prototype`.
            (DeclKind::Data, Expr::Instance(class)) if self.is_javascript => {
                let class = self.prototype_owner(*class)?;
                return Some(Holder {
                    is_static: false,
                    ..class
                });
            }
            (DeclKind::Data, Expr::Call { .. })
                if self.is_javascript && self.frame.block.is_none() =>
            {
                self.derive_object(named)
            }
            (DeclKind::Data, _) => return None,
            _ => named,
        };
        let is_static = self.b.facts[decl].kind == DeclKind::Type;
        (self.b.facts[decl].kind != DeclKind::Data).then_some(Holder {
            decl,
            named,
            is_static,
        })
    }

    fn prototype_owner(&self, class: ExprId) -> Option<Holder> {
        let Expr::Name { name, .. } = self.b.facts[class] else {
            return None;
        };
        let decl = self.declared_value(name)?;
        let is_class = self.b.facts[decl].kind == DeclKind::Type;
        is_class.then_some(Holder {
            decl,
            named: decl,
            is_static: true,
        })
    }

    /// Puts an object that can hold more members in front of a variable's value.
    fn derive_object(&mut self, variable: DeclId) -> DeclId {
        let object = self.b.decl(Name::default(), DeclKind::Object);
        self.b.add_bases(object, [self.b.facts[variable].value]);
        self.b.facts[variable].value = self.b.named(object);
        self.assigned.forget(variable);
        object
    }

    pub(super) fn find_constructors(&mut self, root: Node<'t>) {
        let prototypes = root.descendants().filter(|node| is_prototype(*node));
        let owners = prototypes.filter_map(|node| node.field("object"));
        let names = owners.filter(|owner| owner.kind() == "identifier");
        self.constructors.extend(names.map(Node::name));
    }

    /// Makes a function a class if it is used as one, and says whether it is.
    pub(super) fn note_constructor(&mut self, decl: DeclId, function: Node<'t>) -> bool {
        let name = self.b.facts[decl].name;
        let sets_field = |statement: Node<'t>| {
            let left = statement.first_child().and_then(|one| one.field("left"));
            left.and_then(|left| left.field("object"))
                .is_some_and(|of| of.kind() == "this")
        };
        let mut statements = function.fields("body").flat_map(Node::children);
        let is_class = self.constructors.contains(&name)
            || self.is_javascript
                && name.starts_with(char::is_uppercase)
                && statements.any(sets_field);
        if is_class {
            self.b.facts[decl].kind = DeclKind::Type;
        }
        is_class
    }
}

pub(super) fn is_prototype(node: Node<'_>) -> bool {
    node.kind() == "member_expression"
        && node
            .field("property")
            .is_some_and(|name| name.text() == "prototype")
}
