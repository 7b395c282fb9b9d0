import { ModelVariantFile } from "../../../../schemas/variant.ts";
import { decodeText } from "../../../base/workspace/encoding.ts";
import { NOT_UNICODE } from "../../../base/workspace/yaml-file.ts";
import type { Agent } from "../agent.ts";
import { readNamedFile } from "../code-files.ts";
import type { VariantSource } from "../source.ts";
import { modelAgent } from "./model.ts";

export async function loadModel(source: VariantSource): Promise<Agent> {
  const { model, prompt, family, temperature, maxOutputTokens, maxSteps, datasets } =
    source.read(ModelVariantFile);
  const agent = modelAgent({
    name: source.name,
    model: source.model(model, ["model"]),
    prompt: prompt === undefined ? undefined : await readPrompt(source, prompt),
    temperature: temperature ?? source.defaults.temperature,
    ...{ family, maxOutputTokens, maxSteps },
  });
  return { ...agent, datasets };
}

/** Words with spaces between them are the prompt itself, unless they end like a file's name. */
async function readPrompt(source: VariantSource, prompt: string): Promise<string> {
  if (/\s/.test(prompt) && !/^.*\.(md|txt)$/.test(prompt)) return prompt;
  const text = decodeText(await readNamedFile(source, "prompt", prompt));
  if (text === undefined) throw source.invalid(["prompt"], `prompt: ${prompt} ${NOT_UNICODE}`);
  return text;
}
