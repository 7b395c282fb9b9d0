// An opinion as a member states it, before any of it is checked.
import { z } from "zod";
import { CouncilFinding, ProposedEdit } from "../../../schemas/council.ts";
import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { Tool } from "../../running/models/conversation.ts";

const StatedEdit = z.object({
  action: ProposedEdit.shape.action,
  criterion: z.string().optional().describe("The criterion's id."),
  value: z.string().max(2000).optional().describe("For correct and also-accept: the answer."),
  revised: z.string().max(20_000).optional().describe("For revise: the whole criterion, as JSON."),
});
export type StatedEdit = z.infer<typeof StatedEdit>;

const Citation = z.object({
  query: z.string().max(5000).optional().describe("Leave it out to quote the task."),
  quote: z.string().max(2000),
});

export const StatedOpinion = z.object({
  finding: CouncilFinding,
  reason: z.string().trim().min(1).max(4000).describe("Two or three sentences."),
  evidence: z.array(Citation).max(5).default([]),
  edit: StatedEdit.optional(),
});
export type StatedOpinion = z.infer<typeof StatedOpinion>;

export const StatedAnswer = z.object({ answer: z.string() });
export const StatedQuery = z.object({ query: z.string() });

export const QUERY_TOOL_NAME = "query";
export function queryTool({ language, dialect }: EvidenceDescription): Tool {
  const description = `Runs one read-only query on the evidence, in ${language} (${dialect}).`;
  return tool(QUERY_TOOL_NAME, description, StatedQuery);
}

export const SUBMIT_TOOL = tool("submit", "Gives your final answer.", StatedAnswer);
export const OPINION_TOOL = tool("give_opinion", "Gives your opinion.", StatedOpinion);

/** Length limits are left out, since some servers cannot turn them into a grammar. */
function tool(name: string, description: string, input: z.ZodType): Tool {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.maxLength;
      delete jsonSchema.default;
    },
  });
  return { name, description, inputSchema };
}

/** Models write null for what they leave out. */
export function withoutNulls(input: unknown): unknown {
  return JSON.parse(JSON.stringify(input), (_name, value: unknown) => value ?? undefined);
}

export function explainIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
}
