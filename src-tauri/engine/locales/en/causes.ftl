## A registration

downloads-on-start = `{ $runner }` downloads `{ $package }` on first use, which slows that start down.
    .remedy = Run `trilight check --cold` to time it, or install the package and register its program directly.
    .explain = The entry starts a package runner such as npx or uvx, which downloads the server when its cache lacks it. A warm cache hides that time. Test a cold start, or install the package and register its program directly.
downloads-on-start--timed = `{ $runner }` downloads `{ $package }` on first use. With an empty cache, the start took { $took } s.
    .remedy = To avoid that wait, install the package and register its program directly.
stale-package = `{ $package }` was last published on { $date }, more than a year ago.
    .remedy = Look for a maintained successor; a wrapper falls behind the program that it wraps.
    .explain = The registry says that the server's package is deprecated, or has had no release for more than a year. It may still work. Trilight asks only with `check --registry`, and only the registry that you have configured.
stale-package--deprecated = `{ $package }` is deprecated by its publisher.
empty-secret--refused = The service turned the call down, and the entry leaves `{ $name }` empty.
    .remedy = Put the key in `{ $name }`, then restart { $client }.
empty-secret--placeholder = The service turned the call down, and `{ $name }` still holds an example value.
    .remedy = Put your own key in `{ $name }`, then restart { $client }.
unset-variable--refused = The service turned the call down, and `{ $name }` refers to a variable that { $client } did not fill in.
    .remedy = Set that variable where { $client } can see it, or write the key itself in the entry.
unset-variable--in-output = The server stopped at a path in which `{ $variable }` was never filled in.
    .remedy = Add `{ $variable }` to the entry's `env`, or write the path in full.
unset-variable--unknown-here = The probe failed, but it lacked `{ $names }`, which { $client } may have.
    .remedy = Check this server in { $client } itself, or give the entry a value that Trilight can read.
stale-setting--inner = Gemini CLI, which this server runs, ignores `{ $old }` in `{ $file }`.
    .remedy = Move it to `{ $new }`; `trilight fix` can do that.

## Launch

command-not-found = { $client } cannot find `{ $program }`.
    .remedy = Install `{ $program }`, or give its full path in the entry.
    .explain = The entry's command, or the interpreter that it needs, is not on the PATH that the client gives the server. A desktop client does not see the PATH of your shell. Install the program, or give its full path.
command-not-found--elsewhere = { $client } cannot find `{ $program }`: it is installed at `{ $found }`, where { $client } does not look.
    .remedy = Give that full path, or add its folder to the entry's PATH; `trilight fix` shows the change.
command-not-found--store = `{ $program }` is only the Microsoft Store's placeholder, `{ $file }`.
    .remedy = { command-not-found--store-python.remedy }
command-not-found--folder = The server's working folder `{ $folder }` does not exist.
    .remedy = Create the folder, or correct `cwd` in the entry.
command-not-found--split-path = cmd.exe split a path at the space in `Program Files`.
    .remedy = Give the program's bare name in place of its path, or start the `.exe` without cmd.exe.
not-executable = `{ $file }` exists, but cannot be run.
    .remedy = Give it the run bit with `chmod +x`, or name its interpreter as the command.
    .explain = The file is there, but the system will not run it: it lacks the run bit, is a folder, is built for another system, or its first line names a missing interpreter. Windows line ends in a script have the same effect.
not-executable--inner = The server cannot run `{ $program }`, although the file exists.
    .remedy = Check that it has the run bit and is built for this system.
not-executable--interpreter = `{ $file }` needs `{ $interpreter }`, which is missing.
    .remedy = Install that interpreter, or reinstall the script so that its first line names one that exists.
not-executable--line-ends = A script cannot run, because it was saved with Windows line ends.
    .remedy = Save the script with LF line ends.
not-executable--refused = The system refused to start `{ $program }`.
    .remedy = Run the command in a terminal, and check the entry's command, arguments and variables.
not-executable--script-policy = PowerShell's execution policy forbids the script.
    .remedy = Start the `.cmd` or `.exe` of the same name in place of the `.ps1`.
