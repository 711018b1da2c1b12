## The frame

window-tagline = A health dashboard for MCP servers
window-looking = Looking for servers…
window-loading = Loading…
window-close = Close
window-dismiss = Dismiss
window-remove = Remove
window-copy = Copy
window-copied = Copied to the clipboard.
window-settings = Settings
window-probe-all = Probe all
window-export-bundle = Export bundle…
window-probed = probed { $ago }
window-probing-count = probing { $count }…
window-paused = Monitoring is paused. Servers are probed only when you ask.
window-pause = Pause
window-resume = Resume
window-demo = Demo
    .hint = These servers are samples built into Trilight. Your own files are not read.
window-ago =
    .now = just now
    .minutes = { $n } min ago
    .hours = { $n } h ago
    .days = { $n } days ago
window-state =
    .pass = passed
    .warn = at risk
    .fail = failed
    .unproven = not proven
    .skipped = not tried
    .running = in progress
    .answered = answered, not yet judged

## The first run

window-welcome = Found { $count ->
        [one] 1 server
       *[other] { $count } servers
    }. Nothing has been launched yet.
    .why = An AI client says “Connected” as soon as a server answers. Trilight starts each one as its client would, and proves three separate things.
    .schedule = Trilight will start { $count ->
            [one] the ticked server
           *[other] the { $count } ticked servers
        } every { $probe } min or less often, and call a tool at most once in { $call } min. You can pause it at any time.
window-proves =
    .launch = It starts, and answers within the client’s time limit.
    .tools = It lists tools that the client will accept.
    .call = One real call reaches what is behind the server.
window-runs = Runs
window-calls = Calls
window-only-on-request = nothing, until you probe it yourself
window-start = Start monitoring
window-no-servers = No MCP servers found
    .next = Register one in your AI client and it appears here by itself, or add a file or a project below. To see Trilight at work on samples, run `trilight-desktop --demo`.
window-looked = Looked in { $count } places

## The list

window-servers = Servers
window-filter = Filter
window-no-match = No server matches “{ $filter }”.
window-grouping = Group by
    .state = By state
    .client = By client
    .project = By project
window-attention =
    .broken = Needs attention: broken
    .at-risk = Needs attention: at risk
    .unproven = Not proven
    .proven = Proven
    .off = Switched off
window-no-project = Every project
window-clients = { $count } clients
window-faulty-files = { $count ->
        [one] 1 config file needs
       *[other] { $count } config files need
    } attention
window-waiting = Waiting…
window-probing = Probing…

## One server

window-scope =
    .user = user
    .project = project
    .local = local
    .managed = managed
    .plugin = plugin
window-probe-now = Probe now
window-family = Where this server is registered
window-cause = Cause and next step
window-open-config = Open config
window-copy-diagnosis = Copy diagnosis
window-approve = Approve this launch
window-allow-once = Allow once
window-allow-always = Allow on the schedule
window-disallow = Withdraw permission
window-cost =
    .remote = The call goes to a remote service, and may count against your quota.
    .browser = The call opens a browser, which may show a window and take about 1 GB of memory.
window-deep-check = Prove every hop by debugging a tiny program. A session of your own is never disturbed.
window-more-findings = { $count ->
        [one] 1 more finding
       *[other] { $count } more findings
    }
window-notes = { $count ->
        [one] 1 note
       *[other] { $count } notes
    }
window-tab =
    .timing = Timing
    .tools = Tools
    .evidence = Evidence
    .launch = Launch
    .changes = Changes
    .checklist = Checklist
    .schedule = Schedule
window-chart = Handshake against the client’s limit
window-span = Range
    .hour = 1 h
    .six-hours = 6 h
    .day = 24 h
    .week = 7 d
    .month = 30 d
    .all = All
window-point =
    .took = Handshake { $ms } ms
    .none = No handshake
    .cold = Cold start { $ms } ms
    .limit = Limit { $limit }
    .failed = Failed after { $ms } ms
window-cold = Test cold start
    .hint = Downloads the package into an empty, temporary cache. Your own cache is left alone.
    .took = A cold start took { $took }.
    .none = A cold start could not be timed.
window-registry = Check the package’s age
    .hint = Asks your package registry when it was last published, and whether it is deprecated.
    .none = The registry reported nothing against it, or could not be reached.
window-update = Check for an update…
    .hint = Trilight installed this package, and it stays at its version until you update it.
window-no-tools = No tools have been listed.
window-more-tools = Show more ({ $count } left)
window-tools-added = New since the probe before: { $names }
window-tools-removed = Gone since the probe before: { $names }
window-try-tool = Try…
window-hint =
    .read-only = read-only
    .may-write = may change things
    .open-world = reaches outside
window-fact =
    .server = Server
    .protocol = Protocol
    .recipe = Recipe
    .observer = Observer
    .memory = Memory
    .list-size = Tool list
window-stage =
    .name-lookup = Name look-up
    .connection = Connection
    .tls = TLS
    .http-status = HTTP status
    .handshake = Handshake
window-client-log =
    .connected = By its own log, the client last connected at { $at }.
    .failed = By its own log, the client failed to connect at { $at }.
window-no-transcript = There is no exchange to show yet.
window-transcript =
    .time = Time
    .channel = Kind
    .text = Text
