#!/usr/bin/env node
// Starts the program from the package for this system, which npm chose among the optional dependencies.
const { spawn } = require("node:child_process");
const path = require("node:path");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
// What npx tells the program that it runs. A server's own npx would read the first three as its flags.
const SET_BY_NPX = [
  /^npm_config_(package|call|yes|local_prefix|user_agent)$/i,
  /^npm_(command|execpath|node_execpath|lifecycle_.*|package_.*)$/i,
  /^(INIT_CWD|NODE|COLOR)$/,
];

function findProgram() {
  const system = `${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "trilight.exe" : "trilight";
  try {
    return require.resolve(`@trilight/${system}/${file}`);
  } catch {
    console.error(`trilight: the package @trilight/${system} is not installed.`);
    console.error("Install again without --omit=optional. If this system has no such package, build with Cargo.");
    process.exit(2);
  }
}

// Servers inherit this. With npx's folders on PATH, a probe would find a command that the client cannot.
function environmentBeforeNpx() {
  const env = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (name.toUpperCase() === "PATH") {
      const folders = value.split(path.delimiter);
      const lastAdded = folders.findIndex((folder) => path.basename(folder) === "node-gyp-bin");
      env[name] = folders.slice(lastAdded + 1).join(path.delimiter);
    } else if (!SET_BY_NPX.some((pattern) => pattern.test(name))) {
      env[name] = value;
    }
  }
  return env;
}

const env = process.env.npm_command === "exec" ? environmentBeforeNpx() : process.env;
const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit", env });
for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));

child.on("error", (error) => {
  console.error(`trilight: ${error.message}`);
  process.exit(2);
});
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
