import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

const typesOnly = ["typescript", "typescript7/*"].map((name) => ({
  group: [name],
  allowTypeImports: true,
  message: "The compiler comes from the user's project. Import its types only.",
}));

/** Holds the one-way flow that docs/architecture.md describes. */
function forbid(files, ...groups) {
  const patterns = [...typesOnly, ...groups.map((regex) => ({ regex }))];
  return { files, rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] } };
}

/** The runtime's folders, in order. Each may import only those of the levels before its own. */
const LEVELS = [
  ["base"],
  ["schema"],
  ["zod"],
  ["source"],
  ["define"],
  ["call"],
  ["registry"],
  ["signature", "diff", "providers"],
  ["mcp", "ai", "search"],
];

/** The packages that a folder may load, besides Zod. */
const PACKAGES = {
  mcp: "@modelcontextprotocol/|node:",
  ai: "ai$",
  search: "(minisearch|porter2|stopword)$",
};

function runtimeFolder(folder, level) {
  const later = LEVELS.slice(level)
    .flat()
    .filter((each) => each !== folder);
  const packages = ["\\.", "zod(/|$)", PACKAGES[folder] ?? []].flat();
  return forbid(
    [`runtime/${folder}/**`],
    `^(\\.\\./)+(${later.join("|")}|transformer)/`,
    "^\\.\\./index\\.js$",
    `^(?!${packages.join("|")})`,
  );
}

export default tseslint.config(
  { ignores: ["dist", "**/out", "coverage", ".scratch", "test/fixtures", "test/formats"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  { files: ["test/**"], languageOptions: { globals: globals.jest } },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["runtime/**", "transformer/**"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  forbid(["runtime/**"], "^(?!\\.|zod(/|$))", "/transformer/"),
  LEVELS.flatMap((folders, level) => folders.map((folder) => runtimeFolder(folder, level))),
  {
    // What Zod marks as internal may change in any release, so one folder knows it.
    files: ["runtime/**"],
    ignores: ["runtime/zod/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...[
          "Identifier[name='_zod']",
          "Literal[value='_zod']",
          "MemberExpression[property.name=/^(_def|core)$/]",
          "ImportDeclaration[importKind!='type'][source.value=/^zod./]",
        ].map((selector) => ({ selector, message: "Zod's internals belong in runtime/zod." })),
      ],
    },
  },
  forbid(["transformer/**"], "/runtime/"),
  forbid(["transformer/model/**"], "^(?!\\./)"),
  forbid(["transformer/compiler/**"], "/(runtime|read|emit|hosts)/"),
  forbid(["transformer/read/**"], "/(runtime|emit|hosts)/", "/compiler/(classic|native)"),
  forbid(["transformer/emit/**"], "/(runtime|read|hosts|compiler)/"),
  forbid(["transformer/hosts/project/**"], "/runtime/", "jest"),
  // The commands show what the runtime would publish.
  forbid(["transformer/hosts/cli/**"]),
);
