import { PGlite } from "@electric-sql/pglite";
import { integer, pgTable, serial, text, timestamp } from "drizzle-orm/pg-core";
import { drizzle, type PgliteDatabase } from "drizzle-orm/pglite";

// A column's comment follows it into every type that is made from the table.
export const issues = pgTable("issues", {
  id: serial().primaryKey(),
  /** One line that says what is wrong. @minLength 1 @maxLength 200 */
  title: text().notNull().unique(),
  /** @maxLength 10000 */
  body: text().notNull().default(""),
  state: text({ enum: ["open", "closed"] })
    .notNull()
    .default("open"),
  author: text().notNull(),
  due: timestamp({ withTimezone: true }),
  /** For moderators, so no tool's result holds it. @hidden */
  spamScore: integer("spam_score").notNull().default(0),
});

const MIGRATION = `CREATE TABLE IF NOT EXISTS issues (
  id serial PRIMARY KEY,
  title text NOT NULL UNIQUE,
  body text NOT NULL DEFAULT '',
  state text NOT NULL DEFAULT 'open',
  author text NOT NULL,
  due timestamptz,
  spam_score integer NOT NULL DEFAULT 0
)`;

export type Database = PgliteDatabase & { $client: PGlite };

/** `place` is a folder, or "memory://". */
export async function openDatabase(place: string): Promise<Database> {
  const client = new PGlite(place);
  await client.exec(MIGRATION);
  return drizzle(client);
}
