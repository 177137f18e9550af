// `toolshape/register`: loading it makes the runtime add schemas to each source that it runs.

/* eslint-disable @typescript-eslint/no-require-imports -- each start loads only its runtime's code */
if (process.versions.bun) (require("./bun.js") as typeof import("./bun.js")).register();
else if (process.versions.deno) (require("./deno.js") as typeof import("./deno.js")).register();
else (require("./node.js") as typeof import("./node.js")).register();

export {};
