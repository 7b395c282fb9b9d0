import { mutate, type MutateOptions } from "../../core/grading/labelling/mutate.ts";
import { showMutating } from "../views/detections.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<MutateOptions>(async ({ workspace, args: [name = ""], options }) => {
  const mutating = await mutate(workspace, name, options);
  return { json: mutating, text: () => showMutating(name, mutating) };
});
