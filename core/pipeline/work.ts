// The work that is under way, whoever started it.
export { whileUnattended } from "./publishing/unattended.ts";
export { datasetsUnderWay, whileWorkingOn } from "./standing/work-under-way.ts";
