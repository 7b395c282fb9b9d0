import { readFile } from "node:fs/promises";
import { stringify } from "yaml";
import { EnvironmentFile } from "../../../../../schemas/environment.ts";
import { SigmaMapping } from "../../../../../schemas/sigma.ts";
import type { Engine } from "../../../../environments/evidence.ts";
import { plural } from "../../../../base/values.ts";
import {
  definitionPath,
  ENVIRONMENT_FILE,
  readYamlFile,
  schemaComment,
} from "../../../../base/workspace.ts";
import { CORPUS_FOLDER, ENVIRONMENT, LABELS_FILE, SOURCE_IDS_FILE } from "../files.ts";
import { disguisedFiles, newIds } from "./disguise.ts";
import type { DraftFolder } from "./draft-folder.ts";
import type { ImportHoldoutOptions } from "./input.ts";
import { readClasses } from "./read-classes.ts";
import { openSourceCorpus } from "./source-corpus.ts";

export interface Corpus {
  definition: EnvironmentFile;
  /** The new id of each old one. */
  ids: ReadonlyMap<string, string>;
  malicious: ReadonlySet<string>;
}

/** Writes the events, their labels and the environment that holds them. */
export async function writeCorpus(
  engine: Engine,
  draft: DraftFolder,
  options: ImportHoldoutOptions & { id: string; table: string },
  notes: string[],
): Promise<Corpus> {
  const { dataset, id, table, drop = [], unlabelled = "unknown", onProgress } = options;
  const sigma =
    options.sigma === undefined
      ? undefined
      : readYamlFile(options.sigma, await readFile(options.sigma), SigmaMapping);
  onProgress?.("Reading the corpus");
  const source = await openSourceCorpus(engine, options);
  const classes = await readClasses(source, options);
  const ids = newIds(source);
  for await (const [path, text] of disguisedFiles(source, { id, ids, classes, drop, notes })) {
    onProgress?.(`Writing ${path}`);
    await draft.write(path, text);
  }

  const rows = [...ids].flatMap(([old, renamed]) => {
    const label = classes.byId.get(old);
    return label === undefined ? [] : { id: renamed, label };
  });
  await draft.writeLines(LABELS_FILE, rows);
  await draft.writeLines(SOURCE_IDS_FILE, [{ version: 1, ids: [...ids] }]);
  if (rows.length < ids.size && unlabelled === "unknown") {
    const count = plural(ids.size - rows.length, "event has", "events have");
    notes.push(`${count} no label. A rule that hits one cannot pass; see --unlabelled.`);
  }

  const meanings = Object.fromEntries(classes.meanings);
  const labels = { files: [LABELS_FILE], id: "id", unlabelled, classes: meanings };
  const tables = { [table]: { files: [CORPUS_FOLDER], time: false, id, labels } };
  const clock = options.clock ?? (await source.clock());
  const written = { version: 1, clock, tables, sigma };
  const comment = schemaComment(definitionPath(dataset, ENVIRONMENT), "environment");
  await draft.write(ENVIRONMENT_FILE, comment + stringify(written));
  const malicious = rows.filter(({ label }) => classes.meanings.get(label) === "malicious");
  return {
    definition: EnvironmentFile.parse(written),
    ids,
    malicious: new Set(malicious.map((row) => row.id)),
  };
}
