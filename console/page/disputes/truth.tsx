import type { ReactNode } from "react";
import { sum } from "../../../core/base/values.ts";
import { runsBehind } from "../../../core/results/charts.ts";
import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { CaseReview } from "../../../schemas/dispute.ts";
import { useRead } from "../api.ts";
import { Badge, Icon, links, PlainText, visible } from "../components/index.ts";
import { isKeyed } from "./actions.ts";
import { CitedEvents } from "./cited-events.tsx";
import { Section } from "./section.tsx";
import { counted } from "./words.ts";

interface Props {
  dataset: string;
  review: CaseReview;
}

/** Each criterion, with the answers that were given to it beneath. */
export function TruthAndAnswers({ dataset, review }: Props): ReactNode {
  const { content, dispute, seen } = review;
  const [criteria, answers] = [content?.truth.criteria ?? [], dispute?.answers ?? []];
  const ids = new Set([...criteria.map(({ id }) => id), ...answers.map((one) => one.criterion)]);
  const isEarlier = dispute && dispute.caseHash !== seen.caseHash;
  const note = isEarlier
    ? "Answers as they were graded before the change"
    : "A family has one vote";
  return (
    <Section title="Truth and answers" note={answers.length > 0 && note}>
      {[...ids].map((id) => {
        const criterion = criteria.find((one) => one.id === id);
        const groups = answers.filter((group) => group.criterion === id);
        const votes = total(groups, "weight");
        const passed = groups.filter(({ accepted }) => accepted);
        const rows = groups.map((group, index) => (
          <Answer key={index} {...{ dataset, review, group, votes }} />
        ));
        const isAside =
          ids.size > 1 &&
          dispute?.kind === "rejected-answer" &&
          total(passed, "weight") > votes / 2;
        return (
          <div key={id} className="criterion">
            {criterion && <Truth criterion={criterion} review={review} />}
            {isAside && criterion && !isKeyed(criterion) ? (
              <details>
                <summary>
                  {total(passed, "runs")} of {counted(total(groups, "runs"), "run")} passed
                </summary>
                {rows}
              </details>
            ) : (
              rows
            )}
          </div>
        );
      })}
      {criteria.some((one) => !isKeyed(one)) && <Cited dataset={dataset} review={review} />}
    </Section>
  );
}

function total(groups: AnswerGroup[], of: "weight" | "runs"): number {
  return sum(groups.map((group) => group[of]));
}

/** A letter says little without the option that it stands for. */
function optionOf({ content, options }: CaseReview, id: string, letter: string | null): string {
  const isChoice = content?.truth.criteria.some((one) => one.id === id && one.check === "choice");
  const text = isChoice && letter?.length === 1 ? options[letter.toUpperCase()] : undefined;
  return visible(text?.split(/ {2}/)[0] ?? "");
}

function Truth({ criterion, review }: { criterion: Criterion; review: CaseReview }): ReactNode {
  const { id, layer } = criterion;
  const isDisputed =
    id === review.disputedCriterion && review.criteria.length > 1 && review.dispute?.raised;
  const described = review.truth?.criteria.find((one) => one.criterion === id);
  return (
    <div className="criterion-truth">
      <div className="row">
        <strong>{visible(id)}</strong>
        {isDisputed && <Badge tone="warn">Disputed</Badge>}
        <small className="faint push">{layer} layer</small>
      </div>
      <PlainText text={described?.text ?? ""} />
    </div>
  );
}

/** Read apart from the case, which so opens without waiting for the evidence. */
function Cited({ dataset, review }: Props): ReactNode {
  const { data, error } = useRead("GET /api/disputes/cited", { dataset, case: review.case });
  if (error) return <PlainText text={`Its events cannot be shown. ${error.message}`} />;
  if (!data?.events.length) return null;
  return (
    <div className="criterion criterion-truth">
      <strong>The events that it names</strong>
      <CitedEvents events={data.events} />
    </div>
  );
}

export function Fields({ of }: { of: Record<string, unknown> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && textOf(value));
  return (
    given.length > 0 && (
      <dl className="dispute-fields">
        {given.map(([name, value]) => (
          <div key={name}>
            <dt>{visible(name)}</dt>
            <dd>
              <PlainText text={textOf(value)} limit={1000} />
            </dd>
          </div>
        ))}
      </dl>
    )
  );
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (!Array.isArray(value)) return JSON.stringify(value);
  return value.map((item) => (Array.isArray(item) ? `(${textOf(item)})` : textOf(item))).join(", ");
}

function Answer({
  dataset,
  review,
  group,
  votes,
}: Props & { group: AnswerGroup; votes: number }): ReactNode {
  const { answer, failure, accepted, terse, wordings, runs, weight, variants, families } = group;
  const linkTo = (recorded: number, variant?: string): string =>
    links.runs(dataset, { ...runsBehind.answer(review.case, group, variant), recorded });
  return (
    <div className={`answer ${accepted ? "accepted" : "rejected"}`}>
      <span role="img" aria-label={accepted ? "Accepted" : "Rejected"}>
        <Icon name={accepted ? "check" : "cross"} />
      </span>
      <div className="stack tight">
        <div className={answer === null ? "" : "row answer-text"}>
          <PlainText
            text={answer ?? failure ?? (accepted ? "Passed" : "No answer read")}
            limit={400}
          />
          {optionOf(review, group.criterion, answer)}
        </div>
        {wordings && <Fields of={{ "worded as": wordings }} />}
        <div className="row answer-voters">
          {group.givesKey && <Badge>the key, in other words</Badge>}
          {terse && <Badge tone="warn">far shorter than usual</Badge>}
          {families
            .filter((family) => !variants.includes(family))
            .map((family) => (
              <Badge key={family} title="Family">
                {family}
              </Badge>
            ))}
          {variants.map((variant, index) => (
            <a key={variant} href={linkTo(group.rounds?.[index] ?? 1, variant)}>
              {variant}
              {(group.rounds?.[index] ?? 1) > 1 && ` ×${group.rounds?.[index] ?? 1}`}
            </a>
          ))}
        </div>
      </div>
      <div className="answer-share">
        <progress value={weight} max={votes || 1} aria-label="Share of the votes" />
        <small className="faint nowrap">
          {counted(Number(weight.toFixed(1)), "vote")} ·{" "}
          <a href={linkTo(runs)}>{counted(runs, "run")}</a>
        </small>
      </div>
    </div>
  );
}
