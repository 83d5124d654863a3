//! Attribute and export macros. A declaration has one type and one name, so any other word in it
//! is a macro, and spelling decides which those are.

use std::ops::Range;

use super::lexer::Kind;
use super::{Code, words};

/// A name before the declarator, with its qualifiers and arguments.
struct Unit {
    range: Range<usize>,
    is_macro: bool,
    has_arguments: bool,
    follows_star: bool,
}

#[derive(Default)]
struct Specifiers {
    units: Vec<Unit>,
    /// Whether the type is a keyword, or is not written, as a constructor's is not.
    needs_no_type: bool,
    has_star: bool,
}

impl<'s> Code<'s> {
    /// Repairs the head of a function, a variable or a field.
    pub(super) fn specifiers(&mut self, head: Range<usize>, class: Option<&str>) {
        if matches!(
            self.word(head.start),
            "using" | "static_assert" | "concept" | "namespace" | "requires"
        ) {
            return;
        }
        let mut at = self.declarator(head.clone(), class);
        if self.word(at) == "(" && self.word(self.past(at)) == "(" {
            at = self.past(at);
        }
        if self.word(at) == "(" && at < head.end {
            self.parameters(at + 1..self.past(at) - 1);
            if self.has_old_parameters(at) {
                return;
            }
        }
        while at < head.end {
            let after = self.past_arguments(at);
            match self.word(at) {
                "[" if self.word(at + 1) == "[" => self.blank(at..self.past(at)),
                "(" | "[" | "&" => {}
                word if words::is_suffix(word) => {}
                "->" if self.word(at + 1) == "decltype" => return self.keep_last_operand(at + 2),
                "try" | "requires" => break,
                // `int one(int), other(int);`
                "," if self.word(at.wrapping_sub(1)) == ")" => return,
                _ if self.is(at, Kind::Word) => self.blank(at..after),
                _ => break,
            }
            at = self.past(at);
        }
        self.body(at..head.end, false, usize::MAX);
    }

    /// In `decltype(check(a), true)` only the last operand gives the type.
    fn keep_last_operand(&mut self, open: usize) {
        let close = self.past(open) - 1;
        let (mut at, mut last) = (open + 1, open + 1);
        while at < close {
            last = if self.word(at) == "," { at + 1 } else { last };
            at = self.past(at).max(self.past_template(at..close));
        }
        self.blank(open + 1..last);
        self.body(last..close, false, usize::MAX);
    }

    /// `int add(a, b) int a, b; {`
    fn has_old_parameters(&self, open: usize) -> bool {
        let close = self.past(open) - 1;
        let is_name = |at| self.is(at, Kind::Word) && matches!(self.word(at + 1), "," | ")");
        self.is_c
            && close > open + 1
            && self.word(open + 1) != "void"
            && (open + 1..close).step_by(2).all(is_name)
            && self.is(close + 1, Kind::Word)
            && !matches!(self.word(close + 2), ";" | "{" | "(")
    }

    fn parameters(&mut self, list: Range<usize>) {
        let mut at = list.start;
        while at < list.end {
            at = self.declarator(at..list.end, None);
            // The grammar has no place for a default that is only braces.
            if self.word(at) == "=" && self.word(at + 1) == "{" {
                self.blank(at + 1..self.past(at + 1));
                self.replace(at + 1, b'0');
            }
            let comma = self.outer(at..list.end).find(|at| self.word(*at) == ",");
            at = comma.unwrap_or(list.end) + 1;
        }
    }

    /// Blanks the surplus words up to the declared name. Returns the position after that name.
    pub(super) fn declarator(&mut self, head: Range<usize>, class: Option<&str>) -> usize {
        let mut found = Specifiers::default();
        let mut at = head.start;
        while at < head.end {
            let word = self.word(at);
            at = match word {
                "[" if self.word(at + 1) == "[" => self.blanked(at..self.past(at)),
                _ if words::is_attribute(word) => self.blanked(at..self.past_arguments(at)),
                "explicit" => self.past_arguments(at),
                _ if words::is_specifier(word) || self.is(at, Kind::Text) => at + 1,
                "*" | "&" | "..." => {
                    found.has_star = true;
                    at + 1
                }
                _ if let Some(end) = self.past_keyword_type(at..head.end) => {
                    found.needs_no_type = true;
                    self.keep_one_type(&mut found);
                    end
                }
                "(" => {
                    self.pointer_declarator(at);
                    self.keep_one_type(&mut found);
                    return at;
                }
                _ => match self.unit(at..head.end, class, &mut found) {
                    Ok(end) if end == at => break,
                    Ok(end) => end,
                    Err(parameters) => {
                        self.keep_one_type(&mut found);
                        return parameters;
                    }
                },
            };
        }
        self.keep_one_name(&mut found);
        self.keep_one_type(&mut found);
        at
    }

