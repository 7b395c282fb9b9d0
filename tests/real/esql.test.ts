import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parseEsql } from "../../core/environments/esql/parse.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const NOT_CODE = /"""[^\n]*?"{3,5}|"(?:[^"\\\n]|\\.)*"|`[^`]*`|\/\/[^\n]*|\/\*[^]*?\*\//g;

/** Where each corruption may strike, and what it leaves there. */
const CORRUPTIONS: [string, RegExp, string][] = [
  ["a lost opening bracket", /\(/g, " "],
  ["a lost closing bracket", /\)/g, " "],
  ["a lost left operand", /(?<=\b(?:where|and|or)\s+)[\w.@]+(?=\s*(?:==|!=|>|<))/gi, ""],
  [
    "a lost right operand",
    /(?<=(?:==|!=|>=?|<=?)\s*)(?:\d+|"+)(?=\s*(?:and\b|or\b|\||\)|$))/gi,
    "",
  ],
  ["an unknown command", /(?<=\|\s*)\w+/g, "summarize"],
  ["a doubled pipe", /\|/g, "| |"],
];

function rules(): { path: string; query: string }[] {
  const lines = readFileSync(sharedData("elastic/esql-queries.ndjson"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Blanks comments and fills strings, where a change would break nothing. Offsets are kept. */
function codeOf(query: string) {
  return query.replace(NOT_CODE, (text) => (text[0] === "/" ? " " : '"').repeat(text.length));
}

describe.skipIf(!hasSharedData)("Elastic's production rules", () => {
  it("all parse", () => {
    const all = rules();
    expect(all.length).toBeGreaterThan(100);
    expect(all.filter(({ query }) => !parseEsql(query).ok).map(({ path }) => path)).toEqual([]);
  });

  it.each(CORRUPTIONS)("are rejected with %s", (_, target, replacement) => {
    let seed = 1;
    const corrupted = rules().flatMap(({ query }) => {
      const places = [...codeOf(query).matchAll(target)];
      return places.slice(0, 3).map(() => {
        seed = (seed * 48271) % 2147483647;
        const { index, 0: found } = places[seed % places.length]!;
        return query.slice(0, index) + replacement + query.slice(index + found.length);
      });
    });
    expect(corrupted.length).toBeGreaterThan(200);
    expect(corrupted.filter((query) => parseEsql(query).ok)).toEqual([]);
  });
});
