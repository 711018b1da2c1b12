duration-ms = { $n } ms
duration-s = { $n } s

## Findings

needs-approval = This project's server waits for your approval, so it was not started.
    .remedy = Read what it runs, then approve it in the window or with `trilight approve { $name } --project { $project } --client { $client-id }`.
    .explain = A project's config file is somebody else's code, so Trilight starts its servers only once you have approved them, in the client or here. An approval covers the launch as it was first seen; any change to it needs a new one here.
needs-approval--changed = This project's server has changed since it was approved, so it was not started.
needs-approval--folder = This server would run `{ $path }` from { $folder }, a folder that { $client } has not been told to trust, so it was not started.
    .remedy = Trust the folder in { $client }, or write the full path in the entry.
needs-approval--cannot-pin = The client has approved this project's server, but Trilight cannot record which launch that covers.
    .remedy = Make Trilight's data folder writable, or name the file with `--config` to allow it for one run.
asleep = Asleep: the application that this server lives in is not running.
    .remedy = Start the application, and the server will answer again.
    .explain = The server lives inside an application, such as an editor, and listens only while that is open. This is no outage. If the application runs and the port is still closed, the launch fails instead.
not-probed = Not probed this time.
    .explain = Trilight left this server alone, or threw the result away because it would mislead. A paused server, and one that prompts or opens a browser when it starts, are probed only when you name them. A probe that spans a sleep or a lost network is a gap in the chart.
not-probed--paused = Paused, so it was not probed.
    .remedy = Probe it by name, or change its mode.
not-probed--intrusive = Not probed: starting this server can open a browser, prompt or sign in.
    .remedy = Probe it by name when you are ready for that.
not-probed--slept = The machine slept or Trilight was suspended during the probe, so the result was discarded.
    .remedy = Probe it again.
not-probed--own-fault = Trilight could not start a process just now, which says nothing about the server.
    .remedy = Free some memory, processes or open files, and probe it again.
not-probed--offline = This machine has no network, so the failure says nothing about the server.
not-probed--daily-cap = No call was made, since this server has reached its daily cap on calls.
    .remedy = Wait until tomorrow, probe it by name, or raise the cap with `trilight set NAME --daily-calls`.
second-copy--in-use = Not probed: a copy is running, and a second one could disturb it.
    .remedy = Close the client that uses it, or probe it by name.
stale-result = The last result is too old to prove anything now.
    .remedy = Probe it again.
    .explain = A pass counts for a day, or for three of the longest interval if that is more. After that its light is unproven until the next probe.
machine-busy = This machine had no processor to spare during the probe, so the time may not be the server's own.
    .remedy = Probe it again when the machine is quiet.
    .explain = The processors were at least 95% busy while the server was slow. Trilight tries once more before such a timeout turns a light red, unless that would repeat a call that has a cost. A client that starts the server under the same load meets the same delay.
check-unconfirmed = The saved call was meant for a different program, so it is not made.
    .remedy = Choose and save the call again to confirm it.
    .explain = A saved call and a permitted cost belong to the command, arguments, folder or URL that they were saved for. Another program might do something else under the same tool name, so you confirm them again after a change.

## What each light says

layer-launch = Launch
layer-tools = Tools
layer-call = Call
state-pass = pass
state-warn = at risk
state-fail = FAIL
state-unproven = unproven
state-skipped = skipped
summary-unprobed = Not probed yet.
caption-skipped = Not tried
caption-launch-failed = No answer to the handshake
caption-launch-ended = Failed after { $took }, before the handshake
caption-call-capped = The daily cap on calls is reached
caption-no-handshake = No handshake was made
caption-handshake = Answered in { $took }
caption-handshake-of = Answered in { $took } of { $limit }
caption-handshake-of-assumed = Answered in { $took } of an assumed { $limit }
caption-handshake-late = Answered in { $took }, past the limit of { $limit }
caption-tools = { $count ->
        [one] 1 tool
       *[other] { $count } tools
    } listed in { $took }
