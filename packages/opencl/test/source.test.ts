import { expect, test } from 'vitest';
import { JoinedSource } from '../src/program/source.js';

const request = {
  sources: [
    { name: 'first.cl', text: 'one\ntwo\n' },
    { name: 'second.cl', text: 'three\n\nfour' },
  ],
  defines: { A: '1', B: '2' },
};

test('a driver that ignores #line has its places put into the files that they are in', () => {
  const source = new JoinedSource(request, 'some\nsupport');
  const placeOf = (word) => `<kernel>:${source.text.split('\n').indexOf(word) + 1}:7: error`;
  expect(['one', 'two', 'three', 'four'].map((word) => source.relocate(placeOf(word)))).toEqual([
    'first.cl:1:7: error',
    'first.cl:2:7: error',
    'second.cl:1:7: error',
    'second.cl:3:7: error',
  ]);
});

test("places in the user's own files are left alone", () => {
  const source = new JoinedSource({
    ...request,
    sources: [{ name: 'input.cl', text: '\n\n\n\n' }],
  });
  const log = 'input.cl:4:1: error\n/include/input.cl:9:1: note';
  expect(source.relocate(log)).toBe(log);
});
