/** One call, as Claude Code writes it to a transcript. */
export function transcribedCall(server, name, msAgo, text) {
  const timestamp = new Date(Date.now() - msAgo).toISOString();
  const id = `toolu_${server}_${timestamp}`;
  const blocks = [
    { type: "tool_use", id, name: `mcp__${server}__${name}`, input: {} },
    { type: "tool_result", tool_use_id: id, content: text },
  ];
  return blocks
    .map((block) => `${JSON.stringify({ timestamp, sessionId: "s", message: { content: [block] } })}\n`)
    .join("");
}
