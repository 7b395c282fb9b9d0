import { join } from "node:path";
import { conditionsKey, type Conditions } from "../../dataset/cases.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { sum } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Engine, EvidenceView, Survey } from "../engine/engine.ts";
import { openPool } from "./pool.ts";
import { loadTables, type LoadedTable } from "./tables.ts";
import { openView, timeColumnOf } from "./view.ts";

/** A worker lives through many edits, and an old view is cheap to make again. */
const MAX_VIEWS = 1000;

export function openDuckDb(workspace: Workspace): Engine {
  const root = join(workspace.stateFolder, "evidence");
  const pool = openPool();
  const views = new Map<string, Promise<EvidenceView>>();

  async function open(snapshot: Snapshot, conditions: Conditions): Promise<EvidenceView> {
    const key = conditionsKey(snapshot, conditions);
    if (views.size >= MAX_VIEWS) views.clear();
    const view = views.get(key) ?? openView({ root, pool, snapshot }, conditions, key);
    views.set(key, view);
    try {
      return await view;
    } catch (error) {
      views.delete(key);
      throw error;
    }
  }

  return {
    open,
    async survey(snapshot, conditions) {
      const tables = await loadTables({ root, pool, snapshot }, conditions);
      return tables.filter(({ time }) => time !== false).map(surveyOf);
    },
    fingerprint: () => Promise.resolve(undefined),
    close: () => pool.close(),
  };
}

function surveyOf(table: LoadedTable): Survey {
  const all = table.parts.flatMap(({ loaded }) => loaded.segments);
  const visible = table.parts.flatMap((part) => part.visible.map(({ segment }) => segment));
  const earliest = Math.min(...visible.flatMap((segment) => segment.earliest ?? []));
  const latest = Math.max(...visible.flatMap((segment) => segment.latest ?? []));
  return {
    table: table.name,
    timeColumn: timeColumnOf(table),
    laterRows: sum(all.map(({ rows }) => rows)) - table.rows,
    ...(earliest <= latest && {
      span: { earliest: new Date(earliest).toISOString(), latest: new Date(latest).toISOString() },
    }),
  };
}
