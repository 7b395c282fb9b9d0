import { onTestFinished } from "vitest";
import { loadJudge } from "../../../core/grading/judges/load.ts";
import { startModelServer, type Script } from "../../support/model-server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

export const says = (verdict: string, quotes: string[] = []) =>
  JSON.stringify({ reason: `It is a ${verdict}.`, quotes, verdict });

/** A workspace whose judge `strict` sits on a stand-in. Each call costs $0.11. */
export async function courtroom(script: Script, file = "models: [a]\ntemperature: 0\n") {
  const [place, server] = await Promise.all([temporaryWorkspace(), startModelServer(script)]);
  onTestFinished(() => server.close());
  const model = (id: string, family: string) => ({
    provider: "openai-compatible",
    baseUrl: server.url,
    price: { input: 1000, output: 1000 },
    ...{ id, family },
  });
  const models = { a: model("a", "first"), b: model("b", "other"), c: model("c", "other") };
  const configure = (settings: object = {}) =>
    place.write("groundseal.yaml", JSON.stringify({ models, outageSeconds: 0.01, ...settings }));
  async function judgeOf(text: string) {
    await place.write("judges/strict.yaml", text);
    return loadJudge(place.workspace, "strict");
  }
  await configure();
  return { ...place, server, models, configure, judgeOf, judge: await judgeOf(file) };
}
