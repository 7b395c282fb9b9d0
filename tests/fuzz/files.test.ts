import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { messageRow } from "../../core/environments/duckdb/load/mail/message-row.ts";
import { readRawMessages } from "../../core/environments/duckdb/load/mail/mail-files.ts";
import { readArchive } from "../../core/results/importing/archive/read-archive.ts";
import { readRows } from "../../core/base/rows/read-rows.ts";
import { textOf } from "../../core/base/rows/value.ts";
import { readReferences } from "../../core/grading/suites/rule-generation/importing/collect.ts";
import { lines } from "../results/traces/read-log.ts";
import { mutatedText, noise } from "./mutations.ts";
import { collect, CRASH, seeded, unlessRefused } from "./seeded.ts";

const folder = mkdtempSync(join(tmpdir(), "groundseal-fuzz-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const columns = ["id", "input"];
const rowsOf = (name: string, text: string) => collect(readRows(saved(name, text), { columns }));
const ROWS = [
  { id: "007", input: 'Say "a,\nb"', tags: [1.5, null, { a: true }] },
  { id: "2", input: "é" },
];
const WRITERS: Record<string, (rows: typeof ROWS) => string> = {
  "rows.csv": (rows) =>
    `id,input\n${rows.map(({ id, input }) => `${id},"${input.replaceAll('"', '""')}"\n`).join("")}`,
  "rows.json": (rows) => JSON.stringify({ rows }, null, 1),
  "rows.jsonl": (rows) => lines(...rows),
  "rows.yaml": (rows) =>
    stringify(rows, {
      defaultStringType: "QUOTE_DOUBLE",
      doubleQuotedAsJSON: true,
      defaultKeyType: "PLAIN",
    }),
};

test.each(Object.entries(WRITERS))(
  "a damaged %s gives rows, and problems on its lines",
  async (name, write) => {
    const property = fc.asyncProperty(fc.oneof(noise, mutatedText([write(ROWS)])), async (text) => {
      for (const entry of (await unlessRefused(name, () => rowsOf(name, text))) ?? []) {
        expect(entry.line).toBeGreaterThan(0);
        expect(entry.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length + 1);
        if (entry.kind === "problem") expect(entry.message).not.toMatch(CRASH);
      }
    });
    await fc.assert(property, seeded(40));
  },
);

test.each(Object.entries(WRITERS))(
  "any text in %s reads back as it was written",
  async (name, write) => {
    // CSV has no escapes, so it cannot hold half a character, a NUL, or a CR that is no line's end.
    const input = name.endsWith(".csv")
      ? noise.map((it) => it.replace(/[\r\0\p{Cs}]/gu, ""))
      : noise;
    const property = fc.asyncProperty(
      fc.array(input, { minLength: 1, maxLength: 3 }),
      async (inputs) => {
        const entries = await rowsOf(
          name,
          write(inputs.map((it) => ({ id: "1", input: `a${it}z` }))),
        );
        const found = entries.map((it) => it.kind === "row" && textOf(it.cells.value("input")!));
        expect(found).toEqual(inputs.map((it) => `a${it}z`));
      },
    );
    await fc.assert(property, seeded(25));
  },
);

test("a damaged TOML file gives a rule or a problem", async () => {
  const rule = `[metadata]\nday = 2024-03-01\n[rule]\nname = "n"\nrisk_score = 21\nquery = '''\nFROM a'''\n[[rule.threat]]\ntactic = { id = "TA1" }\n`;
  const property = fc.asyncProperty(mutatedText([rule]), async (text) => {
    const found = await unlessRefused("rule.toml", () =>
      collect(readReferences([saved("rule.toml", text)])),
    );
    if (found) expect(found).toHaveLength(1);
  });
  await fc.assert(property, seeded(40));
});

test("a changed export of runs is refused, unless it holds the same runs", async () => {
  const original = readFileSync(
    new URL("../results/exporting/runs-v1.jsonl", import.meta.url),
    "utf8",
  );
  const read = async (text: string) =>
    (await collect(readArchive(saved("runs.jsonl", text)))).map(([entry]) => entry);
  const entries = await read(original);
  const property = fc.asyncProperty(mutatedText([original]), async (text) => {
    expect([undefined, entries]).toContainEqual(
      await unlessRefused("runs.jsonl:", () => read(text)),
    );
  });
  await fc.assert(property, seeded(40));
});

test("a damaged mailbox gives messages, or says what is wrong", async () => {
  const mailbox = `From a@a.example Thu Aug 22 12:36:23 2002
From: =?utf-8?Q?=C3=A9?= <a@a.example>
To: group: b@b.example, "c" <c@c.example>;
Date: Thu, 22 Aug 2002 12:36:23 +0100
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<a href=3D"http://a.example/">here</a>
--b
Content-Disposition: attachment; filename*=utf-8''a%20b.txt
Content-Transfer-Encoding: base64

aGk=
--b--
`;
  const property = fc.asyncProperty(mutatedText([mailbox]), async (text) => {
    const staged = { file: saved("a.mbox", text), path: "a.mbox" };
    const messages = await unlessRefused("a.mbox:", () => collect(readRawMessages(staged, "mbox")));
    for (const { bytes } of messages ?? []) {
      const outcome = await messageRow(bytes).then(({ id }) => id, String);
      expect(outcome).toMatch(/^[0-9a-f]{16}$|it has no headers/);
    }
  });
  await fc.assert(property, seeded(40));
});
