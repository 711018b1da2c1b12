## The report

bundle-title = Trilight report on MCP servers
bundle-introduction = Each server was started as its AI client would start it, and three things were checked apart: that it launches, that it lists its tools, and that one real call works. A client shows “Connected” after the first alone.
bundle-privacy = Credentials are shown as their length, as in `[secret:32]`. The home folder is written `~`, and the user's name `[user]`. The answers of successful calls are left out.
bundle-findings = Findings
bundle-launch = How it is launched
bundle-chart = Handshake time against the client's limit
bundle-checklist = Checklist
bundle-history = History of the entry
bundle-transcript = Transcript of the last probe
bundle-log = End of the client's own log
bundle-system = System
bundle-scope =
    .user = user
    .project = project
    .local = local
    .managed = managed
    .plugin = plugin
bundle-absent = (none)
bundle-file = Registered in
bundle-program = Found at
bundle-folder = Working folder
bundle-variables = Set for it
bundle-inherited = Inherited variables
bundle-path = PATH
bundle-server-info = Calls itself
bundle-protocol = Protocol
bundle-assumed = Assumed
bundle-probed = Probed
bundle-client-failed = Last failure in the log of { $client }
bundle-saved = Saved { $path } with { $count } files. Open report.html in it, and read it before you share it.
bundle-unprobed =
    { $count ->
        [1] One server has
       *[other] { $count } servers have
    } no current result. Run `trilight check` first to include one.

## The checklist

checklist-probe = Judged by a probe, not by “Connected”
    .at = Probed at { $time }.
checklist-timed = Handshake and tool list timed
checklist-call = One real call made
checklist-upstream = An upstream refusal is read as wiring that works
    .none = Nothing was refused.
    .unreached = The call was not seen to reach a service.
checklist-download = No first-run download, or one measured as acceptable
    .none = It fetches nothing to start.
    .measured = A start with an empty cache took { $took }.
    .slow = A start with an empty cache took { $took }, which is over the limit.
    .unmeasured = It fetches its package to start. Time that with a cold start (`trilight check --cold`).
checklist-inner = The inner program's settings are current
    .current = The call showed no fault in them. Gemini CLI's are the only ones that Trilight also reads.
    .unreached = The call was not seen to start a program.
checklist-guard = Nothing blanks its keys or reverts its entry
    .watched = No such change stands. Watched since { $time }.
checklist-read-back = The last change was read back
    .unchanged = It has not changed since it was first seen.
    .done = The change of { $time } was read from the file.
    .unprobed = The change of { $time } has not been probed yet.
checklist-needs-a-call = Not known until a call works.
checklist-unreadable = Not known until the client accepts the entry.

## Help

help-bundle = Save a diagnostic bundle that is safe to share, from the stored results
    .examples =
        trilight bundle --out report.zip
        trilight bundle github --preview
        trilight bundle github --markdown
help-bundle-out = Save the zip file here
help-bundle-preview = Print every file of the bundle instead of saving it
help-bundle-markdown = Print the diagnosis as Markdown, for a bug report
