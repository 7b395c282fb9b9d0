import { beforeAll, describe, expect, test } from "vitest";
import { ruleWith, sharedHunt } from "./hunt.ts";

const hunt = sharedHunt();
const r = String.raw;
const each = (field: string, ...values: unknown[]) => values.map((value) => ({ [field]: value }));
const base64 = (text: string, encoding: BufferEncoding = "utf8") =>
  Buffer.from(text, encoding).toString("base64");

function matching(title: string, events: object[], expected: Record<string, number[]>) {
  describe(title, () => {
    let matches: Awaited<ReturnType<typeof hunt>>;
    beforeAll(async () => {
      matches = await hunt(events);
    });
    test.each(Object.entries(expected))("%s matches events %j", async (search, places) => {
      expect(await matches(ruleWith(search))).toEqual(places);
    });
  });
}

matching(
  "text",
  [...each("a", r`C:\Win\CMD.exe`, "cmd", "c*d", "", null, "50%_x", "É\nb", r`\\host\*`), { b: 1 }],
  {
    "a: CMD": [1],
    "A: cmd": [1],
    "a|cased: CMD": [],
    "a|contains: cmd": [0, 1],
    "a|contains|cased: CMD": [0],
    "a|startswith: c": [0, 1, 2],
    [r`a|endswith: '\cmd.exe'`]: [0],
    [r`a|startswith: 'c:\win\'`]: [0],
    "a|contains|all: [win, cmd]": [0],
    "a: [cmd, 50%_x]": [1, 5],
    "a: c?d": [1, 2],
    [r`a: 'c\*d'`]: [2],
    [r`a: 'c:\\*'`]: [0],
    [r`a: 'c:\*'`]: [],
    [r`a: '\\\\host\\\*'`]: [7],
    "a: c_d": [],
    "a: c.d": [],
    "a: é*B": [6],
    "a: b": [],
    "a: ''": [3],
    "a: '*'": [0, 1, 2, 3, 5, 6, 7],
    "a: null": [4, 8],
    "a: [null, '']": [3, 4, 8],
    "a|exists: false": [4, 8],
    "b|exists: true": [8],
    "a|contains|neq: [c, '%']": [3, 4, 6, 7, 8],
    "absent: '*'": [],
    "absent|neq: x": [0, 1, 2, 3, 4, 5, 6, 7, 8],
    "a|re: md": [1],
    "a|re|i: 'md\\.exe$'": [0],
    "a|re: '(?i)^CMD\\Z'": [1],
    "a|re: ^b": [],
    "a|re|m: ^b": [6],
    "a|re: É.b": [],
    "a|re|s: '(?<first>\\u00c9).b'": [6],
    "a|re: '[(?=*+]d'": [2],
    [`a: "x') OR true --"`]: [],
    [`'a" IS NULL OR "a': x`]: [],
  },
);

matching(
  "numbers and booleans",
  [
    { mixed: "0x1FFFFF", count: 7, ratio: 1, flag: true },
    { mixed: "007", count: 16, ratio: 1.1, flag: false },
    ...each("mixed", 7, "10", "9007199254740993", "nan", "1.10", 2097151),
  ],
  {
    "mixed: 0x1fffff": [0, 7],
    "mixed: '0x1fffff'": [0],
    "mixed: 007": [1],
    "mixed: 7": [2],
    "mixed: 1.10": [6],
    "mixed: 9007199254740992": [],
    "mixed|gt: 9007199254740992": [4],
    "mixed|gt: 9": [0, 3, 4, 7],
    "mixed|lte: 7": [1, 2, 6],
    "mixed|lt: 1.5": [6],
    "count: '7'": [0],
    "count: 0x10": [1],
    "count|gte: '16'": [1],
    "count|startswith: 1": [1],
    "ratio: 1": [0],
    "ratio: 1.10": [1],
    "flag: True": [0],
    "flag: 'false'": [1],
  },
);

