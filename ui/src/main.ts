import { mount } from "svelte";
import "./styles/theme.css";
import "./styles/base.css";
import App from "./App.svelte";
import { words } from "./engine/commands";
import { follow } from "./engine/live.svelte";
import { speak } from "./words.svelte";

Promise.all([words().then(speak), follow()]).then(
  () => mount(App, { target: document.body }),
  (error: unknown) => document.body.append(String(error)),
);