windows-shim = The server cannot start `{ $program }`, which is installed only as `{ $found }`.
    .remedy = Reinstalling and changing PATH will not help, nor will a "use npx" option, since npx is a `.cmd` too. Switch to a maintained wrapper that supports Windows, or register `trilight wrap -- { $program }` in place of this server. The wrapper's author can start it through a shell, but must then quote every argument, or cmd.exe will run it as a command.
    .explain = On Windows, npm and others install a program as a `.cmd` file, which only cmd.exe can start. A client or server that starts programs without a shell does not find it, although it works in a terminal. Start it through `cmd /c`, or start the real program behind it.
windows-shim--command = { $client } cannot start `{ $program }`, which is installed only as `{ $found }`.
    .remedy = Use `cmd` as the command, with `/c` and `{ $program }` as its first arguments.
windows-shim--refused = The server tried to start `{ $program }` without a shell, which Node.js refuses.
windows-shim--unnamed = The server tried to start a script as if it were a program, which Windows refuses.
    .remedy = Switch to a maintained wrapper that supports Windows, or register `trilight wrap -- PROGRAM` in place of this server. The wrapper's author can start the script through a shell, but must then quote every argument, or cmd.exe will run it as a command.
exited = The server exited with status { $status } { $during ->
        [call] during the call
        [tools] while listing its tools
       *[launch] before the handshake
    }.
    .remedy = Run its command in a terminal to see all that it prints; `trilight check --verbose` shows the command.
    .explain = The server's process ended before it had answered. Where its output shows a known cause, that is reported too; otherwise the evidence is the line most likely to say why. Run the command in a terminal to see the rest.
exited--signal = The server was ended by signal { $signal } { $during ->
        [call] during the call
        [tools] while listing its tools
       *[launch] before the handshake
    }.
exited--closed = The server closed its output { $during ->
        [call] during the call
        [tools] while listing its tools
       *[launch] before the handshake
    }.
exited--quietly = The program ended without an error, and without answering the handshake.
    .remedy = Check that the arguments start it as an MCP server on stdio; many need a word such as `serve` or `mcp`.
exited--docker-stdin = The container ended at once, because it was started without `-i` and so has no input.
    .remedy = Add `-i` after `run` in the entry's arguments.
exited--terminal = The program needs a terminal, and a client gives it none.
    .remedy = Remove `-t` from a `docker` command, or turn off the program's interactive mode.
exited--usage = The server rejected its command line.
    .remedy = Compare the entry's arguments with the server's `--help`.
exited--missing-file = The server stopped because a file or folder that it needs is missing.
    .remedy = Check the paths in the entry, and write them in full: the client chooses the working folder.
not-mcp--handshake-refused = The server answered the handshake with an error.
    .remedy = Check the server's settings against that error, and that it is an MCP server.
protocol-mismatch--in-output = The server does not accept the protocol revision that { $client } opens with.
    .remedy = Update the server or { $client }.
wrong-transport--listens = The server is listening on a port, and does not answer on stdio.
    .remedy = Start it in its stdio mode, or run it yourself and register its URL.
sign-in-required--waiting = The server is waiting for a sign-in in the browser.
    .remedy = Run its command once in a terminal and sign in.
module-missing = The server cannot load `{ $module }`.
    .remedy = If that is the server's own file, correct its path or build it; otherwise install the dependencies for the runtime that the entry starts.
    .explain = The runtime started, but the server's script or one of its dependencies is missing or is the wrong version. Often the client starts another Python or Node.js than the one that you installed them for. Use full paths, and reinstall the dependencies.
module-missing--npx-cache = The copy of the server in npx's cache is incomplete.
    .remedy = Delete that folder under `_npx`, then run the command once in a terminal and let it finish.
module-missing--version = The server does not fit the installed version of one of its libraries.
    .remedy = Update the server, or pin that library to a version from the server's time, such as `mcp<2`.
runtime-too-old = The server needs a newer runtime than the one that it was started with.
    .remedy = Install the version that it asks for, and give that one's full path in the entry.
    .explain = The server uses something that this version of Node.js, Python, Java or .NET lacks. With a version manager, the client may pick an older one than your terminal does. Give the newer one's full path, and put its folder first on the entry's PATH.
