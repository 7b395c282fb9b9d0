import { EnvironmentFile } from "../../../schemas/environment.ts";
import type { Problem } from "../../../schemas/error.ts";
import { FingerprintFile } from "../../../schemas/fingerprint.ts";
import type { Plan } from "../../../schemas/plan.ts";
import { Brief } from "../../../schemas/brief.ts";
import type { Case, Task } from "../../../schemas/case.ts";
import { Provenance } from "../../../schemas/drafting.ts";
import { Name } from "../../../schemas/primitives.ts";
import { errorWithProblems } from "../../base/errors.ts";
import { filesUnder } from "../integrity/manifest.ts";
import { readPlan } from "../integrity/plan.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { contentKey, sha256 } from "../../base/data.ts";
import { compareBytewise, inTurns, mapInTurns } from "../../base/system.ts";
import {
  datasetPath,
  ENVIRONMENT_FILE,
  FINGERPRINT_FILE,
  parseYamlFile,
  planPath,
  type Parsed,
} from "../../base/workspace.ts";
import { parsingCaseFile } from "./case-files.ts";
import { parseCase, parserSharingTruths } from "./case-lines.ts";
import { isRemote, taskHasher } from "./conditions.ts";
import {
  lacksEvidence,
  PROVENANCE_FOLDER,
  NO_CASE,
  WITHHELD,
  type Dataset,
  type Environment,
  type PlacedBrief,
  type PlacedCase,
} from "./dataset.ts";
import { findEvidenceFiles } from "./evidence-files.ts";
import { beginReading, type LastReading } from "./last-reading.ts";
import { unseal } from "../../base/records.ts";
import { placesIn, unique } from "../../base/values.ts";
import { asWritten, unsealCase } from "./sealed-cases.ts";

/**
 * Parses each file by itself. Throws if the plan is not valid; an environment keeps its problems.
 * Cases that are as `last` has them, in the same surroundings, stay the same objects.
 */
export async function readDataset<Bytes extends Snapshot>(
  snapshot: Bytes,
  last?: LastReading,
): Promise<Dataset<Bytes>> {
  const plan = await readPlan(snapshot);
  refuseUnplannedFolders(snapshot, plan);
  const environments: Environment[] = [];
  for (const name of plan.environments)
    environments.push(await loadEnvironment(snapshot, plan, name, last));
  return { name: snapshot.dataset, snapshot, plan, environments };
}

function refuseUnplannedFolders({ dataset, environments }: Snapshot, plan: Plan): void {
  const problems = [...environments.keys()]
    .filter((name) => !plan.environments.includes(name))
    .map((name) => ({
      path: datasetPath(dataset, name),
      message: "is not one of the plan's environments",
    }));
  if (problems.length === 0) return;
  const hint = `List it under \`environments\` in ${planPath(dataset)}, or move it away.`;
  throw errorWithProblems(
    "invalid-input",
    `${dataset} has a folder that its plan does not name.`,
    problems,
    hint,
  );
}

async function loadEnvironment(
  snapshot: Snapshot,
  plan: Plan,
  name: string,
  last: LastReading | undefined,
): Promise<Environment> {
  const { earlier, reading } = last ? beginReading(last, snapshot, name) : {};
  const { definition, problems } = await loadDefinition(snapshot, name);
  const found: Pick<PlacedCase, "content" | "path" | "line" | "isWithheld">[] = [];
  const paths = [...filesUnder(snapshot.files, `${name}/cases`).keys()].filter(
    (path) => !path.endsWith("/.gitkeep"),
  );
  // Cases that are kept for the next reading are never altered.
  const parse = last ? parserSharingTruths() : parseCase;
  for (const path of paths.sort(compareBytewise)) {
    const [hash, known] = [snapshot.files.get(path), earlier?.files.get(path)];
    const file =
      known && known.hash === hash
        ? known.file
        : await inTurns(
            parsingCaseFile(
              datasetPath(snapshot.dataset, path),
              await snapshot.read(path),
              known?.file,
              parse,
            ),
          );
    reading?.files.set(path, { hash, file });
    for (const problem of file.problems) problems.push(problem);
    for (const { line, content } of file.cases) {
      const opened = file.hasSeals && (await unsealCase(content, snapshot.outside.values));
      if (opened?.isWithheld) found.push({ content: opened.data, path, line, isWithheld: true });
      else found.push({ content: opened?.data ?? content, path, line });
    }
  }
  const { briefs, provenance, problems: ofBriefs } = await loadBriefs(snapshot, name);
  problems.push(...ofBriefs);
  if (found.length + briefs.length === 0 && problems.length === 0) {
    problems.push({ path: datasetPath(snapshot.dataset, name, "cases"), message: NO_CASE });
  }

  const withheld = found.filter(({ isWithheld }) => isWithheld).map(({ path }) => path);
  for (const path of unique(withheld)) {
    const message = "has values that are withheld here, so it can only be read and resolved";
    problems.push({ code: WITHHELD, path: datasetPath(snapshot.dataset, path), message });
  }
  if (lacksEvidence(snapshot, name)) {
    const message = "has external files that are not here";
    problems.push({ code: WITHHELD, path: datasetPath(snapshot.dataset, name), message });
  }

  const tasks = [
    ...found.map(({ content }) => content.task),
    ...briefs.map(({ content }) => taskOf(content)),
  ];
  const evidenceFiles = findEvidenceFiles(snapshot, name, definition, tasks);
  const recorded = isRemote({ definition }) ? await loadFingerprint(snapshot, name) : undefined;
  if (recorded?.ok === false) problems.push(...recorded.problems);
  const setting = {
    name,
    definition,
    evidenceFiles,
    ...(recorded?.ok && { fingerprint: recorded.value }),
  };
  const hashOf = taskHasher(snapshot, setting, plan.limits);
  const contentOf = ({ content }: Pick<PlacedCase, "content">): Case => content;
  const places = placesIn(earlier?.placed.map(contentOf) ?? [], found.map(contentOf));
  // Fields are spelled out: on Node 20, spreading them takes longer than the hash.
  const cases = await mapInTurns(found, ({ content, path, line, isWithheld }, at): PlacedCase => {
    const known = earlier?.placed[places[at] ?? -1];
    if (known?.line === line && known.isWithheld === isWithheld) return known;
    const taskHash = known?.taskHash ?? hashOf(asWritten(content).task);
    const placed = { caseId: content.id, taskHash, content, environment: name, path, line };
    return isWithheld ? { ...placed, isWithheld } : placed;
  });
  if (reading) {
    reading.placed = cases;
    last?.set(name, reading);
  }
  const hash = snapshot.environments.get(name) ?? sha256("");
  return { ...setting, hash, cases, briefs, provenance, problems };
}

