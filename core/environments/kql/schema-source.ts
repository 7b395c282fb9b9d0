import type { Hash } from "../../../schemas/primitives.ts";
import { conditionsKey, conditionsOf } from "../../dataset/loading/conditions.ts";
import { openEvidence } from "../evidence/evidence.ts";
import { jsonIn } from "../kusto/json.ts";
import { schemaIn, type DatabaseSchema } from "../kusto/schema.ts";
import { unusable } from "../engine/unusable.ts";
import type { Setting } from "../../grading/criteria/run-check.ts";
import { contentKey } from "../../base/system/hash.ts";
import { decodeText } from "../../base/workspace/encoding.ts";
import { datasetPath } from "../../base/workspace/layout.ts";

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
  const { definition } = environment;
  const conditions = conditionsOf(environment, placed.content.task);
  const files = conditionsKey(snapshot, { ...conditions, clock: undefined, service: undefined });
  if (definition.engine !== "kusto") return { key: files, read: () => fromDuckDb(setting) };
  const relations: Record<string, { columns?: object }>[] = [definition.tables, definition.lookups];
  const declared = relations.map((tables) =>
    Object.entries(tables).map(([name, { columns = null }]) => [name, columns]),
  );
  return {
    key: contentKey("evidence", [files, declared]),
    async read() {
      const { schemaToLoad } = await import("../kusto/load/loaded-schema.ts");
      return schemaToLoad(snapshot, environment, definition);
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

/** Tried in order. A list, a struct or JSON is `dynamic`. */
const KQL_TYPES: [duckDb: RegExp, kql: string][] = [
  [/^VARCHAR$/, "string"],
  [/^U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)$/, "long"],
  [/^(FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/, "real"],
  [/^BOOLEAN$/, "bool"],
  [/^(DATE|TIMESTAMP[\w ]*)$/, "datetime"],
  [/^(INTERVAL|TIME)$/, "timespan"],
  [/^UUID$/, "guid"],
];

async function fromDuckDb(setting: Setting): Promise<DatabaseSchema> {
  const { workspace, dataset, environment, placed, resources } = setting;
  const evidence = resources.use("evidence", {
    open: () => openEvidence(workspace),
    close: (opened) => opened.close(),
  });
  const view = await evidence.viewOf(dataset, environment, placed.content.task);
  const relations = ((await view?.describe())?.tables ?? []).map(({ name, columns }) => ({
    name,
    kind: "table" as const,
    columns: columns.map((column) => ({
      name: column.name,
      type: KQL_TYPES.find(([pattern]) => pattern.test(column.type))?.[1] ?? "dynamic",
    })),
  }));
  return { relations, functions: [] };
}
