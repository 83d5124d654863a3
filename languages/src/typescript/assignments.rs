//! Assignments, and the members that they declare: `this.name`, `Type.prototype.name`, and
//! properties that are added to a function or an object.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, SiteKind, Space, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::Definition;
use super::expressions::{is_function, uncast};
use super::holders::{Holder, is_prototype};
use super::variables::Binder;
use super::{Context, Walker};
use crate::builder::{NewSymbol, Place, Walk};
use crate::syntax::Node;

/// What can be declared only at the end of the file, when every assignment has been seen.
#[derive(Default)]
pub(super) struct Assigned<'t> {
    /// The members that are declared, or will be.
    members: FxHashSet<(DeclId, Name)>,
    fields: Vec<Field<'t>>,
    /// The values that are given to each variable or field that has no type of its own.
    values: FxHashMap<DeclId, Vec<ExprId>>,
    /// Each with its owner. A setter is a member only where there is no getter.
    pub setters: Vec<(DeclId, DeclId)>,
}

struct Field<'t> {
    holder: Holder,
    symbol: NewSymbol<'t>,
    value: ExprId,
    /// Whether it is assigned as the file loads, and not by a function.
    is_unconditional: bool,
}

impl Assigned<'_> {
    pub fn reserve(&mut self, owner: DeclId, name: Name) {
        self.members.insert((owner, name));
    }

    /// Starts to collect the values of a declaration that has no written type.
    pub fn follow(&mut self, decl: DeclId, initial: Option<ExprId>) {
        self.values.entry(decl).or_default().extend(initial);
    }

    pub fn forget(&mut self, decl: DeclId) {
        self.values.remove(&decl);
    }
}

