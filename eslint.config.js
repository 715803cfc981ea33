import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "target", "test-results"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    // TypeScript already checks names, in JavaScript too.
    rules: { "no-undef": "off" },
  },
  { files: ["www/needs.js"], rules: { "no-var": "off" } },
);
