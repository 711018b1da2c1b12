import assert from "node:assert/strict";
import { test } from "node:test";
import { watchHeartbeat } from "../src/server/heartbeat.ts";

test("a window is reported when it falls silent and when it returns, and not once unwatched", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const changes = [];
  let answer;
  const unwatch = watchHeartbeat(
    () => new Promise((resolve) => (answer = resolve)),
    (answering) => changes.push(answering),
  );
  const answerAfter = async (milliseconds) => {
    t.mock.timers.tick(milliseconds);
    await answer();
    t.mock.timers.tick(5000);
  };

  await answerAfter(19_000);
  await answerAfter(19_000);
  assert.deepEqual(changes, []);
  await answerAfter(60_000);
  assert.deepEqual(changes, [false, true]);
  unwatch();
  await answerAfter(60_000);
  assert.deepEqual(changes, [false, true]);
});
