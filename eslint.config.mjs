import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error" } },
  {
    // These are joined into one page, so each uses the top-level names of the others. Only tsc sees
    // them together, and it reports the undefined ones.
    files: ["src/html/viewer/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // Tests hand functions to the browser.
  { files: ["test/**/*.mjs"], languageOptions: { globals: globals.browser } },
];
