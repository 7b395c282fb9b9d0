import type { CallRemarks } from "../../schemas/transcript.ts";

export function showRemarks({ sent, notes = [] }: CallRemarks): string[] {
  return [
    ...(sent === undefined ? [] : [`sent: ${sent}`]),
    ...notes.map((note) => `note: ${note}`),
  ];
}