window-channel =
    .sent = sent
    .received = received
    .stdout = stdout
    .stderr = stderr
    .event = event
window-launch =
    .command = Command
    .program = Resolves to
    .arguments = Arguments
    .folder = Folder
    .url = URL
    .header-helper = Runs for headers
    .unknowns = Only the client has
    .basis = Starts from
    .assumed = Assumed
    .variable = Variable
    .header = Header
    .value = Value
    .origin = From
window-length = { $length ->
        [one] 1 character
       *[other] { $length } characters
    }
window-inherited = { $count ->
        [one] 1 inherited variable
       *[other] { $count } inherited variables
    }
window-paste = Repeat this launch in a terminal
window-all-changes = Every change
window-no-changes = No change to this entry has been seen.
window-export-server = Export this server’s bundle…
window-mode = When to probe
    .automatic = Let Trilight decide
    .scheduled = On the schedule
    .when-idle = When no copy is running
    .manual = Only when I ask
    .paused = Paused
window-mode-means =
    .scheduled = It is probed on the schedule, and whenever its entry is saved.
    .when-idle = It is probed on the schedule, but not while a client has it running.
    .manual = It is probed only when you ask.
    .paused = Only “Probe now” starts it, and it has no say in the tray icon.
window-dormant = Its project has not been used in the last 14 days.
window-pinned = Keep watching when its project is not in use
window-call-cap = Daily cap on scheduled calls
window-calls-today = { $count } made today
window-host = Host application
    .example = Process name, such as Code
    .hint = For a server that lives in an application. While that is closed, the server is asleep, not broken.

## Choosing a call

window-choose-call = Choose a call…
window-forget-check = Forget the saved check
window-call-title = Choose the call that proves { $name }
window-call-advice = Pick a tool that is free, changes nothing, and needs whatever is behind the server. A ping proves little.
window-tool = Tool
    .choose = Choose a tool
window-field-required = required
window-field-needs =
    .number = Enter a number.
    .integer = Enter a whole number.
    .json = Enter valid JSON.
window-expect = Text that the answer must contain (optional)
window-step = Step { $n }
    .last = Step { $n }: always runs, for cleaning up
window-add-step = Add a step
window-try = Try it
window-save-check = Save check
window-check-saved = The check is saved.

## Repairs

window-review-fix = Review fix…
window-repair-title =
    .fix = Review fix
    .update = Package update
    .undo = Undo a repair
window-proposing =
    .fix = Working out the change…
    .update = Asking the registry…
    .undo = Working out the change…
window-no-repair =
    .fix = Trilight has no change to offer here.
    .update = This is the newest version.
    .undo = There is no repair to take back.
window-repair-promise = Trilight tries the change first, keeps a backup, and writes only if it helps.
window-apply = Apply
window-applying = Trying the change before writing it…
window-read-back = As read back from the file
window-repaired = Last repair: { $title }
window-review-undo = Undo…
window-undo = Take it back
window-undo-promise = Edits made since the repair are kept.

## The bundle

window-bundle-title = Diagnostic bundle
    .one = Diagnostic bundle for { $name }
window-bundle-advice = This is all that the zip will hold. Secrets appear as their lengths, and your home folder and user name are replaced. Read it before you share it.
window-gathering = Gathering the files…
window-bundle-files = { $count } files
window-save-bundle = Save as…
window-bundle-saved = Saved as `{ $path }`.

## Settings

window-section =
    .general = General
    .schedule = Schedule
    .limits = Start-up limits
    .sources = Extra files and projects
window-language = Language
    .system = Follow the system
window-at-login = Start in the tray at login
window-notifications = Notify me when a server breaks or recovers
window-snooze = Snooze for 1 hour
window-unsnooze = End snooze
window-snoozed = Notifications are snoozed until { $until }.
window-closing =
    .tray = Closing the window leaves Trilight running in the tray.
    .no-tray = This desktop has no tray, so closing the window quits Trilight. Minimise it to keep watching.
window-on-schedule = Probe on a schedule
window-observer = Observe what a server does during the call
    .advice = A small script in Node.js and Python servers notes program names, hosts, ports and statuses, and nothing else.
window-probe-interval = Launch and list tools every
window-probe-less = Probe steady servers less often, and less still on battery
window-call-interval = Make the call at most every
window-out-of-range = Not saved. Enter a whole number from { $min } to { $max }.
    .closed = “{ $label }” was not saved. It takes a whole number from { $min } to { $max }.
window-unit =
    .minutes = { $n ->
        [one] minute
       *[other] minutes
    }
    .seconds = { $n ->
        [one] second
       *[other] seconds
    }
    .per-server = for each server
window-extra-file = { $count ->
        [0] It has no servers.
        [one] 1 server
       *[other] { $count } servers
    }
    .missing = It is not there, or cannot be read.
window-untick-all = Untick all
window-tick-all = Tick all
window-field-missing = This is required.
window-form-incomplete = Nothing was called or saved. Choose a tool, and mend the marked arguments.
window-limits-advice = How long these clients wait for a server is not known, so a limit is assumed, and a server that exceeds it does not fail. Enter the real one if you know it.
window-add-file = Add a file…
window-read-as = read as
window-add-project = Add a project…
