import { createRegistry, tool, ToolError, type ToolContext } from "toolshape";

export interface Locals {
  guest: string;
}

interface Reservation {
  /** Size of the party. @integer @minimum 1 @maximum 12 */
  guests: number;
  seating?: "inside" | "terrace";
  /** How many of each dish to have ready. */
  dishes?: Record<string, number>;
}

const PRICES = new Map([
  ["soup", 7],
  ["risotto", 16],
]);

/** Reserve a table for the guest. */
function reserve(input: Reservation, { locals }: ToolContext<Locals>): string {
  const { guests, seating = "inside", dishes = {} } = input;
  let total = 0;
  for (const [dish, count] of Object.entries(dishes)) {
    const price = PRICES.get(dish);
    if (price === undefined)
      throw new ToolError(`The menu has only ${[...PRICES.keys()].join(" and ")}.`);
    total += price * count;
  }
  return `Reserved for ${locals.guest}: ${guests} guests, ${seating}, €${total} of dishes.`;
}

export const registry = createRegistry({ tools: { reserve: tool(reserve) } });
