// Each format as the RFC that JSON Schema cites defines it. Zod's own are narrower than what they
// publish (uuid, email), wider (uri), something else (time), or edit the value (uri).

const LABEL = /^(?!-)[a-z\d-]{1,63}(?<!-)$/i;
const EMAIL_ATOM = /^[\w!#$%&'*+/=?^`{|}~-]+$/;
const OCTET = /^(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIME =
  /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3]):([0-5]\d))$/i;
const DURATION =
  /^P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const AFTER_SCHEME = /^(?:\/\/([^/?#]*))?([^#]*)(?:#([^#]*))?$/;
const AUTHORITY = /^(?:([^@]*)@)?(?:\[([^\]]*)\]|([^:@[\]]*))(?::\d*)?$/;
const NOT_URI_TEXT = /[^\w.~!$&'()*+,;=:@/?%-]|%(?![\da-f]{2})/i;
const BASE64 = /^[a-z\d+/]*={0,2}$/i;
const MINUTES_PER_DAY = 1440;

function isHostname(text: string): boolean {
  const name = text.replace(/\.$/, "");
  return name.length <= 253 && name.split(".").every((label) => LABEL.test(label));
}

function isEmail(text: string): boolean {
  const [local = "", domain = "", ...extra] = text.split("@", 3);
  const isDomain = domain.includes(".") && !domain.endsWith(".") && isHostname(domain);
  return extra.length === 0 && isDomain && local.split(".").every((atom) => EMAIL_ATOM.test(atom));
}

function isIpv4(text: string): boolean {
  const octets = text.split(".", 5);
  return octets.length === 4 && octets.every((octet) => OCTET.test(octet));
}

function isIpv6(text: string): boolean {
  const last = text.slice(text.lastIndexOf(":") + 1);
  const halves = (isIpv4(last) ? `${text.slice(0, -last.length)}0:0` : text).split("::", 3);
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":", 9)));
  const isComplete =
    halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

function isReference(text: string): boolean {
  // Checked first, since the pattern would backtrack on a second "#".
  if (text.indexOf("#") !== text.lastIndexOf("#")) return false;
  if (!SCHEME.test(text) && /^[^/?#:]*:/.test(text)) return false;
  const parts = AFTER_SCHEME.exec(text.replace(SCHEME, ""));
  const authority = parts && AUTHORITY.exec(parts[1] ?? "");
  if (!parts || !authority) return false;
  const [, user, address, host] = authority;
  if (address !== undefined && !isIpv6(address)) return false;
  return [user, host, parts[2], parts[3]].every((part) => !NOT_URI_TEXT.test(part ?? ""));
}

function isDate(text: string): boolean {
  const [, year = NaN, month = NaN, day = NaN] = DATE.exec(text)?.map(Number) ?? [];
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function isTime(text: string): boolean {
  const parts = TIME.exec(text);
  if (parts?.[3] !== "60") return parts !== null;
  // A leap second can only end a UTC day.
  const minutes = (at: number): number => Number(parts[at] ?? 0) * 60 + Number(parts[at + 1] ?? 0);
  const utc = minutes(1) - (parts[4] === "-" ? -minutes(5) : minutes(5));
  return (utc + 1) % MINUTES_PER_DAY === 0;
}

function isDateTime(text: string): boolean {
  return /^.{10}T/i.test(text) && isDate(text.slice(0, 10)) && isTime(text.slice(11));
}

/** `Date` has no leap seconds, so one is read as the second that follows it. */
export function toDate(dateTime: string): Date {
  const text = dateTime.toUpperCase();
  if (text.slice(17, 19) !== "60") return new Date(text);
  return new Date(Date.parse(`${text.slice(0, 17)}59${text.slice(19)}`) + 1000);
}

export const FORMATS = {
  email: { test: isEmail, example: "name@example.com" },
  uri: {
    // Validators refuse a scheme with nothing after it, though the RFC does not.
    test: (text) => SCHEME.test(text) && /^[^:]*:[^?#]/.test(text) && isReference(text),
    example: "https://example.com/a%20b",
  },
  "uri-reference": { test: isReference, example: "../a%20b#c" },
  byte: { test: (text) => text.length % 4 === 0 && BASE64.test(text), example: "aGVsbG8=" },
  uuid: { test: (text) => UUID.test(text), example: "3f0c1a52-7b1e-4c6a-9d2f-5e8b7a6c4d31" },
  "date-time": { test: isDateTime, example: "2030-01-31T09:30:00Z" },
  date: { test: isDate, example: "2030-01-31" },
  time: { test: isTime, example: "09:30:00+01:00" },
  duration: { test: (text) => DURATION.test(text), example: "P1DT12H" },
  ipv4: { test: isIpv4, example: "192.0.2.1" },
  ipv6: { test: isIpv6, example: "2001:db8::1" },
  hostname: { test: isHostname, example: "example.com" },
} satisfies Record<string, { test: (text: string) => boolean; example: string }>;

export type Format = keyof typeof FORMATS;
