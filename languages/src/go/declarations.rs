//! Functions, methods, variables and constants.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, ScopeId, SymbolIndex, SymbolKind,
    Variadic, Visibility,
};

use super::{NAMES, Walker};
use crate::builder::{NewSymbol, Walk, arity};
use crate::comments::clean_doc;
use crate::syntax::Node;

impl Walker {
    pub(super) fn function_declaration(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let decl = self.b.decl(name.name(), DeclKind::Function);
        let part = self.part_in_tests(node);
        let kind = part.unwrap_or(SymbolKind::Function);
        let symbol = self.symbol(decl, NewSymbol::new(kind, name, node));
        // A package may have many of these, and nothing can name them.
        if name.text() != "init" {
            self.bind(ScopeId::FILE, decl);
        }
        self.inside(symbol, |this| {
            if part.is_some() {
                this.b.join_tests(decl, name);
            }
            this.function(node, decl);
        });
    }

    pub(super) fn method_declaration(&mut self, node: Node<'_>) {
        let receiver = node.field("receiver").and_then(Node::first_child);
        let written = receiver.and_then(|one| one.field("type"));
        let (Some(name), Some(written)) = (node.field("name"), written.map(without_pointer)) else {
            return self.statements(node);
        };
        let type_name = written.field("type").unwrap_or(written);

        let decl = self.b.decl(name.name(), DeclKind::Function);
        let kind = self.part_in_tests(node).unwrap_or(SymbolKind::Method);
        let new = NewSymbol::new(kind, name, node);
        let parent = self.types.get(&type_name.name()).copied();
        let symbol = self.inside(parent.unwrap_or(self.b.symbol), |this| {
            this.symbol(decl, new)
        });
        if parent.is_none() {
            self.b.qualify(symbol, type_name.name());
        }

        let outer = std::mem::replace(&mut self.b.symbol, symbol);
        self.in_block(|this| {
            let extension = this.extension(written, type_name);
            if let Some(members) = this.b.facts[extension].members {
                this.bind(members, decl);
            }
            if let Some(variable) = receiver.and_then(|one| one.field("name")) {
                this.declare(variable, this.b.facts[extension].value);
            }
            this.function(node, decl);
        });
        self.b.symbol = outer;
        self.mark_method(decl, symbol);
        if let Some(signature) = &mut self.b.facts[decl].signature {
            signature.takes_receiver = true;
        }
    }

    /// The extension for a receiver's type. This declares the type parameters that it names.
    fn extension(&mut self, written: Node<'_>, type_name: Node<'_>) -> DeclId {
        let named = self.b.read_name(type_name, NAMES);
        let names = written.children_in("type_arguments");
        if let Some(&extension) = self.extensions.get(&written.name()) {
            let parameters = self.b.facts[extension].type_parameters.clone();
            for (name, parameter) in names.zip(parameters) {
                if let Expr::Instance(declared) = self.b.facts[parameter] {
                    self.declare(name, declared);
                }
            }
            return extension;
        }

        let aliased = self.aliases.get(&type_name.name()).copied();
        let extended = aliased.unwrap_or(type_name.name());
        let extension = self.b.decl(extended, DeclKind::Extension);
        let mut parameters = Vec::new();
        for (index, name) in names.enumerate() {
            let (parameter, value) = self.type_parameter(name);
            let bound = self.constraint_of(named, index);
            self.b.facts[parameter].bases = [bound].into();
            parameters.push(value);
        }
        let applied = self.b.apply(named, &parameters);
        self.b.facts[extension].value = self.b.instance(applied);
        self.b.facts[extension].type_parameters = parameters.into();
        self.b.member_scope(extension);
        self.extensions.insert(written.name(), extension);
        extension
    }

    pub(super) fn mark_method(&mut self, decl: DeclId, symbol: SymbolIndex) {
        let signature = self.b.facts[decl].signature.as_ref();
        self.b.facts[symbol].member_arity = signature.map(|one| arity(&one.parameters));
    }

    /// Gives `decl` the signature of anything that has one, and walks the body if there is one.
    pub(super) fn function(&mut self, node: Node<'_>, decl: DeclId) {
        self.in_block(|this| {
            this.type_parameters(node, decl);
            let parameters = this.parameters(node.field("parameters"));
            let results = match node.field("result") {
                Some(only) if only.kind() != "parameter_list" => {
                    vec![Parameter::required(Name::default(), this.ty(only))]
                }
                list => this.parameters(list),
            };
            if let Some(body) = node.field("body") {
                for parameter in parameters.iter().chain(&results) {
                    let value = match parameter.variadic {
                        Some(_) => this.slice_of(parameter.value),
                        None => parameter.value,
                    };
                    this.b.declare(parameter.name, value);
                }
                if this.b.facts[decl].symbol.is_some() {
                    this.b.mark_parameters(&parameters);
                }
                this.statements(body);
            }
            let result = match results[..] {
                [only] => only.value,
                _ => {
                    let parts = results.iter().map(|one| one.value).collect();
                    this.b.expr(Expr::Tuple(parts))
                }
            };
            this.b.set_signature(decl, parameters, result);
        });
    }

