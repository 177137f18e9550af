const fs = require("node:fs");

module.exports = () => fs.rmSync(process.env.TOOLSHAPE_SCRATCH, { recursive: true, force: true });
