import type { ReactNode } from "react";
import type { ShownGrade } from "../../../schemas/console/runs.ts";
import type { Label } from "../../../schemas/judge-test.ts";
import { useChange } from "../api.ts";
import { Button, FailureNotice } from "../components/index.ts";

interface Props {
  dataset: string;
  id: string;
  shown: ShownGrade;
}

/** What is stored is the right verdict, which outlasts the judge that was right or wrong. */
export function LabelGrade({ dataset, id, shown: { criterion, grade, given } }: Props): ReactNode {
  const change = useChange("POST /api/run/label");
  const { outcome } = grade;
  const isDecided = outcome === "pass" || outcome === "fail";
  const choices: [string, Label][] = isDecided
    ? [
        ["Right", outcome],
        ["Wrong", outcome === "pass" ? "fail" : "pass"],
      ]
    : [
        ["Pass", "pass"],
        ["Fail", "fail"],
      ];
  return (
    <>
      <div className="row grade-label" role="group" aria-label={`Label ${criterion}`}>
        <span>{isDecided ? "Is this grade right?" : "What should a judge say?"}</span>
        {choices.map(([name, label]) => (
          <Button
            key={label}
            aria-pressed={given?.label === label}
            busy={change.isPending && change.variables.label === label}
            onClick={() => change.mutate({ dataset, id, criterion, label })}
          >
            {name}
          </Button>
        ))}
        <small className="faint" role="status">
          {given
            ? `Labelled ${given.label}${given.labelledBy ? ` by ${given.labelledBy}` : ""}, in the judge's test set.`
            : "It goes into the judge's test set, and changes no grade."}
        </small>
      </div>
      {change.error && <FailureNotice failure={change.error.failure} />}
    </>
  );
}
