// Runs the MCP conformance suite's scenarios for tools, prompts and resources against examples/conformance.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { buildExample } from "./build-example.mjs";

if (parseInt(process.versions.node) < 22) {
  console.error(`The conformance suite needs Node 22 or later, and this is ${process.version}.`);
  process.exit(1);
}

const NEED_A_SESSION = ["tools-call-sampling", "tools-call-elicitation"];
/** They too need a session, and are no part of what toolshape serves. */
const SUBSCRIPTIONS = /subscribe$/;
const suite = (...args) =>
  spawnSync(process.execPath, ["node_modules/.bin/conformance", ...args], { encoding: "utf8" });

const listed = suite("list").stdout.match(/(?<=- )(?:tools|prompts|resources)-[\w-]+/g);
const scenarios = [
  "server-initialize",
  "ping",
  ...listed.filter((name) => !SUBSCRIPTIONS.test(name)),
  "completion-complete",
  "json-schema-2020-12",
  "dns-rebinding-protection",
];
const server = spawn(process.execPath, [`${buildExample("conformance")}/server.js`], {
  stdio: ["ignore", "pipe", "inherit"],
});
const urls = JSON.parse(await once(server.stdout, "data"));

const tally = { passed: 0, failed: 0 };
for (const [mode, url] of Object.entries(urls)) {
  for (const scenario of scenarios) {
    if (mode === "stateless" && NEED_A_SESSION.includes(scenario)) continue;
    const { status, stdout, stderr } = suite("server", "--url", url, "--scenario", scenario);
    tally[status === 0 ? "passed" : "failed"]++;
    console.log(
      status === 0
        ? `ok   ${scenario} (${mode})`
        : `FAIL ${scenario} (${mode})\n${stdout}${stderr}`,
    );
  }
}
server.kill();
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exitCode = tally.failed > 0 ? 1 : 0;