runtime-too-old--node = The server needs a newer Node.js than the one that it was started with.
    .remedy = Put a current Node.js first on the entry's PATH; even a full path to `npx` uses the first `node` there.
runtime-too-old--python = The server needs a newer Python than the one that it was started with.
    .remedy = Give a newer Python's full path in the entry, or pass `--python` to uv.
package-not-found = The registry has no `{ $package }`.
    .remedy = Check the package's name and version in the entry, capitals included, and your access to a private registry.
    .explain = The package runner or Docker could not find the package, version or image that the entry names. Check its spelling against the server's own page. A private one needs the registry's sign-in in the client's environment.
package-not-found--unnamed = The registry does not have the package or version that the entry names.
package-not-found--no-program = The package has no program of the name that the entry starts.
    .remedy = Name the package and its program apart, with `--package` for npx or `--from` for uvx.
env-missing = The server needs `{ $variable }`, and did not get it.
    .remedy = Add `{ $variable }` to the entry's `env`.
    .explain = The server says that a variable or key that it needs is not set. Many clients pass on only a few of your shell's variables, so one that works in a terminal may never arrive. Set it in the entry's `env`.
env-missing--unnamed = The server lacks a key or setting that it needs.
    .remedy = Add the variable that the server's documentation names to the entry's `env`.
env-missing--withheld = The server needs `{ $variable }`, which is set here, but { $client } does not pass it on.
env-missing--modelled = The server needs `{ $variable }`, which your terminal has and { $client } probably lacks.
docker-unreachable = The Docker daemon cannot be reached.
    .remedy = Start Docker, and check that `docker ps` works for your user.
    .explain = The server runs in or talks to Docker, and the daemon is stopped or your user may not use its socket. Start Docker before the client, and check that `docker ps` works.
port-in-use = A port that the server needs is taken by another program.
    .remedy = End the program that holds the port, or give this server another one.
    .explain = The server opens a port when it starts, and something else holds it. Often that is an earlier copy that never ended. End it, or configure another port.
second-copy = This server is already running, and a second copy cannot share its port or lock.
    .remedy = Nothing is wrong if that copy is your client's; close the client to probe this server.
    .explain = The probe met a busy port or lock while the same command was already running, most likely for your client. That proves nothing about the running copy, and Trilight leaves it alone. Close the client to probe the server.
tls-untrusted = A TLS certificate was not trusted.
    .remedy = If your network inspects HTTPS, name its root certificate in `NODE_EXTRA_CA_CERTS` or `SSL_CERT_FILE`, or set `UV_NATIVE_TLS=1` for uv.
    .explain = A connection failed because its certificate is expired, self-signed or from an authority that the program does not know. Company proxies and antivirus software cause this, since Node.js, Python and uv bring their own lists of authorities. Give the program the root certificate; do not turn verification off.
connect-timeout = The server did not answer the handshake in { $waited } s.
    .remedy = Run its command in a terminal to see what it waits for: a download, a prompt or a sign-in.
    .explain = The server did not answer the handshake within the client's start-up limit. Trilight keeps waiting past the limit, so a late server still gets its true time. Make the start faster, for example by installing the package, or raise the limit.
connect-timeout--late = The server answered after { $took } s, and { $client } gives up after { $limit } s.
    .remedy = Make it start faster, for example by installing its package, or raise the limit.
connect-timeout--gave-up = The server had not answered after { $waited } s, but { $client } may wait longer.
    .remedy = Probe again with a longer `--wait`.
tools-error--no-answer = The server did not list its tools in { $waited } s.
    .remedy = Check whether it waits for a backend or a sign-in before it lists them.
slow-handshake = The server took { $took } s of the { $limit } s that { $client } allows.
    .remedy = Make it start faster, for example by installing its package, or raise the limit.
    .explain = The server answered, but used more than half of the client's start-up limit. On a busy machine, or beside other servers that start at the same time, it may miss the limit. Make the start faster, or raise the limit.
