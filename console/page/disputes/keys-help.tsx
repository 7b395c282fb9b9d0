import { Fragment, type ReactNode } from "react";
import { Dialog, Kbd } from "../components/index.ts";
import { ACTIONS } from "./actions.ts";

export const SIGN_KEYS = navigator.userAgent.includes("Mac") ? "⌘ ↵" : "Ctrl ↵";

const KEYS = [
  ["j", "Next dispute."],
  ["k", "Previous dispute."],
  ["/", "Search the queue."],
  ["q", "Query the evidence."],
  ["o", "Open the case’s runs."],
  ...Object.values(ACTIONS).map(({ hotkey, label, meaning }) => [hotkey, `${label}. ${meaning}`]),
  [SIGN_KEYS, "Sign, and go on to the next. In the query box, run the query."],
  ["Esc", "Leave a field, so that these keys work again and the arrows scroll."],
];

export function KeysHelp({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl className="facts">
        {KEYS.map(([key, meaning]) => (
          <Fragment key={key}>
            <dt>
              <Kbd>{key}</Kbd>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
