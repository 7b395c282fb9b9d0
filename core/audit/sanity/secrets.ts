import type { Case } from "../../../schemas/case.ts";

/** A shorter text could occur by chance. */
const SHORTEST_SECRET = 24;

/** A text that no agent may see. */
export interface Secret {
  name: string;
  /** In the form that `flattened` gives. */
  text: string;
}

export function flattened(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ").trim();
}

export function secretsOf({ truth }: Case): Secret[] {
  return truth.criteria
    .flatMap((criterion) =>
      "reference" in criterion && criterion.reference !== undefined
        ? {
            name: `the reference of ${JSON.stringify(criterion.id)}`,
            text: flattened(criterion.reference).replace(/ ?;$/, ""),
          }
        : [],
    )
    .filter(({ text }) => text.length >= SHORTEST_SECRET);
}
