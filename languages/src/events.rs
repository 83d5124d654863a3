//! The convention for events that libraries in many languages follow.

use rkg_resolve::Events;

/// `emitter.on("saved", listener)` and `emitter.emit("saved")`. An emitter's class is usually a
/// library's, so these words are all there is to go by.
pub const EMITTER: Events = Events {
    listens: &["on", "once"],
    emits: &["emit"],
};
