// What every installed copy must tell apart: a healthy server, and one that connects but whose call fails.

export const BROKEN = { answer: { run: "absent-inner-program" } };

export const EXPECTED_LIGHTS = { healthy: ["pass", "pass", "pass"], broken: ["pass", "pass", "fail"] };

/** Each server's three lights in the output of `trilight check --json`. */
export function lightsIn(report) {
  const lights = ({ launch, tools, call }) => [launch.state, tools.state, call.state];
  return Object.fromEntries(JSON.parse(report).servers.map(({ name, layers }) => [name, lights(layers)]));
}
