// Keeps what the window shows in step with the engine.
import { onChange } from "./commands";

let changes = $state(0);

export const follow = (): Promise<unknown> => onChange(() => changes++);

export interface Live<Value> {
  readonly value: Value | undefined;
  readonly error: string | undefined;
}

/**
 * The answer to a question, asked again whenever the engine or the question's own state changes.
 * The last answer stays until the next is there, so that nothing flickers.
 */
export function live<Value>(ask: () => Promise<Value>): Live<Value> {
  let answer: Live<Value> = $state.raw({ value: undefined, error: undefined });
  let [asked, answered] = [0, 0];
  $effect(() => {
    void changes;
    const turn = ++asked;
    const accept = (next: Live<Value>): void => {
      if (turn > answered) [answered, answer] = [turn, next];
    };
    ask().then(
      (value) => accept({ value, error: undefined }),
      (error: unknown) => accept({ value: answer.value, error: String(error) }),
    );
  });
  return {
    get value() {
      return answer.value;
    },
    get error() {
      return answer.error;
    },
  };
}
