//! Expressions other than calls.

use rkg_graph::{ExprId, Name, SiteKind, Space};

use super::Walker;
use super::declarations::Prefix;
use super::names::{Path, VALUE};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        match node {
            Some(node) if is_statement(node) => {
                self.item(node, &Prefix::default());
                ExprId::UNKNOWN
            }
            Some(node) => self.expression(node),
            None => ExprId::UNKNOWN,
        }
    }

    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if self.is_macro_use(node) => self.macro_call(node),
            "identifier" | "qualified_identifier" | "template_function" | "field_expression" => {
                self.place(node, SiteKind::Read)
            }
            "this" => self.pointer_to(self.at.receiver),
            "call_expression" => self.call_expression(node),
            "new_expression" => self.new_expression(node),
            "compound_literal_expression" => self.braced(node),
            "lambda_expression" => self.lambda(node),
            "initializer_list" => self.list(node, ExprId::UNKNOWN),
            "assignment_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "unary_expression" | "update_expression" => self.unary(node),
            "pointer_expression" => self.indirection(node),
            "subscript_expression" => self.subscript(node),
            "conditional_expression" => self.conditional(node),
            "cast_expression" => {
                let ty = self.optional(node.field("type"));
                self.optional(node.field("value"));
                ty
            }
            "parenthesized_expression" | "comma_expression" | "extension_expression" => {
                let values = node.children().map(|it| self.optional(Some(it)));
                values.fold(ExprId::UNKNOWN, |_, last| last)
            }
            "sizeof_expression" | "alignof_expression" | "offsetof_expression" => {
                self.statements(node);
                self.builtin_type("$ulong")
            }
            "type_descriptor" => self.type_specifier(node),
            "number_literal" => self.builtin_type(number_type(node.text())),
            "char_literal" => self.builtin_type("$char"),
            "true" | "false" => self.builtin_type("$bool"),
            "null" => self.builtin_type("$Null"),
            "string_literal" | "raw_string_literal" | "concatenated_string" => {
                let is_wide = node.text().starts_with('L');
                let letter = self.builtin_type(if is_wide { "wchar_t" } else { "$char" });
                self.pointer_to(letter)
            }
            _ => {
                self.statements(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// A variable or a field, with a site of the given kind.
    fn place(&mut self, node: Node<'_>, kind: SiteKind) -> ExprId {
        let (value, path) = match node.kind() {
            "field_expression" => match self.field(node, Space::VALUE) {
                Some(field) => field,
                None => return ExprId::UNKNOWN,
            },
            "identifier" | "qualified_identifier" | "template_function" => {
                let path = Path::of(node);
                // An argument of a macro, or of `sizeof`, may be a type.
                let holder = node.parent().map_or("", Node::kind);
                let may_be_type = !self.is_c && holder == "argument_list";
                let space = if may_be_type {
                    VALUE.with(Space::TYPE)
                } else {
                    VALUE
                };
                let value = self.path(&path, space);
                if path.is_bare() && self.b.is_local(path.name()) {
                    return value;
                }
                (value, path)
            }
            _ => return self.expression(node),
        };
        self.b
            .named_site(kind, value, path.identifier(), path.name());
        value
    }

    /// The member that `a.b` or `a->b` names, and its name.
    pub(super) fn field<'t>(&mut self, node: Node<'t>, space: Space) -> Option<(ExprId, Path<'t>)> {
        let mut of = match node.field("argument") {
            Some(name) if name.kind() == "identifier" && !self.b.is_local(name.name()) => {
                self.receiver(name)
            }
            other => self.optional(other),
        };
        let path = Path::of(node.field("field")?);
        if node.child("->").is_some() {
            of = self.pointee(of);
        }
        // `a->Base::run()`
        let of = self.qualifier(&path).unwrap_or(of);
        Some((self.name_in(Some(of), &path, space), path))
    }

    /// A variable before a `.` or a `->`. If nothing declares it, a macro may have, with any type.
    fn receiver(&mut self, name: Node<'_>) -> ExprId {
        let value = self.path(&Path::of(name), Space::DATA.with(Space::MACRO));
        self.b.site(SiteKind::Read, value, name);
        self.b.first_of(&[value, ExprId::UNKNOWN])
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(left) = node.field("left") else {
            return ExprId::UNKNOWN;
        };
        let place = self.place(left, SiteKind::Write);
        let is_local = left.kind() == "identifier" && self.b.is_local(left.name());
        let stored_in = if is_local { ExprId::UNKNOWN } else { place };
        let value = self.stored(node.field("right"), place, stored_in);
        if let Some(operator) = node.field("operator") {
            self.operator(operator, place, &[value]);
        }
        self.b.like(place)
    }

    /// A value that is given to something of type `ty`. `place` is that, unless it is local.
    pub(super) fn stored(&mut self, node: Option<Node<'_>>, ty: ExprId, place: ExprId) -> ExprId {
        let Some(node) = node else {
            return ExprId::UNKNOWN;
        };
        if node.kind() == "initializer_list" {
            return self.list(node, ty);
        }
        let value = self.expression(node);
        let is_named = matches!(node.kind(), "identifier" | "qualified_identifier");
        if place != ExprId::UNKNOWN && is_named {
            self.b.store(node, value, place);
        }
        value
    }

    /// Braces that make a value of type `ty`.
    pub(super) fn list(&mut self, list: Node<'_>, ty: ExprId) -> ExprId {
        for entry in list.children() {
            if entry.kind() != "initializer_pair" {
                let is_nested = entry.kind() == "initializer_list" && ty != ExprId::UNKNOWN;
                let element = if is_nested {
                    self.pointee(ty)
                } else {
                    ExprId::UNKNOWN
                };
                self.stored(Some(entry), element, ExprId::UNKNOWN);
                continue;
            }
            let mut place = ty;
            for designator in entry.fields("designator") {
                place = match designator.child("field_identifier") {
                    Some(name) => {
                        let field = self.b.member(place, name.name(), Space::DATA);
                        self.b.site(SiteKind::Write, field, name);
                        field
                    }
                    None => {
                        self.statements(designator);
                        self.pointee(place)
                    }
                };
            }
            self.stored(entry.field("value"), place, place);
        }
        ExprId::UNKNOWN
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.optional(node.field("left"));
        let right = self.optional(node.field("right"));
        let Some(operator) = node.field("operator") else {
            return ExprId::UNKNOWN;
        };
        if matches!(operator.kind(), "&&" | "||" | "and" | "or") {
            return self.builtin_type("$bool");
        }
        let overloaded = self.operator(operator, left, &[right]);
        if matches!(operator.kind(), "==" | "!=" | "<" | ">" | "<=" | ">=") {
            return self.builtin_type("$bool");
        }
        let arithmetic = self.b.call_method(left, "$combine", &[right]);
        let choices: Vec<_> = overloaded
            .into_iter()
            .chain([arithmetic, ExprId::UNKNOWN])
            .collect();
        self.b.first_of(&choices)
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let (Some(operator), Some(argument)) = (node.field("operator"), node.field("argument"))
        else {
            return ExprId::UNKNOWN;
        };
        let is_update = node.kind() == "update_expression";
        let value = self.place(
            argument,
            if is_update {
                SiteKind::Write
            } else {
                SiteKind::Read
            },
        );
        // `a++` is told from `++a` by an argument.
        let is_after = operator.range().start > argument.range().start;
        let given = Vec::from_iter(is_after.then(|| self.builtin_type("$int")));
        self.operator(operator, value, &given);
        match operator.kind() {
            "!" | "not" => self.builtin_type("$bool"),
            _ => self.b.like(value),
        }
    }

    fn indirection(&mut self, node: Node<'_>) -> ExprId {
        let value = self.optional(node.field("argument"));
        match node.field("operator") {
            Some(operator) if operator.kind() == "*" => {
                self.operator(operator, value, &[]);
                let pointee = self.pointee(value);
                self.b.like(pointee)
            }
            _ => self.pointer_to(value),
        }
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let of = self.optional(node.field("argument"));
        self.optional(node.field("index"));
        let Some(list) = node.field("indices").filter(|_| !self.is_c) else {
            self.optional(node.field("indices"));
            let element = self.pointee(of);
            return self.b.like(element);
        };
        let indices: Vec<_> = list.children().map(|it| self.expression(it)).collect();
        self.member_operator(Name::from("operator[]"), list, of, &indices)
    }

    /// Either side may be the one that the other converts to. A null pointer never is.
    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        self.optional(node.field("condition"));
        let sides = [node.field("consequence"), node.field("alternative")];
        let [one, other] = sides.map(|side| self.optional(side));
        let is_literal =
            |side: Node<'_>| side.kind() == "null" || side.kind().ends_with("_literal");
        self.b.like(if sides[0].is_none_or(is_literal) {
            other
        } else {
            one
        })
    }
}

fn is_statement(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("_statement") || matches!(kind, "declaration" | "for_range_loop")
}

fn number_type(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    let is_hex = literal.trim_start_matches('-').starts_with("0x");
    let is_fraction = literal.contains('.') || literal.contains(if is_hex { 'p' } else { 'e' });
    match (literal.contains('u'), literal.matches('l').count()) {
        _ if is_fraction && literal.ends_with('f') => "$float",
        _ if is_fraction => "$double",
        _ if literal == "0" => "$Zero",
        (false, 0) => "$int",
        (false, 1) => "$long",
        (false, _) => "$llong",
        (true, 0) => "$uint",
        (true, 1) => "$ulong",
        (true, _) => "$ullong",
    }
}
