import { createRegistry } from "toolshape";
import { tools } from "../src/tools.js";

const registry = createRegistry({ tools });

test("the menu keeps to a budget", async () => {
  const { structuredContent } = await registry.call("menu", { maxPrice: 10 });
  expect(structuredContent).toEqual({ dishes: [{ name: "Leek soup", price: 7 }] });
});

test("a party that is too large is refused", async () => {
  const result = await registry.call("reserve", {
    name: "A",
    guests: 13,
    at: "2030-01-31T19:30:00Z",
  });
  expect(result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("guests") }],
  });
});
