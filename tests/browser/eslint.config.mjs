// Patterns are relative to the repository's root, where scripts/lint-js runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    { rules: { curly: "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    { ignores: ["src/**"], languageOptions: { globals: globals.node } },
    { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
    {
        // These are joined into one script. tsc sees them together, and finds any undefined name.
        files: ["src/**/*.js"],
        languageOptions: { sourceType: "script", globals: globals.browser },
        rules: {
            "no-undef": "off",
            "no-unused-vars": ["error", { vars: "local" }],
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Names must stay text: use html() or svg().",
                })),
            ],
        },
    },
];
