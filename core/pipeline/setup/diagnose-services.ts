import { join } from "node:path";
import type { Diagnosis } from "../../../schemas/doctor.ts";
import { EnvironmentFile, SERVICE_ENGINES } from "../../../schemas/environment.ts";
import type { Fingerprint } from "../../../schemas/fingerprint.ts";
import {
  clockOf,
  conditionsOf,
  isRemote,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import { openDataset } from "../../grading/datasets.ts";
import { capabilitiesOf, withEvidence, type EvidenceView } from "../../environments/evidence.ts";
import { errorWithProblems, toFailure } from "../../base/errors.ts";
import {
  certifiedWindow,
  compareFingerprints,
  requireUnchanged,
  takeFingerprint,
} from "../../environments/fingerprints.ts";
import { describeFingerprint, summariseFingerprint } from "../../dataset/wording.ts";
import { listFolder } from "../../base/system.ts";
import { plural } from "../../base/values.ts";
import {
  datasetPath,
  definitionPath,
  ENVIRONMENT_FILE,
  listDatasets,
  parseYamlFile,
  readWorkspaceText,
  type Workspace,
} from "../../base/workspace.ts";
import { diagnose, ok, type Finding } from "./diagnose.ts";

/** Long past, so that a service which answers with the real time cannot pass. */
const PROBE_CLOCK = "2020-02-20T20:20:20Z";

/** Tries each environment whose evidence is in a service, by reading only. */
export async function diagnoseServices(workspace: Workspace): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  for (const name of await listDatasets(workspace)) {
    try {
      if (!(await namesService(workspace, name))) continue;
      const dataset = await openDataset(workspace, name);
      for (const environment of dataset.environments.filter(isRemote))
        found.push(...(await diagnoseService(workspace, dataset, environment)));
    } catch (error) {
      const { message, hint } = toFailure(error);
      found.push({ name, state: "problem", detail: message, hint });
    }
  }
  return found;
}

/** Opening a dataset hashes all of its evidence, which one without a service is spared. */
async function namesService(workspace: Workspace, dataset: string): Promise<boolean> {
  const folders = await listFolder(join(workspace.root, datasetPath(dataset)));
  for (const { name } of folders.filter((entry) => entry.isDirectory())) {
    const path = definitionPath(dataset, name);
    const text = await readWorkspaceText(workspace, path);
    if (!SERVICE_ENGINES.some((engine) => text.includes(engine))) continue;
    const parsed = parseYamlFile(path, Buffer.from(text), EnvironmentFile);
    if (!parsed.ok)
      throw errorWithProblems(
        "invalid-input",
        `${path} is not valid.`,
        parsed.problems,
        "Correct it.",
      );
    if (isRemote({ definition: parsed.value })) return true;
  }
  return false;
}

function diagnoseService(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<Diagnosis[]> {
  const label = `${dataset.name}/${environment.name}`;
  const { definition } = environment;
  return withEvidence(workspace, async (evidence) => {
    const viewAt = (clock?: string): Promise<EvidenceView> =>
      evidence
        .engineOf(environment)
        .open(dataset.snapshot, { ...conditionsOf(environment), clock });
    const access = await diagnose(`${label} access`, async () =>
      checkAccess(definition, await viewAt(definition.clock)),
    );
    if (access.state === "problem") return [access];
    return [
      access,
      await diagnose(`${label} clock`, async () =>
        checkClock(environment, await viewAt(PROBE_CLOCK)),
      ),
      await diagnose(`${label} fingerprint`, () =>
        checkFingerprint(workspace, dataset, environment),
      ),
    ];
  });
}

async function checkAccess(definition: EnvironmentFile, view: EvidenceView): Promise<Finding> {
  const { tables, tools = [] } = await view.describe();
  if (!("url" in definition)) return ok(`it starts, and has ${plural(tools.length, "tool")}`);
  const credentials =
    "auth" in definition && definition.auth === "none" ? "asks for no" : "accepts the";
  return ok(
    `${definition.url} is reachable, ${credentials} credentials, and shows ${plural(tables.length, "table")}`,
  );
}

async function checkClock(environment: Environment, view: EvidenceView): Promise<Finding> {
  const probe = capabilitiesOf(environment.definition).clockProbe;
  if (!probe) {
    const hint = "Make sure that it takes the time from GROUNDSEAL_CLOCK.";
    return { state: "note", detail: "a simulator cannot be asked for the time", hint };
  }
  const outcome = await view.query(probe.query);
  const now = outcome.ok ? outcome.result.rows[0]?.Now : undefined;
  const said = typeof now === "string" ? now : JSON.stringify(now ?? null);
  if (probe.toMilliseconds(said) !== Date.parse(PROBE_CLOCK)) {
    return {
      state: "problem",
      detail: outcome.ok ? `given the clock ${PROBE_CLOCK}, it answered ${said}` : outcome.message,
      hint: "Answers would change from day to day. See that no proxy or policy overrides a request's options.",
    };
  }
  if (environment.cases.every(({ content }) => clockOf(environment, content.task)))
    return ok("it keeps to the clock that a query is given");
  const hint = `Set \`clock\` in ${ENVIRONMENT_FILE}.`;
  return { state: "note", detail: "it can be pinned, but a case has no clock", hint };
}

async function checkFingerprint(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<Finding> {
  const describe = (fingerprint: Fingerprint): string =>
    describeFingerprint(summariseFingerprint(environment.name, fingerprint));
  if (environment.fingerprint) {
    await requireUnchanged(workspace, dataset, environment);
    return ok(`unchanged: ${describe(environment.fingerprint)}`);
  }
  const take = (): Promise<Fingerprint | undefined> =>
    takeFingerprint(workspace, dataset, environment, certifiedWindow(environment));
  const first = await take();
  if (!first) return ok("none is needed: its files are hashed");
  const [difference] = compareFingerprints(first, (await take()) ?? first);
  if (!difference) return ok(`taken twice, alike: ${describe(first)}`);
  return {
    state: "problem",
    detail: `taken twice, and ${difference.message}`,
    hint: "Set a `clock` that ingestion has passed, and each table's `time`, so that new rows fall outside the window.",
  };
}