    fn parameters(&mut self, list: Option<Node<'_>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for group in list.into_iter().flat_map(Node::children) {
            let value = self.optional_ty(group.field("type"));
            let variadic = group.child("...").map(|_| Variadic::Positional);
            let mut names: Vec<_> = group.fields("name").map(Node::name).collect();
            if names.is_empty() {
                names.push(Name::default());
            }
            parameters.extend(names.into_iter().map(|name| Parameter {
                variadic,
                ..Parameter::required(name, value)
            }));
        }
        parameters
    }

    pub(super) fn variables(&mut self, declaration: Node<'_>) {
        let kind = match declaration.kind() {
            "const_declaration" => SymbolKind::Constant,
            _ => SymbolKind::Variable,
        };
        let list = declaration.child("var_spec_list").unwrap_or(declaration);
        // A constant without a value repeats the one before it.
        let mut values = Vec::new();
        for spec in list.children() {
            let names: Vec<_> = spec.fields("name").collect();
            if self.block.is_some()
                && spec.field("type").is_none()
                && let Some(value) = spec.field("value")
            {
                values = self.define(&names, value, spec);
                continue;
            }

            let decls = self.package_variables(kind, &names, spec);
            let is_unset = spec.field("value").is_none();
            let first = decls.iter().flatten().next();
            let symbol = first.and_then(|decl| self.b.facts[*decl].symbol);
            self.inside(symbol.unwrap_or(self.b.symbol), |this| {
                let declared = spec.field("type").map(|ty| this.ty(ty));
                if let Some(list) = spec.field("value") {
                    values = this.values(list, names.len());
                }
                if let Some(declared) = declared {
                    values = vec![declared; names.len()];
                }
            });
            for (index, (name, decl)) in names.into_iter().zip(decls).enumerate() {
                let value = values.get(index).copied().unwrap_or(ExprId::UNKNOWN);
                match decl {
                    Some(decl) => self.b.facts[decl].value = value,
                    None if is_unset => self.declare_unset(name, value),
                    None => self.declare(name, value),
                }
            }
        }
    }

    /// A declaration for each name, unless it is blank or local.
    fn package_variables(
        &mut self,
        kind: SymbolKind,
        names: &[Node<'_>],
        spec: Node<'_>,
    ) -> Vec<Option<DeclId>> {
        let is_long = |value: &Node<'_>| value.span().line_count() > 1;
        let shared = NewSymbol {
            body: spec.field("value").filter(is_long),
            ..NewSymbol::new(kind, spec, with_keyword(spec))
        };
        let declare = |&name: &Node<'_>| {
            if self.block.is_some() || name.text() == "_" {
                return None;
            }
            let decl = self.b.decl(name.name(), DeclKind::Data);
            self.symbol(decl, NewSymbol { name, ..shared });
            self.bind(ScopeId::FILE, decl);
            Some(decl)
        };
        names.iter().map(declare).collect()
    }

    /// Makes a declaration a symbol, with its doc comment and the reach that its name gives it.
    pub(super) fn symbol(&mut self, decl: DeclId, new: NewSymbol<'_>) -> SymbolIndex {
        let index = self.b.symbol(decl, new);
        let symbol = &mut self.b.facts[index];
        symbol.doc = doc_above(new.node);
        if !is_exported(&symbol.name) && symbol.visibility == Visibility::Public {
            symbol.visibility = Visibility::Folder;
        }
        index
    }

    pub(super) fn bind(&mut self, scope: ScopeId, decl: DeclId) {
        let exposure = match self.b.facts[decl].name.as_str() {
            "_" => return,
            name if is_exported(name) => Exposure::PUBLIC,
            _ => Exposure::UNLISTED,
        };
        self.b.bind_decl(scope, decl, NAMES, exposure);
    }

    pub(super) fn declare(&mut self, name: Node<'_>, value: ExprId) {
        if name.text() != "_" {
            self.b.declare(name.name(), value);
        }
    }
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub(super) fn without_pointer(node: Node<'_>) -> Node<'_> {
    node.innermost(|it| match it.kind() {
        "pointer_type" | "parenthesized_type" => it.first_child(),
        _ => None,
    })
}

/// The whole declaration where `spec` directly follows its keyword, and is not one of a group.
pub(super) fn with_keyword(spec: Node<'_>) -> Node<'_> {
    let before = spec.preceding().next();
    let is_alone = before.is_some_and(|token| matches!(token.kind(), "type" | "var" | "const"));
    spec.parent().filter(|_| is_alone).unwrap_or(spec)
}

/// The comments on the lines just above a declaration, without directives such as `//go:embed`.
pub(super) fn doc_above(node: Node<'_>) -> Option<String> {
    let mut comments: Vec<Node<'_>> = Vec::new();
    let mut below = node.line();
    for before in node.preceding().filter(|one| !one.text().trim().is_empty()) {
        let end_line = before.span().end_line;
        if !before.is_comment() {
            // A comment after code on its line is about that code.
            comments.pop_if(|comment| comment.line() == end_line);
            break;
        }
        if end_line + 1 != below {
            break;
        }
        below = before.line();
        comments.push(before);
    }

    let texts = comments.iter().rev().map(|comment| comment.text());
    let prose = texts.filter(|text| !is_directive(text));
    clean_doc(prose.flat_map(|text| {
        let block = text.trim_start_matches("/*").trim_end_matches("*/");
        text.strip_prefix("//").unwrap_or(block).split('\n')
    }))
}

fn is_directive(comment: &str) -> bool {
    let tool = comment
        .strip_prefix("//")
        .and_then(|text| text.split_once(':'));
    tool.is_some_and(|(tool, _)| tool.bytes().all(|byte| byte.is_ascii_lowercase()))
}
