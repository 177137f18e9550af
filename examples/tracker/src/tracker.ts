import { EventEmitter, once } from "node:events";
import type { DatabaseSync } from "node:sqlite";
import type { ToolContext } from "toolshape";

export interface User {
  id: string;
  isAdmin: boolean;
}

type Context = ToolContext<{ user: User }>;

/** An issue's number. @integer @minimum 1 */
export type IssueId = number;
type State = "open" | "closed";

interface NewIssue {
  /** One line that says what is wrong. @minLength 1 @maxLength 200 */
  title: string;
  /** @maxLength 10000 */
  body?: string;
  due?: Date;
}

export interface Issue {
  id: IssueId;
  title: string;
  body: string;
  state: State;
  author: string;
  due: Date | null;
}

/** A refusal whose message the user may read. */
export class TrackerError extends Error {}

const SCHEMA = `CREATE TABLE IF NOT EXISTS issues (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL UNIQUE,
  body TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',
  author TEXT NOT NULL,
  due INTEGER
) STRICT`;

function toIssue(row: Record<string, unknown>): Issue {
  return { ...row, due: row.due === null ? null : new Date(row.due as number) } as Issue;
}

export class Tracker {
  readonly #db: DatabaseSync;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(db: DatabaseSync) {
    this.#db = db;
    db.exec(SCHEMA);
  }

  /** Open an issue. @tool */
  create({ title, body = "", due }: NewIssue, { locals }: Context): Issue {
    const insert = "INSERT INTO issues (title, body, author, due) VALUES (?, ?, ?, ?) RETURNING *";
    return toIssue(
      this.#db.prepare(insert).get(title, body, locals.user.id, due?.getTime() ?? null)!,
    );
  }

  /** Read an issue. @tool @readOnly */
  get(id: IssueId): Issue {
    const row = this.#db.prepare("SELECT * FROM issues WHERE id = ?").get(id);
    if (!row) throw new TrackerError(`There is no issue ${id}.`);
    return toIssue(row);
  }

  /**
   * List issues, newest first.
   * @tool
   * @readOnly
   * @param limit How many at most. @integer @minimum 1 @maximum 100
   */
  list(state: State = "open", limit: number = 20): { issues: Issue[] } {
    const select = "SELECT * FROM issues WHERE state = ? ORDER BY id DESC LIMIT ?";
    return { issues: this.#db.prepare(select).all(state, limit).map(toIssue) };
  }

  /** Close an issue of your own. An admin may close any. @tool @idempotent */
  close(id: IssueId, { locals: { user } }: Context): Issue {
    if (this.get(id).author !== user.id && !user.isAdmin)
      throw new TrackerError(`Only its author or an admin may close issue ${id}.`);
    this.#db.prepare("UPDATE issues SET state = 'closed' WHERE id = ?").run(id);
    this.#changes.emit(String(id));
    return this.get(id);
  }

  /** Wait until an issue is closed. @tool @readOnly */
  async awaitClosing(id: IssueId, { signal }: ToolContext): Promise<Issue> {
    if (this.get(id).state === "open") await once(this.#changes, String(id), { signal });
    return this.get(id);
  }

  /** Delete an issue for good. @tool @destructive */
  delete(id: IssueId): string {
    const { title } = this.get(id);
    this.#db.prepare("DELETE FROM issues WHERE id = ?").run(id);
    this.#changes.emit(String(id));
    return `Deleted "${title}".`;
  }
}
