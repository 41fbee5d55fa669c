declare namespace Cloudflare {
  interface Env {
    ASSETS: Fetcher;
    ASSESSMENTS: DurableObjectNamespace<import('./chain/index.ts').AssessmentChain>;
    /** A secret. Without it the Worker refuses everything. */
    PHONEMARK_API_KEY?: string;
  }
  interface GlobalProps {
    mainModule: typeof import('./index.ts');
    durableNamespaces: 'AssessmentChain';
  }
}

declare module '*.wasm' {
  const module: WebAssembly.Module;
  export default module;
}