slow-handshake--assumed = The server took { $took } s, against an assumed limit of { $limit } s in { $client }.
cold-start-slow = With an empty cache the server took { $took } s, and { $client } gives up after { $limit } s.
    .remedy = Install the package and register its program directly, or raise the limit.
    .explain = The server starts in time only because its package is cached. On a new machine, or after a new release, the download outlasts the client's limit, and each attempt that is cut off starts over. Install the package and register its program directly.
cold-start-slow--assumed = With an empty cache the server took { $took } s, against an assumed limit of { $limit } s.
cold-start-slow--no-answer = With an empty cache the server had not answered after { $waited } s.
cold-start-slow--failed = The server starts from its cache, but not with an empty one.
    .remedy = Check the network, and that the package's latest version still works.
leaves-processes = After its input closed, the server left `{ $processes }` running.
    .remedy = Trilight ended them, but a client may not: look for leftovers after you quit { $client }.
    .explain = A server should end, with all that it started, when its input closes. These processes stayed until Trilight ended them. Under a client they can pile up, and hold memory, ports and locks.
failed-in-client = The server starts here, but its last connection in { $client } failed.
    .remedy = Restart { $client }; if it fails again, compare its log with `trilight check --verbose`.
    .explain = The probe passed, but the client's own log says that its last connection to this server, within the past week, failed. Either it has not tried since the fault was mended, or its launch differs from Trilight's model. Restart the client and look again.

## The call

inner-program-missing = The server starts, but it cannot start `{ $program }`.
    .remedy = Install `{ $program }`, or add its folder to this server's PATH.
    .explain = The server does its work by starting another program, and cannot find it. The client still shows it as connected, while every call fails. Install the program, or add its folder to the PATH in the entry's `env`.
inner-program-missing--at-start = The server stops at once, because it cannot start `{ $program }`.
inner-program-missing--needed = The server's tools run `{ $program }`, which is not on its PATH.
inner-program-missing--elsewhere = The server cannot start `{ $program }`: it is installed at `{ $found }`, which is not on this server's PATH.
    .remedy = Add that folder to PATH in the entry's `env`; `trilight fix` shows the change.
inner-program-missing--off-path = The server needs `{ $program }`, which is at `{ $found }`, on a PATH that { $client } probably lacks.
    .remedy = Add that folder to PATH in the entry's `env`; `trilight fix` shows the change.
inner-program-missing--present = The server cannot start `{ $program }`, although it is at `{ $found }`.
    .remedy = The server may change PATH or use a working folder that does not exist; give it the full path if it has a setting for that.
inner-program-missing--unnamed = The server cannot start a program that it needs.
    .remedy = Install the programs that its documentation names, and add their folders to this server's PATH.
inner-program-suspect = The server's code starts `{ $program }`, which is not on its PATH.
    .remedy = Install `{ $program }` if you use the tools that need it, or choose a call to find out.
    .explain = No call proved this server, so Trilight read its source and found the name of a program that it would not find. The program may be optional. Install it, or choose a call that settles the matter.
inner-program-suspect--elsewhere = The server's code starts `{ $program }`, which is at `{ $found }` but not on its PATH.
    .remedy = Add that folder to PATH in the entry's `env`.
inner-program-suspect--shim = The server's code starts `{ $program }` without a shell, and it is installed only as `{ $found }`.
    .remedy = Choose a call to find out; if it fails, update the server.
inner-auth-missing = The program behind the server is not signed in.
    .remedy = Sign in to it in a terminal, and add any variables that it needs to the entry's `env`.
    .explain = The server reached the program or library that does its work, and that has no credentials. It may never have been signed in, or it relies on variables that the client does not pass on. Sign in, and set those variables in the entry.
inner-untrusted-directory = The program behind the server refuses to work in a folder that it does not trust.
    .remedy = Run it once in that folder and trust it; for Gemini CLI, `GEMINI_CLI_TRUST_WORKSPACE=true` in the entry's `env` also does.
    .explain = Gemini CLI, Codex and git stop in a folder that they do not trust, and under a server they cannot ask. The folder is the one in which the client starts the server. Trust it in that program, or give the entry another working folder.
inner-untrusted-directory--gemini = Gemini CLI, which this server runs, does not trust `{ $folder }` and will stop there.
    .remedy = Run `gemini` once in that folder and trust it, or set `GEMINI_CLI_TRUST_WORKSPACE=true` in the entry's `env`.
