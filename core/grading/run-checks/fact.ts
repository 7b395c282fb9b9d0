import type { Absence } from "../../../schemas/criteria/fact.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { shownAbsent } from "../backing/absence/shown-absent.ts";
import { plural } from "../../base/values.ts";
import { found, investigationOf, type Investigation } from "../backing/investigation.ts";
import { listed, mentions, searchable } from "../backing/mentions.ts";
import { gradeOf, isDoubt, shownByAny, type Doubt, type Shown } from "../backing/shown.ts";
import { seemsAbsent } from "../backing/unreplayed.ts";
import { replyText } from "../checks/index.ts";
import { NO_RECORD, type RunCheck, type Setting } from "../criteria/run-check.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";
import { tableIds } from "../detections/event-table.ts";

type Fact = CriterionOf<"fact">;

export const fact: RunCheck<Fact> = (criterion, setting) => ({
  version: 4,
  mended: {
    3: REASONING_MENDED,
    4: "Queries are run again on altered evidence, where their text was read, and an absence needs a query that finds a planted event. A call that cannot be run again is unsettled when in doubt.",
  },
  // No value is planted in an id, and ids are no part of the task.
  inputs: criterion.absent && tableIds(setting.environment.definition),
  async grade({ output, steps }) {
    if (!steps) return NO_RECORD;
    const { absent, stated, field } = criterion;
    const investigation = await investigationOf(setting, steps);
    return gradeOf([
      ...(await unbacked(criterion, investigation)),
      absent !== undefined && (await unshown(absent, investigation, setting)),
      (stated || field !== undefined || criterion.maxLength !== undefined) &&
        unstated(criterion, output),
    ]);
  },
});

async function unbacked(
  { values, together }: Fact,
  investigation: Investigation,
): Promise<(string | Doubt)[]> {
  const inOneEvent = together && values.length > 1 ? await found(investigation, values) : undefined;
  if (inOneEvent === true) return [];
  const each: Shown[] = [];
  for (const value of values) each.push(await found(investigation, [value]));
  const missing = values.filter((_, position) => each[position] === false);
  if (missing.length > 0) return [`No tool result backs ${listed(missing)}.`];
  if (inOneEvent === false) return [`No one row holds ${listed(values)} from one event.`];
  return inOneEvent ? [inOneEvent] : each.filter(isDoubt);
}

async function unshown(
  absent: Absence,
  { replayable, others }: Investigation,
  { environment: { definition }, placed }: Setting,
): Promise<string | false | Doubt> {
  let shown = await shownByAny(others, (result) => seemsAbsent(result, absent));
  if (shown !== true && replayable) {
    const { view, queries } = replayable;
    const task = placed.content.task.input;
    shown = (await shownAbsent(absent, queries, { view, definition, task })) || shown;
  }
  if (isDoubt(shown)) return shown;
  return !shown && `No tool result shows that the evidence lacks ${listed(absent.of)}.`;
}

function unstated({ values, field, maxLength = Infinity }: Fact, output: string): string | false {
  const text = replyText(output, field) ?? "";
  if (text.length > maxLength)
    return `The reply has ${plural(text.length, "character")}, over the limit of ${maxLength}.`;
  // In JSON, the backslashes of a path are doubled.
  const reply = searchable([text, text.replace(/\\(["\\/])|\\[nrt]/g, "$1")]);
  const missing = values.filter((value) => !mentions(reply, value));
  return missing.length > 0 && `The reply does not state ${listed(missing)}.`;
}
