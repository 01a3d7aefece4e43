import { fileURLToPath } from "node:url";

import css from "@eslint/css";
import js from "@eslint/js";
import baseline from "eslint-plugin-baseline-js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import globals from "globals";

/** The page's layers. Each may import only those after it. */
export const LAYERS = [
  "main.js",
  "offline.js",
  "support.js",
  "socket.js",
  "views",
  "app.js",
  "learn",
  "players",
  "review",
  "coach",
  "study",
  "game",
  "storage",
  "play",
  "search",
  "bundle",
  "style",
  "rules",
  "runtime",
  "config.js",
];

/**
 * The oldest browsers that work are Safari 16.4, Chrome 111 and Firefox 121. They have all of this year's Baseline, and
 * each later feature that is allowed below. tsc holds the methods of the language's own objects to ES2023, which they have too.
 */
const BASELINE = 2022;
/** A browser that lacks one of these loses nothing that matters. */
const COSMETIC_PROPERTIES = [
  "accent-color",
  "forced-color-adjust",
  "resize",
  "scrollbar-gutter",
  "scrollbar-width",
  "text-size-adjust",
  "user-select",
];

const SCREENS = ["home", "play", "study", "learn", "players", "lab"];

const zones = [
  ...LAYERS.flatMap((layer, index) =>
    LAYERS.slice(0, index).map((above) => ({ target: layer, from: above, message: `${layer} lies below ${above}.` })),
  ),
  ...SCREENS.map((screen) => ({
    target: [
      "views/*.js",
      "views/board/**",
      ...SCREENS.filter((other) => other !== screen).map((other) => `views/${other}/**`),
    ],
    from: `views/${screen}`,
    message: "Screens meet through addresses and storage. What two of them share belongs in views/ itself.",
  })),
];

export default [
  { ignores: [".venv/", "build/", "dist/", "models/", "runs/", "test-results/"] },
  { ...js.configs.recommended, files: ["**/*.js"] },
  {
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names and moves come from users: draw them as text, with h().",
        })),
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "Property[key.name=dangerouslySetInnerHTML]", message: "Users' text must stay text." },
      ],
    },
  },
  {
    files: ["site_src/offline/**/*.js"],
    languageOptions: { globals: { ...globals.serviceworker, RELEASE: "readonly" } },
  },
  {
    files: ["tests/**", "benchmarks/**", "scripts/**", "eslint.config.js"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["site_src/js/**"],
    plugins: { "import-x": importX },
    settings: { "import-x/resolver-next": [createNodeResolver()] },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "import-x/no-restricted-paths": [
        "error",
        { basePath: fileURLToPath(new URL("site_src/js", import.meta.url)), zones },
      ],
    },
  },
  {
    files: ["site_src/**/*.js"],
    plugins: { "baseline-js": baseline },
    rules: {
      "baseline-js/use-baseline": [
        "error",
        {
          available: BASELINE,
          includeWebApis: { preset: "auto" },
          includeJsBuiltins: { preset: "auto" },
          ignoreFeatures: ["js-modules-workers", "print", "user-activation"],
        },
      ],
    },
  },
  {
    files: ["site_src/js/support.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script", globals: globals.es2015 },
    rules: { "no-var": "off" },
  },
  {
    files: ["site_src/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      "css/use-baseline": [
        "error",
        {
          available: BASELINE,
          allowAtRules: ["container"],
          allowFunctions: ["color-mix"],
          allowProperties: ["container-type", "outline", ...COSMETIC_PROPERTIES],
          allowSelectors: ["has"],
          allowUnits: ["cqw", "cqh"],
        },
      ],
      // The rule above does not look inside a variable's value.
      "no-restricted-syntax": [
        "error",
        { selector: "Raw[value=/light-dark/]", message: "Write var(--if-light, A) var(--if-dark, B)." },
      ],
    },
  },
];
