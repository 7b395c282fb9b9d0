import { expect, test } from "vitest";
import { startKusto } from "../../stand-ins/kusto/server.ts";
import { writeLab } from "../evidence-workspace.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

test("`query` speaks KQL to Kusto, and nothing else", async () => {
  const [place, kusto] = await Promise.all([temporaryWorkspace(), startKusto()]);
  const definition = {
    engine: "kusto",
    url: kusto.url,
    database: "NetDefaultDB",
    auth: "none",
    tables: {},
  };
  await writeLab(place, { definition, files: {} });
  const query = (language: string, text: string) =>
    place.cli("query", "hunt", "--json", "--language", language, text);
  const [good, command, sql] = await Promise.all([
    query("kql", "print id = 9007199254740993, isPast = now() < datetime(2024-03-03)"),
    query("kql", ".show tables"),
    query("sql", "SELECT 1"),
  ]);
  expect(good.json.rows).toEqual([{ id: "9007199254740993", isPast: true }]);
  expect(command).toMatchObject({ status: 2, json: { error: { code: "invalid-input" } } });
  expect(sql).toMatchObject({ status: 2, json: { error: { hint: "Use --language kql." } } });
  expect(kusto.requests).toHaveLength(1);
});
