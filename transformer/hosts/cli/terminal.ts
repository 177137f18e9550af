import { styleText } from "node:util";
import { NO_PAINT, type Paint } from "../format.js";

export const isPretty = process.stdout.isTTY === true && !process.env.NO_COLOR;

export const paint: Paint = isPretty ? styleText : NO_PAINT;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
