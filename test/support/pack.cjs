// Packs the package once. Every test of built behaviour uses this tarball, as a user would.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

module.exports = () => {
  // With a space, so that every test also covers a path that has one.
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "toolshape test-")));
  execFileSync("npm", ["pack", "--pack-destination", scratch], { stdio: "pipe" });
  fs.renameSync(
    path.join(scratch, fs.readdirSync(scratch)[0]),
    path.join(scratch, "toolshape.tgz"),
  );
  execFileSync("tar", ["-xzf", "toolshape.tgz"], { cwd: scratch });
  process.env.TOOLSHAPE_SCRATCH = scratch;
};
