import js from "@eslint/js";
import globals from "globals";

const declareReadonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));
const allowGlobals = (files, ...names) => ({
  files,
  languageOptions: { globals: declareReadonly(...names) },
});

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": ["error", { destructuring: "all" }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
    },
  },
  allowGlobals(["assets/js/ui/dash-bridge.js"], "React", "dash_clientside", "DashRenderer"),
  allowGlobals(["assets/js/standalone.js", "assets/js/ui/exports.js"], "Plotly"),
  allowGlobals(["benchmarks/*.js"], "probe"),
  allowGlobals(["tests/js/*.js"], "setImmediate"),
  {
    files: ["assets/js/**"],
    ignores: ["assets/js/render/plotly-internals.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression[property.name=/^_/]",
          message: "Plotly's private properties belong in render/plotly-internals.js.",
        },
      ],
    },
  },
];
