import { Verdict } from "../../../schemas/grade.ts";
import type { PredictedFlip } from "../../../schemas/prediction.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import { parseRows, type ReadOptions } from "../../base/reading.ts";

const COLUMNS = ["case", "variant", "round", "from", "to"] as const;
const HINT = `Give it the column case, and any of ${COLUMNS.slice(1).join(", ")}.`;

/** Reads predicted flips from a table, one to a row. */
export async function readFlips(path: string, reading: ReadOptions = {}): Promise<PredictedFlip[]> {
  const options = { ...reading, columns: COLUMNS };
  const { parsed, problems } = await parseRows(path, options, ({ cells }) =>
    parseFlip((column) => cells.text(column)?.trim() || undefined),
  );
  if (problems.length > 0)
    throw errorWithProblems("invalid-input", `${path} is not valid.`, problems, HINT);
  if (parsed.length > 0) return parsed;
  const hint = `${HINT} If nothing should flip, use --none.`;
  throw new GroundsealError("invalid-input", `${path} holds no rows.`, hint);
}

/** From a row's cells or a command's flags, as they were typed. */
export function parseFlip(
  textOf: (part: (typeof COLUMNS)[number]) => string | undefined,
): PredictedFlip {
  const [id, variant, round, from, to] = COLUMNS.map(textOf);
  if (id === undefined) throw new GroundsealError("usage", "It names no case.", HINT);
  if (round !== undefined && !/^[1-9]\d{0,8}$/.test(round))
    throw new GroundsealError("usage", `${JSON.stringify(round)} is no round.`, "Count from 1.");
  return {
    case: id,
    ...(variant !== undefined && { variant }),
    ...(round !== undefined && { round: Number(round) }),
    ...(from !== undefined && { from: verdictNamed(from) }),
    ...(to !== undefined && { to: verdictNamed(to) }),
  };
}

function verdictNamed(typed: string): Verdict {
  const word = typed.toLowerCase();
  const verdict = Verdict.options.find((known) => known === word || known === `${word}ed`);
  if (verdict) return verdict;
  const hint = `Use one of ${Verdict.options.join(", ")}.`;
  throw new GroundsealError("usage", `${JSON.stringify(typed)} is no verdict.`, hint);
}
