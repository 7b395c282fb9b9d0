// The work that is under way, whoever started it.
export { datasetsUnderWay, whileWorkingOn } from "./standing/work-under-way.ts";
