declare namespace Cloudflare {
  interface Env {
    ASSETS: Fetcher;
    ASSESSMENTS: DurableObjectNamespace<import('./chain/index.ts').AssessmentChain>;
    SUBJECTS: DurableObjectNamespace<import('./subject/index.ts').SubjectIndex>;
    DB: D1Database;
    KEY_RATE: RateLimit;
    TOKEN_RATE: RateLimit;
    /** Secrets. With neither of the first two, the Worker refuses everything. */
    PHONEMARK_API_KEY?: string;
    PHONEMARK_ADMIN_KEY?: string;
    PHONEMARK_TOKEN_SECRET?: string;
    STRIPE_SECRET_KEY?: string;
    /** For a stand-in. */
    STRIPE_URL?: string;
    /** Set on a developer's machine, where workerd has no jurisdictions, and callers and webhooks are on loopback. */
    PHONEMARK_LOCAL?: boolean;
  }
  interface GlobalProps {
    mainModule: typeof import('./index.ts');
    durableNamespaces: 'AssessmentChain' | 'SubjectIndex';
  }
}

declare module '*.wasm' {
  const module: WebAssembly.Module;
  export default module;
}

/** The part of it that is used. Node's own types would hide what workerd lacks. */
declare module 'node:zlib' {
  export function deflateRawSync(text: string): Uint8Array;
  export function inflateRawSync(bytes: Uint8Array): Uint8Array;
}
