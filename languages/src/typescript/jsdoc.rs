//! Doc comments, and the types that they give to JavaScript.

use rkg_graph::{DeclKind, Exposure, ExprId, Name, ScopeId, Space};

use super::Walker;
use crate::comments::{block_above, block_doc};
use crate::syntax::Node;

/// Longer types are left unknown, which also bounds how deeply they nest.
const MAX_TYPE: usize = 200;

/// The `@param` and `@returns` tags of a function.
#[derive(Default)]
pub(super) struct DocumentedSignature {
    parameters: Vec<(Name, ExprId)>,
    pub result: Option<ExprId>,
}

impl DocumentedSignature {
    pub fn parameter(&self, name: Name) -> Option<ExprId> {
        let mut parameters = self.parameters.iter();
        parameters.find_map(|(other, ty)| (*other == name).then_some(*ty))
    }
}

/// `@tag {ty} name`.
struct Tag<'a> {
    tag: &'a str,
    ty: &'a str,
    name: &'a str,
}

pub(super) fn doc(declaration: Node<'_>) -> Option<String> {
    block_doc(block_above(declaration)?)
}

/// The comment at the top of a file, if it says that it is about the file.
pub(super) fn file_doc(root: Node<'_>) -> Option<String> {
    let mut comments = root.tokens().take(2).filter(|token| token.is_comment());
    let marks = ["@module", "@file", "@packageDocumentation"];
    let about_file = comments.find(|one| marks.iter().any(|mark| one.text().contains(mark)))?;
    block_doc(about_file.text())
}

fn tags(comment: &str) -> impl Iterator<Item = Tag<'_>> {
    comment.split('@').skip(1).filter_map(|entry| {
        let (tag, rest) = entry.split_once('{')?;
        let (ty, rest) = rest.split_once('}')?;
        let rest = rest.trim_start().trim_start_matches('[');
        let name = rest.split(|one: char| one != '.' && !is_word(one)).next()?;
        Some(Tag {
            tag: tag.trim(),
            ty,
            name,
        })
    })
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

impl<'t> Walker<'t> {
    /// The `@type` above a declaration.
    pub(super) fn documented_type(&mut self, declaration: Node<'t>) -> Option<ExprId> {
        if !self.is_javascript {
            return None;
        }
        let tag = tags(block_above(declaration)?).find(|one| one.tag == "type")?;
        self.written_type(tag.ty)
    }

    /// `/** @type {T} */ (value)`.
    pub(super) fn documented_cast(&mut self, node: Node<'t>) -> Option<ExprId> {
        (node.kind() == "parenthesized_expression").then(|| self.documented_type(node))?
    }

    pub(super) fn documented_signature(&mut self, function: Node<'t>) -> DocumentedSignature {
        let mut signature = DocumentedSignature::default();
        if !self.is_javascript {
            return signature;
        }
        // The comment stands above whatever gives the function its name.
        let names_it = |outer: &Node<'t>| {
            let kind = outer.kind();
            matches!(
                kind,
                "pair" | "assignment_expression" | "expression_statement"
            ) || matches!(
                kind,
                "variable_declarator" | "lexical_declaration" | "variable_declaration"
            ) || matches!(kind, "export_statement" | "public_field_definition")
        };
        let holders = std::iter::successors(Some(function), |node| node.parent().filter(names_it));
        let comment = holders.take(5).find_map(block_above);
        for tag in tags(comment.unwrap_or_default()).take(64) {
            match (tag.tag, self.written_type(tag.ty)) {
                ("param" | "arg", Some(ty)) => signature.parameters.push((tag.name.into(), ty)),
                ("return" | "returns", ty) => signature.result = ty,
                _ => {}
            }
        }
        signature
    }

    /// The file's `@typedef {import("path").Name} Name` tags, which are how it imports types.
    pub(super) fn type_definitions(&mut self, root: Node<'t>) {
        for comment in root.tokens().filter(|token| token.is_comment()) {
            for tag in tags(comment.text()) {
                if tag.tag == "typedef"
                    && tag.ty.starts_with("import(")
                    && let Some(ty) = self.written_type(tag.ty)
                {
                    let alias = self.b.decl(tag.name.into(), DeclKind::Alias);
                    self.b.facts[alias].value = ty;
                    self.b
                        .bind_decl(ScopeId::FILE, alias, Space::TYPE, Exposure::PUBLIC);
                    self.documentable.insert(tag.name.into());
                }
            }
        }
    }

    /// A type in a comment. No compiler may have checked it, so a name that the file does not
    /// declare says nothing, where in code it would be the platform's.
    fn written_type(&mut self, text: &str) -> Option<ExprId> {
        let text = text.trim_matches(|one: char| one.is_whitespace() || "?!=".contains(one));
        if text.len() > MAX_TYPE {
            return None;
        }
        if let parts @ [_, _, ..] = &split_outside_brackets(text, '|')[..] {
            let parts: Option<Vec<_>> = parts.iter().map(|part| self.written_type(part)).collect();
            return Some(self.b.union(parts?));
        }
        if let Some(item) = text.strip_suffix("[]").or(text.strip_prefix("...")) {
            let item = self.written_type(item).unwrap_or(ExprId::UNKNOWN);
            return Some(self.b.builtin_instance("Array", &[item]));
        }
        if let Some(inner) = text
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
        {
            return self.written_type(inner);
        }
        let (path, arguments) = match text.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            Some((path, list)) => (
                path.trim_end_matches('.'),
                split_outside_brackets(list, ','),
            ),
            None => (text, Vec::new()),
        };
        if let Some(keyword) = self.keyword_type(&path.to_lowercase()) {
            return Some(keyword);
        }
        let generic = self.written_name(path, !arguments.is_empty())?;
        let arguments = arguments
            .iter()
            .map(|one| self.written_type(one).unwrap_or(ExprId::UNKNOWN));
        let arguments: Vec<_> = arguments.collect();
        let applied = self.b.apply(generic, &arguments);
        Some(self.b.instance(applied))
    }

    fn written_name(&mut self, path: &str, is_generic: bool) -> Option<ExprId> {
        let (mut value, rest) = match path
            .strip_prefix("import(")
            .and_then(|rest| rest.split_once(')'))
        {
            Some((quoted, rest)) => {
                let module = self.b.file_module(quoted.trim_matches(['"', '\'']));
                (
                    if rest.is_empty() {
                        self.module_value(module)
                    } else {
                        module
                    },
                    rest,
                )
            }
            None => match path.split_once('.').unwrap_or((path, "")) {
                (name, rest) if self.documentable.contains(&name.into()) => {
                    (self.b.lookup(name.into(), Space::ANY), rest)
                }
                (name, "") if is_generic && name != "Object" => (self.b.builtin(name), ""),
                _ => return None,
            },
        };
        for name in rest.split('.').filter(|name| !name.is_empty()) {
            value = self.b.member(value, name, Space::ANY);
        }
        Some(value)
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character: char| {
        match character {
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
        depth == 0 && character == separator
    };
    text.split(is_separator).collect()
}
