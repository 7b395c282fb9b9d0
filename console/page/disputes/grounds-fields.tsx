import type { ReactNode } from "react";
import type { Tag } from "../../../schemas/statement.ts";
import { Button, Field, Icon } from "../components/index.ts";
import { ACTIONS, type Action } from "./actions.ts";
import type { Drafting } from "./draft.ts";
import { spelled } from "./words.ts";

const TAGS: Tag[] = ["agent", "task", "truth", "judge", "environment"];

interface Props {
  action: Action;
  hasTables: boolean;
  drafting: Drafting;
}

/** What every resolution may carry: a reason, evidence and a cause. */
export function GroundsFields({ action, hasTables, drafting: { draft, edit } }: Props): ReactNode {
  const isCited = Boolean(draft.query ?? draft.sources);
  const hint = `A change needs a URL${hasTables ? " or an attached query" : ""}. What agents answered is no evidence.`;
  return (
    <>
      <Field label="Reason">
        <textarea
          placeholder="Why, for the record"
          value={draft.reason ?? ""}
          onChange={({ target }) => edit({ reason: target.value })}
        />
      </Field>
      <Field label="Sources" hint={ACTIONS[action].cites && !isCited && hint}>
        <textarea
          className="decision-short"
          rows={1}
          placeholder="https://… one on each line"
          spellCheck={false}
          value={draft.sources ?? ""}
          onChange={({ target }) => edit({ sources: target.value })}
        />
      </Field>
      {draft.query && (
        <div className="decision-query">
          <Icon name="terminal" />
          <code className="truncate" title={draft.query}>
            {draft.query}
          </code>
          <Button
            kind="quiet"
            aria-label="Detach the query"
            onClick={() => edit({ query: undefined })}
          >
            <Icon name="cross" size={12} />
          </Button>
        </div>
      )}
      <Field label="Cause of the failures">
        <select
          value={draft.tag ?? ""}
          onChange={({ target }) => edit({ tag: TAGS.find((tag) => tag === target.value) })}
        >
          <option value="">Not tagged</option>
          {TAGS.map((tag) => (
            <option key={tag} value={tag}>
              {spelled(tag)}
            </option>
          ))}
        </select>
      </Field>
    </>
  );
}
