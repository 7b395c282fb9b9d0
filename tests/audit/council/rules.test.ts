import { describe, expect, it } from "vitest";
import { checkEvidence, flawOf } from "../../../core/audit/council/check-evidence.ts";
import { readEdit } from "../../../core/audit/council/statement.ts";
import { rule } from "../../../core/audit/council/with-rulings.ts";
import { councilIn } from "../../../core/audit/council/seats.ts";
import { Case } from "../../../schemas/case.ts";
import type { Opinion } from "../../../schemas/council.ts";
import { Settings } from "../../../schemas/settings.ts";
import { jsonLines, sharedLab } from "../../environments/evidence-workspace.ts";

describe("the seats", () => {
  const model = (family: string) => ({ provider: "openai", id: "any", family });
  const models = { big: model("oak"), small: model("Oak"), other: model("elm") };
  const seat = (...council: string[]) => councilIn(Settings.parse({ models, council }));

  it("are one for each family, and at least two", () => {
    expect(seat("big", "small").kind).toBe("lacking");
    expect(seat("big", "small", "other")).toMatchObject({
      seats: [{ alias: "big" }, { alias: "other" }],
    });
    expect(() => seat("big", "typo")).toThrow(/"typo", which is not in/);
  });
});

describe("a ruling", () => {
  const says = (family: string, more: Partial<Opinion> = {}): Opinion => ({
    ...{ family, model: family, finding: "wrong-truth", reason: "", evidence: [] },
    ...{ carriesWeight: true, edit: { action: "correct", value: "B" }, ...more },
  });
  const [oak, elm] = [says("oak"), says("elm")];

  it.each([
    ["agreed when two families have evidence", [oak, elm], []],
    ["agreed when one of the two did not draft", [oak, elm], ["oak"]],
    ["unsupported when both drafted", [oak, elm], ["oak", "ELM"]],
    ["unsupported when only one has evidence", [oak, says("elm", { carriesWeight: false })], []],
    ["split by one dissenter", [oak, elm, says("ash", { finding: "ambiguous-task" })], []],
    ["split by different edits", [oak, says("elm", { edit: { action: "drop" } })], []],
  ])("is %s", (name, opinions, drafters) => {
    const { outcome, edit } = rule(opinions, [], drafters);
    expect(outcome).toBe(name.split(" ")[0]);
    expect(edit).toEqual(outcome === "agreed" ? oak.edit : undefined);
  });

  it("has no edit that only one seat proposed", () => {
    const ruling = rule([oak, says("elm", { edit: undefined })], [], []);
    expect([ruling.outcome, ruling.edit]).toEqual(["agreed", undefined]);
  });
});

describe("evidence", () => {
  const lab = sharedLab();
  const TASK = "Which port does\nSSH use?";

  it("holds only if the query, run again, shows it", async () => {
    const files = { "evidence/events.jsonl": jsonLines({ account: "svc-backup", port: 443 }) };
    const view = await (await lab({ files })).view();
    for (const [query, quote, problem] of [
      ["SELECT * FROM events", "svc-backup", /^none$/],
      ["SELECT count(*) FROM events", "1", /^none$/],
      ["SELECT * FROM events WHERE port = 22", "", /^none$/],
      ["SELECT * FROM events", "", /does return rows/],
      ["SELECT * FROM events", "44", /not in the query's result/],
      ["SELECT * FROM events", "account", /not in the query's result/],
      ["SELECT 'intruder' FROM events", "intruder", /itself holds/],
      ["SELECT 1 + 1", "2", /reads none/],
      ["SELECT * FROM invented", "svc-backup", /fails/],
    ] as const) {
      const checked = await checkEvidence({ query, quote }, TASK, view);
      expect(checked.problem ?? "none", `${query}: ${quote}`).toMatch(problem);
    }
  });

  it("is a verbatim quote of the task where there are no tables", async () => {
    const check = (quote: string, query?: string) =>
      checkEvidence({ quote, query }, TASK, undefined);
    const quoted = await check("does SSH use");
    expect(flawOf("wrong-truth", [quoted], false)).toBeUndefined();
    expect(flawOf("wrong-truth", [quoted], true)).toMatch(/no query/);
    expect(flawOf("wrong-truth", [], false)).toMatch(/no evidence/);
    for (const bad of [check("does FTP use"), check("?"), check("port", "SELECT 1")]) {
      expect(flawOf("wrong-truth", [quoted, await bad], false)).toMatch(/does not hold/);
    }
  });
});

describe("a proposed edit", () => {
  const truth = { criteria: [{ check: "number", expected: "21" }] };
  const content = Case.parse({ id: "port", task: { input: "Which port?" }, truth });
  const read = (edit: Parameters<typeof readEdit>[0]) => readEdit(edit, content, () => []);

  it("is kept only if it could be applied, and would change something", () => {
    expect(read({ action: "correct", value: " 22" })).toEqual({
      edit: { action: "correct", criterion: "answer", value: "22" },
    });
    expect(read({ action: "revise", revised: '{"check":"exact","expected":"22"}' })).toMatchObject({
      edit: { revised: { id: "answer", check: "exact" } },
    });
    expect(read({ action: "correct", value: "the usual" })).toHaveProperty("error");
    expect(read({ action: "also-accept", value: "21" })).toHaveProperty("error");
    expect(read({ action: "revise", revised: '{"check":"vibes"}' })).toHaveProperty("error");
  });
});
