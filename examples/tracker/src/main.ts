import { openDatabase } from "./database.js";
import { serverFor } from "./server.js";
import { Tracker } from "./tracker.js";

function setting(name: string, fallback?: string): string {
  const value = process.env[name] ?? fallback;
  if (value === undefined) throw new Error(`Set the variable ${name}.`);
  return value;
}

const settings = {
  resource: setting("RESOURCE_URL"),
  issuer: { url: setting("ISSUER_URL"), jwksUrl: setting("JWKS_URL") },
  timeoutMs: Number(setting("TIMEOUT_MS", "30000")),
};
const db = await openDatabase(setting("DATABASE", "tracker-data"));
const address = { host: setting("HOST", "127.0.0.1"), port: Number(setting("PORT", "3000")) };
const { url, close } = await serverFor(new Tracker(db), settings).serveHttp(address);
console.log(`Listening on ${url}`);
process.once("SIGTERM", async () => {
  await close();
  await db.$client.close();
});
