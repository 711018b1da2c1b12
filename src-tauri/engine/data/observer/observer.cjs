// Trilight preloads this into a Node.js server during a probe, to learn which programs it starts and which addresses it
// reaches. It notes names, ports and statuses in the file `events` beside it; `events.rs` has the format.
"use strict";

const childProcess = require("child_process");
const { errorMonitor } = require("events");
const fs = require("fs");
const net = require("net");
const path = require("path");

const EVENTS = path.join(__dirname, "events");
const SCRIPT = process.platform === "win32" ? __filename.replace(/\\/g, "/") : __filename;
const MOST_ATTEMPTS = 5000;
const SHELLS = ["sh", "bash", "dash", "zsh", "cmd"];
const SHELL_WORDS = ["cd", "exec", "export", "set", "echo", "test", "[", ".", "source", "exit", "dir", "type", "chcp"];
const START_FAULTS = { ENOENT: "not-found", EACCES: "not-executable", ENOEXEC: "not-executable" };
const CONNECT_FAULTS = {
  ECONNREFUSED: "refused",
  ENOENT: "refused",
  ENOTFOUND: "unknown-host",
  EAI_AGAIN: "unknown-host",
  EAI_FAIL: "unknown-host",
};

const { appendFileSync } = fs;
const thread = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
let attempts = 0;
let hasHandedOver = false;

/** Nothing that goes wrong here may reach the server. */
function quietly(work) {
  return (...args) => {
    try {
      return work(...args);
    } catch {
      return undefined;
    }
  };
}

const write = quietly((...fields) => {
  const line = fields.map((field) => String(field).replace(/\s/g, " ").slice(0, 300)).join("\t");
  appendFileSync(EVENTS, `${line}\n`);
});

/** Notes that an attempt begins, and returns the function that notes how it goes. */
function begin(kind, target) {
  if (hasHandedOver || ++attempts > MOST_ATTEMPTS) return () => {};
  const id = `${thread}-${attempts}`;
  write(id, kind, target);
  return (...news) => write(id, ...news);
}

/** Calls `before(self, args)` ahead of a function. What that returns is called with the result, or with the error. */
function around(owner, name, before) {
  const prepare = quietly(before);
  owner[name] = new Proxy(owner[name], {
    apply(original, self, args) {
      const after = quietly(prepare(self, args) || (() => {}));
      try {
        const result = Reflect.apply(original, self, args);
        after(undefined, result);
        return result;
      } catch (error) {
        after(error);
        throw error;
      }
    },
  });
}

// The option is spelt with `=` where the variable had a value before, so that even an empty one comes back.
function withObserver(options) {
  return options === undefined ? `--require "${SCRIPT}"` : `--require="${SCRIPT}" ${options}`;
}

function removeTraces() {
  delete require.cache[__filename];
  const options = process.env.NODE_OPTIONS;
  if (options === withObserver(undefined)) {
    delete process.env.NODE_OPTIONS;
  } else if (options !== undefined) {
    process.env.NODE_OPTIONS = options.replace(withObserver(""), "").replace(withObserver(undefined), "");
  }
}

function stem(file) {
  return path
    .basename(file)
    .toLowerCase()
    .replace(/\.exe$/, "");
}

function findProgram(name, env, cwd) {
  const key = Object.keys(env).find((each) => each.toUpperCase() === "PATH");
  const folders = /[\\/]/.test(name) ? [""] : (env[key] || "").split(path.delimiter);
  const extensions = process.platform === "win32" ? [".exe", ".com", ".cmd", ".bat", ""] : [""];
  const files = folders.flatMap((folder) => extensions.map((end) => path.resolve(cwd || "", folder, name + end)));
  return files.find(quietly((file) => fs.statSync(file).isFile()));
}

