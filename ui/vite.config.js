import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

// The program embeds exactly three files under these names; see src-tauri/desktop/page.rs.
export default defineConfig({
  plugins: [svelte({ configFile: false })],
  build: {
    target: ["safari16", "chrome110"],
    modulePreload: false,
    cssCodeSplit: false,
    rolldownOptions: { output: { entryFileNames: "app.js", assetFileNames: "app[extname]" } },
  },
});
