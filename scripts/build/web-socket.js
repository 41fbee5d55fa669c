// Node 20 has no WebSocket. The library's build for Node puts this in its place, and changes no global.

import Ws from 'ws';

export const WebSocket = globalThis.WebSocket ?? Ws;
