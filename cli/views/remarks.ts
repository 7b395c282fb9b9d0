import type { CallRemarks } from "../../schemas/transcript.ts";

export function showRemarks({ sent, notes = [], gap }: CallRemarks): string[] {
  return [
    ...(sent === undefined ? [] : [`sent: ${sent}`]),
    ...(gap === undefined ? [] : [`gap: ${gap}`]),
    ...notes.map((note) => `note: ${note}`),
  ];
}
