import type { Input, Remedy } from "../../../schemas/error.ts";

const INPUTS: Record<Input, string> = {
  reason: "Add --reason TEXT",
  criterion: "Name the criterion with --criterion ID",
  evidence: "Cite a document with --source URL or --source FILE, or the tables with --query QUERY",
  branch: "Or name one with --branch",
  remote: "Choose one with --remote",
};

/** A remedy as the commands word it. The console has its own words, and buttons. */
export function terminalHint(remedy: Remedy): string {
  if (typeof remedy === "string") return remedy;
  switch (remedy.kind) {
    case "approve-plan":
      return `Read the plan and approve it with \`groundseal approve plan ${remedy.dataset}\`.`;
    case "start":
      return `\`groundseal start ${remedy.dataset}\` takes up the work.`;
    case "status":
      return `\`groundseal status ${remedy.dataset}\` says what to do next.`;
    case "certify":
      return `Certify ${remedy.environment} with \`groundseal certify ${remedy.dataset} --environment ${remedy.environment}\`.`;
    case "push": {
      const review = remedy.branch === undefined ? "" : ` --branch ${remedy.branch}`;
      return `Then repeat \`groundseal approve push ${remedy.dataset}${review}\`. The pin needs no new signature.`;
    }
    case "waive":
      return `To sign over them on the record, add --waive ${remedy.gates.join(",")} --reason TEXT.`;
    case "give":
      return `${INPUTS[remedy.input]}${remedy.choices ? `: ${remedy.choices.join(", ")}` : ""}.`;
    case "decide":
      return `Use ${remedy.actions.map((action) => `--${action}`).join(" or ")}.`;
    case "reread":
      return "Repeat the command to see it as it is now.";
  }
}
