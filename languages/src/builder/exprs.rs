//! Shorthands for making expressions.

use rkg_graph::{Argument, DeclId, DeclKind, Expr, ExprId, Name, Parameter, ScopeId, Space};

use super::{Builder, Place};

/// The longest string whose text is kept: enough for a route, an event or a key.
const MAX_TEXT: usize = 80;
/// How many alternatives a union keeps. The first entries of a long table speak for the rest.
const MAX_ALTERNATIVES: usize = 32;

impl Builder {
    pub fn expr(&mut self, expr: Expr) -> ExprId {
        *self.shared.entry(expr).or_insert_with_key(|expr| {
            self.facts.exprs.push(expr.clone());
            ExprId(self.facts.exprs.len() as u32 - 1)
        })
    }

    /// The place of a call whose arguments are not walked yet, for [`Expr::Expected`] to name.
    pub fn reserve(&mut self) -> ExprId {
        self.facts.exprs.push(Expr::Unknown);
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub fn fill_call(&mut self, reserved: ExprId, callee: ExprId, arguments: Vec<Argument>) {
        let arguments = arguments.into();
        self.facts[reserved] = Expr::Call { callee, arguments };
    }

    /// What a call calls. Nothing is known of any other value.
    pub fn callee_of(&self, call: ExprId) -> ExprId {
        match self.facts[call] {
            Expr::Call { callee, .. } => callee,
            _ => ExprId::UNKNOWN,
        }
    }

    /// A declaration of this file, as a value.
    pub fn named(&mut self, decl: DeclId) -> ExprId {
        self.expr(Expr::Decl(decl))
    }

    /// What a name means here: a local variable's current value, or else a lookup.
    pub fn name(&mut self, name: Name, space: Space) -> ExprId {
        match self.flow.value(Place::Name(name)) {
            Some(local) => local,
            None => self.lookup(name, space),
        }
    }

    /// A name as the scopes have it, whatever local variables there are.
    pub fn lookup(&mut self, name: Name, space: Space) -> ExprId {
        self.free_names.insert(name);
        let scope = self.scope;
        self.expr(Expr::Name { name, scope, space })
    }

    /// A member, as narrowed by any test or assignment that reaches here.
    pub fn member(&mut self, of: ExprId, name: impl Into<Name>, space: Space) -> ExprId {
        self.member_extended_in(of, name.into(), space, None)
    }

    /// A member, or an [extension](Space::EXTENSION) of that name that is in scope here.
    pub fn extended_member(&mut self, of: ExprId, name: impl Into<Name>, space: Space) -> ExprId {
        self.member_extended_in(of, name.into(), space, Some(self.scope))
    }

    /// A member as it is declared, whatever a test or an assignment has shown about it.
    pub fn declared_member(&mut self, of: ExprId, name: impl Into<Name>, space: Space) -> ExprId {
        self.expr(Expr::Member {
            of,
            name: name.into(),
            space,
            extended_in: None,
        })
    }

    fn member_extended_in(
        &mut self,
        of: ExprId,
        name: Name,
        space: Space,
        extended_in: Option<ScopeId>,
    ) -> ExprId {
        match self.flow.value(Place::Member(of, name)) {
            Some(narrowed) => narrowed,
            None => self.expr(Expr::Member {
                of,
                name,
                space,
                extended_in,
            }),
        }
    }

    pub fn module(&mut self, path: &str) -> ExprId {
        let (path, scope) = (Name::from(path), self.scope);
        self.expr(Expr::Module { path, scope })
    }

    /// A module whose path means the same in the whole file, so that the resolver finds it once.
    pub fn file_module(&mut self, path: impl Into<Name>) -> ExprId {
        let (path, scope) = (path.into(), ScopeId::FILE);
        self.expr(Expr::Module { path, scope })
    }

    /// The `member` of a value that has it, and any other value as it is.
    pub fn unwrapped(&mut self, value: ExprId, member: &str) -> ExprId {
        let member = member.into();
        self.expr(Expr::Unwrap { value, member })
    }

    /// The part of a tuple at `index`. For any other value, `otherwise`.
    pub fn element(&mut self, of: ExprId, index: u32, otherwise: ExprId) -> ExprId {
        self.expr(Expr::Element {
            of,
            index,
            otherwise,
        })
    }

    /// What a function takes at `index`.
    pub fn parameter_of(&mut self, function: ExprId, index: u32) -> ExprId {
        self.expr(Expr::Parameter {
            of: function,
            index,
        })
    }

    pub fn text(&mut self, text: &str) -> ExprId {
        let kept = if text.len() <= MAX_TEXT { text } else { "" };
        self.expr(Expr::Text(kept.into()))
    }

    /// A call that the language makes without its being written.
    pub fn call(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = positional(arguments);
        self.expr(Expr::Call { callee, arguments })
    }

    /// An unwritten call of a method, as a loop or an operator makes.
    pub fn call_method(&mut self, of: ExprId, name: &str, arguments: &[ExprId]) -> ExprId {
        let callee = self.member(of, name, Space::FUNCTION);
        self.call(callee, arguments)
    }

    pub fn builtin(&mut self, name: &str) -> ExprId {
        self.expr(Expr::Builtin(name.into()))
    }

    /// An instance of a type in the prelude.
    pub fn builtin_instance(&mut self, name: &str, type_arguments: &[ExprId]) -> ExprId {
        let generic = self.builtin(name);
        let applied = self.apply(generic, type_arguments);
        self.instance(applied)
    }

    pub fn apply(&mut self, generic: ExprId, type_arguments: &[ExprId]) -> ExprId {
        if type_arguments.is_empty() {
            return generic;
        }
        let arguments = positional(type_arguments);
        self.expr(Expr::Apply { generic, arguments })
    }

    pub fn instance(&mut self, of_type: ExprId) -> ExprId {
        self.expr(Expr::Instance(of_type))
    }

    /// An instance of a type that this file declares.
    pub fn instance_of(&mut self, decl: DeclId) -> ExprId {
        let named = self.named(decl);
        self.instance(named)
    }

    pub fn type_of(&mut self, value: ExprId) -> ExprId {
        self.expr(Expr::TypeOf(value))
    }

    /// What names the class of an instance.
    pub fn class_of(&mut self, instance: ExprId) -> ExprId {
        match self.facts[instance] {
            Expr::Instance(named) => named,
            _ => self.type_of(instance),
        }
    }

    /// Some value of the same type, which does not name what `value` names.
    pub fn like(&mut self, value: ExprId) -> ExprId {
        let ty = self.type_of(value);
        self.instance(ty)
    }

    pub fn union(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut distinct = Vec::new();
        for value in values {
            if distinct.len() < MAX_ALTERNATIVES && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        match distinct[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.expr(Expr::Union(distinct.into())),
        }
    }

    /// One of several values. Which one is not known, so it names none of them.
    pub fn either(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let any = self.union(values);
        self.like(any)
    }

    pub fn first_of(&mut self, choices: &[ExprId]) -> ExprId {
        self.expr(Expr::FirstOf(choices.into()))
    }

    /// The type of a function with these parameters and this result.
    pub fn function_type(&mut self, parameters: &[ExprId], result: ExprId) -> ExprId {
        let parameters = parameters.iter();
        let parameters = parameters.map(|value| Parameter::required(Name::default(), *value));
        let decl = self.decl(Name::default(), DeclKind::Function);
        self.set_signature(decl, parameters.collect(), result);
        self.named(decl)
    }
}

fn positional(values: &[ExprId]) -> Box<[Argument]> {
    values.iter().copied().map(Argument::positional).collect()
}
