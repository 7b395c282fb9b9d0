import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** With the stand-in's 100 tokens in and 10 out, each call costs one cent. */
export const CENT_A_CALL = { input: 90, output: 100 };

/** Makes `local` the workspace's model, and gives it variants that differ in their prompt. */
export async function useStandIn(
  root: string,
  url: string,
  variants: string[],
  settings: object = {},
  modelSettings: object = {},
): Promise<void> {
  const model = { provider: "openai-compatible", id: "stand-in", family: "stand-in" };
  const models = { local: { ...model, baseUrl: url, price: CENT_A_CALL, ...modelSettings } };
  await writeFile(join(root, "groundseal.yaml"), JSON.stringify({ models, ...settings }));
  await mkdir(join(root, "variants"), { recursive: true });
  for (const name of variants) {
    const variant = { model: "local", family: name, prompt: `You are ${name} today.` };
    await writeFile(join(root, "variants", `${name}.yaml`), JSON.stringify(variant));
  }
}
