import { expect, test } from "vitest";
import { readExclusion, readRule } from "../../core/environments/dialects/read-rule.ts";

const SQL = "SELECT *\nFROM events\nWHERE a = 1";
const SIGMA = "title: T\ndetection:\n  one:\n    a: 1\n  condition: one";
const fenced = (text: string, tag = "") => `\`\`\`${tag}\n${text}\n\`\`\``;

test.each([
  SQL,
  `${SQL};\n`,
  SQL.replaceAll("\n", "\r\n"),
  JSON.stringify({ rule: "Dumping of LSASS", query: SQL }),
  JSON.stringify({ rule: fenced(SQL, "sql") }),
  `Done.\n${fenced(JSON.stringify({ sql: SQL }), "json")}`,
  `First:\n${fenced("SELECT 1")}\nBetter:\n${fenced(SQL, "sql")}\nIt gave:\n${fenced("3 rows")}`,
  `<think>${fenced("SELECT 1")}</think>${SQL}`,
  `Here is the rule: ${SQL};\nIt uses \`a\`.`,
  `With that in mind, this works.\n\n${SQL}\n\nIt catches the dump.`,
  `From the events I saw, this works.\n${fenced(SQL)}`,
])("SQL is read from %j", (reply) => {
  expect(readRule(reply)).toEqual({ language: "sql", text: SQL });
});

test.each([
  SIGMA,
  `The rule:\n${fenced(SIGMA, "yaml")}`,
  JSON.stringify({ rule: SIGMA }),
  `This should do.\n\n${SIGMA}\n\nIt is narrow.`,
])("Sigma is read from %j", (reply) => {
  expect(readRule(reply)?.language).toBe("sigma");
  expect(readRule(reply)?.text.trim()).toBe(SIGMA);
});

test("a Sigma correlation is read with its rules, from one block or from several", () => {
  const correlation = "correlation:\n  type: event_count";
  const fenced = (...blocks: string[]) =>
    blocks.map((text) => `~~~yaml\n${text}~~~`).join("\nAnd:\n");
  const whole = `${correlation}\n---\n${SIGMA}`;
  expect(readRule(fenced(correlation, SIGMA))?.text).toBe(whole);
  expect(readRule(fenced(correlation, SIGMA, whole))?.text).toBe(whole);
  expect(readRule(`Here it is.\n\n${whole}\n\nIt is narrow.`)?.text.trim()).toBe(whole);
});

test("a named field is the only place that is read", () => {
  const reply = JSON.stringify({ query: "SELECT 1", answer: { final: SQL } });
  expect(readRule(reply, "answer.final")?.text).toBe(SQL);
  expect(readRule(reply, "absent")).toBeUndefined();
});

test.each([
  "a = 1",
  "WHERE a = 1;",
  '{"exclusion": "a = 1"}',
  `Leave out:\n${fenced("a = 1", "sql")}`,
  "Leave out `a = 1`, as `a` shows.",
])("an exclusion's condition is read from %j", (reply) => {
  expect(readExclusion(reply)).toEqual({ language: "condition", text: "a = 1" });
});
