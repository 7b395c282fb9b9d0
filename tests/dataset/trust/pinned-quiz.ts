import { checkpointsOf } from "../../support/checkpoints.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

/** The quiz at version 1, with files whose names and bytes are awkward to hash and to sort. */
export async function pinnedQuiz() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  await place.write("datasets/quiz/north.md", "Sorts between north and north/.\n");
  await place.write("datasets/quiz/north/hidden/-two  words é.log", "one\r\ntwo\r\n");
  await place.write("datasets/quiz/north/hidden/Zone/dump.bin", Uint8Array.of(0, 255, 10, 128));
  await place.write("datasets/quiz/south/hidden/.labels", "s1,attack\n");
  const checkpoints = checkpointsOf(place);
  return { ...place, checkpoints, hash: await checkpoints.pin() };
}
