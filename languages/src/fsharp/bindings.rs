//! `let` in modules, classes and functions, `val` in signatures, and active patterns.

use rkg_graph::{
    Decl, DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space, SymbolKind, Visibility,
};

use super::Walker;
use super::names::{self, plain};
use super::patterns::{PAYLOAD, without_brackets};
use super::signatures::{Style, groups};
use super::symbols::has_attribute;
use super::testing::part_in_tests;
use crate::builder::NewSymbol;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// Where a `let` stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Module,
    Class,
    Local,
}

fn is_function(binding: Node<'_>) -> bool {
    let body = binding.field("body").map(|it| without_brackets(it).kind());
    let is_lambda =
        matches!(body, Some("lambda" | "function")) && binding.child("mutable").is_none();
    binding.field("name").is_some()
        && (is_lambda || binding.kind() == "extern" || !groups(binding).is_empty())
}

impl Walker {
    pub(super) fn bindings(&mut self, node: Node<'_>, level: Level) {
        let is_recursive = node
            .first_child()
            .is_some_and(|it| it.child("rec").is_some());
        let mut declared = Vec::new();
        for binding in node.children() {
            let decl = self.decl_of(binding, level);
            if let Some(decl) = decl.filter(|_| is_recursive) {
                self.bind_value(decl, binding, level);
            }
            declared.push((binding, decl));
        }
        for (binding, decl) in declared {
            let Some(decl) = decl else {
                self.destructuring(binding, level);
                continue;
            };
            self.definition(decl, binding, level);
            if !is_recursive {
                self.bind_value(decl, binding, level);
            }
            if level == Level::Module {
                self.extension_function(decl, binding);
            }
        }
    }

    /// `val` in a signature file, or `extern`.
    pub(super) fn declared_value(&mut self, node: Node<'_>) {
        if let Some(decl) = self.decl_of(node, Level::Module) {
            self.definition(decl, node, Level::Module);
            self.bind_value(decl, node, Level::Module);
        }
    }

    /// A local value is no declaration.
    fn decl_of(&mut self, binding: Node<'_>, level: Level) -> Option<DeclId> {
        let name = plain(binding.field("name")?);
        match is_function(binding) {
            true => Some(self.b.decl(name, DeclKind::Function)),
            false => (level != Level::Local).then(|| self.b.decl(name, DeclKind::Data)),
        }
    }

    fn definition(&mut self, decl: DeclId, node: Node<'_>, level: Level) {
        let Some(name) = node.field("name") else {
            return;
        };
        let is_function = self.b.facts[decl].kind == DeclKind::Function;
        let part = part_in_tests(node).filter(|_| is_function && level == Level::Module);
        let kind = match is_function {
            true => part.unwrap_or(SymbolKind::Function),
            false => kind_of_value(node, level),
        };
        // With a capital, it may share its name with a type.
        let distinction = if is_capitalised(&plain(name)) {
            "let"
        } else {
            ""
        };
        let symbol = self.new_symbol(decl, NewSymbol::new(kind, name, node), distinction);
        if level != Level::Module {
            self.b.facts[symbol].visibility = Visibility::File;
        }
        let computation = self.computation.take();
        self.in_symbol(symbol, node, |this| {
            if part.is_some() {
                this.join_tests(decl, node, name);
            }
            let main = this
                .container
                .implemented
                .filter(|_| level == Level::Module);
            let main = main.map(|module| this.b.member(module, plain(name), Space::VALUE));
            this.join_implementation(main, name);
            this.generic(decl, node, |this| match is_function {
                true => this.function(decl, node),
                false => this.b.facts[decl].value = this.bound_value(node),
            });
        });
        self.computation = computation;
    }

    fn function(&mut self, decl: DeclId, node: Node<'_>) {
        let name = self.b.facts[decl].name;
        // Inside an active pattern, its cases make its results.
        for case in cases_of(&name) {
            self.b.declare(case.into(), ExprId::UNKNOWN);
        }
        let header = self.header(node, Style::of(&name), ExprId::UNKNOWN);
        let written = self.written_result(node);
        let body = node.field("body");
        if let Some(lambda) = body.filter(|_| groups(node).is_empty()) {
            let (parameters, result) = self.lambda_parts(without_brackets(lambda), written, true);
            return self.set_curried(decl, parameters, result);
        }
        let result = self.annotated(body, written);
        self.set_header(decl, header, result);
        if node.kind() == "extern" {
            self.b.set_signature(decl, Vec::new(), result).lenient = true;
        }
    }

    /// Walks a body, which has the type that is `written` if one is.
    pub(super) fn annotated(&mut self, body: Option<Node<'_>>, written: ExprId) -> ExprId {
        let value = body.map_or(ExprId::UNKNOWN, |body| self.expecting(body, written));
        if written == ExprId::UNKNOWN {
            return value;
        }
        self.note(value, |_| written);
        written
    }

    pub(super) fn bound_value(&mut self, binding: Node<'_>) -> ExprId {
        let written = self.field_type(binding);
        self.annotated(binding.field("body"), written)
    }

    fn bind_value(&mut self, decl: DeclId, binding: Node<'_>, level: Level) {
        let name = self.b.facts[decl].name;
        let value = self.b.named(decl);
        let mut bound = vec![(name, value)];
        if has_attribute(binding, "Literal") {
            bound.push((names::of_pattern(&name), value));
        }
        for case in cases_of(&name) {
            bound.push((names::of_pattern(case), self.active_case(decl, case)));
        }
        let is_private = binding.child("private").is_some() && !self.container.is_recursive;
        for (name, value) in bound {
            match level {
                Level::Module if is_private => self.define_privately(name, Space::VALUE, value),
                Level::Module => self.define(name, Space::VALUE, value),
                _ => self.b.declare(name, value),
            }
        }
    }

