// The package's own types bring in Node's, which would let Node's globals pass the Worker's type check.

export function stringify(records: readonly object[], options: object): string;
