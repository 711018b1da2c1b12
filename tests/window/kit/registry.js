// An npm registry on loopback, with one package: the scripted server.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { SCRIPTED } from "./desktop.js";

const NAME = "sample-server";

export class Registry {
  /** The path of every request so far. */
  requests = [];
  #versions = {};

  static async start(test, desktop) {
    const self = Object.assign(new Registry(), { desktop });
    const server = createServer(({ url }, response) => self.#answer(url, response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    test.after(() => server.close().closeAllConnections());
    self.address = `http://127.0.0.1:${server.address().port}`;
    return self;
  }

  /** Makes `version` the latest. `marks` are such fields as `deprecated`. */
  async publish(version, marks = {}) {
    const manifest = { name: NAME, version, bin: { [NAME]: "server.cjs" } };
    this.desktop.write("../package/package.json", manifest);
    this.desktop.write("../package/server.cjs", `#!/usr/bin/env node\n${readFileSync(SCRIPTED)}`, 0o755);
    await this.desktop.run("tar", "-C", "..", "-czf", `../${version}.tgz`, "package");
    this.#versions[version] = { ...manifest, ...marks, dist: { tarball: `${this.address}/${version}.tgz` } };
  }

  /** The config entry that runs the package through npx, as the scripted server `name`. */
  entry(name) {
    return {
      command: join(dirname(process.execPath), "npx"),
      args: ["-y", NAME, this.desktop.scripted(name).args[1]],
      env: {
        PATH: this.desktop.env.PATH,
        npm_config_registry: this.address,
        npm_config_audit: "false",
        npm_config_update_notifier: "false",
      },
    };
  }

  #answer(path, response) {
    this.requests.push(path);
    const versions = this.#versions;
    if (path === `/${NAME}`) {
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ name: NAME, versions, "dist-tags": { latest: Object.keys(versions).at(-1) } }));
    } else if (path.slice(1).replace(/\.tgz$/, "") in versions) {
      response.end(readFileSync(join(this.desktop.root, path)));
    } else {
      response.writeHead(404).end();
    }
  }
}
