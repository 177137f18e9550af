"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.named = exports.desk = exports.say = exports.echo = void 0;
const toolshape_1 = require("toolshape");
class Desk {
    #name = "desk";
    move(id, context, position, ...notes) {
        return [this.#name, id, context.locals.user, position ?? null, notes];
    }
    find(query, { signal }) {
        return [query.text, signal.aborted];
    }
}
exports.echo = (0, toolshape_1.tool)({ output: "infer", execute: (input) => input }, { format: 2, input: z => z.object({ link: z.format("uri-reference").optional(), data: z.format("byte").optional(), size: z.string().regex(z.template("^(?:\\s*(?:[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE](?:-\\d+|\\+?0*(?:[12]?\\d{1,2}|30[0-8])))?|0(?:[xX][\\da-fA-F]+|[bB][01]+|[oO][0-7]+))\\s*|\\s+)px$", ["", "px"], ["number"])).optional(), version: z.string().regex(z.template("^v[^\\s\\S]?(?:0|[1-9]\\d*|0(?:[xX][\\da-fA-F]+|[bB][01]+|[oO][0-7]+))-[\\s\\S]*$", ["v", "-", ""], ["bigint", "string"])).optional(), byEmail: z.exactObject({}, { rest: z.number(), keys: z.format("email") }).optional(), prefixed: z.exactObject({}, { rest: z.never(), patterns: [[z.template("^x-[\\s\\S]*$", ["x-", ""], ["string"]), z.number()]] }).optional() }), output: z => z.object({ link: z.format("uri-reference").optional(), data: z.format("byte").optional(), size: z.string().regex(z.template("^(?:\\s*(?:[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE](?:-\\d+|\\+?0*(?:[12]?\\d{1,2}|30[0-8])))?|0(?:[xX][\\da-fA-F]+|[bB][01]+|[oO][0-7]+))\\s*|\\s+)px$", ["", "px"], ["number"])).optional(), version: z.string().regex(z.template("^v[^\\s\\S]?(?:0|[1-9]\\d*|0(?:[xX][\\da-fA-F]+|[bB][01]+|[oO][0-7]+))-[\\s\\S]*$", ["v", "-", ""], ["bigint", "string"])).optional(), byEmail: z.exactObject({}, { rest: z.number(), keys: z.format("email") }).optional(), prefixed: z.exactObject({}, { rest: z.never(), patterns: [[z.template("^x-[\\s\\S]*$", ["x-", ""], ["string"]), z.number()]] }).optional() }) });
exports.say = (0, toolshape_1.tool)({ output: "infer", input: {}, execute: () => "text" }, { format: 2 });
exports.desk = (0, toolshape_1.toolsOf)(new Desk(), void 0, { format: 2, members: [{ name: "move", title: "Move", description: "Move a ticket.", annotations: { destructiveHint: true }, input: z => z.object({ id: z.string(), position: z.number().int().optional().describe("Its place."), notes: z.array(z.string()).optional() }), parameters: ["id", null, "position", "...notes"] }, { name: "find", input: z => z.object({ text: z.string() }) }] });
exports.named = (0, toolshape_1.toolsOf)({ add: (a, b) => a + b }, ["add"], { format: 2, members: [{ name: "add", input: z => z.object({ a: z.number(), b: z.number() }), parameters: ["a", "b"] }] });
