//! The forms of unsafe code and FFI.

use crate::vocabulary;

vocabulary! {
    Unsafety {
        Block = "unsafe_block",
        Function = "unsafe_function",
        Impl = "unsafe_impl",
        Trait = "unsafe_trait",
        ExternBlock = "extern_block",
        /// Declared in an extern block.
        ForeignFunction = "foreign_function",
        ForeignStatic = "foreign_static",
        /// Written here, for another language to call.
        ExternFunction = "extern_function",
        /// A function or a static that `no_mangle` or `export_name` shows to the linker.
        Export = "export",
    }
}

impl Unsafety {
    pub fn noun(self) -> String {
        self.as_str().replace('_', " ")
    }
}