/** The programs that a shell's line names, without their arguments. */
function programsIn(line) {
  const programs = [];
  let isProgram = true;
  for (const word of line.match(/(?:"[^"]*"|'[^']*'|[<>]&|[\\^][&|;]|[^\s"'&|;])+|[&|;\n]/g) || []) {
    if (/^[&|;\n]$/.test(word)) {
      isProgram = true;
    } else if (isProgram && !word.includes("=") && word !== "exec") {
      programs.push(word.replace(/["'^]/g, ""));
      isProgram = false;
    }
  }
  return programs.filter((name) => !SHELL_WORDS.includes(name) && !/[$`%(){}]/.test(name));
}

/** The line that these arguments give to a shell, if they do. */
function shellLine(file, args) {
  const flag = args.findIndex((arg) => /^(-[a-z]*c|\/c)$/i.test(arg));
  if (!SHELLS.includes(stem(file)) || flag < 0) return undefined;
  if (stem(file) !== "cmd") return args[flag + 1];
  const line = args.slice(flag + 1).join(" ");
  return args.some((arg) => /^\/s$/i.test(arg)) ? line.replace(/^"(.*)"$/s, "$1") : line;
}

/** Follows one start of a program: `line` is set where a shell starts it. */
function watchProgram({ file, args, line, env, cwd }) {
  const words = line === undefined ? [file, ...args] : line.trim().split(/\s+/);
  // Asking where a program is says whether it is missing, but does not run it.
  const sought = /^(which|where|command -v) ([\w.-]+)( |$)/.exec([stem(words[0]), ...words.slice(1, 3)].join(" "));
  const programs = sought ? [sought[2]] : line === undefined ? [file] : programsIn(line);
  if (programs.length === 0) return undefined;
  const note = begin("program", programs[0]);
  const isIndirect = sought || line !== undefined;
  return {
    started: () => isIndirect || note("started"),
    failed({ code }) {
      const needsShell = code === "EINVAL" && /\.(cmd|bat)$/i.test(file);
      const fault = needsShell ? "needs-shell" : START_FAULTS[code];
      note(fault && !isIndirect ? fault : "void");
    },
    exited(status) {
      // cmd.exe has no exit status of its own for a missing program.
      const mayBeMissing = isIndirect && (sought || status === 127 || process.platform === "win32") && status !== 0;
      const missing = mayBeMissing && programs.find((name) => !findProgram(name, env, cwd));
      if (missing || sought) note("void");
      else note("exited", status === null ? -1 : status);
      if (missing) begin("program", missing)("not-found");
    },
  };
}

function runsOnNode({ file, line, env, cwd }) {
  const name = line === undefined ? file : programsIn(line).pop();
  if (stem(name) === "node") return true;
  const head = Buffer.alloc(2048);
  const descriptor = fs.openSync(findProgram(name, env, cwd), "r");
  const text = head.toString("latin1", 0, fs.readSync(descriptor, head, 0, head.length, 0));
  fs.closeSync(descriptor);
  const isWrapper = /^(#!.*sh\b|@)/.test(text);
  return /\bnode\b/.test(isWrapper ? text : (/^#!.*/.exec(text) || [""])[0]);
}

/** A child that gets this process's stdin and stdout is the real server, as under npx or tsx. */
function isServer(stdio) {
  const inherits = (entry, descriptor) => entry === "inherit" || entry === descriptor || entry?.fd === descriptor;
  return stdio === "inherit" || (Array.isArray(stdio) && inherits(stdio[0], 0) && inherits(stdio[1], 1));
}

function watchChildren() {
  around(childProcess.ChildProcess.prototype, "spawn", (child, [options]) => {
    const pairs = options.envPairs.map((pair) => /^(.[^=]*)=(.*)$/s.exec(pair).slice(1));
    const [, ...args] = options.args;
    const { file, cwd } = options;
    const launch = { file, args, line: shellLine(file, args), env: Object.fromEntries(pairs), cwd };
    if (isServer(options.stdio)) {
      // What a launcher does from here on, such as looking for its own updates, is not the server's doing.
      hasHandedOver = true;
      if (!quietly(runsOnNode)(launch)) return write("handed-over");
      launch.env.NODE_OPTIONS = withObserver(launch.env.NODE_OPTIONS);
      options.envPairs = Object.entries(launch.env).map((pair) => pair.join("="));
      return undefined;
    }
    const program = watchProgram(launch);
    child.once(errorMonitor, (error) => child.pid || quietly(program?.failed)(error));
    child.once("exit", quietly(program?.exited));
    return (error) => (error ? program.failed(error) : child.pid && program.started());
  });

  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    around(childProcess, name, (_, [file, ...rest]) => {
      const args = rest.find(Array.isArray) || [];
      const options = rest.find((each) => each && !Array.isArray(each)) || {};
      if (isServer(options.stdio)) return write("handed-over");
      const line = name === "execSync" || options.shell ? [file, ...args].join(" ") : shellLine(file, args);
      const program = watchProgram({ file, args, line, env: options.env || process.env, cwd: options.cwd });
      return (thrown, result) => {
        const ended = thrown || (name === "spawnSync" ? result : { pid: true, status: 0 });
        return ended.pid ? program.exited(ended.status) : program.failed(ended.error || ended);
      };
    });
  }
}

function addressOf(host, port) {
  return /^[^[].*:|^:/.test(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

function watchSockets() {
  around(net.Socket.prototype, "connect", (socket, args) => {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    let options = first;
    if (typeof first !== "object") {
      options = isNaN(first) ? { path: first } : { port: first, host: typeof second === "string" && second };
    }
    const note = begin("address", options.path || addressOf(options.host || "localhost", options.port));
    let isConnected = false;
    socket.once("connect", () => {
      isConnected = true;
      note("connected");
    });
    const failed = ({ code = "" }) => {
      if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) note("untrusted");
      else if (!isConnected) note(CONNECT_FAULTS[code] || "unreachable");
      else if (socket.bytesRead === 0) note("no-reply");
    };
    socket.once(errorMonitor, quietly(failed));
  });
}

/** Node.js forgets a channel that nobody holds. */
const channels = [];

function watchRequests() {
  const diagnostics = require("diagnostics_channel");
  const on = (name, listener) => {
    const channel = diagnostics.channel(name);
    channel.subscribe(quietly(listener));
    channels.push(channel);
  };
  const unanswered = new WeakMap();
  const start = (request, origin) => {
    const { hostname, port, protocol } = new URL(origin);
    unanswered.set(request, begin("address", `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`));
  };
  const end = (request, ...news) => {
    unanswered.get(request)(...news);
    unanswered.delete(request);
  };

  on("undici:request:create", ({ request }) => start(request, request.origin));
  on("undici:request:headers", ({ request, response }) => end(request, "status", response.statusCode));
  on("undici:request:error", ({ request }) => end(request, "no-reply"));
  on("http.client.request.start", ({ request }) => {
    start(request, `${request.protocol}//${request.getHeader("host") || request.host}`);
    request.once(
      errorMonitor,
      quietly(() => end(request, "no-reply")),
    );
  });
  on("http.client.response.finish", ({ request, response }) => end(request, "status", response.statusCode));
}

removeTraces();
[watchChildren, watchSockets, watchRequests].forEach((watch) => quietly(watch)());
write("loaded");
