import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createFile } from '@halocline/grid';
import { shippedNamed } from '../gallery.js';
import type { Report } from '../terminal/report.js';
import { UsageError } from '../usage-error.js';

export async function init(name: string, destination = '.'): Promise<Report> {
  const shipped = await shippedNamed(name, `No shipped stencil is called ${name}.`);
  const isFolder = existsSync(destination) && statSync(destination).isDirectory();
  const path = isFolder ? join(destination, basename(shipped.path)) : destination;
  if (existsSync(path)) {
    throw new UsageError(`${path} exists already. Name another path: halocline init ${name} PATH`);
  }
  await using file = await createFile(path);
  await file.append(readFileSync(shipped.path));
  await file.commit();
  return {
    data: { name: shipped.name, path },
    lines: [`Wrote ${path}. Edit it, then: halocline run ${path}`],
  };
}
