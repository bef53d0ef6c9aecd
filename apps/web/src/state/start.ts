/** What the page opens on: a link, the files of `halocline open`, the last work, or the gallery's. */
import { connect, key, openSession } from './host.js';
import { workIn } from './link.js';
import { tell, telling } from './messages.js';
import { lastWork, openWork, work, type Work } from './work.js';

const contentOf = ({ text, params, shape, steps }: Work): string =>
  JSON.stringify([text, params, shape, steps]);

function linkedWork(): Promise<Work | void> {
  return workIn(location.hash).catch(() =>
    tell('This link is cut short or damaged, so its stencil cannot be read. Ask for it again.'),
  );
}

export async function openFirst(): Promise<void> {
  addEventListener('hashchange', () => void linkedWork().then((next) => next && openWork(next)));
  const [linked, last] = [await linkedWork(), lastWork()];
  const lost = telling('The files of halocline open cannot be read.');
  if (linked) {
    const isKnown = last && !last.session && !last.path && contentOf(last) === contentOf(linked);
    return openWork(isKnown ? last : linked);
  }
  if (key) {
    // After a reload, the user may have gone on to another stencil.
    const isReload = sessionKey() === key;
    if (isReload && last && last.session !== key) await connect().catch(lost);
    else {
      const earlier = last?.session === key ? last : undefined;
      if (await openSession(earlier).then(() => true, lost)) return;
    }
  }
  return openWork(last ?? work.value);
}

/** The key that this tab had before, which it now replaces. */
function sessionKey(): string | null {
  const earlier = history.state?.key ?? null;
  history.replaceState({ key }, '');
  return earlier;
}