impl<'t> Walker<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            self.descend(node);
            return ExprId::UNKNOWN;
        };
        if let Some(value) = self.export_assignment(node, left, right) {
            return value;
        }
        match left.kind() {
            "identifier" if node.child("using").is_some() => {
                let value = self.expression(right);
                self.b.declare(left.name(), value);
                value
            }
            "member_expression" => self.assign_member(node, left, right),
            "identifier" => {
                let declared = self.b.declared_type(left.name());
                let expected = declared.unwrap_or_else(|| match self.b.is_local(left.name()) {
                    true => ExprId::UNKNOWN,
                    false => self.b.lookup(left.name(), Space::VALUE),
                });
                let value = self.value(right, Context::expecting(expected));
                let held = self.b.like(value);
                self.assign_name(left, held);
                if !self.b.is_local(left.name()) {
                    self.b.store(right, value, expected);
                }
                value
            }
            "subscript_expression" => {
                let value = self.expression(right);
                let place = self.write(left);
                self.b.store(right, value, place);
                value
            }
            _ => {
                let value = self.expression(right);
                self.pattern(left, value, Binder::Assign);
                value
            }
        }
    }

    /// `+=`, `??=`, `++` and their like.
    pub(super) fn update(&mut self, node: Node<'t>) -> ExprId {
        let Some(target) = node.field("left").or(node.field("argument")) else {
            return ExprId::UNKNOWN;
        };
        let (before, name) = self.callee(target);
        let right = node.field("right");
        let right = right.map(|right| self.value(right, Context::expecting(before)));
        let is_logical = ["??=", "||=", "&&="]
            .iter()
            .any(|one| node.child(one).is_some());
        let assigned = right.filter(|_| is_logical);
        let after = self.b.either([before].into_iter().chain(assigned));
        match name {
            Some(name) if target.kind() == "identifier" && is_logical => {
                self.assign_name(name, after)
            }
            Some(name) if target.kind() == "identifier" && self.b.is_local(name.name()) => {}
            Some(name) => self.b.site(SiteKind::Write, before, name),
            None => {}
        }
        after
    }

    pub(super) fn assign_name(&mut self, at: Node<'t>, value: ExprId) {
        let name = at.name();
        if self.b.is_local(name) {
            let value = self.b.declared_type(name).unwrap_or(value);
            return self.b.assign(name, value);
        }
        let variable = self.b.lookup(name, Space::VALUE);
        self.b.site(SiteKind::Write, variable, at);
        if let Some(decl) = self.declared_value(name) {
            self.note_value(decl, value);
        }
    }

    pub(super) fn write(&mut self, target: Node<'t>) -> ExprId {
        let (place, name) = self.callee(target);
        if let Some(name) = name {
            self.b.site(SiteKind::Write, place, name);
        }
        place
    }

    /// In TypeScript, an initial value fixes the type.
    fn note_value(&mut self, decl: DeclId, value: ExprId) {
        let is_open = matches!(
            self.b.facts[self.b.facts[decl].value],
            Expr::Unknown | Expr::Null
        );
        if let Some(values) = self.assigned.values.get_mut(&decl)
            && (is_open || self.is_javascript && self.b.facts[decl].owner.is_some())
        {
            values.push(value);
        }
    }

    pub(super) fn declared_value(&self, name: Name) -> Option<DeclId> {
        let mut scopes = self.b.scopes_from(self.b.scope).filter(|scope| {
            let owner = self.b.facts[*scope].owner;
            owner.is_none_or(|owner| self.b.facts[owner].kind == DeclKind::Module)
        });
        scopes.find_map(|scope| self.values.get(&(scope, name)).copied())
    }

    fn assign_member(&mut self, node: Node<'t>, left: Node<'t>, right: Node<'t>) -> ExprId {
        let (Some(object), Some(at)) = (left.field("object"), left.field("property")) else {
            return self.expression(right);
        };
        let name = at.name();
        if name == "prototype"
            && let Some(holder) = self.holder(left)
        {
            return self.extend(holder, right);
        }
        let holder = self.holder(object);
        let is_new = |holder: &Holder| !self.assigned.members.contains(&(holder.decl, name));
        let may_declare = self.is_javascript || object.kind() != "this";
        let new_in = holder.filter(is_new).filter(|_| may_declare);
        let symbol = assignment_symbol(SymbolKind::Field, at, node);
        if let Some(holder) = new_in.filter(|_| is_function(uncast(right))) {
            return self.assigned_method(holder, symbol, right);
        }

        let of = self.expression(object);
        let member = self.b.declared_member(of, name, Space::VALUE);
        self.b.site(SiteKind::Write, member, at);
        let context = Context {
            expected: if new_in.is_some() {
                ExprId::UNKNOWN
            } else {
                member
            },
            this: of,
            ..Context::NONE
        };
        let value = self.value(right, context);
        self.b.store(right, value, member);
        if self.b.flow.value(Place::Member(of, name)).is_some() {
            // What a test showed of the old value no longer holds.
            let reset = self
                .b
                .type_test(Place::Member(of, name), member, ExprId::UNKNOWN);
            self.b.assume(&reset.when_true);
        }

        if let Some(holder) = new_in.filter(|_| !rebinds(right, name)) {
            let value = self
                .documented_type(symbol.start.unwrap_or(node))
                .unwrap_or(value);
            let is_unconditional = self.frame.block.is_none() || is_prototype(object);
            self.assigned.fields.push(Field {
                holder,
                symbol,
                value,
                is_unconditional,
            });
        } else if let Some(scope) = holder.and_then(|holder| self.b.facts[holder.decl].members)
            && let Some(field) = self.values.get(&(scope, name))
        {
            self.note_value(*field, value);
        }
        value
    }

    fn assigned_method(
        &mut self,
        holder: Holder,
        symbol: NewSymbol<'t>,
        value: Node<'t>,
    ) -> ExprId {
        let decl = self.b.data(symbol.name.name(), ExprId::UNKNOWN);
        self.b.facts[decl].is_static = holder.is_static;
        self.add_member(holder.decl, decl);
        let (outer, context) = self.enter_holder(holder);
        self.define(
            decl,
            Definition {
                context,
                ..Definition::new(symbol, Some(value))
            },
        );
        self.b.symbol = outer;
        self.b.named(decl)
    }

    /// Declares the fields that only assignments made, and settles the types of untyped data.
    pub(super) fn declare_assigned(&mut self) {
        for (owner, setter) in std::mem::take(&mut self.assigned.setters) {
            let scope = self.members_of(owner);
            if !self
                .values
                .contains_key(&(scope, self.b.facts[setter].name))
            {
                self.add_member(owner, setter);
            }
        }
        for field in std::mem::take(&mut self.assigned.fields) {
            self.declare_field(field);
        }
        let mut values: Vec<_> = self.assigned.values.drain().collect();
        values.sort_unstable();
        for (decl, values) in values {
            self.b.facts[decl].value = self.b.union(values);
        }
    }

    fn declare_field(&mut self, field: Field<'t>) {
        let Field {
            holder,
            symbol,
            value,
            ..
        } = field;
        let name = symbol.name.name();
        let scope = self.members_of(holder.decl);
        if let Some(earlier) = self.values.get(&(scope, name)) {
            if self.b.facts[*earlier]
                .symbol
                .is_some_and(|one| self.b.facts[one].kind == SymbolKind::Field)
            {
                self.assigned.follow(*earlier, Some(value));
            }
            return;
        }
        // `Type.prototype.name = helper` is another name for the function.
        let is_function = match self.b.facts[value] {
            Expr::Name { name, .. } => self
                .declared_value(name)
                .is_some_and(|one| self.is_callable(one)),
            Expr::Decl(decl) => self.is_callable(decl),
            _ => false,
        };
        if is_function && field.is_unconditional {
            return self.bind_member(holder.decl, name, value);
        }

        let decl = self.b.data(name, value);
        self.b.facts[decl].is_static = holder.is_static;
        self.b.facts[decl].is_inferred = true;
        self.add_member(holder.decl, decl);
        self.assigned.follow(decl, Some(value));
        // The fields of an object without a name are not worth a symbol each.
        if let Some(parent) = self.b.facts[holder.named].symbol {
            self.inside(parent, |this| this.new_symbol(decl, symbol));
        }
    }

    fn is_callable(&self, decl: DeclId) -> bool {
        let kind = self.b.facts[decl]
            .symbol
            .map(|symbol| self.b.facts[symbol].kind);
        matches!(
            kind,
            Some(SymbolKind::Function | SymbolKind::Method | SymbolKind::Class)
        )
    }
}

/// The symbol that an assignment declares, with the doc above its statement.
pub(super) fn assignment_symbol<'t>(
    kind: SymbolKind,
    name: Node<'t>,
    node: Node<'t>,
) -> NewSymbol<'t> {
    let mut outer = node.ancestors().take(4);
    let statement = outer.find(|outer| outer.kind() != "assignment_expression");
    NewSymbol {
        start: statement.filter(|one| one.kind() == "expression_statement"),
        ..NewSymbol::new(kind, name, node)
    }
}

/// `this.name = this.name.bind(this)`, which leaves the method what it was.
fn rebinds(value: Node<'_>, name: Name) -> bool {
    let bound = value
        .field("function")
        .and_then(|bind| bind.field("object"));
    bound
        .and_then(|method| method.field("property"))
        .is_some_and(|one| one.text() == name)
}
