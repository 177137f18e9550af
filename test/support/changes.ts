// Changes that a cache or a watcher easily misses. They are made in turn to one project, and each
// gives its tool a property with a new name.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tsconfig } from "./consumer.js";

const part = (name, key) => `export interface ${name} { ${key}?: 1 }\n`;
const vendor = (types) => ({ "node_modules/vendor/package.json": { name: "vendor", types } });
const aliases = (...files) => ({ "base.json": { compilerOptions: { paths: { aliased: files } } } });
const farFile = (app) => `../${path.basename(app.root)}-far/types.d.ts`;

/** Gives `Order` parts from a package, a path alias, a file outside the project and one inside. */
export function prepareForChanges(app, compilerOptions = {}) {
  return app.write({
    "tsconfig.json": tsconfig(compilerOptions, { extends: "./base.json" }),
    ...aliases("./lib/a.d.ts"),
    "lib/a.d.ts": part("Aliased", "first"),
    "lib/b.d.ts": part("Aliased", "byBase"),
    ...vendor("a.d.ts"),
    "node_modules/vendor/a.d.ts": part("Vendor", "vendor"),
    "node_modules/vendor/b.d.ts": part("Vendor", "byField"),
    [farFile(app)]: part("Far", "far"),
    "src/near.ts": part("Near", "near"),
    "src/barrel.ts": `import type { Aliased } from "aliased";
import type { Vendor } from "vendor";
import type { Far } from "../${farFile(app).replace(".d.ts", ".js")}";
import type { Near } from "./near.js";
export interface Order extends Aliased, Vendor, Far, Near { count: number }\n`,
  });
}

function replaceFar(app, key) {
  app.write({ [`${farFile(app)}~`]: part("Far", key) });
  fs.renameSync(app.path(`${farFile(app)}~`), app.path(farFile(app)));
}

/** By the name of the property that each one adds. */
export const CHANGES = {
  byEdit: (app) => app.write({ "src/near.ts": part("Near", "byEdit") }),
  byNewAmbientFile: (app) =>
    app.write({ "src/new/more.d.ts": "interface Extras { byNewAmbientFile?: 1 }" }),
  byField: (app) => app.write(vendor("b.d.ts")),
  byUpgrade: (app) => app.write({ "node_modules/vendor/b.d.ts": part("Vendor", "byUpgrade") }),
  byBase: (app) => app.write(aliases("./lib/new.d.ts", "./lib/b.d.ts")),
  byResolution: (app) => app.write({ "lib/new.d.ts": part("Aliased", "byResolution") }),
  byTwoAtomicSaves(app) {
    replaceFar(app, "between");
    replaceFar(app, "byTwoAtomicSaves");
  },
  async byRecreation(app) {
    app.remove("src/near.ts");
    await sleep(1500);
    app.write({ "src/near.ts": part("Near", "byRecreation") });
  },
};

/** `shows` waits until the watcher's result has a property. */
export async function expectWatched(app, watcher, shows, changes = Object.keys(CHANGES)) {
  try {
    await shows("first");
    for (const key of changes) {
      // So that no rebuild for the last change picks this one up by luck.
      await sleep(700);
      await CHANGES[key](app);
      await shows(key);
    }
  } finally {
    watcher.stop();
  }
}

/** For a watcher that runs the program. */
export const printedBy = (watcher) => (key) => watcher.until(new RegExp(`LISTED .*"${key}"`));
