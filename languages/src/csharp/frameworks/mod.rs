//! The rules about the frameworks of C#.

mod bindings;
mod controllers;
mod minimal;
mod syntax;

use crate::frameworks::Frameworks;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| super::conditionals::parse(text).ok(),
    rules: &[controllers::RULE, minimal::RULE],
};