    fn blanked(&mut self, range: Range<usize>) -> usize {
        self.blank(range.clone());
        range.end
    }

    fn past_keyword_type(&mut self, rest: Range<usize>) -> Option<usize> {
        let (mut at, word) = (rest.start, self.word(rest.start));
        if words::is_class_key(word) {
            at += 1 + usize::from(words::is_class_key(self.word(at + 1)));
            // `class EXPORT Name;`
            if word == "class" && self.is_macro(at) && self.is(at + 1, Kind::Word) {
                at = self.blanked(at..at + 1);
            }
            return Some(self.past_name(at..rest.end));
        }
        if words::is_type_operator(word) {
            let end = self.past_arguments(at);
            if word != "decltype" {
                // The name alone stands for the type.
                self.blank(at + 1..end);
            }
            return Some(if self.word(end) == "::" {
                self.past_name(end..rest.end)
            } else {
                end
            });
        }
        words::is_type_keyword(word).then_some(at + 1)
    }

    /// `(CALLBACK *name)`, and `(name)`.
    fn pointer_declarator(&mut self, open: usize) {
        match self.word(open + 2) {
            _ if !self.is(open + 1, Kind::Word) => {}
            "*" => self.blank(open + 1..open + 2),
            ")" if self.word(open + 3) == "(" => {
                self.blank(open..open + 1);
                self.blank(open + 2..open + 3);
            }
            _ => {}
        }
    }

    /// Reads the name at the start of `rest`. Gives the position after it, or as an error, that
    /// of the parameters if it is the name of a function.
    fn unit(
        &mut self,
        rest: Range<usize>,
        class: Option<&str>,
        found: &mut Specifiers,
    ) -> Result<usize, usize> {
        let (at, mut end) = (rest.start, self.past_name(rest.clone()));
        let name = self.last_name(at..end);
        if name == "operator" {
            found.needs_no_type |=
                self.is(end, Kind::Word) && !matches!(self.word(end), "new" | "delete");
            let open = (end + 1..rest.end).find(|at| self.word(*at) == "(");
            return Err(open.unwrap_or(rest.end));
        }
        let is_parameter = self.is(end + 3, Kind::Word)
            && matches!(self.word(end + 4), "," | ")")
            && matches!(self.word(at.wrapping_sub(1)), "(" | ",");
        // No function is followed as the type in `Word(Symbol) *symbol` is.
        let is_type = self.word(end) == "("
            && self.past(end) == end + 3
            && (self.word(end + 3) == "*" || is_parameter);
        let is_macro = end == at + 1 && (self.is_macro(at) || is_type) && Some(name) != class;
        let is_pointer = |at| matches!(self.word(at), "*" | "^");
        // `Number (name)(int a)` keeps a macro of that name out.
        let is_shield = !is_macro && self.past(end) == end + 3 && self.word(end + 3) == "(";
        let has_arguments = self.word(end) == "("
            && !is_shield
            && !(is_pointer(end + 1) || is_pointer(end + 2) && self.word(self.past(end)) == "(");
        if end == at {
            return Ok(at);
        }
        if has_arguments {
            let is_wrapper =
                is_macro && self.word(end + 1) == "(" && self.past(end + 1) + 1 == self.past(end);
            if is_wrapper && found.units.pop_if(|last| !last.is_macro).is_some() {
                // `name PROTO((int a))`
                self.blank(at..end + 1);
                self.blank(self.past(end) - 1..self.past(end));
                return Err(end + 1);
            }
            if !is_macro || self.names_function(end, found) {
                let is_qualified_twice = (at..end).filter(|at| self.word(*at) == name).count() > 1;
                found.needs_no_type |=
                    Some(name) == class || is_qualified_twice || self.word(at) == "~";
                return Err(end);
            }
            end = self.past(end);
        }
        found.units.push(Unit {
            range: at..end,
            is_macro,
            has_arguments,
            follows_star: found.has_star,
        });
        Ok(end)
    }

