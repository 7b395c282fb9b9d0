import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import type { Agent } from "../../../core/running/agents/agent.ts";
import { loadAgents } from "../../../core/running/agents/load.ts";
import { openGateway } from "../../../core/running/gateway/gateway.ts";
import { workspaceAt } from "../../../core/base/workspace/workspace.ts";
import { runConditions, type Conditions } from "../gateway/run-conditions.ts";

/** A bare workspace with a gateway. Both go when the test ends. */
export async function variantWorkspace(settings: object = {}) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "groundseal-test-")));
  const root = join(folder, "workspace");
  const workspace = workspaceAt(root, "test");

  async function write(path: string, content: string | Uint8Array | object, mode?: number) {
    const file = join(root, path);
    await mkdir(dirname(file), { recursive: true });
    const isData = typeof content === "object" && !(content instanceof Uint8Array);
    await writeFile(file, isData ? stringify(content) : content, { mode });
    return file;
  }
  await write("groundseal.yaml", settings);
  const gateway = await openGateway(workspace);
  onTestFinished(async () => {
    await gateway.close();
    await rm(folder, { recursive: true, force: true });
  });

  async function load(content: object | string) {
    await write("variants/mine.yaml", content);
    return (await loadAgents(workspace, ["mine"]))[0] as Agent;
  }
  const run = (agent: Agent, conditions?: Conditions) =>
    gateway.withSession(runConditions({ models: agent.models, ...conditions }), (session) =>
      agent.run(session),
    );
  const shell = (script: string, more: object = {}) =>
    load({ family: "scripted", command: ["sh", "-c", script], ...more });
  async function node(script: string, more: object = {}) {
    await write("variants/mine.mjs", PRELUDE + script);
    return load({
      family: "scripted",
      command: ["node", "mine.mjs"],
      files: ["mine.mjs"],
      ...more,
    });
  }
  return { folder, root, workspace, gateway, write, load, run, shell, node };
}

const PRELUDE = `
  import fs from "node:fs";
  const task = JSON.parse(fs.readFileSync("/dev/stdin"));
  const post = (url, body) => fetch(url, {
    method: "POST",
    headers: { authorization: "Bearer " + task.gateway.token, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const tool = async (name, input) => (await post(task.gateway.url + "/tools/" + name, input)).json();
`;
