// Writes a result by its declared type: only what the type declares leaves, in its JSON form.
// Types lie, and the work is already done, so whatever is harmless goes out as it is.

import { isThenable } from "../base/eventually.js";
import { holdsMoreThanKeys, isJsonScalar, JsonWalk, put } from "../base/to-json.js";
import { conversionOf, CONVERSIONS } from "./conversions.js";
import { extrasAt, isOptional, itemAt, resolve } from "./node.js";
import type { ForeignNode, ListNode, Node, ObjectNode } from "./node.js";
import { choicesOf, fitting, read, unionOf, type Choices } from "./write-choices.js";
import { fieldWriterOf, type Fields, type PartWriter } from "./write-fields.js";

/** Past the end of a tuple, as wherever a type lies, only a scalar may go out. */
const SCALAR: Node = { kind: "null" };
const NOT_ENCODED = Symbol("not encoded");

/** The state of writing one value. */
class Write extends JsonWalk implements PartWriter {
  /** What asynchronous codecs are still encoding. Each stands in the result as a promise. */
  readonly pending: Promise<unknown>[] = [];

  constructor(readonly mayGenerateCode: () => boolean) {
    super("result");
  }

  at(key: string | number, choices: Choices, value: unknown): unknown {
    this.path.push(key);
    const written = this.value(choices, value);
    this.path.pop();
    return written;
  }

  /** Undefined for what is left out. */
  value(choices: Choices, value: unknown): unknown {
    if (choices.isEmpty || value === undefined) return undefined;
    if (choices.codecs.length > 0) {
      const encoded = this.#encode(choices, value);
      if (encoded !== NOT_ENCODED) return encoded;
    }
    if (isJsonScalar(value)) return value;
    if (typeof value === "object") return this.#container(choices, value as Fields);
    if (typeof value === "bigint" && (!choices.isOpen || choices.conversions.length > 0))
      return String(value);
    return choices.isOpen ? this.copy(value, "stringify") : this.refuse(value);
  }

