## Help

help-heading =
    .usage = Usage
    .commands = Commands
    .arguments = Arguments
    .options = Options
    .examples = Examples
help-with-values = { $help } [possible values: { $values }]
help-with-default = { $help } [default: { $value }]
help-help = Print help
help-version = Print version
help-trilight = Proves that your MCP servers really work: launch, tools and one real call
    .examples =
        trilight check
        trilight check gemini --verbose
        trilight bundle --out report.zip
help-list = Find the servers and check their configuration, without launching any
    .examples =
        trilight list
        trilight list --client cursor --verbose
help-check = Probe all three layers now
    .examples =
        trilight check
        trilight check github --client claude-desktop --verbose
        trilight check notes --call search --args '{"{"}"query": "todo"{"}"}' --save
        trilight check -- npx -y @modelcontextprotocol/server-memory
        trilight check --config .mcp.json --strict --json
help-approve = Allow a project's server to be launched, as it is configured now
    .examples = trilight approve billing --project ~/shop --client claude-code
help-watch = Monitor the servers without a window
    .examples =
        trilight watch
        trilight watch --json --metrics 127.0.0.1:9464
help-history = Show a server's past probes, and draw its chart
    .examples = trilight history gemini --svg gemini.svg
help-set = Show or change how one server is monitored
    .examples =
        trilight set playwright --mode manual
        trilight set search --daily-calls 2
        trilight set figma --host-app Figma
help-settings = Show or change the settings for every server, as JSON
    .examples = trilight settings --interval 300 --limit cursor=45
help-schema = Print the JSON Schema of the report of `list` and `check`
    .examples = trilight schema > report.schema.json
help-completions = Print a completion script for a shell
    .examples =
        source <(trilight completions bash)
        trilight completions powershell | Out-String | Invoke-Expression

