//! Directives, and the uses of macros that were cut out of the code.
//!
//! A macro is a symbol that is called as a function is. What its body calls, the macro calls.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Name, Parameter, ScopeId, SiteKind, Space, SymbolIndex,
    SymbolKind, Variadic,
};

use super::names::VALUE;
use super::rules::ANYWHERE;
use super::symbols::Identity;
use super::tables::{FOREIGN_INCLUDES, INCLUDES};
use super::{Walker, joined, repair};
use crate::builder::{NewSymbol, Walk};
use crate::spelling::is_in_word;
use crate::syntax::{Node, Tree};

impl Walker<'_> {
    pub(super) fn directives(&mut self, root: Node<'_>) {
        for node in root.children() {
            match node.kind() {
                "preproc_include" => self.include(node),
                "preproc_def" | "preproc_function_def" => {
                    self.in_block(|this| this.definition(node))
                }
                "ERROR" => self.directives(node),
                _ => {
                    if let Some(name) = self.macro_use(node) {
                        self.in_block(|this| {
                            this.return_to(name);
                            this.macro_call(name);
                        });
                    }
                }
            }
        }
    }

    pub(super) fn note_landmark(&mut self, offset: usize) {
        let is_new = |last: &(usize, ScopeId)| last.0 <= offset && last.1 != self.b.scope;
        if self.at.function == SymbolIndex::MODULE && self.landmarks.last().is_none_or(is_new) {
            self.landmarks.push((offset, self.b.scope));
        }
    }

    /// Directives are walked last. This looks names up as the code around `node` does.
    fn return_to(&mut self, node: Node<'_>) {
        let passed = (self.landmarks).partition_point(|it| it.0 <= node.range().start);
        if let Some((_, scope)) = self.landmarks[..passed].last() {
            self.b.scope = *scope;
        }
    }

    fn include(&mut self, node: Node<'_>) {
        let Some(path) = node.field("path") else {
            return;
        };
        let written = path.text().trim_end_matches(['"', '>']).replace('\\', "/");
        let Some(name) = written.strip_prefix(['"', '<']) else {
            return;
        };
        let module = self.b.module(&written);
        self.b
            .named_site(SiteKind::Import, module, path, name.into());
        let exposure = self.exposure(path);
        let list = if self.is_foreign(path) {
            FOREIGN_INCLUDES
        } else {
            INCLUDES
        };
        (self.b).bind(ScopeId::FILE, list.into(), Space::TYPE, module, exposure);
    }

    fn definition(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let (list, body) = (node.field("parameters"), node.field("value"));
        // `#define stdin stdin` only tells that the name exists.
        if list.is_none() && body.is_some_and(|body| body.text().trim() == name.text()) {
            return;
        }
        let other = body.filter(|body| list.is_none() && is_name(body.text().trim()));
        let kind = match (list, other) {
            (Some(_), _) => DeclKind::Function,
            (None, Some(_)) => DeclKind::Alias,
            (None, None) => DeclKind::Data,
        };
        let decl = self.b.decl(name.name(), kind);
        self.bind_macro(decl, name, other);
        let new = NewSymbol {
            body: body.filter(|body| list.is_some() || body.text().contains('\n')),
            ..NewSymbol::new(SymbolKind::Macro, name, node)
        };
        // A macro that is defined anew is one symbol.
        let identity = Identity {
            is_definition: false,
            ..Identity::defining("macro")
        };
        self.enter_symbol(decl, new, &identity);
        self.keep_to_file();
        let symbol = self.b.symbol;
        let signature = &mut self.b.facts[symbol].signature;
        signature.truncate(signature.trim_end_matches(['\\', ' ']).len());

        let mut parameters = self.macro_parameters(list);
        if let Some(body) = body {
            self.pass_types_through(decl, &mut parameters, body);
        }
        let value = body.map_or(ExprId::UNKNOWN, |body| self.macro_body(body));
        match list {
            Some(_) => self.b.set_signature(decl, parameters, value).lenient = true,
            None if other.is_some() => {}
            None => self.b.facts[decl].value = value,
        }
    }

    /// A macro that is only the `other` name means all that this name does, as well as itself.
    fn bind_macro(&mut self, decl: DeclId, name: Node<'_>, other: Option<Node<'_>>) {
        let (mut value, mut space) = (self.b.named(decl), Space::MACRO);
        if let Some(other) = other {
            let (meant, anything) = (other.text().trim().into(), VALUE.with(Space::TYPE));
            let meant = match self.is_foreign(name) {
                _ if repair::is_type_keyword(other.text().trim()) => {
                    let ty = self.primitive(other);
                    self.b.type_of(ty)
                }
                true => self.foreign_name(meant, anything),
                false => self.b.lookup(meant, anything),
            };
            (value, space) = (self.b.union([value, meant]), space.with(Space::TYPE));
        }
        match self.repaired.undefined.contains(&name.name()) {
            true => (self.b).bind(ScopeId::FILE, name.name(), space, value, Exposure::LOCAL),
            false => self.bind(name.name(), space, value, name),
        }
    }

    fn macro_parameters(&mut self, list: Option<Node<'_>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        let inside = list.map_or("", |it| it.text().trim_matches(['(', ')']));
        for written in inside
            .split(',')
            .map(|it| it.trim_matches(['\\', ' ', '\t', '\r', '\n']))
        {
            let name = Name::from(written.trim_end_matches('.'));
            self.b.declare(name, ExprId::UNKNOWN);
            parameters.extend((!written.is_empty()).then_some(Parameter {
                variadic: written.ends_with("...").then_some(Variadic::Positional),
                ..Parameter::required(name, ExprId::UNKNOWN)
            }));
        }
        parameters
    }

    /// A macro that only hands its argument on, as `TEXT(t)` does, gives that argument's type.
    fn pass_types_through(&mut self, decl: DeclId, parameters: &mut [Parameter], body: Node<'_>) {
        let [only] = parameters else {
            return;
        };
        let mut parts = body.text().split(['(', ')']).map(str::trim);
        if only.variadic.is_none()
            && parts.all(|part| {
                part.is_empty() || only.name == part || is_name(part) && repair::is_macro(part)
            })
        {
            let outer = self.b.enter_scope();
            (_, only.value) = self.b.type_parameter(Name::default());
            self.b.scope = outer;
            self.b.facts[decl].type_parameters = Box::new([only.value]);
            self.b.declare(only.name, only.value);
        }
    }

    /// Walks a body as statements. Gives the value of the expression that it ends in.
    fn macro_body(&mut self, body: Node<'_>) -> ExprId {
        self.opened_namespaces(body);
        let Some(code) = self.repaired.bodies.get(&body.range().start) else {
            return ExprId::UNKNOWN;
        };
        let Some(tree) = body.reparse_repaired(code, "void _(){", ";}") else {
            return ExprId::UNKNOWN;
        };
        let value = tree.walk(|root| {
            self.in_function(|this| {
                this.return_to(body);
                let block = root.first_child().and_then(|it| it.field("body"));
                let block = block.unwrap_or(root);
                this.note_leaks(block);
                let only = block
                    .first_child()
                    .filter(|_| block.children().count() == 1);
                let whole = only
                    .filter(|it| it.kind() == "expression_statement")
                    .and_then(Node::first_child);
                let value = match (whole, open_end(block)) {
                    (Some(whole), None) => this.expression(whole),
                    (_, end) => {
                        this.uses_in(block);
                        this.returns.clear();
                        // Its sites have just been made.
                        let sites = this.b.facts.sites.len();
                        let value = this.optional(end);
                        this.b.facts.sites.truncate(sites);
                        value
                    }
                };
                this.returns.push(value);
            })
        });
        self.b.like(value)
    }

    /// Walks the code in a macro's body. What it declares is declared only where it is used.
    fn uses_in(&mut self, node: Node<'_>) {
        let declares =
            |it: Node<'_>| it.field("body").is_some() && !it.kind().ends_with("_statement");
        if !node.descendants().any(declares) {
            return self.statements(node);
        }
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match node.kind() {
                "function_declarator" => {
                    for parameter in self.parameters(node).list {
                        self.b.declare(parameter.name, parameter.value);
                    }
                }
                kind if kind.ends_with("_statement") && !node.descendants().any(declares) => {
                    self.statement(node)
                }
                _ => pending.extend(node.children().collect::<Vec<_>>().into_iter().rev()),
            }
        }
    }

    /// What lies in a namespace that a macro opens is read as if it were outside. So the name of
    /// such a namespace stands for the global one, which also has what lies in it in so many words.
    fn opened_namespaces(&mut self, body: Node<'_>) {
        let text = body.text();
        const MAX_LENGTH: usize = 500;
        if text.len() > MAX_LENGTH || text.matches('{').count() <= text.matches('}').count() {
            return;
        }
        let mut path = Name::default();
        for head in text.split_inclusive('{').filter(|it| it.ends_with('{')) {
            let words = head
                .split(|letter| !is_in_word(letter))
                .filter(|it| !it.is_empty());
            for name in words.skip_while(|word| *word != "namespace").skip(1) {
                let global = self.module(ANYWHERE, "");
                self.bind(name.into(), Space::TYPE, global, body);
                path = joined(&path, name);
                let written_out = self.module(ANYWHERE, &path);
                self.lend(written_out, body);
            }
        }
    }

    pub(super) fn is_macro_use(&self, name: Node<'_>) -> bool {
        let is_whole = name.role() != "function";
        is_whole && self.repaired.uses.contains_key(&name.range().start)
    }

    /// The name that stands in for a macro's use, if the statement is one.
    pub(super) fn macro_use<'t>(&self, statement: Node<'t>) -> Option<Node<'t>> {
        let name = statement
            .first_child()
            .filter(|_| statement.kind() == "expression_statement");
        name.filter(|name| name.kind() == "identifier" && self.is_macro_use(*name))
    }

    /// The use that `name` stands in for, parsed on its own.
    pub(super) fn reparse_use<'t>(&self, name: Node<'t>) -> Option<Tree<'t>> {
        let code = self.repaired.uses.get(&name.range().start)?;
        name.reparse_repaired(code, "int _=", ";")
    }

    pub(super) fn macro_call(&mut self, name: Node<'_>) -> ExprId {
        if let Some(tree) = self.reparse_use(name) {
            tree.walk(|root| self.in_function(|this| _ = this.optional(call_in(root))));
        }
        ExprId::UNKNOWN
    }
}

/// What a macro's use goes on with, if its body ends as `Entry* entry = new Entry()` does.
fn open_end(body: Node<'_>) -> Option<Node<'_>> {
    let last = body.children().last()?;
    let end = match last.kind() {
        "declaration" => last.fields("declarator").last()?.field("value"),
        "expression_statement" => {
            let only = last.first_child()?;
            match only.kind() {
                "assignment_expression" => only.field("right"),
                _ => Some(only).filter(|_| body.children().count() > 1),
            }
        }
        _ => None,
    };
    // Walking a block twice would declare what is in it twice.
    end.filter(|it| !it.text().contains('{'))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(is_in_word)
}

pub(super) fn call_in(fragment: Node<'_>) -> Option<Node<'_>> {
    fragment
        .descendants()
        .find(|it| it.kind() == "call_expression")
}
