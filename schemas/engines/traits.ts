/** What loading and hashing a dataset must know of a service, which they do without its engine. */
export interface ServiceTraits {
  /** Settings that only graders use. Like labels, they are no part of a task's hash. */
  graderSettings?: readonly string[];
  /** Globs of the environment's files that the service is given, which are a part of that hash. */
  files?: readonly string[];
  /** Settings that are sound apart, and wrong together. */
  mistakes?: readonly string[];
}
