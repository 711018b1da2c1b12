## The offer, in the terminal and the window

prove-offer = { $count ->
        [one] 1 server can be proven with one read-only call.
       *[other] { $count } servers can be proven with one read-only call each.
    }
prove-terms = A call that tells whether its server works is saved, and later probes repeat it. A remote call may count against your quota.
prove-cost =
    .free = free
    .remote = remote
    .browser = opens a browser
    .model = runs a model
prove-tally =
    .proven = { $count } proven
    .broken = { $count } found broken
    .unproven = { $count } still not proven

## The command

help-prove = Show the best call for each unproven server, and make and save them after a yes
    .examples =
        trilight prove
        trilight prove jira --yes
help-prove-yes = Make the calls without asking
help-prove-allow = Also make the calls that open a browser. Remote calls need only the yes
help-settings-allow = Permit this for every server, on the schedule too
help-settings-deny = Take back what `--allow` gave
prove-column =
    .server = Server
    .clients = Client
    .call = Call
    .cost = Cost
    .description = It says
prove-question = Make these calls? [y/N]
prove-needs-yes = None of these was called. Run it again with `--yes` to make them.
prove-nothing = There is no call to offer.
prove-needs-browser = A call that opens a browser would prove { $names }. Add `--allow browser` to make it.
prove-needs-choice = Choose a call for { $names } yourself: `trilight check NAME --call TOOL --args JSON --save`.
prove-broken = Broken already: { $names }. `trilight status` shows why.
expected-small-integers = An integer beyond 64 bits cannot be sent exactly. Put it in double quotes, as a string.

## The window

window-prove-review = Review the calls…
window-prove-decline = No, thanks
window-prove-title = Prove the unproven servers
window-prove-call-for = The call for { $name }
window-prove-other = Another call…
window-prove = { $count ->
        [one] Make 1 call
       *[other] Make { $count } calls
    }
window-prove-with = Prove it, and keep the call:
window-allow-remote = Allow one read-only call to a remote service, for every server
window-allow-browser = Allow calls that open a browser, for every server
window-field-too-large = This number is too large to be sent exactly from here.

## Findings

no-safe-call--shallow = `{ $tool }` answered, but the server may have known that by itself, so it proves nothing.
    .remedy = `trilight prove` offers a better call, if there is one. Or choose your own: `--call TOOL --args JSON --save`.
no-safe-call--riskier = The saved call was not made, because `{ $tool }` may now change more than when you saved it.
    .remedy = Read its description. If you still want it, save it again with `--call` and `--save`.
