//! Assignments: to local variables, to a module's variables, and to a class's attributes.

use std::ops::Range;

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, SiteKind, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::generic_parts;
use super::{Frame, FrameKind, NAMES, Walker};
use crate::builder::{NewSymbol, Place};
use crate::syntax::Node;

/// One assignment to a module's variable or a class's attribute. They are declared when their
/// module or class ends, since only then are all their values known.
#[derive(Clone)]
pub(super) struct Assignment<'t> {
    name: Node<'t>,
    value: Option<ExprId>,
    annotated: Option<ExprId>,
    /// Whether it stands in the module or the class body itself, not in a function.
    direct: bool,
    /// The sites in a direct assignment, which will belong to the variable's symbol.
    sites: Range<usize>,
}

impl<'t> Walker<'t> {
    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let (Some(left), right, ty) = (node.field("left"), node.field("right"), node.field("type"))
        else {
            return ExprId::UNKNOWN;
        };
        self.note_exports(left, right);
        if let Some(right) = right {
            self.note_pytest_setting(left, right);
        }
        if let Some(right) = right
            && left.kind() == "identifier"
            && self.declares_type(left, ty, right)
        {
            return ExprId::UNKNOWN;
        }

        let first_site = self.b.facts.sites.len();
        // A bare `Final` or `ClassVar` leaves the type to the value.
        let is_bare = |ty: &Node<'t>| {
            let form = ty.first_child().map(|inner| self.special_form(inner));
            matches!(form, Some("Final" | "ClassVar"))
        };
        let annotated = ty
            .filter(|ty| !is_bare(ty))
            .map(|ty| self.whole_annotation(ty));
        // A rule may read a constant, such as the name of a column.
        let is_constant = !self.in_function() && !left.text().contains(char::is_lowercase);
        let value = right.map(|right| match is_constant {
            true => self.text_or_value(right),
            false => self.expression(right),
        });
        let place = match (left.kind(), value) {
            ("identifier" | "attribute", _) => self.assign_place(Assignment {
                name: left,
                value,
                annotated,
                direct: true,
                sites: first_site..self.b.facts.sites.len(),
            }),
            ("subscript", Some(_)) => Some(self.expression(left)),
            (_, Some(value)) => {
                self.assign_pattern(left, value);
                None
            }
            _ => None,
        };
        if let (Some(right), Some(value), Some(place)) = (right, value, place) {
            self.b.store(right, value, place);
        }
        value.unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn augmented_assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(left) = node.field("left") else {
            return ExprId::UNKNOWN;
        };
        self.note_exports(left, node.field("right"));
        let (target, name) = self.callee(left);
        let right = self.optional(node.field("right"));
        let result = self.operate(target, node.field("operator").unwrap_or(node), right);
        if self.b.is_local(left.name()) {
            let value = self.b.union([target, result]);
            self.b.assign(left.name(), value);
        } else if let Some(name) = name {
            self.b.site(SiteKind::Write, target, name);
        }
        ExprId::UNKNOWN
    }

    pub(super) fn assign_variable(&mut self, name: Node<'t>, value: ExprId) {
        self.assign_place(Assignment {
            name,
            value: Some(value),
            annotated: None,
            direct: true,
            sites: 0..0,
        });
    }

    /// Returns the attribute or the module's variable, if that is what is assigned to.
    fn assign_place(&mut self, assignment: Assignment<'t>) -> Option<ExprId> {
        if let Some(attribute) = assignment.name.field("attribute") {
            return Some(self.assign_attribute(attribute, assignment));
        }
        let name = assignment.name.name();
        let frame = self.frame();
        match frame.kind {
            FrameKind::Function(_) if frame.globals.contains(&name) => {
                self.frames[0].assignments.push(Assignment {
                    direct: false,
                    sites: 0..0,
                    ..assignment
                });
                let variable = self.b.lookup(name, NAMES);
                self.b.site(SiteKind::Write, variable, assignment.name);
                Some(variable)
            }
            FrameKind::Function(block) => {
                let is_new = !frame.nonlocals.contains(&name) && !self.b.is_local_to(block, name);
                self.assign_local(name, assignment, is_new);
                None
            }
            FrameKind::Module => {
                frame.assignments.push(assignment.clone());
                let variable = self.b.lookup(name, NAMES);
                self.narrow_to_assigned(Place::Name(name), variable, assignment.value);
                Some(variable)
            }
            FrameKind::Class(_) => {
                frame.assignments.push(assignment);
                None
            }
        }
    }

    fn assign_local(&mut self, name: Name, assignment: Assignment<'t>, is_new: bool) {
        let declared = self.b.declared_type(name).filter(|_| !is_new);
        let value = match (assignment.annotated.or(declared), assignment.value) {
            (Some(value), Some(to)) => self.b.expr(Expr::Narrow { value, to }),
            // `None` is a placeholder for what a loop or a closure assigns further on.
            (None, Some(none)) if self.b.facts[none] == Expr::Null => self.b.lookup(name, NAMES),
            (Some(value), None) | (None, Some(value)) => value,
            (None, None) => ExprId::UNKNOWN,
        };
        if is_new {
            self.b.declare(name, value);
        }
        if let Some(annotated) = assignment.annotated {
            self.b.set_declared_type(name, annotated);
        }
        self.b.assign(name, value);
    }

    fn assign_attribute(&mut self, name: Node<'t>, assignment: Assignment<'t>) -> ExprId {
        let of = self.optional(assignment.name.field("object"));
        let member = self.b.declared_member(of, name.name(), NAMES);
        self.b.site(SiteKind::Write, member, name);
        self.narrow_to_assigned(Place::Member(of, name.name()), member, assignment.value);

        let instance = match self.b.facts[of] {
            Expr::TypeOf(instance) => instance,
            _ => of,
        };
        if let Expr::This(class) = self.b.facts[instance] {
            let mut frames = self.frames.iter_mut();
            let is_its = |kind| matches!(kind, FrameKind::Class(other) if other == class);
            if let Some(frame) = frames.find(|frame| is_its(frame.kind)) {
                frame.assignments.push(Assignment {
                    name,
                    direct: false,
                    sites: 0..0,
                    ..assignment
                });
            }
        }
        member
    }

    fn narrow_to_assigned(&mut self, place: Place, declared: ExprId, value: Option<ExprId>) {
        let test = self
            .b
            .type_test(place, declared, value.unwrap_or(ExprId::UNKNOWN));
        self.b.assume(&test.when_true);
    }

    /// Declares a type variable, a new type or an alias, if that is what the assignment makes.
    fn declares_type(&mut self, name: Node<'t>, ty: Option<Node<'t>>, right: Node<'t>) -> bool {
        let maker = right
            .field("function")
            .map(|function| self.special_form(function));
        let arguments = right.children_in("arguments");
        let mut arguments = arguments.skip(1);
        let is_alias = match (ty.and_then(Node::first_child), generic_parts(right)) {
            (Some(ty), _) => self.special_form(ty) == "TypeAlias",
            (None, Some((generic, _))) => {
                self.typing_name(generic).is_some() || generic.text() == "tuple"
            }
            (None, None) => false,
        };
        if maker == Some("TypeVar") {
            let decl = self.type_declaration(name, DeclKind::TypeParameter);
            let bound =
                arguments.find(|one| one.field("name").is_some_and(|name| name.text() == "bound"));
            if let Some(bound) = bound.and_then(|bound| bound.field("value")) {
                self.b.facts[decl].bases = [self.annotation(bound)].into();
            }
        } else if maker == Some("NewType") || is_alias {
            let decl = self.type_declaration(name, DeclKind::Alias);
            let aliased = if is_alias {
                Some(right)
            } else {
                arguments.next()
            };
            self.alias_of(decl, aliased);
            if let Some((_, arguments)) = generic_parts(right) {
                self.b.facts[decl].type_parameters = self.mentioned_types(&arguments).into();
            }
        } else {
            return false;
        }
        true
    }

    /// `type Pair[T] = tuple[T, T]`.
    pub(super) fn type_alias(&mut self, node: Node<'t>) {
        let Some(left) = node.first_child() else {
            return;
        };
        let plain = (left.first_child().unwrap_or(left), Vec::new());
        let (name, parameters) = generic_parts(left).unwrap_or(plain);
        let decl = self.type_declaration(name, DeclKind::Alias);
        let outer = self.b.enter_scope();
        self.type_parameters(decl, &parameters);
        self.alias_of(decl, node.children().nth(1));
        self.b.scope = outer;
    }

    fn type_declaration(&mut self, name: Node<'t>, kind: DeclKind) -> DeclId {
        let decl = self.b.decl(name.name(), kind);
        self.b
            .bind_decl(self.b.scope, decl, NAMES, Exposure::PUBLIC);
        if kind == DeclKind::Alias
            && let Some(statement) = statement_of(name)
        {
            let new = NewSymbol::new(SymbolKind::TypeAlias, name, statement);
            self.b.symbol(decl, new);
        }
        decl
    }

    fn alias_of(&mut self, decl: DeclId, aliased: Option<Node<'t>>) {
        let outer = self.b.symbol;
        self.b.symbol = self.b.facts[decl].symbol.unwrap_or(outer);
        if let Some(aliased) = aliased {
            self.b.facts[decl].value = self.whole_annotation(aliased);
        }
        self.b.symbol = outer;
    }

    /// Ends a module or a class, and declares its variables. Returns the annotated ones, as the
    /// parameters that they make in a dataclass.
    pub(super) fn close_namespace(&mut self) -> Vec<Parameter> {
        let frame = self.frames.pop().unwrap_or_default();
        let mut order = Vec::new();
        let mut by_name: FxHashMap<Name, Vec<&Assignment<'t>>> = FxHashMap::default();
        for assignment in &frame.assignments {
            let name = assignment.name.name();
            by_name.entry(name).or_default().push(assignment);
            order.push(name);
        }

        let bindings = self.b.facts[self.b.scope].bindings.iter();
        let imported: FxHashSet<Name> = bindings.map(|binding| binding.name).collect();
        let mut fields = Vec::new();
        for name in order {
            let Some(assignments) = by_name.remove(&name) else {
                continue;
            };
            // A function that is wrapped and assigned back is still that function.
            if !frame.definitions.contains_key(&name) {
                let is_imported = imported.contains(&name);
                fields.extend(self.declare_variable(name, &assignments, &frame, is_imported));
            }
        }
        fields
    }

    fn declare_variable(
        &mut self,
        name: Name,
        assignments: &[&Assignment<'t>],
        frame: &Frame<'t>,
        is_imported: bool,
    ) -> Option<Parameter> {
        let main = assignments
            .iter()
            .find(|one| one.direct)
            .or(assignments.first())?;
        let annotated = assignments.iter().find_map(|one| one.annotated);
        let values = assignments.iter().filter_map(|one| one.value);
        let mut value = annotated.unwrap_or_else(|| self.b.union(values));

        let scope = self.b.scope;
        // `None` stands in for an import that has failed.
        if self.b.facts[value] == Expr::Null && is_imported {
            return None;
        }
        let kind = match frame.kind {
            FrameKind::Class(class) if main.direct && frame.is_enum && !name.starts_with('_') => {
                value = self.b.instance_of(class);
                SymbolKind::Variant
            }
            FrameKind::Class(_) => SymbolKind::Field,
            _ if name.contains(char::is_lowercase) => SymbolKind::Variable,
            _ => SymbolKind::Constant,
        };

        let decl = self.b.data(name, value);
        self.b.facts[decl].is_inferred = annotated.is_none();
        let exposure = if main.direct || kind != SymbolKind::Field {
            Exposure::PUBLIC
        } else {
            Exposure::OUTWARD
        };
        self.b.bind_decl(scope, decl, NAMES, exposure);
        if let Some(statement) = statement_of(main.name) {
            let symbol = self
                .b
                .symbol(decl, NewSymbol::new(kind, main.name, statement));
            self.b.give_sites(main.sites.clone(), symbol);
        }
        let annotated = main.annotated.filter(|_| main.direct)?;
        Some(Parameter {
            optional: main.value.is_some(),
            ..Parameter::required(name, annotated)
        })
    }
}

/// The assignment that a name is a target of. A loop's variable has none, and is not a symbol.
fn statement_of(name: Node<'_>) -> Option<Node<'_>> {
    let mut ancestors = name.ancestors().take(4);
    let is_part = |kind| {
        matches!(
            kind,
            "attribute" | "pattern_list" | "tuple_pattern" | "type" | "generic_type"
        )
    };
    let statement = ancestors.find(|node| !is_part(node.kind()))?;
    matches!(statement.kind(), "assignment" | "type_alias_statement").then_some(statement)
}
