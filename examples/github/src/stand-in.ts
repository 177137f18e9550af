// Just enough of GitHub's API, on loopback, for the example to run with no account.
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export async function startStandIn(token: string): Promise<{ url: string; close(): void }> {
  const issues: Record<string, unknown>[] = [];

  function answer(method: string | undefined, number: number, fields: object): unknown {
    if (method === "GET") return issues;
    if (method === "PATCH") return Object.assign(issues[number - 1] ?? {}, fields);
    issues.push({
      number: issues.length + 1,
      state: "open",
      node_id: "not for the model",
      ...fields,
    });
    return issues.at(-1);
  }

  const server = http.createServer(async (request, response) => {
    const route = /^\/repos\/[^/]+\/[^/]+\/issues(?:\/(\d+))?(?:\?|$)/.exec(request.url ?? "");
    const status = request.headers.authorization !== `token ${token}` ? 401 : route ? 200 : 404;
    console.log(`  (the stand-in got ${request.method} ${request.url}: ${status})`);
    const fields = JSON.parse((await text(request)) || "{}") as object;
    const body = status === 200 ? answer(request.method, Number(route?.[1]), fields) : {};
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close(),
  };
}