async function loadFingerprint(
  snapshot: Snapshot,
  name: string,
): Promise<Parsed<FingerprintFile> | undefined> {
  const path = `${name}/${FINGERPRINT_FILE}`;
  if (!snapshot.files.has(path)) return undefined;
  return parseYamlFile(
    datasetPath(snapshot.dataset, path),
    await snapshot.read(path),
    FingerprintFile,
  );
}

async function loadDefinition(
  snapshot: Snapshot,
  name: string,
): Promise<{ definition: EnvironmentFile; problems: Problem[] }> {
  const path = `${name}/${ENVIRONMENT_FILE}`;
  const bytes = snapshot.files.has(path) ? await snapshot.read(path) : Buffer.alloc(0);
  const parsed = parseYamlFile(datasetPath(snapshot.dataset, path), bytes, EnvironmentFile);
  return parsed.ok
    ? { definition: parsed.value, problems: [] }
    : { definition: EnvironmentFile.parse({}), problems: parsed.problems };
}

type Briefing = Pick<Environment, "briefs" | "provenance" | "problems">;

async function loadBriefs(snapshot: Snapshot, environment: string): Promise<Briefing> {
  const pathsIn = (folder: string): string[] =>
    [...filesUnder(snapshot.files, `${environment}/${folder}`).keys()]
      .filter((path) => !path.endsWith("/.gitkeep") && !snapshot.outside.absent.has(path))
      .sort(compareBytewise);
  const briefs: PlacedBrief[] = [];
  const provenance: Provenance[] = [];
  const problems: Problem[] = [];

  for (const path of pathsIn("briefs")) {
    const shown = datasetPath(snapshot.dataset, path);
    const caseId = Name.safeParse(/([^/]+)\.ya?ml$/i.exec(path)?.[1]).data;
    if (caseId === undefined) {
      const message = "must be named ID.yaml, with an id of letters, digits, '-', '_' or '.'";
      problems.push({ path: shown, message });
      continue;
    }
    const twin = briefs.find((other) => other.caseId.toLowerCase() === caseId.toLowerCase());
    if (twin) problems.push({ path: shown, message: `has the same id as ${twin.path}` });
    const parsed = parseYamlFile(shown, await snapshot.read(path), Brief);
    if (parsed.ok) {
      briefs.push({ caseId, path, hash: contentKey("brief", parsed.value), content: parsed.value });
    } else problems.push(...parsed.problems);
  }
  for (const path of pathsIn(PROVENANCE_FOLDER)) {
    const shown = datasetPath(snapshot.dataset, path);
    const parsed = parseYamlFile(shown, await snapshot.read(path), Provenance);
    if (parsed.ok) provenance.push((await unseal(parsed.value, snapshot.outside.values)).data);
    else problems.push(...parsed.problems);
  }
  return { briefs, provenance, problems };
}

/** A task under the conditions that a brief sets. */
export function taskOf({ clock, window, evidence, scenario }: Brief, input = scenario): Task {
  return {
    input,
    ...(clock && { clock }),
    ...(window && { window }),
    ...(evidence && { evidence }),
  };
}
