## The clients' own records

transcripts-terms = Trilight reads your AI clients' saved conversations on this machine, and keeps only each MCP call's time, tool and outcome and one redacted line of a failure, never a prompt, an argument or a good answer.
records-left = { $count ->
        [one] 1 older file of the clients' records is
       *[other] { $count } older files of the clients' records are
    } still to be read. The next check goes on, and `trilight usage` reads them all.

caption-client-called = { $client } called `{ $tool }` { $ago }
caption-client-failed = `{ $tool }` failed in { $client } { $ago }

calls-fail-in-client = It works here, but its last { $count ->
        [one] call
       *[other] { $count } calls
    } in { $client } failed.
    .remedy = Restart { $client }; if its calls still fail, compare its PATH and variables with `trilight check --verbose`.
    .explain = The client's own records show that its latest calls to this server failed, although Trilight's call did not. The client may run an older copy, in another environment or with another sign-in, or the tools that it uses need more than the one that Trilight calls. The evidence is the client's own line. From a log, which lacks the call's arguments, only the words of a known cause are kept.
calls-fail-in-client--unprobed = Its last { $count } calls in { $client } failed, for no cause that Trilight knows.
    .remedy = Read the whole error in { $client }.
works-in-client = It fails here, but the last call of `{ $tool }` in { $client } worked.
    .remedy = { $client } may be running a copy that started before the fault. If it still works after a restart, its launch differs from Trilight's.
    .explain = The probe failed, but the client's own records show a recent call that worked. Either the fault is newer than the client's running copy, and shows at its next start, or the client launches the server in a way that Trilight does not reproduce.
exited--in-client = The server ended during a call in { $client }.
    .remedy = Reconnect it in { $client }. If it ends again, make the same call with `trilight check --call` to see what it prints.
sign-in-required--in-client = The server answers, but { $client }'s own sign-in has lapsed.
    .remedy = Sign in to it again in { $client }.

## Use

usage-calls = { $client } made { $calls ->
        [one] 1 call
       *[other] { $calls } calls
    } in 30 days{ $failed ->
        [0] {""}
       *[other] ; { $failed } failed
    }.
usage-unused = { $client } has not called it for 30 days.
usage-none-yet = No call is recorded so far.
usage-needs-transcripts = Only { $client }'s transcripts have its calls.
usage-unrecorded = { $client } keeps no record of its calls.
usage-unused-share = { $unused } of { $count } (~{ $tokens } tokens)
usage-heading =
    .tokens = Tokens
    .unused = Unused tools
    .month = Last 30 days
    .tool = Tool
    .calls = Calls
    .failed = Failed
    .last = Last call
chart-calls = { $count ->
        [one] 1 call
       *[other] { $count } calls
    }
chart-failed = { $count } failed
chart-no-calls = No calls in this range
bundle-usage = The client's own calls

help-usage = Show each server's real calls, and the servers and tools that have gone unused
    .examples =
        trilight usage --allow transcripts
        trilight usage github
help-usage-allow = Also read the clients' transcripts this once. No prompt, argument or good answer is kept
cli-usage-allow = Some clients record their calls only in transcripts. `trilight settings --allow transcripts` lets Trilight read those.

window-usage = Usage
    .title = Real calls, and unused tools
    .cost = A client sends each server's tool list to the model, in every conversation unless it loads tools on demand. Tokens are a rough count: one for four bytes.
    .total = What has gone unused for 30 days takes about { $tokens } tokens.
    .nothing = Nothing is known to have gone unused for 30 days.
    .unused = Unused
    .tokens = about { $tokens } tokens
    .unused-tools = { $unused } of { $count } tools unused, about { $tokens } tokens
    .tool-calls = { $calls ->
        [one] 1 call
       *[other] { $calls } calls
    }{ $failed ->
        [0] {""}
       *[other] , { $failed } failed
    }
window-real-calls = Calls in { $client }
    .failures = Latest failures
window-transcripts = Read transcripts for calls
    .forgets = Turning this off forgets all that came from them.
