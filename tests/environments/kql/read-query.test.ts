import { expect, test } from "vitest";
import { readKqlExclusion, readKqlRule } from "../../../core/environments/dialects/kql.ts";
import { readKql } from "../../../core/environments/kql/read-query.ts";

const QUERY = `SecurityEvent\n| where Account == "a"`;
const fence = (body: string, label = "kql") => "```" + `${label}\n${body}\n` + "```";

test.each([
  ["bare", QUERY],
  ["with a semicolon", `${QUERY};`],
  ["with CRLF", QUERY.replaceAll("\n", "\r\n")],
  ["fenced", `Here it is:\n${fence(QUERY)}\nIt finds a.`],
  ["in a block with no label", fence(QUERY, "")],
  ["in a block labelled sql", fence(QUERY, "sql")],
  ["after a draft", `${fence("T | take 1")}\nBetter:\n${fence(QUERY)}`],
  ["before sample output", `${fence(QUERY)}\n${fence('{"a": 1}', "json")}`],
  ["after reasoning", `<think>${fence("T | count")}</think>${QUERY}`],
  ["in JSON", JSON.stringify({ query: QUERY })],
  ["in fenced JSON", fence(JSON.stringify({ rule: { query: QUERY } }), "json")],
  ["amid prose", `Try this:\n\n${QUERY}\n\nIt finds the account.`],
])("a query is read %s", (_, reply) => {
  expect(readKql(reply)).toBe(QUERY);
});

test.each(["I cannot tell.", "benign", "", '{"verdict": "benign"}'])(
  "%j holds no query",
  (reply) => {
    expect(readKql(reply)).toBeUndefined();
  },
);

test("a broken last query is not made up for by a draft", () => {
  expect(readKql(`${fence(QUERY)}\n${fence("where where")}`)).toBe("where where");
});

test("SQL is recognised for what it is", () => {
  expect(readKqlRule(fence("SELECT * FROM t", "sql"))?.language).toBe("sql");
});

test.each([
  `Image has "backup"`,
  `| where Image has "backup"`,
  fence(`Image has "backup"`),
  fence(`| where Image has "backup"`),
  JSON.stringify({ exclusion: `Image has "backup"` }),
])("%j is a condition", (reply) => {
  expect(readKqlExclusion(reply)).toEqual({ language: "condition", text: `Image has "backup"` });
});
