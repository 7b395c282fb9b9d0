import type { ReactNode } from "react";
import { describeWrongTruths } from "../../../core/dataset/wording.ts";
import type { SpotCheckProgress } from "../../../schemas/spot-check.ts";
import { links, useFilters } from "../components/index.ts";
import { counted } from "./words.ts";

interface Props {
  dataset: string;
  progress: SpotCheckProgress;
}

/** How much of the sample is decided, and the bound as it stands. */
export function SpotCheckBar({ dataset, progress: { bound, awaitsSeedFrom } }: Props): ReactNode {
  const [{ kind }] = useFilters();
  if (!bound && awaitsSeedFrom.length === 0) return null;
  const { drawn = 0, undecided = 0 } = bound ?? {};
  const sample = { kind: "spot-check", state: undecided > 0 ? undefined : "all" };
  return (
    <section className="spot-check-bar" aria-label="Spot check">
      {drawn > 0 && (
        <span className="row nowrap">
          <progress value={drawn - undecided} max={drawn} aria-label="Drawn cases decided" />
          <strong>
            {(drawn - undecided).toLocaleString("en")} of {counted(drawn, "drawn case")} decided
          </strong>
          {kind !== "spot-check" && <a href={links.disputes(dataset, sample)}>List them</a>}
        </span>
      )}
      <p role="status">
        {bound && describeWrongTruths(bound, "the dataset’s truths")}
        {awaitsSeedFrom.length > 0 &&
          ` A draw waits for its seed from ${awaitsSeedFrom.join(" and ")}.`}
      </p>
    </section>
  );
}
