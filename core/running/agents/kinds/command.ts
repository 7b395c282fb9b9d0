import { CommandVariantFile } from "../../../../schemas/variant.ts";
import { modelIdentity } from "../../models/model.ts";
import { unique } from "../../../base/values.ts";
import { contentKey, sha256 } from "../../../base/data.ts";
import type { Agent } from "../agent.ts";
import { readCodeFiles, readNamedFile } from "../code-files.ts";
import { hashedVariant, type VariantSource } from "../source.ts";
import type { CommandRunner } from "./command-runner.ts";

/** Any program: the task on its standard input, the answer on its standard output. */
export async function loadCommand(source: VariantSource): Promise<Agent> {
  const content = source.read(CommandVariantFile);
  const { command, env, secrets, lockfile, datasets, mounts, passOn, inputArgument } = content;
  const models = content.models.map((alias, index) => ({
    ...source.model(alias, ["models", index]),
    ...(passOn && { passOn }),
  }));
  const family = content.family ?? models[0]?.family;
  if (family === undefined) throw source.invalid([], "family: is missing");
  const files = await readCodeFiles(source, content.files);
  const locked = lockfile && sha256(readNamedFile(source, "lockfile", lockfile));

  const variant = hashedVariant({
    name: source.name,
    family,
    kind: "command",
    isolation: source.settings.sandbox === "none" ? "none" : "sandbox",
    parts: {
      command: JSON.stringify(command),
      code: contentKey(
        "variant",
        files.map(({ path, bytes }) => [path.normalize(), sha256(bytes)]),
      ),
      settings: contentKey("variant", {
        env,
        secrets: secrets.toSorted(),
        mounts,
        ...(passOn && { passOn: passOn.toSorted() }),
        ...(inputArgument && { inputArgument }),
      }),
      ...(locked && { lockfile: locked }),
      ...(models.length > 0 && { model: contentKey("variant", models.map(modelIdentity)) }),
    },
  });

  let runner: CommandRunner | undefined;
  const prepared = async (): Promise<CommandRunner> => {
    const { commandRunner } = await import("./command-runner.ts");
    return (runner ??= await commandRunner(source, content, files, models));
  };
  return {
    variant,
    models,
    providers: unique(models.map(({ provider }) => provider)),
    datasets,
    preflight: async () => (await prepared()).preflight(),
    run: async (session) => (await prepared()).run(session),
  };
}
