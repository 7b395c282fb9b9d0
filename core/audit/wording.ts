// What the console's page needs of an audit. It needs nothing of Node.
export { describeStance, stanceKey } from "./disputes/stance.ts";
