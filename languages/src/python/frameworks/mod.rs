//! The rules about the frameworks of Python.

mod django;
mod fastapi;
mod flask;
#[allow(dead_code)]
mod syntax;
mod web;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[django::RULE, fastapi::RULE, flask::RULE],
};
