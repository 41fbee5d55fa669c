// With a bundler, import from 'phonemark/engine', and give the address of your copy of the models.
import { createEngine } from '../../dist/browser/engine.js';

const loading = createEngine({ models: '../../models/assets/' });
loading.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ error: error.message }),
);

addEventListener('message', async ({ data: request }) => {
  try {
    postMessage({ assessment: await (await loading).assess(request) });
  } catch (error) {
    postMessage({ error: error.message });
  }
});
