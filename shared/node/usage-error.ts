/** Something that the person at the command line can mend. It is printed without a stack, and the exit code is 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}
