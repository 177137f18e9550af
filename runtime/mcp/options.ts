// The options that `createServer` adds to a registry's.

import {
  SUPPORTED_PROTOCOL_VERSIONS,
  type AuthInfo,
  type Implementation,
  type McpServer,
  type McpServerOptions,
  type ServerCapabilities,
} from "@modelcontextprotocol/server";
import type { Icon } from "../base/descriptor.js";
import type { Eventually } from "../base/eventually.js";
import { isRecord } from "../base/json.js";
import {
  checkOptions,
  FUNCTION,
  listOf,
  oneOf,
  refuseOtherOptions,
  STRING,
  STRINGS,
  type Checks,
} from "../base/options.js";
import { iconSchema } from "../define/metadata.js";
import { REGISTRY_CHECKS, type RegistryOptions } from "../registry/options.js";
import type { AuthOptions } from "./http/auth.js";
import { isOrigin } from "./http/origins.js";
import { CURRENT_REVISION } from "./revisions.js";
import { CONFIRM_KEY } from "./tickets.js";

export type MakeLocals<Locals> = (from: {
  authInfo: AuthInfo | undefined;
  request: Request | undefined;
}) => Eventually<Locals>;

export type SdkOptions = Omit<McpServerOptions, "instructions" | "maxToolInputElements">;

export interface ServingOptions<Locals = unknown> extends SdkOptions {
  name: string;
  version: string;
  /** The name that people see. */
  title?: string | undefined;
  description?: string | undefined;
  icons?: readonly Icon[] | undefined;
  websiteUrl?: string | undefined;
  /** Tells a model how to use the server as a whole. */
  instructions?: string | undefined;
  /** Makes the application's own values for one request. Over stdio it gets neither field. */
  locals?: MakeLocals<Locals> | undefined;
  /** Adds prompts and resources. It runs for each HTTP request, and once for a stdio connection. */
  extend?: ((server: McpServer) => unknown) | undefined;
  /** Makes `serveHttp` and `fetch` an OAuth resource server. */
  auth?: AuthOptions | undefined;
  /** The web pages that may call the server, beside those on loopback and `auth.resource`'s. */
  allowedOrigins?: readonly string[] | undefined;
  /** In bytes. By default 4 MiB. */
  maxRequestBodySize?: number | undefined;
  /** Signs the questions of `confirm`. Instances that share an address must share it too. */
  confirmKey?: string | undefined;
}

export interface Settings {
  readonly info: Implementation;
  readonly sdk: McpServerOptions;
  readonly own: ServingOptions;
  readonly onError: RegistryOptions["onError"];
  readonly timeoutMs: number;
}

const REVISIONS: unknown[] = [CURRENT_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS];

const isRevision = (value: unknown): boolean => REVISIONS.includes(value);
const isText = (value: unknown): boolean => typeof value === "string";

const OBJECT = [isRecord, "an object"] as const;

const INFO_CHECKS: Checks = {
  name: STRING,
  version: STRING,
  title: STRING,
  description: STRING,
  icons: listOf((icon) => iconSchema().safeParse(icon).success, 'icons, each with a "src"'),
  websiteUrl: [(url: string) => isText(url) && URL.canParse(url), "an absolute URL"],
};

const SDK_CHECKS: Checks = {
  instructions: STRING,
  capabilities: [
    (given: ServerCapabilities) => isRecord(given) && !given.tools?.listChanged,
    'an object without "tools.listChanged", since the tools never change',
  ],
  cacheHints: OBJECT,
  inputRequired: OBJECT,
  requestState: [
    (given: unknown) => isRecord(given) && ["function", "undefined"].includes(typeof given.verify),
    'an object whose "verify" is a function',
  ],
  jsonSchemaValidator: OBJECT,
  logger: OBJECT,
  extensions: listOf(isRecord, "the SDK's extensions"),
  supportedProtocolVersions: [
    (list: unknown) => Array.isArray(list) && list.length > 0 && list.every(isRevision),
    `a list of one or more of ${REVISIONS.join(", ")}`,
  ],
  debouncedNotificationMethods: STRINGS,
  enforceStrictCapabilities: oneOf(true, false),
  openTelemetry: oneOf(true, false),
};

const OWN_CHECKS: Checks = {
  locals: FUNCTION,
  extend: FUNCTION,
  auth: OBJECT,
  allowedOrigins: listOf(isOrigin, 'origins such as "https://app.example", with no path or "*"'),
  maxRequestBodySize: [
    (size: number) => Number.isSafeInteger(size) && size > 0,
    "a whole number of bytes above 0",
  ],
  confirmKey: CONFIRM_KEY,
};

/** The options that have a check, checked. */
function take<Part>(options: object, checks: Checks): Part {
  checkOptions(options, checks);
  const given = Object.keys(checks).map((name) => [name, Reflect.get(options, name)]);
  return Object.fromEntries(given.filter(([, value]) => value !== undefined)) as Part;
}

export function settingsOf(options: ServingOptions & RegistryOptions): Settings {
  const known = { ...INFO_CHECKS, ...OWN_CHECKS, ...REGISTRY_CHECKS, ...SDK_CHECKS };
  refuseOtherOptions(options, Object.keys(known), "createServer");
  const info = take<Implementation>(options, INFO_CHECKS);
  // A client refuses a server that lacks either.
  for (const name of ["name", "version"]) {
    if (!(name in info)) throw new TypeError(`The option "${name}" must be a string.`);
  }
  const sdk = take<McpServerOptions>(options, SDK_CHECKS);
  sdk.capabilities = { logging: {}, ...sdk.capabilities, tools: { listChanged: false } };
  if (options.visible && sdk.cacheHints) {
    // One user's list must not reach another through a shared cache.
    const listHint = { ...sdk.cacheHints["tools/list"], cacheScope: "private" as const };
    sdk.cacheHints = { ...sdk.cacheHints, "tools/list": listHint };
  }
  const { onError, timeoutMs = Infinity } = options;
  return { info, sdk, own: take(options, OWN_CHECKS), onError, timeoutMs };
}