    /// A case of the active pattern `function`, as a variant whose fields are what it returns.
    fn active_case(&mut self, function: DeclId, case: &str) -> ExprId {
        let name = self.b.facts[function].name;
        let decl = self.b.decl(case.into(), DeclKind::Variant);
        self.b.facts[decl].symbol = self.b.facts[function].symbol;
        let named = self.b.named(function);
        let result = self.result_of(named);
        let payload = match cases_of(&name).count() {
            1 if name.ends_with("|_|") => self.b.member(result, "Value", Space::DATA),
            1 => result,
            _ => ExprId::UNKNOWN,
        };
        let fields = self.b.member_scope(decl);
        let payload = self.b.like(payload);
        self.b.bind(
            fields,
            PAYLOAD.into(),
            Space::DATA,
            payload,
            Exposure::OUTWARD,
        );
        // A recursive one has no symbol yet, and is named as itself.
        match self.b.facts[decl].symbol {
            Some(_) => self.b.named(decl),
            None => named,
        }
    }

    /// A binding of a pattern, or of a local value.
    fn destructuring(&mut self, binding: Node<'_>, level: Level) {
        let pattern = binding.field("pattern");
        let keyword = binding
            .field("keyword")
            .filter(|it| it.kind().ends_with('!'));
        let outer = self.computation.take();
        let written = pattern
            .map(without_brackets)
            .filter(|it| it.kind() == "typed_pattern");
        let mut value = match (keyword, written) {
            (None, None) => self.bound_value(binding),
            _ => self.annotated(binding.field("body"), ExprId::UNKNOWN),
        };
        self.computation = outer;
        if let Some(keyword) = keyword {
            let (bound, written) = (
                self.bind_in_computation(value, keyword),
                self.field_type(binding),
            );
            value = if written == ExprId::UNKNOWN {
                bound
            } else {
                written
            };
        }
        if !self.unknowns.contains_key(&value) && !matches!(self.b.facts[value], Expr::Tuple(_)) {
            value = self.b.like(value);
        }
        if binding.child("mutable").is_some() {
            value = self.unknown(value, false);
        }

        let mut variables = Vec::new();
        match (binding.field("name"), pattern) {
            (Some(name), _) => variables.push((name, value)),
            (_, Some(pattern)) => {
                self.match_pattern(pattern, value, &mut |name, it| variables.push((name, it)));
            }
            _ => {}
        }
        for (name, value) in variables {
            if level == Level::Local {
                let value = self.unnamed(value);
                self.b.declare(plain(name), value);
                continue;
            }
            let decl = self.b.data(plain(name), value);
            let new = NewSymbol::new(kind_of_value(binding, level), name, binding);
            self.new_symbol(decl, new, "");
            self.bind_value(decl, binding, level);
        }
    }

    /// A variable has the type of its value, and is not another name for it.
    pub(super) fn unnamed(&mut self, value: ExprId) -> ExprId {
        match self.b.facts[value] {
            Expr::Unknown | Expr::Instance(_) | Expr::Call { .. } => value,
            _ if self.unknowns.contains_key(&value) => value,
            _ => self.b.like(value),
        }
    }

    /// Makes a function or a method with the attribute `Extension` a method of its first parameter.
    pub(super) fn extension_function(&mut self, function: DeclId, node: Node<'_>) {
        let mut method = self.b.facts[function].clone();
        let Some(signature) = method.signature.as_mut() else {
            return;
        };
        if !has_attribute(node, "Extension") || signature.parameters.is_empty() {
            return;
        }
        let receiver = signature.parameters.remove(0);
        signature.is_curried = false;
        let arity = crate::builder::arity(&signature.parameters);
        if let Some(symbol) = method.symbol {
            self.b.facts[symbol].member_arity = Some(arity);
        }
        let extension = self.b.decl(Name::default(), DeclKind::Extension);
        self.b.facts[extension].value = receiver.value;
        (method.owner, method.is_static) = (Some(extension), false);
        // One parameter that is a tuple takes its parts as arguments too.
        let mut spread = method.clone();
        if let Some(signature) = &mut spread.signature
            && let [only] = signature.parameters[..]
            && let Expr::Tuple(parts) = &self.b.facts[only.value]
        {
            signature.parameters = parts
                .iter()
                .map(|it| Parameter::required(Name::default(), *it))
                .collect();
            self.define_extension(spread);
        }
        self.define_extension(method);
    }

    fn define_extension(&mut self, method: Decl) {
        let (name, decl) = (method.name, self.b.decl(method.name, DeclKind::Function));
        self.b.facts[decl] = method;
        let value = self.b.named(decl);
        self.define(name, Space::EXTENSION, value);
    }
}

fn kind_of_value(binding: Node<'_>, level: Level) -> SymbolKind {
    match level {
        Level::Class => SymbolKind::Field,
        _ if binding.child("mutable").is_some() => SymbolKind::Variable,
        _ => SymbolKind::Constant,
    }
}

/// The cases in the name of an active pattern. Any other name has none.
fn cases_of(name: &str) -> impl Iterator<Item = &str> {
    let inner = name.strip_prefix('|').and_then(|it| it.strip_suffix('|'));
    let is_case = |part: &&str| part.starts_with(char::is_alphabetic);
    inner.unwrap_or_default().split('|').filter(is_case)
}