caption-tools-uncounted = Listed in { $took }
caption-tools-failed = No tool list
caption-no-call = No call was made
caption-calls-would-fail = Calls cannot work
caption-call-failed = `{ $tool }` failed
caption-call-unproven = `{ $tool }` proved nothing
caption-call-server = `{ $tool }` answered
caption-call-inner = `{ $tool }` started the inner program
caption-call-upstream = `{ $tool }` reached the service
observer =
    .node = A script preloaded through NODE_OPTIONS noted the programs, addresses and statuses of the call.
    .python = A script preloaded through PYTHONPATH noted the programs, addresses and statuses of the call.
    .set-aside = The launch did not work with it, and was repeated without.
    .unsuited = Not used: it does not suit this launch.
    .no-call = Not used: the last probe made no call.
    .off = Turned off in the settings.

## The whole machine

headline-broken = { $broken ->
        [one] 1 server
       *[other] { $broken } servers
    } broken
headline-broken-and-at-risk = { headline-broken }, { $risk } at risk
headline-at-risk = { $risk ->
        [one] 1 server
       *[other] { $risk } servers
    } at risk
headline-unproven = { $unproven ->
        [one] 1 server
       *[other] { $unproven } servers
    } not proven
headline-proven = { $proven ->
        [one] 1 server proven
       *[other] All { $proven } servers proven
    }
headline-all-off = No server is switched on
headline-none = No servers found
headline-file = { $files ->
        [one] Error in { $file }
       *[other] { $files } config files have errors
    }
headline-watched-proven = { $proven ->
        [one] 1 server
       *[other] { $proven } servers
    } proven
headline-none-watched = No server is being watched
tally-broken = { $count } broken
tally-at-risk = { $count } at risk
tally-unwatched = { $count } not watched
tally-proven = { $count } proven
tally-unproven = { $count } not proven
tally-off = { $count } off
shared-downloads = { $count } servers download their package on first use, which slows that start down: { $names }
problem-launch = { $name }: not starting since { $since }
problem-slow = { $name }: too slow to start since { $since }
problem-error = { $name }: answering with an error since { $since }
problem-connect = { $name }: not connecting since { $since }
problem-tools = { $name }: no usable tools since { $since }
problem-call = { $name }: calls failing since { $since }
problem-other = { $name }: { $summary }
remark-connected = { $client } would show this server as “Connected”.
remark-works-elsewhere = It works in { $others }, but not in { $client }.
foreseen-saved = `{ $tool }`, your saved check{ $cost ->
        [remote] , which may use a remote service
        [browser] , which opens a browser
        [model] , which may run a model
       *[free] {""}
    }
foreseen-recipe = `{ $tool }`, { $cost ->
        [remote] which uses a remote service
        [browser] which opens a browser
       *[free] which is free and changes nothing
    }
foreseen-needs-permission = nothing: `{ $tool }` { $cost ->
        [browser] opens a browser
        [model] runs a model
       *[remote] uses a remote service
    }, so it waits for you
foreseen-remote-guess = at most one tool that only reads and takes no arguments, which may use a remote service
foreseen-guess = at most one tool that is read-only, local and takes no arguments

## The chart

chart-empty = No probes in this range
chart-limit = { $client } gives up at { $limit }
chart-limit-setting = { $client } gives up at { $limit } ({ $setting })
chart-limit-assumed = { $client }: { $limit } (assumed)
chart-limit-user = { $client } gives up at { $limit } (your setting)
chart-config-changed = config changed
chart-cold-start = cold start { $took }

## The store

store-set-aside = The history was damaged. It is kept as { $path }, and a new one has begun.
store-not-saving = Results are not being saved in { $path }: { $cause }
store-newer = { $path } was written by a newer Trilight (format { $found }) and was left untouched. Update Trilight, or set TRILIGHT_HOME to another folder.
store-failed = Trilight's data could not be read or saved: { $cause }

## Notifications

notice-failing = { $count ->
        [1] { $name } is failing
       *[other] { $count } MCP servers are failing
    }
notice-recovered = { $count ->
        [1] { $name } works again
       *[other] { $count } MCP servers work again
    }
notice-refused = { $count ->
        [1] { $name } is at risk
       *[other] { $count } MCP servers are at risk
    }
notice-no-longer-failing = { $count ->
        [1] { $name } is no longer failing
       *[other] { $count } MCP servers are no longer failing
    }
notice-file-broken = { $count ->
        [1] { $name } has an error
       *[other] { $count } config files have errors
    }
notice-file-mended = { $count ->
        [1] { $name } no longer has an error
       *[other] { $count } config files no longer have errors
    }