    /// Whether the brackets at `open`, after a word in capitals, hold a function's parameters.
    fn names_function(&self, open: usize, found: &Specifiers) -> bool {
        let after = self.past(open);
        let next = self.word(after);
        let plain = found.units.iter().filter(|unit| !unit.is_macro).count();
        let has_type = found.needs_no_type || plain > 0;
        let is_word = self.is(after, Kind::Word) && !(has_type && words::is_suffix(next));
        if matches!(next, "*" | "&" | "~") || is_word && !(has_type && self.is_macro(after)) {
            return false;
        }
        let has_name = plain + usize::from(found.needs_no_type) > 1;
        let is_one_argument = after == open + 3 && !words::is_type_keyword(self.word(open + 1));
        !(has_name || found.units.len() > 1 && is_one_argument && next != "{")
    }

    /// Takes the declared name out of the units, with the attributes after it.
    fn keep_one_name(&mut self, found: &mut Specifiers) {
        let units = &found.units;
        let may_be_name = |unit: &Unit| !unit.has_arguments && unit.follows_star == found.has_star;
        let plain = units
            .iter()
            .rposition(|unit| may_be_name(unit) && !unit.is_macro);
        let has_type = |name: &usize| {
            found.needs_no_type || found.has_star || units[..*name].iter().any(|it| !it.is_macro)
        };
        if let Some(name) = plain
            .filter(has_type)
            .or(units.iter().rposition(may_be_name))
        {
            for attribute in found.units.drain(name..).skip(1) {
                self.blank(attribute.range);
            }
        }
    }

    fn keep_one_type(&mut self, found: &mut Specifiers) {
        let mut units = std::mem::take(&mut found.units);
        let likeness = |unit: &Unit| {
            let has_parts = self.word(unit.range.start).contains('_');
            (
                unit.follows_star,
                unit.is_macro,
                unit.has_arguments,
                unit.is_macro && has_parts,
            )
        };
        // Of two in capitals the first is the type, as in `BOOL WINAPI`, and of two others the last.
        let order = |at: usize| {
            if units[at].is_macro {
                at
            } else {
                units.len() - at
            }
        };
        let best = (0..units.len()).min_by_key(|at| (likeness(&units[*at]), order(*at)));
        if let Some(best) = best.filter(|_| !found.needs_no_type) {
            let kept = units.remove(best);
            if kept.has_arguments {
                self.unwrap_type(kept.range);
            }
        }
        for surplus in units {
            self.blank(surplus.range);
        }
    }

    /// `PUBLIC(const char *)` is its argument. Any other macro is a type of its own name.
    fn unwrap_type(&mut self, range: Range<usize>) {
        let inside = range.start + 2..range.end - 1;
        let is_of_type = |at| self.is(at, Kind::Word) || matches!(self.word(at), "*" | "&" | "::");
        if !inside.is_empty() && inside.clone().all(is_of_type) {
            self.blank(range.start..inside.start);
            self.blank(inside.end..range.end);
        } else {
            self.blank(range.start + 1..range.end);
        }
    }

    /// The position after a name with its qualifiers and template arguments.
    pub(super) fn past_name(&self, rest: Range<usize>) -> usize {
        let mut at = rest.start + usize::from(self.word(rest.start) == "::");
        while at < rest.end {
            at += usize::from(matches!(self.word(at), "~" | "template"));
            if !self.is(at, Kind::Word) {
                break;
            }
            at += 1;
            if self.word(at) == "<" && self.word(at - 1) != "operator" {
                at = self.past_angles(at..rest.end).unwrap_or(at);
            }
            if self.word(at) != "::" {
                break;
            }
            at += 1;
        }
        at.min(rest.end)
    }

    /// The last part of a qualified name, without its template arguments.
    pub(super) fn last_name(&self, name: Range<usize>) -> &'s str {
        let (mut at, mut last) = (name.start, "");
        while at < name.end {
            if self.is(at, Kind::Word) {
                last = self.word(at);
            }
            let skipped = (self.word(at) == "<").then(|| self.past_angles(at..name.end));
            at = skipped.flatten().unwrap_or(at + 1);
        }
        last
    }
}
