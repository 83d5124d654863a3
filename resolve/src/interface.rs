//! A file's interface: all that resolving another file can learn from it.
//!
//! Each record is taken apart without `..`, so a new field does not compile until it is either
//! hashed or set aside. One that the resolver reads and the hash omits leaves stale edges.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rkg_graph::{
    Argument, Binding, Decl, DeclId, DeclKind, Expr, ExprId, FileFacts, Glob, Name, Parameter,
    Passing, Scope, ScopeId, Signature, SymbolFacts,
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

/// A hash of all that other files can learn from these facts. While it stays the same, so does
/// the file's [`Key::file`](rkg_graph::Key::file).
///
/// It covers whatever can be reached from the top scope, an extension or an interface, with the
/// parts of a body that feed an inferred type. It leaves out places, and numbers the parts in the
/// order that they are reached, so that an edit elsewhere in the file does not move it.
pub fn interface_hash(facts: &FileFacts) -> u64 {
    let mut walk = Walk {
        facts,
        hasher: Xxh3Default::new(),
        numbers: FxHashMap::default(),
        queue: VecDeque::new(),
    };
    walk.add(&facts.manifest);
    if let Some(packaging) = &facts.packaging {
        packaging.hash_links(&mut walk.hasher);
    }
    if !facts.scopes.is_empty() {
        walk.link(Part::Members(ScopeId::FILE));
    }
    for (id, decl) in (0..).zip(&facts.decls) {
        if matches!(decl.kind, DeclKind::Extension | DeclKind::Interface) {
            walk.link(Part::Decl(DeclId(id)));
        }
    }
    while let Some(part) = walk.queue.pop_front() {
        walk.visit(part);
    }
    walk.hasher.finish()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Expr(ExprId),
    Decl(DeclId),
    /// A scope without its bindings.
    Scope(ScopeId),
    Members(ScopeId),
    /// The bindings that a lookup of one name passes, from a scope outwards.
    Lookup(ScopeId, Name),
}

struct Walk<'a> {
    facts: &'a FileFacts,
    hasher: Xxh3Default,
    numbers: FxHashMap<Part, usize>,
    queue: VecDeque<Part>,
}

