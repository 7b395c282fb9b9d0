import { useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import type { CaseReview } from "../../../schemas/dispute.ts";
import { Button, FailureNotice, Kbd, useHotkeys, useSession } from "../components/index.ts";
import { ActionFields } from "./action-fields.tsx";
import { ACTIONS, isOffered, type Action } from "./actions.ts";
import { decidedOf, isOvertaken, lacking, lackingGrounds, type Drafting } from "./draft.ts";
import { GroundsFields } from "./grounds-fields.tsx";
import { keepFocusInView } from "./keep-in-view.ts";
import { SIGN_KEYS } from "./keys-help.tsx";
import { Overtaken } from "./overtaken.tsx";
import { Preview, usePreview } from "./preview.tsx";
import { asEntered } from "./revise-fields.tsx";
import type { Signing } from "./use-signing.ts";

interface Props {
  dataset: string;
  review: CaseReview;
  drafting: Drafting;
  signing: Signing;
  onDone: () => void;
}

export function DecisionForm({ dataset, review, drafting, signing, onDone }: Props): ReactNode {
  const { signer, cannotSign } = useSession();
  const { draft, edit, discard } = drafting;
  const fields = useRef<HTMLFieldSetElement>(null);
  const attempt = signing.attemptOn(review.case);
  const isPending = attempt?.state === "pending";
  const decided = decidedOf(dataset, review.case, drafting);
  const offer = decided && ACTIONS[decided.action];
  const isStale = !isPending && isOvertaken(draft, review);
  const lacks = decided && lacking(decided, drafting);
  const isComplete = decided !== undefined && !lacks && !isStale && !isPending;
  const wantsPreview = isComplete && !offer?.isPlain;
  const { preview, failure: problem } = usePreview(wantsPreview ? decided : undefined);
  const awaited = lacks ?? (decided && lackingGrounds(decided));
  const canSign = isComplete && signer && !awaited && (!wantsPreview || preview);

  function choose(action: Action): void {
    if (isPending) return;
    flushSync(() => edit({ action }));
    const first = action === "tag" ? "select" : ":is(input, textarea):enabled";
    fields.current?.querySelector<HTMLElement>(first)?.focus();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  }
  function sign(): void {
    if (!canSign) return;
    // It may be another tab's draft so far, which that tab could still change.
    edit({});
    signing.sign(decided);
    if (!offer?.leavesOpen) onDone();
  }
  function startOver(changes: () => void): void {
    changes();
    signing.forget({ dataset, case: review.case });
  }
  const offered = (Object.keys(ACTIONS) as Action[]).filter((action) => isOffered(action, review));
  useHotkeys({
    ...Object.fromEntries(offered.map((action) => [ACTIONS[action].hotkey, () => choose(action)])),
    "mod+Enter": sign,
  });

  return (
    <section className="decision" aria-label="Your decision">
      <div ref={keepFocusInView} className="decision-fields">
        <fieldset ref={fields} disabled={isPending}>
          <div className="decision-actions" role="group" aria-label="Action">
            {offered.map((action) => (
              <Button
                key={action}
                aria-pressed={action === draft.action}
                onClick={() => choose(action)}
              >
                {ACTIONS[action].label} <Kbd>{ACTIONS[action].hotkey}</Kbd>
              </Button>
            ))}
          </div>
          <p className="faint">{offer?.meaning ?? adviceOn(review)}</p>
          {decided && (
            <>
              <ActionFields action={decided.action} {...{ dataset, review, drafting }} />
              <GroundsFields
                action={decided.action}
                hasTables={review.hasTables}
                drafting={drafting}
              />
            </>
          )}
        </fieldset>
      </div>
      <div className="decision-outcome">
        {isStale && (
          <Overtaken
            {...{ draft, review }}
            onRead={() => startOver(() => edit({ seen: review.seen }))}
          />
        )}
        {decided && cannotSign && <FailureNotice title="You cannot sign" failure={cannotSign} />}
        {attempt?.state === "refused" && !isStale && !problem && (
          <FailureNotice title="Not signed" failure={attempt.failure} />
        )}
        {problem && <FailureNotice failure={asEntered(problem, drafting)} />}
        {preview && <Preview preview={preview} />}
        {wantsPreview && !preview && !problem && (
          <p className="row faint" role="status">
            <span className="spinner" /> Working out the flips…
          </p>
        )}
      </div>
      {decided && (
        <footer>
          <Button kind="primary" busy={isPending} disabled={!canSign} onClick={sign}>
            {offer?.leavesOpen ? "Sign" : "Sign and next"} <Kbd>{SIGN_KEYS}</Kbd>
          </Button>
          <Button kind="quiet" disabled={isPending} onClick={() => startOver(discard)}>
            Discard
          </Button>
          <small className="faint">
            {awaited ? `It needs ${awaited}.` : signer && `As ${signer}`}
          </small>
        </footer>
      )}
    </section>
  );
}

function adviceOn({ content, dispute }: CaseReview): string {
  if (!content) return "Undo the drop to bring the case back.";
  if (dispute?.state === "resolved") return "It is resolved. Undo that, or decide it again.";
  return dispute?.kind === "spot-check"
    ? "Check its truth against a source. The bound is only as good as this reading."
    : "Agents that agree can all be wrong. Check the evidence, then choose.";
}
