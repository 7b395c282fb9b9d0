import { KibanaVariantFile } from "../../../../schemas/variant.ts";
import {
  ANONYMOUS,
  apiKey,
  basicAuth,
  exchange,
  UNAVAILABLE,
  urlBelow,
  type Credentials,
} from "../../../base/http.ts";
import { GroundsealError, messageOf } from "../../../base/errors.ts";
import type { AgentSession, UnstampedStep } from "../../gateway/session.ts";
import type { Ending } from "../../gateway/ending.ts";
import {
  contentKey,
  isObject,
  memberAt,
  parseJson,
  parseJsonAs,
  textAt,
} from "../../../base/data.ts";
import { truncate } from "../../../base/values.ts";
import type { Agent } from "../agent.ts";
import { readSecret, withoutSecrets } from "../../../base/sandbox.ts";
import { hashedVariant, type VariantSource } from "../source.ts";
import { ConverseReply, type ConverseStep } from "../../../../schemas/elastic.ts";
import { askService, crashOf, faultOf, MISADDRESSED, type WholeReply } from "./service.ts";

const HEADERS = { "kbn-xsrf": "true", "elastic-api-version": "2023-10-31" };

/** An empty rule, which the agent is to fill in. */
const ATTACHMENT = {
  type: "security.rule",
  data: { text: "", attachmentLabel: "AI Rule Creation" },
};

/** The reply holds every tool's results too. */
const STEP_BYTES = 16 << 20;

/** How Kibana words a failure of the model's provider. */
const CONNECTOR_FAILED = /^Error calling connector/;

/** An agent of Kibana's Agent Builder, asked for a detection rule. */
export function loadKibana(source: VariantSource): Agent {
  const file = source.read(KibanaVariantFile);
  const { family, agentVersion, agentId, connectorId, instruction, providers, datasets } = file;
  const api = apiOf(source, file);
  const credentials = credentialsOf(source, file);

  async function preflight(): Promise<void> {
    const { headers, secrets } = credentials();
    const { status, body = "" } = await exchange(urlBelow(api, "agents", agentId), {
      headers: { ...HEADERS, ...headers },
      maxBytes: 1 << 20,
      seconds: 30,
    }).catch((error: unknown) => {
      throw unready(
        file,
        `cannot be reached: ${messageOf(error)}`,
        `Start it, or edit ${source.path}.`,
      );
    });
    if (isMisconfigured(status)) throw refusal(source, file, status, withoutSecrets(body, secrets));
  }

  function endingOf(reply: WholeReply, session: AgentSession): Ending {
    const { status, body } = reply;
    if (UNAVAILABLE.includes(status)) return faultOf(reply);
    if (status >= 500 && CONNECTOR_FAILED.test(messageIn(body))) return faultOf(reply, "provider");
    if (status >= 400 && !isMisconfigured(status)) return crashOf(reply);
    const conversation = status < 300 ? parseJsonAs(body, ConverseReply) : undefined;
    if (!conversation) throw refusal(source, file, status, body);
    for (const step of stepsOf(conversation, connectorId)) session.record(step);
    return { outcome: "answered", output: JSON.stringify(ruleOrError(conversation)) };
  }

  function run(session: AgentSession): Promise<Ending> {
    const { headers, secrets } = credentials();
    const body = JSON.stringify({
      agent_id: agentId,
      connector_id: connectorId,
      input: [instruction, session.assignment.input].filter(Boolean).join("\n\n"),
      attachments: [ATTACHMENT],
    });
    const request = { headers: { ...HEADERS, ...headers }, body, spareBytes: STEP_BYTES };
    return askService(urlBelow(api, "converse"), request, session, (reply) =>
      endingOf({ ...reply, body: withoutSecrets(reply.body, secrets) }, session),
    );
  }

  const parts = {
    url: api.href,
    code: agentVersion,
    agent: agentId,
    model: connectorId,
    prompt: contentKey("variant", instruction),
  };
  const variant = hashedVariant({ name: source.name, family, kind: "kibana", parts });
  return { variant, models: [], providers, datasets, preflight, run };
}

