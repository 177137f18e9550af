// Preloaded into a compiler or a server, so that it says what it has used: when asked, and when it exits.
const fs = require("node:fs");

function usage() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { cpu: (userCPUTime + systemCPUTime) / 1000, memory: maxRSS * 1024 };
}

if (process.send) process.on("message", () => process.send(usage()));
else process.on("exit", () => fs.writeSync(3, JSON.stringify(usage())));
