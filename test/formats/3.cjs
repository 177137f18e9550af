"use strict";
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    var desc = Object.getOwnPropertyDescriptor(m, k);
    if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
      desc = { enumerable: true, get: function() { return m[k]; } };
    }
    Object.defineProperty(o, k2, desc);
}) : (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    o[k2] = m[k];
}));
var __setModuleDefault = (this && this.__setModuleDefault) || (Object.create ? (function(o, v) {
    Object.defineProperty(o, "default", { enumerable: true, value: v });
}) : function(o, v) {
    o["default"] = v;
});
var __importStar = (this && this.__importStar) || (function () {
    var ownKeys = function(o) {
        ownKeys = Object.getOwnPropertyNames || function (o) {
            var ar = [];
            for (var k in o) if (Object.prototype.hasOwnProperty.call(o, k)) ar[ar.length] = k;
            return ar;
        };
        return ownKeys(o);
    };
    return function (mod) {
        if (mod && mod.__esModule) return mod;
        var result = {};
        if (mod != null) for (var k = ownKeys(mod), i = 0; i < k.length; i++) if (k[i] !== "default") __createBinding(result, mod, k[i]);
        __setModuleDefault(result, mod);
        return result;
    };
})();
Object.defineProperty(exports, "__esModule", { value: true });
exports.tools = void 0;
const toolshape_1 = require("toolshape");
const z = __importStar(require("zod"));
class Options {
    dryRun = true;
}
class Money {
    cents;
    constructor(cents) {
        this.cents = cents;
    }
    toJSON() { return { cents: this.cents }; }
}
class Order {
    margin = 3;
    id = 1;
    hash = "secret";
    total = new Money(150);
    get label() { return `#${this.id}`; }
}
const Price = z.codec(z.string().regex(/^\d+c$/), z.instanceof(Money), {
    decode: (text) => new Money(parseInt(text)),
    encode: ({ cents }) => `${cents}c`,
});
const Page = z.object({ size: z.int().max(50).default(10) });
const actor = ({ locals }) => locals.user;
class Desk {
    find(actor, { text, trace }, signal) {
        return [actor, text, trace, signal.aborted];
    }
    list(page) { return page; }
    double(price, context) { return { price: new Money(price.cents * 2) }; }
    clear() { return 1; }
}
exports.tools = {
    converted: (0, toolshape_1.tool)((input) => input, { format: 3, input: z => z.object({ id: z.jsonBigint(), link: z.jsonUrl(), bytes: z.jsonBytes(), tags: z.jsonSet(z.array(z.string()).max(2)), sizes: z.jsonMap(z.object({}).catchall(z.number())), byYear: z.jsonMap(z.array(z.tuple([z.number(), z.jsonDate()]))), note: z.string().optional() }), result: z => z.object({ id: z.jsonBigint(), link: z.jsonUrl(), bytes: z.jsonBytes(), tags: z.jsonSet(z.array(z.string())), sizes: z.jsonMap(z.object({}).catchall(z.number())), byYear: z.jsonMap(z.array(z.tuple([z.number(), z.jsonDate()]))), note: z.string().optional() }), ignoresContext: true }),
    published: (0, toolshape_1.tool)({ output: "infer", execute: (input) => (input.found ? new Order() : undefined) }, { format: 3, input: z => z.object({ found: z.boolean() }), output: z => z.exactObject({ id: z.number(), total: z.object({ cents: z.number() }).viaToJson(), label: z.string() }, { hidden: ["hash"] }).nullable(), ignoresContext: true }),
    defaulted: (0, toolshape_1.tool)((options) => options, { format: 3, input: z => z.object({ dryRun: z.boolean().optional().default(true) }), result: z => z.object({ dryRun: z.boolean().optional() }), ignoresContext: true }),
    order: (0, toolshape_1.tool)({ input: {}, execute: () => new Order() }, { format: 3, result: z => z.exactObject({ id: z.number(), total: z.object({ cents: z.number() }).viaToJson(), label: z.string() }, { hidden: ["hash"] }), ignoresContext: true }),
    open: (0, toolshape_1.tool)(() => ({ at: new Date(0), hash: "secret" }), { format: 3, input: z => z.object({}), result: z => z.exactObject({}, { rest: z.unknown(), hidden: ["hash"] }), ignoresContext: true }),
    rich: (0, toolshape_1.tool)(() => (0, toolshape_1.mcpResult)({ content: [], structuredContent: { id: 1, hash: "secret" } }), { format: 3, input: z => z.object({}), structured: z => z.object({ id: z.number() }), ignoresContext: true }),
    mine: (0, toolshape_1.tool)({ fill: { actor }, execute: (input) => [input.actor, input.signal.aborted] }, { format: 3, input: z => z.exactObject({}, { hidden: ["actor", "signal"] }), result: z => z.tuple([z.string(), z.boolean()]), signals: ["signal"], ignoresContext: true }),
    ...(0, toolshape_1.toolsOf)(new Desk(), { prefix: "desk_", fill: { actor }, omit: ["trace"], schemas: [Price, Page] }, { format: 3, members: [{ name: "find", input: z => z.exactObject({ text: z.string() }, { hidden: ["actor", "trace", "signal"] }), result: z => z.array(z.union([z.boolean(), z.string()]).nullable()), signals: ["signal"], ignoresContext: true, parameters: ["actor", { keys: ["text", "trace"] }, "signal"], filled: ["actor"], omitted: ["trace"] }, { name: "list", input: z => z.schema(1), result: z => z.object({ size: z.number() }), ignoresContext: true }, { name: "double", input: z => z.object({ price: z.schema(0) }), result: z => z.object({ price: z.schema(0, z.object({ cents: z.number() }).viaToJson()) }), parameters: ["price", null] }, { name: "clear", input: z => z.object({}), result: z => z.never().optional(), ignoresContext: true, parameters: [] }] }),
};
