import fc from "fast-check";

const PIECES = [
  ..."\"'`\\/*|&!?#%$@~^<>=+-_.,:;()[]{} \t\n\r\0a0é\u2028\ufeff😀",
  ...["\ud800", "```", '"""', "\r\n", "---\n", "- ", ": ", "&a ", "*a ", "<<: ", "!!binary "],
  ...["null", "1e999", "-1", "9007199254740993", "__proto__", "constructor", "\\u", "<think>"],
];

export const noise = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12, size: "max" });

const place = fc.noBias(fc.nat(2 ** 20));
const edit = fc.record({
  at: place,
  from: place,
  removed: fc.constantFrom(0, 0, 0, 1, 1, 3, 20, Infinity),
  copied: fc.constantFrom(0, 0, 0, 5, 40),
  inserted: fc.constantFrom("", ...PIECES),
});

/** A sample after a few insertions, deletions, copies and cuts. */
export function mutatedText(samples: readonly string[]) {
  const edits = fc.array(edit, { minLength: 1, maxLength: 4 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, all]) =>
    all.reduce((text, { at, from, removed, copied, inserted }) => {
      const [start, source] = [at % (text.length + 1), from % (text.length + 1)];
      const copy = text.slice(source, source + copied);
      return text.slice(0, start) + inserted + copy + text.slice(start + removed);
    }, sample),
  );
}

/** A sample with a few bytes overwritten, and sometimes cut short. */
export function mutatedBytes(sample: Buffer) {
  const byte = fc.oneof(fc.constantFrom(0, 255), fc.nat(255));
  const changes = fc.array(fc.tuple(place, byte), { minLength: 1, maxLength: 4 });
  return fc.tuple(changes, fc.option(place, { freq: 2 })).map(([all, cut]) => {
    const bytes = Buffer.from(sample);
    for (const [at, value] of all) bytes[at % bytes.length] = value;
    return cut === null ? bytes : bytes.subarray(0, cut % bytes.length);
  });
}

const ODD_VALUES = [
  ...[undefined, null, true, 0, -1, 0.5, 1e308, 2 ** 53, "", "x", "-1", "1e999", "9".repeat(30)],
  ...["__proto__", "constructor", "toString", "+275760-09-13T00:00:00Z", "{", "[null]"],
  ...[[], [null], [[]], ["x"], [{}], {}, { toString: 1 }, { type: "constructor" }],
];

/** Still JSON, but with values that are missing, of the wrong type, or from elsewhere in it. */
export function mutatedJson<Sample extends object>(sample: Sample) {
  const change = fc.tuple(place, fc.option(place, { freq: 2 }), fc.constantFrom(...ODD_VALUES));
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy: Sample = JSON.parse(JSON.stringify(sample));
    for (const [at, from, odd] of changes) {
      const members = membersOf(copy);
      const [holder, key] = members[at % members.length]!;
      const other = from === null ? undefined : members[from % members.length]!;
      holder[key] = structuredClone(other ? other[0][other[1]] : odd);
    }
    return copy;
  });
}

function membersOf(value: any): [holder: any, key: string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...membersOf(value[key])]);
}
