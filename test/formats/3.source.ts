// The source of 3.cjs, kept for reading. Never rebuild that file: it stands for users' built output.
import { mcpResult, tool, toolsOf, type ToolContext } from "toolshape";
import * as z from "zod";

interface Converted {
  id: bigint;
  link: URL;
  bytes: Uint8Array;
  /** @maxItems 2 */
  tags: Set<string>;
  sizes: Map<string, number>;
  byYear: Map<number, Date>;
  note: string | undefined;
}

class Options {
  dryRun? = true;
}

class Money {
  constructor(readonly cents: number) {}
  toJSON() { return { cents: this.cents }; }
}

class Order {
  private margin = 3;
  id = 1;
  /** @hidden */
  hash = "secret";
  total = new Money(150);
  get label(): string { return `#${this.id}`; }
}

const Price = z.codec(z.string().regex(/^\d+c$/), z.instanceof(Money), {
  decode: (text) => new Money(parseInt(text)),
  encode: ({ cents }) => `${cents}c`,
});
const Page = z.object({ size: z.int().max(50).default(10) });
const actor = ({ locals }: { locals: { user: string } }) => locals.user;

class Desk {
  /** @tool */
  find(actor: string, { text, trace }: { text: string; trace?: boolean }, signal: AbortSignal) {
    return [actor, text, trace, signal.aborted];
  }
  /** @tool */
  list(page: z.infer<typeof Page>) { return page; }
  /** @tool */
  double(price: Money, context: ToolContext) { return { price: new Money(price.cents * 2) }; }
  /** @tool */
  clear(): void { return 1 as never; }
}

export const tools = {
  converted: tool((input: Converted): Converted => input),
  published: tool({ output: "infer", execute: (input: { found: boolean }) => (input.found ? new Order() : undefined) }),
  defaulted: tool((options: Options) => options),
  order: tool({ input: {}, execute: () => new Order() }),
  open: tool((): { [key: string]: unknown; /** @hidden */ hash?: string } => ({ at: new Date(0), hash: "secret" })),
  rich: tool(() => mcpResult({ content: [], structuredContent: { id: 1, hash: "secret" } as { id: number } })),
  mine: tool({ fill: { actor }, execute: (input: { actor: string; signal: AbortSignal }) => [input.actor, input.signal.aborted] }),
  ...toolsOf(new Desk(), { prefix: "desk_", fill: { actor }, omit: ["trace"], schemas: [Price, Page] }),
};
