import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import { eventsWithIds, preparer } from "../../grading/detections.ts";
import { dialectOf, findDialect } from "../../environments/evidence.ts";
import type { Setting } from "../../grading/checks.ts";
import { plural, sum, unique } from "../../base/values.ts";
import { isExecuted } from "./bad-rules.ts";
import { countRows, viewOf } from "./evidence-view.ts";

interface Mix {
  wanted: number;
  background: number;
}

/** An attack is not found if it is most of what there is to see. */
export async function missingNoise(setting: Setting): Promise<Weakness[]> {
  const { caseId, content } = setting.placed;
  const rule = content.truth.criteria.find(isExecuted);
  const mix = rule ? await aroundAttack(rule, setting) : await aroundCitations(setting);
  if (!mix || mix.background >= mix.wanted) return [];
  const reason = `The evidence has ${plural(mix.background, "background event")} around the ${plural(mix.wanted, "event")} to be found. Add normal activity.`;
  return [{ check: "no-noise", case: caseId, reason }];
}

async function aroundAttack(criterion: ExecutedCriterion, setting: Setting): Promise<Mix> {
  const visible = { ...criterion, variations: [], mutations: false };
  const { scope, labels, targets } = (await preparer(visible, setting)()).setup;
  const marked = [...labels.byId].flatMap(([id, { meaning }]) =>
    meaning === "malicious" || meaning === "ambiguous" ? id : [],
  );
  const notNoise = await eventsWithIds(scope, unique([...marked, ...targets.map(({ id }) => id)]));
  const events = await countRows(scope.view, dialectOf(scope.definition), scope.table.name);
  return { wanted: targets.length, background: events - notNoise.size };
}

async function aroundCitations(setting: Setting): Promise<Mix | undefined> {
  const { task, truth } = setting.placed.content;
  const wanted = unique(
    truth.criteria.flatMap((one) => (one.check === "citations" ? one.required.flat() : [])),
  ).length;
  const { definition } = setting.environment;
  const view = wanted > 0 && findDialect(definition) && (await viewOf(setting, task));
  if (!view) return undefined;
  const counts: number[] = [];
  for (const { name, kind } of (await view.describe()).tables) {
    if (kind === "table") counts.push(await countRows(view, dialectOf(definition), name));
  }
  return { wanted, background: Math.max(0, sum(counts) - wanted) };
}
