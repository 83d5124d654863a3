//! The rules about the frameworks of Kotlin.

mod concurrency;
mod flows;
mod ktor;
mod paths;
mod serialization;
mod spring;
pub(crate) mod syntax;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| {
        Tree::parse_repaired(&super::GRAMMAR, text, &super::repair::repaired(text)).ok()
    },
    rules: &[
        ktor::RULE,
        spring::RULE,
        crate::java::generated::RULE,
        flows::RULE,
        serialization::RULE,
        serialization::CONSTRUCTORS,
        concurrency::RULE,
        crate::apps::android::code::RULE,
    ],
};
