//! A probe with the observer in the server. The observer is never the cause of a red light: a launch that fails with
//! it is repeated without.

use super::{Request, talk};
use crate::model::{Breakdown, CallChoice, Endpoint, Evidence, Handshake, LaunchPlan, ObserverUse};
use crate::stages::observer::Observer;

pub(crate) async fn run_observed(request: Request<'_>, observer: &Observer) -> Evidence {
    let plan = LaunchPlan { endpoint: Some(Endpoint::Process(observer.process.clone())), ..request.plan.clone() };
    // The call is made once, by the launch that counts.
    let choose = |handshake: &Handshake, tools: &[_]| {
        if observer.has_loaded() { (request.choose)(handshake, tools) } else { CallChoice::NotWanted }
    };
    let mut evidence = talk(Request { plan: &plan, choose: &choose, ..request }, Some(observer)).await;
    let was_listed = matches!(evidence.listing, Some(Ok(_)));
    let never_started = matches!(evidence.handshake, Err(Breakdown::Unstartable(_)));
    // A second launch would open a second browser.
    let stop =
        evidence.handshake.as_ref().err().or(evidence.listing.as_ref().and_then(|listing| listing.as_ref().err()));
    let awaits_browser = matches!(stop, Some(Breakdown::AwaitsBrowser(_)));
    if never_started || awaits_browser || !evidence.calls.is_empty() || was_listed && observer.has_loaded() {
        evidence.observation = observer.observation();
        return evidence;
    }
    // It is still the probe that began then, and must not replace a later one's result.
    let mut repeated = Evidence { at: evidence.at, ..talk(request, None).await };
    repeated.observation.used = ObserverUse::SetAside;
    repeated
}
