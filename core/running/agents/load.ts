import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Name } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../../base/errors.ts";
import { groupBy, unique } from "../../base/values.ts";
import { compareBytewise, listFolder } from "../../base/system.ts";
import { readSettings, type Workspace } from "../../base/workspace.ts";
import type { Agent } from "./agent.ts";
import { loadCommand } from "./kinds/command.ts";
import { loadHttp } from "./kinds/http.ts";
import { loadKibana } from "./kinds/kibana.ts";
import { loadModel } from "./kinds/model.ts";
import { parseSource, type VariantDefaults, type VariantSource } from "./source.ts";

const FOLDER = "variants";
const EXTENSION = /\.ya?ml$/;

/** Each kind, by the key that marks its files. */
const KINDS: Record<string, (source: VariantSource) => Agent | Promise<Agent>> = {
  model: loadModel,
  command: loadCommand,
  http: loadHttp,
  kibana: loadKibana,
};

/** The workspace's variants, or the named ones. Nothing is started, and no key is needed. */
export async function loadAgents(
  workspace: Workspace,
  names?: readonly string[],
  defaults: VariantDefaults = {},
  onRead?: VariantSource["onRead"],
): Promise<Agent[]> {
  const [settings, files] = await Promise.all([readSettings(workspace), listVariants(workspace)]);
  const agents: Agent[] = [];
  for (const name of unique(names ?? files.keys())) {
    const path = pathOf(name, files);
    const bytes = await readFile(join(workspace.root, path));
    onRead?.({ path, bytes, isExecutable: false });
    const context = { workspace, settings, defaults, name, path, onRead };
    agents.push(await loadAgent(parseSource(context, bytes)));
  }
  refuseTwins(agents);
  return agents;
}

export async function variantNames(workspace: Workspace): Promise<string[]> {
  return [...(await listVariants(workspace)).keys()];
}

async function listVariants(workspace: Workspace): Promise<Map<string, string[]>> {
  const files = (await listFolder(join(workspace.root, FOLDER)))
    .filter((entry) => !entry.isDirectory())
    .map(({ name }) => name)
    .filter((file) => EXTENSION.test(file) && !file.startsWith("."));
  return groupBy(files.sort(compareBytewise), (file) => file.replace(EXTENSION, ""));
}

function pathOf(name: string, files: Map<string, string[]>): string {
  const [path, other] = (files.get(name) ?? []).map((file) => `${FOLDER}/${file}`);
  if (path === undefined) {
    const known = files.size > 0 ? `Use one of ${[...files.keys()].join(", ")}, or write` : "Write";
    const hint = `${known} ${FOLDER}/${name}.yaml.`;
    throw new GroundsealError("not-found", `There is no variant ${name}.`, hint);
  }
  const problem = other
    ? `is also that of ${other}`
    : Name.safeParse(name).error?.issues[0]?.message;
  if (problem === undefined) return path;
  throw new GroundsealError("invalid-input", `The name of ${path} ${problem}.`, "Rename it.");
}

function loadAgent(source: VariantSource): Agent | Promise<Agent> {
  const [kind, other] = Object.entries(KINDS).filter(([key]) => source.has(key));
  if (kind && !other) return kind[1](source);
  const message = `must have exactly one of ${Object.keys(KINDS).join(", ")}`;
  throw source.invalid(other ? [other[0]] : [], message);
}

/** Twins would share their slots, and one of them would vanish from every report. */
function refuseTwins(agents: Agent[]): void {
  for (const twins of groupBy(agents, ({ variant }) => variant.hash).values()) {
    if (twins.length === 1) continue;
    throw new GroundsealError(
      "invalid-input",
      `The variants ${twins.map(({ variant }) => variant.name).join(" and ")} differ only in name.`,
      "Keep one. For more runs of it, raise the rounds.",
    );
  }
}
