import { expect, test } from "vitest";
import { withCommas } from "../../../core/base/system/text.ts";

test.each([0, 999, 1000, -123, -123_456, 1_234_567, 1234.5678, 1e21])(
  "%d is grouped as the en-US locale groups it",
  (count) => expect(withCommas(count)).toBe(count.toLocaleString("en-US")),
);
