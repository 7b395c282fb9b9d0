// Making a workspace, and looking after its signers and its store.
export { diagnoseServices } from "./setup/diagnose-services.ts";
export {
  diagnose,
  diagnoseMachine,
  diagnoseWholeStore,
  diagnoseWorkspace,
} from "./setup/diagnose.ts";
export {
  addExampleJudge,
  configuredModel,
  copyExample,
  EXAMPLE,
  WRONG_KEY,
  type Example,
} from "./setup/example.ts";
export { initWorkspace, type InitOptions } from "./setup/init.ts";
export { addSigner, listSigners, rolesOf, type NewSigner } from "./signers/signers-file.ts";
export {
  proposeRetirement,
  proposeRevocation,
  retireSigner,
  revokeSigner,
  type RetirementProposal,
  type RevocationProposal,
  type RevocationRequest,
} from "./signers/withdraw.ts";
export { moveStore } from "./upkeep/move-store.ts";