  #container(choices: Choices, value: Fields): unknown {
    const { viaToJson, objects, lists, isOpen } = choices;
    if (
      viaToJson.length > 0 &&
      typeof value.toJSON === "function" &&
      !this.#isBuiltIn(choices, value)
    )
      return this.value(
        choicesOf(unionOf(viaToJson)),
        value.toJSON(String(this.path.at(-1) ?? "")),
      );
    if (Array.isArray(value)) {
      if (lists.length > 0) return this.#list(lists, value);
    } else if (this.#isBuiltIn(choices, value)) {
      return this.#converted(choices, value);
    } else if (objects.length > 0) {
      return this.#object(objects, value);
    }
    if (isOpen) return this.copy(value, "stringify");
    return this.refuse(value, "which its declared type does not allow.");
  }

  /** A `Date` has one form wherever it stands. The other conversions must be declared. */
  #isBuiltIn({ conversions }: Choices, value: object): boolean {
    if (Object.getPrototypeOf(value) === Object.prototype) return false;
    const name = conversionOf(value);
    return name === "date" || conversions.some((each) => each.name === name);
  }

  #converted({ conversions }: Choices, value: object): unknown {
    const name = conversionOf(value);
    if (name === "date")
      return isNaN(value as never)
        ? this.refuse(value, "which is invalid.")
        : (value as Date).toISOString();
    const wires = conversions.filter((each) => each.name === name).map(({ wire }) => wire);
    this.enter(value, wires[0]);
    const encoded = CONVERSIONS[name!].encode(value as never, wires[0]!);
    this.leave();
    return this.value(choicesOf(unionOf(wires)), encoded);
  }

  #encode(choices: Choices, value: unknown): unknown {
    let refusal: unknown;
    for (const codec of choices.codecs) {
      try {
        return this.#encodeWith(codec, value);
      } catch (error) {
        refusal = error;
      }
    }
    const { viaToJson, conversions, objects, lists } = choices;
    const others = viaToJson.length + conversions.length + objects.length + lists.length;
    if (others > 0 || isJsonScalar(value)) return NOT_ENCODED;
    throw refusal;
  }

  #encodeWith({ encode }: ForeignNode, value: unknown): unknown {
    const encoded = encode!(value);
    if (!isThenable(encoded)) return this.copy(encoded, "drop");
    const pending = Promise.resolve(encoded).then((wire) => this.copy(wire, "drop"));
    // If the walk fails first, nobody waits for this.
    pending.catch(() => {});
    this.pending.push(pending);
    return pending;
  }

  #list(lists: ListNode[], items: unknown[]): unknown[] {
    const members = lists.length > 1 ? fitting(lists, items) : lists;
    const declaredAt = (index: number): Choices =>
      choicesOf(unionOf(members.flatMap((list) => itemAt(list, index, items.length) ?? SCALAR)));
    const isUniform = members.every(({ head, tail }) => head.length + tail.length === 0);
    const uniform = isUniform ? declaredAt(0) : undefined;

    this.enter(items, members[0]);
    const written: unknown[] = [];
    for (let index = 0; index < items.length; index++)
      written.push(this.at(index, uniform ?? declaredAt(index), items[index]) ?? null);
    this.leave();
    return written;
  }

  #object(objects: ObjectNode[], value: Fields): Fields {
    const members = objects.length > 1 ? fitting(objects, value) : objects;
    const first = members[0]!;
    this.enter(value, first);
    const written =
      members.length > 1 ? this.#fieldsAmong(members, value) : fieldWriterOf(first)(value, this);
    if (members.some(takesExtras)) this.#addExtras(written, members, objects, value);
    this.leave();
    // A `Map` or a promise in place of an object would leave as `{}`.
    if (isEmpty(written) && holdsMoreThanKeys(value))
      this.refuse(value, "which its declared type does not allow.");
    return written;
  }

  /** The keys that some member declares and none hides. */
  #fieldsAmong(members: ObjectNode[], value: Fields): Fields {
    const written: Fields = {};
    for (const key of new Set(members.flatMap(({ fields }) => [...fields.keys()]))) {
      if (members.some(({ hidden }) => hidden?.includes(key))) continue;
      const declared = members.flatMap(({ fields }) => fields.get(key) ?? []);
      this.#add(written, key, declared, value);
    }
    return written;
  }

  /** What an index signature lets through. A key that any member of the union hides is not that. */
  #addExtras(written: Fields, members: ObjectNode[], all: ObjectNode[], value: Fields): void {
    for (const key of Object.keys(value)) {
      if (members.some(({ fields }) => fields.has(key))) continue;
      if (all.some(({ hidden }) => hidden?.includes(key))) continue;
      const declared = members.flatMap((member) => extrasAt(member, key));
      if (declared.length > 0) this.#add(written, key, declared, value);
    }
  }

  #add(written: Fields, key: string, declared: Node[], value: Fields): void {
    const part = this.at(key, choicesOf(unionOf(declared)), read(value, key));
    if (part !== undefined) put(written, key, part);
  }
}

function takesExtras({ rest, patterns }: ObjectNode): boolean {
  return rest !== undefined || patterns !== undefined;
}

function isEmpty(fields: Fields): boolean {
  for (const _key in fields) return false;
  return true;
}

/** Puts each codec's answer in the place of its promise. */
async function settled(written: unknown): Promise<unknown> {
  if (written instanceof Promise || typeof written !== "object" || written === null) return written;
  const container = written as Fields;
  for (const key of Object.keys(container)) container[key] = await settled(container[key]);
  return container;
}

/** Whether a string would be written as it is. */
export function keepsText(tree: Node): boolean {
  const { isEmpty, codecs } = choicesOf(tree);
  return !isEmpty && codecs.length === 0;
}

/** Gives a copy that is JSON, undefined for no content, or a promise of either. Or it throws. */
export type Writer = (value: unknown) => unknown;

export function createWriter(tree: Node, mayGenerateCode = (): boolean => false): Writer {
  const choices = choicesOf(tree);
  const nothing = resolve(tree).kind === "nullable" && !isOptional(tree) ? null : undefined;
  return (value) => {
    if (value === undefined) return nothing;
    const write = new Write(mayGenerateCode);
    const written = write.value(choices, value);
    return write.pending.length > 0 ? settled(written) : written;
  };
}
