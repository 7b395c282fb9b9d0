import { filledLines, labelledAnswer, unwrapped } from "./presentation.ts";

const MAX_LENGTH = 300;
const APOLOGY = /^(?:(?:i'm |i am )?sorry|unfortunately)[,.]? (?:but )?/;
const ADMISSION =
  /^(?:unknown|unsure|(?:i'm |i am )?(?:not sure|unsure)|(?:i )?(?:don't|do not) know(?: the answer)?|i (?:can't|cannot) (?:say|tell|answer|determine)(?: th(?:is|at))?)(?:[.!]|$)/;
const GUESS = /\b(?:but|however|guess|probably|maybe|perhaps)\b/;

/** Whether a short reply, or its labelled answer, says that the agent does not know. */
export function isAbstention(reply: string): boolean {
  const answer = labelledAnswer(reply) ?? reply;
  if (answer.length > MAX_LENGTH) return false;
  if (/^x$/i.test(unwrapped(answer))) return true;
  const said = unwrapped(filledLines(answer)[0] ?? "")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(APOLOGY, "");
  return ADMISSION.test(said) && !GUESS.test(said);
}
