import { diagnoseWholeStore } from "../../core/pipeline/setup.ts";
import { doctorOutput } from "../views/doctor.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction(async ({ workspace }) =>
  doctorOutput(await diagnoseWholeStore(workspace)),
);
