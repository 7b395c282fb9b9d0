import fc from "fast-check";
import { expect, test } from "vitest";
import { decoderFor } from "../../../core/base/workspace/encoding.ts";

const part = fc.oneof(
  fc.constantFrom("\uFEFF", "a", "é", "€", "😀").map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 3 }).map((bytes) => Buffer.from(bytes)),
);

test("UTF-8 in pieces, sound or damaged, gives the text that the standard decoder gives", () => {
  const property = fc.property(fc.array(part), fc.integer({ min: 1, max: 5 }), (parts, size) => {
    const bytes = Buffer.concat(parts);
    const decode = decoderFor("utf-8");
    let text = "";
    for (let at = 0; at < bytes.length; at += size) text += decode(bytes.subarray(at, at + size));
    expect(text + decode(undefined, true)).toBe(new TextDecoder().decode(bytes));
  });
  fc.assert(property, { seed: 8, numRuns: 2000 });
});
