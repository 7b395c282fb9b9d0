import type { ReactNode } from "react";
import type { Failure, Input, Remedy } from "../../../schemas/error.ts";
import { links } from "../links.ts";
import { Prose } from "./plain-text.tsx";

const INPUTS: Record<Input, string> = {
  reason: "Give a reason",
  criterion: "Choose the criterion",
  evidence: "Cite a URL, or attach a query",
  branch: "Or choose another branch",
  remote: "Choose a remote",
};

/** One of groundseal's commands, or a flag outside some other program's command. */
const FOR_A_TERMINAL = /`groundseal |repeat the command|^[^`]*(`[^`]*`[^`]*)*\B--[a-z]/i;

/** What to do about a failure, in the page's words, with a button for each place to go. */
export function Advice({ failure: { hint, remedies = [hint] } }: { failure: Failure }): ReactNode {
  const worded = remedies.map(onThePage).filter((it) => it !== "");
  const sentences = worded.filter((it) => typeof it === "string");
  const ways = worded
    .filter((it) => typeof it !== "string")
    .filter(({ href }) => href !== location.hash);
  const commands = sentences.filter((sentence) => FOR_A_TERMINAL.test(sentence));
  const said = sentences.filter((sentence) => !commands.includes(sentence));
  return (
    <>
      {said.length > 0 && <Prose text={said.join(" ")} className="faint" />}
      {commands.length > 0 && (
        <details>
          <summary className="faint">What to do in a terminal</summary>
          <Prose text={commands.join(" ")} className="faint" />
        </details>
      )}
      {ways.length > 0 && (
        <div className="row advice-ways">
          {ways.map(({ label, href }) => (
            <a key={label} className="button" href={href}>
              {label}
            </a>
          ))}
        </div>
      )}
    </>
  );
}

function onThePage(remedy: Remedy): string | { label: string; href: string } {
  if (typeof remedy === "string") return remedy;
  switch (remedy.kind) {
    case "approve-plan":
      return { label: "Read the plan", href: links.plan(remedy.dataset) };
    case "start":
      return { label: "Go to the pipeline", href: links.pipeline(remedy.dataset) };
    case "status":
      return { label: "See what is left", href: links.pipeline(remedy.dataset) };
    case "certify": {
      const { dataset, environment } = remedy;
      return { label: `Certify ${environment}`, href: links.certificate(dataset, environment) };
    }
    case "push":
      return "Then retry the push. The pin needs no new signature.";
    case "waive":
      return "To sign over them on the record, tick each waiver and give a reason.";
    case "give":
      return `${INPUTS[remedy.input]}${remedy.choices ? `: ${remedy.choices.join(", ")}` : ""}.`;
    case "decide":
      return `Choose ${remedy.actions.map(actionName).join(" or ")}.`;
    case "reread":
      return "Read it as it is now, and try again.";
  }
}

function actionName(action: string): string {
  return `“${action.charAt(0).toUpperCase()}${action.slice(1).replaceAll("-", " ")}”`;
}
