import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Setting } from "../criteria/run-check.ts";
import { findEventTable } from "./event-table.ts";
import { labelFiles, variationFiles } from "./hidden-files.ts";
import { setUpDetection, type DetectionSetup } from "./setup.ts";
import { openVariations, type Variation } from "./variations.ts";
import { sharedEvidence } from "../criteria/shared-evidence.ts";

interface Prepared {
  setup: DetectionSetup;
  variations: Variation[];
}

/** What decides a detection's grade, besides its criterion and its task. It reads no file. */
export function inputsOf(criterion: ExecutedCriterion, setting: Setting): unknown {
  const { dataset, environment, placed } = setting;
  const { snapshot } = dataset;
  const table = findEventTable(environment.definition, criterion.table);
  const files = [
    ...(table ? labelFiles(snapshot, environment.name, table) : []),
    ...variationFiles(snapshot, placed, criterion),
  ];
  const hashes = files.map((file) => [file, snapshot.files.get(file)]);
  return { table, hashes, sigma: environment.definition.sigma };
}

/** Opens the evidence, labels and variations when the first run needs them. */
export function preparer(criterion: ExecutedCriterion, setting: Setting): () => Promise<Prepared> {
  let prepared: Promise<Prepared> | undefined;
  return () => (prepared ??= prepare(criterion, setting));
}

async function prepare(criterion: ExecutedCriterion, setting: Setting): Promise<Prepared> {
  const { dataset, environment, placed, isDraft } = setting;
  const { snapshot } = dataset;
  const evidence = sharedEvidence(setting);
  const setup = await setUpDetection(
    { evidence, snapshot, environment, placed, isDraft },
    criterion,
  );
  return { setup, variations: await openVariations(setup) };
}
