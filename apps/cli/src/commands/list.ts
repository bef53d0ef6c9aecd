import { shippedStencils, summaryOf } from '../gallery.js';
import type { Report } from '../terminal/report.js';
import { table } from '../terminal/text.js';

export async function list(): Promise<Report> {
  const stencils = shippedStencils().map((shipped) => ({
    ...shipped,
    summary: summaryOf(shipped),
  }));
  return { data: { stencils }, lines: table(stencils.map(({ name, summary }) => [name, summary])) };
}
