//! Functions and classes, with their decorators.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, ScopeId, SiteKind, SymbolIndex, SymbolKind,
    Visibility,
};

use super::annotations::generic_parts;
use super::expressions::{last_name, plain_string};
use super::tests::Part;
use super::{Frame, FrameKind, NAMES, Walker};
use crate::builder::{NewSymbol, arity};
use crate::comments::clean_doc;
use crate::syntax::Node;

/// A function or a class that a later one of the same name may belong with.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    symbol: SymbolIndex,
    is_overload: bool,
}

/// What the decorators of a definition say about it.
#[derive(Default)]
struct Marks<'t> {
    part: Option<Part<'t>>,
    is_overload: bool,
    is_static: bool,
    is_class_method: bool,
    is_property: bool,
    is_abstract: bool,
    is_dataclass: bool,
    /// Whether some other decorator stands on it, which may change its parameters.
    is_wrapped: bool,
    /// `setter` or `deleter`.
    accessor: Option<&'static str>,
}

impl<'t> Walker<'t> {
    pub(super) fn definition(&mut self, whole: Node<'t>) {
        let node = whole.field("definition").unwrap_or(whole);
        let Some(name) = node.field("name") else {
            return self.block(whole);
        };
        let decorators = whole.children_of("decorator");
        let decorators: Vec<_> = decorators.filter_map(Node::first_child).collect();
        let marks = Marks {
            part: self.part_in_tests(node),
            ..self.marks(&decorators)
        };
        let in_class = matches!(self.frame().kind, FrameKind::Class(_));
        let (kind, decl_kind) = match (node.kind(), name.text()) {
            ("class_definition", _) => (SymbolKind::Class, DeclKind::Type),
            _ if let Some(part) = marks.part.filter(|_| !marks.is_property) => {
                (part.kind(), DeclKind::Function)
            }
            _ if !in_class => (SymbolKind::Function, DeclKind::Function),
            _ if marks.is_property => (SymbolKind::Property, DeclKind::Data),
            (_, "__init__" | "__new__") => (SymbolKind::Constructor, DeclKind::Function),
            _ => (SymbolKind::Method, DeclKind::Function),
        };

        let decl = self.b.decl(name.name(), decl_kind);
        let new = NewSymbol {
            start: Some(whole),
            ..NewSymbol::new(kind, name, node)
        };
        let (symbol, follows_overloads) = self.definition_symbol(decl, new, &marks);
        let outer_symbol = std::mem::replace(&mut self.b.symbol, symbol);
        let wrappers = decorators.iter().map(|it| self.decorator(*it, decl));
        self.b.facts[decl].decorators = wrappers.collect();
        if let Some(part) = marks.part {
            self.wire(part, node, decl);
        }

        // Callers see a function's overloads, not the signature that implements them.
        let is_hidden = marks.accessor.is_some() || follows_overloads && !marks.is_overload;
        let scope = self.b.scope;
        if is_hidden {
            self.b.facts[decl].owner = self.b.facts[scope].owner;
        } else if self.in_function() && !marks.is_overload {
            let value = self.b.named(decl);
            self.assign_name(name, value);
        } else {
            self.b.bind_decl(scope, decl, NAMES, Exposure::PUBLIC);
        }

        if let Some(list) = node.field("type_parameters") {
            self.b.enter_scope();
            self.type_parameters(decl, &list.children().collect::<Vec<_>>());
        }
        // What a module or class body has narrowed no longer holds when a function runs.
        let flow =
            (!self.frames.iter().any(Frame::is_function)).then(|| std::mem::take(&mut self.b.flow));
        match kind {
            SymbolKind::Class => self.class(node, decl, &marks),
            _ => self.function(node, decl, &marks),
        }
        if let Some(flow) = flow {
            self.b.flow = flow;
        }
        self.b.scope = scope;
        self.b.symbol = outer_symbol;
    }

