import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import { conditionsKey, type Conditions } from "../../dataset/cases.ts";
import { messageOf, type GroundsealError } from "../../base/errors.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { unique } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import { definitionPath, ENVIRONMENT_FILE, homeOf, type Workspace } from "../../base/workspace.ts";
import type { Engine, EvidenceView, Survey } from "../engine/engine.ts";
import { unusable } from "../engine/unusable.ts";
import { unsafeAddress } from "./credentials.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { extentsOf } from "./indexes.ts";
import { listMacros } from "./macros.ts";
import { serviceAt } from "./service.ts";
import { isWriting } from "./spl/prepare.ts";
import { viewOf, visibleRange, type SearchContext } from "./view.ts";

/** A worker lives through many edits, and an old view is cheap to make again. */
const MAX_VIEWS = 1000;

export function openSplunk(workspace: Workspace): Engine {
  const views = new Map<string, EvidenceView>();
  return {
    async open(snapshot, conditions) {
      const key = conditionsKey(snapshot, conditions);
      const known = views.get(key);
      if (known) return known;
      const context = await contextOf(workspace, conditions, snapshot);
      // This also tries the address and the credentials, before any agent is paid for.
      const view = viewOf(context, await listMacros(context.service));
      if (views.size >= MAX_VIEWS) views.clear();
      views.set(key, view);
      return view;
    },
    survey: async (snapshot, conditions) =>
      survey(await contextOf(workspace, conditions, snapshot)),
    async fingerprint(conditions, window, snapshot) {
      const { service, indexes } = await contextOf(workspace, conditions, snapshot);
      return fingerprintOf(service, indexes, window);
    },
    close: () => Promise.resolve(),
  };
}

async function contextOf(
  workspace: Workspace,
  conditions: Conditions,
  snapshot?: Snapshot,
): Promise<SearchContext> {
  const { service: settings, environment, tables, clock } = conditions;
  if (settings?.engine !== "splunk") throw new Error(`${environment} is not on Splunk.`);
  const path = snapshot
    ? definitionPath(snapshot.dataset, environment)
    : `${environment}/${ENVIRONMENT_FILE}`;
  const invalid = (message: string): GroundsealError => unusable({ path, message });
  const problem = problemWith(settings, conditions);
  if (problem) throw invalid(problem);
  const ca =
    settings.caFile === undefined
      ? undefined
      : await readFile(resolve(homeOf(workspace).root, settings.caFile)).catch((error: unknown) => {
          throw invalid(`caFile: ${messageOf(error)}`);
        });
  return {
    service: serviceAt(settings, ca),
    settings,
    conditions,
    indexes: unique([...settings.indexes, ...tables.map(({ name }) => name)]).sort(compareBytewise),
    now: clock === undefined ? undefined : Date.parse(clock),
  };
}

function problemWith(settings: SplunkSettings, { tables }: Conditions): string | undefined {
  const writing = settings.allowCommands.find((name) => isWriting(name.toLowerCase()));
  if (writing) return `allowCommands: ${writing} writes or reaches out, so it cannot be allowed`;
  const changed = tables.find(({ files, replaced }) => files.length > 1 || replaced);
  if (changed) return `${changed.name}: Splunk is only read, so no case can add events to it`;
  return unsafeAddress(settings);
}

async function survey(context: SearchContext): Promise<Survey[]> {
  const { service, indexes } = context;
  const range = visibleRange(context);
  const visible = await extentsOf(service, indexes, range);
  const later =
    range.latest === undefined
      ? undefined
      : await extentsOf(service, indexes, { earliest: range.latest });
  return unique([...visible.keys(), ...(later?.keys() ?? [])]).map((table) => {
    const span = visible.get(table)?.span;
    const laterRows = later?.get(table)?.rows ?? 0;
    return { table, timeColumn: "_time", laterRows, ...(span && { span }) };
  });
}