impl Walk<'_> {
    fn add(&mut self, value: &impl Hash) {
        value.hash(&mut self.hasher);
    }

    /// By its text, because the hash that an interned name carries is not meant to be stored.
    fn name(&mut self, name: Name) {
        self.add(&name.as_str());
    }

    fn link(&mut self, part: Part) {
        let next = self.numbers.len();
        let number = *self.numbers.entry(part).or_insert(next);
        if number == next {
            self.queue.push_back(part);
        }
        self.add(&number);
    }

    fn maybe(&mut self, part: Option<Part>) {
        self.add(&part.is_some());
        if let Some(part) = part {
            self.link(part);
        }
    }

    fn exprs(&mut self, exprs: &[ExprId]) {
        self.add(&exprs.len());
        for expr in exprs {
            self.link(Part::Expr(*expr));
        }
    }

    fn visit(&mut self, part: Part) {
        let facts = self.facts;
        match part {
            Part::Expr(id) => self.expr(&facts[id]),
            Part::Decl(id) => self.decl(id),
            Part::Scope(id) => self.scope(&facts[id]),
            Part::Members(id) => {
                self.link(Part::Scope(id));
                self.bindings(&facts[id].bindings);
            }
            Part::Lookup(id, name) => {
                self.link(Part::Scope(id));
                self.name(name);
                self.bindings(facts[id].named(name));
                self.maybe(facts[id].parent.map(|parent| Part::Lookup(parent, name)));
            }
        }
    }

    fn scope(&mut self, scope: &Scope) {
        let Scope {
            parent,
            owner,
            bindings: _,
            globs,
        } = scope;
        self.maybe(parent.map(Part::Scope));
        self.maybe(owner.map(Part::Decl));
        self.add(&globs.len());
        for &glob in globs {
            let Glob {
                of,
                exposure,
                privileged,
            } = glob;
            self.add(&(exposure, privileged));
            self.exprs(&[of]);
        }
    }

    fn bindings(&mut self, bindings: &[Binding]) {
        self.add(&bindings.len());
        for &binding in bindings {
            let Binding {
                name,
                space,
                value,
                exposure,
            } = binding;
            self.name(name);
            self.add(&(space, exposure));
            self.exprs(&[value]);
        }
    }

    fn decl(&mut self, id: DeclId) {
        let facts = self.facts;
        let Decl {
            name,
            kind,
            symbol,
            owner,
            members,
            type_parameters,
            bases,
            decorators,
            signature,
            value,
            is_static,
            is_abstract,
            is_inferred,
            is_polyfill,
            is_restricted,
            variance,
        } = &facts[id];
        self.name(*name);
        self.add(&(kind, is_static, is_abstract, is_inferred));
        self.add(&(is_polyfill, is_restricted, variance));
        self.add(&(symbol.is_some(), signature.is_some()));
        self.maybe(owner.map(Part::Decl));
        self.maybe(members.map(Part::Members));
        self.exprs(type_parameters);
        self.exprs(bases);
        self.exprs(decorators);
        self.exprs(&[*value]);
        // A rule may read a constant, such as the prefix of a route.
        if let Expr::Text(text) = &facts[*value] {
            self.add(text);
        }
        if let Some(index) = symbol {
            self.symbol(&facts[*index]);
        }
        if let Some(signature) = signature {
            self.signature(signature);
        }
    }

    fn symbol(&mut self, symbol: &SymbolFacts) {
        let SymbolFacts {
            name,
            qualified,
            kind,
            parent,
            visibility,
            // Only answers read these, and they read them from the file itself.
            locations: _,
            signature: _,
            doc: _,
            member_arity: _,
            test_only: _,
            is_only_declared: _,
        } = symbol;
        let facts = self.facts;
        self.name(*name);
        self.name(*qualified);
        self.add(&(kind, visibility));
        self.add(&parent.map(|parent| facts[parent].qualified.as_str()));
    }

    fn signature(&mut self, signature: &Signature) {
        let Signature {
            parameters,
            result,
            takes_receiver,
            lenient,
            is_curried,
            is_disfavoured,
            is_async,
        } = signature;
        self.add(&(takes_receiver, lenient, is_curried, parameters.len()));
        self.add(&(is_disfavoured, is_async));
        self.exprs(&[*result]);
        for &parameter in parameters {
            let Parameter {
                name,
                value,
                optional,
                label_only,
                variadic,
            } = parameter;
            self.name(name);
            self.add(&(optional, label_only, variadic));
            self.exprs(&[value]);
        }
    }

    fn arguments(&mut self, arguments: &[Argument]) {
        self.add(&arguments.len());
        for argument in arguments {
            self.add(&discriminant(&argument.passing));
            if let Passing::Labelled(label) = argument.passing {
                self.name(label);
            }
            self.exprs(&[argument.value]);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.add(&discriminant(expr));
        match expr {
            // No type depends on what a string says.
            Expr::Unknown | Expr::Null | Expr::Text(_) => {}
            Expr::Decl(id) | Expr::This(id) | Expr::Super(id) => self.link(Part::Decl(*id)),
            Expr::Name { name, scope, space } => {
                self.add(space);
                self.link(Part::Lookup(*scope, *name));
            }
            Expr::Fixture {
                name,
                scope,
                overridden,
            } => {
                self.add(overridden);
                self.link(Part::Lookup(*scope, *name));
            }
            Expr::Builtin(name) => self.name(*name),
            Expr::Module { path, scope } => {
                self.name(*path);
                self.link(Part::Scope(*scope));
            }
            Expr::Member {
                of,
                name,
                space,
                extended_in,
            } => {
                self.name(*name);
                self.add(space);
                self.maybe(extended_in.map(|scope| Part::Lookup(scope, *name)));
                self.exprs(&[*of]);
            }
            Expr::Call {
                callee: of,
                arguments,
            }
            | Expr::Apply {
                generic: of,
                arguments,
            } => {
                self.exprs(&[*of]);
                self.arguments(arguments);
            }
            Expr::Instance(of) | Expr::TypeOf(of) | Expr::Result(of) | Expr::Receiver(of) => {
                self.exprs(&[*of])
            }
            Expr::Tuple(parts)
            | Expr::Union(parts)
            | Expr::Intersection(parts)
            | Expr::FirstKnown(parts)
            | Expr::FirstOf(parts) => self.exprs(parts),
            Expr::Qualifier { of, with_types } => {
                self.add(with_types);
                self.exprs(&[*of]);
            }
            Expr::Element {
                of,
                index,
                otherwise,
            } => {
                self.add(index);
                self.exprs(&[*of, *otherwise]);
            }
            Expr::Implementation { member, interface } => self.exprs(&[*member, *interface]),
            Expr::Unwrap { value, member } => {
                self.name(*member);
                self.exprs(&[*value]);
            }
            Expr::Narrow { value, to: other } | Expr::Exclude { value, from: other } => {
                self.exprs(&[*value, *other]);
            }
            Expr::Destructure {
                value,
                pattern,
                field,
            } => {
                self.name(*field);
                self.exprs(&[*value, *pattern]);
            }
            Expr::Expected { call: of, index } | Expr::Parameter { of, index } => {
                self.add(index);
                self.exprs(&[*of]);
            }
        }
    }
}
