// An ordinary service layer. It imports nothing of toolshape.
import { EventEmitter, once } from "node:events";
import { desc, eq } from "drizzle-orm";
import { issues, type Database } from "./database.js";

export interface User {
  id: string;
  isAdmin: boolean;
}

/** An issue's number. @format int32 @minimum 1 */
export type IssueId = number;
type Issue = typeof issues.$inferSelect;
type NewIssue = Pick<typeof issues.$inferInsert, "title" | "body" | "due">;

/** A refusal whose message the user may read. */
export class TrackerError extends Error {}

export class Tracker {
  readonly #db: Database;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(db: Database) {
    this.#db = db;
  }

  /** Open an issue. @tool */
  async create(actor: User, { title, body, due }: NewIssue): Promise<Issue> {
    const values = { title, body, due, author: actor.id };
    const [issue] = await this.#db.insert(issues).values(values).onConflictDoNothing().returning();
    if (!issue) throw new TrackerError("An issue already has that title.");
    return issue;
  }

  /** Read an issue. @tool @readOnly */
  async get(id: IssueId): Promise<Issue> {
    const [issue] = await this.#db.select().from(issues).where(eq(issues.id, id));
    if (!issue) throw new TrackerError(`There is no issue ${id}.`);
    return issue;
  }

  /**
   * List issues, newest first.
   * @tool
   * @readOnly
   * @param limit How many at most. @integer @minimum 1 @maximum 100
   */
  async list(state: Issue["state"] = "open", limit = 20): Promise<{ issues: Issue[] }> {
    const matching = this.#db.select().from(issues).where(eq(issues.state, state));
    return { issues: await matching.orderBy(desc(issues.id)).limit(limit) };
  }

  /** Close an issue of your own. An admin may close any. @tool @idempotent */
  async close(actor: User, id: IssueId): Promise<Issue> {
    const { author } = await this.get(id);
    if (author !== actor.id && !actor.isAdmin)
      throw new TrackerError(`Only its author or an admin may close issue ${id}.`);
    await this.#db.update(issues).set({ state: "closed" }).where(eq(issues.id, id));
    this.#changes.emit(String(id));
    return this.get(id);
  }

  /** Wait until an issue is closed. @tool @readOnly */
  async awaitClosing(id: IssueId, signal: AbortSignal): Promise<Issue> {
    // Queries run one at a time, so no change can come between this answer and the wait.
    const { state } = await this.get(id);
    if (state === "open") await once(this.#changes, String(id), { signal });
    return this.get(id);
  }

  /** Delete an issue for good. @tool @destructive */
  async delete(id: IssueId): Promise<string> {
    const { title } = await this.get(id);
    await this.#db.delete(issues).where(eq(issues.id, id));
    this.#changes.emit(String(id));
    return `Deleted "${title}".`;
  }
}
