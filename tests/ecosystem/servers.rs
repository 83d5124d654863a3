//! `routes`, for the frameworks of Rust, the JVM and .NET.

use super::routes::rows;
use crate::support::{Scratch, assert_holds};

const AXUM: &str = include_str!("../freshness/projects/axum.txt");
const ACTIX: &str = include_str!("../freshness/projects/actix.txt");
const SPRING: &str = include_str!("../freshness/projects/spring.txt");
const KTOR: &str = include_str!("../freshness/projects/ktor.txt");
const GIRAFFE: &str = include_str!("../freshness/projects/giraffe.txt");
const ASPNET: &str = include_str!("../freshness/projects/aspnet.txt");

#[test]
fn axum_nests_routers_and_layers_only_what_is_there_already() {
    let expected = [
        "GET /api/carts src/carts.rs:8 list src/handlers.rs:8; takes Query<Filter>; returns Vec<Cart>; needs trace::TraceLayer, Cors, Gzip, Store",
        "POST /api/carts src/carts.rs:8 create src/handlers.rs:9; takes Cart; returns Cart; needs trace::TraceLayer, Cors, Gzip, User",
        "DELETE /api/carts/{id} src/carts.rs:14 remove src/handlers.rs:10; needs trace::TraceLayer, Cors, Gzip",
        "GET /admin src/main.rs:21 dashboard src/handlers.rs:11; needs log",
        "POST,PUT /admin/login src/main.rs:23 login src/handlers.rs:12",
        "ANY /up src/main.rs:24 inline",
    ];
    assert_eq!(rows(&Scratch::case(AXUM), &[]), expected);
}

#[test]
fn actix_joins_scopes_resources_and_attributes() {
    let expected = [
        "GET /health src/main.rs:15 health src/main.rs:8; needs Logger",
        "PUT /a src/main.rs:19 inline; needs Logger",
        "PUT /b src/main.rs:19 inline; needs Logger",
        "DELETE /v1/archive/{id} src/notes.rs:12 purge src/notes.rs:24; needs Logger",
        "GET /v1/notes src/notes.rs:15 list; returns Vec<Note>; needs Logger, Pool",
        "POST /v1/notes/new src/notes.rs:18 add; takes Note; needs Logger",
        "GET,HEAD /v1/archive/search src/notes.rs:21 search; needs Logger",
        "GET /v1/notes/latest src/notes.rs:29 latest.show; needs Logger",
    ];
    assert_eq!(rows(&Scratch::case(ACTIX), &[]), expected);
}

#[test]
fn spring_serves_inherited_mappings_and_no_clients() {
    let expected = [
        "GET /api/v0/pets src/clinic/PetController.java:12 PetController.all; returns List<Pet>; needs Pets",
        "POST,PUT /api/v0/pets/new src/clinic/PetController.java:16 PetController.add; takes Pet; needs Pets, PreAuthorize",
        "POST,PUT /api/v0/pets/add src/clinic/PetController.java:16 PetController.add; takes Pet; needs Pets, PreAuthorize",
        "GET /api/v0/pets/search src/clinic/Searchable.java:4 Searchable.search; returns Pet; needs Pets",
        "POST /v1/visits-of-visit/{id} src/clinic/Visits.kt:12 Visits.book; takes Pet; returns Pet; needs Pets",
        "POST /v2/visits-of-visit/{id} src/clinic/Visits.kt:12 Visits.book; takes Pet; returns Pet; needs Pets",
    ];
    assert_eq!(rows(&Scratch::case(SPRING), &[]), expected);
}

#[test]
fn ktor_follows_blocks_extensions_and_resources() {
    let expected = [
        "GET / src/App.kt:16 inline",
        "HEAD /api/v1/ping src/App.kt:24 inline",
        "GET /api/v1/articles/{id} src/App.kt:26 inline",
        "ANY /api/v1/login src/App.kt:28 inline",
        "GET /roll src/Dice.kt:13 inline",
        "WS /rolls src/Dice.kt:14 inline",
        "POST /api/v1/orders src/orders/Orders.kt:15 inline; takes Order; needs authenticate",
        "PUT /api/v1/orders/{id} src/orders/Orders.kt:23 inline; takes Order; needs authenticate",
    ];
    assert_eq!(rows(&Scratch::case(KTOR), &[]), expected);
}

#[test]
fn giraffe_reads_chains_and_endpoints_among_many_opened_namespaces() {
    let expected = [
        "GET /api/cars/%i Cars.fs:14 show Cars.fs:7",
        "GET /v2/cars/%i Endpoints.fs:10 show Cars.fs:7",
        "POST /v2/cars Endpoints.fs:11 add Cars.fs:8; takes Car; needs audit",
        "ANY /admin/stats Program.fs:18 inline; needs mustBeAdmin",
        "GET /home Program.fs:20 inline",
        "POST /api/cars Program.fs:24 add Cars.fs:8; takes Car",
        "PUT /api/cars Program.fs:25 inline; takes Cars.Car",
    ];
    assert_eq!(rows(&Scratch::case(GIRAFFE), &[]), expected);
}

#[test]
fn aspnet_fills_the_tokens_of_controllers_and_follows_groups() {
    let expected = [
        "GET /api/Orders OrdersController.cs:3 OrdersController.All; returns ActionResult<List<Todo>>; needs IStore",
        "POST /api/Orders/Place OrdersController.cs:7 OrdersController.PlaceAsync; takes Todo; needs IStore, Authorize",
        "PUT /legacy OrdersController.cs:8 OrdersController.PlaceAsync; takes Todo; needs IStore, Authorize",
        "ANY /Pages/About PagesController.cs:4 PagesController.About",
        "GET / Program.cs:2 inline",
        "HEAD,OPTIONS /ping Program.cs:5 inline",
        "POST /api/v1/todos TodoApi.cs:6 inline; takes Todo; returns Todo; needs RequireAuthorization, IStore",
        "PUT /api/v1/todos/{id} TodoApi.cs:7 Handlers.Replace; takes Todo; returns Todo; needs RequireAuthorization, IStore",
        "DELETE /api/v1/todos/{id} TodoApi.cs:8 Remove; needs RequireAuthorization, IStore",
    ];
    assert_eq!(rows(&Scratch::case(ASPNET), &[]), expected);
}

#[test]
fn impact_names_the_route_that_reaches_a_symbol() {
    let cases = [
        (AXUM, "Filter", "GET /api/carts"),
        (ACTIX, "Note", "POST /v1/notes/new"),
        (SPRING, "Visits.book", "POST /v2/visits-of-visit/{id}"),
        (KTOR, "save", "POST /api/v1/orders"),
        (GIRAFFE, "greeting", "GET /home"),
        (ASPNET, "IStore.Save", "POST /api/v1/todos"),
    ];
    for (project, symbol, route) in cases {
        assert_holds(&Scratch::case(project).rkg(&["impact", symbol]), &[route]);
    }
}
