import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "types"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["src/**", "example/**"], languageOptions: { globals: globals.node } },
];
