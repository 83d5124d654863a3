//! The second text: includes and definitions alone, so that they may stand anywhere in the first.

use std::ops::Range;

use super::lexer::{self, Kind, Token};
use super::{Code, Repaired, blank};

impl Code<'_> {
    pub(super) fn write_directives(&mut self, directives: &[Token], repaired: &mut Repaired) {
        let code = std::mem::take(&mut self.tokens);
        let mut written = 0;
        for directive in directives {
            let mut parts = lexer::tokens(self.text, directive.start + 1..directive.end);
            let is_definition = &self.text[parts[0].start..parts[0].end] == "define";
            let is_path =
                parts[1].kind == Kind::Text || self.text[parts[1].start..].starts_with('<');
            if is_definition && parts.len() > 2 {
                // The comments above it are its docs.
                let before = code.partition_point(|token| token.start < directive.start);
                let gap = code[..before]
                    .last()
                    .map_or(0, |token| token.end)
                    .max(written);
                self.reach(directive.end, repaired)[gap..directive.start]
                    .copy_from_slice(&self.bytes[gap..directive.start]);
                self.copy(directive.start..parts[1].end, repaired);
                self.tokens = parts.split_off(1);
                self.definition(repaired);
            } else if is_path && !is_definition {
                self.copy(parts[1].start..directive.end, repaired);
                self.copy(directive.start..parts[0].end, repaired);
                let keyword = &mut repaired.directives[parts[0].start..parts[1].start];
                keyword.fill(b' ');
                keyword
                    .iter_mut()
                    .zip(b"include")
                    .for_each(|(to, from)| *to = *from);
            }
            written = directive.end;
        }
        repaired.directives.push(b'\n');
    }

    /// Writes the stand-in for what follows a macro's name, which is the first of `tokens`, and
    /// makes a fragment of its body.
    fn definition(&mut self, repaired: &mut Repaired) {
        self.pair_brackets();
        let (name, end) = (self.tokens[0], self.tokens[self.tokens.len() - 1].end);
        let has_parameters = self.word(1) == "(" && self.tokens[1].start == name.end;
        let first = if has_parameters { self.past(1) } else { 1 };
        let start = self.tokens.get(first).map_or(end, |token| token.start);

        let directives = &mut repaired.directives;
        directives[start..end].copy_from_slice(&self.text.as_bytes()[start..end]);
        for at in name.end..end {
            match directives[at] {
                b'\n' if directives[at - 1] != b'\n' => directives[at - 1] = b'\\',
                b'\n' => {}
                _ if at >= start => directives[at] = b'0',
                _ => {}
            }
        }
        if has_parameters {
            directives[self.tokens[first - 1].start] = b')';
            directives[name.end] = b'(';
        }

        let body = first..self.tokens.len();
        if !body.clone().any(|at| self.is(at, Kind::Word)) && body.len() > 1 {
            return;
        }
        for at in body.clone() {
            let Token { start, end, .. } = self.tokens[at];
            self.bytes[start..end].copy_from_slice(&self.text.as_bytes()[start..end]);
        }
        self.join_pasted(body.clone());
        self.body(body, false, 0);
        self.cut_uses(repaired);
        let fragment = self.bytes[start..end].to_vec();
        repaired.bodies.insert(start, fragment);
    }

    /// Makes one word of `a ## b`, and drops the `#` that quotes a parameter.
    fn join_pasted(&mut self, body: Range<usize>) {
        for at in body {
            let joins_words = self.is(at - 1, Kind::Word) && self.is(at + 1, Kind::Word);
            match self.word(at) {
                "##" if joins_words => {
                    let between = self.tokens[at - 1].end..self.tokens[at + 1].start;
                    let bytes = self.bytes[between].iter_mut();
                    bytes.filter(|it| **it != b'\n').for_each(|it| *it = b'_');
                }
                "#" | "##" => blank(&mut self.bytes[self.tokens[at].start..self.tokens[at].end]),
                _ => {}
            }
        }
    }

    pub(super) fn copy(&self, range: Range<usize>, repaired: &mut Repaired) {
        let source = &self.text.as_bytes()[range.clone()];
        self.reach(range.end, repaired)[range].copy_from_slice(source);
    }

    /// The directives, made at least `length` long. Most end early in their file.
    pub(super) fn reach<'r>(&self, length: usize, repaired: &'r mut Repaired) -> &'r mut [u8] {
        let added = self.text.as_bytes().get(repaired.directives.len()..length);
        let blanked = |byte: &u8| if *byte == b'\n' { b'\n' } else { b' ' };
        let added = added.unwrap_or_default().iter().map(blanked);
        repaired.directives.extend(added);
        &mut repaired.directives
    }
}
