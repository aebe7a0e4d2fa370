import js from "@eslint/js";

export default [
  { ignores: ["build/", "build-*/", "**/node_modules/"] },
  js.configs.recommended,
  {
    rules: {
      // tsc knows each platform's globals, and reports the names that are not among them.
      "no-undef": "off",
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from a piece must stay text.",
        })),
      ],
    },
  },
];
