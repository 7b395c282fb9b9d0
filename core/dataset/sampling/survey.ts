import type { Resolution } from "../../../schemas/statement.ts";
import {
  closesDispute,
  conflictedCases,
  ofKind,
  reopenedCases,
  resolutionsByCase,
  rewritesCase,
  type Authentic,
} from "../../base/records.ts";
import { groupBy } from "../../base/values.ts";
import { caseHash, type Dataset, type PlacedCase } from "../loading/dataset.ts";
import type { Outcome, Tally } from "./bound.ts";
import { drawsOf, type Draw } from "./draws.ts";
import { CASE_DIGITS, conditionsMark } from "./marks.ts";

export interface MarkedCase {
  placed: PlacedCase;
  mark: string;
  isDecided: boolean;
}

export interface DrawnCase {
  environment: string;
  /** Absent once it has changed or gone. */
  present?: MarkedCase;
  /** All but `kept` count as wrong. */
  fate: "kept" | "corrected" | "dropped" | "edited" | "undecided";
  /** One that changed it at some time, so that keeping it now does not make it count as right. */
  rewrite?: Resolution;
}

/** What a dataset's draws and resolutions say about its cases as they are. */
export interface Survey {
  cases: MarkedCase[];
  draws: Draw[];
  /** By mark, in the order of drawing. */
  drawn: Map<string, DrawnCase>;
  /** Neither decided nor drawn: what a new draw picks from. */
  unread: MarkedCase[];
  /** Those of them that no draw could have picked. */
  uncovered: MarkedCase[];
  tally: Tally;
  /** As it would be if every drawn case that waits were kept. */
  ifAllKept: Tally;
}

export function surveyOf(dataset: Dataset, statements: readonly Authentic[]): Survey {
  const cases = markCases(dataset, statements);
  const draws = drawsOf(statements);
  const drawn = drawnCases(cases, draws, statements);
  const unread = cases.filter(({ mark, isDecided }) => !isDecided && !drawn.has(mark));
  const countOf = (some: readonly MarkedCase[]): Map<string, number> => {
    const groups = groupBy(some, ({ placed }) => placed.environment);
    return new Map(dataset.plan.environments.map((name) => [name, groups.get(name)?.length ?? 0]));
  };

  const populations = draws.map(
    ({ statement, sample }) => new Set(sample ? Object.values(statement.population).flat() : []),
  );
  const coveredBy = draws.map(({ statement }, index) => {
    const restored = restoredAfter(statement, statements);
    return unread.filter(
      ({ mark, placed }) => populations[index]?.has(mark) && !restored.has(placed.caseId),
    );
  });
  const covered = new Set(coveredBy.flat());
  const uncovered = unread.filter((one) => !covered.has(one));

  function tallyWith(isRight: (one: DrawnCase) => boolean): Tally {
    const right = new Set([...drawn].flatMap(([mark, one]) => (isRight(one) ? mark : [])));
    const outcomes = draws.flatMap(({ statement, sample, lost }, index): Outcome[] => {
      const { environments } = statement;
      const population = populations[index] ?? new Set();
      const outcome = {
        environments,
        scope: Object.keys(statement.population),
        population: population.size,
        size: sample?.length ?? 0,
        // Until it has its seed, later draws may count on nothing that it could yet lose.
        found: sample?.filter((mark) => !right.has(mark)).length ?? Infinity,
        covered: countOf(coveredBy[index] ?? []),
      };
      return [...Array.from({ length: lost }, () => worstOutcome(environments)), outcome];
    });
    return { draws: outcomes, unread: countOf(unread) };
  }
  const tally = tallyWith(({ fate }) => fate === "kept");
  const ifAllKept = tallyWith(
    ({ fate, rewrite }) => fate === "kept" || (fate === "undecided" && !rewrite),
  );
  return { cases, draws, drawn, unread, uncovered, tally, ifAllKept };
}

/** A case whose drop is undone counts as added, or else it would dilute the share. */
function restoredAfter(draw: Authentic, statements: readonly Authentic[]): Set<string> {
  const later = statements.slice(statements.findIndex(({ id }) => id === draw.id));
  const resolutions = ofKind(later, "resolution").flatMap((signed) => signed.resolutions);
  return new Set(
    resolutions.filter(({ undoes, value }) => undoes && value === "drop").map((one) => one.case),
  );
}

/** Stands for a draw whose record was removed or is void, so that losing one gains nothing. */
function worstOutcome(environments: readonly string[]): Outcome {
  const nothing = { population: 0, size: 0, covered: new Map<string, number>() };
  return { environments, scope: environments, found: Infinity, ...nothing };
}

function markCases(
  { snapshot, environments }: Dataset,
  statements: readonly Authentic[],
): MarkedCase[] {
  const histories = resolutionsByCase(statements);
  const unsettled = new Set([...conflictedCases(statements), ...reopenedCases(statements)]);
  return environments.flatMap((environment) =>
    environment.cases.map((placed) => {
      const hash = caseHash(placed.content);
      const conditions = conditionsMark(snapshot, environment, placed);
      const history = histories.get(placed.caseId) ?? [];
      // A case that was kept once and corrected later is not right as it was kept.
      const decision = history.findLast(closesDispute);
      return {
        placed,
        mark: hash.slice(0, CASE_DIGITS) + conditions,
        isDecided:
          !unsettled.has(placed.caseId) &&
          decision?.after === hash &&
          decision.environment === environment.name &&
          (decision.conditions ?? conditions) === conditions,
      };
    }),
  );
}

function drawnCases(
  cases: readonly MarkedCase[],
  draws: readonly Draw[],
  statements: readonly Authentic[],
): Map<string, DrawnCase> {
  const byMark = new Map(cases.map((one) => [one.mark, one]));
  // Even those that were undone, so that taking back a correction lowers no bound.
  const rewrites = new Map(
    ofKind(statements, "resolution")
      .flatMap(({ resolutions }) => resolutions.filter(rewritesCase))
      .map((resolution) => [resolution.before.slice(0, CASE_DIGITS), resolution]),
  );
  const drawn = new Map<string, DrawnCase>();
  for (const { statement, sample = [] } of draws) {
    const places = new Map(
      Object.entries(statement.population).flatMap(([name, marks]) =>
        marks.map((mark) => [mark, name] as const),
      ),
    );
    for (const mark of sample) {
      const present = byMark.get(mark);
      const rewrite = rewrites.get(mark.slice(0, CASE_DIGITS));
      drawn.set(mark, {
        environment: places.get(mark) ?? "",
        present,
        fate: fateOf(present, rewrite?.action),
        rewrite,
      });
    }
  }
  return drawn;
}

function fateOf(present?: MarkedCase, rewrite?: Resolution["action"]): DrawnCase["fate"] {
  if (present && !present.isDecided) return "undecided";
  if (present) return rewrite ? "edited" : "kept";
  if (!rewrite) return "edited";
  return rewrite === "drop" ? "dropped" : "corrected";
}
