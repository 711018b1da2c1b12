/** Where the bridge listens, and the registration that reaches it. */

import { z } from "zod";

export const ADDRESS = "127.0.0.1";
export const PATH = "/mcp";

/** A settings file can hold anything. An empty token means that none is required. */
export const Endpoint = z.object({
  port: z.int().min(1).max(65535),
  token: z.string().regex(/^[!-~]*$/),
});
export type Endpoint = z.infer<typeof Endpoint>;

export function urlOf(port: number): string {
  return `http://${ADDRESS}:${port}${PATH}`;
}

export function registrationOf({ port, token }: Endpoint): string {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  return JSON.stringify(
    { mcpServers: { "vscode-debug": { type: "http", url: urlOf(port), headers } } },
    null,
    2,
  );
}
