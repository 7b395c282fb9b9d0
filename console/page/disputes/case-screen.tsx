import { useEffect, useRef, type ReactNode } from "react";
import type { CaseReview } from "../../../schemas/dispute.ts";
import { Badge, go, links, Notice, PlainText, useHotkeys, visible } from "../components/index.ts";
import { Council } from "./council.tsx";
import { DecisionForm } from "./decision-form.tsx";
import { useDrafting } from "./draft.ts";
import { QueryBox } from "./query-box.tsx";
import { Resolutions } from "./resolutions.tsx";
import { Section } from "./section.tsx";
import { Fields, TruthAndAnswers } from "./truth.tsx";
import type { Signing } from "./use-signing.ts";
import { spelled, STATE_TONES } from "./words.ts";

interface Props {
  dataset: string;
  review: CaseReview;
  signing: Signing;
  onDone: () => void;
}

export function CaseScreen({ dataset, review, signing, onDone }: Props): ReactNode {
  const { case: id, environment, content, dispute, history } = review;
  const drafting = useDrafting(dataset, review);
  const runs = links.runs(dataset, { case: id });
  // With the focus here, the arrow keys scroll the case.
  const reading = useRef<HTMLElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) reading.current?.focus();
  }, []);
  useHotkeys({ o: () => go(runs), Escape: () => reading.current?.focus() });
  const { input = "", ...conditions } = content?.task ?? {};
  return (
    <>
      <article ref={reading} className="dispute-reading" tabIndex={0} aria-label={`Case ${id}`}>
        <header className="stack tight">
          <div className="row">
            <h2>{visible(id)}</h2>
            {dispute && <Badge tone={STATE_TONES[dispute.state]}>{spelled(dispute.state)}</Badge>}
            {dispute?.drawn && <Badge tone="accent">Drawn</Badge>}
            <span className="faint">
              {environment}
              {dispute && ` · ${spelled(dispute.kind)}`}
              {dispute && dispute.kind !== "spot-check" && ` · ${dispute.score.toFixed(2)}`}
            </span>
            <a className="push" href={runs}>
              Runs
            </a>
          </div>
          <PlainText text={dispute?.reason ?? "The audit holds nothing against this case."} />
        </header>
        {history.length > 0 && <Resolutions history={history} />}
        {content ? (
          <Section
            title="Task"
            note={[content.type, content.tier && `tier ${content.tier}`]
              .filter(Boolean)
              .join(" · ")}
          >
            <div className="dispute-task">
              <PlainText text={input.trim()} />
            </div>
            <Fields
              of={{
                ...conditions,
                notes: content.notes,
                costly: content.costly,
                "twin of": content.twinOf,
              }}
            />
          </Section>
        ) : (
          <Notice title="This case was dropped" />
        )}
        {(content ?? dispute?.answers[0]) && <TruthAndAnswers dataset={dataset} review={review} />}
        {dispute?.council && <Council ruling={dispute.council} />}
        {review.hasTables && <QueryBox dataset={dataset} review={review} drafting={drafting} />}
      </article>
      <DecisionForm {...{ dataset, review, drafting, signing, onDone }} />
    </>
  );
}