help-name = A server's name or id
help-names = Only the servers with these names or ids
help-approve-names = The servers' names or ids
help-client = Only this client; with --config or an unregistered server, whose rules apply (default: claude-code)
help-project = Also read this project's files; repeatable
help-config = Read this file alone, which approves its servers for this run
help-json = Print JSON, and nothing else, on stdout
help-verbose = Also show how each server is launched, and the exchange with it
help-strict = Exit 1 also for a warning light, an unproven one, a refused key, a missing approval, or nothing probed
help-command = Probe this command, which is registered nowhere
help-url = Probe this URL, which is registered nowhere
help-call = The tool to call for layer 3
help-args = The call's arguments, as a JSON object
help-expect = Text that the answer must contain
help-no-call = Stop after layer 2
help-allow = Permit a recipe's call or a guess of this cost, or the reading of the clients' transcripts
help-save = Keep the call or the permission for this server, for the schedule too
help-cold = Also time a start with an empty package cache
help-registry = Also ask the package registry whether the package is abandoned
help-wait = The longest wait for any one answer (default: 90, or the client's limit if longer)
help-svg = Write the chart to this file
help-interval = The time between probes of a server. With `settings`, `auto` lets it grow while a server stays healthy
help-metrics = Serve Prometheus metrics at this address
help-mode = When the server is probed; `when-idle` waits until no copy is running
help-daily-calls = The most scheduled calls that a server gets in a day
help-pinned = Keep it on the schedule however long ago its project was used
help-host-app = The process that the server lives in; while none runs, it is asleep. Empty removes it
help-forget-check = Remove the saved call and the permitted costs
help-call-interval = The least time between scheduled calls to a server
help-limit = The start-up limit of a client whose own is unknown; repeatable
help-observer = Watch which programs and addresses a Node.js or Python server tries during the call
help-paused = Pause or resume all scheduled probes
help-language = The language of Trilight's messages
help-shell = The shell

## Output

cli-server = Server
cli-client = Client
cli-handshake = Handshake
cli-proof = Outcome
cli-held =
    .disabled = Switched off
    .shadowed = Overridden
    .rejected = Not loaded
    .needs-approval = Not approved
cli-runs = Runs
cli-time = Time
cli-limit = Limit
cli-id = Id
cli-program = Program
cli-url = URL
cli-arguments = Arguments
cli-folder = Folder
cli-variable = Variable
cli-header = Header
cli-placeholder = { $name } ({ value-placeholder }, { $origin })
cli-value = { $name }: { $length ->
        [one] 1 character
       *[other] { $length } characters
    }, { $origin }
cli-inherited = Inherited
cli-environment = Environment
cli-assumed = Assumed
cli-unknown = Unknown here
cli-paste = To repeat it
cli-observer = Observer
cli-recipe = Recipe
cli-connection = Steps
cli-list-size = List size
cli-tools-added = New tools
cli-tools-removed = Tools gone
cli-memory = Memory
cli-cold-start = Cold start
cli-mode = Mode
cli-calls = Calls
cli-calls-today = Calls today
cli-pinned = Pinned
cli-yes = yes
cli-no = no
cli-host-app = Host application
cli-nothing-found = No MCP servers were found. Trilight looked in:
    .more = `--verbose` lists the other places, such as the projects' files.
    .remedy = Name a file with --config FILE, or a project with --project DIR.
cli-listed = { $count ->
        [one] 1 server found, and not launched. `trilight check` probes it.
       *[other] { $count } servers found, and none launched. `trilight check` probes them.
    }
cli-approved = Approved { $id }, which runs: { $runs }
cli-needs-no-approval = { $id } is your own registration and needs no approval.
cli-saved = Saved for { $name }. Later checks and the schedule will use it.
cli-chart-saved = Saved the chart as { $path }.
cli-limit-known = { $client }'s own limit is known, so this one is kept but not used. Change the limit in { $client }.
cli-history-cut = The last { $shown } of { $count } probes. `--json` gives them all.
cli-not-saved = { $name } has no tool named { $tool }, so the call was not saved.
cli-history-count = { $count ->
        [0] No probes are stored for this server yet. `trilight check` makes one.
        [one] 1 probe.
       *[other] { $count } probes.
    }
cli-watching = Watching { $count } of { $total } servers, each every { $interval }. Ctrl-C stops.
cli-watching-automatic = Watching { $count } of { $total } servers, each every { $interval } and less often while it stays healthy. Ctrl-C stops.
cli-watching-paused = Monitoring is paused. `trilight settings --paused false` resumes it.
cli-following = Another Trilight holds the schedule. Its results are shown here until it exits.

## Failures

failure-no-home = the home folder is unknown: set HOME, or USERPROFILE on Windows
failure-unknown-name = no server is named { $name }. { $count ->
        [0] None was found; `trilight list` says where Trilight looked.
       *[other] These were found:
    }
failure-misspelt-name = no server is named { $name }. Did you mean:
failure-ambiguous-name = { $count } servers are named { $name }. Use one of these ids, or add --client:
failure-name-needed = several servers were found: name the one that --call or --save is for
failure-read = cannot read { $path }: { $cause }
failure-write = cannot write { $path }: { $cause }
failure-output = cannot write the output: { $cause }
failure-runtime = cannot start: { $cause }
failure-listen = cannot listen on { $address }: { $cause }

## Wrong usage

usage-command = there is no command `{ $argument }`.
usage-unknown = `{ $argument }` was not expected here.
usage-missing = `{ $argument }` is needed as well.
usage-twice = `{ $argument }` can be given only once.
usage-conflict = `{ $argument }` cannot be used with `{ $other }`.
usage-no-value = `{ $argument }` needs a value.
usage-value = `{ $value }` is not a value for `{ $argument }`.
usage-values = Use one of: { $values }
usage-alike = Did you mean: { $alike }
usage-more = `--help` says more.
expected-seconds = Give a number of seconds above zero.
expected-count = Give a whole number.
expected-positive = Give a whole number above zero.
expected-address = Give an IP address and a port, such as 127.0.0.1:9464.
expected-object = Give a JSON object. Windows PowerShell drops its double quotes unless each has a backslash before it.
expected-limit = Give a client's id and seconds, such as cursor=45.
