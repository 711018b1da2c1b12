// Lays out two npm packages for `npm pack`: the launcher, and the program for this system.
// Run from the repository's root: node packaging/npm/lay-out.mjs FOLDER VERSION PROGRAM
import fs from "node:fs";
import path from "node:path";

// The release workflow builds on each of these.
const SYSTEMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];

const [output, version, program] = process.argv.slice(2);
const system = `${process.platform}-${process.arch}`;
if (!SYSTEMS.includes(system)) throw new Error(`The launcher has no package for ${system}.`);

function layOut(name, manifest, files) {
  const folder = path.join(output, name);
  fs.mkdirSync(folder, { recursive: true });
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT", ...files]) {
    fs.copyFileSync(file, path.join(folder, path.basename(file)));
  }
  const whole = { ...manifest, version, license: "MIT OR Apache-2.0" };
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify(whole, null, 2) + "\n");
}

const launcher = {
  name: "trilight",
  description: "A health check for MCP servers: launch, tools and one real call, proven apart",
  bin: { trilight: "trilight.cjs" },
  engines: { node: ">=18" },
  optionalDependencies: Object.fromEntries(SYSTEMS.map((each) => [`@trilight/${each}`, version])),
};
const native = {
  name: `@trilight/${system}`,
  description: `The trilight program for ${system}`,
  os: [process.platform],
  cpu: [process.arch],
  libc: process.platform === "linux" ? ["glibc"] : undefined,
  preferUnplugged: true,
};
layOut("launcher", launcher, ["packaging/npm/trilight.cjs", "packaging/README.md"]);
layOut("native", native, [program, "LICENSE-THIRD-PARTY"]);
