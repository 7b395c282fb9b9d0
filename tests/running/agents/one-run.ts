// A process of its own that runs a workspace's first variant once, and prints the ending.
import type { Agent } from "../../../core/running/agents/agent.ts";
import { loadAgents } from "../../../core/running/agents/load.ts";
import { toFailure } from "../../../core/base/errors.ts";
import { openGateway } from "../../../core/running/gateway/gateway.ts";
import { workspaceAt } from "../../../core/base/workspace/workspace.ts";
import { runConditions } from "../gateway/run-conditions.ts";

const workspace = workspaceAt(process.argv[2] ?? "", "test");
const agent = (await loadAgents(workspace))[0] as Agent;
const gateway = await openGateway(workspace);
const running = gateway.withSession(runConditions(), (session) => agent.run(session));
console.log(JSON.stringify(await running.then(({ ending }) => ending, toFailure)));
await gateway.close();
