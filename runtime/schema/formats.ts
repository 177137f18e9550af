// Each format as the RFC that JSON Schema cites defines it. Zod's pattern serves where it is that.
// Its others are narrower (uuid, email, ipv6), wider (uri, duration), or something else (time).

import * as z from "zod";
import { lazy } from "../base/lazy.js";

type Test = (text: string) => boolean;

// None of these repeats a group, which would overflow the stack on a long string.
const EMAIL = /^[\w!#$%&'*+/=?^`{|}~.-]+@(.*[^.])$/;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
const DURATION = /^P(\d+W|(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?)$/;
const BASE64 = /^[a-z\d+/]*={0,2}$/i;
const REFERENCE = new RegExp(
  // A scheme, or else no colon in the first segment.
  "^(?:[a-z][a-z\\d+.-]*:|(?![^/?#]*:))" +
    // After "//", all of the authority.
    "(?://([^/?#]*)(?![^/?#])|(?!//))" +
    // The path and query, and one fragment. Only an authority has brackets.
    "[^#[\\]]*(#[^#[\\]]*)?$",
  "i",
);
/** The user, an address in brackets or a name, and the port. */
const AUTHORITY = /^(?:[^@[\]]*@)?(?:\[(.*)\]|[^:@[\]]*)(:\d*)?$/;
const NOT_URI_TEXT = /[^\w.~!$&'()*+,;=:@/?#[\]%-]|%(?![\da-f]{2})/i;

function byZod(create: () => z.ZodStringFormat): Test {
  const pattern = lazy(() => create().def.pattern!);
  return (text) => pattern().test(text);
}

const isDate = byZod(z.iso.date);
const isHostname = byZod(z.hostname);

function isEmail(text: string): boolean {
  const domain = EMAIL.exec(text)?.[1] ?? "";
  const hasStrayDot = /^\.|\.[.@]/.test(text);
  return domain.includes(".") && isHostname(domain) && !hasStrayDot;
}

function isIpv6(text: string): boolean {
  return /^[\da-f:.]+$/i.test(text) && URL.canParse(`http://[${text}]`);
}

function isReference(text: string): boolean {
  const parts = !NOT_URI_TEXT.test(text) && REFERENCE.exec(text);
  const authority = parts && AUTHORITY.exec(parts[1] ?? "");
  return !!authority && (authority[1] === undefined || isIpv6(authority[1]));
}

/** `Date` has no leap seconds, so one is read as the second that follows it. */
export function toDate(dateTime: string): Date {
  const leap = dateTime.includes(":60") ? 1000 : 0;
  return new Date(Date.parse(dateTime.toUpperCase().replace(":60", ":59")) + leap);
}

function isTime(text: string): boolean {
  if (!TIME.test(text)) return false;
  // A leap second can only end a UTC day.
  return !text.includes(":60") || toDate(`2000-01-01T${text}`).toJSON().includes("T00:00");
}

function isDateTime(text: string): boolean {
  return /^.{10}T/i.test(text) && isDate(text.slice(0, 10)) && isTime(text.slice(11));
}

const format = (example: string, test: Test) => ({ example, test });

export const FORMATS = {
  email: format("name@example.com", isEmail),
  // Validators refuse a scheme with nothing after it, though the RFC does not.
  uri: format(
    "https://example.com/a%20b",
    (text) => /^[^/?#:]+:[^?#]/.test(text) && isReference(text),
  ),
  "uri-reference": format("../a%20b#c", isReference),
  byte: format("aGVsbG8=", (text) => text.length % 4 === 0 && BASE64.test(text)),
  uuid: format("3f0c1a52-7b1e-4c6a-9d2f-5e8b7a6c4d31", byZod(z.guid)),
  "date-time": format("2030-01-31T09:30:00Z", isDateTime),
  date: format("2030-01-31", isDate),
  time: format("09:30:00+01:00", isTime),
  duration: format("P1DT12H", (text) => DURATION.test(text)),
  ipv4: format("192.0.2.1", byZod(z.ipv4)),
  ipv6: format("2001:db8::1", isIpv6),
  hostname: format("example.com", isHostname),
};

export type Format = keyof typeof FORMATS;
