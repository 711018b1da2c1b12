//! A server that wants a credential.

use serde_json::{Value, json};

use super::http::run;
use super::{DOWN, GREEN};
use crate::sandbox::with;

const WAITING: &str = "unproven skipped skipped";

/// A server whose sound sign-in documents are changed by `resource` and `issuer`.
fn protected(resource: Value, issuer: Value) -> Value {
    let resource = with(json!({ "resource": "ORIGIN/mcp", "authorization_servers": ["ORIGIN/realm"] }), resource);
    let sound = json!({
        "issuer": "ORIGIN/realm",
        "authorization_endpoint": "ORIGIN/authorize",
        "token_endpoint": "ORIGIN/token",
        "registration_endpoint": "ORIGIN/register",
        "code_challenge_methods_supported": ["S256"],
    });
    json!({ "routes": {
        "/mcp": [401, { "WWW-Authenticate": r#"Bearer scope="read", resource_metadata="ORIGIN/about""# }],
        "/about": [200, {}, resource],
        "/realm/.well-known/openid-configuration": [200, {}, with(sound, issuer)],
    } })
}

#[test]
fn a_sound_sign_in_is_a_note_and_only_documents_are_read() {
    let entry = json!({ "headers": { "X-Team": "billing-7" } });
    let (sandbox, server) =
        run(protected(json!({}), json!({})), entry, WAITING, Some(("sign-in-required", "reachable")));
    assert_eq!(server["findings"][0]["severity"], "note");
    let others: Vec<_> = sandbox.events("s", "http").into_iter().filter(|request| request["url"] != "/mcp").collect();
    assert_eq!(others.last().unwrap()["url"], "/realm/.well-known/openid-configuration");
    assert!(others.iter().all(|request| request["method"] == "GET" && request["headers"]["x-team"].is_null()));
}

#[test]
fn what_would_stop_a_client_is_named() {
    let cases = [
        (json!({ "resource": "ORIGIN/mc" }), json!({}), "names another address"),
        (json!({ "authorization_servers": [] }), json!({}), "no authorization server"),
        (json!({ "authorization_servers": ["ORIGIN/gone"] }), json!({}), "cannot be read"),
        (json!({}), json!({ "issuer": "ORIGIN/other" }), "another name"),
        (json!({}), json!({ "token_endpoint": "http://login.example.test/token" }), "not HTTPS"),
        (json!({}), json!({ "code_challenge_methods_supported": ["plain"] }), "PKCE"),
        (json!({}), json!({ "registration_endpoint": null }), "cannot register"),
    ];
    for (resource, issuer, words) in cases {
        run(protected(resource, issuer), json!({}), WAITING, Some(("sign-in-required", words)));
    }
    run(json!({ "token": "any" }), json!({}), WAITING, Some(("sign-in-required", "does not say how")));
}

#[test]
fn a_configured_credential_that_is_rejected_is_red() {
    let bearer = |token: &str| json!({ "headers": { "Authorization": format!("Bearer {token}") } });
    let script = json!({ "token": "current-4821" });
    run(script.clone(), bearer("current-4821"), GREEN, None);
    run(script, bearer("expired-9034"), DOWN, Some(("credential-rejected", "401")));
    let narrow = json!({ "routes": { "/mcp": [403, { "WWW-Authenticate": r#"Bearer error="insufficient_scope""# }] } });
    run(narrow, bearer("current-4821"), DOWN, Some(("credential-rejected", "scope")));
}

#[test]
fn sign_in_for_calls_alone_leaves_the_third_layer_unproven() {
    let script = json!({ "routes": { "tools/call": [401, { "WWW-Authenticate": "Bearer" }] } });
    run(script, json!({}), "pass pass unproven", Some(("sign-in-required", "")));
}
