import js from "@eslint/js";

const MARKUP_FROM_TEXT = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html", "write"];

export default [
  js.configs.recommended,
  {
    rules: {
      // The type check knows the browser's globals, and reports any other.
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP_FROM_TEXT.map((property) => ({
          property,
          message: "A tape's text must stay text. Build elements with dom.js.",
        })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: [
            "ExportDefaultDeclaration",
            "ExportAllDeclaration",
            "ExportSpecifier",
            "ImportDefaultSpecifier",
            "ImportNamespaceSpecifier",
            "ImportExpression",
          ].join(", "),
          message: "Modules.java links named imports and exported declarations only.",
        },
      ],
    },
  },
];
