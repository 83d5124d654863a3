//! Rewrites sound Kotlin that the grammar misreads, keeping every offset and line.
//!
//! | written | parsed as | because the grammar |
//! |---|---|---|
//! | `{ fun f() = 1 }` | `{ fun f() = 1;}` | wants an end to the last member |
//! | `a()`, then `(b).c()` on a new line | `a()`, then `x@(b).c()` | takes the brackets for arguments |
//! | `f: @Composable () -> Unit` | `f: () -> Unit` | gives the brackets to the annotation |
//! | `private sealed class A` | `@rivate @ealed class A` | may take the words for an infix call |
//! | `sealed class A<T>`, `public companion object` | `@ealed class A<T>`, `@ublic companion object` | likewise |
//! | `{ a`, then `->` on a new line | `{ a->` | ends a statement before a minus |
//! | `catch { }`, `where = 1` | `catcH { }`, `wherE = 1` | takes these names for keywords |
//! | `String?::plus` | `String ::plus` | has no nullable type there |
//! | `context(a: A) fun f()` | `fun f()` | has no context parameters |
//! | `f(object : A(), B { })` | `f(object { })` | takes the comma for the end of an argument |
//! | `$$"text"` | `"text"` | has no prefix for strings |

use std::ops::Range;

const MODIFIERS: &str = "abstract actual annotation data expect external final infix inline inner \
                         internal open operator override private protected public sealed suspend \
                         value";
/// How deep a list of context parameters is looked for. Each that nests would be blanked again.
const MAX_CONTEXT: usize = 16;

/// What an open bracket or quote began.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Braces,
    Brackets,
    /// The brackets of a condition or an annotation, which something must follow.
    Header,
    /// The brackets after `context`, and where that word starts.
    Context(usize),
    Template,
    Text {
        is_raw: bool,
        /// How many dollars start a template.
        dollars: usize,
    },
}

/// What the last token leaves the code at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// The end of something that may be a whole statement.
    Value,
    /// A name straight after a value: an infix function, or what is being declared.
    SecondName,
    /// A keyword or an annotation whose brackets are a header.
    Head,
    /// An opening brace, an arrow or a semicolon.
    Start,
    /// A sign after which a type may stand.
    BeforeType,
    Other,
}

/// The supertypes of an `object` expression between brackets, up to the current token.
struct Supertypes {
    start: usize,
    /// How many brackets and quotes are open around them.
    depth: usize,
    /// How many lists of type arguments are open.
    angles: usize,
    are_several: bool,
}

struct Repair<'s> {
    text: &'s [u8],
    repaired: Vec<u8>,
    at: usize,
    open: Vec<Open>,
    last: Last,
    /// Whether a line has ended since the last token.
    is_new_line: bool,
    /// The comments since `class`, while its primary constructor may yet come.
    header_comments: Option<Vec<Range<usize>>>,
    /// Where each of the modifiers starts that the last tokens were.
    modifiers: Vec<usize>,
    supertypes: Option<Supertypes>,
    /// Where the last token ends.
    end: usize,
}

pub(super) fn repaired(text: &str) -> Vec<u8> {
    let mut repair = Repair {
        text: text.as_bytes(),
        repaired: text.into(),
        at: 0,
        open: Vec::new(),
        last: Last::Start,
        is_new_line: true,
        header_comments: None,
        modifiers: Vec::new(),
        supertypes: None,
        end: 0,
    };
    while let Some(&byte) = repair.text.get(repair.at) {
        match repair.open.last() {
            Some(&Open::Text { is_raw, dollars }) => repair.text_part(byte, is_raw, dollars),
            _ if byte.is_ascii_whitespace() => {
                repair.is_new_line |= byte == b'\n';
                repair.at += 1;
            }
            _ if repair.sees(b"//") || repair.sees(b"/*") => repair.comment(),
            _ => {
                if repair.is_new_line {
                    repair.modifiers.clear();
                }
                let modifiers = repair.modifiers.len();
                repair.last = repair.token(byte);
                (repair.is_new_line, repair.end) = (false, repair.at);
                if repair.modifiers.len() == modifiers {
                    repair.modifiers.clear();
                }
            }
        }
    }
    repair.repaired
}

