// Works the page as a user does.
import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';

/** For a state that the page comes to by itself. */
export const soon = (look) => expect.poll(look, { timeout: 60_000, interval: 100 });

export const fragmentOf = (content) =>
  `#stencil=${deflateSync(JSON.stringify({ name: 'shared', ...content })).toString('base64url')}`;

/** Opens a tab with storage of its own. It fails the test if it throws, or asks another host. */
export async function openTab(browser, url, prepare) {
  const context = await browser.newContext({
    viewport: { width: 1120, height: 620 },
    reducedMotion: 'reduce',
  });
  const page = await context.newPage();
  const [requests, thrown] = [[], []];
  context.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => thrown.push(error));
  onTestFinished(async () => {
    await context.close();
    expect(thrown).toEqual([]);
    expect(requests.filter((address) => !address.includes(new URL(url).origin))).toEqual([]);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);

  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const textOf = async (selector) => (await page.locator(selector).allInnerTexts()).join('\n');
  const step = async () =>
    Number((await page.locator('.counter b').getAttribute('data-step')) ?? -1);
  const state = () => textOf('.counter small');
  const download = async (act) => {
    const [file] = await Promise.all([page.waitForEvent('download'), act()]);
    return readFileSync(await file.path());
  };
  return {
    ...{ page, requests, click, textOf, step, state, download },
    notice: () => textOf('.notice'),
    code: async () => (await page.locator('.cm-line').allTextContents()).join('\n'),
    async type(text, { replacing = false } = {}) {
      await page
        .getByRole('textbox', { name: 'Stencil' })
        .press(replacing ? 'Control+A' : 'Control+End');
      await page.keyboard.insertText(text);
    },
    async enter(name, value) {
      await page.getByRole('textbox', { name }).fill(String(value));
      await page.keyboard.press('Enter');
    },
    async save(entry) {
      await click('Save');
      return download(() => page.getByRole('button', { name: entry }).click());
    },
    /** Pauses at step 0. */
    async rewind() {
      await soon(step).toBeGreaterThan(0);
      if (await page.getByRole('button', { name: 'Pause' }).count()) await click('Pause');
      await click('Reset');
      await soon(step).toBe(0);
    },
    async stepTo(count) {
      for (let left = count - (await step()); left > 0; left--) await click('Step');
      await soon(step).toBe(count);
    },
    async copy(what) {
      await click(what === 'Link' ? 'Share' : what);
      const box = page.getByRole('textbox', { name: what });
      await soon(() => box.inputValue()).not.toBe('');
      const text = await box.inputValue();
      await page.keyboard.press('Escape');
      return text;
    },
  };
}
