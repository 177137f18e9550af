import { tool } from "toolshape";

interface Reservation {
  /** Who the table is for. @minLength 1 */
  name: string;
  /** Size of the party. @integer @minimum 1 @maximum 12 */
  guests: number;
  at: Date;
  seating?: "inside" | "terrace";
}

/** Reserve a table. */
function reserve({ name, guests, at, seating = "inside" }: Reservation): string {
  return `Reserved for ${name}: ${guests} guests, ${seating}, at ${at.toISOString()}.`;
}

const DISHES = [
  { name: "Leek soup", price: 7 },
  { name: "Mushroom risotto", price: 16 },
];

/**
 * List today's dishes.
 * @readOnly
 */
function menu({ maxPrice = Infinity }: { maxPrice?: number }): { dishes: typeof DISHES } {
  return { dishes: DISHES.filter((dish) => dish.price <= maxPrice) };
}

export const tools = { reserve: tool(reserve), menu: tool(menu) };
