import type { HandWritten, Model } from '../../../../ir/model.js';
import type { Reach } from '../../../../ir/space.js';

export function handWrittenPhase(model: Model): HandWritten | undefined {
  return model.run.body.find((phase) => phase.kind === 'handWritten');
}

export function reachOfHalo(halo: number): Reach {
  return { low: [halo, halo, halo], high: [halo, halo, halo] };
}
