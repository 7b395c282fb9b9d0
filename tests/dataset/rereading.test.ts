import fc from "fast-check";
import { expect, test } from "vitest";
import { placesIn } from "../../core/base/values.ts";
import { commonEnds, linesOf } from "../../core/dataset/loading/lines.ts";

test("each item is found where it was, however the list was edited", () => {
  const list = fc.uniqueArray(fc.nat(12));
  fc.assert(
    fc.property(list, list, (earlier, items) => {
      expect(placesIn(earlier, items)).toEqual(items.map((item) => earlier.indexOf(item)));
    }),
  );
});

test("two files share just the lines that they begin and end with alike", () => {
  const parts = fc.array(fc.constantFrom("a\n", "a\n", "b\n", "\n", "a"), { maxLength: 20 });
  const text = parts.map((all) => all.join(""));
  const split = (whole: string) => `${whole}$`.split(/(?<=\n)/);
  const read = (whole: string) => linesOf(Buffer.from(whole))!;
  const alike = (one: string[], other: string[]) =>
    [...one, undefined].findIndex((line, at) => line === undefined || line !== other[at]);
  fc.assert(
    fc.property(text, text, text, text, (start, own, theirs, end) => {
      const [left, right] = [start + own + end, start + theirs + end];
      const [one, other] = [split(left), split(right)];
      const head = alike(one, other);
      const tail = alike(one.slice(head).reverse(), other.slice(head).reverse());
      expect(commonEnds(read(left), read(right))).toEqual({ head, tail });
    }),
  );
});
