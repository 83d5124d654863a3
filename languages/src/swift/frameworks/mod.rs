//! The rules about the frameworks of Swift.

use crate::frameworks::Frameworks;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| super::repair::parse(text).ok(),
    rules: &[],
};
