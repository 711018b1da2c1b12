/**
 * Streamable HTTP, behind the guards that a server which runs code needs. It keeps no MCP
 * sessions, so any number of agents can connect, and none notices when another window takes over.
 */

import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { finished, Readable } from "node:stream";
import { hostHeaderValidation, originValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { ADDRESS, PATH } from "./endpoint";

const BODY_LIMIT_BYTES = 1024 * 1024;
const LOOPBACK_NAMES = [ADDRESS, "localhost", "[::1]"];

export function createRequestListener(
  factory: McpServerFactory,
  token: string,
  onerror: (error: Error) => void,
): RequestListener {
  const mcp = toNodeHandler(createMcpHandler(factory, { onerror }), { onerror });
  const allowHost = hostHeaderValidation(LOOPBACK_NAMES);
  const allowOrigin = originValidation(LOOPBACK_NAMES);

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const body = await readBody(request);
    if (body) {
      const { method, url, headers } = request;
      await mcp(Object.assign(Readable.from(body), { method, url, headers }), response);
    } else {
      refuse(response, 413, `The request is larger than ${BODY_LIMIT_BYTES} bytes.`);
    }
  };

  return (request, response) => {
    if (!allowHost(request, response) || !allowOrigin(request, response)) return;
    if (request.url?.replace(/\/?(\?.*)?$/, "") !== PATH) {
      refuse(response, 404, `Not found. The MCP endpoint is ${PATH}.`);
    } else if (token && !bears(request.headers.authorization, token)) {
      response.setHeader("WWW-Authenticate", 'Bearer realm="Debug Bridge"');
      refuse(response, 401, "Send the token from the setting debugBridge.token as a bearer token.");
    } else {
      serve(request, response).catch(onerror);
    }
  };
}

/**
 * The body, or nothing if it is over the limit. The SDK's own limit hangs up mid-upload, which a
 * client sees as a broken pipe in place of the reason.
 */
async function readBody(request: IncomingMessage): Promise<Buffer[] | undefined> {
  if (Number(request.headers["content-length"]) > BODY_LIMIT_BYTES) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > BODY_LIMIT_BYTES) return undefined;
    chunks.push(chunk);
  }
  return chunks;
}

function bears(authorization: string | undefined, token: string): boolean {
  const offered = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "";
  // Digests have one length, so the comparison's time gives nothing away.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(offered), digest(token));
}

/** Answers at once, and discards the rest of the upload before it lets the connection go. */
function refuse(response: ServerResponse, status: number, message: string): void {
  const body = JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32000, message } });
  response.writeHead(status, {
    "Content-Type": "application/json",
    "Content-Length": Buffer.byteLength(body),
  });
  response.write(body);
  finished(response.req.resume(), () => response.end());
}
