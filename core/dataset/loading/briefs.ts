import { Brief } from "../../../schemas/brief.ts";
import type { Task } from "../../../schemas/case.ts";
import { Provenance } from "../../../schemas/drafting.ts";
import type { Problem } from "../../../schemas/error.ts";
import { Name } from "../../../schemas/primitives.ts";
import type { Environment, PlacedBrief } from "./dataset.ts";
import { filesUnder } from "../integrity/manifest.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { contentKey } from "../../base/data.ts";
import { compareBytewise } from "../../base/system.ts";
import { datasetPath, parseYamlFile } from "../../base/workspace.ts";
import { PROVENANCE_FOLDER } from "./provenance.ts";

type Briefing = Pick<Environment, "briefs" | "provenance" | "problems">;

export async function loadBriefs(snapshot: Snapshot, environment: string): Promise<Briefing> {
  const pathsIn = (folder: string): string[] =>
    [...filesUnder(snapshot.files, `${environment}/${folder}`).keys()]
      .filter((path) => !path.endsWith("/.gitkeep"))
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
    if (parsed.ok) provenance.push(parsed.value);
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
