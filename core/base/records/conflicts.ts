// Git merges two clones' resolutions as two files, so only their contents can show that they clash.
import type { Conflict } from "../../../schemas/standing.ts";
import { unique } from "../system/collections.ts";
import { closesDispute, resolutionsByCase, type SignedResolution } from "./resolutions.ts";
import { ofKind, type Authentic } from "./statements.ts";

/** A conflict lasts until someone who has all of its resolutions signs another. */
export function conflictsOf(statements: readonly Authentic[]): Conflict[] {
  const seenBy = new Map(ofKind(statements, "resolution").map(({ id, seen }) => [id, seen]));
  return [...resolutionsByCase(statements)].flatMap(([id, history]) => {
    // A statement that does not say what its signer had seen cannot be told from a sequel.
    const decisions = lastOfEachStatement(history).filter(({ statement }) => seenBy.get(statement));
    const rivals = decisions.filter(({ statement }) =>
      decisions.every((other) => !seenBy.get(other.statement)?.includes(statement)),
    );
    const environment = rivals.at(-1)?.environment;
    const differ = unique(rivals.map(({ after }) => after)).length > 1;
    return environment && differ ? { case: id, environment, resolutions: rivals } : [];
  });
}

export function conflictedCases(statements: readonly Authentic[]): Set<string> {
  return new Set(conflictsOf(statements).map((conflict) => conflict.case));
}

function lastOfEachStatement(history: readonly SignedResolution[]): SignedResolution[] {
  return [...new Map(history.filter(closesDispute).map((it) => [it.statement, it])).values()];
}
