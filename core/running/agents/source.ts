import { dirname, join } from "node:path";
import type { z } from "zod";
import type { Problem } from "../../../schemas/error.ts";
import type { Plan } from "../../../schemas/plan.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { Settings } from "../../../schemas/settings.ts";
import { errorWithProblems, type GroundsealError } from "../../base/errors.ts";
import { modelNamed, type Model } from "../models/model.ts";
import { contentKey } from "../../base/data.ts";
import {
  decodeText,
  lineOf,
  NOT_UNICODE,
  parseYamlText,
  validateYaml,
  type Workspace,
} from "../../base/workspace.ts";
import type { CodeFile } from "../../base/sandbox.ts";

/** What a dataset's plan settles for the variants that leave it open. */
export type VariantDefaults = Pick<Plan, "temperature">;

/** A variant's file, as each kind gets it. */
export interface VariantSource {
  workspace: Workspace;
  settings: Settings;
  defaults: VariantDefaults;
  name: string;
  /** From the workspace's root. */
  path: string;
  /** The folder that its paths are relative to. */
  folder: string;
  /** Hears of each file that is read for it, by its path from the workspace's root. */
  onRead?: (file: CodeFile) => void;
  has(key: string): boolean;
  read<Content>(schema: z.ZodType<Content>): Content;
  /** An error that names the line of the value at `place`. */
  invalid(place: PropertyKey[], message: string): GroundsealError;
  model(alias: string, place: PropertyKey[]): Model;
}

export function parseSource(
  context: Pick<VariantSource, "workspace" | "settings" | "defaults" | "name" | "path" | "onRead">,
  bytes: Buffer,
): VariantSource {
  const { workspace, settings, path } = context;
  const invalid = (problems: Problem[]): GroundsealError =>
    errorWithProblems(
      "invalid-input",
      `${path} is not valid.`,
      problems,
      "Correct the file and try again. docs/variants.md describes it.",
    );
  const text = decodeText(bytes);
  if (text === undefined) throw invalid([{ path, message: NOT_UNICODE }]);
  const parsed = parseYamlText(path, text);
  if (!parsed.ok) throw invalid(parsed.problems);
  const yaml = parsed.value;

  return {
    ...context,
    folder: dirname(join(workspace.root, path)),
    has: (key) => yaml.document.has(key),
    read(schema) {
      const content = validateYaml(yaml, schema);
      if (!content.ok) throw invalid(content.problems);
      return content.value;
    },
    invalid: (place, message) => invalid([{ path, line: lineOf(yaml, place), message }]),
    model: (alias, place) => modelNamed(settings, alias, `${path}:${lineOf(yaml, place)}`),
  };
}

/** The name is left out of the hash, so that renaming a file reruns nothing. */
export function hashedVariant(variant: Omit<Variant, "hash">): Variant {
  const { kind, family, isolation, parts } = variant;
  return { hash: contentKey("variant", { kind, family, isolation, parts }), ...variant };
}
