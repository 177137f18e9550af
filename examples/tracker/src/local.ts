// Starts the server beside a stand-in for an authorization server, which signs whatever it is asked.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { exportJWK, generateKeyPair, SignJWT } from "jose";

const RESOURCE_URL = "https://tracker.example/mcp";

export interface Local {
  url: string;
  tokenFor(user: string, scope: string, audience?: string): Promise<string>;
  stop(): void;
}

export async function startLocally(settings: Record<string, string> = {}): Promise<Local> {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  const jwks = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const issuer = http.createServer((_request, response) => response.end(jwks));
  await once(issuer.listen(0, "127.0.0.1"), "listening");
  const ISSUER_URL = `http://127.0.0.1:${(issuer.address() as AddressInfo).port}`;

  const env = {
    RESOURCE_URL,
    ISSUER_URL,
    JWKS_URL: ISSUER_URL,
    PORT: "0",
    DATABASE: "memory://",
    ...settings,
  };
  const main = fileURLToPath(new URL("main.js", import.meta.url));
  const server = spawn(process.execPath, [main], { env, stdio: ["ignore", "pipe", "inherit"] });
  const greeting = String(await once(server.stdout, "data"));
  server.stdout.pipe(process.stdout);

  return {
    url: greeting.replace("Listening on", "").trim(),
    tokenFor: (user, scope, audience = RESOURCE_URL) =>
      new SignJWT({ scope, sub: user, aud: audience, iss: ISSUER_URL })
        .setProtectedHeader({ alg: "ES256" })
        .setExpirationTime("1h")
        .sign(privateKey),
    stop() {
      server.kill();
      issuer.close();
    },
  };
}
