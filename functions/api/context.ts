import { exports } from 'cloudflare:workers';
import type { Caller } from '../../shared/accounts.ts';
import type { Accounts } from '../accounts/index.ts';
import type { Owner } from '../isolate/budget.ts';

export interface Api {
  Bindings: Cloudflare.Env;
  Variables: {
    startedAt: number;
    /** Set by a WebSocket's protocol, since a browser can give one no headers. */
    credential?: string;
    /** Set by `allow`. */
    caller: Caller;
    /** For the request's log event. */
    logged: object;
  };
}

/** An entrypoint's or an object's methods as they are declared: RPC's own types widen tuples to arrays. */
export type Remote<T> = {
  [Name in keyof T]: T[Name] extends (...inputs: infer Inputs) => infer Output
    ? (...inputs: Inputs) => Promise<Awaited<Output>>
    : never;
};

/** The admin key has no `Caller`. */
export function ownerOf(caller?: Caller): Owner {
  return { tenant: caller?.tenant.id ?? 'admin', tokenId: caller?.tokenId };
}

export function accounts(): Remote<Accounts> {
  return exports.Accounts as unknown as Remote<Accounts>;
}
