// A `fetch` for each API that plays a model. It asks for too many seats, reads the feedback,
// tries again, and repeats the result.

interface Script<Body> {
  /** The arguments, in the form that this API is offered. */
  args: object;
  lastResult(body: Body): string | undefined;
  call(id: string, args: object): object;
  say(text: string): object;
}

function play<Body>({ args, lastResult, call, say }: Script<Body>): typeof fetch {
  return async (_url, init) => {
    const result = lastResult(JSON.parse(init?.body as string) as Body);
    if (result?.startsWith("Reserved")) return Response.json(say(result));
    if (result) console.log(result.replace(/^/gm, "  < "));
    const sent = { guests: result ? 12 : 14, ...args };
    console.log(`  > reserve(${JSON.stringify(sent)})`);
    return Response.json(call(`call_${sent.guests}`, sent));
  };
}

const name = "reserve";
const entries = [{ key: "soup", value: 2 }];

export const openai = play<{ input: { output?: string }[] }>({
  args: { seating: null, dishes: { entries } },
  lastResult: ({ input }) => input.at(-1)?.output,
  call: (call_id, args) => ({
    object: "response",
    output: [{ type: "function_call", call_id, name, arguments: JSON.stringify(args) }],
  }),
  say: (text) => ({
    object: "response",
    output: [{ type: "message", content: [{ type: "output_text", text }] }],
  }),
});

export const anthropic = play<{ messages: { content: { content?: string }[] }[] }>({
  args: { dishes: { entries } },
  lastResult: ({ messages }) => messages.at(-1)?.content[0]?.content,
  call: (id, input) => ({ content: [{ type: "tool_use", id, name, input }] }),
  say: (text) => ({ content: [{ type: "text", text }] }),
});

type Part = { functionResponse?: { response: { output?: string; error?: string } } };
const candidate = (part: object) => ({
  candidates: [{ content: { role: "model", parts: [part] } }],
});

export const gemini = play<{ contents: { parts: Part[] }[] }>({
  args: { dishes: { soup: 2 } },
  lastResult({ contents }) {
    const response = contents.at(-1)?.parts[0]?.functionResponse?.response;
    return response?.output ?? response?.error;
  },
  call: (id, args) => candidate({ functionCall: { id, name, args } }),
  say: (text) => candidate({ text }),
});
