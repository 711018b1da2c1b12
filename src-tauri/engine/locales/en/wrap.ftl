## The server of `trilight wrap`. A model reads these as well as a person.

wrap-tool-version = Runs { $program } to show its version. Changes nothing.
wrap-tool-run = Runs { $program } and returns its output.
    .args = The arguments, one a string. Each is passed as it is: no shell reads it, so do not quote it.
    .stdin = Text for the program's standard input.
wrap-bad-arguments = Invalid arguments: { $detail }. `args` is a list of strings, and `stdin` a string.
wrap-silent = { $program } finished with no output.
wrap-exited = { $program } ended with exit code { $detail }.
wrap-no-version = { $program } started, but ended with exit code { $detail }. If it shows its version another way, give `trilight wrap` the option `--version-arg`.
wrap-signalled = { $program } was ended by signal { $detail }.
wrap-too-slow = { $program } was stopped at the time limit of { $detail } s. The option `--timeout` of `trilight wrap` changes the limit.
wrap-too-much-output = { $program } was stopped at the output limit of { $detail } bytes. The option `--max-output` of `trilight wrap` changes the limit.
wrap-unsafe-argument = Nothing was run: { $program } goes through cmd.exe, which could take argument { $detail } for a command. Leave out line breaks and " % ! ^ & | < >, or send the text in `stdin`.
wrap-not-found = { $program } is not on this server's PATH in a form that can be started.
wrap-not-executable = { $detail } is not a program that can be run.
wrap-no-interpreter = { $program } needs { $detail }, which is missing.
wrap-no-folder = The working folder { $detail } is gone.
wrap-refused = { $program } could not be started: { $detail }

## Its help

help-wrap = Serve a command-line program as a minimal MCP server
    .examples =
        trilight wrap -- gemini
        trilight wrap --timeout 60 --version-arg version -- go
        trilight check -- trilight wrap -- git
help-wrap-program = The program, and any arguments that come before those of each call
help-wrap-timeout = Stop a call after this long
help-wrap-max-output = Stop a call that prints more than this on stdout or on stderr
help-wrap-version-arg = What the version tool passes in place of --version; repeatable

## Faults that only Windows has

windows-shim--runner = The server cannot start `{ $program }`, which on Windows is itself a `.cmd` file.
    .remedy = Run `trilight fix`, which gives the server a real `{ $program }.exe` to find. Otherwise register `trilight wrap -- PROGRAM` in place of this server.
windows-shim--powershell = `{ $program }` is installed only as the PowerShell script `{ $found }`, which cannot be started as a program.
    .remedy = Start it as `powershell -NoProfile -File` with that path, or install it so that it has an `.exe` or a `.cmd`.
command-not-found--split = A path was split at its space, after `{ $head }`, on its way through cmd.exe.
    .remedy = Start the `.exe` without cmd.exe, give the program's bare name in place of its path, or use the path's short form, which `dir /x` shows.
command-not-found--store-python = `python` is only the Microsoft Store's placeholder; Python is not installed.
    .remedy = Install Python, and turn off `python.exe` under "App execution aliases" in Windows's settings.
command-not-found--store-python-first = `python` leads to the Microsoft Store's placeholder, not to `{ $found }`.
    .remedy = Use that full path, or turn off `python.exe` under "App execution aliases" in Windows's settings.
inner-program-missing--store-python = The server starts, but the `python` that it runs is only the Microsoft Store's placeholder.
    .remedy = { command-not-found--store-python.remedy }
inner-program-missing--store-python-first = The server starts, but the `python` that it runs is the Microsoft Store's placeholder, not `{ $found }`.
    .remedy = Put that folder first on the server's PATH, or turn off `python.exe` under "App execution aliases" in Windows's settings.
env-missing--windows = The server was started without `{ $variable }`, which programs on Windows rely on.
    .remedy = Add `{ $variable }` to the entry's `env`, with the value that `echo %{ $variable }%` shows in cmd.exe.
stand-in-refused = { $program } was not started: argument { $position } holds a character that cmd.exe would read as its own syntax.
