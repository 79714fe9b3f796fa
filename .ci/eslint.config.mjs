// ESLint's recommended rules, for code that runs in a browser. `.ci/lint-js` installs these imports.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/site-packages/"] }, // a virtual environment inside the checkout
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
