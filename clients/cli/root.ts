export { ROOT, SHIPPED_MODELS } from '../../engine/hosts/node.ts';
