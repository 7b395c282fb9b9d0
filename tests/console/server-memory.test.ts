import { expect, test, vi } from "vitest";
import { rememberIn } from "../../console/server/remember.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

async function counting() {
  const place = await temporaryWorkspace();
  const remember = rememberIn(place.workspace);
  let computations = 0;
  const view = (key = "view") => remember("quiz", key, async () => ++computations);
  return { ...place, remember, view };
}

test("a view is computed once, until something that it rests on changes", async () => {
  const { view, write, workspace, root } = await counting();
  expect(await Promise.all([view(), view()])).toEqual([1, 1]);
  await write("datasets/other/plan.yaml", "a");
  await write("notes.md", "a");
  expect(await view()).toBe(1);

  const otherProcess = await openWorkspace(root);
  const changes = [
    () => write("datasets/quiz/north/cases/a.yaml", "a"),
    () => write("datasets/quiz/north/cases/a.yaml", "ab"),
    () => write("certifications/quiz/v1/plan.json", "a"),
    () => write("variants/mine/agent.mjs", "a"),
    () => write("judges/strict.yaml", "a"),
    () => write("groundseal.yaml", "a"),
    () => write("signers", "a"),
    async () => (await workspace.store()).cancel("quiz"),
    async () => (await otherProcess.store()).cancel("quiz"),
  ];
  for (const [index, change] of changes.entries()) {
    await change();
    expect([await view(), await view()]).toEqual([index + 2, index + 2]);
  }
  await otherProcess.close();
});

test("changes during a computation cause one more, after it", async () => {
  const { remember, write } = await counting();
  const endings: ((value: string) => void)[] = [];
  const slow = () => remember("quiz", "slow", () => new Promise((end) => endings.push(end)));
  const asked = [slow()];
  for (const text of ["a", "ab", "abc"]) {
    await vi.waitUntil(() => endings.length === 1, { interval: 1 });
    await write("datasets/quiz/plan.yaml", text);
    asked.push(slow());
  }
  endings[0]?.("old");
  await vi.waitUntil(() => endings.length === 2, { interval: 1 });
  endings[1]?.("new");
  expect(await Promise.all(asked)).toEqual(["old", "new", "new", "new"]);
});

test("a failure is not kept", async () => {
  const { remember, view } = await counting();
  await expect(remember("quiz", "view", () => Promise.reject(new Error("no")))).rejects.toThrow();
  expect(await view()).toBe(1);
});

test("the view that was unused for longest is forgotten first", async () => {
  const { view } = await counting();
  await view("unused");
  for (let page = 0; page < 130; page++) await Promise.all([view("used"), view(`page ${page}`)]);
  expect(await view("used")).toBe(2);
  expect(await view("unused")).toBeGreaterThan(1);
});
