import type { ReactNode } from "react";
import type { CaseReview } from "../../../schemas/dispute.ts";
import { Button, Notice, PlainText } from "../components/index.ts";
import type { Draft } from "./draft.ts";
import { describeAct } from "./words.ts";

interface Props {
  draft: Draft;
  review: CaseReview;
  onRead: () => void;
}

export function Overtaken({ draft, review, onRead }: Props): ReactNode {
  const unread = review.history.filter(({ statement, undoes, isUndone }) =>
    undoes
      ? draft.seen.statements.includes(undoes)
      : !isUndone && !draft.seen.statements.includes(statement),
  );
  return (
    <Notice
      tone="warn"
      title={`This case ${unread.length > 0 ? "was decided" : "changed"} while you wrote`}
    >
      <div className="stack tight">
        {unread.map((one, index) => (
          <PlainText
            key={index}
            text={`${one.signer}: ${describeAct(one)}. ${one.reason}`}
            limit={300}
          />
        ))}
        <p>It is shown as it is now, and your draft is kept.</p>
        <Button onClick={onRead}>I have read it</Button>
      </div>
    </Notice>
  );
}
