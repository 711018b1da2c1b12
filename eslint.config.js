import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["debug-bridge/", "target/", "ui/dist/", "ui/src/engine/types.ts"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs,cjs}"], languageOptions: { globals: globals.node } },
  { files: ["tests/window/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["ui/src/**/*.{ts,svelte}"],
    extends: [ts.configs.strict, svelte.configs.recommended],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["ui/src/**/*.{ts,svelte}"],
    ignores: ["ui/src/engine/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: ["@tauri-apps/*"], message: "Only engine/ talks to Tauri." }] },
      ],
    },
  },
);
