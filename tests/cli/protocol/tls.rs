//! Servers behind real TLS, with certificates made by OpenSSL.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{DOWN, GREEN, Web, check, steps};
use crate::sandbox::{Sandbox, wait_until};

const NEW_KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes";

fn openssl(sandbox: &Sandbox, line: &str) {
    let output = Command::new("openssl").args(line.split(' ')).current_dir(&sandbox.home).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Serves a certificate for `localhost` that `ca.pem` has signed for this many days.
fn serve(sandbox: &Sandbox, days: u32) -> Web {
    sandbox.write("names", "subjectAltName=DNS:localhost\nextendedKeyUsage=serverAuth");
    openssl(sandbox, &format!("req -x509 {NEW_KEY} -subj /CN=authority -keyout ca.key -out ca.pem"));
    openssl(sandbox, &format!("req {NEW_KEY} -subj /CN=localhost -keyout key.pem -out request"));
    let signer = "-CA ca.pem -CAkey ca.key -set_serial 1";
    openssl(sandbox, &format!("x509 -req -in request {signer} -days {days} -extfile names -out cert.pem"));
    Web::scripted(sandbox, "s", json!({ "tls": { "key": "key.pem", "cert": "cert.pem" } }))
}

fn trust(sandbox: &mut Sandbox, file: &str) {
    sandbox.env.insert("NODE_EXTRA_CA_CERTS".into(), sandbox.home.join(file).display().to_string());
}

fn https(host: &str, web: &Web) -> Value {
    json!({ "type": "http", "url": format!("https://{host}:{}/mcp", web.port) })
}

#[test]
fn a_certificate_passes_once_its_issuer_is_trusted_and_only_for_its_name() {
    let mut sandbox = Sandbox::new();
    let web = serve(&sandbox, 2);
    check(&sandbox, https("localhost", &web), DOWN, Some(("tls-untrusted", "issuer")));
    assert!(sandbox.events("s", "http").is_empty());
    assert_eq!(steps(&sandbox), ["✓ Name look-up", "✓ Connection", "✗ TLS"]);
    trust(&mut sandbox, "ca.pem");
    check(&sandbox, https("localhost", &web), GREEN, None);
    assert_eq!(steps(&sandbox), ["✓ Name look-up", "✓ Connection", "✓ TLS", "✓ HTTP status", "✓ Handshake"]);
    check(&sandbox, https("127.0.0.1", &web), DOWN, Some(("tls-untrusted", "another host name")));
}

#[test]
fn an_expired_certificate_is_named() {
    let mut sandbox = Sandbox::new();
    let web = serve(&sandbox, 0);
    let issued = Instant::now();
    trust(&mut sandbox, "ca.pem");
    wait_until("the certificate's one second has passed", || issued.elapsed() > Duration::from_secs(2));
    check(&sandbox, https("localhost", &web), DOWN, Some(("tls-untrusted", "expired")));
}

#[test]
fn a_self_signed_certificate_passes_once_it_is_trusted() {
    let mut sandbox = Sandbox::new();
    let names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost";
    openssl(&sandbox, &format!("req -x509 {NEW_KEY} {names} -keyout key.pem -out cert.pem"));
    let web = Web::scripted(&sandbox, "s", json!({ "tls": { "key": "key.pem", "cert": "cert.pem" } }));
    check(&sandbox, https("localhost", &web), DOWN, Some(("tls-untrusted", "issuer")));
    trust(&mut sandbox, "cert.pem");
    check(&sandbox, https("localhost", &web), GREEN, None);
    check(&sandbox, https("127.0.0.1", &web), DOWN, Some(("tls-untrusted", "another host name")));
}

#[test]
fn the_wrong_scheme_is_named_either_way() {
    let sandbox = Sandbox::new();
    check(&sandbox, serve(&sandbox, 2).entry(), DOWN, Some(("http-error", "without an answer")));
    let plain = Web::scripted(&sandbox, "plain", json!({}));
    check(&sandbox, https("localhost", &plain), DOWN, Some(("connection-refused", "does not speak TLS")));
}
