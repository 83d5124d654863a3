//! The routes of the frameworks for Rust, the JVM and .NET.

use serde_json::Value;

use crate::support::{Scratch, assert_holds};

const AXUM: &str = include_str!("../freshness/projects/axum.txt");
const ACTIX: &str = include_str!("../freshness/projects/actix.txt");
const SPRING: &str = include_str!("../freshness/projects/spring.txt");
const KTOR: &str = include_str!("../freshness/projects/ktor.txt");
const GIRAFFE: &str = include_str!("../freshness/projects/giraffe.txt");
const ASPNET: &str = include_str!("../freshness/projects/aspnet.txt");
