// Writes a result by its declared type: only what the type declares leaves, in its JSON form.
// Types lie, and the work is already done, so whatever is harmless goes out as it is.

import { andThen } from "../base/eventually.js";
import { holdsMoreThanKeys, isJsonScalar, JsonWalk, put } from "../base/to-json.js";
import { conversionOf, CONVERSIONS } from "./conversions.js";
import { sentAt } from "./members.js";
import { extrasAt, isOptional, itemAt, resolve } from "./node.js";
import type { ConversionName, ListNode, Node, ObjectNode } from "./node.js";
import { choicesAmong, choicesOf, fitting, NULL, type Choices } from "./write-choices.js";
import { fieldWriterOf, type Fields, type PartWriter } from "./write-fields.js";

const NOT_ALLOWED = "which its declared type does not allow.";

/** The state of writing one value. */
class Write extends JsonWalk implements PartWriter {
  /** A codec is still encoding, and its answer stands in the result as a promise. */
  isPending = false;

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
    return choices.codecs.length > 0 ? this.#encoded(choices, value) : this.#plain(choices, value);
  }

  /** By the first codec that takes the value, or else by the other alternatives. */
  #encoded(choices: Choices, value: unknown): unknown {
    const { codecs, viaToJson, conversions, objects, lists } = choices;
    let refusal: unknown;
    for (const { encode } of codecs) {
      try {
        const wire = andThen(encode!(value), (encoded) => this.copy(encoded, "drop"));
        if (wire instanceof Promise) {
          this.isPending = true;
          // If the walk fails first, nobody waits for this.
          wire.catch(() => {});
        }
        return wire;
      } catch (error) {
        refusal = error;
      }
    }
    const others = [viaToJson, conversions, objects, lists].flat();
    if (others.length === 0 && !isJsonScalar(value)) throw refusal;
    return this.#plain(choices, value);
  }

  #plain(choices: Choices, value: unknown): unknown {
    if (isJsonScalar(value)) return value;
    const { viaToJson, conversions, objects, lists, isOpen } = choices;
    if (typeof value === "bigint" && (!isOpen || conversions.length > 0)) return String(value);
    if (typeof value !== "object") return this.#undeclared(choices, value);

    const container = value as Fields;
    const isOrdinary = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    const name = isOrdinary ? undefined : conversionOf(value);
    // A `Date` has one form wherever it stands. The other conversions must be declared.
    if (name === "date")
      return isNaN(value as never)
        ? this.refuse(value, "which is invalid.")
        : (value as Date).toISOString();
    const wires = name && conversions.flatMap((each) => (each.name === name ? each.wire : []));
    if (wires?.length) return this.#converted(name!, wires, container);
    if (viaToJson.length > 0 && typeof container.toJSON === "function")
      return this.value(choicesAmong(viaToJson), container.toJSON(String(this.path.at(-1) ?? "")));
    if (Array.isArray(value))
      return lists.length > 0 ? this.#list(lists, value) : this.#undeclared(choices, value);
    return objects.length > 0 ? this.#object(objects, container) : this.#undeclared(choices, value);
  }

  #undeclared({ isOpen }: Choices, value: unknown): unknown {
    return isOpen ? this.copy(value, "stringify") : this.refuse(value, NOT_ALLOWED);
  }

  #converted(name: ConversionName, wires: Node[], value: object): unknown {
    this.enter(value, wires[0]);
    const encoded = CONVERSIONS[name].encode(value as never, wires[0]!);
    return this.leave(this.value(choicesAmong(wires), encoded));
  }

  #list(lists: ListNode[], items: unknown[]): unknown[] {
    const members = fitting(lists, items);
    // Past the end of a tuple, as wherever a type lies, only a scalar may go out.
    const declaredAt = (index: number): Choices =>
      choicesAmong(members.map((list) => itemAt(list, index, items.length) ?? NULL));
    const isUniform = members.every(({ head, tail }) => head.length + tail.length === 0);
    const uniform = isUniform ? declaredAt(0) : undefined;

    this.enter(items, members[0]);
    const written: unknown[] = [];
    for (let index = 0; index < items.length; index++)
      written.push(this.at(index, uniform ?? declaredAt(index), items[index]) ?? null);
    return this.leave(written);
  }

  #object(objects: ObjectNode[], value: Fields): Fields {
    const members = fitting(objects, value);
    const first = members[0]!;
    this.enter(value, first);
    const written = members.length > 1 ? {} : fieldWriterOf(first)(value, this);
    if (members.length > 1 || takesExtras(first)) this.#addOthers(written, members, objects, value);
    // A `Map` or a promise in place of an object would leave as `{}`.
    if (isEmpty(written) && holdsMoreThanKeys(value)) this.refuse(value, NOT_ALLOWED);
    return this.leave(written);
  }

  /** Adds the keys that several members declare, and those that an index signature lets through. */
  #addOthers(written: Fields, members: ObjectNode[], all: ObjectNode[], value: Fields): void {
    const named = new Set(members.flatMap(({ fields }) => [...fields.keys()]));
    const add = (key: string, declared: Node[], judges: ObjectNode[]): void => {
      if (judges.some(({ hidden }) => hidden?.includes(key))) return;
      const part = this.at(key, choicesAmong(declared), sentAt(value, key));
      if (part !== undefined) put(written, key, part);
    };
    for (const key of members.length > 1 ? named : [])
      add(
        key,
        members.flatMap(({ fields }) => fields.get(key) ?? []),
        members,
      );
    // No signature lets through what any member of the union hides.
    for (const key of members.some(takesExtras) ? Object.keys(value) : [])
      if (!named.has(key))
        add(
          key,
          members.flatMap((member) => extrasAt(member, key)),
          all,
        );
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
    return write.isPending ? settled(written) : written;
  };
}
