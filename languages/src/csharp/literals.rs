//! Literals, and the types that their suffixes and their sizes give them.

use rkg_graph::{Expr, ExprId};

use super::Walker;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn literal(&mut self, node: Node<'_>) -> ExprId {
        let has = |letters: [char; 2]| node.text().contains(letters);
        let keyword = match node.kind() {
            "null_literal" => return self.b.expr(Expr::Null),
            "string_literal" if node.child("string_literal_encoding").is_none() => {
                return self.b.text(node.text().trim_matches('"'));
            }
            "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
                return self.b.text("");
            }
            "boolean_literal" => "bool",
            "character_literal" => "char",
            "integer_literal" => match (has(['u', 'U']), has(['l', 'L'])) {
                (true, true) => "ulong",
                (true, false) => "uint",
                (false, true) => "long",
                (false, false) => integer_type(node.text()),
            },
            "real_literal" if has(['f', 'F']) => "float",
            "real_literal" if has(['m', 'M']) => "decimal",
            "real_literal" => "double",
            _ => return ExprId::UNKNOWN,
        };
        self.keyword_type(keyword)
    }

    /// An integer as an argument or an operand, where it fits the narrower types that can hold it too.
    pub(super) fn constant(&mut self, node: Node<'_>) -> ExprId {
        let own = self.literal(node);
        let narrowest: &[&str] = match integer_value(node.text()) {
            Some(..128) => &["sbyte", "byte"],
            Some(..256) => &["byte"],
            Some(..32_768) => &["short", "ushort"],
            Some(..65_536) => &["ushort"],
            Some(..0x8000_0000) => &["uint"],
            _ => return own,
        };
        let others = narrowest.iter().map(|keyword| self.keyword_type(keyword));
        let all = [own].into_iter().chain(others).collect();
        self.b.expr(Expr::Intersection(all))
    }
}

/// `None` if it has a suffix.
fn integer_value(written: &str) -> Option<u64> {
    let digits = written.replace('_', "").to_lowercase();
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => u64::from_str_radix(rest, 16).ok(),
        Some(("0b", rest)) => u64::from_str_radix(rest, 2).ok(),
        _ => digits.parse().ok(),
    }
}

/// The first type that holds an integer which is written without a suffix.
fn integer_type(written: &str) -> &'static str {
    match integer_value(written).unwrap_or_default().leading_zeros() {
        33.. => "int",
        32 => "uint",
        1.. => "long",
        0 => "ulong",
    }
}
