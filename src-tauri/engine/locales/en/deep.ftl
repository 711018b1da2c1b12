## The deep check of a debugger bridge

help-deep = Also debug a small program through a debugger bridge, if no session is active
deep-title = Deep check
deep-hop-bridge = Reach the bridge
deep-hop-start = Start a program
deep-hop-threads = List its threads
deep-hop-stack-trace = Read its stack
deep-hop-evaluate = Evaluate an expression
deep-hop-stop = Stop it

deep-passed = A small program was started, inspected and stopped through the editor's debugger.
deep-held = The deep check was not made, because this server may not be launched.
    .remedy = Enable or approve the server first.
deep-no-bridge = The deep check was not made, because this server is not a debugger bridge.
    .remedy = Name a server that has the tools `start_debug`, `execute_command` and `stop_debug`.
deep-busy = The deep check was not made, because a debug session is active and must not be disturbed.
    .remedy = Try again when that session has ended.
deep-unwritable = The deep check was not made, because its small program cannot be written to Trilight's data folder.
    .remedy = Check that the folder is writable and the disk is not full.
deep-unreachable = The bridge cannot be reached.
    .remedy = Open the editor, and check the bridge's item in its status bar.
deep-no-debugger = The bridge answers, but no debugger of type `node` is installed in the editor.
    .remedy = Enable the built-in JavaScript Debugger extension (search the extensions for `@builtin js-debug`).
deep-failed-bridge = The bridge answers the handshake, but cannot say what the debugger is doing.
    .remedy = Reload the editor's window.
deep-failed-start = The bridge answers, but the editor cannot start a program under its debugger.
    .remedy = Close any dialog in the editor, and check that Node.js is on the editor's PATH.
deep-failed-threads = The program starts, but the debugger does not list its threads.
    .remedy = Look at the editor's Debug Console, then reload the window.
deep-failed-stack-trace = The program starts, but the debugger does not show where it has stopped.
    .remedy = Look at the editor's Debug Console, then reload the window.
deep-failed-evaluate = The program stops on entry, but the debugger cannot evaluate an expression in it.
    .remedy = Look at the editor's Debug Console, then reload the window.
deep-failed-stop = The program can be debugged, but its session cannot be stopped.
    .remedy = Stop the session whose name begins with `trilight-deep-check` in the editor.
