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
