import { mount } from "svelte";
import "./styles/theme.css";
import "./styles/base.css";
import App from "./App.svelte";
import { words } from "./engine/commands";
import { follow } from "./engine/live.svelte";
import { speak } from "./words.svelte";

// The web view's own menu is a browser's: Back, Reload, Print. It is of use only on text.
document.addEventListener("contextmenu", (event) => {
  const inField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!inField && getSelection()?.isCollapsed) event.preventDefault();
});

Promise.all([words().then(speak), follow()]).then(
  () => mount(App, { target: document.body }),
  (error: unknown) => document.body.append(String(error)),
);