function apiOf(source: VariantSource, { kibana, space }: KibanaVariantFile): URL {
  const root = new URL(kibana);
  if (root.username || root.password) {
    throw source.invalid(["kibana"], "kibana: must hold no password; use `passwordEnv`");
  }
  return urlBelow(root, ...(space === "default" ? [] : ["s", space]), "api", "agent_builder");
}

/** The variables are read only when a request is made. */
function credentialsOf(source: VariantSource, file: KibanaVariantFile): () => Credentials {
  const { keyEnv, usernameEnv, passwordEnv } = file;
  if (!usernameEnv && !passwordEnv) {
    return () => (keyEnv ? apiKey(readSecret(source, keyEnv)) : ANONYMOUS);
  }
  if (usernameEnv && passwordEnv && !keyEnv) {
    return () => basicAuth(readSecret(source, usernameEnv), readSecret(source, passwordEnv));
  }
  const place = [usernameEnv ? "usernameEnv" : "passwordEnv"];
  throw source.invalid(place, "must have either `keyEnv`, or `usernameEnv` and `passwordEnv`");
}

/** No case would fare better: a redirect, a request that Kibana calls invalid, or a wrong key. */
function isMisconfigured(status: number): boolean {
  return (status >= 300 && status <= 400) || MISADDRESSED.includes(status);
}

function refusal(
  { path }: VariantSource,
  file: KibanaVariantFile,
  status: number,
  body: string,
): GroundsealError {
  const said = status < 300 ? "it is no conversation" : truncate(messageIn(body), 300);
  const hint = [401, 403].includes(status)
    ? `Check the credentials that ${path} names, and that they may use Agent Builder and connectors.`
    : `Check \`kibana\`, \`space\`, \`agentId\` and \`connectorId\` in ${path}, and that Agent Builder is on.`;
  return unready(file, `replied with status ${status}: ${said}`, hint);
}

function unready({ kibana }: KibanaVariantFile, problem: string, hint: string): GroundsealError {
  return new GroundsealError("variant-unready", `Kibana at ${kibana} ${problem}`, hint);
}

function messageIn(body: string): string {
  return textAt(parseJson(body), "message") ?? (body.trim() || "it gave no reason");
}

const RULE_TOOL = "security.create_detection_rule";

/** What the last call of the rule tool made, or why there is no rule. */
function ruleOrError({ steps, response }: ConverseReply): object {
  const results = steps.findLast(({ tool_id }) => tool_id === RULE_TOOL)?.results ?? [];
  const rule = results
    .filter((result) => memberAt(result, "data.success") === true)
    .map((result) => memberAt(result, "data.rule"))
    .find(isObject);
  const messages = results.flatMap((result) => textAt(result, "data.message") ?? []);
  return rule ?? { error: messages[0] ?? textAt(response, "message") ?? "No rule came back." };
}

/** Kibana tells no step's time, and tokens only for the whole, so the last step has them all. */
function stepsOf(reply: ConverseReply, connectorId: string): UnstampedStep[] {
  const { steps, response, model_usage: usage } = reply;
  const spoken = { kind: "model", seconds: 0, model: usage?.model ?? connectorId } as const;
  const tokens = { inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens };
  return [
    ...steps.map(
      (step) => toolCallOf(step) ?? { ...spoken, text: step.reasoning ?? JSON.stringify(step) },
    ),
    { ...spoken, ...tokens, text: response?.message },
  ];
}

function toolCallOf(step: ConverseStep): UnstampedStep | undefined {
  const { tool_id: tool, params = {}, results = [] } = step;
  if (tool === undefined) return undefined;
  const failed = results.find((result) => memberAt(result, "type") === "error");
  const error = failed ? (textAt(failed, "data.message") ?? "The tool failed.") : undefined;
  return { kind: "tool", seconds: 0, tool, input: params, result: results, error };
}
