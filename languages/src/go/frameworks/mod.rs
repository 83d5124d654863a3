//! The rules about the frameworks of Go.

mod cobra;
mod concurrency;
mod gin;
mod http;
mod web;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[gin::RULE, http::RULE, cobra::RULE, concurrency::RULE],
};
