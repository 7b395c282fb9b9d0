import { shellWord } from "../../core/base/values.ts";
import { initWorkspace } from "../../core/pipeline/setup.ts";
import type { Initialisation } from "../../schemas/signers.ts";
import { action } from "../action.ts";
import { lines, paragraphs } from "../layout.ts";
import { showNext } from "../views/next.ts";

export default action<{ email?: string }>(async ({ args: [folder = "."], options }) => {
  const result = await initWorkspace(folder, { key: options.key, email: options.email });
  return { json: result, text: () => showInitialisation(result, folder, options.key) };
});

function showInitialisation(result: Initialisation, folder: string, key?: string): string {
  const { root, signer, keyFile, roles, written } = result;
  const enter = folder === "." ? "" : `cd ${shellWord(folder)} && `;
  const [command, why] =
    written.length > 0
      ? ["groundseal import cases FILE --dataset NAME", "make a dataset"]
      : ["groundseal status", "see where its datasets stand"];
  return paragraphs(
    lines(
      written.length > 0
        ? `Made a workspace in ${root}${result.madeRepository ? ", with a new git repository" : ""}.`
        : `${root} is already a workspace.`,
      written.length > 0 && `  wrote   ${written.join(", ")}`,
      `  signer  ${signer} (${roles.join(", ") || "no role yet"})`,
      `  key     ${keyFile}${result.madeKey ? " (new, with no passphrase)" : ""}`,
    ),
    key !== undefined && "To sign with this key, repeat --key or set GROUNDSEAL_KEY.",
    roles.length > 0
      ? showNext({ command: `${enter}${command}`, why })
      : `To sign here, have a maintainer run: groundseal signers add ${shellWord(signer)} KEY.pub --role maintainer`,
  );
}
