//! The routes of Axum and Actix.
//!
//! In both, a router is built from the inside out, and learns its place last. So it is followed by
//! [`flow`], and not as [those that are changed in place](crate::frameworks::routers) are.

pub mod actix;
pub mod axum;
mod extractors;
mod flow;
mod middleware;
mod parts;