impl<'s> Repair<'s> {
    fn rest(&self) -> &'s [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn sees(&self, start: &[u8]) -> bool {
        self.rest().starts_with(start)
    }

    fn ahead(&self) -> &'s [u8] {
        self.rest().trim_ascii_start()
    }

    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'s [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| test(**byte)).count();
        self.at += length;
        &rest[..length]
    }

    fn blank(&mut self, range: Range<usize>) {
        for byte in self.repaired[range].iter_mut().filter(|it| **it != b'\n') {
            *byte = b' ';
        }
    }

    /// Puts a semicolon in place of the space before `at`, if there is one.
    fn end_statement(&mut self, at: usize) {
        if let [.., space @ (b' ' | b'\t')] = &mut self.repaired[..at] {
            *space = b';';
        }
    }

    /// A semicolon would count as a second one, after the line's end. A label does not.
    fn part_from_last_line(&mut self, at: usize) {
        if self.is_new_line
            && self.last == Last::Value
            && self.open.last() == Some(&Open::Braces)
            && let [.., first @ (b' ' | b'\t'), second @ (b' ' | b'\t')] = &mut self.repaired[..at]
        {
            (*first, *second) = (b'x', b'@');
        }
    }

    fn comment(&mut self) {
        let start = self.at;
        if self.sees(b"//") {
            self.take_while(|byte| byte != b'\n');
        } else {
            let mut depth = 0;
            while self.at < self.text.len() && (depth > 0 || self.at == start) {
                let step = i32::from(self.sees(b"/*")) - i32::from(self.sees(b"*/"));
                depth += step;
                self.at += if step == 0 { 1 } else { 2 };
            }
        }
        if let Some(comments) = &mut self.header_comments {
            comments.push(start..self.at);
        }
    }

    fn text_part(&mut self, byte: u8, is_raw: bool, dollars: usize) {
        match byte {
            b'\\' if !is_raw => self.at += 2,
            b'$' => {
                let start = self.at;
                let written = self.take_while(|byte| byte == b'$').len();
                let literal = if written < dollars { written } else { 0 };
                self.repaired[start..start + literal].fill(b'_');
                if written >= dollars && self.sees(b"{") {
                    self.at += 1;
                    self.open.push(Open::Template);
                }
            }
            b'"' if is_raw && self.sees(b"\"\"\"") => {
                self.take_while(|byte| byte == b'"');
                self.close_text();
            }
            b'"' | b'\n' if !is_raw => {
                self.at += 1;
                self.close_text();
            }
            _ => self.at += 1,
        }
    }

    fn open_text(&mut self, dollars: usize) -> Last {
        let is_raw = self.sees(b"\"\"\"");
        self.at += if is_raw { 3 } else { 1 };
        self.open.push(Open::Text { is_raw, dollars });
        Last::Other
    }

    fn close_text(&mut self) {
        self.open.pop();
        (self.last, self.is_new_line, self.end) = (Last::Value, false, self.at);
    }

    fn token(&mut self, byte: u8) -> Last {
        let start = self.at;
        self.follow_supertypes(byte);
        match byte {
            b'"' => return self.open_text(1),
            b'$' => {
                let dollars = self.take_while(|byte| byte == b'$').len();
                if !self.sees(b"\"") {
                    return Last::Other;
                }
                self.blank(start..self.at);
                return self.open_text(dollars);
            }
            b'@' => return self.annotation(),
            _ if is_in_word(byte) => return self.word(),
            _ => self.at += 1,
        }
        match byte {
            b'\'' | b'`' => {
                self.at += if self.sees(b"\\") { 2 } else { 0 };
                self.take_while(|inner| inner != byte && inner != b'\n');
                self.at += 1;
                Last::Value
            }
            b'(' | b'[' | b'{' => self.opening(byte, start),
            b')' | b']' | b'}' => self.closing(start),
            b'?' if self.sees(b"::") => {
                self.blank(start..self.at);
                Last::Other
            }
            b'-' if self.sees(b">") => {
                self.at += 1;
                if self.is_new_line {
                    self.repaired[self.end..self.at].rotate_right(2);
                }
                Last::Start
            }
            b'!' | b'+' | b'-' if self.sees(&[byte]) => {
                self.at += 1;
                self.last
            }
            b':' if self.sees(b":") => {
                self.at += 1;
                self.part_from_last_line(start);
                Last::Other
            }
            b';' => Last::Start,
            b':' | b'<' | b',' | b'=' => Last::BeforeType,
            _ => Last::Other,
        }
    }

    /// Blanks them at the object's body, if there are several. The walker parses them on their own.
    fn follow_supertypes(&mut self, byte: u8) {
        let depth = self.open.len();
        let Some(list) = self.supertypes.as_mut().filter(|it| it.depth == depth) else {
            return;
        };
        match byte {
            b'<' => list.angles += 1,
            b'>' => list.angles = list.angles.saturating_sub(1),
            b',' => list.are_several |= list.angles == 0,
            b'{' | b')' | b']' | b'}' => {
                let list = self.supertypes.take();
                if let Some(list) = list.filter(|it| it.are_several && byte == b'{') {
                    self.blank(list.start..self.at);
                }
            }
            _ => {}
        }
    }

    fn opening(&mut self, bracket: u8, at: usize) -> Last {
        if bracket == b'{' {
            self.header_comments = None;
            self.open.push(Open::Braces);
            return Last::Start;
        }
        self.part_from_last_line(at);
        self.open.push(match self.last {
            Last::Head => Open::Header,
            _ => Open::Brackets,
        });
        Last::BeforeType
    }

    fn closing(&mut self, at: usize) -> Last {
        match self.open.pop() {
            Some(Open::Braces) if !self.is_new_line && self.last != Last::Start => {
                self.end_statement(at);
            }
            Some(Open::Header) => return Last::Other,
            // A function of this name is given a lambda, or nothing more.
            Some(Open::Context(start)) if starts_declaration(self.ahead()) => {
                self.blank(start..self.at);
                return Last::Other;
            }
            _ => {}
        }
        Last::Value
    }

    fn annotation(&mut self) -> Last {
        let start = self.at;
        self.at += 1;
        // In `this@outer` and `outer@ for`, it is part of a label.
        if self.text[..start].last().is_some_and(|it| is_in_word(*it)) {
            return match self.take_while(is_in_word) {
                [] => Last::Other,
                _ => Last::Value,
            };
        }
        self.take_while(|byte| is_in_word(byte) || matches!(byte, b'.' | b':'));
        if self.sees(b"() (") {
            self.at += 2;
        }
        if matches!(self.last, Last::BeforeType | Last::Start) && self.sees(b" (") {
            self.blank(start..self.at);
            return self.last;
        }
        Last::Head
    }

    /// Whether a keyword, with the modifiers before it, may be read as part of an infix call.
    fn may_be_infix(&self, keyword: &[u8]) -> bool {
        match keyword {
            b"companion" => self.ahead().starts_with(b"object"),
            b"class" | b"interface" | b"object" => {
                let after_name = self.ahead().iter().find(|byte| !is_in_word(**byte));
                self.modifiers.len() > 1 || after_name == Some(&b'<')
            }
            _ => false,
        }
    }

    fn word(&mut self) -> Last {
        let start = self.at;
        let word = self.take_while(is_in_word);
        if is_among(word, MODIFIERS) {
            self.modifiers.push(start);
        } else if self.may_be_infix(word) {
            for modifier in &self.modifiers {
                self.repaired[*modifier] = b'@';
            }
        }
        match word {
            b"catch" if !self.ahead().starts_with(b"(") => self.repaired[self.at - 1] = b'H',
            b"where"
                if !self
                    .ahead()
                    .first()
                    .is_some_and(|it| is_in_word(*it) || *it == b'@') =>
            {
                self.repaired[self.at - 1] = b'E';
            }
            b"if" | b"for" | b"while" | b"when" | b"catch" => return Last::Head,
            b"else" | b"in" | b"is" | b"as" | b"by" | b"do" | b"throw" | b"return" => {
                return Last::Other;
            }
            b"context" if self.is_new_line && self.sees(b"(") && self.open.len() < MAX_CONTEXT => {
                self.at += 1;
                self.open.push(Open::Context(start));
                return Last::BeforeType;
            }
            b"class" | b"fun" | b"val" | b"var" => {
                self.header_comments = (word == b"class").then(Vec::new);
                return Last::Value;
            }
            b"object" => {
                let is_argument = self.open.last() == Some(&Open::Brackets);
                let has_supertypes = is_argument && self.ahead().starts_with(b":");
                self.supertypes = has_supertypes.then_some(Supertypes {
                    start: self.at,
                    depth: self.open.len(),
                    angles: 0,
                    are_several: false,
                });
            }
            b"constructor" => {
                for comment in self.header_comments.take().unwrap_or_default() {
                    self.blank(comment);
                }
                return Last::Other;
            }
            _ => {}
        }
        match self.last {
            Last::Value if !self.is_new_line => Last::SecondName,
            _ => Last::Value,
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn starts_declaration(code: &[u8]) -> bool {
    let length = code.iter().take_while(|byte| is_in_word(**byte)).count();
    let first = code.get(..length.max(1)).unwrap_or_default();
    is_among(first, "@ fun val var class") || is_among(first, MODIFIERS)
}

fn is_among(word: &[u8], words: &str) -> bool {
    words.split(' ').any(|one| one.as_bytes() == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_only_looks_like_a_gap_in_the_grammar_is_kept() {
        for text in [
            "val a = \"{ b } ${ c } \\\" }\" // { d }",
            "val a = \"\"\"\n  (b) }\"\"\"\" /* /* */ { c } */",
            "fun f() {\n  if (a)\n    (b).c()\n  d to\n    (e)\n  g('}', '\\'', `}`)\n}",
            "fun f() {\n  g(a\n    (b))\n  h { i -> }\n}",
            "val a = object : A(), B {}\nval b = f(object : A<B, C>(d, e) {}, g)",
            "try {} catch (a: A) {}\ncontext(\"b\") {}",
        ] {
            assert_eq!(String::from_utf8(repaired(text)).unwrap(), text);
        }
    }
}
