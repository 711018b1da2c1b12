//! Says in the protocol's terms what the client can do.

use serde_json::{Value, json};
use url::Url;

use crate::model::Capabilities;

pub(super) fn declared(capabilities: &Capabilities) -> Value {
    let Capabilities { root, elicitation, sampling } = capabilities;
    let all = [
        (root.is_some(), "roots", json!({ "listChanged": true })),
        (*elicitation, "elicitation", json!({ "form": {}, "url": {} })),
        (*sampling, "sampling", json!({})),
    ];
    all.into_iter().filter(|(is_declared, ..)| *is_declared).map(|(_, name, options)| (name, options)).collect()
}

/// The answer to `roots/list`.
pub(super) fn roots(capabilities: &Capabilities) -> Value {
    let address = capabilities.root.as_ref().and_then(|folder| Url::from_file_path(folder).ok());
    let roots: Vec<_> = address.iter().map(|address| json!({ "uri": address.as_str() })).collect();
    json!({ "roots": roots })
}
