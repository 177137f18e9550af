import { Consumer, succeeded } from "../support/consumer.js";

const app = new Consumer(
  {
    "src/tools.ts": `import { tool } from "toolshape";
import { z } from "zod";

interface Booking {
  /** @maximum 12 */
  guests: number;
  contact: { /** @maxLength 40 */ name: string };
  dishes?: Record<string, number>;
}
interface Tree { twigs: Tree[] }

export const tools = {
  /** Réserve. */
  "tables.book": tool((input: Booking) => input.guests),
  /** Grow. */
  grow: tool((input: { top: Tree }) => input),
  ping: tool({ description: "Ping.", input: { n: z.number() }, execute: () => "" }),
};`,
  },
  "7",
);

test.each(["openai", "anthropic", "gemini"])(
  "check --target %s prints the notes, and exits 0",
  (target) => {
    expect(succeeded(app.run("toolshape", "check", "--target", target))).toMatchSnapshot();
  },
);

test("an unknown target is refused with the known ones", () => {
  expect(app.run("toolshape", "check", "--target", "constructor")).toMatchObject({
    status: 1,
    output: 'toolshape: --target is one of openai, anthropic, gemini, not "constructor".\n',
  });
});

test("a tool with an error is reported, and the others still get their notes", () => {
  const broken = new Consumer(
    {
      "src/a.ts": `import { tool } from "toolshape";
      export const bad = tool((input: { key: symbol }) => input);
      [tool((input: { /** @maxLength 4 */ code: string }) => input)];`,
    },
    "7",
  );
  expect(broken.run("toolshape", "check", "--target", "openai")).toMatchObject({
    status: 1,
    output: expect.stringMatching(/TS91004.*at code: .*\n1 note for openai\.\n/s),
  });
});

test("inspect gives each tool's size, and their total", () => {
  const sizes = JSON.parse(succeeded(app.run("toolshape", "inspect", "--json"))).map((tool) =>
    Buffer.byteLength(JSON.stringify(tool)),
  );
  const total = sizes[0] + sizes[1] + sizes[2];
  const shown = (bytes) => `${bytes} bytes, about ${Math.ceil(bytes / 4)} tokens`;
  const output = succeeded(app.run("toolshape", "inspect"));
  expect(output).toContain(`tables.book  src/tools.ts  (${shown(sizes[0])})\n`);
  expect(output).toContain(`\n3 tools: ${shown(total)}, plus 1 explicit input.\n`);
});
