import {
  SignedScores,
  type ResultsClaims,
  type ResultsDifference,
} from "../../../../schemas/results-statement.ts";

/** Numbers are compared to this many decimals, since platforms may round the last digit apart. */
const DECIMALS = 9;

export function compareClaims(signed: ResultsClaims, found: ResultsClaims): ResultsDifference[] {
  const unsigned = found.variants
    .filter(({ name, runs }) => runs > 0 && !signed.variants.some((other) => other.name === name))
    .map(({ name }) => ({
      variant: name,
      field: "variant",
      message: "has runs here, and is not in the statement",
    }));
  return [
    ...compareFields(signed, found, ["version", "judge", "cases", "rounds"]),
    ...signed.variants.flatMap((scores) =>
      compareVariant(
        scores,
        found.variants.find(({ name }) => name === scores.name),
      ).map((difference) => ({ variant: scores.name, ...difference })),
    ),
    ...unsigned,
  ];
}

function compareVariant(
  signed: SignedScores,
  found: SignedScores | undefined,
): ResultsDifference[] {
  if (!found) return [{ field: "variant", message: "is in the statement, and has no runs here" }];
  // Every score of another state differs, and saying so would only hide the cause.
  const fields = signed.hash === found.hash ? SignedScores.keyof().options : (["hash"] as const);
  return compareFields(signed, found, fields);
}

function compareFields<Claims>(
  signed: Claims,
  found: Claims,
  fields: readonly (keyof Claims & string)[],
): ResultsDifference[] {
  return fields.flatMap((field) => {
    if (isSame(signed[field], found[field])) return [];
    const [was, is] = [signed, found].map((claims) => JSON.stringify(claims[field] ?? null));
    return { field, message: `${field} is signed as ${was ?? ""}, and recomputed as ${is ?? ""}` };
  });
}

function isSame(left: unknown, right: unknown): boolean {
  if (typeof left === "number" && typeof right === "number")
    return Math.abs(left - right) < 10 ** -DECIMALS;
  if (!(left instanceof Object && right instanceof Object)) return left === right;
  const others = new Map(Object.entries(right));
  const entries = Object.entries(left);
  return (
    entries.length === others.size &&
    entries.every(([key, value]) => isSame(value, others.get(key)))
  );
}
