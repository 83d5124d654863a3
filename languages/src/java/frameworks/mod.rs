//! The rules about the frameworks of Java.

pub(crate) mod spring;
pub(crate) mod syntax;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[
        spring::RULE,
        super::generated::RULE,
        crate::apps::android::code::RULE,
    ],
};
