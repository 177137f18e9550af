// In a new process: CPU time from before the first `require` to the first answer.
const [root, route, json] = process.argv.slice(2);
const load = require("node:module").createRequire(`${root}/`);
const start = process.cpuUsage();

async function answer() {
  const tools = load("./out/index.js");
  if (route === "bare")
    return tools.tool0.execute(await tools.tool0.input.parseAsync(JSON.parse(json)));
  return (await load("toolshape").createRegistry({ tools }).call("tool0", JSON.parse(json)))
    .content[0].text;
}

answer().then((text) => {
  const { user, system } = process.cpuUsage(start);
  if (text !== JSON.parse(json).id) throw new Error(text);
  console.log(JSON.stringify({ cpu: (user + system) / 1000 }));
});
