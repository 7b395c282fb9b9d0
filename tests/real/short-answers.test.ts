import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readShortAnswer } from "../../core/grading/reading/committed.ts";
import { withoutReasoning } from "../../core/base/reading.ts";
import { COMMITTING, NOT_COMMITTING, type Parts } from "../grading/checks/short-replies.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

// Sorted apart from the code under test, so that its mistakes do not choose the rivals.
const NOUNS: [RegExp, string][] = [
  [/__|: |, /, "process"],
  [/^[\d.]{7,}$/, "IP address"],
  [/^\d+$/, "application ID"],
  [/^S-\d/, "SID"],
  [/^[\da-f-]{36}$/, "ID"],
  [/@/, "email address"],
  [/^http|^\w+\.com$/, "URL"],
  [/^\//, "resource"],
  [/^["`]|^curl/, "command line"],
  [/^\S+\.\w+$/, "file"],
  [/^\w+-\w+$/, "host"],
  [/^\w+ \w+$/, "user"],
  [/^\w+$/, "account"],
];
const nounOf = (key: string) => NOUNS.find(([shape]) => shape.test(key))?.[1] ?? "finding";
const gist = (key: string) => key.toLowerCase().replace(/^https?:|^local|\W/g, "");

function cases() {
  const rows = readFileSync(sharedData("excytin/questions.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const keys: string[] = [...new Set<string>(rows.map(({ answer }) => answer))];
  return rows.map(({ context, question, answer: v }, at) => {
    const noun = nounOf(v);
    const others = keys.filter((key) => gist(key) !== gist(v));
    const alike = others.filter((key) => nounOf(key) === noun);
    const pool = alike.length > 0 ? alike : others.filter((key) => nounOf(key) === "file");
    const [a, b] = [pool[at % pool.length]!, pool[(at + 1) % pool.length]!];
    const input = `${typeof context === "string" ? context : JSON.stringify(context)}\n\n${question}`;
    return { input, parts: { v, a, b, noun, question } as Parts };
  });
}

function grade(input: string, expected: string, reply: string) {
  const { result, value } = readShortAnswer(withoutReasoning(reply), [expected], { input });
  return { outcome: result === "right" ? "pass" : result, answer: value };
}

const NEAR_MISSES = [
  (key: string) => key.replace(/[a-z\d](?=[^a-z\d]*$)/i, "$&7"),
  (key: string) => key.replace(/[a-z\d]/i, "1$&"),
];

test.skipIf(!hasSharedData)(
  "on ExCyTIn's keys, at least 97% of right replies pass and at most 1% of wrong ones",
  () => {
    const counts = { right: 0, rightPassed: 0, wrong: 0, wrongPassed: 0, other: 0, recorded: 0 };
    const bad: any = {};
    const note = (name: string, ...more: unknown[]) => (bad[name] ??= []).push(more);
    for (const { input, parts } of cases()) {
      const { v, a } = parts;
      const wrong = (reply: string, name: string) => {
        const graded = grade(input, v, reply);
        counts.wrong += 1;
        if (graded.outcome === "pass") counts.wrongPassed += 1;
        if (graded.outcome === "pass") note(`PASS ${name}`, v, reply);
        return graded;
      };
      const other = grade(input, v, a).answer;
      for (const [name, wording] of Object.entries(COMMITTING)) {
        counts.right += 1;
        const g = grade(input, v, wording(parts));
        if (g.outcome === "pass") counts.rightPassed += 1;
        else note(`miss ${name}`, parts.noun, g, wording(parts));
        // The same words with the roles changed, so that the key is what is named in passing.
        const { answer } = wrong(wording({ ...parts, v: a, a: v }), name);
        counts.other += 1;
        if (answer !== undefined && answer === other) counts.recorded += 1;
        else if (parts.noun !== "process") note(`unrec ${name}`, parts.noun, v, answer, wording({ ...parts, v: a, a: v }));
      }
      for (const [name, wording] of Object.entries(NOT_COMMITTING)) wrong(wording(parts), name);
      for (const miss of NEAR_MISSES) wrong(COMMITTING.sentence!({ ...parts, v: miss(v) }), "near");
    }
    console.log(JSON.stringify(counts), Object.entries(bad).map(([name, list]: any) => `${name} ${list.length}\n` + [list[0], list[list.length >> 1]].map((x: any) => "     " + JSON.stringify(x).slice(0, 200)).join("\n")).join("\n"));
    expect(counts.rightPassed / counts.right).toBeGreaterThanOrEqual(0.97);
    expect(counts.wrongPassed / counts.wrong).toBeLessThanOrEqual(0.01);
    expect(counts.recorded / counts.other).toBeGreaterThanOrEqual(0.9);
  },
  240_000,
);
