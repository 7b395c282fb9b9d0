import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

const ENGINE_OR_LANGUAGE = "/^(duckdb|kusto|splunk|simulator|kql|spl|sql)$/";
const NAMING = ":matches([name=/^(engine|language)$/], [property.name=/^(engine|language)$/])";
const NAMED = `:matches(${NAMING}, ChainExpression:has(${NAMING}))`;
const message =
  "Ask `capabilitiesOf` or `dialectOf`, so that a new engine or language needs no edit here.";
const NO_COMPARING_BY_NAME = [
  `BinaryExpression[right.value=${ENGINE_OR_LANGUAGE}] > ${NAMED}.left`,
  `SwitchStatement:has(SwitchCase[test.value=${ENGINE_OR_LANGUAGE}]) > ${NAMED}.discriminant`,
].map((selector) => ({ selector, message }));

export default defineConfig(
  { ignores: ["dist", "tests/fixtures", "python", "**/.groundseal"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: {
      globals: { process: "readonly", fetch: "readonly", module: "writable", URL: "readonly" },
    },
  },
  {
    files: ["tests/**/*.ts", "vitest.config.ts"],
    extends: [tseslint.configs.recommended],
    rules: {
      "@typescript-eslint/no-explicit-any": "off",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: ["tests/**", "vitest.config.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    // One program for each project is built much faster than an editor's service opens each file.
    languageOptions: {
      parserOptions: { project: ["tsconfig.json", "console/page/tsconfig.json"] },
    },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ["{core,cli,console,mcp,activities,workflows,temporal}/**/*.{ts,tsx}"],
    ignores: ["core/environments/**"],
    rules: { "no-restricted-syntax": ["error", ...NO_COMPARING_BY_NAME] },
  },
);
