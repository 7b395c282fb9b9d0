import type { Task } from "../../../schemas/case.ts";
import {
  engineSettings,
  SERVICE_ENGINES,
  serviceTraits,
  type EngineSettings,
  type EnvironmentFile,
  type Table,
} from "../../../schemas/environment.ts";
import type { KustoType, ReadingSettings } from "../../../schemas/kusto-load.ts";
import type { Limits } from "../../../schemas/plan.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { filesUnder } from "../integrity/manifest.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { unique } from "../../base/values.ts";
import { contentKey } from "../../base/data.ts";
import { compareBytewise } from "../../base/system.ts";
import type { Environment } from "./dataset.ts";
import { serverFiles } from "./evidence-files.ts";

export type DeclaredColumn = [name: string, type: KustoType];

export interface TableConditions extends Pick<Table, "description" | "time" | "encoding"> {
  name: string;
  kind: "table" | "lookup";
  /** Paths in the dataset, in groups that are loaded apart: what all cases share, then the task's. */
  files: (readonly string[])[];
  /** A list, since the order shows in results. */
  declared?: DeclaredColumn[];
  /** Of a watchlist. */
  searchKey?: string;
  /** For a variation: events of the earlier files, by id, that the last file takes the place of. */
  replaced?: {
    fields: readonly string[];
    ids: readonly string[];
    /** The file is not written yet, so no service can have been loaded with it. */
    isDraft?: true;
  };
}

/** All that decides what a task's queries return. */
export interface Conditions
  extends EngineSettings, Pick<EnvironmentFile, "clock" | "views" | "macros" | "queryLimits"> {
  environment: string;
  tables: TableConditions[];
  /** Tells remote evidence that has changed from what it was before. */
  revision?: Hash;
}

type Setting = Pick<Environment, "name" | "definition" | "evidenceFiles" | "fingerprint">;

/** The present moment for a task, if it has one. */
export function clockOf(
  environment: Pick<Environment, "definition">,
  task?: Task,
): string | undefined {
  return task?.clock ?? environment.definition.clock;
}

/** Whether the evidence is in a service, which all cases share and only a fingerprint can pin. */
export function isRemote({ definition }: Pick<Environment, "definition">): boolean {
  return SERVICE_ENGINES.includes(definition.engine);
}

/** Whether there is anything to query. A service has evidence even if no table is listed. */
export function hasEvidence({ definition }: Pick<Environment, "definition">): boolean {
  const { tables, lookups } = definition;
  return isRemote({ definition }) || Object.keys({ ...tables, ...lookups }).length > 0;
}

export function conditionsOf(environment: Setting, task?: Task): Conditions {
  const { tables, lookups, views, macros, queryLimits } = environment.definition;
  const revision = environment.fingerprint?.revision;
  const ownPatterns = new Map(Object.entries(task?.evidence ?? {}));
  function filesOf(table: string): TableConditions["files"] {
    const { shared, byPattern } = environment.evidenceFiles;
    const common = shared.get(table) ?? [];
    const own = (ownPatterns.get(table) ?? []).flatMap((pattern) => byPattern.get(pattern) ?? []);
    const added = unique(own).filter((path) => !common.includes(path));
    return [common, added].filter((group) => group.length > 0);
  }
  function declaredIn(table: Table & ReadingSettings): DeclaredColumn[] | undefined {
    // A service was given its types when it was loaded, and its fingerprint covers them.
    return table.columns && !isRemote(environment) ? Object.entries(table.columns) : undefined;
  }
  const listed = [
    // Ids and labels are for graders, so editing them leaves every task as it was.
    ...Object.entries<Table>(tables).map(([name, table]) => ({
      description: table.description,
      time: table.time,
      encoding: table.encoding,
      declared: declaredIn(table),
      name,
      kind: "table" as const,
    })),
    ...Object.entries<Table>(lookups).map(([name, lookup]) => ({
      ...lookup,
      declared: declaredIn(lookup),
      name,
      kind: "lookup" as const,
      time: false as const,
    })),
  ];
  return {
    environment: environment.name,
    ...engineSettings(environment.definition),
    clock: clockOf(environment, task),
    tables: listed
      .map((table) => ({ ...table, files: filesOf(table.name) }))
      .sort((left, right) => compareBytewise(left.name, right.name)),
    views,
    macros,
    queryLimits,
    ...(revision && { revision }),
  };
}

/** Names conditions by the bytes that they reach, whatever the files are called. */
export function conditionsKey(snapshot: Snapshot, conditions: Conditions): Hash {
  const { environment, tables, service, ...rest } = conditions;
  const hashed = tables.map((table) => ({
    ...table,
    files: table.files.map((group) => group.map((path) => snapshot.files.get(path))),
  }));
  const { graderSettings = [], files } = serviceTraits(service);
  const settings = Object.entries(service ?? {}).filter(([name]) => !graderSettings.includes(name));
  return contentKey("conditions", {
    ...rest,
    tables: hashed,
    ...(service && { service: Object.fromEntries(settings) }),
    ...(files && { server: Object.fromEntries(serverFiles(snapshot, environment, files)) }),
  });
}

/** Gives each task of an environment its hash: the task, and the conditions that it runs under. */
export function taskHasher(
  snapshot: Snapshot,
  environment: Setting,
  limits: Limits,
): (task: Task) => Hash {
  function keyOf(task?: Task): Hash {
    const conditions = conditionsOf(environment, task);
    const evidence = hasEvidence(environment) ? conditionsKey(snapshot, conditions) : looseEvidence;
    return contentKey("conditions", { evidence, limits, clock: conditions.clock });
  }
  // With no tables, an answer was made elsewhere, perhaps from any of the files.
  const looseEvidence = Object.fromEntries(
    [...filesUnder(snapshot.files, `${environment.name}/evidence`)].map(([path, hash]) => [
      path.slice(environment.name.length + 1),
      hash,
    ]),
  );
  const usual = keyOf();
  return (task) => {
    const conditions = (task.clock ?? task.evidence) ? keyOf(task) : usual;
    const feed = task.workbench && snapshot.files.get(`${environment.name}/${task.workbench.feed}`);
    return contentKey("task", { conditions, feed, task });
  };
}
