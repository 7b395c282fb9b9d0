import { findSigner } from "../../core/base/records.ts";
import { shellWord } from "../../core/base/values.ts";
import { proposeResults, signResults } from "../../core/results/transfer.ts";
import { lines, paragraphs } from "../layout.ts";
import { confirm } from "../terminal.ts";
import { gradingProgress } from "../views/grading.ts";
import { showClaims } from "../views/results-claims.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ output?: string; expect?: string }>(
  async ({ workspace, args: [reference = ""], options, terminal }) => {
    const signer = await findSigner(workspace, options);
    const onProgress = gradingProgress(terminal);
    const proposal = await proposeResults(workspace, reference, { ...options, onProgress });
    terminal.say(paragraphs(showClaims(proposal.claims), `Results hash: ${proposal.hash}`));
    await confirm(terminal, `Sign this as ${signer.name}?`, options.yes);
    const result = await signResults(workspace, signer, proposal, options.output);
    return {
      json: result,
      text: () =>
        lines(
          `Signed ${result.file}. Its signature is beside it, ending in .sig.`,
          `Hand both over with the file of \`groundseal export runs ${result.dataset}\`.`,
          `Then \`groundseal results verify ${shellWord(result.file)}\` recomputes the scores.`,
        ),
    };
  },
);
