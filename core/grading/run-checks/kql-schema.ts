import type { Hash } from "../../../schemas/primitives.ts";
import type { EvidenceDescription } from "../../../schemas/query.ts";
import { conditionsKey, conditionsOf } from "../../dataset/cases.ts";
import { capabilitiesOf, jsonIn, schemaIn, unusable } from "../../environments/evidence.ts";
import type { Setting } from "../criteria/run-check.ts";
import { contentKey } from "../../base/data.ts";
import { datasetPath, decodeText } from "../../base/workspace.ts";
import type { DatabaseSchema } from "../../environments/languages.ts";
import { sharedEvidence } from "../criteria/shared-evidence.ts";

export interface SchemaSource {
  /** Changes whenever the schema could. It costs no reading. */
  key: Hash;
  read(): Promise<DatabaseSchema>;
}

/** The schema in a file of the environment's folder, or else that of its own tables. */
export function schemaSource(setting: Setting, file: string | undefined): SchemaSource {
  const { dataset, environment, placed } = setting;
  const { snapshot } = dataset;
  if (file !== undefined) {
    const path = `${environment.name}/${file}`;
    const key = contentKey("evidence", [snapshot.files.get(path)]);
    return { key, read: () => fromFile(setting, path) };
  }
  const support = capabilitiesOf(environment.definition).kqlSchema;
  const conditions = conditionsOf(environment, placed.content.task);
  const files = conditionsKey(snapshot, { ...conditions, clock: undefined, service: undefined });
  return {
    key:
      support?.settings === undefined ? files : contentKey("evidence", [files, support.settings]),
    async read() {
      if (!support) throw new Error(`${environment.name} has no schema for KQL.`);
      return support.read(snapshot, environment, () => tablesOf(setting));
    },
  };
}

async function fromFile({ dataset }: Setting, path: string): Promise<DatabaseSchema> {
  const schema = schemaIn(jsonIn(decodeText(await dataset.snapshot.read(path)) ?? ""));
  if (schema && schema.relations.length + schema.functions.length > 0) return schema;
  const message =
    "it must hold the JSON that `.show database NAME schema as json` gives, with a table";
  throw unusable({ path: datasetPath(dataset.name, path), message });
}

async function tablesOf(setting: Setting): Promise<EvidenceDescription["tables"]> {
  const { dataset, environment, placed } = setting;
  const evidence = sharedEvidence(setting);
  const view = await evidence.viewOf(dataset, environment, placed.content.task);
  return (await view?.describe())?.tables ?? [];
}
