import { App } from "./app.js";
import { Desktop } from "./desktop.js";

export { App, PROGRAM } from "./app.js";
export { published } from "./published.js";
export { Registry } from "./registry.js";
export { transcribedCall } from "./transcript.js";
export { until } from "./wait.js";

/** A scratch desktop that ends with the test. */
export async function scratchDesktop(test, options) {
  const desktop = await Desktop.start(options);
  test.after(() => desktop.stop());
  return desktop;
}

/** Registers servers with Claude Code, opens the window and starts monitoring. */
export async function monitoring(desktop, mcpServers) {
  desktop.write(".claude.json", { mcpServers });
  const app = await App.open(desktop);
  await app.click("Start monitoring");
  await app.find('[role="listbox"]', "Servers");
  return app;
}

export const tool = (name, rest = {}) => ({ name, inputSchema: { type: "object", properties: {} }, ...rest });
