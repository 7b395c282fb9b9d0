/** Why a search is not sent. The message is for its author. */
export class Refusal extends Error {}
