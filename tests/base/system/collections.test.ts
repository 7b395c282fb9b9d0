import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { allInOrder } from "../../../core/base/system/collections.ts";

test("of tasks that run together, all end, and the failure of the first is the one thrown", async () => {
  let hasEnded = false;
  const slowFailure = setImmediate().then(() => Promise.reject(new Error("first")));
  const slowest = slowFailure.catch(() => setImmediate()).then(() => (hasEnded = true));
  const tasks = [slowFailure, Promise.reject(new Error("second")), slowest];
  await expect(allInOrder(tasks)).rejects.toThrow("first");
  expect(hasEnded).toBe(true);
});
