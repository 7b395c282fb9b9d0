import { expect, test } from "vitest";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { briefedDataset, diligent, DUMP, submit, UNLOCATED } from "../drafting/briefed-dataset.ts";
import type { Script } from "../../support/model-server.ts";
import { pipelineIn } from "../../support/pipeline.ts";
import { member } from "./disputed-dataset.ts";

const AGENTS_ARE_WRONG = {
  finding: "shared-agent-failure",
  reason: "The memory of LSASS was dumped.",
  evidence: [{ query: DUMP, quote: "procdump.exe" }],
};

/** Alpha drafts. The others miss the attack as agents, and see it as members of the council. */
const models: Script = (request) => {
  if (request.body.model === "alpha") return diligent(request);
  if (JSON.stringify(request.body.tools).includes("give_opinion"))
    return member(AGENTS_ARE_WRONG)(request);
  return submit({ verdict: "benign", events: [] });
};

test("a brief is drafted, run, disputed, heard by the council, resolved and certified", async () => {
  const lab = await briefedDataset({ dump: UNLOCATED }, models);
  await lab.settings({ council: ["beta", "gamma"] });
  for (const name of ["beta", "gamma"])
    await lab.write(`variants/${name}.yaml`, `model: ${name}\n`);
  const pipeline = pipelineIn(lab);
  const { signer } = lab;

  expect(await pipeline.approvePlan("soc", { signer })).toMatchObject({
    stage: "certify",
    drafting: { drafted: 1 },
    environments: [{ runs: 2, openDisputes: 1, awaitsCouncil: false }],
  });
  expect((await listDisputes(lab.workspace, "soc", {})).disputes).toMatchObject([
    { case: "dump", council: { outcome: "agreed", finding: "shared-agent-failure" } },
  ]);
  const certify = () => pipeline.certify("soc", { signer, environment: "lab" });
  await expect(certify()).rejects.toThrow("1 unresolved dispute");

  const kept = await lab.cli("resolve", "soc", "dump", "--keep", "--reason", "As ruled.", "--yes");
  expect(kept.status, kept.stderr).toBe(0);
  expect(await certify()).toMatchObject({ stage: "push", environments: [{ state: "certified" }] });
  const { statements } = await lab.look();
  expect(JSON.stringify(statements)).toContain('"rulings":1');
});