browser-missing = The server cannot find the browser that it drives.
    .remedy = Install that browser, or point the server at one that is installed.
    .explain = The server starts a browser on its first call, and that browser or a library that it needs is not installed. Playwright and Puppeteer each want a particular build. Install it as the error says, or configure the path of another.
browser-missing--display = The server's browser has no display to open on.
    .remedy = Run it headless, or add `DISPLAY` to the entry's `env`.
backend-unreachable = The server cannot reach the application or service behind it.
    .remedy = If it runs on this machine, start it; if not, check the network, any proxy and the address.
    .explain = The server runs, but the database, application or service that it talks to does not answer. A refused connection means that nothing listens at that address; a failed name look-up points to the network or a proxy. Start the backend, and check the address in the entry.
backend-unreachable--refused = The server connects to `{ $address }`, where nothing is listening.
backend-unreachable--ipv6 = The server connects to port { $port } of `::1`, the IPv6 form of localhost, where nothing is listening.
    .remedy = Write `127.0.0.1` in place of `localhost`, and check that the backend is running.
backend-unreachable--network = The server cannot reach its service over the network.
    .remedy = Check the connection and the host's name; behind a proxy, add `HTTPS_PROXY` to the entry's `env`.
backend-unreachable--unknown-host = The server cannot find the host of `{ $address }`.
    .remedy = Check the host's name and the network; behind a proxy, add `HTTPS_PROXY` to the entry's `env`.
backend-unreachable--silent = The server gets no reply from `{ $address }`.
backend-unreachable--registry = The server's package cannot be downloaded, because the registry cannot be reached.
    .remedy = Check the connection and proxy settings, or install the package and register its program directly.
backend-unreachable--database-file = The server cannot open its database file.
    .remedy = Check that the path in the entry is written in full and names a sound database.
native-module-mismatch = A compiled module of the server does not fit the runtime that loads it.
    .remedy = Reinstall or rebuild the server with the same Node.js or Python that { $client } starts.
    .explain = A part of the server was compiled for another version of the runtime or another processor, or was never built. It is often loaded only on the first call. Rebuild it with the runtime that the client starts, or give the entry the full path of the one that built it.
encoding-error = The server failed on text that its character encoding cannot handle.
    .remedy = For a Python server, add `PYTHONUTF8=1` to the entry's `env`; otherwise set it to use UTF-8.
    .explain = The server read or wrote text in the wrong encoding, usually a Windows code page such as cp932 in place of UTF-8. It fails as soon as a character outside that page turns up. For Python, set `PYTHONUTF8=1` in the entry.
resource-locked = Another process holds a file, database or browser profile that the server needs.
    .remedy = Close the other one, or give each copy its own profile or data folder.
    .explain = The server found what it needs, but another process has it locked. That is often the same server under another client. Close that one, or give each its own profile or data folder.
not-writable = The server cannot write where it keeps its files.
    .remedy = Give it a writable working folder or a full path for its data, and check the free space.
    .explain = The server tried to create a file or folder in a place that is read-only, forbidden or full. Some clients start servers in the root folder or their own, so a relative path lands there. Set a working folder or a full path in the entry.
not-writable--no-folder = The server can read, but cannot save: the folder `{ $folder }` does not exist.
    .remedy = Create that folder, or correct the path in the entry.
folder-missing = The server cannot serve `{ $folder }`, which does not exist.
    .remedy = Correct that path in the entry, or connect the drive that holds it.
    .explain = The entry names several folders, and one of them is not there. The server starts with the others, so every call about that folder fails.
output-schema-mismatch--reported = The server's own check rejected its answer for not fitting the tool's output schema.
    .remedy = Update the server, or report this to its author.
call-timeout = `{ $tool }` did not answer in { $waited } s.
    .remedy = Try a longer `--wait`; if it never answers, a program that it starts may be waiting for input.
    .explain = The call got no answer in time, so it proves nothing either way. The tool may just be slow. If it never answers, a program that it starts may be waiting on a prompt, or on the input that it inherited from the server.
call-timeout--inner = The server gave up waiting for what is behind it.
    .remedy = Probe again; if it repeats, try that program or service by itself.
