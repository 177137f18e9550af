const { execFileSync } = require("node:child_process");

// Several times as fast as `fs.rmSync`, on a hundred thousand files.
module.exports = () => execFileSync("rm", ["-rf", process.env.TOOLSHAPE_SCRATCH]);
