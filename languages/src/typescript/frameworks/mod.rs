//! The rules about the frameworks of TypeScript and JavaScript.

mod express;
mod hono;
mod tables;
mod web;

use crate::frameworks::Frameworks;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |file_type, text| super::repair::parse(super::grammar(file_type)?, text).ok(),
    rules: &[express::RULE, hono::RULE],
};
