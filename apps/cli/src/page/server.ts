/** Serves the page, and to a page that has the key, the files that the command was given. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { readAll, type GridFile } from '@halocline/grid';
import type { StencilOptions } from '@halocline/stencil';
import { pageFolder } from '../installation.js';
import { UsageError } from '../usage-error.js';
import type { StencilFile } from './stencil-file.js';

export interface ServedInput {
  readonly target: string | undefined;
  readonly path: string;
  readonly grid: GridFile;
}

export interface Session {
  readonly file: StencilFile | undefined;
  readonly inputs: readonly ServedInput[];
  readonly settings: Pick<StencilOptions, 'params' | 'shape' | 'steps'>;
}

const LOOPBACK = '127.0.0.1';

/** A browser keeps drafts by port, so the same one is taken whenever it is free. */
const USUAL_PORT = 4256;

/** The old and the new text of the largest stencil, with room for JSON's escapes. */
const MOST_BODY_BYTES = 2 ** 23;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(text);
}

/** Another site can lead a browser here, even under its own name. Any port may be SSH's. */
function isOurs({ headers: { host = '', origin } }: IncomingMessage): boolean {
  const isLoopback = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host);
  return isLoopback && (origin === undefined || origin === `http://${host}`);
}

type Route = (request: IncomingMessage, response: ServerResponse) => Promise<unknown> | void;

/** By method and path. */
function routesOf({ file, inputs, settings }: Session): Map<string, Route> {
  const routes = new Map<string, Route>();
  routes.set('GET /session', async (_, response) => {
    const stencil = file && {
      path: file.path,
      id: resolve(file.path),
      isShipped: file.isShipped,
      text: await file.read(),
    };
    const described = inputs.map(({ target, path, grid: { shape, type, metadata } }) => ({
      ...{ target, path, shape, type, metadata },
    }));
    response.writeHead(200, { 'Content-Type': 'application/json' });
    response.end(JSON.stringify({ stencil, inputs: described, ...settings }));
  });
  for (const [index, { grid }] of inputs.entries()) {
    routes.set(`GET /session/inputs/${index}`, async (_, response) => {
      const { buffer } = await readAll(grid);
      response.writeHead(200, { 'Content-Type': 'application/octet-stream' });
      response.end(new Uint8Array(buffer));
    });
  }
  if (!file || file.isShipped) return routes;

  routes.set('GET /session/stencil', (_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    const stop = file.watch((text) => response.write(`data: ${JSON.stringify(text)}\n\n`));
    response.once('close', stop);
  });
  routes.set('PUT /session/stencil', async (request, response) => {
    if (!(Number(request.headers['content-length']) <= MOST_BODY_BYTES)) {
      return answer(response, 413, 'The text is too long for a stencil file.');
    }
    const { text, expected } = Object(await json(request).catch(() => undefined));
    if (typeof text !== 'string' || typeof expected !== 'string') {
      return answer(response, 400, 'Send JSON with the new text, and the one expected on disk.');
    }
    if (Buffer.byteLength(text) > 2 ** 20 || text.includes('\0')) {
      return answer(response, 413, 'A stencil file is text of at most 1 MiB.');
    }
    if (await file.save(text, expected)) return answer(response, 200, 'Saved.');
    answer(response, 409, `${file.path} has changed on disk.`);
  });
  return routes;
}

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), 'listening');
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === 'EADDRINUSE' ? 'another program has it' : message;
    throw new UsageError(`Cannot listen on port ${port}: ${reason}. Give another --port, or none.`);
  }
}

/** Gives the page's address. Its key keeps the files from others who are logged in here. */
export async function servePage(session: Session, port: number | undefined): Promise<string> {
  const key = randomUUID();
  const { default: sirv } = await import('sirv');
  const page = sirv(pageFolder());
  const routes = routesOf(session);

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    if (!isOurs(request)) return answer(response, 403, 'Only the page itself may ask.');
    const { method, url = '' } = request;
    const [path, query] = url.split('?');
    const route = routes.get(`${method} ${path}`);
    if (route) {
      if (new URLSearchParams(query).get('key') === key) return route(request, response);
      return answer(response, 403, 'Open the whole address that halocline open printed.');
    }
    const refuse = (): void => answer(response, 404, 'There is no such thing here.');
    return method === 'GET' || method === 'HEAD' ? page(request, response, refuse) : refuse();
  }

  const server = createServer((request, response) => {
    respond(request, response).catch(({ message }: Error) =>
      response.headersSent ? response.destroy() : answer(response, 500, message),
    );
  });
  await listen(server, port);
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?key=${key}`;
}
