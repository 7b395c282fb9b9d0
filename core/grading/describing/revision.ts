// A change of a criterion in sentences, with whatever the sentences would hide.
import { isDeepStrictEqual } from "node:util";
import type { Case } from "../../../schemas/case.ts";
import type { DescribedRuling, ProposedEdit, Ruling } from "../../../schemas/council.ts";
import { Criterion } from "../../../schemas/criterion.ts";
import type { Revision } from "../../../schemas/description.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import { isObject } from "../../base/data.ts";
import { unique } from "../../base/values.ts";
import { describeCriterion } from "./describe.ts";

/** Adds the sentences to a `revise`, unless its criteria are withheld. */
export function withRevision<Signed extends Resolution>(
  resolution: Signed,
  content: Case | undefined,
): Signed & { revision?: Revision } {
  if (resolution.action !== "revise") return resolution;
  const [was, is] = [resolution.was, resolution.value].map(recordedCriterion);
  return was && is ? { ...resolution, revision: describeRevision(was, is, content) } : resolution;
}

/** Adds the sentences to each `revise` that the council or one of its members proposes. */
export function withRevisions(ruling: Ruling, content: Case): DescribedRuling {
  function described<Proposer extends { edit?: ProposedEdit }>(proposer: Proposer): Proposer {
    const { criterion, revised } = proposer.edit ?? {};
    const was = content.truth.criteria.find(({ id }) => id === criterion);
    if (!was || !revised) return proposer;
    return { ...proposer, revision: describeRevision(was, revised, content) };
  }
  return { ...described(ruling), opinions: ruling.opinions.map(described) };
}

function recordedCriterion(json = ""): Criterion | undefined {
  try {
    return Criterion.parse(JSON.parse(json));
  } catch {
    // A seal stands in its place.
    return undefined;
  }
}

function describeRevision(was: Criterion, is: Criterion, content?: Case): Revision {
  return {
    before: describeCriterion(was, content),
    after: describeCriterion(is, content),
    unsaid: unsaidChanges(was, is, content),
  };
}

/** Finds the settings whose change leaves the sentences as they are, by taking each back in turn. */
export function unsaidChanges(was: Criterion, is: Criterion, content?: Case): string[] {
  if (was.check !== is.check) return changedSettings({ layer: was.layer }, { layer: is.layer });
  const said = describeCriterion(is, content);
  const [old, now]: Record<string, unknown>[] = [was, is];
  return unique([...Object.keys(is), ...Object.keys(was)]).flatMap((name) => {
    const undone = { [name]: old?.[name] };
    const changes = changedSettings(undone, { [name]: now?.[name] });
    return changes.length > 0 && describeCriterion({ ...is, ...undone }, content) === said
      ? changes
      : [];
  });
}

/** One `name: old → new` for each value that differs, however deep it lies. */
export function changedSettings(before: object, after: object, prefix = ""): string[] {
  const [was, is] = [before, after].map(
    (settings) => new Map<string, unknown>(Object.entries(settings)),
  );
  return unique([...Object.keys(after), ...Object.keys(before)]).flatMap((name) => {
    const [oldValue, newValue] = [was?.get(name), is?.get(name)];
    if (isDeepStrictEqual(oldValue, newValue)) return [];
    if (isObject(oldValue) && isObject(newValue))
      return changedSettings(oldValue, newValue, `${prefix}${name}.`);
    return `${prefix}${name}: ${showValue(oldValue)} → ${showValue(newValue)}`;
  });
}

function showValue(value: unknown): string {
  return value === undefined ? "(none)" : JSON.stringify(value);
}