    /// The definition's symbol, and whether it continues a run of overloads.
    fn definition_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'t>,
        marks: &Marks<'t>,
    ) -> (SymbolIndex, bool) {
        let name = new.name.name();
        let earlier = self.frame().definitions.get(&name).copied();
        let follows_overloads = earlier.is_some_and(|earlier| earlier.is_overload);
        // Definitions in the branches of an `if` or a `try` are twins: one of them is the symbol.
        let holder = new.start.and_then(Node::parent).and_then(Node::parent);
        let is_twin = !self.in_function()
            && holder.is_some_and(|holder| holder.kind() != "class_definition")
            && marks.accessor.is_none();
        let symbol = match earlier {
            Some(earlier) if follows_overloads || is_twin => {
                let is_main = follows_overloads && !marks.is_overload;
                self.b.extend_symbol(earlier.symbol, decl, new, is_main)
            }
            _ => self.b.symbol(decl, new),
        };
        if let Some(accessor) = marks.accessor {
            self.b.distinguish(symbol, accessor);
        }
        let is_overload = marks.is_overload;
        let definition = Definition {
            symbol,
            is_overload,
        };
        self.frame().definitions.insert(name, definition);

        let is_mangled = name.starts_with("__") && !name.ends_with("__");
        let in_local_class = self.frames.iter().any(Frame::is_function);
        let facts = &mut self.b.facts[symbol];
        facts.doc = new.body.and_then(docstring).or(facts.doc.take());
        if is_mangled && new.kind == SymbolKind::Method || in_local_class {
            facts.visibility = Visibility::File;
        }
        (symbol, follows_overloads)
    }

    fn marks(&self, decorators: &[Node<'t>]) -> Marks<'t> {
        let mut marks = Marks::default();
        for decorator in decorators {
            match self.special_form(decorator.field("function").unwrap_or(*decorator)) {
                "overload" => marks.is_overload = true,
                "staticmethod" => marks.is_static = true,
                "classmethod" => marks.is_class_method = true,
                "abstractmethod" => marks.is_abstract = true,
                "dataclass" | "define" | "frozen" => marks.is_dataclass = true,
                "setter" => marks.accessor = Some("setter"),
                "deleter" => marks.accessor = Some("deleter"),
                "cache" | "lru_cache" | "contextmanager" | "final" | "override" => {}
                other if other.ends_with("property") => marks.is_property = true,
                _ => marks.is_wrapped = true,
            }
        }
        marks.is_property |= marks.accessor.is_some();
        marks
    }

    /// Returns what it calls.
    fn decorator(&mut self, node: Node<'t>, decorated: DeclId) -> ExprId {
        let function = node.field("function").unwrap_or(node);
        let callee = if function == node {
            let (callee, name) = self.callee(node);
            let decorated = self.b.named(decorated);
            let call = self.b.call(callee, &[decorated]);
            if let Some(name) = name {
                self.b.site(SiteKind::Call, call, name);
            }
            callee
        } else {
            let call = self.expression(node);
            self.b.callee_of(call)
        };
        let name = function.name();
        self.b
            .named_site(SiteKind::Decorator, callee, last_name(function), name);
        callee
    }

    fn function(&mut self, node: Node<'t>, decl: DeclId, marks: &Marks<'t>) {
        let mut parameters = self.parameters(node.field("parameters"));
        let declared = node.field("return_type").map(|ty| self.annotation(ty));
        let class = match self.frame().kind {
            FrameKind::Class(class) => Some(class),
            _ => None,
        };

        let name = self.b.facts[decl].name;
        let on_class = marks.is_class_method
            || matches!(
                &*name,
                "__new__" | "__init_subclass__" | "__class_getitem__"
            );
        let receiver = parameters
            .first_mut()
            .filter(|first| first.outside.variadic.is_none());
        let mut result = declared;
        let mut has_receiver = false;
        if let (Some(class), Some(receiver), false) = (class, receiver, marks.is_static) {
            let this = self.b.expr(Expr::This(class));
            // `def copy(self: T) -> T` is how `Self` used to be written.
            let annotated = match self.b.facts[receiver.outside.value] {
                Expr::TypeOf(instance) => instance,
                _ => receiver.outside.value,
            };
            if declared == Some(annotated) && annotated != ExprId::UNKNOWN {
                result = Some(this);
            }
            receiver.inside = if on_class { self.b.type_of(this) } else { this };
            has_receiver = true;
        }

        if let Some(part) = marks.part {
            self.fill_parameters(part, node, &mut parameters[has_receiver.into()..]);
        }
        if let Some(class) = class {
            self.inherit_parameter_types(class, name, &mut parameters[has_receiver.into()..]);
            self.leave_class_scope();
        }
        let (frame, ()) = self.in_locals(|this| {
            this.declare_parameters(&parameters);
            let given = parameters.iter().skip(has_receiver.into());
            this.b.mark_parameters(given.map(|one| &one.outside));
            if let Some(body) = node.field("body") {
                this.block(body);
            }
        });
        let is_generator = !frame.yields.is_empty();
        let mut result = result.unwrap_or_else(|| self.inferred_result(frame));
        // Only pytest can call a fixture, and it passes on what that yields.
        if is_generator && matches!(marks.part, Some(Part::Fixture(_))) {
            result = self.item_of(result);
        }

        let visible = parameters.iter().skip(has_receiver.into());
        let visible: Vec<_> = visible.map(|parameter| parameter.outside).collect();
        if class.is_some() && !marks.is_property {
            self.b.facts[self.b.symbol].member_arity = Some(arity(&visible));
        }
        self.b.facts[decl].is_abstract = marks.is_abstract;
        if marks.is_property {
            self.b.facts[decl].value = result;
        } else {
            let signature = self.b.set_signature(decl, visible, result);
            signature.takes_receiver = has_receiver && !on_class;
            signature.lenient = marks.is_wrapped;
        }
    }

    /// The body of a method sees its type parameters, but not the names in its class.
    fn leave_class_scope(&mut self) {
        let parent = |scope: ScopeId| self.b.facts[scope].parent.unwrap_or(ScopeId::FILE);
        let (inner, outer) = (self.b.scope, parent(self.b.scope));
        if self.b.facts[inner].owner.is_some() {
            self.b.scope = outer;
        } else {
            self.b.facts[inner].parent = Some(parent(outer));
        }
    }

    /// A coroutine is taken for its result, so that `await` changes nothing.
    fn inferred_result(&mut self, frame: Frame<'t>) -> ExprId {
        if frame.yields.is_empty() {
            return self.b.union(frame.returns);
        }
        let yielded = self.b.union(frame.yields);
        self.b.builtin_instance("Generator", &[yielded])
    }

    fn class(&mut self, node: Node<'t>, decl: DeclId, marks: &Marks<'t>) {
        let mut is_record = marks.is_dataclass;
        let (mut is_tuple, mut is_enum) = (false, false);
        let mut bases = Vec::new();
        let mut type_parameters = Vec::new();
        for base in node.children_in("superclasses") {
            let (class, arguments) = generic_parts(base).unwrap_or((base, Vec::new()));
            let mentioned = self.mentioned_types(&arguments);
            match self.special_form(class) {
                _ if base.kind() == "keyword_argument" => {
                    self.optional(base.field("value"));
                }
                form @ ("Generic" | "Protocol") => {
                    type_parameters.splice(..0, mentioned);
                    if form == "Protocol" {
                        self.b.facts[decl].kind = DeclKind::Interface;
                    }
                }
                "NamedTuple" => (is_record, is_tuple) = (true, true),
                "object" | "ABC" => {}
                other => {
                    is_enum |= matches!(other, "Enum" | "IntEnum" | "StrEnum" | "Flag" | "IntFlag");
                    type_parameters.extend(mentioned);
                    bases.push(self.base(decl, class, &arguments));
                }
            }
        }
        if self.b.facts[decl].type_parameters.is_empty() {
            self.b.facts[decl].type_parameters = type_parameters.into();
        }

        self.b.facts[decl].bases = bases.as_slice().into();

        if matches!(self.frame().kind, FrameKind::Class(_)) {
            self.leave_class_scope();
        }
        self.b.scope = self.b.member_scope(decl);
        let this = self.b.expr(Expr::This(decl));
        let class = self.b.type_of(this);
        self.b.bind(
            self.b.scope,
            "__class__".into(),
            NAMES,
            class,
            Exposure::OUTWARD,
        );
        self.frames.push(Frame {
            kind: FrameKind::Class(decl),
            is_enum,
            ..Frame::default()
        });
        let block = self.b.open_block();
        if let Some(body) = node.field("body") {
            self.block(body);
        }
        self.b.close_block(block);
        let fields = self.close_namespace();

        if is_tuple {
            let parts = fields.iter().map(|field| field.value).collect();
            bases.push(self.b.expr(Expr::Tuple(parts)));
            self.b.facts[decl].bases = bases.into();
        }
        if is_record {
            // The fields of its bases are parameters too.
            let inherits = self.b.facts[decl].bases.len() > usize::from(is_tuple);
            self.b.set_signature(decl, fields, this).lenient = inherits;
        }
    }

    fn base(&mut self, of: DeclId, class: Node<'t>, arguments: &[Node<'t>]) -> ExprId {
        let (named, name) = self.callee(class);
        if let Some(at) = name {
            self.b
                .named_site(SiteKind::Base { of }, named, at, class.name());
        }
        let arguments: Vec<_> = arguments.iter().map(|one| self.annotation(*one)).collect();
        let applied = self.b.apply(named, &arguments);
        self.b.instance(applied)
    }
}

impl Frame<'_> {
    fn is_function(&self) -> bool {
        matches!(self.kind, FrameKind::Function(_))
    }
}

pub(crate) fn docstring(body: Node<'_>) -> Option<String> {
    doc_of_statement(body.first_child()?)
}

/// The text of a statement that is a string and nothing else.
pub(crate) fn doc_of_statement(statement: Node<'_>) -> Option<String> {
    let string = statement
        .first_child()
        .filter(|_| statement.kind() == "expression_statement")?;
    clean_doc(plain_string(string)?.text().lines())
}
