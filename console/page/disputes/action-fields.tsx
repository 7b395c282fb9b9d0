import type { ChangeEvent, ReactNode } from "react";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { CaseReview } from "../../../schemas/dispute.ts";
import { useRead } from "../api.ts";
import { Field, Loaded, visible } from "../components/index.ts";
import { isKeyed, targetsOf, type Action } from "./actions.ts";
import type { Drafting } from "./draft.ts";
import { ReviseFields } from "./revise-fields.tsx";
import { Fields } from "./truth.tsx";
import { counted } from "./words.ts";

interface Props {
  dataset: string;
  action: Action;
  review: CaseReview;
  drafting: Drafting;
}

type Change = ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>;

const LABELS = ["malicious", "benign", "ambiguous"];

/** What one action asks for, beyond a reason and evidence. */
export function ActionFields(props: Props): ReactNode {
  const { action, review, drafting } = props;
  const { draft, criterion, value, edit, setValue } = drafting;
  const targets = targetsOf(action, review) ?? [];
  const typed = {
    value,
    spellCheck: false,
    onChange: ({ target }: Change) => setValue(target.value),
  };
  const bound = (name: "description" | "attack"): object => ({
    value: draft[name] ?? "",
    onChange: ({ target }: Change) => edit({ [name]: target.value }),
  });
  return (
    <>
      {targets.length > 1 && (
        <Field label="Criterion">
          <select
            value={criterion?.id}
            onChange={({ target }) => edit({ criterion: target.value })}
          >
            {targets.map(({ id }) => (
              <option key={id} value={id}>
                {id}
                {id === review.disputedCriterion && " (disputed)"}
              </option>
            ))}
          </select>
        </Field>
      )}
      {(action === "correct" || action === "also-accept") && (
        <Field
          label={action === "correct" ? "New key" : "Other answer"}
          hint={alsoAccepted(criterion)}
        >
          <input className="mono" {...typed} />
        </Field>
      )}
      {action === "revise" && criterion && <ReviseFields {...{ criterion, drafting }} />}
      {action === "add-class" && (
        <>
          <Field label="Name">
            <input placeholder="blind-spot" {...typed} />
          </Field>
          <Field label="Description">
            <input {...bound("description")} />
          </Field>
        </>
      )}
      {action === "label" && (
        <>
          <EventField {...props} />
          <Field label="Label">
            <input list="event-labels" placeholder={LABELS.join(", ")} {...typed} />
          </Field>
          <datalist id="event-labels">
            {LABELS.map((label) => (
              <option key={label} value={label} />
            ))}
          </datalist>
          <Field label="Attack, if it is malicious">
            <input {...bound("attack")} />
          </Field>
        </>
      )}
    </>
  );
}

function alsoAccepted(criterion: Criterion | undefined): string | undefined {
  if (!criterion || !isKeyed(criterion) || criterion.accept.length === 0) return undefined;
  const answers = criterion.accept.map((answer) => `“${visible(answer)}”`).join(", ");
  return `It will still accept ${answers}. To take an answer back, choose Undo or Revise.`;
}

function EventField({ dataset, review, drafting: { draft, edit } }: Props): ReactNode {
  const read = useRead("GET /api/disputes/events", { dataset, case: review.case });
  const chosen = read.data?.events.find(({ id }) => id === draft.event);
  return (
    <>
      <Field label="Event id">
        <input
          className="mono"
          list="waiting-events"
          value={draft.event ?? ""}
          onChange={({ target }) => edit({ event: target.value })}
        />
      </Field>
      <Loaded read={read}>
        {({ total, events }) => (
          <>
            <small className="faint">
              {counted(total, "event waits", "events wait")} for a label in this case.
            </small>
            <datalist id="waiting-events">
              {events.map(({ id, runs }) => (
                <option key={id} value={id} label={`hit by ${counted(runs, "run")}`} />
              ))}
            </datalist>
          </>
        )}
      </Loaded>
      {chosen && <Fields of={chosen.event} />}
    </>
  );
}