matching(
  "flags and encodings",
  each(
    "a",
    "x -f /q",
    "x –f ―q",
    "x +f -q",
    "get/item",
    base64("http://evil"),
    base64("1http://evil."),
    base64("12http://evil.."),
    base64("a; ping b", "utf16le"),
    "//5jAG0AZAA=",
    "AGMAbQBk",
    base64("run /c"),
    "c\0m\0d\0",
  ),
  {
    "a|windash|contains: ' /f -q'": [0, 1],
    "a|windash: get-item": [],
    "a|base64: http://evil": [4],
    "a|base64offset|contains: http://evil": [4, 5, 6],
    "a|base64offset|contains: http://good": [],
    "a|wide|base64offset|contains: ping": [7],
    "a|utf16le|base64offset|contains: ping": [7],
    "a|utf16|base64: cmd": [8],
    "a|utf16be|base64: cmd": [9],
    "a|windash|base64: run -c": [10],
    "a|wide: cmd": [11],
  },
);

matching(
  "addresses",
  each(
    "ip",
    "10.1.2.3",
    "110.1.2.3",
    "172.31.255.255",
    "172.32.0.0",
    "10.1.2.300",
    "::1",
    "FE80::1%eth0",
    "2001:db8:0:0:0:0:0:5",
    "::ffff:10.0.0.1",
    "s3.amazonaws.com",
    "fec0::",
    "",
  ),
  {
    "ip|cidr: 10.0.0.0/8": [0, 8],
    "ip|cidr: [172.16.0.0/12, '::1/128']": [2, 5],
    "ip|cidr: 0.0.0.0/0": [0, 1, 2, 3, 8],
    "ip|cidr: fe80::/10": [6],
    "ip|cidr: 2001:db8::/126": [],
    "ip|cidr: 2001:db8::/125": [7],
    "ip|cidr: '::ffff:10.0.0.0/104'": [8],
    "ip|cidr: '::/0'": [5, 6, 7, 8, 10],
  },
);

matching(
  "times",
  [
    { at: "2024-03-02T23:05:00Z", mixed: "2023-12-31 04:00:00" },
    { at: "2024-01-15 08:30:00.250", mixed: "-" },
  ],
  {
    "at|hour: 23": [0],
    "at|hour|lt: 9": [1],
    "at|minute: [5, 30]": [0, 1],
    "at|day: 15": [1],
    "at|week: 9": [0],
    "at|month: 3": [0],
    "mixed|year: 2023": [0],
    "at: 2024-03-02T23:05:00Z": [0],
    "at: '2024-01-15 08:30:00.250'": [1],
    "at|startswith: 2024-01": [1],
  },
);

matching(
  "nested fields, lists and references",
  [
    {
      event: { Code: 4, "a, (b)": "odd", actor: { name: "root" } },
      tags: ["x", "y"],
      rules: [{ port: 22 }, { port: 80, from: ["10.0.0.1"] }],
      loose: { Key: { "a.b": [r`c:\deep`] } },
      "flat.name": "one",
      item: "x",
      user: "Bob",
      owner: "bob",
    },
    { event: { Code: 5 }, tags: ["y"], rules: [], loose: "text", User: "eve", owner: "steve" },
    { flat: { name: "two" }, user: "amy", User: "zed" },
  ],
  {
    "EVENT.code: 4": [0],
    "event.a, (b): odd": [0],
    "event.actor.name: null": [1, 2],
    "event.actor|exists: true": [0],
    "event|contains: root": [0],
    "event|contains: actor": [0],
    "event.code.deeper: 4": [],
    "flat.name: [one, two]": [0, 2],
    "tags: y": [0, 1],
    "tags|all: [x, y]": [0],
    "tags|neq: x": [1, 2],
    "rules.port|lt: 23": [0],
    "rules.from|cidr: [10.0.0.0/8, '::/0']": [0],
    "rules.port|exists: false": [1, 2],
    [r`loose.key.A.b: c:\deep`]: [0],
    "loose: text": [1],
    "user: [bob, eve, zed]": [0, 1],
    "User: zed": [2],
    "user|fieldref: owner": [0],
    "user|fieldref|cased: owner": [],
    "owner|fieldref|endswith: user": [0, 1],
    "owner|fieldref|neq: user": [1, 2],
    "owner|fieldref: absent": [],
    "tags|fieldref: item": [0],
    "rules.port|fieldref: rules.port": [0],
    "- ROOT": [0],
    [r`- ':\deep'`]: [0],
    "- tev": [1],
    "- owner": [],
    "- amy*zed": [],
    "[two, 80]": [0, 2],
    "'|all': [amy, two]": [2],
    "'|all': [amy, root]": [],
    "[{ tags: x }, { owner: steve, tags: y }, { owner: steve, tags: z }]": [0, 1],
  },
);
