import type { Absence, Opinion, ProposedEdit, Ruling } from "../../../schemas/council.ts";
import { groupBy, unique } from "../../base/system/collections.ts";
import { contentKey } from "../../base/system/hash.ts";
import { familyKey, FEWEST_SEATS, type SeatName } from "./seats.ts";

/** No majority overrules a seat that has evidence, and nobody speaks for one that is missing. */
export function rule(
  opinions: Opinion[],
  missing: Absence[],
  drafterFamilies: readonly string[],
): Ruling {
  const verdict: Verdict =
    missing.length > 0
      ? { outcome: "incomplete", summary: `There is no opinion from ${names(missing)}.` }
      : weigh(
          opinions.filter(({ carriesWeight }) => carriesWeight),
          drafterFamilies.map(familyKey),
        );
  return { ...verdict, opinions, missing };
}

type Verdict = Omit<Ruling, "opinions" | "missing">;

function weigh(weighty: readonly Opinion[], drafters: readonly string[]): Verdict {
  const [first] = weighty;
  if (!first) return { outcome: "unsupported", summary: "No opinion carries weight." };

  const camps = [...groupBy(weighty, ({ finding }) => finding)];
  if (camps.length > 1) {
    const sides = camps.map(([finding, camp]) => `${finding} (${names(camp)})`);
    return { outcome: "split", summary: `The seats differ: ${sides.join(" against ")}.` };
  }
  const found = `${first.finding} (${names(weighty)})`;
  const edits = weighty.flatMap(({ edit }) => edit ?? []);
  if (unique(edits.map(editKey)).length > 1) {
    return { outcome: "split", summary: `The seats find ${found}, but propose different edits.` };
  }
  if (weighty.every(({ family }) => drafters.includes(familyKey(family)))) {
    return { outcome: "unsupported", summary: `Only the drafter's side finds ${found}.` };
  }
  if (weighty.length < FEWEST_SEATS) {
    return { outcome: "unsupported", summary: `Only one seat has evidence, for ${found}.` };
  }
  return {
    outcome: "agreed",
    summary: `Every seat with evidence finds ${found}.`,
    finding: first.finding,
    ...(edits.length === weighty.length && { edit: first.edit }),
  };
}

function editKey(edit: ProposedEdit): string {
  return contentKey("opinion", edit);
}

function names(seats: readonly SeatName[]): string {
  return seats.map(({ family }) => family).join(", ");
}
