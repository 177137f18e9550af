// In a new process: CPU time to the first answer, from before and after the libraries load.
const [root, route, json] = process.argv.slice(2);
const load = require("node:module").createRequire(`${root}/`);
const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
const start = cpuMs();
load("toolshape");
load("zod");
const librariesLoaded = cpuMs();

async function answer() {
  const tools = load("./out/index.js");
  if (route === "bare")
    return tools.tool0.execute(await tools.tool0.input.parseAsync(JSON.parse(json)));
  return (await load("toolshape").createRegistry({ tools }).call("tool0", JSON.parse(json)))
    .structuredContent;
}

answer().then((receipt) => {
  const end = cpuMs();
  if (receipt?.id !== JSON.parse(json).id) throw new Error("The call failed.");
  console.log(JSON.stringify({ all: end - start, tools: end - librariesLoaded }));
});
