import { planOf, serve } from "../support/built.js";

test("Partial of a class is a patch, which applies no initialiser and says so", async () => {
  const source = `class Todo { title = ""; owner!: string; done = false }
    export const tools = { update: tool((patch: Partial<Todo>) => patch) };`;
  expect(await serve(source).send("update", { title: "a" })).toEqual({ title: "a" });
  expect(planOf(source).inferences[0].notes).toEqual([
    expect.stringMatching(/^title: stays absent .* initialiser is not applied/),
    expect.stringMatching(/^done: stays absent/),
  ]);
});
