import { BlockList } from "node:net";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseSigma } from "../../../core/environments/sigma/parse.ts";
import { sigmaToSql } from "../../../core/environments/sigma/translate.ts";
import { ruleOf, ruleWith, sharedHunt } from "./hunt.ts";

const hunt = sharedHunt();
const placesWhere = <Item>(items: Item[], holds: (item: Item) => boolean) =>
  items.flatMap((item, place) => (holds(item) ? [place] : []));

test("conditions follow their precedence, and `not` holds where a field is missing", async () => {
  const rows = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => ({
    a: bits & 1 || undefined,
    b: bits & 2 || undefined,
    c: bits & 4 || undefined,
  }));
  const matches = await hunt(rows);
  const searches = { sel_a: { a: 1 }, sel_b: { b: 2 }, _c: { c: 4 } };
  const conditions: [string | string[], (row: (typeof rows)[number]) => unknown][] = [
    ["sel_a or sel_b and _c", ({ a, b, c }) => a ?? (b && c)],
    ["(sel_a or sel_b) and _c", ({ a, b, c }) => (a ?? b) && c],
    ["not sel_a and sel_b", ({ a, b }) => !a && b],
    ["NOT (sel_a AND sel_b)", ({ a, b }) => !(a && b)],
    ["not not sel_a", ({ a }) => a],
    ["1 of them", ({ a, b }) => a ?? b],
    ["all of them", ({ a, b }) => a && b],
    ["_c and not 1 of sel*", ({ a, b, c }) => c && !a && !b],
    ["all of s*_b or 1 of _*", ({ b, c }) => b ?? c],
    [["sel_a", "_c"], ({ a, c }) => a ?? c],
  ];
  for (const [condition, holds] of conditions) {
    const expected = placesWhere(rows, (row) => Boolean(holds(row)));
    expect(await matches(ruleOf({ ...searches, condition })), String(condition)).toEqual(expected);
  }
});

test("any escaped text matches the values that hold it, and no others", async () => {
  const unit = fc.constantFrom(...`aAb*?\\%_'"$^.[(|é\n`);
  const texts = fc.sample(fc.string({ unit, maxLength: 4 }), { numRuns: 300, seed: 1 });
  const matches = await hunt(texts.map((a) => ({ a })));
  const positions = {
    a: (text: string, value: string) => text === value,
    "a|contains": (text: string, value: string) => text.includes(value),
    "a|startswith": (text: string, value: string) => text.startsWith(value),
    "a|endswith": (text: string, value: string) => text.endsWith(value),
  };
  const property = fc.asyncProperty(
    fc.string({ unit, maxLength: 2 }),
    fc.constantFrom(...Object.entries(positions)),
    async (value, [key, holds]) => {
      const rule = ruleOf({ s: { [key]: value.replace(/[*?\\]/g, "\\$&") }, condition: "s" });
      const expected = placesWhere(texts, (text) => holds(text.toLowerCase(), value.toLowerCase()));
      expect(await matches(rule)).toEqual(expected);
    },
  );
  await fc.assert(property, { numRuns: 80 });
});

test.each(["ipv4", "ipv6"] as const)("an %s range holds what Node says it does", async (family) => {
  const address = family === "ipv4" ? fc.ipV4() : fc.ipV6();
  const addresses = fc.sample(address, { numRuns: 100, seed: 1 });
  const matches = await hunt(addresses.map((ip) => ({ ip })));
  const prefixes = fc.nat(family === "ipv4" ? 32 : 128);
  const property = fc.asyncProperty(fc.constantFrom(...addresses), prefixes, async (ip, prefix) => {
    const range = new BlockList();
    range.addSubnet(ip, prefix, family);
    const expected = placesWhere(addresses, (other) => range.check(other, family));
    expect(await matches(ruleWith(`ip|cidr: '${ip}/${prefix}'`))).toEqual(expected);
  });
  await fc.assert(property, { numRuns: 15 });
});

