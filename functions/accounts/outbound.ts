import project from '../../package.json' with { type: 'json' };

const TIMEOUT_MS = 15_000;

/**
 * A request to another service: a POST if it has a body, and otherwise a GET. It follows no redirect. A Worker's
 * `fetch` sends no User-Agent of its own, and common firewall rules refuse a request without one.
 */
export function callOut(url: string, headers: Record<string, string>, body?: BodyInit): Promise<Response> {
  return fetch(url, {
    method: body ? 'POST' : 'GET',
    body,
    headers: { 'User-Agent': `Phonemark/${project.version}`, ...headers },
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
}
