import { beforeAll, expect, test } from "vitest";
import { testSavedVerdicts } from "../../core/grading/judge-testing/test-saved.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

let place: TemporaryWorkspace;
beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  return place.cleanup;
});

test.skipIf(!hasSharedData).each([
  ["GPT-4", 41, 31, 0],
  ["PaLM2", 72, 58, 4],
  ["LLaMA2", 121, 112, 1],
  ["ChatGPT", 152, 97, 0],
  ["Falcon", 153, 33, 0],
])(
  "on LLMBar, %s makes %i false passes and %i false fails, and leaves %i unsettled",
  async (judge, falsePasses, falseFails, unsettled) => {
    const { workspace } = place;
    const files = {
      file: sharedData("llmbar/examples.jsonl"),
      verdicts: sharedData("llmbar/verdicts.jsonl"),
    };
    const result = await testSavedVerdicts(workspace, { judge, ...files });
    expect(result).toMatchObject({
      examples: 419,
      labelledFail: 213,
      falsePasses,
      falseFails,
      unsettled,
    });
  },
);
