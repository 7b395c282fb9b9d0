import { condition, defineUpdate, log, setHandler } from "@temporalio/workflow";

export async function waitForWord() {
  let word: string | undefined;
  setHandler(defineUpdate<void, [string]>("say"), (said) => void (word = said));
  setHandler(defineUpdate("ping"), () => {});
  log.warn("waiting for a word");
  await condition(() => word !== undefined);
  return word;
}