call-error = `{ $tool }` gave an error that shows no fault in the wiring.
    .remedy = Read the error, and choose a call that should succeed.
    .explain = The call did not give a good answer, and Trilight does not know the cause, so the light is neither green nor red. It is red only when the answer lacks the text that you expect, or is one that a recipe knows as a failure. Read the evidence, or choose another call.
call-error--missing-file = The call failed on a file that does not exist.
    .remedy = Check that path, or choose a call with one that exists.
call-error--session = The remote server no longer knows the session that this bridge uses.
    .remedy = Restart the bridge, so that it opens a new session.
call-error--unexpected = The answer of `{ $tool }` lacks the expected text `{ $expected }`.
    .remedy = Read the answer; if it is right, choose a call with other expected text.
call-error--hollow = `{ $tool }` answered as it does when the program behind it has failed.
    .remedy = Run that program in a terminal to see its own error.
call-error--doubtful = The answer of `{ $tool }` holds an error, which may be its own or a quotation.
    .remedy = If the answer is right, save the call with text to expect.
call-error--empty = `{ $tool }` gave an empty answer, which proves nothing.
    .remedy = Choose a call that returns something.
call-error--swallowed = `{ $tool }` answered, but a program or service that it tried did not work.
    .remedy = The server may have hidden the error, or that part may be optional. If the answer is right, save the call with text to expect.
call-error--stderr = `{ $tool }` answered, but the server logged a fault meanwhile.
    .remedy = Check whether the tools that you use depend on what failed.
bad-arguments = The server rejected the arguments of the call to `{ $tool }`.
    .remedy = Choose a call with arguments that it accepts: `--call TOOL --args JSON --save`.
    .explain = The server objected to the call itself, so nothing behind it was tried. That is no fault of the server. Choose a call with arguments that it accepts.
bad-arguments--tool-gone = The server does not list the chosen tool `{ $tool }`.
    .remedy = Choose one of the tools that `--verbose` lists.
no-safe-call = None of the server's tools is known to be safe to call unasked.
    .remedy = `--verbose` lists the tools. Choose a harmless one: `--call TOOL --args JSON --save`.
    .explain = Trilight calls a tool unasked only when a recipe or the tool's own hints show that it is free and harmless. This server has none, or its call needs your permission. Choose a call, or allow the recipe's with `--allow`.
no-safe-call--remote = `{ $tool }` would prove this server, but it calls a remote service.
    .remedy = Allow it with `--allow remote`; it may count against your quota.
no-safe-call--browser = `{ $tool }` would prove this server, but it opens a browser.
    .remedy = Allow it with `--allow browser`.
no-safe-call--model = `{ $tool }` would prove this server, but it runs a model.
    .remedy = If you accept the cost, choose it yourself with `--call`.
upstream-rate-limit = The service behind the server was reached, but is limiting the rate of calls.
    .remedy = Wait, then try again.
    .explain = The upstream service answered that there were too many requests. That proves the wiring, so the call passes, but your own calls fail until the limit lifts.
upstream-quota = The service behind the server was reached, but its quota or credit is used up.
    .remedy = Check the account's plan and billing, or wait for the quota to renew.
    .explain = The upstream service answered that the account's quota or credit is used up. That proves the wiring, so the call passes, but your own calls fail until it is renewed.
upstream-auth = The service behind the server was reached, but it rejects the credentials.
    .remedy = Renew the key or sign in again, and check its permissions.
    .explain = The upstream service rejected the key or password. That proves the wiring, so the call passes, but your own calls fail until you renew it. A key that the entry leaves empty or unexpanded fails instead.
upstream-error = The service behind the server was reached, but it has a fault of its own.
    .remedy = Try again later, and look at the service's status page.
    .explain = The upstream service answered with a server error, such as HTTP 503. The wiring works, and there is probably nothing to mend on this machine. Try again later.

## trilight explain

help-explain = Explain a finding's code, or list the codes
    .examples = trilight explain inner-program-missing
help-explain-code = A code from a report
explain-examples = Output that shows it:
explain-unknown = There is no code `{ $name }`. `trilight explain` lists them all.