test("a mapping chooses the table, the rows, the fields and what placeholders stand for", async () => {
  const events = [
    { id: 1, process: { path: "a.exe" }, user: "admin-1" },
    { id: 10, process: { path: "a.exe" }, user: "%admins%" },
    { id: 1, old: "a.exe", user: "guest" },
  ];
  const matches = await hunt(events, {
    views: { guests: "SELECT * FROM events WHERE user = 'guest'" },
    sigma: {
      fields: { Image: ["process.path", "old"] },
      logsources: [
        { product: "windows", category: "process_creation", where: { id: 1 } },
        { product: "windows", service: "old", fields: { Image: "old" } },
        { product: "windows", service: "guests", table: "guests" },
        { product: "windows", table: "events" },
      ],
      placeholders: { admins: ["admin-*", "root"] },
    },
  });
  const find = (s: object, logsource?: object) =>
    matches(ruleOf({ s, condition: "s" }, { product: "windows", ...logsource }));
  expect(await find({ image: "a.exe" })).toEqual([0, 1, 2]);
  expect(await find({ Image: "a.exe" }, { category: "process_creation" })).toEqual([0, 2]);
  expect(await find({ Image: "a.exe" }, { service: "old" })).toEqual([2]);
  expect(await find({ id: 1 }, { service: "guests" })).toEqual([2]);
  expect(await find({ "user|expand": "%admins%" })).toEqual([0]);
  expect(await find({ "user|expand": "\\%admins\\%" })).toEqual([1]);
  expect(await find({ user: "%admins%" })).toEqual([1]);
  await expect(find({ id: 1 }, { product: "aws" })).rejects.toThrow("fits {product: aws}");
});

test("the tree keeps each search's name, and each field's modifiers and values", () => {
  expect(parseSigma(ruleWith("Image|endswith: 0?7"))).toMatchObject({
    rule: {
      condition: {
        name: "selection",
        operand: { field: "Image", modifiers: ["endswith"], values: ["0?7"] },
      },
    },
  });
});

describe("a rule is refused with its cause named", () => {
  const table = { name: "events", kind: "table" as const, columns: [{ name: "a", type: "JSON" }] };
  const when = (condition: string, s: object = { a: 1 }) => ruleOf({ s, condition });
  const many = (count: number) => Array.from({ length: count }, (_, index) => `value${index}`);

  test.each([
    ["Rule collections", `action: global\n---\n${ruleWith("a: 1")}`],
    ["2 YAML documents", `${ruleWith("a: 1")}---\n${ruleWith("a: 2")}`],
    ["not a Sigma rule", "SELECT * FROM events"],
    ["needs a `detection`", "title: Nothing"],
    ['Line 5: "a" is repeated', ruleWith("a: 1\n    a: 2")],
    ["not valid YAML", "[".repeat(20_000)],
    ["condition: is missing", ruleOf({ s: { a: 1 } })],
    ["timeframe", ruleOf({ s: { a: 1 }, timeframe: "5m", condition: "s" })],
    ['aggregations such as "| count() > 5"', when("s | count() > 5")],
    ['"t" names no search', when("s and t")],
    ['"filter*" names no search', when("s and not 1 of filter*")],
    ['"2 of" is not supported', when("2 of s*")],
    ['expected ")"', when("(s")],
    ['found "s"', when("s s")],
    ["nested over 64", when(`${"(".repeat(99)}s${")".repeat(99)}`)],
    ["over 20000 values", when("s", { a: many(20_001) })],
    ["too large", when(Array(500).fill("s").join(" or "), { a: many(500) })],
    ["is an empty map", when("s", {})],
    ["is an empty list", ruleWith("a: []")],
    ["Write a nested field", ruleWith("a: { b: 1 }")],
    ['selection: a|near: the modifier "near"', ruleWith("a|near: 1")],
    ["cidr, contains do not go together", ruleWith("a|cidr|contains: 1")],
    ["need `re`", ruleWith("a|i: x")],
    ["null does not go", ruleWith("a|contains:")],
    ["a lookahead", ruleWith("a|re: a(?!b)")],
    ["a lookbehind", ruleWith("a|re: (?<=a)b")],
    ["a backreference", ruleWith("a|re: (a)\\1")],
    ["a possessive quantifier", ruleWith("a|re: a++")],
    ["not a regular expression", ruleWith("absent|re: (a")],
    ["not a CIDR range", ruleWith("a|cidr: 10.0.0.0/33")],
    ["not a number", ruleWith("a|gt: 1 OR true")],
    ["a wildcard cannot be encoded", ruleWith("a|base64: a*")],
    ["too many spellings", ruleWith(`a|windash|base64: x${" -a".repeat(30)}`)],
    ['placeholder "%constructor%"', ruleWith("a|expand: '%constructor%'")],
  ])("%s", (cause, rule) => {
    expect(sigmaToSql(rule, [table])).toEqual({
      ok: false,
      message: expect.stringContaining(cause),
    });
  });

  test("several tables and no mapping", () => {
    const outcome = sigmaToSql(ruleWith("a: 1"), [table, { ...table, name: "more" }]);
    expect(outcome).toEqual({ ok: false, message: expect.stringContaining("events, more") });
  });
});
