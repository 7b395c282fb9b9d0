import { findSigner } from "../../core/base/records.ts";
import { certifyJudge } from "../../core/grading/judges.ts";
import { confirm } from "../terminal.ts";
import { showCertified, showJudgeReview } from "../views/judge.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ dataset?: string; expect?: string }>(
  async ({ workspace, terminal, args: [judge = ""], options }) => {
    const signer = await findSigner(workspace, options);
    const certified = await certifyJudge(workspace, judge, {
      ...options,
      signer,
      confirm: (review) => {
        terminal.say(`${showJudgeReview(review)}\n`);
        return confirm(terminal, `Certify ${judge} as ${signer.name}?`, options.yes);
      },
    });
    return { json: certified, text: () => showCertified(certified) };
  },
);
