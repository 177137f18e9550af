// A 2026-07-28 client is asked in one request and answers in another. The server keeps nothing in
// between, so the client carries a signed ticket that says what it was asked about.

import { createRequestStateCodec } from "@modelcontextprotocol/server";
import { isRecord } from "../base/json.js";
import { lazy } from "../base/lazy.js";
import type { Checks } from "../base/options.js";

/** "approved" carries an approval through the rounds that the handler itself then asks for. */
export type Stage = "asked" | "approved";

interface Ticket {
  readonly id: string;
  readonly stage: Stage;
  readonly subject: string;
  readonly expiresAt: number;
}

export interface Tickets {
  issue(stage: Stage, subject: string): Promise<string>;
  /** Gives nothing for a ticket that is about something else, too old, or already used. */
  redeem(text: string, subject: string): Promise<Stage | undefined>;
}

export const ANSWER_WITHIN_MS = 600_000;

export const CONFIRM_KEY: Checks[string] = [
  (key: unknown): boolean => typeof key === "string" && key.length >= 32,
  "a secret of 32 characters or more",
];

const FOREIGN =
  "A client answered a confirmation that this process did not sign. " +
  'If several instances serve one address, give them all the same "confirmKey".';

const ownKey = lazy(() => crypto.getRandomValues(new Uint8Array(32)));

/** When each used ticket may be forgotten, oldest first. */
const used = new Map<string, number>();
const MOST_USED = 100_000;

function useOnce(id: string): boolean {
  const now = Date.now();
  for (const [oldId, forgetAt] of used) {
    if (forgetAt > now && used.size < MOST_USED) break;
    used.delete(oldId);
  }
  if (used.has(id)) return false;
  used.set(id, now + ANSWER_WITHIN_MS);
  return true;
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A digest of JSON, whatever the order in which a client wrote its keys. */
export async function subjectOf(facts: unknown): Promise<string> {
  const text = JSON.stringify(facts, withSortedKeys);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

export function createTickets(key: string | undefined): Tickets {
  // The codec fails alike for an old ticket and a forged one, so age is judged here.
  const ttlSeconds = Number.MAX_SAFE_INTEGER / 2;
  const codec = lazy(() => createRequestStateCodec<Ticket>({ key: key ?? ownKey(), ttlSeconds }));
  return {
    issue(stage, subject) {
      const expiresAt = Date.now() + ANSWER_WITHIN_MS;
      return codec().mint({ id: crypto.randomUUID(), stage, subject, expiresAt });
    },
    async redeem(text, subject) {
      let ticket: Ticket;
      try {
        // The context is read only by a codec that has `bind`.
        ticket = await codec().verify(text, undefined as never);
      } catch (cause) {
        throw new Error(FOREIGN, { cause });
      }
      const isValid = ticket.subject === subject && ticket.expiresAt > Date.now();
      return isValid && useOnce(ticket.id) ? ticket.stage : undefined;
    },
  };
}
